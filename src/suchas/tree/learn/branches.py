"""From one seed to the best query that selects it."""

from itertools import islice
from math import log2
from statistics import mean
from typing import NamedTuple

from msgspec.structs import replace

from suchas.tree.conditions import Attribute, Class
from suchas.tree.learn import features
from suchas.tree.learn.beam import Choice, Search
from suchas.tree.learn.clues import Clue, Clues
from suchas.tree.learn.counterparts import odd_ones
from suchas.tree.learn.forest import bits, members
from suchas.tree.learn.goal import Goal, Task
from suchas.tree.learn.seeds import Seed, of_seed
from suchas.tree.nodes import TEXT
from suchas.tree.query import Query, Step

_MEANINGFUL_TAGS = ("h1", "meta", "script", "a", "img", "td", "tr", "table")
# Less than nothing, so that a starting rule loses only the tests that fail.
_KEPT = -0.3
_MOST_STRAYS = 3


class Branch(NamedTuple):
    """A query, with the search that found it."""

    query: Query
    loss: float
    choice: Choice
    clues: Clues
    search: Search


def best_branch(task: Task, clues: Clues, goal: Goal, bound: float) -> Branch:
    """Once its loss cannot get below `bound`, any branch."""
    forest = task.forest
    own = dict(of_seed(forest, clues.seed, task.field))
    own["cost: a part of another value"] = clues.seed.is_part and _is_a_value(task, clues.seed)
    own["cost: distance from the other fields"] = _distance(task, clues.seed.number)
    if task.frame and task.partial:
        is_list = sum(value.listed for value in task.sought) > task.frame.slots.filled(task.frame.given)
        goal.expect(odd_ones(clues, goal.wanted, task.frame), is_list)
        goal.wrong |= _own_labels(clues) & ~goal.wanted
    cost = features.cost_of(own)
    search = Search(forest, goal, Choice((), clues.candidates, cost, own, clues.risks()), task.is_single)
    offered = [
        clue._replace(cost=_KEPT + clue.cost / 100) if clue.condition in task.kept else clue
        for clue in clues.all + _exceptions(clues, goal)
    ]
    return branch_of(search.best(offered, bound), clues, search)


def _own_labels(clues: Clues) -> int:
    """The nodes that open the seed's box as its label. They are no values, however few are labelled."""
    forest, found = clues.forest, 0
    for clue in (clue for clue in clues.all if "cost: label opens the box" in clue.worth.features):
        first = forest.tags.index(TEXT, clues.path[clue.level])
        found |= bits(n for n in forest.path(first) if forest.text(n, None) == forest.text(first, None))
    return found & clues.candidates


def _is_a_value(task: Task, seed: Seed) -> bool:
    index, place = task.forest.place(seed.number, seed.attribute)
    return index.text(place) in task.data


def _distance(task: Task, number: int) -> float:
    """Of equal texts, the one among the other fields' values is likelier meant. In log2 of nodes."""
    forest, page = task.forest, task.forest.page_number(number)
    arounds = (
        [forest.around([number, n]) for n in some if forest.page_number(n) == page] for some in task.others
    )
    sizes = [log2(forest.ends[max(some)] - max(some)) for some in arounds if some]
    return mean(sizes) if sizes else 0.0


def _exceptions(clues: Clues, goal: Goal) -> list[Clue]:
    """Clues against the wrong nodes that no sound tag, mark or label of the seed rules out."""
    nodes = loosely = clues.candidates
    hits = goal.hits(nodes)
    for clue in clues.all:
        is_sound = clue.evidence == "tag" or (clue.evidence in ("mark", "label") and clue.worth.is_sound)
        if is_sound and goal.hits(nodes & clue.nodes) == hits:
            nodes &= clue.nodes
            if not clue.links:
                loosely &= clue.nodes
    # What is struck out stands a level lower, and so does the value that takes its place.
    struck = loosely & clues.forest.struck_out & ~goal.wanted
    strays = islice(members(nodes & goal.wrong | struck), _MOST_STRAYS)
    return list(
        {(clue.tests, clue.links): clue for stray in strays for clue in clues.exceptions(stray)}.values()
    )


def branch_of(choice: Choice, clues: Clues, search: Search) -> Branch:
    """The choice as a query, without the tags that it is better off without."""

    def loss_of(query: Query) -> float:
        nodes = clues.forest.select(query)
        return float("inf") if nodes & ~clues.candidates else search.loss(choice._replace(nodes=nodes))

    query = clues.query(choice.clues, choice.only)
    least = loss_of(query)
    for number, step in enumerate(query.steps if clues.forest.is_html else ()):
        is_link = not step.conditions and 0 < number < len(query.steps) - 1
        if is_link or _is_named(step):
            steps = (*query.steps[:number], replace(step, tag=None), *query.steps[number + 1 :])
            loss = loss_of(replace(query, steps=steps))
            if loss < least or (loss == least and not is_link and step.tag not in _MEANINGFUL_TAGS):
                query, least = replace(query, steps=steps), loss
    return Branch(query, least, choice, clues, search)


def _is_named(step: Step) -> bool:
    """Whether the step has only marks, and one that says more than a tag does."""
    marks = [mark for mark in step.conditions if isinstance(mark, Class | Attribute)]
    return len(marks) == len(step.conditions) and any(
        features.of_mark(mark, "", False).is_sound and features.names(mark) for mark in marks
    )
