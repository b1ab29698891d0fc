"""One evolutionary search: the best branch for the values that are still unexplained."""

from collections import Counter
from collections.abc import Iterable
from math import inf
from operator import attrgetter

from suchas.run import Run
from suchas.text.learn.bodies import LONGEST_SHAPE
from suchas.text.learn.branch import Branch, is_safe
from suchas.text.learn.fitness import Judge, Scored
from suchas.text.learn.operators import Breeder

POPULATION = 30
OFFSPRING = 60
LEAST_PATIENCE = 2
MOST_PATIENCE = 4, 10
"""With a few values, and with many. A longer search among few only learns them by heart."""
MOST_GENERATIONS = 60
LOOK_ALIKES = 2
CROSSOVER_RATE = 0.1
_PRIOR_HEADROOM = 3
_LEAST_PROGRESS = 0.025
_LEAST_POLISH = 0.001


class Search:
    """A population, best first, in which only a few individuals may hit the same values.

    The champion has been run on all of the text. The others may have only an estimate.
    """

    def __init__(self, judge: Judge, run: Run) -> None:
        self.judge, self.run = judge, run
        self.population: list[Scored] = []
        self._tried: set[Branch] = set()
        self._exact: set[Branch] = set()

    def errors(self) -> int:
        champion = self.population[0]
        return self.judge.needed - self.judge.hits(champion.taken) + champion.strays

    def evolve(self, breeder: Breeder) -> None:
        """Breed until progress stops. The more the champion gets wrong, the longer the search waits."""
        record, stale = -inf, 0
        # Among many values, one more hit is most often one more value learned by heart.
        step = -self.judge.prior.of_error.miss * max(1 / 4, self.judge.evidence.values * _LEAST_PROGRESS - 1)
        few, many = MOST_PATIENCE
        patience = few + (many - few) * min(1, self.judge.evidence.values / 100) ** 2
        for _ in range(MOST_GENERATIONS):
            if stale >= min(LEAST_PATIENCE + self.errors(), patience) or self.run.should_stop():
                break
            self.admit(self._offspring(breeder))
            best = self.population[0].fitness
            is_progress = best > record + step
            record, stale = (best, 0) if is_progress else (record, stale + 1)

    def polish(self, breeder: Breeder) -> None:
        """Make every small change to the champion, until none is better."""
        floor = -inf
        # A new champion that is only as fit could be followed by others without end.
        while (champion := self.population[0]).fitness > floor and not self.run.should_stop():
            floor = champion.fitness + _LEAST_POLISH
            self.admit(breeder.neighbours(champion), floor)

    def admit(self, branches: Iterable[Branch | None], floor: float | None = None) -> None:
        judge = self.judge
        if floor is None:
            floor = self.population[-1].fitness if len(self.population) >= POPULATION else -inf
        # A new body's prior is dear to work out, and is seldom far above the best so far.
        hope = max((judge.prior.of(one.branch) + _PRIOR_HEADROOM for one in self.population), default=inf)
        for branch in branches:
            if branch and branch not in self._tried and 0 < len(branch.body) <= LONGEST_SHAPE:
                self._tried.add(branch)
                if not is_safe(branch.body) or not (fit := judge.estimate(branch, 0)).taken:
                    continue
                if fit.fitness + hope >= floor and judge.allows(branch):
                    scored = fit._replace(fitness=fit.fitness + judge.prior.of(branch))
                    if scored.fitness >= floor:
                        self.population.append(scored)
        self._select()

    def _select(self) -> None:
        judge, individuals = self.judge, self.population
        individuals.sort(key=attrgetter("fitness"), reverse=True)
        while individuals and (hope := individuals[0]).branch not in self._exact:
            individuals[0] = judge.estimate(hope.branch)
            if individuals[0].fitness >= hope.fitness:
                individuals[0] = judge.run(hope.branch)
                self._exact.add(hope.branch)
            individuals[:] = sorted(
                (i for i in individuals if i.taken), key=attrgetter("fitness"), reverse=True
            )
        alike: Counter[int] = Counter()
        self.population = []
        for scored in individuals:
            alike[scored.taken] += 1
            if alike[scored.taken] <= LOOK_ALIKES + 6 // judge.needed and len(self.population) < POPULATION:
                self.population.append(scored)

    def _offspring(self, breeder: Breeder) -> list[Branch | None]:
        rng, population = breeder.rng, self.population

        def parent() -> Scored:
            """The winner of a tournament of two, drawn directly from the sorted population."""
            return population[int(min(rng.random(), rng.random()) * len(population))]

        return [
            breeder.crossed(parent().branch, parent().branch)
            if rng.random() < CROSSOVER_RATE
            else breeder.mutant(parent())
            for _ in range(OFFSPRING)
        ]
