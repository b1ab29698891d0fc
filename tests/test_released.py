"""Files in each released format keep opening, whole. Add to `released/`, and never change what is there."""

import json
from pathlib import Path

import pytest

import suchas
from suchas.io.documents import read_text
from suchas.labels import Value

RELEASED = Path(__file__).parent / "released"
EXAMPLES = Path(__file__).parent.parent / "examples"
# For each rule, a document and its rows.
FORMAT_2 = json.loads((RELEASED / "2/rows.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("rule", "document", "last_row"),
    [
        (
            "1/invoices.json",
            "mail/2.txt",
            {"invoice": "INV-2188", "amount": "$75.00", "due": "9 February 2027"},
        ),
        (
            "1/shop.json",
            "shop/page-2.html",
            {"category": "Stoves", "name": "Twin hob", "price": "£95.00", "weight": None},
        ),
        ("1/buoys.json", "buoys/west.xml", {"code": "W77", "name": "Sound", "wave": "3.05"}),
        ("1/automaton.json", "shop/page-1.html", {"category": "Tents"}),
    ],
)
def test_a_released_rule_still_extracts(rule, document, last_row):
    assert suchas.load(RELEASED / rule).records(EXAMPLES / document)[-1] == last_row


@pytest.mark.parametrize("name", FORMAT_2)
def test_a_rule_of_format_2_gives_the_rows_that_it_gave(name, tmp_path):
    extractor = suchas.load(RELEASED / f"2/{name}.json")
    extractor.save(tmp_path / "again.json")
    for each in extractor, suchas.load(tmp_path / "again.json"):
        rows = each.records(FORMAT_2[name]["document"])
        assert json.loads(json.dumps(rows, default=str)) == FORMAT_2[name]["rows"]
        assert list(each.explain().fields) == list(each.fields)


def test_examples_with_types_and_nested_records_still_read():
    text, page = suchas.read_examples(RELEASED / "2/examples.jsonl")
    assert (text.types, text.fields["due"]) == ({"due": "date", "paid": "flag"}, (Value("2026-03-25"),))
    assert [record["events[].date"] for record in page.records] == [Value("2 May")]


def test_released_examples_still_read():
    text, page = suchas.read_examples(RELEASED / "1/examples.jsonl")
    assert text.fields == {"bay": (Value("4", 11),), "gate": ()}
    assert (text.partial, text.unwanted) == ({"bay"}, {"bay": (Value("9"),)})
    assert (page.format, page.records) == ("html", ({"name": Value("Knots"), "room": None},))


def test_a_format_1_rule_shows_its_values_until_it_is_saved_again(tmp_path):
    extractor = suchas.load(RELEASED / "1/invoices.json")
    assert "INV-2041" in str(extractor.explain())
    extractor.save(tmp_path / "rule.json")
    assert "2041" not in (tmp_path / "rule.json").read_text()
    assert suchas.load(tmp_path / "rule.json").rules == extractor.rules


@pytest.mark.parametrize(
    "labels",
    [
        {"fields": {"invoice": {"value": "INV-7", "start": 63}}},
        {"spans": [{"start": 63, "end": 68, "label": "invoice"}]},
    ],
)
def test_offsets_into_a_mail_file_still_name_their_value(labels, tmp_path):
    mail = "Subject: =?utf-8?q?Caf=C3=A9?=\n bill\n\nNot INV-7 of May but our INV-7.\n"
    (tmp_path / "a.eml").write_text(mail)
    assert mail[63:68] == "INV-7"
    (tmp_path / "a.jsonl").write_text(json.dumps({"file": "a.eml", **labels}))
    [example] = suchas.read_examples(tmp_path / "a.jsonl")
    assert example.fields == {"invoice": (Value("INV-7", read_text(example.document).rindex("INV-7")),)}
