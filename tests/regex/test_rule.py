"""Any regex that `re` accepts is a rule, and means what `re` means by it."""

import random
import re

import msgspec
import pytest

import suchas
from suchas import SuchasError
from suchas.regex.rule import RegexRule
from tests.regex.random_patterns import random_regex, short_texts


def values_by_re(regex, text):
    def value(found):
        if "x" in found.re.groupindex:
            return found["x"]
        return next((group for group in found.groups() if group is not None), found[0])

    return list(filter(None, map(value, re.finditer(regex, text))))


def test_random_regexes_mean_what_re_means(seed=1, count=400):
    rng = random.Random(seed)
    for _ in range(count):
        regex, texts = random_regex(rng), short_texts(rng)
        rule, expected = RegexRule.written(regex, "x"), [values_by_re(regex, text) for text in texts]
        assert list(map(rule.values, texts)) == expected, (regex, texts)
        assert [[text[start:end] for start, end in rule.spans(text)] for text in texts] == expected, regex
        lines = [line for text in texts for line in text.split("\n") if line.isascii()]
        assert rule.values_of_each(lines, True) == [values_by_re(regex, line) for line in lines], regex


@pytest.mark.parametrize(
    ("regex", "text", "values"),
    [
        (r"\d+$", "1\n2\n", ["2"]),
        (r"(?i)total: (\d+)", "TOTAL: 4", ["4"]),
        (r"(\w+)=(?P<x>\d+)", "a=1", ["1"]),
        (r"(\w)(?:=(?P<x>\d))?", "a b=1", ["1"]),
        (r"'(\w+)'|<(\w+)>|#\w", "'a' <b> #c", ["a", "b", "#c"]),
        (r"""(['"])(?P<x>.*?)\1""", """ "it's" 'b' """, ["it's", "b"]),
        (r"""=(['"]?)(?P<x>\w+)\1;""", """='a'; =b; ="c'; ="d";""", ["a", "b", "d"]),
        (r"(?:([/-])\d)+\1", "/1-2- /1/", ["-", "/"]),
        (r"()(?P<x>\d)", "1", ["1"]),
        (r"(<)?(?P<x>\d)(?(1)>|;)", "<1> 2; 3>", ["1", "2"]),
        ("(?x) (\\d+) # [ a count\n \\s kg | [|]", "4 kg |", ["4", "|"]),
        ("(?:" * 80 + "a+" + ")" * 80, "aa", ["aa"]),
    ],
)
def test_usual_and_unusual_syntax(regex, text, values):
    assert RegexRule.written(regex, "x").values(text) == values


@pytest.mark.parametrize("second", [r"(?i)(B)\1", r"(?i)(B)b"])
def test_each_pattern_has_its_own_flags_and_groups(second):
    rule = RegexRule((r"a(\w)", second))
    assert list(rule.branches("abb bb Ac")) == [(1, 2, 0), (4, 5, 1)]


def test_a_broken_regex_is_refused_with_the_reason():
    with pytest.raises(SuchasError, match=r"\[a is not a valid regex: unterminated character set"):
        RegexRule.written("[a", "x")


def test_patterns_are_shown_as_written():
    assert str(RegexRule(("(?m)^a", r"(?i:Jan|Jul) (\d)"))) == r"(?m)(^a)|(?i:Jan|Jul) (\d)"
    assert str(RegexRule(("(?m)^a", "b$", "(?i)c"))) == "(?m:^a)|b$|(?i:c)"


def test_by_lines_marks_only_patterns_that_need_it():
    assert RegexRule.by_lines([r"^a", r"[^$]\$"]).patterns == ("(?m)^a", r"[^$]\$")


@pytest.mark.parametrize(
    ("regex", "caution"),
    [
        (r"ERROR (.+?) \(code", None),
        (r"(\w+ ?)+;", "suchas runs it in linear time"),
        (r"(?:\w*\s*)*;", "tries a stretch over and over"),
        (r"""(['"])(?P<x>.*?)\1""", None),
        (r"(\w+) \1", "refers back"),
    ],
)
def test_a_regex_that_may_be_slow_says_so(regex, caution):
    found = RegexRule.written(regex, "x").caution
    assert found is None if caution is None else caution in found


