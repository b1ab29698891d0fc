"""The generations of section 3.1, one birth at a time, so that a search can pause anywhere."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from suchas.papers.separate_and_conquer import genes
from suchas.papers.separate_and_conquer.fitness import UNFIT, Fitness, Target, assess
from suchas.papers.separate_and_conquer.genes import Genome
from suchas.papers.separate_and_conquer.operators import Breeder, below, cross, mutate, random_tree
from suchas.papers.separate_and_conquer.screen import Screen
from suchas.papers.separate_and_conquer.translation import INVALID, Translation, Words, translate
from suchas.regex.jit import subroutine
from suchas.regex.matcher import Ints

# A tiny population may have no new child to give.
_ATTEMPTS = 100
_MIXER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class Plan(NamedTuple):
    """A generation's `size` births are random up to `random_end`, then mutants up to `mutant_end`."""

    size: int
    seeds: int
    random_end: int
    mutant_end: int
    tournament: int
    generations: int
    patience: int


class Population(NamedTuple):
    """Twice `Plan.size` slots. `ranking` lists them best first; its first half are the survivors so far.

    `parents` is the ranking as the generation began. `seen` is a hash set of the generation's phenotypes.
    `improved` holds the last generation in which the best fitness rose.
    """

    genomes: Genome
    sizes: Ints
    fitness: NDArray[np.float64]
    phenotypes: Words
    ranking: Ints
    parents: Ints
    seen: Words
    improved: Ints
    spelling_lengths: Ints


def new_population(
    size: int, seeds: list[tuple[int, ...]], most_genes: int, spellings: list[tuple[str, str]]
) -> Population:
    slots = 2 * size
    population = Population(
        genomes=np.zeros((slots, most_genes), np.int32),
        sizes=np.zeros(slots, np.int32),
        fitness=np.tile(UNFIT, (slots, 1)),
        phenotypes=np.zeros(slots, np.uint64),
        ranking=np.arange(slots, dtype=np.int32),
        parents=np.arange(slots, dtype=np.int32),
        seen=np.zeros(4 << slots.bit_length(), np.uint64),
        improved=np.zeros(1, np.int32),
        spelling_lengths=np.array([list(map(len, pair)) for pair in spellings], np.int32),
    )
    for slot, seed in enumerate(seeds):
        population.genomes[slot, : len(seed)], population.sizes[slot] = seed, len(seed)
    return population


def evolve(
    plan: Plan,
    population: Population,
    breeder: Breeder,
    translation: Translation,
    target: Target,
    screen: Screen,
    born: int,
    pause: int,
) -> int:
    """Go on from `born` births to `pause`, or until the stop rule holds; return the number of births.

    Generation 0 is the initial population.
    """
    while born < pause:
        generation, birth = divmod(born, plan.size)
        if generation and not birth:
            if generation > plan.generations or generation - 1 - population.improved[0] > plan.patience:
                break
            _begin_generation(population, plan.size)
        place = birth + plan.size if generation else birth
        slot = population.ranking[place]
        floor = _fitness_at(population, plan.size - 1)
        for _ in range(_ATTEMPTS):
            genome = population.genomes[slot, : _conceive(plan, population, breeder, slot, born)]
            phenotype, length = _phenotype(genome, population.spelling_lengths)
            cell = _cell_of(population.seen, phenotype)
            if len(genome) == 0 or population.seen[cell]:
                continue
            rows, classes = translate(genome, translation)
            if rows != INVALID:
                population.seen[cell] = population.phenotypes[slot] = phenotype
                population.sizes[slot] = len(genome)
                fitness = assess(genome, translation, rows, classes, length, target, screen, floor)
                if fitness > floor and _rank(population, place, fitness) == 0:
                    population.improved[0] = generation
                break
        born += 1
    return born


@subroutine
def _begin_generation(population: Population, size: int) -> None:
    for cell in range(len(population.seen)):
        population.seen[cell] = 0
    for place in range(size):
        slot = population.parents[place] = population.ranking[place]
        phenotype = population.phenotypes[slot]
        population.seen[_cell_of(population.seen, phenotype)] = phenotype


@subroutine
def _conceive(plan: Plan, population: Population, breeder: Breeder, slot: int, born: int) -> int:
    """Write a genome into the slot, and return its size."""
    if born < plan.seeds:
        return int(population.sizes[slot])
    child, birth = population.genomes[slot], born % plan.size
    if born < plan.size or birth < plan.random_end:
        return random_tree(breeder, child)
    winner = _select(plan, population, breeder)
    mother = population.genomes[winner, : population.sizes[winner]]
    if birth < plan.mutant_end:
        return mutate(breeder, mother, child)
    winner = _select(plan, population, breeder)
    return cross(breeder, mother, population.genomes[winner, : population.sizes[winner]], child)


@subroutine
def _select(plan: Plan, population: Population, breeder: Breeder) -> int:
    """The slot that wins a tournament. Parents are in order, so the first place drawn wins."""
    place = plan.size
    for _ in range(plan.tournament):
        place = min(place, below(breeder, plan.size))
    return int(population.parents[place])


@subroutine
def _phenotype(genome: Genome, spelling_lengths: Ints) -> tuple[np.uint64, int]:
    """A hash of the genome's regex, never 0, and the length of that regex."""
    digest, length, in_class = np.uint64(0), 0, 0
    for gene in genome:
        in_class = (in_class | (gene == genes.CLASS_START) | (gene == genes.NEGATED_START)) & (
            gene != genes.CLASS_END
        )
        length += spelling_lengths[np.uint32(gene), in_class]
        mixed = (digest ^ digest >> _SHIFT ^ np.uint64(gene)) * _MIXER
        digest = digest if gene == genes.CONCAT else mixed
    return digest | np.uint64(1), length


@subroutine
def _cell_of(seen: Words, phenotype: np.uint64) -> int:
    """Where the phenotype is in the hash set, or the empty cell where it belongs."""
    cell = np.int64(phenotype >> _SHIFT) & (len(seen) - 1)
    while seen[cell] and seen[cell] != phenotype:
        cell = (cell + 1) & (len(seen) - 1)
    return int(cell)


@subroutine
def _rank(population: Population, place: int, fitness: Fitness) -> int:
    """Move the newborn at `place` ahead of all that are worse, and return its new place."""
    ranking, slot = population.ranking, population.ranking[place]
    population.fitness[slot, 0], population.fitness[slot, 1], population.fitness[slot, 2] = fitness
    low, high = 0, min(place, len(ranking) // 2)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if fitness > _fitness_at(population, middle) else (middle + 1, high)
    for later in range(place, low, -1):
        ranking[np.uint64(later)] = ranking[np.uint64(later - 1)]
    ranking[low] = slot
    return low


@subroutine
def _fitness_at(population: Population, place: int) -> Fitness:
    fitness = population.fitness[population.ranking[place]]
    return fitness[0], fitness[1], fitness[2]
