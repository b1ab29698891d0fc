"""From a few labelled records to all those of their list: elements, or runs of siblings."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import exp
from typing import NamedTuple

from suchas.tree.conditions import Attribute
from suchas.tree.learn import features
from suchas.tree.learn.clues import Clues, Data
from suchas.tree.learn.counterparts import alike, misshapen, narrowed, same_tags
from suchas.tree.learn.forest import Forest, bits, members
from suchas.tree.learn.likeness import CHILDLESS, IN_THE_LIST, Counterpart, Likeness
from suchas.tree.learn.placement import Row
from suchas.tree.learn.seeds import Seed
from suchas.tree.learn.slots import Slots, Span

SURE = 0.7
_FEW_ROWS = 30
_FEW_LEVELS = 4
_SIBLINGS = 1.5
_CELLS = ("td", "th")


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
    children: list[Listing] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.chances = {start: 1.0 for start, _ in self.homes}
        for opener, own in self.features.items():
            self.chances[opener] = 1 / (1 + exp(features.cost_of(own)))
        self._settle()

    def _settle(self) -> None:
        self.openers = sorted(opener for opener, chance in self.chances.items() if chance > 0.5)
        self.slots = Slots(self.spans[opener] for opener in self.openers)
        self.homes = self.slots.own(self.homes)

    @property
    def doubt(self) -> float:
        """The chance that the most doubtful candidate is judged wrongly."""
        return max(min(chance, 1 - chance) for chance in self.chances.values())

    def reverse_doubtful(self) -> None:
        """Judges that candidate the other way, and those that are as doubtful."""
        doubt = self.doubt
        for opener, chance in self.chances.items():
            if min(chance, 1 - chance) == doubt:
                self.chances[opener] = float(chance <= 0.5)
        self._settle()

    @property
    def idle(self) -> int:
        """The nodes of headings that stand over no record. Taking them does no harm, as they give no row."""
        childless = (self.spans[opener] for opener, own in self.features.items() if CHILDLESS in own)
        return Slots(childless).inside & ~self.slots.inside if self.is_heading else 0

    @property
    def is_heading(self) -> bool:
        return len(self.fields) == 1 and bool(self.features) and all(row.inner for row in self.rows)

    def skipped(self, forest: Forest) -> int:
        """How many records stand between the labelled ones of a page, which are mostly the first."""
        pairs = pairwise(sorted(start for start, _ in self.homes))
        return sum(
            bisect_left(self.openers, later) - bisect_right(self.openers, start)
            for start, later in pairs
            if forest.page_number(start) == forest.page_number(later)
        )


class _Counterparts(NamedTuple):
    """A field's nodes in all records, by the record's element or by the sibling that holds each."""

    owners: Mapping[int, int]
    alike: set[int]
    misshapen: set[int]
    marked: set[int]
    attribute: str | None
    is_optional: bool


class Lister:
    """`partial` are the nodes of the pages whose records are not all labelled."""

    def __init__(self, forest: Forest, data: Data, partial: int) -> None:
        self._forest = forest
        self._data = data
        self._partial = partial

    def elements(self, fields: Sequence[str], rows: Sequence[Row], inner: int = 0) -> Listing | None:
        """Each record is the smallest element that holds its values. It must hold some `inner` node."""
        forest = self._forest
        smallest = [forest.around([*row.numbers(fields), *row.inner]) for row in rows]
        if any(forest.parents[number] < 0 for number in smallest):
            return None
        model = smallest[_fullest(rows, fields)]
        # The smallest element is too small where a record lacks a field.
        openers = [self._like(number, model) for number in smallest]
        # Cells that stand one below the other are a column, whose records are the rows.
        around = [forest.parents[opener] for opener in openers]
        if forest.tags[model] in _CELLS and len(set(around)) == len(around) > 1:
            openers = around
        return self._opened_at(openers, fields, rows, inner)

    def items(self, name: str, rows: Sequence[Row]) -> Listing | None:
        """For values of one field: their ancestors at the level that lists most, up to where they part."""
        forest = self._forest
        paths = [forest.path(row.places[name].number) for row in rows]
        pairs = (pair for pair in pairwise(paths) if pair[0][-1] == pair[1][-1] and pair[0] != pair[1])
        partings = [max(one.index(forest.around([one[0], other[0]])) - 1, 0) for one, other in pairs]
        levels = range(min(min(partings, default=_FEW_LEVELS) + 1, *(len(path) - 1 for path in paths)))
        # The cells of a row are different fields, so the list is made of rows.
        levels_of_items = [level for level in levels if forest.tags[paths[0][level]] not in _CELLS]
        readings = (self._opened_at([path[n] for path in paths], [name], rows, 0) for n in levels_of_items)

        def plausibility(listing: Listing) -> tuple[bool, bool, int]:
            count, parents = len(listing.openers), {forest.parents[opener] for opener in listing.openers}
            return count >= _SIBLINGS * len(parents), not listing.skipped(forest), count

        return max(filter(None, readings), key=plausibility, default=None)

    def _opened_at(
        self, openers: Sequence[int], fields: Sequence[str], rows: Sequence[Row], inner: int
    ) -> Listing | None:
        forest = self._forest
        homes = [(opener, forest.ends[opener]) for opener in openers]
        if not _are_apart(homes, rows, fields):
            return None
        parts = [self._counterparts(name, rows, homes, is_run=False) for name in fields]
        owners = {owner for part in parts for owner in part.owners.values()}.union(openers)
        spans = {number: (number, forest.ends[number]) for number in owners}
        return self._listing(fields, rows, homes, False, spans, parts, inner)

    def runs(self, fields: Sequence[str], rows: Sequence[Row], inner: int = 0) -> Listing | None:
        """Each record runs over siblings, from one with its first value to the next such."""
        forest = self._forest
        model = rows[_fullest(rows, fields)]
        first = min((name for name in fields if name in model.places), key=lambda n: model.places[n].number)
        depth = forest.depths[forest.around([*model.numbers(fields), *model.inner])] + 1
        if any(first not in row.places or forest.depths[row.places[first].number] < depth for row in rows):
            return None
        heads = [forest.above(row.places[first].number, depth) for row in rows]
        ends = [forest.ends[max([*row.numbers(fields), *row.inner])] for row in rows]
        least = [(head, max(end, forest.ends[head])) for head, end in zip(heads, ends, strict=True)]
        if forest.tags[heads[0]] in _CELLS or not _are_apart(least, rows, fields):
            return None
        opening = self._counterparts(first, rows, least, is_run=True)
        others = {opening.owners[number] for number in opening.marked}
        spans = {}
        later: dict[int, int] = {}
        for head in sorted(others.union(heads), reverse=True):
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
        own = own[:_FEW_ROWS]
        builds: defaultdict[tuple[str, ...], list[tuple[Seed, Span]]] = defaultdict(list)
        for seed, home in own:
            builds[tuple(forest.tags[n] for n in forest.path(seed.number) if n >= home[0])].append(
                (seed, home)
            )
        owners: dict[int, int] = {}
        marked = 0
        for some in builds.values():
            more, narrower = self._of_one_build(name, some, is_run)
            owners, marked = more | owners, marked | narrower
        compared = forest, bits(owners), bits(seed.number for seed, _ in own), own[0][0].attribute
        like, others = set(members(alike(*compared))), set(members(misshapen(*compared)))
        # A cell that spans rows serves for those below, which have none.
        tall = forest.holders(None, Attribute("rowspan")) if forest.is_html else 0
        is_tall = marked & (tall | forest.below(tall, 1)) != 0
        is_optional = is_tall or any(name not in row.values for row in rows)
        return _Counterparts(owners, like, others, set(members(marked)), compared[-1], is_optional)

    def _of_one_build(
        self, name: str, own: Sequence[tuple[Seed, Span]], is_run: bool
    ) -> tuple[dict[int, int], int]:
        """The owner of each node that has these places' tags, and those of them that have their marks."""
        forest = self._forest
        seed, (opener, _) = own[0]
        given = bits(other.number for other, _ in own)
        top = forest.depths[seed.number] - forest.depths[opener]
        clues = Clues(forest, seed, name, given, self._data, top=top)
        owners = same_tags(clues, top, is_run)
        openers = {start for _, (start, _) in own}
        if is_run:
            beside = Slots(home for _, home in own).inside
        else:
            beside = bits(number for number, owner in owners.items() if owner in openers)
        # Where an opener stands among its siblings, and what its neighbour says, differs by record.
        usable = (c for c in clues.all if c.level < top or (is_run and c.evidence != "position"))
        return owners, narrowed(bits(owners), usable, given, beside & ~given, is_run)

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
        forest = self._forest
        parts = [part for part in parts if part.owners]
        given = {start for start, _ in homes}
        opener_of = _openers_by_sibling(forest, spans) if is_run else {opener: opener for opener in spans}
        held: list[defaultdict[int | None, list[int]]] = [defaultdict(list) for _ in parts]
        for part, by_opener in zip(parts, held, strict=True):
            for number, owner in part.owners.items():
                by_opener[opener_of.get(owner)].append(number)
        others = bits(spans.keys() - given)
        rests = {tuple(seed for name, seed in row.places.items() if name not in fields) for row in rows}
        unlabelled = list(members(others & self._partial))
        likeness = Likeness(
            forest, sorted(given), unlabelled, is_run, inner, len(rests) < len(rows) or rests == {()}
        )
        described = {
            opener: likeness.features(
                spans[opener], [self._found(part, own[opener]) for part, own in zip(parts, held, strict=True)]
            )
            for opener in unlabelled
        }

        def build(opener: int) -> Hashable:
            return likeness.class_of(opener), *map(self._markup, parts, (own[opener] for own in held))

        for opener in _like_skipped(forest, sorted(given), unlabelled, build):
            described[opener]["record: built like those skipped"] = 1
        # A header or a notice is one of few in its list.
        kinds = Counter(tuple(own) for own in described.values() if IN_THE_LIST in own)
        for own in described.values():
            if 2 * kinds[tuple(own)] > kinds.total() + len(given):
                own["record: like most of the labelled list"] = 1
        marked = (opener_of.get(part.owners[number]) for part in parts for number in part.marked)
        strays = others & bits(opener for opener in marked if opener is not None)
        return Listing(fields, rows, homes, is_run, spans, described, strays)

    def _markup(self, part: _Counterparts, numbers: Sequence[int]) -> str | None:
        """The tag with which the field's node opens, if it has one with the marks."""
        marked = (number for number in numbers if number in part.marked)
        return next((self._forest.tags[min(n + 1, self._forest.ends[n] - 1)] for n in marked), None)

    def _found(self, part: _Counterparts, numbers: Sequence[int]) -> Counterpart:
        marked = [number for number in numbers if number in part.marked]
        nodes = marked or numbers
        text = self._forest.text(nodes[0], part.attribute) if nodes else None
        is_alike, is_misshapen = not part.alike.isdisjoint(nodes), bool(nodes) and part.misshapen >= {*nodes}
        return Counterpart(text, is_alike, is_misshapen, bool(marked), part.is_optional)


def _like_skipped(
    forest: Forest, given: Sequence[int], others: Sequence[int], build: Callable[[int], Hashable]
) -> list[int]:
    """Where all that stands between the labelled records is built otherwise, it is the rest of a record."""
    skipped = {
        build(opener)
        for start, later in pairwise(given)
        if forest.page_number(start) == forest.page_number(later)
        for opener in others[bisect_left(others, forest.ends[start]) : bisect_left(others, later)]
    }
    if not skipped or not skipped.isdisjoint(map(build, given)):
        return []
    return [opener for opener in others if build(opener) in skipped]


def _openers_by_sibling(forest: Forest, spans: Mapping[int, Span]) -> dict[int, int]:
    openers = {}
    for opener, (sibling, end) in spans.items():
        while sibling < end:
            openers[sibling], sibling = opener, forest.ends[sibling]
    return openers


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
