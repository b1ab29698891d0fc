"""Words with boxes as lines of plain text, in which a table's columns are still aligned.

Words of a sentence are one space apart whatever their font, and cells at least two. Cells that share a left
or a right edge on the page share it in the text, and white space that runs down a table stays white.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

# Gaps, as shares of the text's height.
SPACE = 0.1
_CELL_GAP = 0.8
GAP_AT_A_COLUMN = 0.45
_EMPTY_LINE = 0.8
# In points.
_SAME_EDGE = 0.5
_NARROWEST_CHARACTER = 1.0
_WIDEST_PAGE = 2000


class Word(NamedTuple):
    """`top` is less than `bottom`."""

    text: str
    left: float
    right: float
    top: float
    bottom: float


@dataclass(eq=False)
class _Phrase:
    text: str
    left: float
    right: float
    before: _Phrase | None
    column: int = 0

    @property
    def end(self) -> int:
        return self.column + len(self.text)


def laid_out(words: Sequence[Word]) -> str:
    lines = _lines(words)
    edges = Counter(
        round(left)
        for line in lines
        for before, (_, left, _, top, bottom) in pairwise(line)
        if left - before.right > _CELL_GAP * (bottom - top)
    )
    rows = [_phrases(line, edges) for line in lines]
    _place([phrase for row in rows for phrase in row])
    text, above = [], float("inf")
    for line, row in zip(lines, rows, strict=True):
        if line[0].top - above > _EMPTY_LINE * (line[0].bottom - line[0].top):
            text.append("\n")
        above = line[0].bottom
        text += (" " * (each.column - (each.before.end if each.before else 0)) + each.text for each in row)
        text.append("\n")
    return "".join(text)


def _lines(words: Iterable[Word]) -> list[list[Word]]:
    """Words are on one line where the middle of each is within the height of the other."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        first = lines[-1][0] if lines else None
        if first and word.top + word.bottom <= 2 * first.bottom and 2 * word.top <= first.top + first.bottom:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=attrgetter("left")) for line in lines]


def _phrases(line: Sequence[Word], edges: Counter[int]) -> list[_Phrase]:
    """A narrow gap parts cells too, at one of the `edges` where other lines have a cell."""
    phrases: list[_Phrase] = []
    for text, left, right, top, bottom in line:
        last = phrases[-1] if phrases else None
        gap = (left - last.right) / (bottom - top or 1) if last else 0
        if last is None or gap > _CELL_GAP or (gap > GAP_AT_A_COLUMN and edges[round(left)] > 1):
            phrases.append(_Phrase(text, left, right, last))
        else:
            last.text += text if abs(gap) < SPACE else f" {text}"
            last.right = max(last.right, right)
    return phrases


def _place(phrases: Sequence[_Phrase]) -> None:
    """Sweeps the page's edges from the left. A phrase starts beyond all that have ended before it."""
    margin = min(phrase.left for phrase in phrases)
    width = median((phrase.right - phrase.left) / len(phrase.text) for phrase in phrases)
    width = max(width, _NARROWEST_CHARACTER, (max(phrase.left for phrase in phrases) - margin) / _WIDEST_PAGE)
    starts, ends = _by_edge(phrases, "left"), _by_edge(phrases, "right")
    sharing_left = {phrase: len(group) for _, group in starts for phrase in group}
    events = [(edge, False, group) for edge, group in starts] + [(edge, True, group) for edge, group in ends]
    free = 0
    for edge, is_end, group in sorted(events, key=lambda event: event[:2]):
        if is_end:
            end = max(phrase.end for phrase in group)
            for phrase in group:
                if sharing_left[phrase] < len(group):
                    phrase.column = end - len(phrase.text)
            free = max(free, end + 1)
        else:
            after = (phrase.before.end + 2 for phrase in group if phrase.before)
            column = max(round((edge - margin) / width), free, *after)
            for phrase in group:
                phrase.column = column


def _by_edge(phrases: Iterable[_Phrase], side: str) -> list[tuple[float, list[_Phrase]]]:
    groups: list[tuple[float, list[_Phrase]]] = []
    for phrase in sorted(phrases, key=attrgetter(side)):
        if groups and getattr(phrase, side) - groups[-1][0] <= _SAME_EDGE:
            groups[-1][1].append(phrase)
        else:
            groups.append((getattr(phrase, side), [phrase]))
    return groups
