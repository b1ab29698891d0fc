"""Placing a record's values together, which settles which `0` of a line was meant.

One field, the anchor, is placed first, on a line for each record. Each other field then gets the places that
are most alike from record to record, among those between the record's neighbours.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise, product
from typing import NamedTuple

from suchas.labels import Value
from suchas.spellings import Span, is_whole_token
from suchas.text.rows.learn.row import Row
from suchas.text.rows.template import line_end, line_start
from suchas.training import ResolvedExample

_ANCHORS_TRIED = 3
_PLACES_TRIED = 24
_LONGEST_BLOCK = 150
_LINES_TO_A_HEADER = 8
_REACH = 300
_WORD = re.compile(r"(?<![^\W_])(?!(?:is|of|the)\b)[^\W_]+")
_NUMBER = re.compile(r"(?<!\S)\d+(?!\S)")
_TOUCHING_KEY = re.compile(r"([\w-]*\w)[^\w\s]+$")


class _Page:
    """An example's text, by lines."""

    def __init__(self, example: ResolvedExample[str]) -> None:
        self.text, self._index = example.index.document, example.index
        self.starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        self.all_places = cache(lambda value: sorted(self._index.places(value)))
        self.surroundings, self.hint = cache(self._surroundings), cache(self._hint)
        self.roughness, self.nearness = cache(self._roughness), cache(self._nearness)

    def line(self, span: Span) -> int:
        return bisect_right(self.starts, span[0]) - 1

    def places(self, value: Value, first_line: int, last_line: int) -> list[Span]:
        places = self.all_places(value)
        low = bisect_left(places, first_line, key=self.line)
        return places[low : bisect_right(places, last_line, low, key=self.line)]

    def _roughness(self, span: Span) -> float:
        """Nothing between spaces, a little beside punctuation, and much inside a word."""
        text, (start, end) = self.text, span
        cost = 0.0 if is_whole_token(text, span) else 4.0
        for beside in text[max(0, start - 2) : start][::-1], text[end : end + 2]:
            if beside[:1].strip():
                is_in_a_token = beside[0] in ".-/:_" and beside[1:].isalnum()
                cost += 0.2 if not is_in_a_token else 0.7 if beside[0] == ":" else 1
        return cost

    def _nearness(self, value: Value, line: int) -> float:
        """From 1 on the line itself down to 0. A place that cuts a word counts for half."""
        places, nearness = self.all_places(value), 0.0
        middle = bisect_left(places, (self.starts[line], 0))
        for span in places[max(0, middle - 2) : middle + 6]:
            distance = abs(self.line(span) - line)
            own = 0.8 / (1 + distance / 10) if distance else 1
            nearness = max(nearness, own if is_whole_token(self.text, span) else own / 2)
        return nearness

    def _beside(self, span: Span) -> tuple[str, str]:
        return self.text[line_start(self.text, span[0]) : span[0]], self.text[
            span[1] : line_end(self.text, span[1])
        ]

    def _surroundings(self, span: Span) -> frozenset[tuple[object, ...]]:
        """What a field's places have in common from record to record."""
        before, after = self._beside(span)
        words = re.findall(r"[^\W\d]+|9", re.sub(r"\d[\d.,]*", "9", before[-_REACH:]))
        return frozenset({
            ("nth", len(before.split()), *map(before.count, ",;|\t")),
            ("nth last", len(after.split()), *map(after.count, ",;|\t")),
            ("column", len(before)),
            ("last column", len(before) + span[1] - span[0]),
            ("word before", *words[-1:]),
            ("words before", *words[-2:]),
            ("edges", before[-1:], after[:1]),
        })  # fmt: skip

    def _hint(self, name: str, span: Span) -> float:
        """How well the field's name fits the words beside the place, or a title above it."""
        (before, after), line = self._beside(span), self.line(span)
        leading, trailing = before.rpartition(",")[2].split(), after.partition(",")[0].split()
        labels = [leading[-1:], leading[-2:], leading[-3:], trailing[:1], trailing[:2]]
        left, right = len(before), len(before) + span[1] - span[0]
        for above in self.starts[max(0, line - _LINES_TO_A_HEADER) : line]:
            header = self.text[above : line_end(self.text, above)][: right + _REACH]
            titles = () if _NUMBER.search(header) else re.finditer(r"\S+", header)
            labels.append([title[0] for title in titles if title.start() < right and left < title.end()])
        labels.append(_TOUCHING_KEY.findall(before[-40:]))
        own = set(_WORD.findall(name.casefold()))
        return max(_likeness(own, set(_WORD.findall(" ".join(label).casefold()))) for label in labels)


