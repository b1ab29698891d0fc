"""Rows, with rules that are given, so that only the grouping is under test."""

import random
import re
from types import SimpleNamespace

import pytest

from suchas import Example
from suchas.labels import Labelled
from suchas.matches import Match, Trace
from suchas.records.learner import learn_layout
from suchas.records.rows import record_of, rows_of
from suchas.regex.rule import RegexRule
from suchas.text.engine import TextRegion
from suchas.training import ResolvedExample

FIELDS = "abcdhst"
RULES = {field: RegexRule((rf"{field}\d+",)) for field in FIELDS}


def text_traces(text):
    return TextRegion(text).traces(RULES)


def resolved(example):
    """A sketch is no document, so its labels are not looked for."""
    index = SimpleNamespace(document=example.document if example.format == "text" else None)
    labels = {field: Labelled(partial=field in example.partial, index=index) for field in example.fields}
    return ResolvedExample(example.document, index, labels, example.records)


def group(traces, fields, layout):
    return [record_of(row, fields, layout.fields_with("list")) for row in rows_of(traces, layout)]


def page_traces(sketch):
    """In a sketch, brackets are elements, and `a1` is a value of the field `a` in an element of its own."""
    traces, lineage = [], [0]
    for token in re.finditer(r"[()]|\w+", sketch):
        if token[0] == ")":
            lineage.pop()
        elif token[0] == "(":
            lineage.append(token.end())
        else:
            traces.append(Trace(Match(token[0][0], token[0]), 0, (*lineage, token.end())))
    return traces


def rows(document, *examples, records="", format="html", partial=False):
    """The document's rows, as `a1 b1; a2 t1+t2`. The first example's `records` are written alike."""
    traces_of = text_traces if format == "text" else page_traces
    given = [{value[0]: value for value in row.split()} for row in records.split(";") if row]
    traced = [
        (resolved(Example(text, records=[] if n else given, format=format, partial=partial)), traces_of(text))
        for n, text in enumerate(examples or [document])
    ]
    return "; ".join(
        " ".join(cell if isinstance(cell, str) else "+".join(cell) for cell in row.values() if cell)
        for row in group(traces_of(document), FIELDS, learn_layout(traced))
    )


ITEMS = "(a1 b1 c1) (a2 b2 c2) (a3 b3 c3)"
RUNS = "a1 b1 c1 a2 b2 c2 a3 b3 c3"


