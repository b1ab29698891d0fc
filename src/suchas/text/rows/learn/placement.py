"""Placing a record's values together, which settles which `0` of a line was meant."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from suchas.labels import Value
from suchas.spellings import Span, is_whole_token
from suchas.text.rows.template import line_end, line_start
from suchas.training import ResolvedExample

_PLACES_TRIED = 12
_BLOCK = 40
_LINES_TO_A_HEADER = 8
_WORD = re.compile(r"[^\W_]+")


class Row(NamedTuple):
    """A labelled record, or some of its fields: where each value stands in the text."""

    text: str
    cells: Mapping[str, Span]

    @property
    def start(self) -> int:
        """Of its first line."""
        return line_start(self.text, min(self.cells.values())[0])

    @property
    def end(self) -> int:
        return line_end(self.text, max(end for _, end in self.cells.values()))

    def value(self, name: str) -> str | None:
        return self.text[slice(*self.cells[name])] if name in self.cells else None

    def only(self, names: Sequence[str]) -> "Row":
        return Row(self.text, {name: span for name, span in self.cells.items() if name in names})


class _Page:
    """An example's text, by lines."""

    def __init__(self, example: ResolvedExample[str]) -> None:
        self.text, self._index = example.index.document, example.index
        self.starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        self._places: dict[Value, list[Span]] = {}

    def line(self, span: Span) -> int:
        return bisect_right(self.starts, span[0]) - 1

    def places(self, value: Value, first_line: int, last_line: int) -> list[Span]:
        if value not in self._places:
            self._places[value] = sorted(self._index.places(value))
        places = self._places[value]
        low = bisect_left(places, first_line, key=self.line)
        return places[low : bisect_right(places, last_line, low, key=self.line)]

    def nearness(self, value: Value, line: int, first_line: int) -> float:
        """From 1 on the line itself down to 0. A place that cuts a word counts for half."""
        nearness = 0.0
        for span in self.places(value, max(first_line, line - _BLOCK), line + _BLOCK):
            distance = abs(self.line(span) - line)
            own = 0.8 / (1 + distance / 10) if distance else 1
            nearness = max(nearness, own if is_whole_token(self.text, span) else own / 2)
        return nearness


@dataclass
class _Record:
    """Values that are to be placed near the line `anchor`, and between the lines `above` and `below`."""

    page: _Page
    values: Mapping[str, Value]
    anchor: int = 0
    above: int = -1
    below: int = 0
    cells: dict[str, Span] = field(default_factory=dict)

    @cached_property
    def candidates(self) -> dict[str, list[Span]]:
        """A value that is not among the record's own lines may be in a heading further up."""
        found = {}
        for name, value in self.values.items():
            own = self.page.places(value, self.above + 1, min(self.below - 1, self.anchor + 5 * _BLOCK))
            nearest: dict[Hashable, Span] = {}
            for span in sorted(own, key=lambda span: abs(self.page.line(span) - self.anchor)):
                # A place that is labelled as a nearer one is, belongs to another record.
                before = self.page.text[line_start(self.page.text, span[0]) : span[0]]
                nearest.setdefault((re.sub(r"\d+", "9", before), self.page.line(span) < self.anchor), span)
            own = sorted(nearest.values(), key=lambda span: self.cost(name, span))[: 4 * _PLACES_TRIED]
            found[name] = own + self.page.places(value, 0, self.above)[-_PLACES_TRIED:]
        return found

    def free(self, name: str) -> list[Span]:
        taken = self.cells.values()
        return [
            (s, e) for s, e in self.candidates[name] if all(e <= start or end <= s for start, end in taken)
        ]

    def cost(self, name: str, span: Span) -> float:
        text, (start, end) = self.page.text, span
        lines = self.page.line(span)
        cost = 0.0 if lines == self.anchor else 1 + min(abs(lines - self.anchor), 20) / 20
        if not is_whole_token(text, span):
            cost += 4
        for near, far in (
            (text[start - 1 : start], text[start - 2 : start - 1]),
            (text[end : end + 1], text[end + 1 : end + 2]),
        ):
            if near.strip():
                cost += 0.7 if near in ".-/:_" and far.isalnum() else 0.2
        return cost

    def features(self, span: Span) -> set[Hashable]:
        """What a field's places have in common from record to record."""
        text, (start, end) = self.page.text, span
        before, after = text[line_start(text, start) : start], text[end : line_end(text, end)]
        first = next(iter(self.cells.values()), span)
        words_before, words_after = before.split(), after.split()
        return {
            ("nth", len(words_before), *map(before.count, ",;|\t")),
            ("nth last", len(words_after), *map(after.count, ",;|\t")),
            ("column", start - line_start(text, start)),
            ("last column", end - line_start(text, start)),
            ("before", *re.findall(r"[^\W\d]+", before)[-1:]),
            ("edges", before[-1:], after[:1]),
            ("lines", self.page.line(span) - self.page.line(first)),
            ("order", *(span < other for other in self.cells.values())),
        }

    def hint(self, name: str, span: Span) -> float:
        """How well the field's name fits the words beside the place, or a title above it."""
        text, (start, end) = self.page.text, span
        first, line = line_start(text, start), self.page.line(span)
        labels = [
            text[first:start].split()[-1:],
            text[first:start].split()[-2:],
            text[end : line_end(text, end)].split()[:1],
        ]
        for above in self.page.starts[max(0, line - _LINES_TO_A_HEADER) : line]:
            titles = re.finditer(r"\S+", text[above : line_end(text, above)])
            labels.append([t[0] for t in titles if t.start() < end - first and start - first < t.end()])
        own = set(_WORD.findall(name.casefold()))
        others = (set(_WORD.findall(" ".join(label).casefold())) for label in labels)
        return max(len(own & words) / (len(own | words) or 1) for words in others)


