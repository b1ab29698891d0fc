"""A field's paths: each tag at which its values are sighted, narrowed by filters, and ranked by its loss."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from math import log2
from typing import NamedTuple

from suchas.labels import Labelled
from suchas.tree.json.page import JsonNode, JsonPage, is_item
from suchas.tree.json.path import ENTRIES, EntryKey, Path, Step, Where
from suchas.tree.learn.features import Features, cost_of, echoes
from suchas.tree.learn.json.filters import Filter, filters_of, way_to
from suchas.tree.learn.json.homes import MOST_LABELS, Label, lineage, sightings_of
from suchas.tree.nodes import collapsed

MISSED = "json: a missed value"
_MOST_TAGS = 12
_MOST_FILTERS = 4
_MOST_NEGATIVES = 1000
_SEEDS = 3


class Sheet(NamedTuple):
    """What one example says of the field. `shared` are the items that hold several fields of a row."""

    page: JsonPage
    labelled: Labelled[object]
    labels: Sequence[Label]
    shared: Collection[JsonNode]


class Choice(NamedTuple):
    """`places` has, for each label that it explains, by its sheet and its number there, the label's node."""

    loss: float
    features: Features
    tag: str
    path: Path
    filters: tuple[Filter, ...]
    places: Mapping[tuple[int, int], JsonNode]
    is_part: bool

    @property
    def steps(self) -> Path:
        steps: list[Step] = []
        for depth, step in enumerate(self.path, 1):
            here = [each.step for each in self.filters if each.depth == depth]
            steps.append(next((each for each in here if not isinstance(each, Where)), step))
            steps += sorted((each for each in here if isinstance(each, Where)), key=repr)
        # The value of the entry with a certain key is that member.
        for number in reversed(range(len(steps) - 2)):
            match steps[number : number + 3]:
                case [first, Where("key", key), "value"] if first == ENTRIES:
                    steps[number : number + 3] = [key]
        return tuple(steps)

    def takes(self, node: JsonNode) -> bool:
        way = way_to(node)
        return node.tag == self.tag and all(each.passes(way) for each in self.filters)


def choices(
    field: str, sheets: Sequence[Sheet], sought: Collection[tuple[int, int]], data: Counter[str]
) -> list[Choice]:
    """For the `sought` labels, best first."""
    worths: Counter[str] = Counter()
    for sheet, number in sought:
        sightings = sorted(sheets[sheet].labels[number].sightings.items(), key=lambda pair: pair[1])
        worths.update({node.tag: 3 + is_whole for node, is_whole in sightings})
    tags = sorted(worths, key=lambda tag: (-worths[tag], -echoes(tag, field), len(tag), tag))[:_MOST_TAGS]
    found = (choice for tag in tags for choice in _Evidence(field, tag, sheets, sought).choices(data))
    return sorted(found, key=lambda choice: (choice.loss, repr(choice.steps)))


