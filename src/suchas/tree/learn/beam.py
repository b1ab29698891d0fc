"""Beam search for the few clues that together tell the wanted nodes from the rest."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from suchas.tree.learn import costs
from suchas.tree.learn.clues import Clue
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.goal import Goal
from suchas.tree.query import Only

RISK = 2.5
"""The cost of the stray nodes that other pages would give to a query with no test at all."""

_MOST_CLUES = 5
_BEAM = 5


class Choice(NamedTuple):
    """Clues that hold together, the nodes that pass them all, and their joint cost and leak."""

    clues: tuple[Clue, ...]
    nodes: int
    cost: float
    leak: float
    only: Only | None = None

    def plus(self, clue: Clue) -> "Choice":
        return Choice(
            (*self.clues, clue), self.nodes & clue.nodes, self.cost + clue.cost, self.leak * clue.leak
        )

    @property
    def price(self) -> float:
        return self.cost + RISK * self.leak


class Search:
    """`is_single` allows a query to end with "only the first"."""

    def __init__(self, forest: Forest, goal: Goal, start: Choice, is_single: bool) -> None:
        self._forest = forest
        self.goal = goal
        self.start = start
        self._is_single = is_single
        self._judged: dict[int, tuple[float, float]] = {}

    def loss(self, choice: Choice) -> float:
        return choice.price + sum(self._judge(choice.nodes))

    def best(self, clues: Sequence[Clue], bound: float = float("inf"), width: int = _BEAM) -> Choice:
        """The choice with the least loss. Once that cannot get below `bound`, any choice."""
        distinct: dict[int, Clue] = {}
        for clue in sorted(clues, key=lambda clue: clue.cost + RISK * clue.leak):
            distinct.setdefault(clue.nodes, clue)
        useful = sorted(distinct.values(), key=lambda clue: clue.cost)
        best = min(self._endings(self.start), key=self.loss)
        least = self.loss(best)
        beam = [self.start]
        for _ in range(_MOST_CLUES):
            grown = self._grow(beam, useful, min(least, bound))
            for choice in grown:
                for ending in self._endings(choice):
                    if ending.price < least and (loss := self.loss(ending)) < least:
                        best, least = ending, loss
            beam = sorted((c for c in grown if self._judge(c.nodes)[1]), key=self._promise)[:width]
        return self._guarded(best, clues)

    def _grow(self, beam: Sequence[Choice], clues: Sequence[Clue], bound: float) -> list[Choice]:
        grown: dict[int, Choice] = {}
        for choice in beam:
            room = bound - choice.cost - self._judge(choice.nodes)[0]
            for clue in clues:
                if clue.cost >= room:
                    break
                nodes = choice.nodes & clue.nodes
                if nodes != choice.nodes and choice.cost + clue.cost + self._judge(nodes)[0] < bound:
                    longer = choice.plus(clue)
                    if nodes not in grown or longer.price < grown[nodes].price:
                        grown[nodes] = longer
        return list(grown.values())

    def _endings(self, choice: Choice) -> list[Choice]:
        endings = [choice]
        if self._is_single and self._judge(choice.nodes)[1]:
            # The more look-alikes there are, the less it is by design that the wanted one comes first.
            crowd = (choice.nodes & self.goal.wrong).bit_count() / len(self._forest.pages)
            for only, cost in costs.ONLY.items():
                cost += choice.cost + (0.4 + 0.4 * log2(1 + crowd) if crowd else -0.5)
                endings.append(
                    choice._replace(nodes=self._forest.only(choice.nodes, only), cost=cost, only=only)
                )
        return endings

    def _guarded(self, choice: Choice, clues: Sequence[Clue]) -> Choice:
        """A little more specific than the examples force, so that an absent field gives nothing."""
        harmless = [clue for clue in clues if not choice.nodes & ~clue.nodes]
        while True:
            tested = {test for clue in choice.clues for test in clue.tests}
            fresh = [choice.plus(clue) for clue in harmless if tested.isdisjoint(clue.tests)]
            better = min(fresh, key=lambda longer: longer.price, default=choice)
            if better.price >= choice.price:
                return choice
            choice = better._replace(only=choice.only)

    def _promise(self, choice: Choice) -> float:
        shortfall, excess = self._judge(choice.nodes)
        return choice.price + shortfall + 0.6 * log2(1 + excess)

    def _judge(self, nodes: int) -> tuple[float, float]:
        judged = self._judged.get(nodes)
        if judged is None:
            judged = self._judged[nodes] = self.goal.shortfall(nodes), self.goal.excess(nodes)
        return judged
