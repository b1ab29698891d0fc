"""The lines of the examples and of the unlabelled documents, each weighed as evidence."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.io.documents import read_text
from suchas.text.rows.learn.evidence import NO_ROW, UNLABELLED, Evidence, Kinship, Line, signature
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_start, lines_of
from suchas.training import TrainingSet

_LINES_READ = 4000
_LINES_KEPT = 300
_OF_ONE_SHAPE = 2
_ALIKE = 0.03
_NEXT_TO_ROWS = 0.3
_BREAK = re.compile(r"\n\W*?\n")


class Sheet(NamedTuple):
    """A text. Before `labelled`, its labels say which lines are rows."""

    text: str
    labelled: int = 0
    is_partial: bool = False
    unwanted: Collection[int] = ()


class Material:
    def __init__(self, training: TrainingSet[str], rows: Sequence[Sequence[Row]]) -> None:
        self.sheets: list[Sheet] = []
        for example, own in zip(training.examples, rows, strict=True):
            text = example.index.document
            unwanted = (value for labels in example.labels.values() for value in labels.unwanted)
            starts = {
                line_start(text, start) for value in unwanted for start, _ in example.index.places(value)[:1]
            }
            end = max((row.end for row in own), default=0) if example.is_partial else len(text)
            self.sheets.append(Sheet(text, end, example.is_partial, starts))
        known, room = {sheet.text for sheet in self.sheets}, _LINES_READ
        for _, document in training.documents:
            with suppress(SuchasError):
                if room > 0 and (text := read_text(document)) not in known:
                    lines = text.split("\n", room)[:room]
                    self.sheets.append(Sheet("\n".join(lines)))
                    room -= len(lines)
        self.lines = [
            (sheet, start, line)
            for sheet in self.sheets
            for start, line in islice(lines_of(sheet.text), _LINES_READ)
            if line.strip()
        ]

    def evidence(
        self, rows: Sequence[Row], starts: Sequence[int], taken: Collection[tuple[str, int]] = ()
    ) -> Evidence:
        """For rows that start at `starts`. Lines that are `taken` belong to another part of the rule."""
        own = {
            (row.text, start)
            for row, first in zip(rows, starts, strict=True)
            for start, _ in lines_of(row.text, first, row.end)
        }
        firsts = [Line(row.text, start, 0).content for row, start in zip(rows, starts, strict=True)]
        rest = [(sheet, start, line) for sheet, start, line in self.lines if (sheet.text, start) not in own]
        skipped = self._skipped(firsts, rest)
        labelled = {
            (sheet.text, start)
            for sheet, start, _ in rest
            if start < sheet.labelled or start in sheet.unwanted
        } - skipped
        kinship = Kinship(firsts, (line for sheet, start, line in rest if (sheet.text, start) in labelled))
        ends = {
            row.text: found.start() if (found := _BREAK.search(row.text, row.end)) else len(row.text)
            for row in rows
        }
        lines, shapes, room = [], Counter[tuple[float, str]](), Counter[bool]()
        for sheet, start, line in rest:
            place = sheet.text, start
            weight = UNLABELLED if place in labelled or place in taken else kinship.weight(line)
            if weight > NO_ROW and start < ends.get(sheet.text, 0):
                weight += _NEXT_TO_ROWS
            shape = weight, re.sub(r"\d+", "9", line[:80]) if weight <= NO_ROW else _outline(line)
            shapes[shape] += 1
            if shapes[shape] <= _OF_ONE_SHAPE and room[weight <= NO_ROW] < _LINES_KEPT:
                room[weight <= NO_ROW] += 1
                lines.append(Line(sheet.text, start, weight))
        return Evidence(rows, lines)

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
        shared = set.intersection(*(set(re.findall(r"[^\W\d]{2,}", line)) for line in firsts))
        is_selection = any(not any(word in line for line in alike.values()) for word in shared)
        return set() if is_selection else set(alike)


def _outline(line: str) -> str:
    """Lines of one outline teach the same, so a few of each are enough."""
    gaps = [found.end() for found in re.finditer("  +", line[:160])]
    return f"{signature(line[:120])[:50]}{line.rstrip()[-1].isalnum()}{gaps}"
