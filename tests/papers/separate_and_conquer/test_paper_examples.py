"""The paper's worked examples."""

import re
from random import Random

import pytest

from suchas.labels import Value
from suchas.papers.separate_and_conquer.annotating import AnnotatedCorpus
from suchas.papers.separate_and_conquer.genes import COMMA, GenePool, partial_ranges
from suchas.papers.separate_and_conquer.search import Parameters, Search
from suchas.regex.parser import parse
from suchas.regex.rule import RegexRule
from suchas.text.index import labelled_text

SENTENCE = "I said I wrote a ShortPaper"
CAPITALISED_WORD = r"[A-Z]\w*+"
LAP = "10th lap lasted from 7:02:11 to 11:10:13 of 02-03-79"
P1 = r"\d{2,2}+.\d{2,2}+.\d{2,4}+"
P2 = r"(?:[0-9]++-?+)++"


def annotated(text, *slices):
    return AnnotatedCorpus("field", [labelled_text(text, tuple(Value(*slice) for slice in slices))])


def extractions(regex, training):
    spans = sorted(training.extractions(RegexRule.of([parse(regex)])))
    return [(training.corpus.text[start:end], start - 1) for start, end in spans]


def ranked(training, *regexes):
    """The regexes with the fitness that the compiled search gives them as its first individuals."""
    search = Search(training, training.desired, Parameters(), Random(0))
    pool = search.pool
    genes = {pair[gene >= pool.first_range]: gene for gene, pair in enumerate(pool.spellings) if pair[0]}
    genes[","] = COMMA
    token = "|".join(map(re.escape, sorted(genes, key=len, reverse=True)))
    population, search.plan = search.population, search.plan._replace(seeds=len(regexes))
    for slot, regex in enumerate(regexes):
        genome = [genes[spelling] for spelling in re.findall(token, regex)]
        assert pool.regex(genome) == regex
        population.genomes[slot, : len(genome)], population.sizes[slot] = genome, len(genome)
    search.advance(len(regexes))
    return [(regexes[slot], tuple(population.fitness[slot])) for slot in population.ranking[: len(regexes)]]


def test_section_2_an_extraction_is_neither_inside_nor_across_an_earlier_one():
    assert extractions(CAPITALISED_WORD, annotated(SENTENCE)) == [("I", 0), ("I", 7), ("ShortPaper", 17)]


def test_section_2_precision_and_recall_count_exact_slices():
    examples = annotated(SENTENCE, ("I", 0), ("Paper", 22))
    precision, recall = 1 / 3, 1 / 2
    assert examples.f_measure(RegexRule((CAPITALISED_WORD,))) == pytest.approx(
        2 * precision * recall / (precision + recall)
    )


def test_section_3_1_accuracy_counts_the_characters_of_the_two_slice_operations():
    [(_, (_, accuracy, _))] = ranked(annotated(SENTENCE, ("I", 0), ("Paper", 22)), CAPITALISED_WORD)
    in_both, only_extracted, undesired = len("I" + "Paper"), len("I" + "Short"), len(" said I wrote a Short")
    assert accuracy == pytest.approx((in_both / 6 + (undesired - only_extracted) / undesired) / 2)


def test_section_3_1_partial_ranges():
    assert partial_ranges(["cabin", "male"]) == ["a-c", "e", "i", "l-n"]
    assert {"a-c", "l-n", "a-z", "A-Z", "0-9"} < {
        inside for _, inside in GenePool(["cabin", "male"]).spellings
    }


def test_section_3_1_a_slice_gives_two_seeds():
    pool = GenePool(["7-Feb-2011"])
    assert list(map(pool.regex, pool.seeds())) == [r"\d-\w\w\w-\d\d\d\d", r"\d-\w++-\d++"]


def test_figure_1():
    training = annotated(LAP, ("7:02:11", 21), ("11:10:13", 32))
    training.undesired[1 + 44 :] = False
    assert extractions(P1, training) == [("11:10:13", 32), ("02-03-79", 44)]
    assert [start for _, start in extractions(P2, training)] == [0, 21, 23, 26, 32, 35, 38, 44]
    assert ranked(training, P2, P1) == [
        (P1, pytest.approx((1, (8 / 15 + 29 / 29) / 2, -26))),
        # The paper prints 17, as if the hyphen had a backslash.
        (P2, pytest.approx((0, (11 / 15 + 27 / 29) / 2, -16))),
    ]
