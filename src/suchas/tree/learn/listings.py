"""From a few labelled records to all those of their list: elements, or runs of siblings."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from math import exp
from typing import NamedTuple

from suchas.tree.learn import features
from suchas.tree.learn.clues import Clues, Data
from suchas.tree.learn.counterparts import alike, narrowed, same_tags
from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.placement import Row
from suchas.tree.learn.slots import Slots, Span

_DIGITS = re.compile(r"\d+")
_FEW_ROWS = 30
_MARGINS = ("aside", "nav", "header", "footer")


@dataclass
class Listing:
    """Records of one kind. Each is known by its opener: its element, or the first node of its run."""

    fields: Sequence[str]
    rows: Sequence[Row]
    homes: Sequence[Span]
    """The stretch of each of the labelled `rows`."""
    is_run: bool
    spans: Mapping[int, Span]
    """The stretch of each node that may open a record."""
    features: Mapping[int, Mapping[str, float]]
    """Of those that are not labelled, on pages that are labelled in part."""
    strays: int
    """The openers of what looks like a record, and is none."""
    children: list["Listing"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.chances = {start: 1.0 for start, _ in self.homes}
        for opener, own in self.features.items():
            self.chances[opener] = 1 / (1 + exp(features.cost_of(own)))
        self.openers = sorted(opener for opener, chance in self.chances.items() if chance > 0.5)
        self.slots = Slots(self.spans[opener] for opener in self.openers)
        self.homes = self.slots.own(self.homes)

    @property
    def skipped(self) -> int:
        """How many records stand between the labelled ones, which are mostly the first."""
        starts = sorted(start for start, _ in self.homes)
        return bisect_right(self.openers, starts[-1]) - bisect_left(self.openers, starts[0]) - len(starts)


class _Counterparts(NamedTuple):
    """A field's nodes in other records: by tags alone, with a like text too, and by marks and labels."""

    tagged: list[int]
    alike: list[int]
    marked: list[int]
    attribute: str | None
    is_optional: bool


