"""Where each labelled value is sighted, and which item of which list is the home of its row."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from suchas.labels import Value
from suchas.training import ResolvedExample
from suchas.tree.index import index_of
from suchas.tree.json.index import escaped
from suchas.tree.json.page import JsonNode, JsonPage, is_item
from suchas.tree.learn.features import price_of
from suchas.tree.nodes import TEXT

Sightings = Mapping[JsonNode, bool]
"""The nodes that hold a value, and whether each is that value and no more."""
Row = Mapping[str, Sightings]

MOST_LABELS = 60
_SHORTEST_LIKELY_PART = 4
_FEW, _NEIGHBOURS = 24, 8
# How much less than 1 a value says for a home.
_PART, _AROUND = "home: a part of a text", "home: an object around it"


class Label(NamedTuple):
    """Without a `value`, it says that the `home` has none."""

    value: Value | None
    sightings: Sightings
    home: JsonNode


def sightings_of(value: Value, page: JsonPage) -> Sightings:
    index = index_of(page)
    wholes = index.whole(value)
    parts = index.parts(value) if not wholes or len(value.text) >= _SHORTEST_LIKELY_PART else []
    found = [
        (cast(JsonNode, place.node), whole) for whole, some in enumerate((parts, wholes)) for place in some
    ]
    return {node.parent if node.tag == TEXT and node.parent else node: bool(whole) for node, whole in found}


def labels_of(example: ResolvedExample[JsonPage], page: JsonPage) -> dict[str, list[Label]]:
    """By field, up to `MOST_LABELS`. A value in no row has the whole document for its home."""
    records = [{f: v for f, v in row.items() if f in example.labels} for row in example.records[:MOST_LABELS]]
    groups = [records] if records[1:] or example.is_partial else [[]]
    loose = {}
    for field, labelled in example.labels.items():
        if not any(field in record for record in groups[0]):
            if labelled.partial:
                groups.append([{field: value} for value in labelled.wanted[:MOST_LABELS]])
            else:
                loose[field] = list(dict.fromkeys(labelled.wanted))[:MOST_LABELS]
    values = {v for group in groups for record in group for v in record.values() if v}.union(*loose.values())
    seen = {value: sightings_of(value, page) for value in values}
    written = {value: escaped(value) for value in values if not seen[value]}
    seen |= {value: sightings_of(other, page) for value, other in written.items()}
    root = page.nodes[0]
    labels = {
        field: [Label(written.get(value, value), seen[value], root) for value in some]
        for field, some in loose.items()
    }
    for group in groups:
        rows = list(_narrowed(group, seen))
        homes = _homes(rows, page)
        is_thread = any(above in homes for home in filter(None, homes) for above in lineage(home.parent))
        for record, row, home in zip(group, rows, homes, strict=True):
            row = {field: _own(some, home) or some for field, some in row.items()} if is_thread else row
            for field, value in record.items():
                labels.setdefault(field, []).append(
                    Label(value and written.get(value, value), row[field], home or root)
                )
    return labels


def _own(sightings: Sightings, home: JsonNode | None) -> Sightings:
    """Those in the home, and not in an item within it."""
    return {n: whole for n, whole in sightings.items() if next(filter(is_item, lineage(n)), None) is home}


def lineage(node: JsonNode | None) -> Iterator[JsonNode]:
    while node is not None:
        yield node
        node = node.parent


def _narrowed(
    records: Sequence[Mapping[str, Value | None]], seen: Mapping[Value, Sightings]
) -> Iterator[Row]:
    """A value such as 0 stands in thousands of places. Those near the rarest of its row are enough."""
    by_tag: dict[Value, defaultdict[str, list[JsonNode]]] = {}
    for value in {value for record in records for value in record.values() if value}:
        by_tag[value] = defaultdict(list)
        for node in sorted(seen[value], key=_order):
            by_tag[value][node.tag].append(node)

    def near(nodes: list[JsonNode], numbers: Iterable[int]) -> list[JsonNode]:
        places = (bisect_left(nodes, number, key=_order) for number in numbers)
        found = (
            node for place in places for node in nodes[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
        )
        return [*nodes[:_FEW], *found] if nodes[_FEW:] else nodes

    last = 0
    for record in records:
        rarest = min(filter(None, record.values()), key=lambda value: len(seen[value]), default=None)
        anchors = (
            [n.mem_id for nodes in by_tag[rarest].values() for n in near(nodes, [last])] if rarest else []
        )
        last = min((number for number in anchors if number > last), default=last)
        yield {
            field: {n: seen[value][n] for some in by_tag[value].values() for n in near(some, anchors)}
            if value
            else {}
            for field, value in record.items()
        }


def _order(node: JsonNode) -> int:
    return node.mem_id


def _homes(rows: Sequence[Row], page: JsonPage) -> list[JsonNode | None]:
    """The list that holds the rows best takes those that it holds, and then the next takes the others."""
    homes: list[JsonNode | None] = [None] * len(rows)
    offers = [_offers(row, page) for row in rows]
    while waiting := [n for n, home in enumerate(homes) if home is None and offers[n]]:
        tags = dict.fromkeys(tag for number in waiting for tag in offers[number])
        tried = (_settled(tag, [offers[number] for number in waiting], page) for tag in tags)
        _, found = max(tried, key=lambda pair: pair[0])
        for number, home in zip(waiting, found, strict=True):
            homes[number] = home
    return homes


def _offers(row: Row, page: JsonPage) -> dict[str, list[tuple[float, JsonNode]]]:
    """By their tag, the items that hold some of the row, and how much of it; the fullest first."""
    of_part, of_around = 1 - price_of(_PART), 1 - price_of(_AROUND)
    inside: defaultdict[JsonNode, dict[str, float]] = defaultdict(dict)
    own: defaultdict[JsonNode, dict[str, float]] = defaultdict(dict)
    for field, sightings in row.items():
        for node, is_whole in sightings.items():
            scopes = [*filter(is_item, lineage(node)), page.nodes[0]]
            for worths in own[scopes[0]], *(inside[item] for item in scopes[:-1]):
                worths[field] = max(worths.get(field, 0), 1 if is_whole else of_part)
    offers: defaultdict[str, list[tuple[float, JsonNode]]] = defaultdict(list)
    for item, worths in inside.items():
        # What holds more of its kind, as a comment does, is no heading of them.
        around = [own[a] for a in lineage(item.parent) if a in own and not _have_same_keys(a, item)]
        each = (max([worths.get(f, 0), *(of_around * some.get(f, 0) for some in around)]) for f in row)
        offers[item.tag].append((sum(each), item))
    return {tag: sorted(some, key=lambda pair: (-pair[0], pair[1].mem_id)) for tag, some in offers.items()}


def _have_same_keys(one: JsonNode, other: JsonNode) -> bool:
    return type(one.value) is type(other.value) is dict and one.value.keys() == other.value.keys()


def _settled(
    tag: str, offers: Sequence[Mapping[str, Sequence[tuple[float, JsonNode]]]], page: JsonPage
) -> tuple[tuple[float, ...], list[JsonNode | None]]:
    """How good the items with this tag are as homes, and each row's. No two rows have one home."""
    taken: set[JsonNode] = set()
    homes: list[JsonNode | None] = []
    total = 0.0
    for offer in offers:
        best = max(some[0][0] for some in offer.values())
        free = (pair for pair in offer.get(tag, ()) if pair[1] not in taken and 2 * pair[0] > best)
        worth, home = next(free, (0.0, None))
        homes.append(home)
        taken.update(filter(None, [home]))
        total += worth
    kinds = {type(home.value) for home in taken}
    # Of lists within one another, the innermost of objects; of lists apart, the longest.
    depth = sum(map(is_item, lineage(next(iter(taken), None))))
    return (round(total, 3), dict in kinds, list in kinds, len(page.by_tag[tag]), depth), homes
