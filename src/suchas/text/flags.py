"""Learning a flag: a regex that is found in the documents labelled yes, and in none labelled no.

Such labels do not say where the evidence is. So separate-and-conquer looks for the kinds, and the runs of
tokens, that the yeses share and the noes lack.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple

from suchas.regex.rule import RegexRule
from suchas.text.kinds import kinds_for
from suchas.text.learn.pieces import LETTERS, alphabet_of, escaped, script_of
from suchas.training import Learned

_TOKEN = re.compile(rf"(?:{LETTERS}|[\d_])+| +|.", re.DOTALL)
_START, _END, _GAP = r"\A", r"\Z", ".*"
_LONGEST_RUN = 14
_MOST_STEPS = 1_500_000
"""How many places one search may look at."""
_LONGEST_GAP = 60
_COST_OF_A_WRONG_YES = 2
# With more yeses than this, a run that only one of them has is chance.
_FEW = 10
_LONGEST_FOR_KINDS = 10_000
_COST_OF_A_KIND, _COST_OF_ITS_CHARACTER = 1.2, 0.005
_MOST_RIVALS = 8
_CLOSE = 0.5


class _Term(NamedTuple):
    """A regex for one token. Of runs that fit equally, the one of least `cost` is the least by chance."""

    pattern: str
    cost: float
    is_word: bool = False


class _Run(NamedTuple):
    terms: tuple[_Term, ...]
    gain: int
    cost: float

    @property
    def pattern(self) -> str:
        first, last = self.terms[0], self.terms[-1]
        body = "".join(term.pattern for term in self.terms)
        if first.is_word:
            body = rf"\b{body}"
        if last.pattern.endswith(r"\w*"):
            return body.removesuffix(r"\w*")
        return rf"{body}\b" if last.is_word else body


def learn_flag(
    field: str, yeses: Sequence[str], noes: Sequence[str], documents: Iterable[tuple[str, str]]
) -> Learned[RegexRule]:
    """`documents` are the names and texts of unlabelled ones."""
    if not (yeses and noes):
        lacking = "no" if yeses else "yes"
        doubt = f"No example is labelled {lacking}, so nothing tells the two apart. Label one."
        return Learned(RegexRule((r"\S",) if yeses else ()), doubts=(doubt,))
    search = _Search(field, yeses, noes)
    patterns: list[str] = []
    rivals: list[RegexRule] = []
    left = set(range(len(yeses)))
    while left and (runs := search.best_runs(left, least=1 if len(yeses) <= _FEW else 2)):
        regex = re.compile(runs[0].pattern)
        if not (covered := {number for number in left if regex.search(yeses[number])}):
            break
        if covered == left:
            rivals = [
                RegexRule((*patterns, other.pattern))
                for other in runs[1:]
                if other.cost < runs[0].cost + _CLOSE
            ]
        patterns.append(regex.pattern)
        left -= covered
    rule = RegexRule(tuple(patterns))
    return Learned(rule, tuple(rivals), tuple(islice(_doubts(rule, rivals, documents), 1)))


def _doubts(
    rule: RegexRule, rivals: Sequence[RegexRule], documents: Iterable[tuple[str, str]]
) -> Iterator[str]:
    for source, text in documents if rivals else ():
        is_yes = bool(rule.values(text))
        for rival in (rival for rival in rivals if bool(rival.values(text)) != is_yes):
            yield (
                f"The rule says {'yes' if is_yes else 'no'} to {source}, {text!r:.120}, but {rival} fits the "
                "examples as well and says otherwise. Label that document."
            )


class _Search:
    """All the documents' tokens in one row. A run is known by the places that follow its occurrences."""

    def __init__(self, field: str, yeses: Sequence[str], noes: Sequence[str]) -> None:
        self._hints = tuple(word[:5] for word in re.findall(r"[^\W_]{3,}", field.casefold()))
        self._yeses, self._noes = len(yeses), set(range(len(yeses), len(yeses) + len(noes)))
        self._terms: list[tuple[_Term, ...]] = []
        self._owners: list[int] = []
        texts = [*yeses, *noes]
        # A name such as `Mon` must open a word.
        regexes = dict.fromkeys(
            r"\b" * kind.regex.startswith("(?i") + kind.regex for kind in kinds_for(yeses)
        )
        self._kinds = {
            _Term(regex, _COST_OF_A_KIND + _COST_OF_ITS_CHARACTER * len(regex)): {
                number for number, text in enumerate(texts) if re.search(regex, text[:_LONGEST_FOR_KINDS])
            }
            for regex in regexes
        }
        for number, text in enumerate(texts):
            terms = [_terms_of(token, self._hints) for token in _TOKEN.findall(text)]
            self._terms += [(_Term(_START, 0.5),), *terms, (_Term(_END, 0.5),), ()]
            self._owners += [number] * (len(terms) + 3)

    def best_runs(self, left: set[int], least: int) -> list[_Run]:
        """A best-first search. Extending a run can only lose yeses, so their count bounds its gain."""
        everywhere = [n for n, owner in enumerate(self._owners) if owner in left or owner >= self._yeses]
        order = count()
        queue = [(-len(left), 0.0, next(order), tuple[_Term, ...](), everywhere)]
        seen: set[int] = set()
        found = [_Run((kind,), self._gain(owners, left), kind.cost) for kind, owners in self._kinds.items()]
        steps, best = _MOST_STEPS, max([least, *(run.gain for run in found)])
        while queue and steps > 0 and -queue[0][0] >= best:
            _, cost, _, terms, places = heapq.heappop(queue)
            if (key := hash(tuple(places))) in seen:
                continue
            seen.add(key)
            steps -= len(places)
            for term, after in self._continuations(terms, places):
                if len(after) < best:
                    continue
                owners = set(map(self._owners.__getitem__, after))
                right, gain, longer = len(owners & left), self._gain(owners, left), (*terms, term)
                # Two words of a line are often shared by chance, so they must explain every label.
                is_chance = any(each.pattern == _GAP for each in longer) and gain < self._yeses
                if (
                    gain >= best
                    and not is_chance
                    and term.pattern != _GAP
                    and (terms or term.pattern not in (_START, _END))
                ):
                    best = gain
                    found.append(_Run(longer, gain, cost + term.cost))
                if right > gain and right >= best and len(longer) < _LONGEST_RUN:
                    heapq.heappush(queue, (-right, cost + max(term.cost, 0.1), next(order), longer, after))
        return sorted((run for run in found if run.gain == best), key=lambda run: run.cost)[:_MOST_RIVALS]

    def _gain(self, owners: set[int], left: set[int]) -> int:
        return len(owners & left) - _COST_OF_A_WRONG_YES * len(owners & self._noes)

    def _continuations(self, terms: Sequence[_Term], places: list[int]) -> Iterator[tuple[_Term, list[int]]]:
        following = defaultdict(list)
        for place in places:
            for term in self._terms[place]:
                following[term].append(place + 1)
        yield from following.items()
        # Two things that are both in a line. A gap after a class, which is found all over, would be slow.
        if len(terms) == 1 and terms[0].is_word and terms[0].pattern.isalnum():
            yield _Term(_GAP, 4), sorted({later for place in places for later in self._rest_of_line(place)})

    def _rest_of_line(self, start: int) -> Iterator[int]:
        for place in range(start + 1, start + _LONGEST_GAP):
            if not self._terms[place] or self._terms[place - 1][0].pattern == r"\n":
                return
            yield place


