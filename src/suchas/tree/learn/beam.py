"""Beam search for the few clues that together tell the wanted nodes from the rest."""

from collections import Counter
from collections.abc import Sequence
from math import inf, log2
from typing import NamedTuple

from suchas.tree.learn.clues import Clue
from suchas.tree.learn.features import Features, Risks, cost_of, cost_of_risks
from suchas.tree.learn.forest import Forest
from suchas.tree.learn.goal import Goal
from suchas.tree.query import Only

_MOST_CLUES = 5
_BEAM = 5


class Choice(NamedTuple):
    """Clues that hold together, the nodes that pass them all, and their joint cost.

    `own` are the features that come of no clue, and `risks` those that some clue could avert.
    """

    clues: tuple[Clue, ...]
    nodes: int
    cost: float
    own: Features
    risks: Risks
    averted: Risks = frozenset()
    only: Only | None = None

    def plus(self, clue: Clue) -> Choice:
        clues, nodes, cost = (*self.clues, clue), self.nodes & clue.nodes, self.cost + clue.cost
        return Choice(
            clues, nodes, cost, self.own, self.risks | clue.raises, self.averted | clue.averts, self.only
        )

    @property
    def price(self) -> float:
        return self.cost + cost_of_risks(self.risks - self.averted)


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

    def features(self, choice: Choice) -> Features:
        """All that the loss is made of."""
        found: Counter[str] = Counter(choice.risks - choice.averted)
        goal, nodes = self.goal, choice.nodes
        for some in (
            choice.own,
            goal.lacking(nodes),
            goal.spare(nodes),
            *(c.worth.features for c in choice.clues),
        ):
            found.update(some)
        return {name: amount for name, amount in found.items() if amount}

    def best(self, clues: Sequence[Clue], bound: float = inf, width: int = _BEAM) -> Choice:
        """The choice with the least loss. Once that cannot get below `bound`, any choice."""
        distinct: dict[int, Clue] = {}
        for clue in sorted(clues, key=lambda clue: self.start.plus(clue).price):
            distinct.setdefault(clue.nodes, clue)
        useful = sorted(distinct.values(), key=lambda clue: clue.cost)
        best = min(self.endings(self.start), key=self.loss)
        least = self.loss(best)
        beam = [self.start]
        for _ in range(_MOST_CLUES):
            grown = self._grow(beam, useful, min(least, bound))
            for choice in grown:
                for ending in self.endings(choice, least):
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

    def endings(self, choice: Choice, bound: float = inf) -> list[Choice]:
        """The choice, and the same with only the first or the last node, unless it costs over the `bound`."""
        endings = [choice]
        if self._is_single and choice.price < bound and self._judge(choice.nodes)[1]:
            # The more look-alikes there are, the less it is by design that the wanted one comes first.
            crowd = (choice.nodes & self.goal.wrong).bit_count() / len(self._forest.pages)
            for only in ("first", "last"):
                own = {
                    f"cost: only the {only}": 1,
                    "cost: only one of several": crowd > 0,
                    "cost: only one of many": log2(1 + crowd),
                }
                nodes, cost = self._forest.only(choice.nodes, only), choice.cost + cost_of(own)
                endings.append(choice._replace(nodes=nodes, cost=cost, own={**choice.own, **own}, only=only))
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
            choice = better

    def _promise(self, choice: Choice) -> float:
        shortfall, excess = self._judge(choice.nodes)
        return choice.price + shortfall + 0.6 * log2(1 + excess)

    def _judge(self, nodes: int) -> tuple[float, float]:
        judged = self._judged.get(nodes)
        if judged is None:
            judged = self._judged[nodes] = cost_of(self.goal.lacking(nodes)), cost_of(self.goal.spare(nodes))
        return judged
