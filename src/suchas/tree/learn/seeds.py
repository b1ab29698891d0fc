"""Which places of the labelled values to start a search from, and what each costs before any test."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from math import log2

from suchas.tree.index import PageIndex
from suchas.tree.learn import costs
from suchas.tree.learn.clues import Seed
from suchas.tree.learn.forest import ITSELF, Forest
from suchas.tree.learn.goal import Sought, Task
from suchas.tree.nodes import BLOCKS, TEXT, UNSHOWN
from suchas.tree.surroundings import rank

_CONTAINERS = ("html", "body", "ul", "ol", "dl", "table", "tbody", "tr")
_NAMES = ("class", "id", "itemprop")
_MOST_VALUES = 3
_MOST_SEEDS = 12
_MOST_PLACES = 240
_COST_OF_TEXT_NODE = 0.6


def seeds_by_value(task: Task, taken: Mapping[str | None, int]) -> Iterator[list[Seed]]:
    """The places of a few values that are still missing, from different pages where there are any."""
    forest = task.forest
    by_page: dict[int, list[Sought]] = {}
    # A value that stands in few places shows best where the field is.
    for value in sorted(task.sought, key=lambda value: len(value.places)):
        if value.missing and value.places:
            by_page.setdefault(forest.page_number(value.places[0].number), []).append(value)
    in_turns = (
        values[turn] for turn in range(_MOST_VALUES) for values in by_page.values() if turn < len(values)
    )
    for value in islice(in_turns, _MOST_VALUES):
        seeds: dict[Hashable, Seed] = {}
        for seed in value.places[:_MOST_PLACES]:
            is_idle = seed.attribute is None and forest.is_only_text(seed.number)
            if not (is_idle or taken.get(seed.attribute, 0) >> seed.number & 1):
                seeds.setdefault(seed if task.is_single else _kind_of(forest, seed), seed)
        yield sorted(seeds.values(), key=lambda seed: cost_of_seed(task, seed))[:_MOST_SEEDS]


def _kind_of(forest: Forest, seed: Seed) -> Hashable:
    """The same for the places of a value that comes again in a later item of one list."""
    kind: list[Hashable] = [seed.attribute]
    for number in forest.path(seed.number)[:12]:
        node = forest.nodes[number]
        names = {} if node.tag == TEXT else node.attributes
        kind += node.tag, names.get("class"), names.get("id"), node.tag == "td" and rank(node, 40)
    return tuple(kind)


def cost_of_seed(task: Task, seed: Seed) -> float:
    index, number = task.forest.index_of(seed.number)
    if seed.attribute == ITSELF:
        return 0.0
    if seed.attribute is not None:
        return costs.of_attribute(seed.attribute, task.forest.is_html, task.field)
    cost = _COST_OF_TEXT_NODE if index.tags[number] == TEXT else _cost_of_wrapping(index, number)
    if index.tags[number] not in UNSHOWN:
        # The more text there is around a part, the more a regex has to get right.
        cost += log2(1 + (len(seed.lead) + len(seed.tail)) / 15)
    return cost


def _cost_of_wrapping(index: PageIndex, number: int) -> float:
    """An element that only wraps the value's own element has room for more on another page."""
    cost = 0.0
    for below in range(number + 1, len(index.tags)):
        if (tag := index.tags[below]) == TEXT or cost > 1:
            break
        if index.span(below) == index.span(number):
            is_named = tag != "a" and not index.nodes[below].attributes.keys().isdisjoint(_NAMES)
            cost += 0.6 if tag in BLOCKS else 0.5 if is_named else 0.1
    return cost + 2.5 * (index.tags[number] in _CONTAINERS)