@lru_cache(maxsize=2**16)
def _terms_of(token: str, hints: tuple[str, ...]) -> tuple[_Term, ...]:
    if token.isspace():
        return (_Term(" +" if token[0] == " " else escaped(token), 0.5),)
    if len(token) == 1 and (script_of(token) or not token.isalnum()):
        return (_Term(escaped(token), 1 if token.isalpha() else 2.5),)
    alphabet = alphabet_of([token])
    costs = {r"\w+": 3.0, alphabet.run().regex: 2.0, alphabet.run(len(token), len(token)).regex: 3.0}
    if token.isdecimal():
        costs |= {r"\d+": 1, alphabet.run(len(token), len(token)).regex: 2, token: 3}
        if len(token) > 1:
            costs[token[0] + alphabet.run(len(token) - 1, len(token) - 1).regex] = 2.5
    elif token.isalpha():
        costs |= dict(_spellings(token, hints))
    else:
        costs |= {re.sub(r"\d+", r"\\d+", token): 1.5, token: 3}
    return tuple(_Term(pattern, cost, True) for pattern, cost in costs.items())


def _spellings(word: str, hints: tuple[str, ...]) -> Iterator[tuple[str, float]]:
    """A long word, one in capitals or one of the field's name is shared by chance less often than `the`."""
    cost = 4 / len(word) + (0 if word.isupper() else 0.5) - 2 * word.casefold().startswith(hints)
    lower = word.lower()
    if len(word) < 2 or len(lower) != len(word) or len(word[0].upper()) > 1:
        yield word, cost
        return
    either = f"[{lower[0].upper()}{lower[0]}]"
    yield word, cost + (0 if word.isupper() else 0.2)
    yield "".join(f"[{letter.upper()}{letter}]" for letter in lower), cost + 0.6
    if word[1:].islower():
        yield either + lower[1:], cost + 0.1
        # An ending is often all that differs: `refund`, `refunded`.
        for length in range(max(4, len(word) - 4), len(word) + 1):
            yield (
                rf"{either}{lower[1:length]}\w*",
                cost - 4 / len(word) + 4 / length + (0 if length > 5 else 0.3),
            )