def _likeness(name: Set[str], label: Set[str]) -> float:
    """The share of their words that both have. Either may shorten a word, as `addr` does."""
    long = tuple(word for word in label if word[1:])
    starts = {word[:length] for word in label for length in range(2, len(word))}
    shared = sum(word in starts or word in label or word.startswith(long) for word in name)
    return shared / (max(len(name) + len(label) - shared, shared) or 1)


@dataclass(eq=False)
class _Record:
    """Values that are to be placed near the line `anchor`. Those placed span from `first` to `last`."""

    page: _Page
    values: Mapping[str, Value]
    anchor: int
    first: int
    last: int
    keeps_to_line: bool
    """Whether a value that stands on a line of the record must be placed there."""
    previous: _Record | None = None
    following: _Record | None = None
    cells: dict[str, Span] = field(default_factory=dict)

    def options(self, name: str) -> list[Span]:
        """The nearest free places between the neighbouring records."""
        page, taken = self.page, self.cells.values()
        top = min(self.previous.last + 1, self.anchor) if self.previous else 0
        bottom = self.anchor + _LONGEST_BLOCK
        if self.following:
            bottom = max(self.following.first - 1, self.anchor)
        elif self.previous:
            # The last labelled record is as long as the one before, unless its value comes only further down.
            usual = 2 * self.anchor - self.previous.anchor
            own = page.places(self.values[name], self.first, usual)
            bottom = usual if any(is_whole_token(page.text, span) for span in own) else bottom
        places = page.places(self.values[name], top, bottom)
        free = [(s, e) for s, e in places if all(e <= start or end <= s for start, end in taken)]
        known = {self.anchor, *map(page.line, taken)} if self.keeps_to_line else ()
        on_line = [span for span in free if page.line(span) in known]
        return sorted(on_line or free, key=self.cost)[:_PLACES_TRIED]

    def cost(self, span: Span) -> float:
        line = self.page.line(span)
        is_known = any(self.page.line(other) == line for other in self.cells.values())
        distance = min(abs(line - self.anchor), 20) / 20
        return self.page.roughness(span) + (0 if line == self.anchor else distance + (0.7 if is_known else 1))

    def features(self, span: Span) -> frozenset[Hashable]:
        lines = self.page.line(span) - self.anchor
        order = (span < other for other in self.cells.values())
        return self.page.surroundings(span) | {
            ("lines", lines),
            ("side", lines > 0, lines < 0),
            ("order", *order),
        }

    def renews(self, heading: Span, span: Span) -> bool:
        """Whether the place has a heading's value anew: after the same words, or in a like line above."""
        alike = {part[0] for part in self.page.surroundings(span) & self.page.surroundings(heading)}
        line = self.page.line(span)
        return (line <= self.anchor and alike >= {"edges", "words before"}) or (
            line < self.anchor and alike >= {"edges", "nth", "column"}
        )

    def take(self, name: str, span: Span) -> None:
        self.cells[name] = span
        line = self.page.line(span)
        self.last = max(self.last, line)
        if not self.previous or line > self.previous.last:
            self.first = min(self.first, line)


class _Track(NamedTuple):
    """A field's place in each record that has it."""

    score: float
    spans: tuple[Span, ...]


