"""The compiled search, birth by birth, against `re` and a plain reading of the paper."""

import re
from random import Random

import numpy as np
import pytest

from suchas.labels import Value
from suchas.papers.separate_and_conquer import genes
from suchas.papers.separate_and_conquer.annotating import AnnotatedCorpus
from suchas.papers.separate_and_conquer.search import Parameters, Search
from suchas.regex import matcher
from suchas.regex.parser import parse
from suchas.regex.rule import RegexRule
from suchas.run import Run
from suchas.text.index import labelled_text
from tests.regex.compiled import find_all

SHAPES = ["99-99", "9.9.9", "a:99", "#aaa", "99年9月", "[aa]^", "a_a\n9", "😀9 ", "\\9&&"]
CHARACTERS = {"9": "0129٣", "a": "abcéЖ字"}
FILLER = "ab9 1  -.:#\n\té字٣²\u0301\u00a0😀\ud800"


def random_training(random):
    shapes, examples = random.sample(SHAPES, 2), []
    for _ in range(3):
        text, wanted = "", []
        for _ in range(4):
            text += "".join(random.choices(FILLER, k=random.randrange(16)))
            value = "".join(random.choice(CHARACTERS.get(part, part)) for part in random.choice(shapes))
            wanted.append(Value(value, len(text)))
            text += value
        examples.append(labelled_text(text, tuple(wanted)))
    return AnnotatedCorpus("field", examples)


def spans_of(regex, corpus):
    return [
        (offset + found.start(), offset + found.end())
        for example, offset in zip(corpus.examples, corpus.starts, strict=False)
        for found in re.finditer(regex, example.document)
        if found[0]
    ]


def positions(spans):
    return {position for span in spans for position in range(*span)}


def plain_fitness(regex, training, desired):
    spans = spans_of(regex, training.corpus)
    taken, good, bad = positions(spans), positions(desired), set(np.flatnonzero(training.undesired).tolist())
    counted = [span for span in spans if positions([span]) & (good | bad)]
    precision = sum(span in desired for span in counted) / max(len(counted), 1)
    return precision, (len(taken & good) / len(good) + 1 - len(taken & bad) / len(bad)) / 2, -len(regex)


def genome_in(search, slot):
    return search.population.genomes[slot, : search.population.sizes[slot]].tolist()


def survivors(search):
    return search.population.ranking[: search.plan.size].tolist()


def newborn(search):
    """The slot of the next individual, once it is born."""
    size = search.plan.size
    slot = search.population.ranking[search.born % size + size * (search.born >= size)]
    assert search.advance(1)
    return slot


@pytest.mark.parametrize("seed", range(6))
def test_compiled_genomes_extract_what_re_does_with_the_printed_regex(seed):
    random = Random(seed)
    training = random_training(random)
    corpus = training.corpus
    parameters = Parameters(population=150, random_share=0.3, mutation_share=0.4)
    search = Search(training, training.desired, parameters, random)
    found, values = np.zeros((len(corpus.text), 2), np.int32), 0
    for _ in range(600):
        regex = search.pool.regex(genome_in(search, newborn(search)))
        program, sets = search.translation.program, search.translation.sets
        count = find_all(program, sets, corpus.symbols, matcher.new_stack(), found)
        spans = list(map(tuple, found[:count].tolist()))
        assert spans == spans_of(regex, corpus), regex
        assert spans == spans_of(str(RegexRule.of([parse(regex)])), corpus), regex
        values += count
    assert values > 2000


@pytest.mark.parametrize("seed", range(6))
def test_survivors_are_the_best_distinct_individuals_as_if_none_were_rejected_early(seed):
    random = Random(seed)
    training = random_training(random)
    desired, size = random.sample(training.desired, 9), 60
    search = Search(training, desired, Parameters(population=size), random)
    population = []
    for _ in range(20):
        population += [search.pool.regex(genome_in(search, newborn(search))) for _ in range(size)]
        assert len(set(population)) == len(population)
        fitness = {regex: plain_fitness(regex, training, desired) for regex in population}
        population = sorted(population, key=fitness.get, reverse=True)[:size]
        assert [search.pool.regex(genome_in(search, slot)) for slot in survivors(search)] == population
        assert search.population.fitness[survivors(search)].tolist() == [list(fitness[r]) for r in population]
    assert fitness[population[-1]][0] == 1


def test_the_first_population_has_the_seeds_and_trees_of_every_function():
    training = random_training(Random(0))
    search = Search(training, training.desired, Parameters(), Random(0))
    search.advance(500)
    genomes = [tuple(genome_in(search, slot)) for slot in survivors(search)]
    assert set(search.pool.seeds()) < set(genomes)
    assert {gene for genome in genomes for gene in genome} == set(range(len(search.pool.spellings)))
    for genome in genomes:
        assert sum(1 - genes.ARITIES[min(gene, genes.FIRST_TERMINAL)] for gene in genome) == 1


def test_seeds_beyond_the_population_are_dropped():
    training = AnnotatedCorpus("field", [labelled_text("12 ab-3", (Value("12"), Value("ab-3")))])
    search = Search(training, training.desired, Parameters(population=2), Random(0))
    search.advance(2)
    assert {tuple(genome_in(search, slot)) for slot in survivors(search)} < set(search.pool.seeds())


@pytest.mark.parametrize(
    ("parameters", "generations"), [(Parameters(generations=7), 7), (Parameters(patience=20), 21)]
)
def test_the_stop_rule_and_the_effort(parameters, generations):
    text = "a % b"
    training = AnnotatedCorpus("field", [labelled_text(text, (Value("%"),))])
    best = Search(training, training.desired, parameters, Random(0)).finish(Run())
    assert best == ("%", 1, 500 * (1 + generations) * len(text))
