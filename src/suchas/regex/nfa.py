"""A pattern as states and the ways between them, in the order in which `re` tries those."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from graphlib import TopologicalSorter
from itertools import product
from typing import NamedTuple

from suchas.regex.ast import (
    Capture,
    Chars,
    Choice,
    Concat,
    Greed,
    Look,
    Node,
    Repeat,
    captures_in,
    children_of,
    walk,
)
from suchas.regex.charset import CharSet, charset_of
from suchas.regex.properties import properties_of

_MOST_STATES = 20_000
_MOST_PAIRS = 50_000


class Step(NamedTuple):
    """Consume one character."""

    chars: CharSet
    next: int


class Fork(NamedTuple):
    """Go to `first` if a match can be completed from `condition`, and else to `second`.

    In a plain choice the condition is `first`. A lookahead or an atomic group has a pattern of its own.
    """

    condition: int
    first: int
    second: int


class Mark(NamedTuple):
    """A group starts or ends here."""

    slot: int
    next: int


class Test(NamedTuple):
    """Succeeds where an edge or a lookbehind holds."""

    number: int


State = Step | Fork | Mark | Test | bool
"""True ends a match, and False fails."""
Steps = tuple[int, ...]


class Nfa:
    """The states of a pattern for which `is_supported` holds. Each part is built before what leads to it."""

    FAIL, ACCEPT = 0, 1

    def __init__(self, pattern: Node) -> None:
        self.states: list[State] = [False, True]
        self.tests: dict[Node, int] = {}
        self.groups = len(captures_in(pattern))
        self.start = self._build(pattern, self.ACCEPT, self.groups)

    def apart(self, node: Node) -> int:
        """The start of further states that match the node by itself."""
        return self._build(node, self._add(True), 0)

    @cached_property
    def steps(self) -> dict[int, Step]:
        return {number: state for number, state in enumerate(self.states) if isinstance(state, Step)}

    @cached_property
    def _in_order(self) -> list[tuple[int, State]]:
        """The states that consume nothing, each after those that it depends on."""
        needs = {
            number: state if isinstance(state, Fork) else [state.next] if isinstance(state, Mark) else []
            for number, state in enumerate(self.states)
        }
        order = TopologicalSorter(needs).static_order()
        return [(number, self.states[number]) for number in order if number not in self.steps]

    def ready(self, viable: bytes) -> Steps:
        """The steps that lead to a viable state."""
        return tuple(number for number, step in self.steps.items() if viable[step.next])

    def taking(self, steps: Steps, character: str) -> Steps:
        return tuple(number for number in steps if character in self.steps[number].chars)

    def viable(self, steps: Steps, tests: Sequence[object]) -> bytes:
        """For each state, whether a match can be completed from it at a position.

        `steps` are those that take the character there and are `ready` after it. `tests` says which hold.
        """
        viable = bytearray(len(self.states))
        for number in steps:
            viable[number] = True
        for number, state in self._in_order:
            if type(state) is Fork:
                viable[number] = viable[state.first if viable[state.condition] else state.second]
            elif type(state) is Mark:
                viable[number] = viable[state.next]
            else:
                viable[number] = bool(tests[state.number] if type(state) is Test else state)
        return bytes(viable)

    def _add(self, state: State) -> int:
        self.states.append(state)
        return len(self.states) - 1

    def _either(self, first: int, second: int) -> int:
        return self._add(Fork(first, first, second))

    def _build(self, node: Node, then: int, last_group: int) -> int:
        """The state that matches the node and goes on to `then`."""
        match node:
            case Chars():
                return self._add(Step(charset_of(node), then))
            case Concat(items):
                for item in reversed(items):
                    then, last_group = (
                        self._build(item, then, last_group),
                        last_group - len(captures_in(item)),
                    )
                return then
            case Choice(options):
                start = self.FAIL
                for option in reversed(options):
                    start = self._either(self._build(option, then, last_group), start)
                    last_group -= len(captures_in(option))
                return start
            case Capture(item):
                slot = 2 * (last_group - len(captures_in(item)))
                return self._add(Mark(slot, self._build(item, self._add(Mark(slot + 1, then)), last_group)))
            case Repeat():
                return self._repeat(node, then, last_group)
        return self._assertion(node, then)

    def _assertion(self, node: Node, then: int) -> int:
        if isinstance(node, Look) and not node.behind:
            condition = self.apart(node.item)
        else:
            test = Look(node.item, behind=True) if isinstance(node, Look) else node
            condition = self._add(Test(self.tests.setdefault(test, len(self.tests))))
        if isinstance(node, Look) and node.negated:
            return self._add(Fork(condition, self.FAIL, then))
        return self._add(Fork(condition, then, self.FAIL))

    def _repeat(self, node: Repeat, then: int, last_group: int) -> int:
        def one_round(following: int, skip: int) -> Fork:
            if node.greed is Greed.POSSESSIVE:
                return Fork(*self._atomic(node.item, following, last_group), skip)
            body = self._build(node.item, following, last_group)
            return Fork(skip, skip, body) if node.greed is Greed.LAZY else Fork(body, body, skip)

        start = then
        if node.high is None:
            start = self._add(False)
            self.states[start] = one_round(start, then)
        for _ in range((node.high or node.low) - node.low):
            start = self._add(one_round(start, then))
        for _ in range(node.low):
            start = self._add(one_round(start, self.FAIL))
        return start

    def _atomic(self, node: Node, then: int, last_group: int) -> tuple[int, int]:
        """The node by itself, and a copy that makes the same choices and then goes on."""
        end = self._add(True)
        start = self._build(node, end, last_group)
        offset = len(self.states) - end

        def copied(number: int) -> int:
            return number + offset if number >= end else number

        self._either(then, self.FAIL)
        for state in self.states[end + 1 : end + offset]:
            if isinstance(state, Fork):
                state = Fork(state.condition, copied(state.first), copied(state.second))
            self._add(state._replace(next=copied(state.next)) if isinstance(state, Step | Mark) else state)
        return start, copied(start)

    def refuse_empty_matches(self) -> None:
        """Start in a copy of the states that can't accept, and that leads to the real ones by a step."""
        offset = len(self.states)
        for number, state in enumerate(self.states[:]):
            if isinstance(state, Fork):
                condition = state.condition + offset if state.condition == state.first else state.condition
                state = Fork(condition, state.first + offset, state.second + offset)
            elif isinstance(state, Mark):
                state = Mark(state.slot, state.next + offset)
            self._add(False if number == self.ACCEPT else state)
        self.start += offset


