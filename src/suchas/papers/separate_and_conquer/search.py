"""One evolutionary search (section 3.1): from a training set to a single pattern."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from suchas.papers.separate_and_conquer.annotating import AnnotatedCorpus
from suchas.papers.separate_and_conquer.evolution import Plan, new_population
from suchas.papers.separate_and_conquer.fitness import new_target
from suchas.papers.separate_and_conquer.genes import GenePool
from suchas.papers.separate_and_conquer.operators import new_breeder
from suchas.papers.separate_and_conquer.screen import new_screen
from suchas.papers.separate_and_conquer.translation import new_translation
from suchas.regex.assembler import Assembler
from suchas.regex.native import Native
from suchas.run import Run
from suchas.spellings import Span

_Positive = Annotated[int, msgspec.Meta(ge=1, le=100_000)]
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]

_EVOLVE = Native("suchas.papers.separate_and_conquer.evolution", "evolve", calls="*.py")
_ROOM_TO_GROW = 200
# Between two looks at the clock and at Ctrl-C.
_MOST_BIRTHS, _MOST_CHARACTERS = 20_000, 100_000_000


class Parameters(msgspec.Struct, frozen=True):
    """The paper's, with its values. Births that are neither random nor mutants come from crossover."""

    population: _Positive = 500
    generations: _Positive = 1000
    patience: _Positive = 200
    jobs: _Positive = 32
    tournament: _Positive = 7
    random_share: _Share = 0.1
    mutation_share: _Share = 0.1

    def __post_init__(self) -> None:
        if self.random_share + self.mutation_share > 1:
            raise ValueError("random_share and mutation_share add up to more than 1")


class Best(NamedTuple):
    """The best individual of a search, and the computational effort of finding it."""

    regex: str
    precision: float
    effort: int


class Search:
    """A search for the `desired` slices. The other desired slices of `training` count as unannotated."""

    def __init__(
        self, training: AnnotatedCorpus, desired: Sequence[Span], parameters: Parameters, random: Random
    ) -> None:
        corpus, size = training.corpus, parameters.population
        self._characters = len(corpus.text) - len(corpus.starts)
        self.pool = pool = GenePool([corpus.text[start:end] for start, end in desired])
        seeds = pool.seeds()
        seeds = random.sample(seeds, min(size, len(seeds)))
        most_genes = max(map(len, seeds)) + _ROOM_TO_GROW
        assembler = Assembler(corpus.alphabet)
        numbers = [assembler.set_number(terminal) for terminal in pool.terminals]
        sets = assembler.sets[numbers]
        self.plan = Plan(
            size=size,
            seeds=len(seeds),
            random_end=round(size * parameters.random_share),
            mutant_end=round(size * (parameters.random_share + parameters.mutation_share)),
            tournament=parameters.tournament,
            generations=parameters.generations,
            patience=parameters.patience,
        )
        self.population = new_population(size, seeds, most_genes, pool.spellings)
        self.breeder = new_breeder(random.getrandbits(64), pool.first_range, len(pool.spellings))
        self.translation = new_translation(sets, pool.first_range, most_genes)
        self.target = new_target(corpus.symbols, desired, training.undesired)
        self.screen = new_screen(self.translation.sets, corpus.symbols)
        self.born = 0

    def advance(self, births: int) -> bool:
        """Whether the search had that many more births in it."""
        pause = self.born + births
        self.born = _EVOLVE(
            self.plan,
            self.population,
            self.breeder,
            self.translation,
            self.target,
            self.screen,
            self.born,
            pause,
        )
        return self.born == pause

    def finish(self, run: Run) -> Best:
        births = int(np.clip(_MOST_CHARACTERS // self._characters, 1, _MOST_BIRTHS))
        while self.advance(births) and not run.should_stop():
            pass
        population, slot = self.population, self.population.ranking[0]
        regex = self.pool.regex(population.genomes[slot, : population.sizes[slot]].tolist())
        return Best(regex, population.fitness[slot, 0], self.born * self._characters)
