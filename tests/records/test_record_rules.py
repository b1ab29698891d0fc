"""Trees of record rules, written out so that no learner is under test."""

import json

import pytest

import suchas
from suchas import SuchasError

STATISTICS = {"fit": {}, "coverage": [], "profile": {"documents": 0, "present": 0}}


def regex(pattern):
    return {"kind": "regex", "patterns": [pattern]}


def region(*tags):
    return {"queries": [{"steps": [{"tag": tag} for tag in path.split()]} for path in tags]}


def query(path):
    return {"kind": "query", **region(path)}


TEXT = "# North\nbay 4 b\nbay 5\ngate 9\n# South\n# East\nbay 6 c\n"
TEXT_RULE = {
    "region": regex("#[^#]+"),
    "fields": {"yard": regex("[A-Z][a-z]+")},
    "children": [
        {"region": regex("bay.*"), "fields": {"number": regex(r"\d+"), "deck": regex(r"\b[a-z]\b")}},
        {"region": regex("(?:bay|gate).*"), "fields": {"number": regex(r"\d+")}},
    ],
}
PAGE = (
    "<h2>Yards</h2><section><h2>North</h2><li><b>4</b><i>b</i><li><b>5</b></li><p><b>9</b></section>"
    "<section><h2>South</h2></section><section><h2>East</h2><li><b>6</b><i>c</i></section><b>0</b>"
)
PAGE_RULE = {
    "region": region("section"),
    "fields": {"yard": query("section h2")},
    "children": [{"region": region("li", "p"), "fields": {"number": query("section b"), "deck": query("i")}}],
}


def loaded(rule, format, folder, fields=("yard", "number", "deck")):
    saved = {"suchas": 2, "format": format, "method": "auto", "rule": rule}
    (folder / "rule.json").write_text(json.dumps(saved | {"fields": dict.fromkeys(fields, STATISTICS)}))
    return suchas.load(folder / "rule.json")


@pytest.mark.parametrize(
    ("rule", "format", "document"), [(TEXT_RULE, "text", TEXT), (PAGE_RULE, "html", PAGE)]
)
def test_rows_come_from_the_regions_with_headings_carried_down(rule, format, document, tmp_path):
    extractor = loaded(rule, format, tmp_path)
    assert [tuple(row.values()) for row in extractor.records(document)] == [
        ("North", "4", "b"),
        ("North", "5", None),
        ("North", "9", None),
        ("South", None, None),
        ("East", "6", "c"),
    ]
    assert extractor.values(document)["number"] == ["4", "5", "9", "6"]
    assert " ".join(match.value for match in extractor.extract(document)) == "North 4 b 5 9 South East 6 c"
    assert format == "html" or "in each region" in str(extractor.explain())


def test_offsets_count_from_the_start_of_the_document(tmp_path):
    matches = loaded(TEXT_RULE, "text", tmp_path).extract(TEXT)
    assert [TEXT[match.start : match.end] for match in matches] == [match.value for match in matches]


def test_a_field_that_only_half_of_the_file_names_is_refused(tmp_path):
    with pytest.raises(SuchasError, match="'deck' is named under only one"):
        loaded(TEXT_RULE, "text", tmp_path, fields=("yard", "number"))