class Lister:
    """`partial` are the nodes of the pages whose records are not all labelled."""

    def __init__(self, forest: Forest, data: Data, partial: int) -> None:
        self._forest = forest
        self._data = data
        self._partial = partial
        self._boxes = cache(self._boxes_around)

    def elements(self, fields: Sequence[str], rows: Sequence[Row], inner: int = 0) -> Listing | None:
        """Each record is the smallest element that holds its values. It must hold some `inner` node."""
        forest = self._forest
        smallest = [forest.around([*row.numbers(fields), *row.inner]) for row in rows]
        if not fields or any(forest.parents[number] < 0 for number in smallest):
            return None
        model = _fullest(rows, fields)
        tag = forest.tags[smallest[model]]
        # The smallest element is too small where a record lacks a field.
        openers = [self._like(number, smallest[model]) for number in smallest]
        homes = [(opener, forest.ends[opener]) for opener in openers]
        if not _are_apart(homes, rows, fields):
            return None
        parts = [self._counterparts(name, rows, homes, is_run=False) for name in fields]
        spans = {
            number: (number, forest.ends[number]) for number in (*members(forest.holders(tag)), *openers)
        }
        return self._listing(fields, rows, homes, False, spans, parts, inner)

    def runs(self, fields: Sequence[str], rows: Sequence[Row], inner: int = 0) -> Listing | None:
        """Each record runs over siblings, from one with its first value to the next such."""
        forest = self._forest
        model = rows[_fullest(rows, fields)]
        first = min((name for name in fields if name in model.places), key=lambda n: model.places[n].number)
        seed = model.places[first].number
        level = forest.depths[seed] - forest.depths[forest.around([*model.numbers(fields), *model.inner])] - 1
        if level < 0 or any(first not in row.places for row in rows):
            return None
        heads = [forest.above(n, forest.depths[n] - level) for n in (r.places[first].number for r in rows)]
        ends = [max([*row.numbers(fields), *row.inner]) + 1 for row in rows]
        if min(map(forest.parents.__getitem__, heads)) < 0 or forest.tags[heads[0]] in ("td", "th"):
            return None
        least = [(head, max(end, forest.ends[head])) for head, end in zip(heads, ends, strict=True)]
        if not _are_apart(least, rows, fields):
            return None
        opening = self._counterparts(first, rows, least, is_run=True)
        if Slots(least).repeats(bits(opening.marked)):
            return None
        others = (forest.above(number, forest.depths[number] - level) for number in opening.marked)
        spans = {}
        later: dict[int, int] = {}
        for head in sorted({*heads, *others}, reverse=True):
            parent = forest.parents[head]
            spans[head] = head, later.get(parent, forest.ends[parent])
            later[parent] = head
        homes = [spans[head] for head in heads]
        if not _are_apart(homes, rows, fields):
            return None
        parts = [opening, *(self._counterparts(name, rows, homes, True) for name in fields if name != first)]
        return self._listing(fields, rows, homes, True, spans, parts, inner)

    def _like(self, number: int, model: int) -> int:
        forest = self._forest
        for above in forest.path(number):
            is_level = forest.depths[above] == forest.depths[model]
            has_role = features.role(forest.nodes[above]) == features.role(forest.nodes[model])
            if forest.tags[above] == forest.tags[model] and (is_level or has_role):
                return above
        return number

    def _counterparts(
        self, name: str, rows: Sequence[Row], homes: Sequence[Span], is_run: bool
    ) -> _Counterparts:
        forest = self._forest
        own = [(row.places[name], home) for row, home in zip(rows, homes, strict=True) if name in row.places]
        own = [(seed, home) for seed, home in own if home[0] <= seed.number < home[1]][:_FEW_ROWS]
        if not own:
            return _Counterparts([], [], [], None, True)
        seed, (opener, _) = own[0]
        given = bits(other.number for other, _ in own)
        top = forest.depths[seed.number] - forest.depths[opener]
        clues = Clues(forest, seed, name, given, self._data, top=top)
        tagged = same_tags(clues, top + is_run)
        # Where an opener stands among its siblings, and what its neighbour says, differs by record.
        usable = (c for c in clues.all if c.level < top or (is_run and c.evidence != "position"))
        beside = Slots(home for _, home in own).inside & ~given
        if not is_run:
            beside &= forest.below(bits(start for _, (start, _) in own), top)
        marked = narrowed(tagged, usable, given, beside)
        sets = tagged, alike(forest, tagged, given, seed.attribute), marked
        is_optional = any(name not in row.values for row in rows)
        by_tags, by_text, by_marks = (list(members(nodes)) for nodes in sets)
        return _Counterparts(by_tags, by_text, by_marks, seed.attribute, is_optional)

    def _listing(
        self,
        fields: Sequence[str],
        rows: Sequence[Row],
        homes: Sequence[Span],
        is_run: bool,
        spans: Mapping[int, Span],
        parts: Sequence[_Counterparts],
        inner: int,
    ) -> Listing:
        given = {start for start, _ in homes}
        levels = [part for part in parts if part.tagged]
        offsets = [self._offset(part, homes) for part in levels]
        held: dict[int, list[tuple[int | None, ...]]] = {}
        for opener, span in spans.items():
            if opener not in given:
                found = [
                    tuple(self._first(nodes, span, offset) for nodes in part[:3])
                    for part, offset in zip(levels, offsets, strict=True)
                ]
                if any(first is not None for first, _, _ in found):
                    held[opener] = found
        partial = set(members(self._partial & bits(held)))
        described = dict(self._features({n: held[n] for n in sorted(partial)}, levels, sorted(given), is_run))
        inner_nodes = list(members(inner))
        for opener, own in described.items():
            start, end = spans[opener]
            own["record: holds no record"] = bool(inner) and bisect_left(inner_nodes, start) == bisect_left(
                inner_nodes, end
            )
            own["record: one field"] = len(levels) == 1 and not inner
        strays = bits(n for n, found in held.items() if any(marked is not None for _, _, marked in found))
        return Listing(fields, rows, homes, is_run, spans, described, strays)

    def _offset(self, part: _Counterparts, homes: Sequence[Span]) -> int:
        """How much deeper than its opener the field stands."""
        depths = self._forest.depths
        for start, end in homes:
            for number in part.marked[bisect_left(part.marked, start) :][:1]:
                if number < end:
                    return depths[number] - depths[start]
        return 0

    def _first(self, nodes: Sequence[int], span: Span, offset: int) -> int | None:
        place = bisect_left(nodes, span[0])
        depth = self._forest.depths[span[0]] + offset
        near = nodes[place : place + 20]
        return next((n for n in near if n < span[1] and self._forest.depths[n] == depth), None)

    def _features(
        self,
        held: Mapping[int, Sequence[tuple[int | None, ...]]],
        parts: Sequence[_Counterparts],
        given: Sequence[int],
        is_run: bool,
    ) -> Iterator[tuple[int, dict[str, float]]]:
        forest = self._forest
        models = given[:_FEW_ROWS]
        lists = {forest.parents[number] for number in given}
        lists |= {forest.around(pair) for pair in pairwise(models) if _is_one_page(forest, *pair)}
        tags, roles, ids = (
            {forest.tag_path(n) for n in models},
            {self._boxes(forest.parents[n])[0] for n in models},
            {self._boxes(forest.parents[n])[1] for n in models},
        )
        classes = {_unnumbered(features.role(forest.nodes[number])) for number in models}
        firsts = {forest.page_number(number): number for number in reversed(given)}
        boxes = {self._boxes(forest.parents[n])[1] for n in held if forest.tag_path(n) in tags}
        builds = set(map(self._children, models))
        margins = set(members(forest.below(sum(map(forest.holders, _MARGINS))) & bits(held)))
        above = set()
        around: list[int] = []
        for opener, found in held.items():
            counted = [own for own, part in zip(found, parts, strict=True) if own[0] or not part.is_optional]
            texts = tuple(
                own[0] and forest.text(own[0], p.attribute) for own, p in zip(found, parts, strict=True)
            )
            is_above = opener < firsts.get(forest.page_number(opener), 0)
            role, identity = self._boxes(forest.parents[opener])
            while around and forest.ends[around[-1]] <= opener:
                around.pop()
            is_reply = bool(around) or any(number < opener < forest.ends[number] for number in models)
            is_placed = forest.tag_path(opener) in tags
            around += [opener] if is_placed else []
            is_same = _unnumbered(features.role(forest.nodes[opener])) in classes
            is_elsewhere = not (is_reply and is_same)
            yield (
                opener,
                {
                    "record: bias": 1,
                    "record: fields with their tags": _share(own[0] for own in counted),
                    "record: fields that read alike": _share(own[1] for own in counted),
                    "record: fields with their marks": _share(own[2] for own in counted),
                    "record: in the labelled list": forest.parents[opener] in lists,
                    "record: above the labelled": is_above,
                    "record: repeats what stands above": texts in above,
                    "record: other children": not is_run and self._children(opener) not in builds,
                    "record: lacks a field": any(own[0] is None for own in counted),
                    "record: in a margin": is_elsewhere and not is_placed and opener in margins,
                    "record: other class": not is_same,
                    "record: other tags around": is_elsewhere and not is_placed,
                    "record: other classes around": is_elsewhere and role not in roles,
                    "record: other id around": is_placed and role in roles and identity not in ids,
                    "record: one of many boxes": is_placed
                    and role in roles
                    and identity not in ids
                    and len(boxes | ids) > 2,
                },
            )
            if is_above and forest.parents[opener] in lists:
                above.add(texts)

    def _children(self, number: int) -> tuple[str, ...]:
        forest = self._forest
        tags: list[str] = []
        child = number + 1
        while child < forest.ends[number] and len(tags) < _FEW_ROWS:
            tags.append(forest.tags[child])
            child = forest.ends[child]
        return tuple(tags)

    def _boxes_around(self, number: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The classes and the ids of the element and of those around it."""
        nodes = [self._forest.nodes[above] for above in self._forest.path(number)[:-2][:12]]
        roles = filter(None, map(features.role, nodes))
        ids = filter(None, (node.attributes.get("id") for node in nodes)) if self._forest.is_html else ()
        return tuple(map(_unnumbered, roles)), tuple(map(_unnumbered, ids))


def _is_one_page(forest: Forest, one: int, other: int) -> bool:
    return forest.page_number(one) == forest.page_number(other)


def _share(numbers: Iterator[int | None]) -> float:
    found = [number is not None for number in numbers]
    return sum(found) / max(len(found), 1)


def _unnumbered(name: str) -> str:
    return "0" if sum(map(str.isdigit, name)) > 4 else _DIGITS.sub("0", name)


def _fullest(rows: Sequence[Row], fields: Sequence[str]) -> int:
    return max(
        range(len(rows)), key=lambda number: len(rows[number].numbers(fields)) + bool(rows[number].inner)
    )


def _are_apart(homes: Sequence[Span], rows: Sequence[Row], fields: Sequence[str]) -> bool:
    """Whether each row's values lie in its home, and before any other home within that."""
    spans = dict(Slots(homes).spans)
    return len(spans) == len(homes) and all(
        start <= number < spans[start]
        for (start, _), row in zip(homes, rows, strict=True)
        for number in (*row.numbers(fields), *row.inner)
    )
