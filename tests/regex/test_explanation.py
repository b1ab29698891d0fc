import random

import pytest

from suchas import SuchasError
from suchas.regex.explanation import explain_rule
from suchas.regex.rule import Kind, RegexRule
from tests.regex.random_patterns import random_pattern


@pytest.mark.parametrize(
    ("pattern", "meanings"),
    [
        (r"(?<=port )\d+", ['only after the text "port "', "one or more digits"]),
        (r"\b[A-Z]{2,3}+", ["the edge of a word", "2 to 3 capitals A-Z, giving none back"]),
        (
            r"id=(\S)",
            ['the text "id="', "the value starts here", "a non-space character", "the value ends here"],
        ),
        (r"(?:\.\d){3}", ['exactly 3 times (".", then a digit)']),
        (
            r'[^"]*?(?!kg|lb)',
            [
                "zero or more characters other than a double quote, as few as will do",
                'not before (either the text "kg" or the text "lb")',
            ],
        ),
        (r"\u00a0?", ["optionally U+00A0 no-break space"]),
    ],
)
def test_each_piece_is_put_in_words(pattern, meanings):
    (branch,) = explain_rule(RegexRule((pattern,)))
    assert [piece.meaning for piece in branch.pieces] == meanings


def test_the_pieces_add_up_to_the_pattern():
    rng = random.Random(3)
    rule = RegexRule.of(random_pattern(rng) for _ in range(300))
    for pattern, branch in zip(rule.patterns, explain_rule(rule), strict=True):
        assert "".join(piece.code for piece in branch.pieces) == branch.code == pattern.removeprefix("(?m)")
        assert all(piece.meaning.isprintable() for piece in branch.pieces)


def pieces_of(rule):
    return [(piece.code, piece.meaning) for piece in explain_rule(rule)[0].pieces]


def test_a_kind_is_named_and_not_spelt_out():
    date = Kind(r"\d\d? (?i:may|mar) \d{4}", "a date such as 3 May 2027")
    rule = RegexRule((rf"due ({date.regex})(?! or {date.regex})",), kinds=(date,))
    assert pieces_of(rule)[2] == (date.regex, date.meaning)
    assert pieces_of(rule)[4][1] == 'not before (the text " or ", then a date such as 3 May 2027)'


def test_a_written_regex_is_explained_in_its_own_terms():
    assert pieces_of(RegexRule.written(r"(?i)^(\d) ?kg\B(?P<x>\d)$", "x")) == [
        ("^", "the start of the text"),
        (r"\d", "a digit"),
        (" ?", "optionally a space"),
        ("(?i:kg)", 'the text "kg" in capitals or not'),
        (r"\B", "not at the edge of a word"),
        ("(", "the value starts here"),
        (r"\d", "a digit"),
        (")", "the value ends here"),
        ("$", "the end of the text, or a line break that ends it"),
    ]


def test_ignored_case_is_said_and_not_spelt_out():
    assert pieces_of(RegexRule((r"(?i)[a-z]+[^k]",))) == [
        ("(?i:[a-z])+", "one or more letters a-z in capitals or not"),
        ("(?i:[^k])", 'any character but "k" in capitals or not'),
    ]


def test_a_backreference_is_refused_with_the_reason():
    with pytest.raises(SuchasError, match="has a backreference"):
        explain_rule(RegexRule((r"(a)\1",)))