@pytest.mark.parametrize(
    ("regex", "text", "values"),
    [
        (r"name: (\w+)", "name: हिन्दी, name:\xa0Jose\u0301.", ["हिन्दी", "Jose\u0301"]),
        (r"\b\w+\b", "हिन्दी। தமிழ் น้ำ฿ مُحَمَّد، မြန်မာ။", ["हिन्दी", "தமிழ்", "น้ำ", "مُحَمَّد", "မြန်မာ"]),
        (r"\bम\b", "राम में म", ["म"]),
        (r"\b[a-z]+\b", "cafe\u0301s bar", ["bar"]),
        (r"[^\W\d_]+", "น้ำ1", ["น้ำ"]),
        (r"[\W_]+", "e\u0301_!", ["_!"]),
        (r"\b\d+ m\b", "20\u202fm, 20 minutes, 20 m², ☎️5 m", ["20\u202fm", "5 m"]),
        (r"[^ ]+", "a\xa0b", ["a", "b"]),
        (r"(?m)= (.+)$", "a = 1\r\nb = 2\r\n", ["1", "2"]),
        (r"(?m)([^,\n]+)$", "a,b\r\nc,d\r", ["b", "d"]),
        (r"\d+$", "1\r\n2\r\n", ["2"]),
        (r"(?m)([^/\n]+)\s*$", "a/b\r\n\r\nc/d\r\n", ["b", "d"]),
        (r"(?m)^(.+)\s*$", "a\r\r\nb\r\n", ["a", "b"]),
    ],
)
def test_the_natural_reading(regex, text, values):
    assert RegexRule((regex,), natural=True).values(text) == values != RegexRule((regex,)).values(text)


def test_an_edited_rule_loses_the_natural_reading():
    saved = msgspec.json.encode(RegexRule(("a b",), natural=True))
    assert msgspec.json.decode(saved, type=RegexRule).values("a\xa0b") == ["a\xa0b"]
    assert msgspec.json.decode(saved.replace(b"a b", b"a c"), type=RegexRule).values("a\xa0c a c") == ["a c"]


def test_an_edited_rule_file_opens_and_says_if_it_may_be_slow(tmp_path, caplog):
    path = tmp_path / "rule.json"
    suchas.learn([suchas.Example(f"took {ms} ms", {"ms": ms}) for ms in ("12", "845")]).save(path)
    suchas.load(path)
    assert not caplog.text
    saved = msgspec.json.decode(path.read_bytes())
    saved["rule"]["fields"]["ms"]["patterns"] = [r"(?i)(t)ook (?P<ms>\d+) \1"]
    path.write_bytes(msgspec.json.encode(saved))
    assert suchas.load(path).values("TOOK 7 T") == {"ms": ["7"]}
    assert "ms: The regex refers back to a group" in caplog.text


@pytest.mark.parametrize("natural", [False, True])
def test_many_lines_give_what_each_gives(natural):
    rule = RegexRule((r"(?m)n: (\w*.*)$",), natural)
    for lines in (["n: a", "n: ", "n: b\r", "n:\xa0e\u0301"], ["n: é\r", "n:\xa0c", "n: d"]):
        assert rule.values_of_each(lines, True) == list(map(rule.values, lines))


def test_a_run_that_opens_a_regex_gives_what_re_does():
    rng = random.Random(1)
    openings = [r"\w+", r"(\d+)", r"([^,\n]+)", "(?P<x>a+)b?", r"(?m)[^,\n]+"]
    items = ["a", ",", r"\s*", "$", r"\b", "(?=a)", "(?!1)", "(?<=aa)", "a*", "(?:,|$)", r"\w{2}"]
    for _ in range(300):
        regex = rng.choice(openings) + "".join(rng.choices(items, k=2))
        rule = RegexRule.written(regex, "x")
        for text in ("".join(rng.choices("aaa1,b \n", k=10)) for _ in range(20)):
            assert rule.values(text) == values_by_re(regex, text), (regex, text)
