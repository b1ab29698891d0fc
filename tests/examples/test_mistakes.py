"""Each mistake gets a message with its file, its line, its field and the next step."""

import json

import pytest

import suchas
from suchas import Example, SuchasError
from suchas.examples import checks
from suchas.io import documents
from tests.examples.samples import checked, read, written

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def spans(*triples, **more):
    return [
        {"text": "Bay 12 is", "spans": [{"start": s, "end": e, "label": n, **more} for s, e, n in triples]}
    ]


def bay(fields, **more):
    return {"text": "Bay 12 is", "fields": fields, **more}


HTML_TASK = {
    "data": {"html": "<p>a"},
    "annotations": [{"result": [{"value": {"start": "/p", "startOffset": 0, "labels": ["a"]}}]}],
}
MISTAKES = [
    (
        "a.csv",
        "text,fee\nx,\npay £ 4.50 now,£4.50",
        r"a.csv, line 3: The 'fee' value '£4.50' .* nearest text is '£ 4.50'",
    ),
    ("a.csv", "text,n\n1 2,1\n1 2,x\n1 2,2", r"a.csv, line 3: The 'n' value 'x' is not in its document"),
    ("a.csv", "text,n\npage.html,Ridge", r"line 2: .* To name a file, use `file`"),
    ("a.csv", "text,n\n<b>Ridge</b> trail,Ridge trail", r"line 2: .* Set `format`"),
    ("a.csv", "text,n\npay 1,250,250", r"a.csv, line 2: '250' is in column 3, .* put double quotes"),
    ("a.csv", 'text,n\na,a\n"pay 1,1\nb,b', r"a.csv, line 3: A cell opens with a double quote"),
    ("a.csv", "text,n\na,a\n,b", r"a.csv, line 3: The row has values but no document"),
    ("a.csv", "text,file,n\na,b,a", r"a.csv, line 2: The row has both"),
    ("a.csv", "text,n,n\na,a,a", r"a.csv, line 1: Two columns are named 'n'"),
    ("a.csv", "body,n\na,b", r"a.csv has no header row with a `text` or `file` column"),
    ("a.csv", "text,n\n", r"a.csv has no examples"),
    ("a.csv", "text,n\na,", r"a.csv, line 2: No example has a value"),
    ("a.csv", "file,n\ngone.txt,1", r"a.csv, line 2: There is no file '.*gone.txt'"),
    ("a.csv", "file,n\nimage.txt,1", r"a.csv, line 2: .*image.txt is binary"),
    ("a.csv", PNG, r"a.csv is binary"),
    ("a.xlsx", "text,n", r"a.xlsx cannot be read as an Excel workbook"),
    ("a.xls", "x", r"Save it as .xlsx or CSV"),
    ("a.jsonl", " \n", r"a.jsonl is empty"),
    ("a.jsonl", '{"text": "a", "spans": []}\n{"text": "a"', r"a.jsonl, line 2: This is not valid JSON"),
    ("a.jsonl", '{"a":' * 100_000, r"a.jsonl, line 1: This is not valid JSON"),
    ("a.jsonl", [{"text": "a"}], r"line 1: The example labels nothing"),
    ("a.jsonl", [{"text": "a", "feilds": {}}], r"Did you mean 'fields' for the key 'feilds'"),
    ("a.jsonl", [{"fields": {"n": "1"}}], r"line 1: The example has no document"),
    ("a.jsonl", [bay({"bay": [[4]]})], r"line 1: The 'bay' value \[4\] is not understood"),
    ("a.jsonl", [bay({"bay": ["12", "12"]})], r"line 1: The 'bay' value '12' is listed 2 times"),
    ("a.jsonl", [bay({"bay": {"value": "12", "start": 3}})], r"line 1: .* pinned at 3, .* has it is 4"),
    ("a.jsonl", [bay({"bay": {"value": "12", "start": 99}})], r"pinned at 99, outside the text"),
    (
        "a.jsonl",
        [bay({"bay": {"value": "12", "xpath": "//b"}})],
        r"pinned by `xpath`, but the document is text",
    ),
    ("a.jsonl", [bay({"bay": "12"}, **{"not": {"bay": "13"}})], r"'13' is not in its document"),
    ("a.jsonl", [bay({"bay": "12"}, **{"not": {"bay": "12"}})], r"both wanted and under `not`"),
    ("a.jsonl", [bay({"bay": "12"}, partial=["bey"])], r"line 1: .* 'bey'. Did you mean 'bay'"),
    ("a.jsonl", [bay({"number": "12"}), bay({"nubmer": "12"})], r"line 2: The field 'nubmer' .* of 'number'"),
    ("a.jsonl", spans((4, 6, "bay")) + spans((4, 6, "BAY")), r"line 2: The field 'BAY' .* of 'bay'"),
    (
        "a.jsonl",
        [bay({"n": "12"}), bay({"n": "12"}, format="html")],
        r"line 2: The document is html, .* is text",
    ),
    ("a.jsonl", spans((4, 60, "bay")), r"line 1: The 'bay' span from 4 to 60 is outside the text"),
    ("a.jsonl", spans((-2, 6, "bay")), r"outside the text"),
    ("a.jsonl", spans((4, 4, "bay")), r"is empty"),
    ("a.jsonl", spans((4, 6, "bay"), text="13"), r"should be '13', but the text there is '12'"),
    ("a.jsonl", spans((0, 6, "bay"), (4, 6, "bay")), r"line 1: The 'bay' span from 4 to 6 overlaps"),
    (
        "a.jsonl",
        spans((0, 6, "bay"), (4, 9, "state")),
        r"The 'state' span from 4 to 9 overlaps the 'bay' span",
    ),
    ("a.json", json.dumps([HTML_TASK]), r"item 1: These Label Studio labels are not on plain text"),
    (
        "b.ann",
        "T1\tbay 0 3\tBay\nT2\tbay 3 5\t12",
        r"b.ann, line 2: The 'bay' span from 3 to 5 should be '12'",
    ),
    ("b.ann", "T1\tbay 0 3;7 9\tBay is", r"b.ann, line 1: The 'bay' label is in separate parts"),
    ("c.ann", "T1\tbay 0 3\tBay", r"c.ann: Cannot read .*c.txt"),
    ("a.txt", "x\n{{bay:12", r"a.txt, line 2: The 'bay' mark is not closed"),
    ("a.txt", "{{bay:1 {{n:2}}}}", r"a.txt, line 1: The 'bay' mark is not closed before the next"),
    ("a.txt", "[08:01] Bay 12", r"a.txt labels nothing. If it is a document, add --field"),
]


