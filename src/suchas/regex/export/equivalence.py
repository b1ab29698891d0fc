"""Whether two regexes extract the same from every text, decided by running both on all texts at once."""

import string
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from suchas.regex.ast import Chars, Look, Node, Repeat, captures_in, either, map_children, walk
from suchas.regex.charset import SURROGATES, charset_of, partition
from suchas.regex.export.threads import END_OF_TEXT, Automaton, Past, Thread, searching, without_search
from suchas.regex.groups import value_span
from suchas.regex.properties import properties_of
from suchas.regex.search import Search

# Effort counts steps, not seconds, so that a rule exports alike on every machine.
FULL_EFFORT = 300_000
SMALL_EFFORT = 15_000
_LARGE_COUNT = 20
_READABLE = "xyz" + string.ascii_letters + "123 " + string.printable + "é٣²\xa0€"


class Verdict(NamedTuple):
    """Proved equal; or different on the `counterexample`; or, with neither, too hard to decide."""

    proved: bool = False
    counterexample: str | None = None


class _State(NamedTuple):
    past: Past
    first: Thread
    second: Thread
    parted: bool
    """Whether the two guesses have put marks in different places. It counts if both then survive."""


def compare(first: Sequence[Node], second: Sequence[Node], effort: int = FULL_EFFORT) -> Verdict:
    """Each side is a regex's branches."""
    rough_first, rough_second = list(map(uncounted, first)), list(map(uncounted, second))
    if rough_first != list(first):
        # Large counts multiply the states, and a counterexample seldom needs them.
        text = _explore(rough_first, rough_second, effort).counterexample
        if text is not None and spans(first, text) != spans(second, text):
            return Verdict(counterexample=text)
    return _explore(first, second, effort)


def uncounted(node: Node) -> Node:
    """The node without its large upper bounds: nearly the same, and far cheaper to compare."""
    if isinstance(node, Repeat) and node.low < _LARGE_COUNT <= (node.high or 0):
        node = Repeat(node.item, node.low, None, node.greed)
    return map_children(node, uncounted)


def spans(branches: Sequence[Node], text: str) -> list[tuple[int, int]]:
    found = (value_span(groups) for groups in Search(either(branches)).matches(text))
    return [(start, end) for start, end in found if start < end]


def _explore(first: Sequence[Node], second: Sequence[Node], effort: int) -> Verdict:
    """Breadth first, so that a counterexample is as short as any."""
    if first == second:
        return Verdict(proved=True)
    if any(map(_can_stall, [*first, *second])):
        return Verdict()
    searches = searching(first), searching(second)
    automaton = Automaton(searches)
    characters = alphabet(automaton.sets)
    start = _State(automaton.start, *searches, parted=False)
    texts, queue = {start: ""}, deque([start])
    while queue and len(texts) * len(characters) < effort:
        state = queue.popleft()
        if any(last.parted for last in _successors(automaton, state, END_OF_TEXT)):
            return Verdict(counterexample=texts[state])
        for character in characters:
            for successor in _successors(automaton, state, character):
                if successor not in texts:
                    texts[successor] = texts[state] + character
                    queue.append(successor)
    return Verdict(proved=not queue)


def alphabet(sets: Iterable[Chars]) -> list[str]:
    """A character from each group that the sets can't tell apart: a readable one, where there is one."""
    groups = filter(None, (group - SURROGATES for group in partition(map(charset_of, sets))))
    samples = [next(filter(g.__contains__, _READABLE), None) or chr(next(g.ranges())[0]) for g in groups]
    return sorted(samples, key=lambda each: ((_READABLE + each).index(each), each))


def _successors(automaton: Automaton, state: _State, character: str) -> Iterator[_State]:
    reading = automaton.reading(state.past, character)
    for first, second in product(reading.moves(state.first), reading.moves(state.second)):
        if state.parted or first.marks == second.marks:
            yield _State(reading.past, first.thread, second.thread, state.parted)
        else:
            yield _State(reading.past, without_search(first.thread), without_search(second.thread), True)


def _can_stall(branch: Node) -> bool:
    """Threads don't model what `re` does after an empty match or round, or with a group in a lookaround."""
    looped = [node.item for node in walk(branch) if isinstance(node, Repeat) and node.low != node.high]
    peeks = any(isinstance(node, Look) and captures_in(node) for node in walk(branch))
    return peeks or any(properties_of(node).can_be_empty for node in [branch, *looped])
