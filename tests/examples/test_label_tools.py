import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas import SuchasError, read_examples
from suchas.examples.readers import read_all
from tests.examples.samples import SEEDED, checked, labels, pins, read, written


def units(text, place):
    return len(text[:place].encode("utf-16-le")) // 2


def annotation(start, end, text, **more):
    value = {"start": start, "end": end, "text": text.replace("\n", "\\n"), "labels": ["value"]}
    return {"result": [{"from_name": "label", "to_name": "text", "type": "labels", "value": value}], **more}


def exports(text, start, end):
    """One label, as each tool writes it."""
    first, last = units(text, start), units(text, end)
    done = annotation(start, end, text[start:end])
    return {
        "prodigy": [
            {"text": text, "spans": [{"start": start, "end": end, "label": "value"}], "answer": "accept"}
        ],
        "label-studio": json.dumps([{"data": {"id": "x", "body": text}, "annotations": [done]}], indent=1),
        "label-studio short": json.dumps([{"text": text, "label": [done["result"][0]["value"]]}]),
        "regexgenerator": json.dumps(
            {"examples": [{"string": text, "match": [{"start": first, "end": last}]}]}
        ),
    }


TEXT = st.text("a1 é😀𠀀\r\n\u2028", max_size=12)


@SEEDED
@given(TEXT, TEXT.map(str.strip).filter(bool), TEXT)
def test_every_tools_offsets_land_on_the_value(tmp_path_factory, before, value, after):
    text = before + value + after
    as_read = value if "\n" in text else value.replace("\r", "\n")
    for tool, content in exports(text, len(before), len(before + value)).items():
        [example] = read(tmp_path_factory.getbasetemp() / "export.json", content)
        assert (example.document, pins(example)) == (text, {"value": [(as_read, len(before))]}), tool


# What each piece counts for: in code points, in UTF-16, in grapheme clusters, and in UTF-16 with CRLF as one.
PIECES = {
    "pay ": (4, 4, 4, 4),
    "😀 ": (2, 3, 2, 3),
    "\r\n": (2, 2, 1, 1),
    "e\u0301 ": (3, 3, 2, 3),
    "👋🏽 ": (3, 5, 2, 5),
    "(": (1, 1, 1, 1),
}


@SEEDED
@given(
    st.lists(st.lists(st.sampled_from(list(PIECES)), max_size=5), min_size=1, max_size=3), st.integers(0, 3)
)
def test_doccanos_offsets_are_read_however_they_were_counted(tmp_path_factory, leads, counting):
    lines = []
    for lead in [*leads, []]:
        start = sum(PIECES[piece][counting] for piece in lead)
        lines.append({"text": "".join(lead) + "INV-2041) today", "label": [[start, start + 8, "n"]]})
    assert labels(read(tmp_path_factory.getbasetemp() / "a.jsonl", lines)) == [{"n": ["INV-2041"]}] * len(
        lines
    )


def test_offsets_that_fit_in_two_ways_follow_the_version_and_the_doubt_is_told(tmp_path, caplog):
    line = {"text": "😀東京大阪", "entities": [{"start_offset": 2, "end_offset": 4, "label": "city"}]}
    assert labels(read(tmp_path / "a.jsonl", [line])) == [{"city": ["東京"]}]
    assert "gives '東京'; code points would give '京大'" in caplog.text
    assert labels(read(tmp_path / "a.jsonl", [line | {"annotation_approver": None}])) == [{"city": ["京大"]}]


def test_label_studio_offsets_in_utf_16_are_settled_by_the_regions_text(tmp_path, caplog):
    task = {"data": {"text": "😀 bay 12 is"}, "annotations": [annotation(7, 9, "12")]}
    assert pins(read(tmp_path / "a.json", [task])[0]) == {"value": [("12", 6)]}
    assert not caplog.text


EXPORTS = Path(__file__).parent / "exports"
INVOICES = ["INV-2041", "INV-2057", "INV-10112"]


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("doccano_10.jsonl", "3", INVOICES),
        ("doccano_14.jsonl", "invoice", INVOICES),
        ("doccano_old_emoji.jsonl", "invoice", INVOICES),
        ("doccano_grapheme_crlf.jsonl", "invoice", INVOICES[:2]),
        ("label_studio.csv", "invoice", INVOICES),
        ("label_studio_tax.json", "invoice", INVOICES),
        ("label_studio_two_texts.json", "invoice", [value for value in INVOICES for _ in range(2)]),
        ("label_studio_min_negative.json", "invoice", ["INV-1", None]),
        ("label_studio_min_two.json", "invoice", ["2041", *INVOICES[1:]]),
    ],
)
def test_exports(name, field, values):
    examples = checked(read_examples(EXPORTS / name))
    assert labels(examples) == [{field: [value] if value else []} for value in values]
    assert len({example.document for example in examples}) == len(values)


def test_a_task_that_holds_an_address_is_refused():
    with pytest.raises(SuchasError, match="item 1: The task holds an address"):
        read_examples(EXPORTS / "label_studio_url.json")