@pytest.mark.parametrize(("name", "content", "message"), MISTAKES, ids=[case[2] for case in MISTAKES])
def test_a_mistake_in_a_file_is_named(name, content, message, tmp_path):
    written(tmp_path / "image.txt", PNG)
    written(tmp_path / "b.txt", "Bay 12 is")
    with pytest.raises(SuchasError, match=message):
        read(tmp_path / name, content)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: suchas.learn([]), "There are no examples"),
        (lambda: suchas.learn("examples.csv"), r"Pass read_examples\('examples.csv'\)"),
        (lambda: suchas.learn([{"text": "a"}]), "Example 1 is a dict"),
        (lambda: suchas.learn([Example("a")]), "example 1: The example labels nothing"),
        (lambda: suchas.read_examples("gone.csv"), "Cannot read gone.csv"),
        (lambda: suchas.read_examples("a.csv", "docano"), "Did you mean 'doccano'"),
        (lambda: Example("a", ["a"]), "under its field's name"),
        (lambda: Example(None, {"a": "a"}), "A document is a str, bytes or a Path"),
        (lambda: Example("a", {"a": "a"}, format="htm"), "Did you mean 'html'"),
    ],
)
def test_a_mistake_in_a_call_is_named(call, message):
    with pytest.raises(SuchasError, match=message):
        call()


@pytest.mark.parametrize(
    "names", [("min_x", "min_y"), ("line1", "line2"), ("date", "rate"), ("line", "line2")]
)
def test_fields_with_like_names_are_not_taken_for_slips(names):
    assert len(checked([Example("a", {name: "a"}) for name in names])) == 2


def test_a_value_may_lie_inside_one_of_another_field(tmp_path):
    assert read(tmp_path / "a.jsonl", spans((0, 6, "place"), (4, 6, "bay")))[0].labelled_fields == [
        "place",
        "bay",
    ]


@pytest.mark.parametrize(
    ("module", "limit", "size"),
    [
        (checks, "MAX_EXAMPLES", 2),
        (checks, "MAX_TOTAL_SIZE", 6),
        (checks, "MAX_FIELDS", 2),
        (documents, "MAX_DOCUMENT_SIZE", 3),
    ],
)
def test_each_limit_admits_its_size_and_refuses_more(module, limit, size, monkeypatch):
    examples = [Example("a b", {"x": "a", "y": "b"})] * 2
    monkeypatch.setattr(module, limit, size)
    assert len(checked(examples)) == 2
    monkeypatch.setattr(module, limit, size - 1)
    with pytest.raises(SuchasError, match="limit"):
        checked(examples)
