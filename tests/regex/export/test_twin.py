import pytest

from suchas.regex.export import is_exportable
from suchas.regex.export.twin import portable_twin
from suchas.regex.rule import RegexRule


@pytest.mark.parametrize(
    ("patterns", "text"),
    [
        ([r"(?<!\S)[a-z]+://\S+\b"], "see http://example.org/a, or ftp://example.org."),
        ([r'(?<=href=")[^"]+'], '<a href="/a"><a href="/b">'),
        ([r"\b\d{3}-\d{4}\b", r"(?<!\d)\d{3}\.\d{4}\b"], "call 555-0100 or 555.0199 today. " * 5),
    ],
)
def test_a_twin_exports_and_finds_the_same(patterns, text):
    rule = RegexRule(tuple(patterns))
    twin = portable_twin(rule, [text])
    assert not is_exportable(rule, "re2")
    assert is_exportable(twin, "re2")
    assert twin.values(text) == rule.values(text) != []


@pytest.mark.parametrize("pattern", [r"(?<=box )\d+", r"\b\d{5}\b", r"\bINV-\d{4}\b"])
def test_a_rule_stays_if_it_exports_already_or_needs_its_guards(pattern):
    rule = RegexRule((pattern,))
    assert portable_twin(rule, ["box 12345, INV-2041"]) is rule


@pytest.mark.parametrize(
    ("pattern", "twin"),
    [
        (r"\b\d+ [A-Z][a-z]+ \d{4}\b", r"\b\d+ [A-Z][a-z]+ \d{4}"),
        (r"on ([\w ]{1,500})", r"on ([\w ]{1,180})"),
    ],
)
def test_a_twin_changes_little(pattern, twin):
    assert portable_twin(RegexRule((pattern,)), ["due on 3 May 2027. " * 10]).patterns == (twin,)


def test_a_guard_stays_where_few_values_speak_against_it():
    rule = RegexRule((r"\b\d+ [A-Z][a-z]+ \d{4}\b",))
    assert portable_twin(rule, ["due on 3 May 2027."]) is rule
