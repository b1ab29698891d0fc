"""Extraction is linear in the text, and finds what `re` would."""

import random
import re

import pytest

from suchas.regex import nfa
from suchas.regex.automaton import Automaton
from suchas.regex.linearity import backtracking
from suchas.regex.parser import parse
from suchas.regex.printer import compiled
from suchas.regex.rule import RegexRule
from suchas.regex.search import Search
from tests.regex.random_patterns import random_pattern, random_regex, random_text, short_texts


def test_the_automaton_finds_what_re_does(seed=1, count=700):
    rng, tried = random.Random(seed), 0
    for number in range(count):
        regex = re.compile(random_regex(rng)) if number % 2 else compiled(random_pattern(rng))
        if nfa.is_supported(tree := parse(regex.pattern)):
            automaton, tried = Automaton(tree), tried + 1
            for text in (*short_texts(rng), random_text(rng)):
                expected = [found.regs for found in regex.finditer(text) if found[0]]
                assert list(automaton.matches(text)) == expected, (regex, text)
    assert tried > count / 2


@pytest.mark.parametrize(
    ("regex", "degree"),
    [
        (r'"([^"]*)"', 0),
        (r"\d+(?:,\d{3})*", 0),
        (r"\b\d+kg", 0),
        (r"(?:\w+ ?)+", 0),
        (r"(?m)^(?:[^,\n]*,){3}([^,\n]+)", 0),
        (r"^.*/([^/]+)", 0),
        (r"\d+kg", 1),
        (r"ERROR (.+?) \(code", 1),
        (r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", 1),
        (r"a(?=.*b)", 1),
        (r"^.*a.*b", 1),
        (r"=(?:\\.|[^,\\])+,", 1),
        (r"a.*b.*c", 2),
    ],
)
def test_the_degree_of_backtracking(regex, degree):
    assert backtracking(parse(regex))[:2] == (degree, False)


@pytest.mark.parametrize(
    "regex", [r"(?:\w+ ?)+x", r"(a+)+b", r"(?:a|aa)+x", r"(?:, |[\w ,]{1,9})*x", r"(?:a?b?,?){40}x"]
)
def test_a_loop_that_can_divide_a_text_in_many_ways_is_exponential(regex):
    assert backtracking(parse(regex)).is_exponential


@pytest.mark.parametrize(
    ("regex", "unit", "tail", "value"),
    [
        (r"ERROR (.+?) \(code", "ERROR ", "\nERROR disk (code", "disk"),
        (r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", "a.", " a@b.c", "a@b.c"),
        (r",\s*([^,]+?)\s*;", ", " + " " * 5000, ",a;", "a"),
        (r"\d+(?=\D*$)", "1", "", None),
        (r"(?:\w+ ?)+;", "ab", "!x;", "x;"),
    ],
    ids=range(5),
)
def test_a_hostile_text_is_kept_from_re(regex, unit, tail, value):
    text = unit * (60_000 // len(unit)) + tail
    assert not Search(parse(regex)).suits_re(text)
    assert RegexRule((regex,)).values_of_each([text, ""], False) == [[value or text], []]


def test_ordinary_text_of_any_length_is_left_to_re():
    text = "ERROR disk full (code 5), mail ann@example.org\n" * 5000
    for regex in (r"ERROR (.+?) \(code", r"[\w.+-]+@[\w-]+", r"ERROR *(.+?) \(code"):
        assert Search(parse(regex)).suits_re(text)


def test_no_value_is_cut_or_skipped_for_its_length():
    value = "word " * 20_000 + "end"
    assert RegexRule((r"ERROR (.+?) \(code",)).values(f"ERROR {value} (code 1) ERROR b (code") == [value, "b"]