def placements(examples: Sequence[ResolvedExample[str]]) -> Iterator[list[list[Row]]]:
    """Ways to place each example's records, the best first. None if a record would hold a list."""
    pages, records = list(map(_Page, examples)), list(map(_records, examples))
    names = list(dict.fromkeys(name for own in records for record in own for name in record))
    anchors = dict.fromkeys(
        tuple(_anchors(page, own, name) for page, own in zip(pages, records, strict=True))
        for name in _rarest(names, pages, records)[:_ANCHORS_TRIED]
    )
    seen = []
    for keeps_to_line in False, True:
        found = []
        for lines, late in product(anchors, dict.fromkeys([(), _twins(names, records)[::-1]])):
            linked = [_linked(*each, keeps_to_line) for each in zip(pages, records, lines, strict=True)]
            if (score := _place([record for own in linked for record in own], names, late)) is not None:
                found.append((score, [[Row(r.page.text, r.cells) for r in own] for own in linked]))
        for _, rows in sorted(found, key=lambda pair: -pair[0]):
            if rows not in seen and all(
                map(_attach_the_rest, examples, pages, copy := list(map(list, rows)))
            ):
                seen.append(rows)
                yield copy


def _records(example: ResolvedExample[str]) -> list[dict[str, Value]]:
    """Without `records`, the longest lists of values are the rows' columns."""
    if example.records:
        records = ({name: value for name, value in record.items() if value} for record in example.records)
        return [record for record in records if record]
    most = max((len(labels.wanted) for labels in example.labels.values()), default=0)
    columns = {name: labels.wanted for name, labels in example.labels.items() if len(labels.wanted) == most}
    return [{name: values[number] for name, values in columns.items()} for number in range(most)]


def _twins(names: Sequence[str], records: Sequence[Sequence[Mapping[str, Value]]]) -> tuple[str, ...]:
    """Fields that have one and the same value in an example's records. The first may be their heading."""
    values = [{record.get(name) for record in max(records, key=len)} for name in names]
    return tuple(n for n, own in zip(names, values, strict=True) if len(own) == 1 and values.count(own) > 1)


def _rarest(
    names: Sequence[str], pages: Sequence[_Page], records: Sequence[Sequence[Mapping[str, Value]]]
) -> list[str]:
    """A good anchor is in every record, unlike the last one's, and stands in few places."""

    def rank(name: str) -> tuple[int, int]:
        values = [(page, r[name]) for page, own in zip(pages, records, strict=True) for r in own if name in r]
        return -len(list(groupby(values))), sum(len(page.all_places(value)) for page, value in set(values))

    return sorted(names, key=rank)


