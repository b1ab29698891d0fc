"""Separate-and-conquer over seeded evolution, then a second look at the rule as a whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from heapq import nlargest
from itertools import islice, product
from operator import or_
from random import Random

from suchas.cover import cover
from suchas.run import Run
from suchas.text.learn.branch import Branch, Rule, fewest_hits
from suchas.text.learn.contexts import NO_CONTEXT, RIGHT, WORD_EDGE, either_context
from suchas.text.learn.evolution import Search
from suchas.text.learn.fitness import Judge
from suchas.text.learn.operators import Breeder
from suchas.text.learn.pieces import within
from suchas.text.learn.seeds import Seeder

MOST_BRANCHES = 10
SEEDS_RUN = 10
CONTENDERS = 5
BRANCHES_EVOLVED = 2
VALUES_A_BRANCH = 30
"""Later branches take few values each, and evolution would only learn those by heart."""
FEW_VALUES = 5
RIVALS_A_PART = 6
LENIENCY = 0.35
"""The share of its price that a miss has, where later branches are expected to take it."""
_A_SMALL_ERROR = 3

Contenders = Callable[[], list[Branch]]


class Covering:
    def __init__(self, judge: Judge, run: Run, seeds_run: int = SEEDS_RUN) -> None:
        self.judge, self._run, self._seeds_run = judge, run, seeds_run
        self._rng, self.seeder = Random(run.seed), Seeder(judge)
        self._pool: dict[Branch, None] = dict.fromkeys(judge.start)
        """The seeds that were run and every search's last population: parents for later searches."""
        self._contenders: dict[Branch, None] = {}
        """The leaders of every round, from which a rule's branches may be exchanged."""
        self.scores: dict[Rule, float] = {}
        """Every whole rule that has been weighed."""
        self._in_order = cache(self._in_best_order)
        self._seeds_for = cache(self._best_seeds)

    def ranked_rules(self) -> list[Rule]:
        """The first generation is the seeds. Evolution goes on unless one of them fits the examples."""
        self._covered((), self._seeds)
        self._covered((), self._kinds, LENIENCY)
        best, start = self._best(), self.judge.start
        if start or len(best) != 1 or not self.judge.fits(best):
            self._covered((), self._seeds, LENIENCY)
            self._covered(start, self._seeds)
            self._covered((), self._evolved, LENIENCY + (1 - LENIENCY) * self.judge.prior.describer.plenty)
            self._rearrange()
        self._weigh_rivals()
        return sorted(self.scores, key=self.scores.__getitem__, reverse=True)

    def _best(self) -> Rule:
        return max(self.scores, key=self.scores.__getitem__, default=())

    def _covered(self, start: Rule, contenders: Contenders, leniency: float = 1) -> Rule:
        chosen, judge = list(start), self.judge

        def conquer(unexplained: int) -> tuple[Branch, int] | None:
            # A run that is stopped at once still gets the best of its first seeds.
            if len(chosen) == MOST_BRANCHES or (self.scores and self._run.should_stop()):
                return None
            places = len(judge.evidence.places)
            self._run.on_progress(
                f"Learning {judge.evidence.field}", places - unexplained.bit_count(), places
            )
            evolved = BRANCHES_EVOLVED + min(judge.evidence.values // VALUES_A_BRANCH, 3)
            is_late = contenders == self._evolved and len(chosen) >= evolved
            if (champion := self._champion(chosen, self._seeds if is_late else contenders, leniency)) is None:
                return None
            chosen.append(champion)
            return champion, ~self._unexplained(chosen)

        return (*start, *cover(self._unexplained(start), conquer))

    def _unexplained(self, branches: Sequence[Branch]) -> int:
        return self.judge.evidence.unexplained(self.judge.outcome(branches).taken if branches else 0)

    def _champion(
        self, beside: Sequence[Branch], contenders: Contenders, leniency: float = 1
    ) -> Branch | None:
        """The branch that does most for the rule, if any does, and is not one value learned by heart."""
        judge = self.judge
        judge.aim(beside, leniency)
        if not judge.open & judge.in_view:
            return None
        branches = [b for b in contenders() if self._is_general(b, judge.run(b).taken)]
        self._contenders |= dict.fromkeys(branches[:CONTENDERS])
        best = max(
            branches[: 1 if leniency < 1 else None], key=lambda b: self._score((*beside, b)), default=None
        )
        return best if best and (not beside or self._score((*beside, best)) > self._score(beside)) else None

    def _seeds(self) -> list[Branch]:
        return self._seeds_for(self.judge.open, self.judge.leniency)

    def _best_seeds(self, open_places: int, _: float) -> list[Branch]:
        is_first = self.judge.needed == self.judge.evidence.values
        best_first = self.seeder.parts(open_places).best_first()
        seeds = [scored.branch for scored in islice(best_first, self._seeds_run if is_first else CONTENDERS)]
        self._pool |= dict.fromkeys(seeds)
        return seeds

    def _kinds(self) -> list[Branch]:
        search = Search(self.judge, self._run)
        search.admit(self.seeder.bare_kinds())
        return [scored.branch for scored in search.population]

    def _evolved(self) -> list[Branch]:
        judge, seeds = self.judge, self._seeds()
        parts, search = self.seeder.parts(judge.open), Search(judge, self._run)
        search.admit([*self._pool, *parts.plain_seeds()])
        if not search.population:
            return []
        breeder = Breeder(judge, self.seeder, parts, self._rng)
        for given in judge.start:
            search.admit(breeder.mendings(judge.run(given)))
        if search.errors():
            search.evolve(breeder)
        search.polish(breeder)
        evolved = [scored.branch for scored in search.population]
        self._pool |= dict.fromkeys(evolved)
        return evolved[:CONTENDERS] + seeds

    def _rearrange(self) -> None:
        """Add, drop, free or exchange one branch of the best rule, for as long as that gains."""
        rule: Rule = ()
        while rule != (rule := self._best()) and not self._run.should_stop():
            for changed in nlargest(CONTENDERS, dict.fromkeys(self._changes(rule)), key=self.judge.hope):
                self._score(changed)

    def _changes(self, rule: Rule) -> Iterator[Rule]:
        judge, edges = self.judge, (NO_CONTEXT, WORD_EDGE)
        for old in rule:
            sides = product((old.left, *edges), (old.right, *edges))
            self._contenders |= dict.fromkeys(
                filter(judge.allows, (Branch(a, old.body, b) for a, b in sides))
            )
            if len(rule) > 1:
                yield tuple(branch for branch in rule if branch != old)
        yield from self._with_another_ending(rule)
        hits = {branch: judge.outcome((branch,)).taken for branch in (*rule, *self._contenders)}
        for new, taken in hits.items():
            if not self._is_general(new, taken):
                continue
            rivals = [old for old in rule if (hits[old] & taken).bit_count() * 2 > hits[old].bit_count()]
            for dropped in ([], rivals, *([old] for old in rivals)):
                kept = [old for old in rule if old not in dropped]
                if len(kept) < MOST_BRANCHES and taken & ~reduce(or_, map(hits.__getitem__, kept), 0):
                    yield (*kept, new)

    def _with_another_ending(self, rule: Rule) -> Iterator[Rule]:
        """The last of a document's values often ends in a way of its own."""
        missed = self._unexplained(rule)
        if len(rule) == 1 == missed.bit_count() and not rule[0].right.is_assertion:
            for right in self.seeder.contexts_at(missed.bit_length() - 1, RIGHT):
                if right.words:
                    yield (rule[0]._replace(right=either_context((rule[0].right, right))),)

    def _is_general(self, branch: Branch, taken: int) -> bool:
        """Whether it is more than values learned by heart."""
        values, hits = self.judge.evidence.values, taken.bit_count()
        is_bare = branch.left.is_assertion and branch.right.is_assertion
        if (
            values > 1 == hits
            and is_bare
            and any(piece.role == "spaced set" for piece in within(branch.body))
        ):
            # One phrase, with nothing around it, says nothing of the next.
            return False
        return values <= FEW_VALUES or hits >= fewest_hits(branch)

    def _weigh_rivals(self) -> None:
        """The best rule with a part of another style, so that doubts have other readings to compare."""
        judge, best = self.judge, self._best()
        if len(best) != 1 or self._run.should_stop():
            return
        judge.aim(())
        least = judge.estimate(best[0], 0).fitness - _A_SMALL_ERROR
        for branches in self.seeder.parts(judge.open).variants(best[0]):
            by_style: dict[object, Branch] = {}
            for branch in sorted(filter(judge.allows, branches), key=judge.prior.of, reverse=True):
                left, body, right = branch
                style = left.style, left.words, judge.prior.body(body)[1], right.style, right.words
                if len(by_style) < RIVALS_A_PART and judge.estimate(branch, 0).fitness >= least:
                    by_style.setdefault(style, branch)
            for branch in by_style.values():
                self._score((branch,))

    def _score(self, rule: Iterable[Branch]) -> float:
        return self.scores[self._in_order(tuple(rule))]

    def _in_best_order(self, rule: Rule) -> Rule:
        """At one position the first pattern wins, so one that would cut another's value short goes later."""
        judge = self.judge

        def mean_length(branch: Branch) -> float:
            places = judge.evidence.places_in(judge.outcome((branch,)).taken)
            return sum(place.end - place.start for place in places) / max(len(places), 1)

        orders = dict.fromkeys([tuple(sorted(rule, key=mean_length, reverse=True)), rule])
        scores = {order: judge.prior.score(judge.features(order)) for order in orders}
        best = max(scores, key=scores.__getitem__)
        self.scores[best] = scores[best]
        return best
