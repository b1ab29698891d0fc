"""Cutting a line of an aligned table into cells: under the titles, or by its words if it is out of line."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from suchas.spellings import Span

WORD = re.compile(r"\S+")
PHRASE = re.compile(r"\S+(?: \S+)*")
PLACEHOLDER = re.compile(r"(?i)[^\w\s]+|[<(\[]?(?:n/?a|none|null|nil|never|unknown|unassigned)[>)\]]?")
"""What may stand for a value of any kind."""
DIGIT = re.compile(r"\d")
# Not the padding of a day, as in `Mar  2`.
GAP = re.compile(r"  (?!\d\b)|(?<![a-z])  ")
_OUT_OF_LINE = 0.6
_TAB_STOP = 8


class Habit(NamedTuple):
    """What a column's cells were like in the examples. `words` is 0 where their number varied."""

    words: int = 1
    has_digits: bool = False
    is_filled: bool = False


class Reading(NamedTuple):
    """Where each cell starts in the line, and the last one ends."""

    bounds: Sequence[int]
    is_lined_up: bool
    is_as_usual: bool
    has_its_digits: bool | None
    """None where no column is known to hold any."""


def shown(line: str) -> tuple[str, Sequence[int]]:
    """The line with a character for each column of the screen, and the place of each in the line."""
    if line.isascii() and "\t" not in line:
        return line, range(len(line) + 1)
    characters: list[str] = []
    places = []
    for place, character in enumerate(line):
        if character == "\t":
            wide = " " * (_TAB_STOP - len(characters) % _TAB_STOP)
        elif unicodedata.combining(character):
            wide = ""
        else:
            wide = character + "·" if unicodedata.east_asian_width(character) in "WF" else character
            # A table that is copied from a page is padded with no-break spaces.
            wide = " " * len(wide) if character.isspace() else wide
        characters += wide
        places += [place] * len(wide)
    return "".join(characters), [*places, len(line)]


def reading_of(line: str, titles: Sequence[Span], habits: Sequence[Habit]) -> Reading | None:
    """Of the ways to cut the line, the one whose cells are most as usual. None for prose."""
    bounds, overflows = _under(line, titles)
    cells = _cells(line, bounds)
    has_gap = any(bool(GAP.search(cell)) for cell in cells[:-1])
    is_lined_up = not (overflows or has_gap) and (all(cells) or _touch(line, bounds, titles))
    if not is_lined_up or (_oddity(cells, habits) and not are_flush(line, bounds, titles)):
        ways = [bounds] if overflows <= 1 + len(titles) // 6 else []
        ways += _without_a_gap(line, titles)
        costs = [(0.0, way) for way in ways] + [(_OUT_OF_LINE, way) for way in _by_words(line, habits)]
        if not costs:
            return None
        bounds = min(costs, key=lambda pair: pair[0] + _oddity(_cells(line, pair[1]), habits))[1]
        cells = _cells(line, bounds)
    numbers = (cell for cell, habit in zip(cells, habits, strict=True) if habit.has_digits)
    digits = [bool(DIGIT.search(cell)) for cell in numbers if not PLACEHOLDER.fullmatch(cell)]
    filled = [bool(cell) for cell, habit in zip(cells, habits, strict=True) if habit.is_filled]
    return Reading(
        bounds,
        is_lined_up and (all(filled) or any(digits) or not digits),
        not _oddity(cells, habits),
        2 * sum(digits) > len(digits) if digits else None,
    )


def _cells(line: str, bounds: Sequence[int]) -> list[str]:
    return [line[start:end].strip() for start, end in pairwise(bounds)]


def _touch(line: str, bounds: Sequence[int], titles: Sequence[Span]) -> bool:
    """Whether each cell that is not empty has some of its text under its title, or just beside it."""
    return all(
        line[max(first, start - 1) : min(last, end + 1)].strip() or not line[first:last].strip()
        for (first, last), (start, end) in zip(pairwise(bounds), titles, strict=True)
    )


def are_flush(line: str, bounds: Sequence[int], titles: Sequence[Span]) -> bool:
    return all(
        not (cell := line[first:last]).strip()
        or last - len(cell.lstrip()) == start
        or first + len(cell.rstrip()) == end
        for (first, last), (start, end) in zip(pairwise(bounds), titles, strict=True)
    )


def _oddity(cells: Sequence[str], habits: Sequence[Habit]) -> float:
    oddity: float = sum(bool(GAP.search(cell)) for cell in cells[:-1])
    for cell, habit in zip(cells, habits, strict=True):
        if not cell:
            oddity += 1.5 * habit.is_filled
        elif not PLACEHOLDER.fullmatch(cell):
            oddity += (habit.words not in (0, len(cell.split()))) + (
                habit.has_digits and not DIGIT.search(cell)
            )
    return oddity


def _by_words(line: str, habits: Sequence[Habit]) -> Iterator[list[int]]:
    """A phrase for each column; or each column's usual number of words, with the rest in one of them."""
    phrases = [phrase.start() for phrase in PHRASE.finditer(line)]
    if len(phrases) == len(habits):
        yield [*phrases, len(line)]
    words = [*(word.start() for word in WORD.finditer(line)), len(line)]
    counts = [habit.words or 1 for habit in habits]
    surplus = len(words) - 1 - sum(counts)
    for free, habit in enumerate(habits):
        is_last = free == len(habits) - 1
        if (surplus > 0 and not (habit.words and habit.has_digits and surplus < 3)) or (
            is_last and -counts[-1] <= surplus <= 0
        ):
            ends = accumulate(count + surplus * (number == free) for number, count in enumerate(counts))
            yield [0, *map(words.__getitem__, ends)]


def _without_a_gap(line: str, titles: Sequence[Span]) -> Iterator[list[int]]:
    """A value that was cut to its column's width touches the next one. A last one may just be long."""
    touching = [(start, end) for start, end in titles[1:] if len(line[start - 1 : start + 1].strip()) == 2]
    if len(touching) == 1 and (" " in line[touching[0][0] :] or len(line) == touching[0][1]):
        yield [0, *(min(start, len(line)) for start, _ in titles[1:]), len(line)]


def _under(line: str, titles: Sequence[Span]) -> tuple[list[int], int]:
    """The bounds by position, and how many values were too long for their columns."""
    bounds, shift, overflows = [0], 0, 0
    for (_, left_end), (start, end) in pairwise(titles):
        if shift and start > bounds[-1] and (_word_starts(line, start) or _word_ends(line, end)):
            shift = 0
        left_end, start, end = left_end + shift, start + shift, end + shift
        phrase = line.rfind("  ", 0, end - 1) + 2
        if _word_ends(line, end) and max(left_end, bounds[-1]) < phrase < start:
            # A right-aligned value, which may be of several words, such as `1.5 GB`.
            start = phrase
        elif start < len(line) and " " not in line[start - 1 : start + 1]:
            first, last = line.rfind(" ", 0, start) + 1, (line + " ").find(" ", start)
            if first > bounds[-1] and (last == end or (first >= left_end and last - start >= start - first)):
                start = first
            else:
                # A value too long for its column pushes the rest of the line to the right.
                shift += last + 1 - start
                start, overflows = last, overflows + 1
        bounds.append(min(max(start, bounds[-1]), len(line)))
    return [*bounds, len(line)], overflows


def _word_starts(line: str, column: int) -> bool:
    return column < len(line) and line[column] != " " and line[column - 1] == " "


def _word_ends(line: str, column: int) -> bool:
    return 0 < column <= len(line) and line[column - 1] != " " and line[column : column + 1] in ("", " ")