def is_supported(pattern: Node) -> bool:
    """Not a group in a lookaround, a loop over what may be empty, or counts that need too many states."""
    return _size(pattern) <= _MOST_STATES and not any(
        captures_in(node) if isinstance(node, Look) else _repeats_empty(node) for node in walk(pattern)
    )


def _repeats_empty(node: Node) -> bool:
    """`re` has rules of its own for when to stop such a loop."""
    return (
        isinstance(node, Repeat) and node.high not in (1, node.low) and not properties_of(node.item).shortest
    )


def _size(node: Node) -> int:
    size = 1 + sum(map(_size, children_of(node)))
    if isinstance(node, Repeat):
        return size * (node.high or node.low + 1) * (2 if node.greed is Greed.POSSESSIVE else 1)
    return size


@lru_cache(maxsize=2**10)
def is_ambiguous(item: Node) -> bool:
    """Whether rounds of the item may match one text in two ways, as those of `\\w+ ?` do."""
    if not is_supported(loop := Repeat(item, 0, None)):
        return True
    steps = (nfa := Nfa(loop)).steps
    following = {number: _steps_from(nfa.states, step.next) for number, step in steps.items()}
    if any(len(set(numbers)) < len(numbers) for numbers in following.values()):
        return True
    # Follow two ways through the same text, from where they part, to see whether they meet again.
    pairs = [(number, number) for number in steps]
    seen = set(pairs)
    for one, other in pairs:
        for pair in product(following[one], following[other]):
            if (pair[0] == pair[1] and one != other) or len(pairs) > _MOST_PAIRS:
                return True
            if pair not in seen and steps[pair[0]].chars.overlaps(steps[pair[1]].chars):
                seen.add(pair)
                pairs.append(pair)
    return False


def _steps_from(states: list[State], start: int) -> list[int]:
    """The steps that can come next, conditions aside. One that several ways lead to is there twice."""
    steps, waiting, visits = [], [start], Counter[int]()
    while waiting:
        state = states[number := waiting.pop()]
        visits[number] += 1
        if isinstance(state, Step):
            steps.append(number)
        elif isinstance(state, Fork | Mark) and visits[number] <= 2:
            waiting += (state.first, state.second) if isinstance(state, Fork) else (state.next,)
    return steps