@pytest.mark.parametrize(
    ("example", "page", "expected"),
    [
        (ITEMS, "(a1 c1) (b2 c2) (a3 b3) (c4)", "a1 c1; b2 c2; a3 b3; c4"),
        (ITEMS, "(a1 b1) (a2) (b3)", "a1 b1; a2; b3"),
        (ITEMS, "(c1 a1 b1) ((b2) (a2 c2))", "a1 b1 c1; a2 b2 c2"),
        (ITEMS, "((a1 b1) (a2 b2)) ((a3 b3))", "a1 b1; a2 b2; a3 b3"),
        (ITEMS, "(a1 b1 b9) (a2 b2 c2) (a3 b3)", "a1 b1; a1 b9; a2 b2 c2; a3 b3"),
        (ITEMS, "((a1 b1) (a2)) (b9)", "a1 b1; a2; b9"),
        (ITEMS, "", ""),
        (ITEMS, "(a1 b1 c1 ((a2 b2 ((a3 b3))) (a4))) (a5 b5)", "a1 b1 c1; a2 b2; a3 b3; a4; a5 b5"),
        # Records that span sibling rows.
        (RUNS, "b1 c1 a2 c2 b3 c3 a4 b4", "b1 c1; a2 c2; b3 c3; a4 b4"),
        (RUNS, "a1 b1 c1 b2 c2 b3 c3 b4", "a1 b1 c1; b2 c2; b3 c3; b4"),
        (
            "(a1 b1) (c1 d1) (a2 b2) (c2 d2)",
            "(a1 b1) (a2) (c2 d2) (d3) (a4 b4) (c4)",
            "a1 b1; a2 c2 d2; d3; a4 b4 c4",
        ),
        ("a1 b1 c1 a2 c2 b2 a3 b3 c3", "a1 c1 b1 a2 b2 c2", "a1 b1 c1; a2 b2 c2"),
        ("a1 b1 c1", "a1 b1 a2 b2 c2 b3 c3 a4 b4", "a1 b1; a2 b2 c2; b3 c3; a4 b4"),
        # Fields of the page.
        (f"h1 ({ITEMS})", "h1 ((a1 b1) (a2))", "a1 b1 h1; a2 h1"),
        (f"h1 ({ITEMS})", "(h1 ((a1 b1) (a2 b2))) ((a3 b3))", "a1 b1 h1; a2 b2 h1; a3 b3 h1"),
        (f"h1 ({ITEMS})", "h1", "h1"),
        (f"h1 {RUNS} t1", "h1 a1 b1 a2 t1", "a1 b1 h1 t1; a2 h1 t1"),
        ("h1 ((a1 b1))", "h1 ((a1 b1) (a2 b2)) t1", "a1 b1 h1 t1; a2 b2 h1 t1"),
        ("h1 (a1 a2 a3)", "h1 (a1 a2)", "a1 h1; a2 h1"),
        # Fields of a section.
        (
            f"h1 (s1 ({ITEMS})) (s2 ({ITEMS}))",
            "h1 (s1 ((a1 b1))) (s2) (((a2 b2) (a3))) (s4 ((a4) (a5)))",
            "a1 b1 h1 s1; h1 s2; a2 b2 h1; a3 h1; a4 h1 s4; a5 h1 s4",
        ),
        (
            f"s1 ({ITEMS}) s2 ({ITEMS})",
            "s1 ((a1 b1)) s2 s3 ((a2 b2) (a3))",
            "a1 b1 s1; s2; a2 b2 s3; a3 s3",
        ),
        ("s1 (a1 b1) (a2 b2) s2 (a3 b3)", "s1 (a1 b1) s2 (a2 b2) (b3)", "a1 b1 s1; a2 b2 s2; b3 s2"),
        (f"s1 {RUNS} s2 {RUNS}", "s1 a1 b1 s2 a2 b2 a3", "a1 b1 s1; a2 b2 s2; a3 s2"),
        (f"({ITEMS}) t1 ({ITEMS}) t2", "((a1) (a2)) t1 ((a3) (a4)) t2", "a1 t1; a2 t1; a3 t2; a4 t2"),
        (
            f"h1 s1 {ITEMS} s2 {ITEMS} h2 s3 {ITEMS}",
            "h1 s1 (a1 b1) s2 (a2 b2) h2 (a3 b3)",
            "a1 b1 h1 s1; a2 b2 h1 s2; a3 b3 h2",
        ),
        # A page about one thing.
        ("a1 (b1 c1)", "(c1) (b1 (a1))", "a1 b1 c1"),
        ("a1 b1 (t1 t2) c1", "a1 (t1 t2 t3) c1", "a1 c1 t1+t2+t3"),
        ("h1 (a1 a2 a3) (b1 b2)", "h1 (a1 a2) (b1 b2)", "a1+a2 b1+b2 h1"),
        ("h1 a1 (b1 b2) a2", "h1 a1 (b1 b2 b3) a2", "a1+a2 b1+b2+b3 h1"),
        ("a1 b1 (t1 t2) c1", "(a1 t1) (b1 t2) c1", "a1 b1 c1 t1+t2"),
        # A list in each record.
        ("(a1 b1 (t1 t2)) (a2 b2 (t3))", "(a1 b1) (a2 (t1 t2)) (a3 b3 (t3))", "a1 b1; a2 t1+t2; a3 b3 t3"),
        ("(a1 t1 t2 b1) (a2 t3 b2)", "(a1 t1 t2) (t3 b2) (a3 b3 t4)", "a1 t1+t2; b2 t3; a3 b3 t4"),
        ("a1 b1 t1 t2 a2 b2 t3", "a1 b1 t1 a2 t2 t3 a3 b3", "a1 b1 t1; a2 t2+t3; a3 b3"),
        # Lists side by side.
        ("(a1 a2 a3) (b1 b2 b3)", "(a1 a2) (b1 b2)", "a1 b1; a2 b2"),
        ("(a1 a2 a3) (b1 b2 b3)", "(a1 a2 a3) (b1 b2)", "a1; a2; a3; b1; b2"),
        ("(a1 a2 a3) (b1 b2)", "(a1 a2) (b1 b2)", "a1; a2; b1; b2"),
    ],
)
def test_pages_from_fields_alone(example, page, expected):
    assert rows(page, example) == expected


@pytest.mark.parametrize(
    ("example", "records", "page", "expected"),
    [
        ("b1 c1 a2 b2 c2 a3 b3", "b1 c1; a2 b2 c2; a3 b3", "a1 b1 c1 a2 b2", "a1 b1 c1; a2 b2"),
        ("a1 b1 b2 b3 b4", "a1 b1; b2; b3; b4", "a1 b1 b2 b3", "a1 b1; b2; b3"),
        ("(s1 a1) (a2) (s2 a3)", "s1 a1; s1 a2; s2 a3", "(s1 a1) (s2 a2) (a3)", "a1 s1; a2 s2; a3 s2"),
        ("(h1 a1 b1) (a2 b2)", "a1 b1; a2 b2", "(h1 a1 b1) (a2) (a3)", "a1 b1 h1; a2 h1; a3 h1"),
        (
            "(a1 b1 (t1 t2)) (a2 b2 (t3))",
            "a1 b1 t1; a1 b1 t2; a2 b2 t3",
            "(a1 b1 (t1 t2))",
            "a1 b1 t1; a1 b1 t2",
        ),
        ("(a1 (t1 t2)) (a2 (t3))", "a1; a2", "(a1 (t1)) (a2 (t2 t3))", "a1 t1; a2 t2+t3"),
        ("a1 (t1 t2)", "a1", "a1 (t1 t2 t3)", "a1 t1+t2+t3"),
    ],
)
def test_records_settle_what_structure_leaves_open(example, records, page, expected):
    assert rows(page, example, records=records) == expected


