"""Running a pattern in time that is linear in the text, by the quickest way that is safe for that text.

1. `re` as it is, unless the text has long runs that the pattern's loops could cross again and again.
2. `re` an attempt at a time, for as long as that stays quicker than the automaton would be.
3. The automaton.

All three find the same matches. A pattern that the automaton does not support is always left to `re`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from math import inf, prod
from time import perf_counter

from suchas.regex import nfa
from suchas.regex.ast import Chars, Node, Repeat, concat, items_of, walk
from suchas.regex.automaton import Automaton, Groups
from suchas.regex.charset import CharSet, as_chars
from suchas.regex.groups import without_groups
from suchas.regex.linearity import backtracking
from suchas.regex.printer import PYTHON, compiled
from suchas.regex.properties import properties_of

# How often `re` may come back to one character, at worst. Several loops seldom all meet their worst.
_MOST_VISITS = 2000
_GROWTH_BY_DEGREE = 30
_SHORT_RUN = 8
_AUTOMATON_SECONDS_A_CHARACTER = 1e-7
_AUTOMATON_SECONDS_TO_START = 1e-4


class Search:
    def __init__(self, pattern: Node) -> None:
        self._pattern, self._risk = pattern, backtracking(pattern)
        self._most_visits = _MOST_VISITS * _GROWTH_BY_DEGREE ** max(self._risk.degree - 1, 0)
        self.short_text = (
            0 if self._risk.is_exponential else self._most_visits ** (1 / (self._risk.degree or 1))
        )
        """Any text up to this length suits `re`."""
        if self._risk.is_linear or not nfa.is_supported(pattern):
            self.short_text = inf

    def suits_re(self, text: str) -> bool:
        """Whether any regex for this pattern can be given the text as it is."""
        return len(text) <= self.short_text or self._has_short_runs(text, len(text))

    def all_suit_re(self, texts: Sequence[str]) -> bool:
        """If not, most of them still may."""
        if self.short_text == inf or (longest := max(map(len, texts), default=0)) <= self.short_text:
            return True
        return self._risk.degree > 1 and self._has_short_runs("\n".join(texts), longest)

    def matches(self, text: str) -> Iterable[Groups]:
        """As `finditer`, except that empty matches with nothing in their groups may be left out."""
        if self.suits_re(text):
            return (found.regs for found in compiled(self._pattern).finditer(text))
        return self._careful_matches(text)

    def _has_short_runs(self, text: str, longest: int) -> bool:
        degree, is_exponential, loops, _ = self._risk
        if is_exponential:
            return False
        if not any(_has_run(chars, int(self.short_text), text) for chars in set(loops)):
            return True
        if degree == 1:
            return False
        runs = {chars: min(longest, _longest_run(chars, text)) for chars in set(loops)}
        return bool(prod(sorted(map(runs.__getitem__, loops))[-degree:]) <= self._most_visits)

    def _careful_matches(self, text: str) -> list[Groups]:
        matches: list[Groups] = []
        at = 0
        if self._attempts_are_quick(text):
            regex, opening = compiled(self._pattern), self._opening
            deadline = (
                perf_counter() + _AUTOMATON_SECONDS_TO_START + len(text) * _AUTOMATON_SECONDS_A_CHARACTER
            )
            while perf_counter() < deadline:
                if (start := opening.search(text, at)) is None:
                    return matches
                if found := regex.match(text, start.start()):
                    matches.append(found.regs)
                at = found.end() if found else start.start() + 1
        return [*matches, *self._automaton.matches(text, at)]

    def _attempts_are_quick(self, text: str) -> bool:
        """An attempt can't be stopped, so its worst case must be within what `re` is allowed in all."""
        _, is_exponential, loops, forks = self._risk
        if is_exponential or properties_of(self._pattern).can_be_empty:
            return False
        ways = prod(_longest_run(chars, text) for chars in forks)
        if ways <= _MOST_VISITS:
            return True
        return ways * max(_longest_run(chars, text) for chars in set(loops)) <= _MOST_VISITS * len(text)

    @cached_property
    def _opening(self) -> re.Pattern[str]:
        """A regex without loops that is found wherever a match starts, and not at the end of the text."""
        head = concat(takewhile(_is_plain, items_of(without_groups(self._pattern))))
        first = as_chars(properties_of(self._pattern).first.coarse())
        return compiled(head if properties_of(head).shortest else concat([head, first]))

    @cached_property
    def _automaton(self) -> Automaton:
        return Automaton(self._pattern)


def _is_plain(node: Node) -> bool:
    has_no_loop = not any(properties_of(part).loops for part in walk(node))
    return has_no_loop and properties_of(node).fixed_width is not None


def _has_run(chars: CharSet, length: int, text: str) -> bool:
    """True for a run of this length, and perhaps for one of half. Only a few places need to be tried."""
    half = length // 2
    block = _runs(chars, half, half)
    return any(block.match(text, start) for start in range(0, len(text), half))


def _longest_run(chars: CharSet, text: str) -> int:
    return max(map(len, _runs(chars, _SHORT_RUN, None).findall(text)), default=_SHORT_RUN)


@lru_cache(maxsize=256)
def _runs(charset: CharSet, low: int, high: int | None) -> re.Pattern[str]:
    """The first character stands by itself, so that `re` can skip to it."""
    chars: Chars = as_chars(charset.coarse())
    return re.compile(PYTHON.node(concat([chars, Repeat(chars, low - 1, high and high - 1)])))
