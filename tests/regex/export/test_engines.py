"""Every export, run in its real engine, against what the rule itself extracts."""

import random
from bisect import bisect

import pytest

from suchas.errors import SuchasError
from suchas.regex.export import export_regex, export_row
from suchas.regex.rule import RegexRule
from tests.regex.export.engines import ENGINES
from tests.regex.random_patterns import random_node, random_pattern, random_text

EVERYWHERE = [
    [r"(?<=port )\d+"],
    [r"\b\d{5}"],
    [r"\d{5}\b"],
    [r"\b\w+\b"],
    [r"timeout *= *(\d+)"],
    [r"(?<![\w.])\d+(?:\.\d+){3}"],
    [r'href="([^"]*)"'],
    [r"^.+?(?= \()"],
    [r"(?<= )\d{5}(?=\r?$)"],
    [r"[@#]\w+", r"https?://\S+"],
    [r"port (\d+)", r"[@#]\w+"],
    [r"(?<!book)title=(\d+)$"],
    [r"(?:\d{1,3}+\.?+)++"],
    [r"\d*+[a-z]*+"],
    [r"[^\W\d_]+"],
    [r"[^\S\n]+"],
    [r"[\W_]{2}"],
    [r"\A.{3}", r".{3}\Z"],
    [r"\n^"],
    [r"(?:a?b?)+\d"],
    [r"\((.{1,1200}?)\)"],
    [r" for (\w+) "],
    [r"[&~/:.-]+"],
    [r"[:a:]"],
    [r"(?:\d{2,4})+"],
    [r"[😀-🙏]+"],
    [r"\b\d{5}\b"],
    [r"(?<!\d)\d{2}(?!\d)"],
    [r"^(?=.*port).*?(?<![\w-])port +(\d+)"],
    [r"""href="([^"]+)"|title=(\d)"""],
    [r"(?i)PORT (?P<number>\d+)"],
    [],
]
NATURAL = [
    r"(?m)^([^.\r\n]+)(?:\.|\s*$)",
    r"\b\d+\.\d(?![.,]?\w)",
    r"\bport (\w+)",
    r"\b\d{5}\b",
    r"#[^\W\d_]+",
    r"(?:\B-)?\d+ ?[.,]",
    r"(?m)\) (.+)$",
    r"(?m)^\w+ +(\S.*?)(?=\s*$)",
]
WITH_LOOKAROUND = [
    [r'(?<=href=")[^"]+'],
    [r"(?<=a.)\w"],
    [r".\b."],
    [r"\w++\d", r"\d{1,2}+\d"],
    [r"(?:a|ab){2}+"],
    [r"(?:[ab]*?){1,2}+.", r"port (\d{1,2}+)\d"],
]
TEXTS = [
    "from 10.0.0.1 port 22, v1.2.3.4.5 timeout = 30 timeout=4 for bob for al at Ohio 44101",
    "Knots (Hall A) 12345\r\nTides (B) 67890\r\n\r\nlast\rline (C)\n",
    '12345 67890,11111 123456 1.1.1.1 2.2.2.2 port 1port 2 #a#b@c href=""href="href="x" aba abab1',
    "name: हिन्दी। தமிழ்௧ น้ำ฿5 مُحَمَّد، की12345",
    "é12345 12345é e\u030112345 12345² ‿12345 ٣٤٥٦٧ port ٨٠ #naïve #nai\u0308ve #中文 booktitle=1 title=2",
    "http://a\xa0b http://c\x85d http://e\x1cf http://g\ufeffh http://i\u2028j (k) http://l\u180em\x0bn",
    "😀😀😀 𠀀12345 12345𠀀 😀12345😀 port 𝟏𝟐 #𝐀𝐁😀 a😀b 𝟏.2.3.4 a&&b~~c: x😀 (😀)",
]
# Where engines' classes and line ends differ.
AWKWARD = "𝟏𠀀²‿\x85\xa0\x1c\ufeff\u2028"


def is_exportable(rule, target):
    try:
        export_regex(rule, target)
    except SuchasError:
        return False
    return True


def random_rule(rng):
    makers = rng.choices([random_pattern, random_node], weights=[4, 1], k=rng.choice([1, 1, 2]))
    return RegexRule.of(make(rng) for make in makers)


def awkward_text(rng):
    return "".join(rng.choice(AWKWARD) if rng.random() < 0.1 else each for each in random_text(rng))


@pytest.mark.parametrize("target", ["re2", "rust"])
@pytest.mark.parametrize("item", [r"\d", r"\w", r"\W", r"[^\s,]", r"(?:\d+|é\s)"])
def test_the_largest_regex_that_is_exported_is_accepted(target, item):
    def rule(count):
        return RegexRule((f"a{item}{{1,{count}}}b",))

    largest = bisect(range(1, 20_000), False, key=lambda count: not is_exportable(rule(count), target))
    assert largest > 150
    assert ENGINES[target]([(export_regex(rule(largest), target).pattern, ["b"])]) == [[[]]]


@pytest.mark.parametrize("target", ENGINES)
def test_an_export_extracts_what_the_rule_does(target):
    rng = random.Random(target)
    texts = [*TEXTS, *(awkward_text(rng) for _ in range(25))]
    realistic = EVERYWHERE if target in ("re2", "rust") else EVERYWHERE + WITH_LOOKAROUND
    arbitrary = [rule for rule in (random_rule(rng) for _ in range(40)) if is_exportable(rule, target)]
    assert len(arbitrary) >= 15
    learned = [RegexRule((pattern,), natural=True) for pattern in NATURAL]
    rules = [*map(RegexRule.by_lines, realistic), *learned, RegexRule((r"^(\w+)(?: |$).*",)), *arbitrary]
    regexes = [export_regex(rule, target).pattern for rule in rules]

    answers = ENGINES[target]([(regex, texts) for regex in regexes])

    for rule, regex, answer in zip(rules, regexes, answers, strict=True):
        answer = [list(filter(None, values)) for values in answer] if regex.endswith("()") else answer
        assert answer == [rule.values(text) for text in texts], f"{rule} as {regex}"


def test_a_row_gives_its_fields_in_polars_and_duckdb():
    polars, duckdb = pytest.importorskip("polars"), pytest.importorskip("duckdb")
    row = r"(?m)^(?P<level>\w+) (?P<source>.*?):(?: |$)(?P<message>.*)"
    lines = ["INFO a:b: c", "ERRÉUR x:"]
    expected = [
        {"level": "INFO", "source": "a:b", "message": "c"},
        {"level": "ERRÉUR", "source": "x", "message": ""},
    ]
    assert polars.Series(lines).str.extract_groups(export_row(row, "rust").pattern).to_list() == expected
    query = "SELECT regexp_extract(line, ?, ['level', 'source', 'message']) FROM unnest(?) AS log(line)"
    found = duckdb.execute(query, [export_row(row, "re2").pattern, lines]).fetchall()
    assert [fields for (fields,) in found] == expected
