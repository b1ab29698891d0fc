"""Separate-and-conquer over guided evolution, then a second look at the rule as a whole."""

from collections.abc import Iterable, Sequence
from random import Random

from suchas.cover import cover
from suchas.run import Run
from suchas.text.learn.branch import Branch
from suchas.text.learn.evolution import Evolution
from suchas.text.learn.fitness import Judge, Scored
from suchas.text.learn.operators import Breeder
from suchas.text.learn.prior import fewest_hits

Branches = tuple[Branch, ...]

MOST_BRANCHES = 10
OPENINGS = 6
RULES_KEPT = 3
VARIANTS = 5
_FEW_VALUES = 3


class Covering:
    def __init__(self, judge: Judge, run: Run, task: str) -> None:
        self.judge, self.run, self.task, self.rng = judge, run, task, Random(run.seed)
        self.breeder = Breeder(judge, self.rng)
        self.pool: dict[Branch, None] = {}
        """Every search's last population: the parts from which other rules can be put together."""

    def ranked_rules(self) -> list[Branches]:
        """The greedy rule, and others that open with another branch; the best is then revisited."""
        greedy = self._covered((), evolving=True)
        ranked = self._ranked(
            [greedy, *(self._covered((first,), evolving=False) for first in self._openings())]
        )
        if ranked and (len(ranked[0]) > 1 or ranked[0] != greedy):
            ranked = self._ranked([self._revisited(ranked[0]), *ranked])
        return ranked[:RULES_KEPT]

    def variants(self, rule: Branches) -> list[Branches]:
        """Rules that the examples can hardly tell from this one: the best change of each kind."""
        if not rule or self.run.should_stop():
            return []
        main, *others = sorted(rule, key=lambda branch: -len(self.judge.hits_of(branch)))
        self.judge.aim(others, self.rng)
        by_kind: dict[object, Branch] = {}
        if (scored := self.judge.score(main)) is not None:
            floor = scored.fitness - 1 - len(scored.hits) / 10
            rivals = [
                found
                for branch in (*self.breeder.neighbours(scored), *self.pool)
                if (found := self.judge.score(branch, floor))
            ]
            for rival in sorted(rivals, key=lambda found: -found.fitness):
                lengths = zip(map(len, rival.branch), map(len, main), strict=True)
                by_kind.setdefault(
                    (rival.branch.body == main.body, *(min(new, 1) + (new > old) for new, old in lengths)),
                    rival.branch,
                )
        chosen = [branch for branch in by_kind.values() if branch != main][:VARIANTS]
        return [tuple(branch if old == main else old for old in rule) for branch in chosen]

    def _covered(self, start: Branches, evolving: bool) -> Branches:
        chosen = list(start)

        def conquer(unexplained: int) -> tuple[Branch, int] | None:
            if len(chosen) == MOST_BRANCHES:
                return None
            search = self._search_of_pool()
            # A run that is stopped at once still gets the best of its first seeds.
            if evolving and not (chosen and self.run.should_stop()):
                places = len(self.judge.evidence.spans)
                self.run.on_progress(self.task, places - unexplained.bit_count(), places)
                search.seed()
                self._evolve(search)
            if (champion := self._champion(search, is_alone=not chosen)) is None:
                return None
            chosen.append(champion)
            return champion, ~self._unexplained(chosen)

        return (*start, *cover(self._unexplained(start), conquer))

    def _champion(self, search: Evolution, is_alone: bool) -> Branch | None:
        """The best branch that earns its place, and is not one value learned by heart."""
        is_all_there_is = is_alone and self.judge.evidence.values < _FEW_VALUES
        for scored in search.population:
            generalises = len(scored.hits) >= fewest_hits(scored.branch)
            earns_its_place = scored.fitness > self.judge.evidence.negligible or (
                is_alone and len(scored.hits) > max(1, scored.loss)
            )
            if is_all_there_is or (generalises and earns_its_place):
                return scored.branch
        return None

    def _evolve(self, search: Evolution) -> None:
        search.evolve()
        search.polish()
        self.pool |= dict.fromkeys(scored.branch for scored in search.population)
        for best in search.population[:2]:
            self.pool |= dict.fromkeys(self.breeder.unblended(best.branch))

    def _unexplained(self, branches: Sequence[Branch]) -> int:
        self.judge.aim(branches, self.rng)
        return sum(1 << place for place in self.judge.evidence.open_places)

    def _search_of_pool(self) -> Evolution:
        search = Evolution(self.judge, self.breeder, self.run)
        search.admit(self.pool, floor=0)
        return search

    def _openings(self) -> list[Branch]:
        """First branches that fit their own values best, though they take fewer than the greedy choice."""
        if self.run.should_stop():
            return []
        self.judge.aim((), self.rng)
        scored = [
            found for branch in self.pool if (found := self.judge.score(branch, 0)) and len(found.hits) > 1
        ]
        by_hits: dict[tuple[int, ...], Scored] = {}
        for found in sorted(scored, key=lambda found: -(found.fitness**2) / len(found.hits)):
            by_hits.setdefault(found.hits, found)
        return [found.branch for found in by_hits.values()][:OPENINGS]

    def _revisited(self, rule: Branches) -> Branches:
        """Each branch again, now that the others exist."""
        kept: list[Branch] = []
        for number in range(len(rule)):
            others = [*kept, *rule[number + 1 :]]
            self.judge.aim(others, self.rng)
            search = self._search_of_pool()
            self._evolve(search)
            if champion := self._champion(search, is_alone=not others):
                kept.append(champion)
        return tuple(kept)

    def _ranked(self, rules: Iterable[Branches]) -> list[Branches]:
        self.judge.aim((), None)
        distinct = {frozenset(rule): rule for rule in rules if rule}
        return [
            rule for _, rule in sorted(map(self._in_best_order, distinct.values()), key=lambda pair: -pair[0])
        ]

    def _in_best_order(self, rule: Branches) -> tuple[float, Branches]:
        """At one position the first pattern wins, so one that would cut another's value short goes later."""
        spans = self.judge.evidence.spans

        def mean_length(branch: Branch) -> float:
            hits = self.judge.hits_of(branch)
            return sum(spans[place][1] - spans[place][0] for place in hits) / max(len(hits), 1)

        orders = dict.fromkeys([tuple(sorted(rule, key=mean_length, reverse=True)), rule])
        return max(((self.judge.joined(order), order) for order in orders), key=lambda pair: pair[0])
