"""Whether two regexes extract the same from every text, decided by running both on all texts at once.

As in `automaton`, a match is walked forwards without backing up, given the states that are viable at each
position. Those depend on the rest of the text, and fall into finitely many futures. So the futures are listed
backwards from the end of a text, and both regexes are then walked through every chain of them.
"""

import string
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from suchas.regex.ast import (
    Capture,
    Edge,
    Look,
    Node,
    captures_in,
    children_of,
    edge_as_looks,
    either,
    map_children,
)
from suchas.regex.charset import SURROGATES, CharSet, partition
from suchas.regex.groups import value_span
from suchas.regex.nfa import Fork, Mark, Nfa, Step, Steps, is_supported
from suchas.regex.properties import properties_of
from suchas.regex.search import Search

# Effort counts steps, not seconds, so that a rule exports alike on every machine.
FULL_EFFORT = 300_000
SMALL_EFFORT = 15_000
_STATES_A_STEP = 20
_READABLE = "xyz" + string.ascii_letters + "123 " + string.printable + "é٣²\xa0€"


class Verdict(NamedTuple):
    """Proved equal; or different on the `counterexample`; or, with neither, too hard to decide."""

    proved: bool = False
    counterexample: str | None = None


def spans(branches: Sequence[Node], text: str) -> list[tuple[int, int]]:
    found = (value_span(groups) for groups in Search(either(branches)).matches(text))
    return [(start, end) for start, end in found if start < end]


def compare(first: Sequence[Node], second: Sequence[Node], effort: int = FULL_EFFORT) -> Verdict:
    """Each side is a regex's branches."""
    if first == second:
        return Verdict(proved=True)
    sides = [
        _plain(either([branch if captures_in(branch) else Capture(branch) for branch in side]))
        for side in (first, second)
    ]
    if not all(is_supported(side) and properties_of(side).shortest for side in sides if side != either([])):
        return Verdict()
    return _Walks(sides[0], sides[1], effort).verdict()


def _plain(node: Node) -> Node:
    """With no other tests than lookbehinds that have a width."""
    if isinstance(node, Look) and not properties_of(node.item).shortest:
        node = Look(node.item, behind=False, negated=node.negated)
    return edge_as_looks(node) if isinstance(node, Edge) else map_children(node, _plain)


class _Move(NamedTuple):
    """A character, what is viable before it, and the future after it. The text's end is an empty one."""

    character: str
    viable: bytes
    future: Steps


class _Place(NamedTuple):
    future: Steps
    pasts: tuple[int, ...]
    """For each lookbehind, a bit for each of the last positions: whether its pattern matched from there."""
    states: tuple[int, ...]
    """Each regex's state. There are none once the two have put their marks in different places."""


class _Walks:
    def __init__(self, first: Node, second: Node, effort: int) -> None:
        self._nfa = nfa = Nfa(first)
        self._starts, self._effort = (nfa.start, nfa.apart(second)), effort
        self._behinds: list[tuple[int, int]] = []
        """For each lookbehind, the start of its pattern, and its width. That pattern may bring more."""
        while len(self._behinds) < len(nfa.tests):
            [item] = children_of(list(nfa.tests)[len(self._behinds)])
            self._behinds.append((nfa.apart(item), properties_of(item).shortest))
        self._characters = alphabet(step.chars for step in nfa.steps.values())
        self._moves: dict[Steps, dict[tuple[int, ...], list[_Move]]] = {}
        """From each future, by the answers of the lookbehinds."""

    def verdict(self) -> Verdict:
        """Shorter texts first, so that a counterexample is as short as any."""
        is_whole = self._list_futures()
        starts = (_Place(future, (0,) * len(self._behinds), (Nfa.ACCEPT,) * 2) for future in self._moves)
        queue: list[tuple[int, tuple[int, ...], _Place]] = sorted((0, (), place) for place in starts)
        seen: set[_Place] = set()
        while queue and len(seen) + len(queue) < self._effort:
            length, text, place = heappop(queue)
            if place in seen:
                continue
            seen.add(place)
            for character, later in self._onwards(place):
                if not (character or later.states):
                    return Verdict(counterexample="".join(self._characters[each] for each in text))
                if character and later not in seen:
                    heappush(queue, (length + 1, (*text, self._characters.index(character)), later))
        return Verdict(proved=is_whole and not queue)

    def _onwards(self, place: _Place) -> Iterator[tuple[str, _Place]]:
        behinds = list(zip(place.pasts, self._behinds, strict=True))
        answers = tuple(past >> (width - 1) for past, (_, width) in behinds)
        for character, viable, future in self._moves[place.future].get(answers, ()):
            pasts = tuple((past << 1 | viable[start]) % 2**width for past, (start, width) in behinds)
            steps = [self._step(*each, viable) for each in zip(place.states, self._starts, strict=False)]
            agree = len({marks for marks, _ in steps}) == 1
            yield character, _Place(future, pasts, tuple(state for _, state in steps) if agree else ())

    def _list_futures(self) -> bool:
        """False if there are too many. Reading backwards, any answer of a lookbehind is possible."""
        nfa, count = self._nfa, len(self._behinds)

        @cache
        def before(steps: Steps) -> list[tuple[tuple[int, ...], bytes, Steps]]:
            viables = ((answers, nfa.viable(steps, answers)) for answers in product((0, 1), repeat=count))
            return [(answers, viable, nfa.ready(viable)) for answers, viable in viables]

        waiting: list[tuple[str, Steps]] = [("", ())]
        for done, (character, after) in enumerate(waiting, 1):
            work = done + before.cache_info().currsize * len(nfa.states) // _STATES_A_STEP
            if work * 2**count > self._effort:
                return False
            for answers, viable, future in before(nfa.taking(after, character)):
                if future not in self._moves:
                    self._moves[future] = defaultdict(list)
                    waiting += [(each, future) for each in self._characters]
                self._moves[future][answers].append(_Move(character, viable, after))
        return True

    def _step(self, number: int, start: int, viable: bytes) -> tuple[str, int]:
        """The marks that a regex passes before the next character, and its state after that."""
        marks = ""
        while not isinstance(state := self._nfa.states[number], Step):
            if isinstance(state, Fork):
                number = state.first if viable[state.condition] else state.second
            elif isinstance(state, Mark):
                # An empty value is no value.
                marks, number = (marks + "()"[state.slot % 2]).removesuffix("()"), state.next
            elif viable[start]:
                number = start
            else:
                return marks, Nfa.ACCEPT
        return marks, state.next


def alphabet(sets: Iterable[CharSet]) -> list[str]:
    """A character from each group that the sets can't tell apart: a readable one, where there is one."""
    groups = filter(None, (group - SURROGATES for group in partition(sets)))
    samples = [next(filter(g.__contains__, _READABLE), None) or chr(next(g.ranges())[0]) for g in groups]
    return sorted(samples, key=lambda each: ((_READABLE + each).index(each), each))
