import pytest

from suchas.regex.ast import items_of
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON
from suchas.text.learn.branch import Branch, phenotype
from suchas.text.learn.safety import ExplosiveError


def made_linear(left, body, right):
    branch = Branch(*(items_of(parse(f"(?m){part}")) for part in (left, body, right)))
    return PYTHON.node(phenotype(branch, 100).pattern())


@pytest.mark.parametrize(
    ("left", "body", "right", "expected"),
    [
        ("", r"\d+", "", r"\d+"),
        ("", r"\d+kg", "", r"(?<!\d)\d+kg"),
        ("", r"\d+", "kg", r"(?<!\d)\d+(?=kg)"),
        (r"\b", r"\d+kg", "", r"\b\d+kg"),
        (r"\b", r"[\d.]+kg", "", r"\b[\d.]{1,100}kg"),
        (r"\b", r"\d+(?:\.\d+)+", "", r"\b\d+(?:\.\d+)+"),
        (r"\b", r"\d+(?:\.\d+)+kg", "", r"\b\d+(?:\.\d+){1,50}kg"),
        ("", r"1(?:\w+x)?", "", r"1(?:\w{1,100}x)?"),
        ("<", ".+?", ">", "(?<=<).{1,100}?(?=>)"),
        ("^", ".+?", ">", "^.+?(?=>)"),
        ("= *", r"\d+", ";", r"= *(\d+)(?=;)"),
    ],
)
def test_a_loop_that_could_cross_text_twice_is_guarded_or_bounded(left, body, right, expected):
    assert made_linear(left, body, right) == expected


@pytest.mark.parametrize(
    "body",
    [
        r"(?:\w+ ?)+x",
        r"(?:a|ab)+x",
        r"(?:, |[\w ]{1,9})*x",
        r"(?:a?b?,?){40}x",
        r".+?.+?x",
        r"\w+\d+x",
        r"(?:(?:a+b)+c?)+x",
    ],
)
def test_a_pattern_that_can_divide_a_text_in_many_ways_is_refused(body):
    with pytest.raises(ExplosiveError):
        made_linear("", body, "")
