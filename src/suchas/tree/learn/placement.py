"""Placing the values of each labelled row together, which settles which of several equal texts was meant."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from math import log2
from typing import NamedTuple

from suchas.labels import Value
from suchas.tree.index import Place
from suchas.tree.learn.features import cost_of, price_of
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.seeds import Seed
from suchas.tree.nodes import TEXT, WRAPPERS, Node

# Their costs are in the units of the distance between two values: the log2 of the nodes around and between.
_OTHER_KIND, _OTHER_LIST = "place: of another kind", "place: in another list"
_FEW_ROWS = 12
_MOST_TRIES = 30
_LINE = 60


class Row(NamedTuple):
    """A labelled record, and where its values stand. `inner` are the nodes of the records that it holds."""

    values: Mapping[str, Value]
    places: Mapping[str, Seed]
    inner: tuple[int, ...] = ()

    def numbers(self, fields: Sequence[str]) -> list[int]:
        return [self.places[field].number for field in fields if field in self.places]


def placed(forest: Forest, by_page: Iterable[tuple[int, Sequence[Mapping[str, Value]]]]) -> list[Row]:
    """The tightest placement of each record, in time linear in their number."""
    placers = [_Placer(forest, page, records) for page, records in by_page]
    gains = [placer.gains_of_paths() for placer in placers]
    # Pages of one site have their list in the same place.
    totals: defaultdict[int, float] = defaultdict(float)
    for path, gain in (pair for own in gains for pair in own.items()):
        totals[path] += gain
    paths = (max(own, key=totals.__getitem__, default=None) for own in gains)
    return [row for placer, path in zip(placers, paths, strict=True) for row in placer.rows(path)]


class _Placer:
    def __init__(self, forest: Forest, page: int, records: Sequence[Mapping[str, Value]]) -> None:
        self._forest = forest
        self._page = page
        self._listed = Counter(pair for record in records for pair in record.items())
        self._is_long = len(records) > _FEW_ROWS
        index = forest.indexes[page]
        self._links = {p.number for _, value in self._listed for p in index.whole(value) if p.attribute}
        """The elements with a value in an attribute, which may be records by themselves."""
        wholes = (p for _, value in self._listed for p in index.whole(value) if not p.attribute)
        self._wholes = {place.number + forest.offsets[page] for place in wholes}
        # A field at a time, since the index looks for a part from where it found the last.
        self._places = {pair: self._find(*pair) for pair in sorted(self._listed, key=lambda pair: pair[0])}
        found = ({f: v for f, v in record.items() if self._places[f, v]} for record in records)
        self._records = list(filter(None, found))
        self._by_kind = {pair: self._filed(seeds) for pair, seeds in self._places.items()}
        self._kinds: dict[str, Hashable] = {}
        """The kind of place that each field has in most rows."""
        self._used: set[tuple[str, int]] = set()
        crowds: defaultdict[str, float] = defaultdict(float)
        for (field, _), places in self._places.items():
            crowds[field] += 1 + 1 / max(len(places), 1) / len(records)
        self._keys = sorted(crowds, key=lambda field: -crowds[field])
        """The fields, from that which tells the records apart best."""

    def rows(self, path: int | None) -> list[Row]:
        """`path` is the tag path of the list that is meant."""
        records = self._records
        gains: defaultdict[str, defaultdict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
        for key, row in self._keyed_rows(records[:_FEW_ROWS], path):
            for field, value in row.values.items():
                options = self._options(field, value, key)
                least = min(cost for cost, _ in options.values())
                for kind, (cost, _) in options.items():
                    gains[field][kind] += max(price_of(_OTHER_KIND) + least - cost, 0)
        self._kinds = {field: max(own, key=own.__getitem__) for field, own in gains.items()}
        return [row for _, row in self._keyed_rows(records, path)]

    def _keyed_rows(
        self, records: Sequence[Mapping[str, Value]], path: int | None
    ) -> Iterator[tuple[int, Row]]:
        self._used.clear()
        last = 0
        for record in records:
            _, last, places = min(
                (
                    (
                        cost + price_of(_OTHER_LIST) * len(record) * (self._forest.tag_path(key) != path),
                        key,
                        places,
                    )
                    for cost, key, places in self._placements(record, last)
                ),
                key=lambda placement: (placement[0], placement[1] < last),
            )
            self._used.update((field, seed.number) for field, seed in places.items())
            yield last, Row(record, places)

    def gains_of_paths(self) -> dict[int, float]:
        """A record may stand twice, as in a box of news. The list meant has all of them, and is long."""
        gains: defaultdict[int, float] = defaultdict(float)
        for record in self._records[:_FEW_ROWS]:
            placements = sorted(self._placements(record, 0), key=lambda placement: -placement[0])
            costs = {self._forest.tag_path(key): cost for cost, key, _ in placements}
            for path, cost in costs.items():
                gains[path] += max(price_of(_OTHER_LIST) * len(record) + placements[-1][0] - cost, 0)
        lengths = Counter(map(self._forest.tag_path, range(*self._forest.offsets[self._page :][:2])))
        return {path: gain + log2(lengths[path]) / 2 for path, gain in gains.items()}

    def _placements(
        self, record: Mapping[str, Value], last: int
    ) -> Iterator[tuple[float, int, dict[str, Seed]]]:
        """One around each place of the record's rarest value, from the last record on."""
        field = next(field for field in self._keys if field in record)
        seeds = self._places[field, record[field]]
        first = bisect_left(seeds, (last,))
        tries = [seeds[(first + turn) % len(seeds)] for turn in range(min(len(seeds), _MOST_TRIES))]
        for key in [seed for seed in tries if (field, seed.number) not in self._used] or tries:
            nearest = {name: self._nearest(name, value, key.number) for name, value in record.items()}
            nearest[field] = self._cost_of(key), key
            places = {name: seed for name, (_, seed) in nearest.items()}
            yield sum(cost for cost, _ in nearest.values()), key.number, places

    def _nearest(self, field: str, value: Value, key: int) -> tuple[float, Seed]:
        options, usual = self._options(field, value, key).items(), self._kinds.get(field)
        costs = ((cost + price_of(_OTHER_KIND) * (kind != usual), seed) for kind, (cost, seed) in options)
        return min(costs, key=lambda pair: pair[0])

    def _options(self, field: str, value: Value, key: int) -> dict[Hashable, tuple[float, Seed]]:
        """Of each kind of the value's places, the last before the key and the first from it on."""
        forest = self._forest
        options: dict[Hashable, tuple[float, Seed]] = {}
        for kind, seeds in self._by_kind[field, value].items():
            middle = bisect_left(seeds, (key,))
            for seed in seeds[max(middle - 1, 0) : middle + 1]:
                around = forest.around([key, seed.number])
                distance = log2((forest.ends[around] - around) * (2 + abs(seed.number - key))) / 2
                options[kind, seed.number < key] = distance + self._cost_of(seed), seed
        return options

    def _cost_of(self, seed: Seed) -> float:
        forest = self._forest
        around = (n for n in forest.path(seed.number)[:4] if n in self._wholes and seed.attribute is None)
        is_inner = any(seed.is_part or forest.text(n, None) != forest.text(seed.number, None) for n in around)
        own = {
            "place: a part": seed.is_part,
            "place: text around a part": log2(1 + (len(seed.lead) + len(seed.tail)) / _LINE),
            "place: an attribute": seed.attribute is not None,
            "place: a part of an attribute": seed.is_part and seed.attribute is not None,
            "place: within another value": is_inner,
        }
        return cost_of(own)

    def _filed(self, seeds: Sequence[Seed]) -> dict[Hashable, list[Seed]]:
        forest = self._forest
        filed: dict[Hashable, list[Seed]] = {}
        for seed in seeds:
            tags = forest.tags[seed.number], forest.tags[forest.parents[seed.number]]
            filed.setdefault((tags, seed.attribute, seed.is_part), []).append(seed)
        return filed

    def _find(self, field: str, value: Value) -> list[Seed]:
        """The innermost nodes that are the value or hold it, in document order."""
        index, offset = self._forest.indexes[self._page], self._forest.offsets[self._page]
        seeds = {self._own(place): "" for place in index.whole(value)}
        if not (seeds and self._is_long):
            for place in index.parts(value, self._listed[field, value], self._is_long):
                seeds.setdefault(self._own(place), index.text(place))
        wrappers = {(index.parents[number], None) for number, attribute in seeds if attribute is None}
        found = [
            Seed(number + offset, attribute, *_sides(text, value.text))
            for (number, attribute), text in seeds.items()
            if (number, attribute) not in wrappers
        ]
        return sorted(found, key=lambda seed: seed.number)

    def _own(self, place: Place) -> tuple[int, str | None]:
        """A text that is all of a link or a cell is that, whatever nameless wrappers stand between."""
        index, number = self._forest.indexes[self._page], place.number
        above = number
        while place.attribute is None and above not in self._links and _is_plain(index.nodes[above]):
            if index.span(above := index.parents[above]) != index.span(number):
                break
            number = above
        return number, place.attribute


def _is_plain(node: Node) -> bool:
    return node.tag == TEXT or (node.tag in WRAPPERS and "class" not in node.attributes)


def _sides(text: str, value: str) -> tuple[str, ...]:
    return text.partition(value)[::2]
