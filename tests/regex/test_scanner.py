"""The form of a rule that is run gives exactly the values of the regex that is shown."""

import random
import re

import pytest

from suchas.records.rule import RecordRule
from suchas.regex.ast import Capture, Look, concat, literal
from suchas.regex.rule import RegexRule
from suchas.regex.scanner import Scanner
from suchas.text.engine import TextEngine
from tests.regex.random_patterns import random_consuming_node, random_node, random_pattern, random_text

CONTEXTS = ["a", "ab", "a ", "-", "b-", "1.", "aa", " a ", "é"]
LOOKS_BEFORE = [
    "",
    "",
    "^",
    r"\b",
    r"(?<![\w.])",
    "(?<=a)",
    "(?<=ab)",
    "(?<=b-)",
    "(?:(?<=a )|(?<=-))",
    "a *",
]
PIECES = [
    r"\d+",
    r"\w+",
    r"\S+",
    r"\S+?",
    ".+",
    "-?",
    "-?+",
    "[ab]{1,2}",
    r"\.",
    "a",
    "b-",
    r"\s",
    "(?:1|b-)+",
    "(?:-1*){2}",
    "1*",
]
LOOKS_AFTER = ["", "", "$", r"\b", "(?=-)", "(?=b-)", "(?!a)"]


def shown_spans(rule, text):
    spans = (found.span(found.lastindex or 0) for found in re.finditer(str(rule), text))
    return [(start, end) for start, end in spans if start < end]


def wild_rule(rng):
    def after_context():
        value = random_consuming_node(rng, 2)
        body = value if rng.random() < 0.8 else concat([random_node(rng, 1), Capture(value)])
        return concat([Look(literal(rng.choice(CONTEXTS)), behind=True), body])

    make = rng.choice([after_context, lambda: random_pattern(rng)])
    return RegexRule.of([make() for _ in range(rng.choice([1, 1, 2, 3]))])


def likely_rule(rng):
    def pattern():
        before, value = rng.choice(LOOKS_BEFORE), "".join(rng.choices(PIECES, k=rng.randint(1, 3)))
        return before + (f"({value})" if before.endswith("*") else value) + rng.choice(LOOKS_AFTER)

    return RegexRule.by_lines(pattern() for _ in range(rng.choice([1, 1, 2, 3])))


def texts(rng):
    """Few characters make values that touch and overlap their contexts."""
    alphabets = ["ab-", "ab1 -.", "a1 .\x1c\n", "abé٣- "]
    return [random_text(rng), *("".join(rng.choices(some, k=rng.randint(0, 24))) for some in alphabets * 3)]


@pytest.mark.parametrize("make_rule", [wild_rule, likely_rule])
def test_every_way_to_run_a_rule_agrees_with_its_regex(make_rule):
    rng = random.Random(0)
    for _ in range(200):
        rule, documents = make_rule(rng), texts(rng)
        for text in documents:
            spans = shown_spans(rule, text)
            assert list(rule.spans(text)) == spans, (rule, text)
            assert rule.values(text) == [text[start:end] for start, end in spans], (rule, text)
        each = TextEngine(RecordRule(fields={"x": rule})).values_of_each(documents, are_lines=False)
        assert each == {"x": list(map(rule.values, documents))}, (rule, documents)
        lines = "\n".join(documents).split("\n")
        for some in (lines, [line for line in lines if not line.isascii()], lines[:3] + [""] * 9):
            expected = [[line[start:end] for start, end in shown_spans(rule, line)] for line in some]
            assert TextEngine(RecordRule(fields={"x": rule})).values_of_each(some, are_lines=True) == {
                "x": expected
            }, (
                rule,
                some,
            )


@pytest.mark.parametrize(
    ("pattern", "opening"),
    [
        (r"(?<=port )\d+", "[0-9](?<="),
        (r"(?<![\w.])\d+\.\d+", "[0-9](?<!"),
        (r"\bid +(\d+)", "i(?<="),
    ],
)
def test_usual_rules_open_with_something_to_skip_to(pattern, opening):
    assert Scanner(RegexRule((pattern,)).trees, is_ascii=True).regex.pattern.startswith(opening)


def test_a_value_may_be_the_context_of_the_next():
    assert RegexRule((r"(?<=for )\w+",)).values("for for ann") == ["for", "ann"]


def test_a_rule_without_patterns_finds_nothing():
    assert TextEngine(RecordRule(fields={"x": RegexRule(())})).values_of_each(["a", "é"], are_lines=True) == {
        "x": [[], []]
    }
