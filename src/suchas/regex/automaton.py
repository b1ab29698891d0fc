"""Finding what `re` would, in time that is linear in the text whatever the pattern.

A pass from the text's end to its start works out, for each position, the states from which a match can
still be completed. A match is then walked forwards, and never has to back up: at each fork it takes the
first way that is known to succeed. This costs about 0.1 seconds a megabyte, far more than `re` usually does.
"""

from collections.abc import Iterator
from itertools import accumulate, chain
from operator import attrgetter, getitem

from suchas.regex.ast import Node
from suchas.regex.nfa import Fork, Mark, Nfa, Step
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

    __slots__ = ("automaton", "ready", "starts", "viable")

    def __init__(self, automaton: Automaton, nfa: Nfa, viable: bytes) -> None:
        self.automaton, self.viable = automaton, viable
        self.starts, self.ready = viable[nfa.start], nfa.ready(viable)

    def __missing__(self, symbol: _Symbol) -> _Outlook:
        before = self[symbol] = self.automaton.before(self, symbol)
        return before


class Automaton:
    """The backward pass is a DFA that is built as the text needs it."""

    def __init__(self, pattern: Node) -> None:
        self._nfa = nfa = Nfa(pattern)
        if properties_of(pattern).can_be_empty:
            nfa.refuse_empty_matches()
        self._outlooks: dict[object, _Outlook] = {}

    def matches(self, text: str, start: int = 0) -> Iterator[Groups]:
        """As `finditer` from `start`, without the empty matches."""
        if len(self._outlooks) * len(self._nfa.states) > _MOST_REMEMBERED:
            self._outlooks = {}
        beyond = _Outlook(self, self._nfa, bytes(len(self._nfa.states)))
        outlooks = list(accumulate(self._symbols_backwards(text), getitem, initial=beyond))
        outlooks.reverse()
        starts = bytes(map(attrgetter("starts"), outlooks))
        while (start := starts.find(1, start)) >= 0:
            groups = self._walk(outlooks, start)
            yield groups
            start = groups[0][1]

    def before(self, after: _Outlook, symbol: _Symbol) -> _Outlook:
        character, *tests = (symbol,) if isinstance(symbol, str) else symbol
        key = self._nfa.taking(after.ready, str(character)), tuple(tests)
        if key not in self._outlooks:
            self._outlooks[key] = _Outlook(self, self._nfa, self._nfa.viable(*key))
        return self._outlooks[key]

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
