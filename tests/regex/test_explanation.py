import random

import pytest

from suchas.regex.explanation import explain_rule
from suchas.regex.rule import RegexRule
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
        assert "".join(piece.code for piece in branch.pieces) == branch.code == pattern
        assert all(piece.meaning.isprintable() for piece in branch.pieces)
