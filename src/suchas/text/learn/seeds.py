"""The parts that the values suggest, and their best combinations, in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import heapify, heappop, heappush
from itertools import count, islice
from math import inf
from operator import itemgetter
from typing import Any

from suchas.text.learn.bodies import (
    ABBREVIATION,
    FILLINGS,
    NUMBER,
    RUNS,
    SINGLE_SPACED,
    citations,
    descriptions,
    shapes,
    sort_of,
    up_to_delimiters,
    word_by_word,
)
from suchas.text.learn.branch import Branch, is_safe
from suchas.text.learn.contexts import (
    LEFT,
    NO_CONTEXT,
    RIGHT,
    WORD_EDGE,
    Context,
    Side,
    alternatives,
    preferred,
    with_padding,
)
from suchas.text.learn.evidence import members
from suchas.text.learn.excerpts import Place
from suchas.text.learn.fitness import Judge, Scored
from suchas.text.learn.habits import is_of_use
from suchas.text.learn.pieces import TOKEN, Body, Piece, is_word, regex_of

_VOTERS = 16
_FEW_VOTERS = 4
_MOST_CONTEXTS = 120
_CLUSTERS = 4
_FILLING_KINDS = ("date", "time", "month", "weekday", "amount", "IP", "URL", "email", "phone")
_ANY_NUMBER = r"-?\d+(?:[.,]\d+)*"
_NAMES = r"[A-Z][a-z]+(?: [A-Z][a-z]+)+"
_DECIMALS = re.compile(r"\d[.,]\d")
_CODE = re.compile(r"(?=.*\d)\S{3,}")
_CELL_END = re.compile(r" *(?:[|;\t]|$)")
_NARROW_NUMBERS = ("number, signed integer", "number, signed decimal", "number, cents")
_SOLID = ("token", "token up to", "word set", "alphanumerics")
_LETTERED = Piece(r"\d+[A-Za-z]?", "digits")
_MOST_STEPS = 20_000
_MOST_LONG_RUNS = 15
_PADDING = re.compile(r"(?<!\d)(?<!\d[.,])0+\Z")
_LONGEST_PADDING = 40


class Seeder:
    def __init__(self, judge: Judge) -> None:
        self.judge, kinds = judge, judge.evidence.kinds
        self.terminals = [*RUNS, *kinds]
        self.fillings = [
            *FILLINGS,
            ABBREVIATION,
            *(kind for kind in kinds if kind.detail.startswith(_FILLING_KINDS)),
        ]
        """The terminals that may replace a part of a body."""
        evidence = judge.evidence
        values = map(evidence.value_at, evidence.places)
        if evidence.values > _FEW_VOTERS and not any(map(_DECIMALS.search, values)):
            self.fillings.remove(NUMBER)
        firsts = evidence.places_in(judge.in_view & ~evidence.later)
        self._drops_zeros = any(map(self._padding, firsts)) and all(
            re.match(r"[1-9]|0(?!\d)", evidence.value_at(place)) for place in firsts
        )
        """Whether the values are numbers less their leading zeros, as 42 is of 0042."""
        self.side, self.contexts_at = cache(self._side), cache(self._contexts_at)
        self.parts = cache(self._parts)

    def _parts(self, open_places: int) -> Parts:
        """For the places that the judge is aimed at."""
        open_places &= self.judge.in_view
        demands = [list(members(d.places & open_places)) for d in self.judge.evidence.demands]
        demands = [places for places in demands if places]
        voters = demands[:: 1 + (len(demands) - 1) // _VOTERS]
        lefts, rights = (self._contexts(voters, side) for side in (LEFT, RIGHT))
        return Parts(self.judge, lefts, self._bodies([places[0] for places in demands]), rights)

    def bare_kinds(self) -> Iterator[Branch]:
        kinds = (kind for kind in self.terminals if kind.role == "kind")
        return (Branch(edge, (kind,), edge) for kind in kinds for edge in (NO_CONTEXT, WORD_EDGE))

    def _side(self, place: int, side: int) -> Side:
        evidence = self.judge.evidence
        document, start, end = evidence.places[place]
        start -= self._padding(evidence.places[place]) if self._drops_zeros else 0
        return Side(evidence.texts[document], (start, end), side)

    def _padding(self, place: Place) -> int:
        text = self.judge.evidence.texts[place.document]
        zeros = _PADDING.search(text, max(0, place.start - _LONGEST_PADDING), place.start)
        return len(zeros[0]) if zeros else 0

    def _contexts_at(self, place: int, side: int) -> list[Context]:
        found = self.side(place, side).contexts()
        if self.judge.evidence.values > _VOTERS and self.judge.prior.describer.has_long_lines:
            # Probes cannot rule these out, so each would be run, and slowly.
            found = [context for context in found if not context.depends_on_the_body]
        return list(map(with_padding, [NO_CONTEXT, *found])) if self._drops_zeros and side == LEFT else found

    def _contexts(self, voters: Sequence[Sequence[int]], side: int) -> list[Context]:
        """Those that most values share."""
        votes: Counter[str] = Counter()
        contexts = {"": NO_CONTEXT}
        for places in voters:
            own = {c.regex: c for place in places[::-1] for c in self.contexts_at(place, side)}
            votes.update(own.keys())
            contexts = own | contexts
        for guard in (r"(?<!\d)", r"(?!\d)"):
            if votes[guard] <= votes[WORD_EDGE.regex]:
                del votes[guard]
        least = min(2, len(voters) - (len(voters) == 2))
        votes = Counter({regex: number for regex, number in votes.items() if number >= least})
        shared = list(islice(preferred(votes, contexts), _MOST_CONTEXTS))
        given = [(branch.left, branch.right)[side] for branch in self.judge.start]
        known = [NO_CONTEXT, *shared, *alternatives([self.side(places[0], side) for places in voters])]
        return [*known, *(context for context in given if all(context.regex != c.regex for c in known))]

    def _bodies(self, places: Sequence[int]) -> list[Body]:
        """For all of the values, and for each large group of values that look alike."""
        evidence = self.judge.evidence
        values = {place: evidence.value_at(evidence.places[place]) for place in places}
        lines = [[self.side(place, side).line for place in places] for side in (LEFT, RIGHT)]
        delimited = list(up_to_delimiters(list(values.values()), *lines))
        bodies: list[Body] = [(piece,) for piece in (*self.terminals, *delimited)]
        bodies += descriptions(list(values.values()), self.terminals)
        distinct = list(dict.fromkeys(values.values()))
        clusters = _clusters(distinct)
        for alike in clusters:
            bodies += descriptions(alike, self.fillings) if len(values) >= _FEW_VOTERS else shapes(alike)
        if evidence.values > _FEW_VOTERS:
            bodies += (body for alike in (distinct, *clusters) for body in word_by_word(alike))
            bodies += (body for alike in _codes(distinct) for body in shapes(alike))
        if evidence.values >= 2 * _FEW_VOTERS:
            bodies += citations(distinct)
        if not any("  " in text or "\t" in text for text in lines[RIGHT]):
            bodies = [body for body in bodies if body != (SINGLE_SPACED,)]
        if all(map(_CELL_END.match, lines[RIGHT])) and any(lines[RIGHT]):
            # The next cell may have spaces.
            bodies = [body for body in bodies if body[0].role not in _SOLID]
        if all(line[-1:].isdecimal() for line in lines[LEFT]) and all(map(str.isalpha, values.values())):
            # The unit of `12kg` is letters, whatever the next number is like.
            bodies = [body for body in bodies if body[0].role in ("letters", "kind")]
        if self._is_just(_NAMES, places):
            # The next name may have a hyphen, an accent or one more word.
            bodies = [body for body in bodies if len(body) == 1 and body[0].role != "spaced set"]
        if self._is_just(_ANY_NUMBER, places):
            # Narrower numbers are only for values that a whole number would overrun.
            bodies = [body for body in bodies if body[0].detail not in _NARROW_NUMBERS]
            if self.judge.prior.describer.may_gain_letters:
                bodies = [
                    (_LETTERED,),
                    *(body for body in bodies if body[0].role not in ("number", "digits")),
                ]
            if self.judge.prior.describer.may_be_measures:
                bodies = [body for body in bodies if regex_of(body) != r"\d+"]
        if self.judge.prior.describer.are_counters and self.judge.evidence.type != "number":
            bodies = [body for body in bodies if body[0].role != "number"]
        bodies += [branch.body for branch in self.judge.start]
        safe = filter(is_safe, {regex_of(body): body for body in reversed(bodies)}.values())
        return [body for body in safe if self.judge.spanned_by(body) & self.judge.open]

    def _is_just(self, regex: str, places: Sequence[int]) -> bool:
        """Whether it takes each of these values, and no more."""
        holds = self.judge.tail((Piece(regex, "given"),), NO_CONTEXT).holds
        return all(holds >> place & 1 for place in places)


def _clusters(values: Sequence[str]) -> list[tuple[str, ...]]:
    """The largest groups of values with one outline, with one opening, with like ends, or with one word."""
    groups: list[dict[object, list[str]]] = [{}, {}, {}, {}]
    for value in values:
        tokens = TOKEN.findall(value)
        outline = tuple(map(sort_of, tokens))
        ends = outline[0], outline[-1], value[-1].isupper()
        words = list(dict.fromkeys(filter(is_word, tokens)))
        every: list[Sequence[object]] = [[outline], [outline[:3]], [ends], words]
        for group, keys in zip(groups, every, strict=True):
            for key in keys:
                group.setdefault(key, []).append(value)
    clusters = []
    for group, least in zip(groups, (1, 2, 2, 2), strict=True):
        distinct = dict.fromkeys(
            tuple(alike) for alike in group.values() if least <= len(alike) < len(values)
        )
        clusters += sorted(distinct, key=len, reverse=True)[:_CLUSTERS]
    return list(dict.fromkeys(clusters))


def _codes(values: Sequence[str]) -> list[list[str]]:
    """The largest groups of values with digits that differ only in which letters and digits they have."""
    groups = defaultdict(list)
    for value in values:
        if _CODE.fullmatch(value):
            groups[re.sub("[a-z]+", "a", re.sub("[A-Z]", "A", re.sub(r"\d+", "0", value)))].append(value)
    return sorted(groups.values(), key=len, reverse=True)[: 2 * _CLUSTERS]


class Parts:
    """Every left context with every body and every right context is a seed, though few are ever tried."""

    def __init__(self, judge: Judge, lefts: list[Context], bodies: list[Body], rights: list[Context]) -> None:
        self._judge, self.lefts, self.bodies, self.rights = judge, lefts, bodies, rights
        self._lefts_for = cache(self._sorted_lefts)

    def plain_seeds(self) -> Iterator[Branch]:
        return (Branch(left, body, NO_CONTEXT) for body in self.bodies for left in (NO_CONTEXT, WORD_EDGE))

    def variants(self, branch: Branch) -> Iterator[list[Branch]]:
        """The branch with every other left context, then body, then right context."""
        yield [branch._replace(left=left) for left in self.lefts]
        yield [branch._replace(body=body) for body in self.bodies]
        yield [branch._replace(right=right) for right in self.rights]

    def best_first(self) -> Iterator[Scored]:
        """A search that always refines the best hope: a body with a right context, a branch, then its run."""
        judge, order = self._judge, count()
        queue: list[tuple[float, int, Any]] = [(-hope, next(order), tail) for hope, tail in self._tails()]
        heapify(queue)
        runs_left = _MOST_LONG_RUNS if judge.evidence.is_long else inf
        for step in count():
            if not queue:
                return
            hope, _, entry = heappop(queue)
            if isinstance(entry, Scored):
                yield entry
            elif runs_left <= 0:
                continue
            elif isinstance(entry, Branch):
                scored = judge.estimate(entry)
                if scored.fitness < -hope - 1e-9:
                    heappush(queue, (-scored.fitness, next(order), entry))
                elif (scored := judge.run(entry)).taken:
                    runs_left -= 1
                    heappush(queue, (-scored.fitness, next(order), scored))
            elif step < _MOST_STEPS:
                for new_hope, new in self._with_next_left(-hope, *entry):
                    heappush(queue, (-new_hope, next(order), new))

    def _tails(self) -> Iterator[tuple[float, tuple[Body, Context, float, list[Any], int]]]:
        judge, prior = self._judge, self._judge.prior
        rights = [(right, judge.followed_by(right), *prior.context(right, RIGHT)) for right in self.rights]
        at_best = cache(judge.at_best)
        for body in self.bodies:
            spanned, (of_body, keys) = judge.spanned_by(body), prior.body(body)
            for right, followed, of_right, right_keys in rights:
                if spanned & followed & judge.open and is_of_use(right, RIGHT, keys):
                    score = of_body + of_right + prior.crossed(keys, right_keys)
                    lefts = self._lefts_for(keys, right_keys[0])
                    for best, _ in lefts[:1]:
                        yield score + best + at_best(spanned & followed), (body, right, score, lefts, 0)

    def _with_next_left(
        self, hope: float, body: Body, right: Context, score: float, lefts: list[Any], number: int
    ) -> Iterator[tuple[float, Any]]:
        judge = self._judge
        taken = judge.tail(body, right).holds & judge.open
        if not taken:
            return
        of_left, left = lefts[number]
        scored = judge.estimate(Branch(left, body, right), score + of_left)
        if scored.taken:
            yield scored.fitness, scored.branch
        if number + 1 < len(lefts):
            yield score + lefts[number + 1][0] + judge.at_best(taken), (body, right, score, lefts, number + 1)

    def _sorted_lefts(self, keys: tuple[str, ...], right_grip: str) -> list[tuple[float, Context]]:
        prior = self._judge.prior
        scored = []
        for left in self.lefts:
            score, own = prior.context(left, LEFT)
            if is_of_use(left, LEFT, keys):
                scored.append((score + prior.crossed(keys, own) + prior.pinned(own[0], right_grip), left))
        return sorted(scored, key=itemgetter(0), reverse=True)