def placed_rows(examples: Sequence[ResolvedExample[str]]) -> list[list[Row]] | None:
    """Each example's records. None where values cannot be placed apart, or a record would hold a list."""
    pages = list(map(_Page, examples))
    records = [_anchored(page, _records(example)) for page, example in zip(pages, examples, strict=True)]
    if not _place([record for own in records for record in own]):
        return None
    rows = [sorted((Row(r.page.text, r.cells) for r in own), key=lambda row: row.end) for own in records]
    for name in dict.fromkeys(name for example in examples for name in example.labels):
        for example, page, own in zip(examples, pages, rows, strict=True):
            is_loose = name in example.labels and not any(name in row.cells for row in own)
            if is_loose and not _attach(name, example.labels[name].wanted, page, own):
                return None
    return rows


def _records(example: ResolvedExample[str]) -> list[dict[str, Value]]:
    """Without `records`, the longest lists of values are the rows' columns."""
    if example.records:
        records = ({name: value for name, value in record.items() if value} for record in example.records)
        return [record for record in records if record]
    most = max((len(labels.wanted) for labels in example.labels.values()), default=0)
    columns = {name: labels.wanted for name, labels in example.labels.items() if len(labels.wanted) == most}
    return [{name: values[number] for name, values in columns.items()} for number in range(most)]


def _anchored(page: _Page, records: Sequence[Mapping[str, Value]]) -> list[_Record]:
    """Each record at the line that is nearest to all its values, after the previous record's if need be."""
    anchored: list[_Record] = []
    last, used = len(page.starts), set[int]()
    for number, values in enumerate(records):
        previous = anchored[-1].anchor if anchored else -1
        beside = [*records[max(number - 1, 0) : number], *records[number + 1 : number + 2]]
        own = [value for name, value in values.items() if all(value != other.get(name) for other in beside)]
        rarest = sorted(own or values.values(), key=lambda value: len(page.places(value, 0, last)))[
            : 2 if own else None
        ]
        spans = [
            span for value in rarest for span in page.places(value, previous + 1, last)[: 2 * _PLACES_TRIED]
        ]
        spans += page.places(rarest[0], 0, previous)[:_PLACES_TRIED]
        scores = dict.fromkeys(sorted({page.line(span) for span in spans} - used) or [previous], 0.0)
        for line in scores if len(scores) > 1 else ():
            is_next = line > previous
            scores[line] = sum(
                page.nearness(value, line, previous + 1 if is_next else 0) for value in values.values()
            )
            scores[line] -= min((line - previous) / 50, 0.6) if is_next else 0.7
        lines = sorted(scores, key=lambda line: -scores[line])
        anchored.append(_Record(page, values, lines[0], below=last))
        used.add(lines[0])
    for one, other in pairwise(sorted(anchored, key=lambda record: record.anchor)):
        one.below, other.above = max(other.anchor, one.anchor + 1), min(one.anchor, other.anchor - 1)
    return anchored


def _place(records: Sequence[_Record]) -> bool:
    """A field at a time, the least ambiguous first. Its places are those that most records can share."""
    names = list(dict.fromkeys(name for record in records for name in record.values))

    def ambiguity(name: str) -> float:
        costs = [[r.cost(name, span) for span in r.free(name)] for r in records if name in r.values]
        return sum(sum(cost < min(own) + 0.3 for cost in own) + min(own) for own in costs if own) / len(costs)

    for name in sorted(names, key=lambda name: round(ambiguity(name), 1)):
        options = [
            (r, {span: r.features(span) for span in r.free(name)}) for r in records if name in r.values
        ]
        if not all(features for _, features in options):
            return False
        votes = Counter(feature for _, features in options for feature in set().union(*features.values()))
        for record, features in options:
            scores = {span: sum(map(votes.__getitem__, own)) / len(options) for span, own in features.items()}
            if len(scores) > 1:
                for span in scores:
                    scores[span] += 2 * record.hint(name, span) - record.cost(name, span)
                    scores[span] -= _disorder(name, span, record.cells, names)
            record.cells[name] = max(sorted(scores), key=scores.__getitem__)
    return True


def _disorder(name: str, span: Span, cells: Mapping[str, Span], names: Sequence[str]) -> float:
    """People tend to name the fields in the order of the document."""
    wrong = [(names.index(other) < names.index(name)) != (place < span) for other, place in cells.items()]
    return 0.6 * sum(wrong) / len(wrong) + 0.2 * any(wrong) if wrong else 0.0


def _attach(name: str, values: Sequence[Value], page: _Page, rows: list[Row]) -> bool:
    """Gives the rows a field that only some have. One that starts above them all is their heading."""
    taken = [span for row in rows for span in row.cells.values()]
    spans: list[Span] = []
    for value in values:
        places = page.places(value, page.line(spans[-1]) + 1 if spans else 0, len(page.starts))
        free = [
            (s, e)
            for s, e in places[: 4 * _PLACES_TRIED]
            if all(e <= start or end <= s for start, end in taken)
        ]
        if not free:
            return False
        record = _Record(page, {}, anchor=-99)
        spans.append(min(free, key=lambda span: record.cost(name, span) - record.hint(name, span)))
    starts = [row.start for row in rows]
    if spans and rows and spans[0][0] < starts[0]:
        owners = {
            number: spans[bisect_right(spans, (start, start)) - 1] for number, start in enumerate(starts)
        }
    else:
        owners = {bisect_right(starts, span[0]) - 1: span for span in spans}
    for number, span in owners.items() if rows else ():
        rows[number] = Row(page.text, {**rows[number].cells, name: span})
    return set(owners.values()) == set(spans)
