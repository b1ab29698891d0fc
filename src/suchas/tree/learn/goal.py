"""What a field's labels ask of a query, as sets of nodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

from suchas.labels import Value
from suchas.tree.conditions import Condition
from suchas.tree.learn.clues import Data, Frame
from suchas.tree.learn.features import Features, cost_of
from suchas.tree.learn.forest import Forest, bits
from suchas.tree.learn.seeds import Seed
from suchas.tree.learn.slots import Slots

MISSED, UNWANTED = "cost: a missed value", "cost: an unwanted node"
_MOST_AMBIGUOUS = 150
_FORGIVEN = 0.9
_MANY_VALUES = 36


@dataclass
class Sought:
    """A value that is `listed` so many times for one page, and stands at some of its `places`."""

    text: str
    listed: int
    count: int
    """How many nodes are wanted for it. One node may hold it several times."""
    places: list[Seed]
    missing: int = 0
    label: Value | None = None
    """The label itself, whose pins may tell the value's places within one node apart."""


@dataclass(frozen=True)
class Task:
    """One field's labels. `data` is the text of all fields' values, which is no label for any of them."""

    forest: Forest
    field: str
    sought: Sequence[Sought]
    unwanted: Sequence[Seed]
    complete: int
    """The nodes of the pages where `sought` is all that is wanted."""
    partial: int
    data: Data
    is_single: bool
    unplaced: Counter[int]
    """By page, how many values have no place."""
    frame: Frame | None = None
    kept: frozenset[Condition] = frozenset()
    """The conditions of the rule that learning starts from."""
    others: Sequence[Sequence[int]] = ()
    is_part: bool = False

    @cached_property
    def trust(self) -> float:
        """What one label counts for. Among many a few are likely slips, which are not worth explaining."""
        return max(1.0, sqrt(_MANY_VALUES / max(sum(value.count for value in self.sought), 1)))


class Goal:
    """Judges sets of nodes of the seed's kind.

    On a complete page, a node that is no place of a sought value is wrong, unless it is `taken` already.
    """

    def __init__(self, task: Task, seed: Seed, taken: int) -> None:
        sought, attribute, complete = task.sought, seed.attribute, task.complete
        candidates = task.forest.candidates(seed.number, attribute)
        unwanted = bits(place.number for place in task.unwanted if place.attribute == attribute)
        self.total = sum(value.missing for value in sought)
        self._pages = task.forest.pages
        free = bin(candidates & ~taken)[:1:-1]
        sure: set[int] = set()
        mentions = []
        self._ambiguous: list[tuple[int, int]] = []
        for value in sought:
            numbers = [
                p.number
                for p in value.places
                if p.attribute == attribute and free[p.number : p.number + 1] == "1"
            ]
            mentions += numbers
            if not (value.missing and numbers):
                continue
            is_sure = len(numbers) <= value.missing and sure.isdisjoint(numbers)
            if is_sure or len(self._ambiguous) >= _MOST_AMBIGUOUS:
                sure.update(numbers)
            else:
                self._ambiguous.append((bits(numbers), value.missing))
        self._sure = bits(sure)
        self._any_ambiguous = 0
        for nodes, _ in self._ambiguous:
            self._any_ambiguous |= nodes
        self.wanted = self._sure | self._any_ambiguous
        self._mentions = bits(mentions) & complete
        self._complete = complete
        self.unwanted = candidates & unwanted
        self.wrong = candidates & complete & ~self._mentions & ~taken | self.unwanted
        self._odd = 0
        self._is_list = False
        self._slots: Slots | None = None
        self._outside = 0
        self._taken = taken
        self._task = task
        self._hits: dict[int, int] = {}
        self._costs: dict[int, float] = {}

    def expect(self, odd: int, is_list: bool) -> None:
        """Each record is to have one node, unless the field `is_list`, and best not an `odd` one."""
        assert self._task.frame is not None
        self._slots = self._task.frame.slots
        self._odd, self._is_list = odd & ~self.wanted, is_list
        self._outside = self._task.partial & ~self._slots.inside & ~self._task.frame.idle & ~self.wanted

    def hits(self, nodes: int) -> int:
        nodes &= self.wanted
        if nodes not in self._hits:
            count = (nodes & self._sure).bit_count()
            if nodes & self._any_ambiguous:
                count += sum(min((nodes & places).bit_count(), most) for places, most in self._ambiguous)
            self._hits[nodes] = count
        return self._hits[nodes]

    def lacking(self, nodes: int) -> Features:
        """What the nodes lack of the labelled values, and of those presumed. No further test can lower it."""
        found = {MISSED: self._task.trust * (self.total - self.hits(nodes))}
        if not (slots := self._slots):
            return found
        gaps = len(slots) - slots.filled(nodes & ~self._odd | self._taken)
        return found | _some("records without a value", gaps, len(slots))

    def spare(self, nodes: int) -> Features:
        """What the nodes have beyond those."""
        found = self._mistakes(nodes)
        if slots := self._slots:
            counts = {
                "strays": (nodes & self._outside).bit_count(),
                "odd values": (nodes & self._odd).bit_count(),
                "further values in a record": 0 if self._is_list else slots.repeats(nodes & ~self._complete),
            }
            for kind, count in counts.items():
                found |= _some(kind, count, count + len(slots))
        return found

    def cost_of_mistakes(self, nodes: int) -> float:
        if nodes not in self._costs:
            self._costs[nodes] = cost_of(self._mistakes(nodes))
        return self._costs[nodes]

    def _mistakes(self, nodes: int) -> dict[str, float]:
        repeats = (nodes & self._mentions).bit_count() - self.hits(nodes & self._complete)
        return self.wrong_nodes(nodes) | {
            "cost: a value repeated": max(repeats, 0) ** 0.8,
            UNWANTED: (nodes & self.unwanted).bit_count(),
        }

    def wrong_nodes(self, nodes: int) -> dict[str, float]:
        """A regex can pass over a node that holds no value, so for a part that is a smaller fault."""
        if self._task.is_part:
            return {"cost: a node without the part": self._faults(nodes)}
        return {"cost: a wrong node": self._task.trust * self._faults(nodes)}

    def _faults(self, nodes: int) -> float:
        """How many mistakes the wrong nodes amount to. Those of one page often have one cause."""
        wrong = nodes & self.wrong
        count = wrong.bit_count()
        if not count or count > 5 * self.total:
            return count
        # A value that is nowhere as it was typed may be one of the nodes that seem wrong.
        forgiven = (_FORGIVEN * self._task.unplaced[number] for number in range(len(self._pages)))
        return sum(
            max((wrong & p).bit_count() - some, 0) ** 0.6
            for p, some in zip(self._pages, forgiven, strict=True)
        )


def _some(kind: str, count: int, among: int) -> dict[str, float]:
    return {f"cost: {kind}": 1, f"cost: {kind}, share": count / among} if count else {}