def _anchors(page: _Page, records: Sequence[Mapping[str, Value]], name: str) -> tuple[int, ...]:
    """A line for each record: early, in order if they can be, alike, and near the record's other values."""
    paths: list[_Track] = [_Track(0, ())]
    for values in records:
        value = values.get(name) or min(values.values(), key=lambda value: len(page.all_places(value)))
        after = page.line(paths[0].spans[-1]) if paths[0].spans else 0
        spans = page.places(value, after, len(page.starts))[: 2 * _PLACES_TRIED]
        spans += page.places(value, 0, after - 1)[-_PLACES_TRIED // 2 :]
        longer = []
        for span in spans:
            own = sum(page.nearness(other, page.line(span)) for other in values.values())
            score, path = max((path.score + _step(page, path.spans, span), path.spans) for path in paths)
            longer.append(_Track(score + own - page.roughness(span) + page.hint(name, span), (*path, span)))
        paths = sorted(longer, key=lambda path: -path.score)[: _PLACES_TRIED // 2]
    return tuple(map(page.line, paths[0].spans))


def _step(page: _Page, earlier: Sequence[Span], span: Span) -> float:
    if not earlier:
        return -min(page.line(span) / 50, 0.6) - page.line(span) / 1000
    lines = page.line(span) - page.line(earlier[-1])
    if page.line(span) in map(page.line, earlier[-3:]):
        return -100
    likeness = len(page.surroundings(span) & page.surroundings(earlier[-1])) / 3
    return likeness - (min(lines / 20, 0.6) + lines / 1000 if lines > 0 else 3)


def _linked(
    page: _Page, records: Sequence[Mapping[str, Value]], lines: Sequence[int], keeps_to_line: bool
) -> list[_Record]:
    linked = [
        _Record(page, values, line, line, line, keeps_to_line)
        for values, line in zip(records, lines, strict=True)
    ]
    linked.sort(key=lambda record: record.anchor)
    for one, other in pairwise(linked):
        one.following, other.previous = other, one
    return linked


def _place(records: Sequence[_Record], names: Sequence[str], late: Sequence[str]) -> float | None:
    """A field at a time, the least ambiguous first and then the `late`. None if a value has no room."""

    def ambiguity(name: str) -> float:
        costs = [[r.cost(span) for span in r.options(name)] or [3] for r in records if name in r.values]
        margin = 10 if records[0].keeps_to_line else 0.3
        return round(
            sum(sum(cost < own[0] + margin for cost in own) + own[0] for own in costs) / len(costs), 1
        )

    total = 0.0
    for name in [*sorted((name for name in names if name not in late), key=ambiguity), *late]:
        own = [record for record in records if name in record.values]
        options = [
            {span: _appeal(record, name, span, names) for span in record.options(name)} for record in own
        ]
        models = [
            record.features(span) for record, spans in zip(own[:2], options, strict=False) for span in spans
        ]
        tracks = (_track(name, own, options, model) for model in dict.fromkeys(models))
        best = max(filter(None, tracks), key=lambda track: track.score, default=None)
        if best is None:
            return None
        for record, span in zip(own, best.spans, strict=True):
            record.take(name, span)
        total += best.score
    return total


def _appeal(record: _Record, name: str, span: Span, names: Sequence[str]) -> float:
    """People tend to name the fields in the order of the document."""
    wrong = [
        (names.index(other) < names.index(name)) != (place < span) for other, place in record.cells.items()
    ]
    disorder = 0.6 * sum(wrong) / len(wrong) + 0.2 if any(wrong) else 0
    return 2 * record.page.hint(name, span) - record.cost(span) - disorder - span[0] / 1e6


def _track(
    name: str, records: Sequence[_Record], options: Sequence[Mapping[Span, float]], model: frozenset[Hashable]
) -> _Track | None:
    """In each record the place most like `model`. It may be the previous record's, if that is a heading."""
    score, spans = 0.0, list[Span]()
    for number, (record, appeals) in enumerate(zip(records, options, strict=True)):
        scores = {span: appeal + 0.7 * len(model & record.features(span)) for span, appeal in appeals.items()}
        earlier = records[number - 1]
        is_repeated = number and earlier.page is record.page and earlier.values[name] == record.values[name]
        is_repeated = is_repeated and not any(record.renews(spans[-1], span) for span in scores)
        if is_repeated and (record.page.line(spans[-1]) < earlier.anchor or not scores):
            scores[spans[-1]] = score / number - (1 if record.page.line(spans[-1]) < earlier.anchor else 5)
        if not scores:
            return None
        spans.append(max(scores, key=scores.__getitem__))
        score += scores[spans[-1]]
    return _Track(score, tuple(spans))


def _attach_the_rest(example: ResolvedExample[str], page: _Page, rows: list[Row]) -> bool:
    """Gives the rows the fields that only some have. One that starts above them all is their heading."""
    for name, labels in example.labels.items():
        if any(name in row.cells for row in rows) or not labels.wanted:
            continue
        taken = [span for row in rows for span in row.cells.values()]
        spans: list[Span] = []
        for value in labels.wanted:
            places = page.places(value, page.line(spans[-1]) + 1 if spans else 0, len(page.starts))
            free = [(s, e) for s, e in places[:_PLACES_TRIED] if all(e <= a or b <= s for a, b in taken)]
            if not free:
                return False
            spans.append(min(free, key=lambda span: page.roughness(span) - page.hint(name, span)))
        starts = [row.start for row in rows]
        if spans[0][0] < starts[0]:
            owners = {n: spans[bisect_right(spans, (start, start)) - 1] for n, start in enumerate(starts)}
        else:
            owners = {bisect_right(starts, span[0]) - 1: span for span in spans}
        if set(owners.values()) != set(spans):
            return False
        for number, span in owners.items():
            rows[number] = Row(page.text, {**rows[number].cells, name: span})
    return True
