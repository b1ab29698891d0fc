"""Objects whose keys are data, such as ids, days or currencies. They are lists in effect."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from suchas.training import TrainingSet
from suchas.tree.index import index_of
from suchas.tree.json.page import JsonNode, JsonPage
from suchas.tree.json.path import ENTRIES, Path, Step
from suchas.tree.learn.json.homes import Sightings, lineage, sightings_of

_MOST_MAPS = 4
_VALUES_LOOKED_AT = 20


def with_maps(training: TrainingSet[Any], pages: Sequence[JsonPage]) -> Sequence[JsonPage]:
    """The examples' pages, in which each such object is a list of entries."""
    for _ in range(_MOST_MAPS):
        if (found := min(_maps(training, pages), key=_simplicity, default=None)) is None:
            break
        pages = [JsonPage(page.source, page.tree, page.maps | {found}) for page in pages]
    return pages


def _simplicity(path: Path) -> tuple[int, str]:
    return len(path), repr(path)


def _maps(training: TrainingSet[Any], pages: Sequence[JsonPage]) -> Iterator[Path]:
    """The paths of objects whose keys are data: they are labelled, are ids, or a field runs across them."""
    for example, page in zip(training.examples, pages, strict=True):
        for labelled in example.labels.values():
            values = list(dict.fromkeys(labelled.wanted))[:_VALUES_LOOKED_AT]
            places = [_likeliest(sightings_of(value, page)) for value in values]
            if any(value.text in page.keys and not index_of(page).whole(value) for value in values):
                yield from _with_keys({value.text for value in values}, page)
            for nodes in places:
                yield from (page.paths[each.tag] for each in _above(nodes) if _is_keyed_by_id(each, page))
            if places[1:] and not set.intersection(*({node.tag for node in nodes} for nodes in places)):
                yield from _crossed(places, page)


def _likeliest(sightings: Sightings) -> list[JsonNode]:
    return ([node for node, is_whole in sightings.items() if is_whole] or list(sightings))[:_VALUES_LOOKED_AT]


def _above(nodes: Sequence[JsonNode]) -> Iterator[JsonNode]:
    return (above for node in nodes for above in lineage(node.parent))


def _is_object(node: JsonNode, page: JsonPage) -> bool:
    """And not yet a map, nor one of a map's entries."""
    path = page.paths.get(node.tag)
    return type(node.value) is dict and path is not None and path not in page.maps and path[-1:] != (ENTRIES,)


def _with_keys(keys: set[str], page: JsonPage) -> Iterator[Path]:
    owners = (node for node in page.nodes if _is_object(node, page) and not keys.isdisjoint(node.value))
    held: defaultdict[str, set[str]] = defaultdict(set)
    for node in owners:
        held[node.tag] |= keys.intersection(node.value)
    most = max(map(len, held.values()), default=0)
    yield from (page.paths[tag] for tag, some in held.items() if len(some) == most and 2 * most > len(keys))


def _is_keyed_by_id(node: JsonNode, page: JsonPage) -> bool:
    if not _is_object(node, page):
        return False
    ids = sum(type(value) is dict and _is_id(key) for key, value in node.value.items())
    return 2 * ids > len(node.value)


def _is_id(key: str) -> bool:
    return (
        "@" in key[1:]
        or key[:1].isdigit()
        or sum(map(str.isdigit, key)) > 2
        or (":" in key and key[-1].isdigit())
    )


def _crossed(places: Sequence[Sequence[JsonNode]], page: JsonPage) -> Iterator[Path]:
    """The objects in which most of the values have the same path, but for their key there."""
    values: defaultdict[tuple[Path, Path], set[int]] = defaultdict(set)
    keys: defaultdict[tuple[Path, Path], defaultdict[int, set[Step]]] = defaultdict(lambda: defaultdict(set))
    for number, nodes in enumerate(places):
        for node in nodes:
            path = page.paths[node.tag]
            for owner in filter(lambda owner: _is_object(owner, page), _above([node])):
                depth = len(page.paths[owner.tag])
                values[around := (path[:depth], path[depth + 1 :])].add(number)
                keys[around][owner.mem_id].add(path[depth])
    for around, numbers in values.items():
        if len(numbers) == len(places) and any(len(some) > 1 for some in keys[around].values()):
            yield around[0]
