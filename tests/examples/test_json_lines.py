import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas import Example, SuchasError, read_examples
from suchas.examples.writer import write_examples
from suchas.labels import Value
from tests.examples.samples import SEEDED, checked, labels, pins, read, written

BAY = {"text": "Bay 12", "spans": [{"start": 4, "end": 6, "label": "bay"}]}


def test_spans_label_every_field_of_their_file_and_fields_only_those_named(tmp_path):
    examples = read(
        tmp_path / "a.jsonl", [BAY, {"text": "Gate B", "fields": {"gate": "B"}}, {"text": "x", "spans": []}]
    )
    assert labels(examples) == [{"bay": ["12"], "gate": []}, {"gate": ["B"]}, {"bay": [], "gate": []}]


def test_a_file_with_no_span_at_all_says_that_nothing_is_wanted(tmp_path):
    nothing = read_examples(written(tmp_path / "b.jsonl", [{"text": "x", "spans": []}]))
    assert labels(checked([Example("Gate B", {"gate": "B"}), *nothing]))[1] == {"gate": []}


@pytest.mark.parametrize(
    ("line", "format"),
    [
        ({"text": "<html>4", "fields": {"n": "4"}}, "html"),
        ({"text": " <!DOCTYPE html>4", "fields": {"n": "4"}}, "html"),
        ({"text": "<?xml version='1.0'?><a>4</a>", "fields": {"n": "4"}}, "xml"),
        ({"text": "<b>4</b>", "fields": {"n": "4"}}, "text"),
        ({"text": "<b>4</b>", "fields": {"n": "4"}, "format": "html"}, "html"),
        ({"file": "page.HTM", "fields": {"n": "4"}}, "html"),
        ({"file": "page.HTM", "spans": [{"start": 3, "end": 4, "label": "n"}]}, "text"),
    ],
)
def test_the_format_of_a_document(line, format, tmp_path):
    written(tmp_path / "page.HTM", "<b>4</b>")
    assert read(tmp_path / "a.jsonl", [line])[0].format == format


def test_numbers_stay_as_they_were_written_and_other_keys_are_ignored(tmp_path):
    line = '{"text": "4 at 89.90", "fields": {"n": 4, "fee": [89.90], "x": NaN, "y": ""}, "meta": {}}'
    assert labels(read(tmp_path / "a.jsonl", line)) == [{"n": ["4"], "fee": ["89.90"], "x": [], "y": []}]


@pytest.mark.parametrize("content", [json.dumps([BAY, BAY], indent=1), json.dumps(BAY, indent=1) * 2])
def test_objects_may_span_lines_or_stand_in_an_array(content, tmp_path):
    assert labels(read(tmp_path / "a.json", content)) == [{"bay": ["12"]}] * 2


def test_a_value_that_is_given_in_two_ways_counts_once(tmp_path):
    assert pins(read(tmp_path / "a.jsonl", [BAY | {"fields": {"bay": "12"}}])[0]) == {"bay": [("12", 4)]}
    example = Example("a b c", {"x": ["a", "c"]}, records=[{"x": "a"}, {"x": "b"}])
    assert labels([example]) == [{"x": ["a", "b", "c"]}]


def test_a_record_may_hold_a_list():
    assert labels([Example("a 1 2", records=[{"x": "a", "tags": ["1", "2"]}])]) == [
        {"x": ["a"], "tags": ["1", "2"]}
    ]


def test_partial_applies_to_any_form(tmp_path):
    assert read(tmp_path / "a.jsonl", [BAY], partial=True)[0].labels("bay").partial
    assert read(tmp_path / "a.csv", "text,bay\nBay 12,12", partial=True)[0].labels("bay").partial


def test_checking_changes_none_of_the_callers_examples():
    example = Example("at 3\xa0May", {"day": {"value": "3 May", "start": 3}}, exhaustive=True)
    before = repr(vars(example))
    assert pins(checked([example, Example("x", {"other": "x"})])[0]) == {
        "day": [("3\xa0May", 3)],
        "other": [],
    }
    assert repr(vars(example)) == before


def test_a_file_is_written_as_its_path_from_the_examples(tmp_path):
    page = written(tmp_path / "page.html", "<b>4</b>")
    (tmp_path / "labels").mkdir()
    write_examples([Example(page, {"n": "4"})], tmp_path / "labels/a.jsonl")
    assert json.loads((tmp_path / "labels/a.jsonl").read_text())["file"] == "../page.html"


NAMES = st.sampled_from(["a", "é", "due date"])
STRINGS = st.text('a"\\\n é😀', min_size=1).map(str.strip).filter(bool)
VALUES = st.builds(Value, STRINGS, st.none() | st.integers(0, 9), st.none()) | st.builds(
    Value, STRINGS, st.none(), st.just("//b")
)
FIELDS = st.dictionaries(NAMES, st.lists(VALUES, max_size=3), min_size=1)
EXAMPLES = st.builds(
    Example,
    st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("\r\n\u2028\x85\ud83d")),
    FIELDS,
    records=st.lists(st.dictionaries(NAMES, st.none() | VALUES), max_size=2),
    partial=st.booleans(),
    unwanted=st.none() | FIELDS,
    format=st.sampled_from(["text", "html", "xml"]),
)


@SEEDED
@given(st.lists(EXAMPLES, min_size=1, max_size=3))
def test_written_examples_read_back(tmp_path_factory, examples):
    def content(example):
        return (
            example.document,
            example.format,
            example.fields,
            example.records,
            example.partial,
            example.unwanted,
        )

    path = tmp_path_factory.getbasetemp() / "written.jsonl"
    write_examples(examples, path)
    assert list(map(content, read_examples(path))) == list(map(content, examples))


KEYS = st.sampled_from(
    "text file format fields spans records partial not start end label value xpath answer entities "  # noqa: SIM905
    "data annotations result labels examples string match".split()
)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 5)
    | st.sampled_from(["", "a b", "html", "\0", "\ud83d", 1.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
SOUND = {
    "a.jsonl": json.dumps(BAY | {"fields": {"b": {"value": "Bay", "start": 0}}, "not": {"b": ["12"]}}),
    "a.csv": 'text,n,day\n"a 4.50, 3 May 2027",4.5,03/05/2027\n',
    "a.txt": "a {{n:4}} {\\{ {{m:5}}",
    "b.ann": "T1\tbay 0 3;4 6\tBay 12\n",
}


@SEEDED
@given(
    st.lists(st.dictionaries(KEYS, JSON, max_size=3), max_size=2), st.sampled_from([{}, BAY, {"text": "a b"}])
)
def test_any_json_is_read_or_refused_with_a_message(tmp_path_factory, lines, base):
    with suppress(SuchasError):
        assert read(tmp_path_factory.getbasetemp() / "any.jsonl", [base | line for line in lines])


@pytest.mark.parametrize("name", SOUND)
@SEEDED
@given(start=st.integers(0, 120), length=st.integers(0, 4), noise=st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused_with_a_message(name, tmp_path_factory, start, length, noise):
    folder, content = tmp_path_factory.getbasetemp(), SOUND[name].encode()
    written(folder / "b.txt", "Bay 12")
    start %= len(content)
    with suppress(SuchasError):
        assert read(folder / name, content[:start] + noise + content[start + length :])
