"""Finding what `re` would, in time that is linear in the text whatever the pattern.

A pass from the text's end to its start works out, for each position, the states from which a match can
still be completed. A match is then walked forwards, and never has to back up: at each fork it takes the
first way that is known to succeed. This costs about 0.1 seconds a megabyte, far more than `re` usually does.
"""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import accumulate, chain
from operator import attrgetter, getitem

from suchas.regex.ast import Node
from suchas.regex.nfa import Fork, Mark, Nfa, Step, Test
from suchas.regex.printer import compiled
from suchas.regex.properties import properties_of

Groups = tuple[tuple[int, int], ...]
"""The span of a match, then of each group: (-1, -1) for one that took no part."""

_MOST_REMEMBERED = 50_000_000
_ABSENT = (-1, -1)


_Symbol = str | tuple[str | int, ...]
"""A character, which is empty at the text's end; with it, whether each test holds before it."""


class _Outlook(dict[_Symbol, "_Outlook"]):
    """The states from which a match can be completed at a position. A symbol gives the outlook before."""

    __slots__ = ("automaton", "by_class", "starts", "viable")

    def __init__(self, automaton: "Automaton", viable: bytes, starts: int) -> None:
        self.automaton, self.viable, self.starts = automaton, viable, starts
        self.by_class: dict[object, _Outlook] = {}

    def __missing__(self, symbol: _Symbol) -> "_Outlook":
        before = self[symbol] = self.automaton.before(self, symbol)
        return before


class Automaton:
    """The backward pass is a DFA that is built as the text needs it."""

    def __init__(self, pattern: Node) -> None:
        self._nfa = nfa = Nfa(pattern)
        if properties_of(pattern).can_be_empty:
            nfa.refuse_empty_matches()
        needs = {
            number: state if isinstance(state, Fork) else [state.next] if isinstance(state, Mark) else []
            for number, state in enumerate(nfa.states)
        }
        self._in_order = [(number, nfa.states[number]) for number in TopologicalSorter(needs).static_order()]
        self._sets = list({state.chars for state in nfa.states if isinstance(state, Step)})
        self._outlooks: dict[bytes, _Outlook] = {}

    def matches(self, text: str, start: int = 0) -> Iterator[Groups]:
        """As `finditer` from `start`, without the empty matches."""
        if len(self._outlooks) * len(self._nfa.states) > _MOST_REMEMBERED:
            self._outlooks = {}
        beyond = self._outlook(bytes(len(self._nfa.states)))
        outlooks = list(accumulate(self._symbols_backwards(text), getitem, initial=beyond))
        outlooks.reverse()
        starts = bytes(map(attrgetter("starts"), outlooks))
        while (start := starts.find(1, start)) >= 0:
            groups = self._walk(outlooks, start)
            yield groups
            start = groups[0][1]

    def before(self, after: _Outlook, symbol: _Symbol) -> _Outlook:
        character, *tests = (symbol,) if isinstance(symbol, str) else symbol
        holders = frozenset(chars for chars in self._sets if character and str(character) in chars)
        if (key := (holders, *tests)) not in after.by_class:
            viable = bytearray(len(self._in_order))
            for number, state in self._in_order:
                if type(state) is Step:
                    viable[number] = after.viable[state.next] and state.chars in holders
                elif type(state) is Fork:
                    viable[number] = viable[state.first if viable[state.condition] else state.second]
                elif type(state) is Mark:
                    viable[number] = viable[state.next]
                else:
                    viable[number] = bool(tests[state.number] if type(state) is Test else state)
            after.by_class[key] = self._outlook(bytes(viable))
        return after.by_class[key]

    def _outlook(self, viable: bytes) -> _Outlook:
        return self._outlooks.setdefault(viable, _Outlook(self, viable, viable[self._nfa.start]))

    def _symbols_backwards(self, text: str) -> Iterator[_Symbol]:
        characters = chain([""], reversed(text))
        answers = [bytearray(len(text) + 1) for _ in self._nfa.tests]
        for test, holds in zip(self._nfa.tests, answers, strict=True):
            for found in compiled(test).finditer(text):
                holds[found.start()] = 1
        return zip(characters, *map(reversed, answers), strict=True) if answers else characters

    def _walk(self, outlooks: list[_Outlook], start: int) -> Groups:
        states, at = self._nfa.states, start
        marks = [*_ABSENT] * (self._nfa.groups + 1)
        state = states[self._nfa.start]
        while True:
            if type(state) is Fork:
                state = states[state.first if outlooks[at].viable[state.condition] else state.second]
            elif type(state) is Step:
                state, at = states[state.next], at + 1
            elif type(state) is Mark:
                marks[state.slot] = at
                state = states[state.next]
            else:
                marks[:2] = start, at
                return tuple(zip(marks[::2], marks[1::2], strict=True))
