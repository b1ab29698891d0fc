import itertools
import random

import pytest

from suchas.regex.ast import Chars, concat, items_of, walk
from suchas.regex.charset import charset_of
from suchas.regex.export.equivalence import SMALL_EFFORT, Verdict, alphabet, compare, spans
from suchas.regex.export.rewrites import as_greedy
from suchas.regex.parser import parse
from tests.regex.random_patterns import random_pattern


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\b\w+\b", r"\w+"),
        (r"(?<!\d)\d+kg", r"\d+kg"),
        (r"(?<=port )\d+", r"port (\d+)"),
        (r"\d++\.", r"\d+\."),
        (r"a|ab", r"a"),
        (r'"([^"\n]*)"$', r'"([^"\n]+)"$'),
    ],
)
def test_regexes_that_extract_alike_are_proved_to(first, second):
    assert compare([parse(first)], [parse(second)]).proved


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        (r"a|ab", r"ab|a", "ab"),
        (r"a+?", r"a+", "aa"),
        (r"\d++\d", r"\d+\d", "11"),
        (r"\d", r"[0-9]", "٣"),
        (r"(?<=,)a(?=,)", r",(a),", ",a,a,"),
        (r"a{1,30}", r"a{1,31}", "a" * 31),
    ],
)
def test_regexes_that_differ_get_a_shortest_counterexample(first, second, text):
    assert compare([parse(first)], [parse(second)]) == Verdict(counterexample=text)


def test_running_out_of_effort_proves_nothing():
    assert compare([parse("a{1,300}")], [parse("a{1,301}")], effort=100) == Verdict()


def test_verdicts_on_random_neighbours_agree_with_re():
    rng = random.Random(5)
    proofs = refutations = 0
    for _ in range(120):
        first = random_pattern(rng)
        second = rng.choice([as_greedy(first), concat(items_of(first)[1:]), concat(items_of(first)[:-1])])
        proved, counterexample = compare([first], [second], SMALL_EFFORT)
        if counterexample is not None:
            refutations += 1
            assert spans([first], counterexample) != spans([second], counterexample)
        elif proved and first != second:
            proofs += 1
            characters = alphabet(charset_of(node) for node in walk(first) if isinstance(node, Chars))
            text = "".join(itertools.chain(*itertools.product(characters, repeat=3)))
            assert spans([first], text) == spans([second], text)
    assert min(proofs, refutations) >= 5
