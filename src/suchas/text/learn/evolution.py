"""One evolutionary search: the best branch for the values that are still unexplained."""

from collections import Counter
from collections.abc import Iterable
from math import inf
from operator import attrgetter

from suchas.run import Run
from suchas.text.learn.branch import Branch
from suchas.text.learn.fitness import Judge, Scored
from suchas.text.learn.operators import Breeder

POPULATION = 30
OFFSPRING = 60
LEAST_PATIENCE = 3
MOST_PATIENCE = 12
MOST_GENERATIONS = 60
SEED_VALUES = 12
SEEDS_A_VALUE = 14
LOOK_ALIKES = 2
CROSSOVER_RATE = 0.1
WORTH_WAITING_FOR = 0.2

_BY_FITNESS = attrgetter("fitness")


class Evolution:
    """A population, best first, in which only a few individuals may hit the same values."""

    def __init__(self, judge: Judge, breeder: Breeder, run: Run) -> None:
        self.judge, self.breeder, self.run = judge, breeder, run
        self.population: list[Scored] = []
        self._tried: set[Branch] = set()
        self._checked: set[Branch] = set()
        breeder.sketches.forget_votes()

    def seed(self) -> None:
        in_view = self.judge.evidence.in_view
        places = self.breeder.rng.sample(in_view, min(len(in_view), SEED_VALUES))
        count = SEEDS_A_VALUE * (2 if len(places) < 4 else 1)
        self.admit(seed for place in places for seed in self.breeder.seeds(place, count))

    def evolve(self) -> None:
        """Breed until progress stops."""
        record, stale = -inf, 0
        for _ in range(MOST_GENERATIONS):
            if not self.population or stale >= self._patience() or self.run.should_stop():
                break
            self.admit(self._offspring())
            best = self.population[0].fitness if self.population else record
            record, stale = (
                (best, 0)
                if best > record + WORTH_WAITING_FOR + self.judge.evidence.negligible
                else (min(record, best), stale + 1)
            )

    def _patience(self) -> float:
        """Generations to wait for progress: more, the more the champion still gets wrong."""
        champion = self.population[0]
        errors = self.judge.evidence.needed - len(champion.hits) + champion.loss
        return min(LEAST_PATIENCE + errors, MOST_PATIENCE)

    def polish(self) -> None:
        """Make every small change to the champion, until none is better."""
        champion = None
        while self.population and self.population[0].branch != champion and not self.run.should_stop():
            champion = self.population[0].branch
            self.admit(self.breeder.neighbours(self.population[0]), floor=self.population[0].fitness + 1e-9)

    def admit(self, branches: Iterable[Branch | None], floor: float | None = None) -> None:
        if floor is None:
            floor = self.population[-1].fitness if len(self.population) == POPULATION else -inf
        newcomers = []
        for branch in branches:
            if branch is not None and branch not in self._tried:
                self._tried.add(branch)
                if scored := self.judge.score(branch, floor):
                    newcomers.append(scored)
        self._select(self.population + newcomers)
        while self.population and self._champion_falls():
            self._select([scored for old in self.population if (scored := self.judge.score(old.branch))])

    def _champion_falls(self) -> bool:
        champion = self.population[0]
        is_new = champion.branch not in self._checked
        self._checked.add(champion.branch)
        return is_new and self.judge.finds_new_trouble(champion)

    def _select(self, individuals: list[Scored]) -> None:
        alike: Counter[object] = Counter()
        self.population = []
        for scored in sorted(individuals, key=_BY_FITNESS, reverse=True):
            alike[scored.hits] += 1
            if alike[scored.hits] <= LOOK_ALIKES + 6 // self.judge.evidence.needed:
                self.population.append(scored)
                if len(self.population) == POPULATION:
                    break

    def _offspring(self) -> Iterable[Branch | None]:
        rng = self.breeder.rng
        for _ in range(OFFSPRING):
            parent = self._parent()
            if rng.random() < CROSSOVER_RATE:
                yield self.breeder.crossed(parent.branch, self._parent().branch)
            else:
                yield self.breeder.mutant(parent)

    def _parent(self) -> Scored:
        """The winner of a tournament of two, drawn directly from the sorted population."""
        rng = self.breeder.rng
        return self.population[int(min(rng.random(), rng.random()) * len(self.population))]