def test_a_span_that_was_rejected_in_prodigy_is_unwanted():
    [example] = checked(read_examples(EXPORTS / "prodigy_span_answer.jsonl"))
    assert (pins(example), example.partial) == ({"invoice": [("INV-2041", 8)]}, {"invoice"})
    assert [value.text for value in example.unwanted["invoice"]] == ["Invoice"]


@pytest.mark.parametrize("input_format", [None, "label-studio"])
def test_label_studios_csv_keeps_line_ends_and_finds_the_text_of_an_empty_annotation(input_format, tmp_path):
    region = json.dumps([{"start": 4, "end": 6, "text": "12", "labels": ["bay"]}]).replace('"', '""')
    content = (
        "annotation_id,annotator,body,id,label,source\n"
        f'1,1,"A:\r\n12",1,"{region}",the longest cell\n2,1,Closed,2,,the longest cell\n,,Unseen,3,,x\n'
    )
    examples = read(tmp_path / "a.csv", content, input_format=input_format)
    assert [example.document for example in examples] == ["A:\r\n12", "Closed"]
    assert labels(examples) == [{"bay": ["12"]}, {"bay": []}]


def test_prodigy_leaves_out_what_was_not_accepted_and_says_so(tmp_path, caplog):
    span = {"start": 4, "end": 6, "label": "bay"}
    lines = [
        {"text": "Bay 12", "spans": [span], "answer": answer} for answer in ("reject", "accept", "ignore")
    ]
    examples = read(tmp_path / "a.jsonl", [*lines, {"text": "Closed", "answer": "accept"}])
    assert labels(examples) == [{"bay": ["12"]}, {"bay": []}]
    assert "line 1; " in caplog.text and "line 3." in caplog.text


def test_a_space_that_the_mouse_took_in_is_no_part_of_the_value(tmp_path):
    [example] = read(tmp_path / "a.jsonl", [{"text": "Bay 12 is", "label": [[3, 7, "bay"]]}])
    assert pins(example) == {"bay": [("12", 4)]}


def test_label_studio_uses_one_finished_annotation_of_each_task(tmp_path, caplog):
    tasks = [
        [annotation(0, 1, "a"), annotation(2, 3, "b", was_cancelled=True)],
        [annotation(2, 3, "b", was_cancelled=True)],
        [],
        [annotation(2, 3, "b", ground_truth=True), annotation(0, 1, "a")],
        [{"result": [{"type": "choices", "value": {"choices": ["x"]}}]}],
    ]
    content = json.dumps([{"data": {"text": "a b"}, "annotations": done} for done in tasks])
    assert labels(read(tmp_path / "a.json", content)) == [{"value": ["a"]}, {"value": ["b"]}, {"value": []}]
    assert all(f"item {number}" in caplog.text for number in (2, 3, 4))


@pytest.mark.parametrize("names", [["a.ann"], ["a.txt"], ["."], ["a.ann", "a.txt"]])
def test_brat_counts_crlf_as_two_and_joins_a_label_that_spans_lines(names, tmp_path):
    written(tmp_path / "a.txt", "😀 North\r\nAmerica 12")
    written(
        tmp_path / "a.ann",
        "T1\tplace 2 7;9 16\tNorth America\r\nT2\tn 17 19\t12\r\nR1\tIn Arg1:T1 Arg2:T2\r\n",
    )
    [example] = read_all([tmp_path / name for name in names], None, partial=False)
    assert pins(example) == {"place": [("North\r\nAmerica", 2)], "n": [("12", 17)]}


@pytest.mark.parametrize("offsets", ["5 7", "4 6"])
def test_brat_offsets_may_count_a_byte_order_mark(offsets, tmp_path):
    written(tmp_path / "a.txt", "\ufeffBay 12 is")
    assert pins(read(tmp_path / "a.ann", f"T1\tbay {offsets}\t12")[0]) == {"bay": [("12", 4)]}


def test_an_empty_brat_file_says_that_its_text_has_no_value(tmp_path):
    for name, content in {
        "a.txt": "Bay 12",
        "a.ann": "T1\tbay 4 6\t12",
        "b.txt": "Closed",
        "b.ann": "",
    }.items():
        written(tmp_path / name, content)
    assert labels(read_examples(tmp_path)) == [{"bay": ["12"]}, {"bay": []}]


def test_a_span_confirmed_in_prodigys_yes_or_no_view_is_partial(tmp_path):
    line = {"text": "12 or 7", "spans": [{"start": 0, "end": 2, "label": "n"}], "answer": "accept"}
    examples = read(tmp_path / "a.jsonl", [line | {"_view_id": view} for view in ("ner", "ner_manual")])
    assert [example.partial for example in examples] == [{"n"}, set()]


@pytest.mark.parametrize(("unlabelled", "kept"), [(3, 5), (20, 2)])
def test_the_texts_that_doccano_has_yet_to_show_are_left_out(tmp_path, caplog, unlabelled, kept):
    lines = [{"text": f"INV-{n}", "label": [[0, 5, "n"]] * (n < 2)} for n in range(2 + unlabelled)]
    assert len(read(tmp_path / "a.jsonl", lines)) == kept
    assert ("never labelled" in caplog.text) == (kept == 2)
