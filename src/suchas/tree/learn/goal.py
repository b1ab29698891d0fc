"""What a field's labels ask of a query, as sets of nodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from suchas.labels import Value
from suchas.tree.conditions import Condition
from suchas.tree.learn.clues import Data, Frame
from suchas.tree.learn.features import Features, cost_of
from suchas.tree.learn.forest import Forest, bits
from suchas.tree.learn.seeds import Seed
from suchas.tree.learn.slots import Slots

_MOST_AMBIGUOUS = 150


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


class Weights(NamedTuple):
    """What mistakes cost, in the units of `features`.

    Missing values costs `branch` for the query that will have to find them, plus `missed` times their share.
    """

    wrong: float
    branch: float
    missed: float


_FORGIVEN = 0.9
_REPEAT = 2.5
_UNWANTED = 12.0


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


class Goal:
    """Judges sets of nodes of the seed's kind.

    On a complete page, a node that is no place of a sought value is wrong, unless it is `taken` already.
    """

    def __init__(self, task: Task, seed: Seed, taken: int, weights: Weights) -> None:
        sought, attribute, complete = task.sought, seed.attribute, task.complete
        candidates = task.forest.candidates(seed.number, attribute)
        unwanted = bits(place.number for place in task.unwanted if place.attribute == attribute)
        self.weights = weights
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
        self.likely = 0
        """On pages that are labelled in part, the nodes that are presumably wanted too."""
        self.unlikely = 0
        self._odd = self._misshapen = 0
        self._is_list = False
        self._slots: Slots | None = None
        self._outside = 0
        self._taken = taken
        self._task = task
        self._free = candidates & ~taken
        self._hits: dict[int, int] = {}

    def presume(self, likely: int) -> None:
        """On the pages where these nodes make a list with a labelled value, all others become unlikely."""
        self.likely = likely
        pages = sum(page for page in self._pages if page & likely & self.wanted)
        self.unlikely = self._free & pages & ~likely & ~self.wanted

    def expect(self, odd: int, misshapen: int, is_list: bool) -> None:
        """Each record is to have one node, unless the field `is_list`, and best not an `odd` one."""
        assert self._task.frame is not None
        self._slots = self._task.frame.slots
        self._odd, self._misshapen, self._is_list = odd & ~self.wanted, misshapen, is_list
        self._outside = self._task.partial & ~self._slots.inside & ~self.wanted

    def hits(self, nodes: int) -> int:
        nodes &= self.wanted
        if nodes not in self._hits:
            count = (nodes & self._sure).bit_count()
            if nodes & self._any_ambiguous:
                count += sum(min((nodes & places).bit_count(), most) for places, most in self._ambiguous)
            self._hits[nodes] = count
        return self._hits[nodes]

    def shortfall(self, nodes: int) -> float:
        """The cost of what the nodes lack. No further test can lower it."""
        missed = self.total - self.hits(nodes)
        cost = self.weights.branch + self.weights.missed * missed / self.total if missed > 0 else 0.0
        return cost + cost_of(self.lacking(nodes)) if self._task.partial else cost

    def excess(self, nodes: int) -> float:
        """The cost of the nodes that are too many."""
        return self.mistakes(nodes) + (cost_of(self.spare(nodes)) if self._task.partial else 0)

    def mistakes(self, nodes: int) -> float:
        repeats = (nodes & self._mentions).bit_count() - self.hits(nodes & self._complete)
        cost: float = (
            self.weights.wrong * self.faults(nodes)
            + min(_REPEAT, self.weights.wrong) * max(repeats, 0) ** 0.8
        )
        return cost + _UNWANTED * (nodes & self.unwanted).bit_count()

    def lacking(self, nodes: int) -> Features:
        """What the nodes lack of those that are presumed to be wanted."""
        if slots := self._slots:
            gaps = len(slots) - slots.filled(nodes & ~self._odd | self._taken)
            # Leaving such a value out gains nothing, so only a better node can lower this.
            others = (
                len(slots) - slots.filled(nodes & ~self._misshapen | self._taken) if self._misshapen else 0
            )
            shapes = _some("values of another shape", others, len(slots))
            return {**_some("records without a value", gaps, len(slots)), **shapes}
        return _some("look-alikes left out", (self.likely & ~nodes).bit_count(), self.likely.bit_count())

    def spare(self, nodes: int) -> Features:
        """What the nodes have beyond those."""
        if not (slots := self._slots):
            strays = (nodes & self.unlikely).bit_count()
            return _some("strays", strays, strays + self.likely.bit_count())
        counts = {
            "strays": (nodes & self._outside).bit_count(),
            "odd values": (nodes & self._odd).bit_count(),
            "further values in a record": 0 if self._is_list else slots.repeats(nodes & ~self._complete),
        }
        return {
            n: a for kind, count in counts.items() for n, a in _some(kind, count, count + len(slots)).items()
        }

    def faults(self, nodes: int) -> float:
        """How many mistakes the wrong nodes amount to. Those of one page often have one cause."""
        wrong = nodes & self.wrong
        count = wrong.bit_count()
        if not count or count > 5 * self.total:
            return count
        by_page = [(nodes & page & self.wanted, wrong & page) for page in self._pages]
        has_whole_list = any(right and not extra for right, extra in by_page)
        faults = 0.0
        for page, (right, extra) in enumerate(by_page):
            # Where one page has all of its list labelled, another's labels may well have stopped early.
            has_stopped = has_whole_list and 0 < self.hits(right) == self.hits(right & (extra & -extra) - 1)
            # A value that is nowhere as it was typed may be one of the nodes that seem wrong.
            unexplained = max(extra.bit_count() - _FORGIVEN * self._task.unplaced[page], 0)
            faults += min(unexplained, 1) if has_stopped else unexplained**0.6
        return faults


def _some(kind: str, count: int, among: int) -> Features:
    return {f"cost: {kind}": 1, f"cost: {kind}, share": count / among} if count else {}
