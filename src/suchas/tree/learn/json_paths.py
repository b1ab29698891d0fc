"""JSON for the tree learner: the examples as nodes on the way in, and its queries as paths on the way out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from suchas.labels import Value
from suchas.records.learner import in_one_region
from suchas.run import Run
from suchas.training import Learned, ResolvedExample, Solution, TrainingSet
from suchas.tree.conditions import Member, Position
from suchas.tree.index import index_of
from suchas.tree.json.jq import is_respelt
from suchas.tree.json.page import JsonNode, JsonPage
from suchas.tree.json.parser import Number, text_of
from suchas.tree.json.path import ENTRIES, Path, Step, Where
from suchas.tree.json.rule import JsonRule
from suchas.tree.learn import learner
from suchas.tree.nodes import TEXT, collapsed
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule

_MOST_MAPS = 4
_VALUES_LOOKED_AT = 20


def learn(training: TrainingSet[JsonPage], run: Run) -> Solution:
    pages = [example.index.document for example in training.examples]
    return in_one_region(training, learn_paths(training, pages, run))


def learn_paths(
    training: TrainingSet[Any], pages: Sequence[JsonPage], run: Run, in_script: bool = False
) -> dict[str, Learned[JsonRule]]:
    """From the examples' labels, in a page for each."""
    for _ in range(_MOST_MAPS):
        if (found := min(_maps(training, pages), key=_simplicity, default=None)) is None:
            break
        pages = [JsonPage(page.source, page.tree, page.maps | {found}) for page in pages]
    examples = [_moved(example, page) for example, page in zip(training.examples, pages, strict=True)]
    solution = learner.learn(TrainingSet("json", examples), run)
    paths = _Paths(examples, in_script)
    return {
        name: Learned(
            rule=paths.field_rule(name, learned.rule),
            rivals=tuple(dict.fromkeys(paths.field_rule(name, rival) for rival in learned.rivals)),
            doubts=learned.doubts,
        )
        for name, learned in solution.fields.items()
    }


def _moved(example: ResolvedExample[Any], page: JsonPage) -> ResolvedExample[Any]:
    index = index_of(page)
    labels = {field: replace(labelled, index=index) for field, labelled in example.labels.items()}
    return replace(example, index=index, labels=labels)


def _simplicity(path: Path) -> tuple[int, str]:
    return len(path), repr(path)


def _maps(training: TrainingSet[Any], pages: Sequence[JsonPage]) -> Iterator[Path]:
    """The paths of objects whose keys are data: they are labelled, are ids, or a field runs across them."""
    for example, page in zip(training.examples, pages, strict=True):
        for labelled in example.labels.values():
            values = list(dict.fromkeys(labelled.wanted))[:_VALUES_LOOKED_AT]
            places = [_nodes_of(value, page) for value in values]
            if any(value.text in page.keys and not index_of(page).whole(value) for value in values):
                yield from _with_keys({value.text for value in values}, page)
            for nodes in places:
                yield from (page.paths[each.tag] for each in _above(nodes) if _is_keyed_by_id(each, page))
            if places[1:] and not set.intersection(*({node.tag for node in nodes} for nodes in places)):
                yield from _crossed(places, page)


def _nodes_of(value: Value, page: JsonPage) -> list[JsonNode]:
    places = index_of(page).places(value)[:_VALUES_LOOKED_AT]
    nodes = (cast(JsonNode, place.node) for place in places)
    return [node.parent if node.tag == TEXT and node.parent else node for node in nodes]


def _above(nodes: Sequence[JsonNode]) -> Iterator[JsonNode]:
    for node in nodes:
        while node.parent is not None:
            yield (node := node.parent)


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
    return key[:1].isdigit() or sum(map(str.isdigit, key)) > 2 or (":" in key and key[-1].isdigit())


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


class _Paths:
    """Turns the learner's rules into paths."""

    def __init__(self, examples: Sequence[ResolvedExample[JsonPage]], in_script: bool) -> None:
        self._examples = examples
        self._in_script = in_script
        self._of_tag = {tag: path for each in examples for tag, path in each.index.document.paths.items()}

    def field_rule(self, field: str, rule: QueryRule) -> JsonRule:
        pages = [example.index.document for example in self._examples]
        values = [cast(JsonNode, hit.node).value for page in pages for hit in rule.nodes(page)]
        labels = (example.labels[field] for example in self._examples if field in example.labels)
        spaced = {v.text for labelled in labels for v in labelled.wanted if v.text != collapsed(v.text)}
        return JsonRule(
            tuple(dict.fromkeys(map(self._path, rule.queries))),
            rule.part,
            in_script=self._in_script,
            keeps_spaces=rule.part is None and not spaced.isdisjoint(map(text_of, values)),
            jq_differs=any(type(value) is Number and is_respelt(value) for value in values),
        )

    def _shape(self, query: Query) -> Path:
        return self._of_tag[next(step.tag for step in reversed(query.steps) if step.tag != TEXT) or "$"]

    def _path(self, query: Query) -> Path:
        shape = self._shape(query)
        tests: Mapping[int, Sequence[object]] = {
            len(self._of_tag[step.tag]): step.conditions for step in query.steps if step.tag in self._of_tag
        }
        steps: list[Step] = []
        for depth in range(len(shape) + 1):
            here = tests.get(depth, ())
            if depth:
                places = (test.number - (test.number > 0) for test in here if isinstance(test, Position))
                steps.append(next(places, shape[depth - 1]))
            steps += (Where(test.key, test.text) for test in here if isinstance(test, Member))
        return _with_plain_keys(steps)


def _with_plain_keys(steps: list[Step]) -> Path:
    """The value of the entry with a certain key is that member."""
    for number in reversed(range(len(steps) - 2)):
        match steps[number : number + 3]:
            case [first, Where("key", key), "value"] if first == ENTRIES:
                steps[number : number + 3] = [key]
    return tuple(steps)
