"""The lines of the examples and of the unlabelled documents, each weighed as evidence."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from suchas.errors import SuchasError
from suchas.io.documents import read_text
from suchas.spellings import signature
from suchas.text.rows.learn.evidence import NO_ROW, UNLABELLED, Evidence, Kinship, Line
from suchas.text.rows.learn.row import Row
from suchas.text.rows.table import RULER, is_header
from suchas.text.rows.template import line_start, lines_of
from suchas.training import TrainingSet

_LINES_READ = 4000
_LEAST_OF_A_TEXT = 200
_LINES_KEPT = 300
_OF_ONE_SHAPE = 2
_ALIKE, _AKIN = 0.03, -0.4
_NEXT_TO_ROWS = 0.3
_IN_ANOTHER_TABLE = -1.0

Taken = Collection[tuple[str, int]]


class Sheet(NamedTuple):
    """A text. Before `labelled`, its labels say which lines are rows."""

    text: str
    labelled: int = 0
    is_partial: bool = False
    unwanted: Collection[int] = ()


class Material:
    def __init__(
        self, training: TrainingSet[str], rows: Sequence[Sequence[Row]], is_cut: bool = False
    ) -> None:
        """If `is_cut`, the rows are only the first of those that are labelled."""
        self.sheets: list[Sheet] = []
        self.has_records = any(example.records for example in training.examples)
        self.blank_fields = [name for name, own in training.labels.items() if not any(e.wanted for e in own)]
        """With no value in any example. Only the name, or being named last, says where one would be."""
        self.last_field = list(training.labels)[-1]
        self.searched: dict[object, list[Any]] = {}
        """The templates found so far, by the rows that they are for. Several layouts ask for the same."""
        self._weighed: dict[object, list[Line]] = {}
        self._filled = {
            row.only([name]).content.rstrip() for own in rows for row in own for name in row.cells
        }
        for example, own in zip(training.examples, rows, strict=True):
            text = example.index.document
            unwanted = (value for labels in example.labels.values() for value in labels.unwanted)
            starts = {
                line_start(text, start) for value in unwanted for start, _ in example.index.places(value)[:1]
            }
            end = max((row.end for row in own), default=0) if example.is_partial or is_cut else len(text)
            self.sheets.append(Sheet(text, end, example.is_partial, starts))
        known, room = {example.index.document for example in training.examples}, _LINES_READ
        for number, (_, document) in enumerate(training.documents):
            with suppress(SuchasError):
                if room > 0 and (text := read_text(document)) not in known:
                    share = max(room // (len(training.documents) - number), _LEAST_OF_A_TEXT)
                    lines = text.split("\n", share)[:share]
                    self.sheets.append(Sheet("\n".join(lines)))
                    room -= len(lines)
        self.lines = [
            (sheet, start, line)
            for sheet in self.sheets
            for start, line in islice(lines_of(sheet.text), _LINES_READ)
            if line.strip()
        ]

    def evidence(self, rows: Sequence[Row], taken: Taken = ()) -> Evidence:
        """A few lines of each outline. If the rows are headings, what they head is `taken`."""
        headings = {_kind(row.content) for row in rows} if taken else ()
        shared = _shared_words(row.content for row in rows)
        lines, shapes, room = [], Counter[object](), Counter[object]()
        for line in self.weighed(rows):
            if line[:2] in taken:
                line = line._replace(weight=UNLABELLED)
            elif line.weight == UNLABELLED and _kind(line.content) in headings:
                # No record names a heading that has no rows.
                continue
            content, is_no_row, is_like = line.content, line.weight <= NO_ROW, line.weight > _AKIN
            # Only a like line without one of the rows' shared words can show that it is no label.
            lacking = frozenset(word for word in shared if word not in content) if is_like else None
            shape = (
                line.weight,
                re.sub(r"\d+", "9", content[:80]) if is_no_row else _outline(content),
                lacking,
            )
            shapes[shape] += 1
            if shapes[shape] <= _OF_ONE_SHAPE and room[is_no_row, is_like] < _LINES_KEPT:
                room[is_no_row, is_like] += 1
                lines.append(line)
        return Evidence(rows, lines, self._filled)

    def weighed(self, rows: Sequence[Row]) -> list[Line]:
        """All lines but those of the rows."""
        key = tuple((row.text, row.start, row.end) for row in rows)
        if key not in self._weighed:
            self._weighed[key] = list(self._weights(key))
        return self._weighed[key]

    def _weights(self, rows: Sequence[tuple[str, int, int]]) -> Iterator[Line]:
        own = {(text, start) for text, first, end in rows for start, _ in lines_of(text, first, end)}
        firsts = [Line(text, start, 0).content for text, start, _ in rows]
        rest = [(sheet, start, line) for sheet, start, line in self.lines if (sheet.text, start) not in own]
        labelled = {(s.text, start) for s, start, _ in rest if start < s.labelled or start in s.unwanted}
        labelled -= self._skipped(firsts, rest)
        kinship = Kinship(firsts, (line for sheet, start, line in rest if (sheet.text, start) in labelled))
        text, first, _ = rows[0]
        above = [line for line in text[max(0, first - 1000) : first].split("\n") if re.search(r"\w", line)]
        header = above[-1].split() if above and is_header(above[-1]) and re.search(r"\d", firsts[0]) else None
        standing, previous_end = 0.0, 0
        for sheet, start, line in self.lines:
            # Rows and their header speak for the lines below, up to a break. Another header is against them.
            if start <= previous_end or (
                standing > 0 and (start > previous_end + 1 or RULER.fullmatch(line))
            ):
                standing = 0
            if (sheet.text, start) in own or line.split() == header:
                standing = _NEXT_TO_ROWS
            elif header and standing <= 0 and is_header(line):
                standing = _IN_ANOTHER_TABLE
            previous_end = start + len(line)
            if (sheet.text, start) in labelled:
                yield Line(sheet.text, start, UNLABELLED)
            elif (sheet.text, start) not in own:
                weight = kinship.weight(line)
                yield Line(sheet.text, start, weight + standing if weight > NO_ROW else weight)

    def _skipped(self, firsts: Sequence[str], rest: Sequence[tuple[Sheet, int, str]]) -> set[tuple[str, int]]:
        """Partial labels are usually of the first rows. If not, like lines above them are rows too.

        That is so unless the labelled rows all have a word that those lines lack, as a log's errors do.
        """
        kinship = Kinship(firsts, ())
        alike = {
            (sheet.text, start): line
            for sheet, start, line in rest
            if sheet.is_partial
            and start < sheet.labelled
            and start not in sheet.unwanted
            and kinship.weight(line) > _ALIKE
            and re.search(r"\d", line)
        }
        is_selection = any(not any(word in line for line in alike.values()) for word in _shared_words(firsts))
        return set() if is_selection else set(alike)


def _shared_words(texts: Iterable[str]) -> set[str]:
    return set.intersection(*(set(re.findall(r"[^\W\d]{2,}", text)) for text in texts))


def _kind(line: str) -> tuple[str, str]:
    return line.split()[0], signature(line)


@lru_cache(maxsize=_LINES_READ)
def _outline(line: str) -> str:
    """Lines of one outline teach the same, so a few of each are enough."""
    gaps = [found.end() for found in re.finditer("  +", line[:160])]
    return f"{signature(line[:120])[:50]}{line.rstrip()[-1].isalnum()}{gaps}"
