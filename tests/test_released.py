"""Files in each released format keep opening, whole. Add to `released/`, and never change what is there."""

from pathlib import Path

import pytest

import suchas
from suchas.labels import Value

RELEASED = Path(__file__).parent / "released"
EXAMPLES = Path(__file__).parent.parent / "examples"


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