def test_partial_records_do_not_hide_a_section():
    page = "s1 (a1 b1) (a2 b2) s2 (a3 b3) (a4 b4)"
    assert rows(page, records="s1 a1 b1; s2 a3 b3", partial=True) == "a1 b1 s1; a2 b2 s1; a3 b3 s2; a4 b4 s2"


@pytest.mark.parametrize(
    ("examples", "text", "expected"),
    [
        (["a1 b1 c1", "b2 c2"], "a1\nb2 c2\nnothing\n\nc3\r\na4 b4", "a1; b2 c2; c3; a4 b4"),
        (["a1", "b1\n"], "a1\nb2\nb3\nb4", "a1; b2; b3; b4"),
        (["a1 b1 c1", "a2 b2"], "Hello\n\nb1 a1\n\nc1", "a1 b1 c1"),
        (["a1 b1 c1", "a2 b2"], "a1 b1\nc1\na2", "a1 b1; c1; a2"),
        (["a1 b1"], "nothing", ""),
        (["a1\nb1\n-----\na2\nb2"], "a1\n-----\nb2\r\n=====\r\na3\nb3", "a1; b2; a3 b3"),
        (["a1 b1"], "a1 b1 a2 b2\nb3", "a1 b1; a2 b2; b3"),
        (["a1 b1"], "a1 b1 b2\nb3", "a1 b1; a1 b2; b3"),
        (["a1 t1 t2", "a2 t3"], "a1 t1\na2 t2 t3\nt4", "a1 t1; a2 t2+t3; t4"),
        (["s1 s2 s3 t1 t2"], "t1 s1 t2\ns2 s3", "s1 t1+t2; s2+s3"),
        (["a1\nb1\nc1"], "a1\nb1\n\nc2\n\nb3\na3\nc3", "a1 b1; c2; a3 b3 c3"),
        (["a1\n\nb1\n\nc1"], "a1\n\nc1\nb1", "a1 b1 c1"),
        (["a1\nb1\n\na2\nb2"], "a1\n\nb2", "a1; b2"),
        (["a1\nb1\nc1\na2\nb2\nc2"], "b1\nc1\na2\nc2\nb3\nc3", "b1 c1; a2 c2; b3 c3"),
        (["h1\n\na1\nb1\n\na2\nb2"], "h1\n\na1\n\nb2", "a1 h1; b2 h1"),
        (["s1\na1 b1\na2 b2\ns2\na3 b3"], "s1\na1\nb2\n\ns2\na3 b3", "a1 s1; b2 s1; a3 b3 s2"),
    ],
)
def test_text_from_fields_alone(examples, text, expected):
    assert rows(text, *examples, format="text") == expected


def test_records_keep_lines_of_different_kinds_apart():
    assert rows("a1\nb2\nb3", "a1\nb2\na3\nb4", records="a1; b2; a3; b4", format="text") == "a1; b2; b3"


def random_sketch(chance):
    tokens, depth = [], 0
    for number in range(chance.randrange(30)):
        token = chance.choice(["(", "(", ")", ")", *(f"{field}{number}" for field in "aabbcht")])
        if depth or token != ")":
            depth += {"(": 1, ")": -1}.get(token, 0)
            tokens.append(token)
    return " ".join(tokens)


@pytest.mark.parametrize("format", ["html", "text"])
def test_no_value_is_ever_lost(format):
    chance = random.Random(0)
    for _ in range(400):
        example, page = (random_sketch(chance).replace(")", ")\n") for _ in range(2))
        found = rows(page, example, format=format)
        assert set(re.findall(r"\w+", found)) == set(re.findall(r"\w+", page)), (example, page)


def test_regions_nest_deeper_than_the_stack():
    page = "".join(f"(a{n} b{n} " for n in range(1200))
    assert rows(page, ITEMS) == "; ".join(f"a{n} b{n}" for n in range(1200))


@pytest.mark.parametrize(
    "sketch", ["h1\n{rows}t1", "{rows}s1\n{rows}", "{paragraphs}", "{runs}", "{left}{right}"]
)
def test_the_ends_of_a_long_text_give_the_layout_of_the_whole(sketch, monkeypatch):
    units = {
        "rows": "a# b# c#\n",
        "paragraphs": "a#\nb#\nc#\n\n",
        "runs": "a#\nb#\nc#\n",
        "left": "a#\n",
        "right": "b#\n",
    }
    text = sketch.format_map(
        {name: "".join(unit.replace("#", str(n)) for n in range(120)) for name, unit in units.items()}
    )
    traced = [(resolved(Example(text)), text_traces(text))]
    whole = learn_layout(traced)
    monkeypatch.setattr("suchas.records.learner._MATCHES_AT_AN_END", 20)
    assert learn_layout(traced) == whole
