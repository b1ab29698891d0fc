"""Learning the queries that select one field's nodes: one for each layout, by separate-and-conquer."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from math import inf
from typing import NamedTuple

from suchas.cover import cover
from suchas.run import Run
from suchas.tree.learn.branches import Branch, best_branch
from suchas.tree.learn.clues import Clues
from suchas.tree.learn.features import Features, cost_of, price_of
from suchas.tree.learn.forest import bits, members
from suchas.tree.learn.goal import MISSED, Goal, Sought, Task
from suchas.tree.learn.seeds import Seed, kind_of, of_seed
from suchas.tree.nodes import MAIN
from suchas.tree.query import Query

_MOST_QUERIES = 8
_MOST_VALUES = 3
_MOST_SEEDS = 12
_MOST_PLACES = 240
_GOOD_ENOUGH = 7.0
"""With a branch of less loss, no further value's places are tried."""


class Fit(NamedTuple):
    """`loss` is the branches' cost with that of their mistakes. `others` lost to the first branch.

    `further` are the queries that were weighed after it, each with what speaks for adding it.
    """

    branches: list[Branch]
    others: list[Branch]
    missed: int
    loss: float
    further: list[tuple[Query, Features]]

    @property
    def queries(self) -> tuple[Query, ...]:
        return tuple(branch.query for branch in self.branches)


def fit(task: Task, run: Run) -> Fit:
    """Queries are added while each explains more than it costs."""
    return _Covering(task, run).fit()


class _Covering:
    def __init__(self, task: Task, run: Run) -> None:
        self._task = task
        self._run = run
        self._taken: dict[str | None, int] = {}
        self._others: list[Branch] = []
        self._further: list[tuple[Query, Features]] = []
        self._excess = 0.0
        self._rounds = 0
        for value in task.sought:
            value.missing = value.count

    def fit(self) -> Fit:
        sought = self._task.sought
        branches = cover((1 << sum(value.count for value in sought)) - 1, self._conquer)
        missed = sum(value.missing for value in sought)
        price = sum(branch.choice.price for branch in branches)
        loss = price + self._excess + self._task.trust * price_of(MISSED) * missed
        return Fit(branches, self._others, missed, loss, self._further)

    def _conquer(self, _: int) -> tuple[Branch, int] | None:
        self._rounds += 1
        is_first = self._rounds == 1
        if not is_first and (self._rounds > _MOST_QUERIES or self._run.should_stop()):
            return None
        if not (branches := self._ranked_branches()):
            return None
        best = branches[0]
        nodes = self._task.forest.select(best.query)
        excess = cost_of(best.search.goal.wrong_nodes(nodes))
        if is_first:
            self._others = branches[1:]
        else:
            own = {
                "layout: a further query": 1,
                "layout: its cost": excess + best.choice.price,
                "layout: values explained": self._task.trust * best.search.goal.hits(nodes),
            }
            self._further.append((best.query, own))
            if cost_of(own) >= 0:
                return None
        self._excess += excess
        return best, self._take(nodes, best.query.attribute)

    def _ranked_branches(self) -> list[Branch]:
        branches: list[Branch] = []
        for seeds in seeds_by_value(self._task, self._taken):
            for seed in seeds:
                bound = branches[0].loss if branches else inf
                if cost_of_seed(self._task, seed) < bound:
                    branches.append(self._branch_from(seed, bound))
                    branches.sort(key=lambda branch: branch.loss)
            if branches and (branches[0].loss < _GOOD_ENOUGH or self._run.should_stop()):
                break
        return branches

    def _take(self, nodes: int, attribute: str | None) -> int:
        """Sets the nodes aside, and returns the labelled values that are now explained."""
        fresh = set(members(nodes & ~self._taken.get(attribute, 0)))
        self._taken[attribute] = self._taken.get(attribute, 0) | nodes
        explained: list[int] = []
        first = 0
        for value in self._task.sought:
            found = sum(place.attribute == attribute and place.number in fresh for place in value.places)
            value.missing = max(value.missing - found, 0)
            explained += range(first, first + value.count - value.missing)
            first += value.count
        return bits(explained)

    def _branch_from(self, seed: Seed, bound: float) -> Branch:
        task = self._task
        goal = Goal(task, seed, self._taken.get(seed.attribute, 0))
        clues = Clues(task.forest, seed, task.field, goal.wanted, task.data, task.frame)
        return best_branch(task, clues, goal, bound)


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
            if not (_is_idle(task, seed) or taken.get(seed.attribute, 0) >> seed.number & 1):
                seeds.setdefault(seed if task.is_single else kind_of(forest, seed), seed)
        yield sorted(seeds.values(), key=lambda seed: cost_of_seed(task, seed))[:_MOST_SEEDS]


def _is_idle(task: Task, seed: Seed) -> bool:
    """An element's only text says no more than it does, nor its first line where all its kin have one."""
    forest = task.forest
    if seed.attribute == MAIN and task.frame:
        kin = members(forest.candidates(seed.number, None) & task.frame.slots.inside)
        return all(forest.text(number, MAIN) == forest.text(number, None) for number in kin)
    return seed.attribute is None and forest.is_only_text(seed.number)


def cost_of_seed(task: Task, seed: Seed) -> float:
    return cost_of(of_seed(task.forest, seed, task.field))
