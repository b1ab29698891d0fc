"""What exports look like, and what a refusal says."""

import pytest

from suchas import SuchasError
from suchas.regex.export import export_regex, export_row
from suchas.regex.rule import RegexRule


@pytest.mark.parametrize(
    ("patterns", "target", "regex"),
    [
        ([r"\b\d{5}\b"], "python", r"\b\d{5}\b"),
        ([r"a=(\d+)", r"b: (\d+)"], "python", r"(?:a=|b: )(\d+)"),
        ([r"a=(\d+)", r"#\w+"], "python", r"a=(?P<value1>\d+)|(?P<value2>#\w+)"),
        ([r" for (\w+) "], "python", r"[ ]for (\w+)[ ]"),
        ([r"\d*"], "python", r"\d+"),
        ([r"a *= *([a-z]+);"], "pcre", r"(*UTF)a *= *\K[a-z]+(?=;)"),
        ([r"^[a-z]+"], "java", r"(?dm)^[a-z]+"),
        ([r"[a-z]++/"], "javascript", r"[a-z]+\/"),
        ([r'(?<=href=")[^"]+'], "dotnet", r'(?<=href=")[^"]+'),
        ([r"(?<=port )\d+"], "re2", r"port (\p{Nd}+)"),
        ([r"\b\w+\b"], "rust", r"[\p{L}\p{N}_]+"),
        ([r"\b\d{5}"], "rust", r"(?:\A|[^\p{L}\p{N}_])(\d{5})"),
    ],
)
def test_an_export_is_short(patterns, target, regex):
    assert export_regex(RegexRule.by_lines(patterns), target).pattern == regex


@pytest.mark.parametrize(
    ("pattern", "target", "reason"),
    [
        (r"(?<=,)a(?=,)", "re2", "In ',a,a,' the rule finds 'a' at 1 and 'a' at 3, but"),
        (r"\b-?\d+\b", "re2", "In 'x-1' the rule finds '-1' at 1"),
        (r"\w++\d", "rust", "no possessive repeat"),
        (r"a(?!bc)\w+", "rust", "In 'abc' the rule finds nothing, but"),
        (r"(?:a{50}b){50}", "re2", "counts only to 1000"),
        (r"\w{1,300}", "rust", "times the size that this engine takes"),
        (r"a\d{1,3000}b", "rust", "to 3000 copies"),
        (r"(?:a??)*b", "java", "repeats what may be empty"),
    ],
)
def test_a_refusal_gives_its_reason(pattern, target, reason):
    rule = RegexRule((pattern,))
    with pytest.raises(SuchasError, match=reason):
        export_regex(rule, target)


def test_a_group_that_has_to_stay_optional_is_noted():
    assert "Skip a match whose group is empty" in export_regex(RegexRule(('"([^"]*)"',)), "python").notes[-1]


@pytest.mark.parametrize(
    ("target", "regex"),
    [
        ("python", r"(?m)^(?P<log_level>[A-Z]+)(?: (?P<code>[0-9]+))?(?=;)"),
        ("pcre", r"(*UTF)(*LF)(?m)^(?<log_level>[A-Z]+)(?: (?<code>[0-9]+))?(?=;)"),
        ("java", r"(?dm)^(?<logLevel>[A-Z]+)(?: (?<code>[0-9]+))?(?=;)"),
        ("rust", r"(?m)^(?P<log_level>[A-Z]+)(?: (?P<code>[0-9]+))?;"),
    ],
)
def test_a_row_keeps_the_names_of_its_groups(target, regex):
    assert export_row(r"(?m)^(?P<log_level>[A-Z]+)(?: (?P<code>[0-9]+))?(?=;)", target).pattern == regex


@pytest.mark.parametrize("target", ["python", "pcre", "java", "javascript", "re2", "rust"])
@pytest.mark.parametrize(
    ("pattern", "longest"), [(r"\bport (\d+)", 80), (r"\bfor ([\w.-]+)", 320), (r"by ([^\W\d_]+)", 480)]
)
def test_the_marks_of_a_word_take_little_room(pattern, longest, target):
    assert len(export_regex(RegexRule((pattern,), natural=True), target).pattern) <= longest


def test_a_refusal_names_a_learned_regex_that_is_right_for_ascii():
    with pytest.raises(SuchasError, match=r"In printable ASCII text, ,\(A\)\\b finds the same"):
        export_regex(RegexRule((r",(A)\b",), natural=True), "re2")
