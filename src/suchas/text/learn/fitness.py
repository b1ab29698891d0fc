"""Scoring a branch: its prior, less the cost of its errors.

Running every branch on all of the text would be slow. So a branch is first estimated at probes: the starts of
the values, and of false hits that other branches made. An estimate only falls as probes are added. Only a
branch whose estimate leads is run, and its own false hits become probes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from math import log2
from operator import or_
from typing import NamedTuple

from suchas.text.learn.branch import Branch, Rule, regex_for
from suchas.text.learn.contexts import LEFT, LONGEST_LINE, RIGHT, Context
from suchas.text.learn.evidence import Evidence, Outcome, bit_set, members
from suchas.text.learn.excerpts import Place
from suchas.text.learn.features import Features
from suchas.text.learn.habits import is_of_use
from suchas.text.learn.pieces import Body, compiled, regex_of, script_of, within
from suchas.text.learn.prior import Errors, Prior
from suchas.text.learn.unlabelled import Unlabelled

MOST_VALUES_IN_VIEW = 150
_MOST_PLACES_A_VALUE = 8
_MOST_FALSE_PROBES = 300
_PROBES_A_RUN = 8
_CONTEXT_REACH = 200
_STRAYS_A_REFUSAL = 4
_UNLABELLED_A_LABEL = 2
_EXACT_ROLE = re.compile("(counted )?(digits|letters)|word|signs?|space")


class Scored(NamedTuple):
    fitness: float
    branch: Branch
    taken: int
    """The open places that it takes."""
    strays: int


class _Masks:
    """At which probes a part holds, and at which it makes a false hit. They grow with the probes."""

    __slots__ = ("done", "holds", "regex", "wrong")

    def __init__(self, regex: re.Pattern[str]) -> None:
        self.regex, self.holds, self.wrong, self.done = regex, 0, 0, 0


class Judge:
    """Scores branches on the places that it is aimed at."""

    def __init__(self, evidence: Evidence, start: Rule = (), documents: Sequence[str] = ()) -> None:
        self.evidence, self.start, self.prior = evidence, start, Prior(evidence, start)
        self.unlabelled = Unlabelled(evidence, documents, start)
        demands = evidence.demands[:: 1 + (len(evidence.demands) - 1) // MOST_VALUES_IN_VIEW]
        numbers = [n for d in demands for n in list(members(d.places))[: d.needed * _MOST_PLACES_A_VALUE]]
        self.in_view = bit_set(numbers)
        self._scale = evidence.values / evidence.hits(self.in_view)
        self._probes = [(1 << number, *evidence.places[number]) for number in numbers]
        self._false_starts: dict[tuple[int, int], int] = {}
        self._lefts: dict[Context, _Masks] = {}
        self._tails: dict[str, _Masks] = {}
        self._outcomes: dict[str, Outcome] = {}
        self.spanned_by, self.followed_by = cache(self._spanned_by), cache(self._followed_by)
        self.aim(())

    def aim(self, beside: Sequence[Branch], leniency: float = 1) -> None:
        """Aim at the values that these other branches leave unexplained. `leniency` scales the misses."""
        self.leniency = leniency
        self._claimed = self.outcome(beside).taken if beside else 0
        self.open = self.evidence.unexplained(self._claimed)
        self.needed = self.evidence.values - self.evidence.hits(self._claimed)
        self._near = self.open & self.evidence.certain
        self._false = bit_set(
            n for start, n in self._false_starts.items() if not self._starts_in(self._claimed, *start)
        )
        self.worth: Callable[[int], float] = lru_cache(maxsize=None)(self._worth)

    def hits(self, taken: int) -> int:
        return self.evidence.hits(taken | self._claimed) - self.evidence.hits(self._claimed)

    def allows(self, branch: Branch) -> bool:
        if any((branch.left, branch.right) == (given.left, given.right) for given in self.start):
            return True
        keys = self.prior.body(branch.body)[1]
        return is_of_use(branch.left, LEFT, keys) and is_of_use(branch.right, RIGHT, keys)

    def estimate(self, branch: Branch, prior: float | None = None) -> Scored:
        """Exact if the branch has been run, and else hopeful."""
        left, tail = self.left(branch.left), self.tail(branch.body, branch.right)
        taken, wrong = left.holds & tail.holds & self.open, left.wrong & tail.wrong
        strays, near = (wrong & self._false).bit_count(), (wrong & self._near).bit_count()
        costs = self.prior.of_error
        fit = self.worth(taken) + strays * costs.stray + near * self._scale * self.leniency * costs.near_miss
        return Scored((self.prior.of(branch) if prior is None else prior) + fit, branch, taken, strays + near)

    def run(self, branch: Branch) -> Scored:
        outcome = self.outcome((branch,))
        strays = [stray for stray in outcome.strays if not self._starts_in(self._claimed, *stray[:2])]
        taken = outcome.taken & self.open
        errors = self._errors(outcome._replace(taken=outcome.taken | self._claimed, strays=strays))
        errors = errors._replace(miss=errors.miss * self.leniency, near_miss=errors.near_miss * self.leniency)
        return Scored(self.prior.of(branch) + self.prior.of_errors(errors), branch, taken, len(strays))

    def outcome(self, rule: Sequence[Branch]) -> Outcome:
        regex = regex_for(rule)
        if regex not in self._outcomes:
            self._outcomes[regex] = outcome = self.evidence.outcome(compiled(regex))
            self._add_probes(outcome.strays)
        return self._outcomes[regex]

    def fits(self, rule: Rule) -> bool:
        errors = self.errors(rule)
        return not (errors.miss or errors.stray or errors.surplus)

    def errors(self, rule: Rule) -> Errors:
        return self._errors(self.outcome(rule))

    def features(self, rule: Rule) -> Features:
        """Of a whole rule: its own, and its branches' by their shares of the hits."""
        features = self._own_features(rule, self.outcome(rule))
        features |= self.unlabelled.features(compiled(regex_for(rule)))
        for branch, share in self._shares(rule).items():
            for name, amount in self.prior.describer.branch(branch).items():
                features[name] = features.get(name, 0) + share * amount
        return features

    def hope(self, rule: Rule) -> float:
        """A whole rule's score, from what each of its branches does alone."""
        outcomes = [self.outcome((branch,)) for branch in rule]
        taken = reduce(or_, (outcome.taken for outcome in outcomes))
        strays = {s for outcome in outcomes for s in outcome.strays if not self._starts_in(taken, *s[:2])}
        features = self._own_features(rule, outcomes[0]._replace(taken=taken, strays=list(strays)))
        return self.prior.score(features) + sum(s * self.prior.of(b) for b, s in self._shares(rule).items())

    def _own_features(self, rule: Rule, outcome: Outcome) -> Features:
        """Its errors, and the price of several branches."""
        features = defaultdict(float, self.prior.error_features(self._errors(outcome)))
        (first, _), *others = self._shares(rule).items()
        for branch, share in others:
            oddness = max(0, self.prior.of(first) - self.prior.of(branch))
            for name, amount in _further(branch, max(1, share * outcome.taken.bit_count()), oddness):
                features[name] += amount
            features["cost of a further branch by heart"] += self.prior.describer.by_heart(branch)
        return dict(features)

    def _shares(self, rule: Rule) -> dict[Branch, float]:
        """The largest first."""
        hits, explained = {}, 0
        for branch in sorted(rule, key=lambda branch: -self.outcome((branch,)).taken.bit_count()):
            taken = self.outcome((branch,)).taken
            hits[branch], explained = max(1, (taken & ~explained).bit_count()), explained | taken
        return {branch: own / sum(hits.values()) for branch, own in hits.items()}

    def left(self, context: Context) -> _Masks:
        if (masks := self._lefts.get(context)) is None:
            ending = context.regex if context.is_assertion else rf"(?:{context.regex})\Z"
            masks = self._lefts[context] = _Masks(compiled(ending))
        if masks.done < len(self._probes):
            texts, regex = self.evidence.texts, masks.regex
            reach = LONGEST_LINE if context.regex.startswith(("^", r"\A")) else _CONTEXT_REACH
            for bit, document, start, _ in self._probes[masks.done :]:
                text = texts[document]
                if (
                    regex.match(text, start)
                    if context.is_assertion
                    else regex.search(text, start - reach, start)
                ):
                    masks.holds |= bit
            masks.done, masks.wrong = len(self._probes), 0 if context.depends_on_the_body else masks.holds
        return masks

    def tail(self, body: Body, right: Context) -> _Masks:
        regex = f"{regex_of(body)}(?={right.regex})" if right.regex else regex_of(body)
        if (masks := self._tails.get(regex)) is None:
            masks = self._tails[regex] = _Masks(compiled(regex))
        if masks.done < len(self._probes):
            texts, match = self.evidence.texts, masks.regex.match
            for bit, document, start, end in self._probes[masks.done :]:
                if found := match(texts[document], start):
                    if found.end() == end:
                        masks.holds |= bit
                    else:
                        masks.wrong |= bit
            masks.done = len(self._probes)
        return masks

    def _spanned_by(self, body: Body) -> int:
        """The places in view that the body could take, given the right contexts."""
        texts, fullmatch = self.evidence.texts, compiled(regex_of(body)).fullmatch
        return sum(bit for bit, at, start, end in self._probes if end and fullmatch(texts[at], start, end))

    def _followed_by(self, right: Context) -> int:
        texts, match = self.evidence.texts, compiled(right.regex).match
        return sum(bit for bit, document, _, end in self._probes if end and match(texts[document], end))

    def _worth(self, taken: int) -> float:
        """The cost of the misses, and of the occurrences that are taken in place of likelier ones."""
        whole = taken & ~self.evidence.cut
        errors = Errors(
            miss=self._misses(taken),
            surplus=self.evidence.surplus(whole),
            later_occurrence=(whole & self.evidence.later).bit_count(),
        )
        return self.prior.of_errors(errors)

    def at_best(self, places: int) -> float:
        return self.prior.of_error.miss * self._misses(places & self.open)

    def _misses(self, taken: int) -> float:
        return self.leniency * max(0, self.needed - self.hits(taken) * self._scale)

    def _errors(self, outcome: Outcome) -> Errors:
        evidence, hits = self.evidence, self.evidence.hits(outcome.taken)
        under = map(evidence.place_under, outcome.strays)
        near = sum(
            number is not None and (evidence.certain & ~outcome.taken) >> number & 1 for number in under
        )
        unlabelled = outcome.unlabelled + outcome.skipped + (outcome.taken.bit_count() - hits)
        return Errors(
            miss=evidence.values - hits,
            stray=len(outcome.strays) - near + outcome.refused * (_STRAYS_A_REFUSAL + evidence.values / 4),
            near_miss=near,
            surplus=evidence.surplus(outcome.taken) + outcome.repeats,
            later_occurrence=(outcome.taken & evidence.later).bit_count(),
            cut_token=(outcome.taken & evidence.cut).bit_count(),
            skipped=log2(1 + outcome.skipped),
            nothing_more=evidence.is_partial and not unlabelled,
            flood=evidence.is_partial * max(0, log2((1 + unlabelled / max(hits, 1)) / _UNLABELLED_A_LABEL)),
        )

    def _starts_in(self, places: int, document: int, start: int) -> bool:
        number = self.evidence.place_under(Place(document, start, start + 1)) if places else None
        return number is not None and bool(places >> number & 1)

    def _add_probes(self, strays: Sequence[Place]) -> None:
        """A start in a value or just after it is left out: a branch that takes the value never tries it."""
        new = [stray for stray in strays if stray[:2] not in self._false_starts]
        for document, start, _ in new[:: 1 + len(new) // _PROBES_A_RUN]:
            number = self.evidence.place_under(Place(document, start - 2, start + 1))
            if number is None and len(self._false_starts) < _MOST_FALSE_PROBES:
                number = self._false_starts[document, start] = len(self.evidence.places) + len(
                    self._false_starts
                )
                self._probes.append((1 << number, document, start, 0))
                self._false |= 1 << number


def _further(branch: Branch, hits: float, oddness: float) -> Iterable[tuple[str, float]]:
    """What a branch after the first costs. The fewer its hits, the likelier that they are accidents."""
    roles = [piece.role for piece in within(branch.body)]
    is_bare = branch.left.is_assertion and branch.right.is_assertion
    is_shape = is_bare and len(roles) > 1 and all(map(_EXACT_ROLE.fullmatch, roles))
    is_vague = is_bare and not {"word", "kind", "sign"}.intersection(roles)
    amounts = {
        "": 1,
        " length": len(roles) / 10,
        " words": roles.count("word") + roles.count("figure"),
        " context": (not branch.left.is_assertion) + (not branch.right.is_assertion),
        " vagueness": is_vague,
        # Between words that are not spaced, no guard holds it back.
        " unspaced vagueness": is_vague and any(map(script_of, regex_of(branch.body))),
        " oddness": oddness / 5,
        " unknown kind": "kind" not in roles and not is_shape,
        " shape": is_shape,
    }
    for name, amount in amounts.items():
        yield f"cost of a further branch{name and chr(39) + 's'}{name}", amount
        yield f"cost of a further branch{name and chr(39) + 's'}{name}, a hit", amount / hits