class _Evidence:
    """The nodes with one tag: where each label may be, which are `wrong`, and which were `skipped`."""

    def __init__(self, field: str, tag: str, sheets: Sequence[Sheet], sought: Collection[tuple[int, int]]):
        self._field = field
        self._tag = tag
        self._count = len(sought)
        self._pages = [sheet.page for sheet in sheets]
        self._options: dict[tuple[int, int], list[JsonNode]] = {}
        self._wrong: list[JsonNode] = []
        self._skipped: list[JsonNode] = []
        self._way = cache(way_to)
        self._of_places: list[Features] = []
        self._is_part = False
        self._is_lone = True
        self._depths_of_homes: set[int] = set()
        for number, sheet in enumerate(sheets):
            if tag in sheet.page.paths:
                self._path = sheet.page.paths[tag]
                self._add(number, sheet)
        self._options = {key: nodes for key, nodes in self._options.items() if key in sought}

    def _add(self, number: int, sheet: Sheet) -> None:
        nodes = sheet.page.filled(self._tag)
        options = {n: self._nearest(label, sheet.page) for n, label in enumerate(sheet.labels) if label.value}
        self._options |= {(number, n): found for n, found in options.items() if found}
        self._is_lone &= len(nodes) == 1 < len(sheet.page.by_tag[self._tag])
        right = {node for found in options.values() for node in found}
        last = max((found[0].mem_id for found in options.values() if found), default=0)
        wanted = sheet.labelled.wanted
        # The further values of a cell that is a list, and those of a long list, have no label of their own.
        texts = {collapsed(value.text) for value in wanted} if len(wanted) > len(options) else ()
        others = [node for node in nodes if node not in right and collapsed(node.text()) not in texts]
        refused = (sightings_of(value, sheet.page) for value in sheet.labelled.unwanted)
        self._wrong += (
            n for some in refused for n in some if n.tag == self._tag and some[n] and n not in right
        )
        if not sheet.labelled.partial:
            is_cut_short = len(wanted) > MOST_LABELS and self._is_part
            self._wrong += (node for node in others if not is_cut_short or node.mem_id < last)
            return
        scopes = {label.home for label in sheet.labels if label.home.parent}
        # A comment's further replies are further rows.
        scopes -= {above for home in scopes for above in lineage(home.parent)}
        lone = (home for home in scopes if not any(map(is_item, lineage(home.parent))))
        self._depths_of_homes |= {len(self._way(home)) - 1 for home in lone}
        held = defaultdict(set)
        for n, found in options.items():
            held[_common(found[0], sheet.labels[n].home) if found else None].update(found[:1])
        scopes |= {scope for scope, some in held.items() if scope and len(some) == 1 and len(options) > 1}
        # The labels may stop within a list of rows, but not within a row.
        ending = next((way for node in right if node.mem_id == last for way in [self._way(node)]), [])
        lists = {item.parent for item in ending if item in sheet.shared}
        for node in others:
            way = self._way(node)
            if not scopes.isdisjoint(way) and (node.mem_id < last or lists.isdisjoint(_below(way, scopes))):
                self._wrong.append(node)
            elif node.mem_id < last and ENTRIES not in self._path:
                self._skipped.append(node)

    def _nearest(self, label: Label, page: JsonPage) -> list[JsonNode]:
        """The label's sightings with our tag that share the most with its home."""
        home = label.home
        nodes = [node for node in label.sightings if node.tag == self._tag]
        if home.parent:
            depths = {node: len(self._way(_common(node, home))) for node in nodes}
            deepest = max(depths.values(), default=0)
            nodes = [node for node in nodes if depths[node] == deepest]
        if not nodes:
            return []
        shared = self._way(_common(nodes[0], home))
        if home.tag in (each.tag for each in self._way(nodes[0])) and shared[-1] is not home:
            return []
        if shared[-1] is not home:
            # In lists side by side, a row has one place in each.
            keys = {node: [each.key for each in self._way(node)[len(shared) :]] for node in nodes}
            nodes = [node for node in nodes if home.key in keys[node]] or nodes
        nodes = sorted([node for node in nodes if label.sightings[node]] or nodes, key=lambda n: n.mem_id)
        own = self._way(nodes[0])[len(shared) :]
        lists = sum(map(is_item, own))
        gaps = max(1 - len(page.filled(self._tag)) / len(page.by_tag[home.tag]), 0)
        found: dict[str, float] = {"lists within the record": lists, "records without a value": gaps}
        if shared[-1] is not home:
            found = {"outside the record": 1, "lists outside the record": lists}
        if label.value and not label.sightings[nodes[0]]:
            self._is_part = True
            found["text around the value"] = log2(len(nodes[0].text()) / len(label.value.text) + 1)
        self._of_places.append(found)
        return nodes

    def choices(self, data: Counter[str]) -> Iterator[Choice]:
        """The best filters, added one by one; and each other filter that could be the last of them."""
        if not self._options:
            return
        seeds = [node for nodes in list(self._options.values())[:_SEEDS] for node in nodes[:_SEEDS]]
        found = (each for node in seeds for each in filters_of(node, self._field, data, self._pages))
        offered = list(dict.fromkeys(found))
        # Partial labels are some of the rows, so their places do not say which to take.
        offered = [f for f in offered if type(f.step) is not int or f.depth not in self._depths_of_homes]
        self._wrong = self._wrong[:: 1 + len(self._wrong) // _MOST_NEGATIVES]
        self._skipped = self._skipped[:_MOST_NEGATIVES]
        # What only one entry of a map has is a member like any other, as a total beside the lists is.
        keys = [
            (depth, Where("key", n.key))
            for depth, n in enumerate(self._way(seeds[0]))
            if type(n.key) is EntryKey
        ]
        best = self._with(tuple(each for each in offered if self._is_lone and each[:2] in keys))
        others = []
        if not (self._wrong or self._skipped):
            offered = [each for each in offered if cost_of(each.features) < 0]
        for _ in range(_MOST_FILTERS):
            places = {each.depth for each in best.filters if not isinstance(each.step, Where)}
            usable = (f for f in offered if isinstance(f.step, Where) or f.depth not in places)
            tried = [self._with((*best.filters, each)) for each in usable if each not in best.filters]
            better = sorted((each for each in tried if each.loss < best.loss), key=lambda each: each.loss)
            if not better:
                break
            best, others = better[0], [*better[1:], best]
        yield from (each for each in (best, *others) if each.places)

    def _with(self, filters: tuple[Filter, ...]) -> Choice:
        def passing(nodes: Sequence[JsonNode], tests: Sequence[Filter] = filters) -> Iterator[JsonNode]:
            return (node for node in nodes if all(each.passes(self._way(node)) for each in tests))

        places = {key: node for key, nodes in self._options.items() if (node := next(passing(nodes), None))}
        wrong = sum(1 for _ in passing(self._wrong))
        # Labels may be any of the rows, so only the structure can say why some were skipped.
        is_skipping = any(passing(self._skipped, [each for each in filters if each.is_structural]))
        found = Counter({"json: rows skipped": is_skipping, **self._features})
        for each in filters:
            found.update(each.features)
        # A regex can pass over a text that holds no value, so selecting one is a smaller fault.
        fault = "json: a text without the part" if self._is_part else "json: a wrong value"
        found.update({MISSED: self._count - len(places), fault: log2(1 + wrong)})
        return Choice(cost_of(found), found, self._tag, self._path, filters, places, self._is_part)

    @cached_property
    def _features(self) -> Features:
        """Those that no filter changes."""
        keys = [step for step in self._path if isinstance(step, str)]
        found: dict[str, float] = {
            "part of a text": self._is_part,
            "key unlike the field": 1 - echoes("".join(keys[-1:]), self._field),
            "path unlike the field": 1 - echoes(" ".join(keys), self._field),
            "keys on the way": len(keys),
            "length of the key": len("".join(keys[-1:])) / 20,
        }
        for name, amount in (pair for own in self._of_places for pair in own.items()):
            found[name] = found.get(name, 0) + amount / len(self._of_places)
        return {f"json: {name}": amount for name, amount in found.items()}


def _common(node: JsonNode, other: JsonNode) -> JsonNode:
    around = set(lineage(other))
    return next(each for each in lineage(node) if each in around)


def _below(way: Sequence[JsonNode], scopes: Collection[JsonNode]) -> Sequence[JsonNode]:
    return way[max(depth for depth, node in enumerate(way) if node in scopes) :]
