import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import suchas
from suchas import Example, Extractor
from suchas.cli import main
from suchas.doubts import survey
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule
from suchas.training import Rival

EXAMPLES = Path(__file__).parents[2] / "examples"
PORTS = [Example(f"open on port {port}", {"port": port}) for port in ("8080", "9000", "3128")]
USUAL = [f"open on port {port}" for port in range(4000, 4020)]


@pytest.fixture(scope="module")
def extractor():
    """A known rule and rival, so that these tests do not follow the learner's taste."""
    saved = suchas.learn(PORTS).saved
    known = replace(saved, rule=RecordRule(fields={"port": RegexRule((r"(?<=port )\d+",))}))
    return Extractor(known, rivals=[Rival(RecordRule(fields={"port": RegexRule((r"\b\d{4}\b",))}), 0.4)])


@pytest.mark.parametrize(
    ("document", "reason", "value"),
    [
        ("job 7731 open on port 5000", "Is “7731” a value of port", "7731"),
        ("open on gate 51", "no value of port", None),
        ("open on port 5000 and on port: 4430", "leaves it out", "4430"),
    ],
)
def test_the_doubtful_document_comes_first(extractor, document, reason, value):
    first = suchas.suggest(PORTS, iter([*USUAL, document]), extractor=extractor)[0]
    assert (first.number, first.document, first.field) == (len(USUAL), document, "port")
    assert reason in first.reason
    assert (first.place and document[first.place.start : first.place.end]) == value


def test_a_batch_is_varied(extractor):
    alike = [f"job {job} open on port 5000" for job in range(7000, 7003)]
    picks = suchas.suggest(PORTS, [*alike, *USUAL, "open on gate 51"], count=2, extractor=extractor)
    assert {pick.document for pick in picks} == {alike[0], "open on gate 51"}


def test_what_is_labelled_is_not_asked_again(extractor):
    started = Example("port 5000, port 6000", {"port": {"value": "5000", "start": 5}}, partial=True)
    examples = [*PORTS, started]
    picks = suchas.suggest(examples, [example.document for example in examples], extractor=extractor)
    assert [pick.place.value for pick in picks] == ["6000"]


def test_a_long_stream_keeps_its_best_document(extractor, monkeypatch):
    monkeypatch.setattr(survey, "_SHORTLIST", 2)
    documents = [*USUAL[:5], "job 7731 open on port 5000", *USUAL[5:]]
    assert suchas.suggest(PORTS, documents, count=1, extractor=extractor)[0].number == 5


def test_a_page_that_lacks_a_usual_field_comes_first():
    pages = [f"<html><h1>Tent</h1><p class=price>£{n}.00</p></html>" for n in range(10, 16)]
    examples = [Example(page, {"price": f"£{n}.00"}) for n, page in enumerate(pages[:2], 10)]
    picks = suchas.suggest(examples, [*pages, "<html><h1>Tent</h1><div><b>£5</b></div></html>"])
    assert picks[0].number == len(pages)
    assert picks[1].place.xpath.startswith("/html[1]/body[1]/p[1]")


def test_an_extractor_in_the_place_of_the_examples_is_named(extractor):
    with pytest.raises(suchas.SuchasError, match="Give the examples"):
        suchas.suggest(extractor, USUAL)


def test_the_command_suggests_unlabelled_lines_and_reports_failures():
    examples, log = EXAMPLES / "server.jsonl", EXAMPLES / "server.log"
    result = CliRunner().invoke(main, ["suggest", str(examples), str(log), "nowhere", "--lines", "-n", "3"])
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(rows) == 3
    for row in rows:
        assert row["text"] == log.read_text().splitlines()[int(row["source"].rpartition(":")[2]) - 1]
        assert row["text"] not in examples.read_text()
    assert result.exit_code == 1
    assert "nowhere" in result.stderr


def test_a_shared_doubt_comes_before_a_rare_one_that_is_as_likely(extractor, monkeypatch):
    monkeypatch.setattr(survey, "chance_of", lambda _, standing, __: 0.5 * (standing == "untaken"))
    shared = [f"job {job} open on port 5000" for job in range(7000, 7010)]
    documents = ["open on port 5000 since 1999", *shared, *USUAL]
    assert suchas.suggest(PORTS, documents, extractor=extractor)[0].document in shared


def test_markup_that_names_a_field_without_values_comes_first():
    examples = [Example("<html><h1>Tent</h1></html>", {"title": "Tent", "old_price": []})]
    reviewed = [f"<html><h1>Stove {n}</h1><ul class='reviews'><li>Good</li></ul></html>" for n in range(5)]
    reduced = "<html><h1>Lamp</h1><s class='oldPrice'>£9</s></html>"
    first = suchas.suggest(examples, [*reviewed, reduced])[0]
    assert (first.document, first.field) == (reduced, "old_price")


def test_after_blank_examples_a_new_form_comes_before_another_blank():
    tagged = [Example(f"thanks @{name} for the tea", {"tag": f"@{name}"}) for name in ("ann", "bo")]
    blank = [Example(text, {"tag": []}) for text in ("off to bed", "what a day it was", "tea is ready")]
    plain = [f"nothing {word} today" for word in ("new", "much", "good", "bad", "odd", "more") * 2]
    hashed = [f"see you at #{place} later" for place in ("home", "work", "gym")]
    assert suchas.suggest([*tagged, *blank], [*plain, *hashed], count=1)[0].document in hashed


def test_a_loaded_rule_is_doubted_like_a_fresh_one(tmp_path):
    fresh = suchas.learn(PORTS)
    fresh.save(tmp_path / "rule.json")
    documents = [*USUAL, "job 7731 open on port 5000", "open on port 80"]
    picks = [
        suchas.suggest(PORTS, documents, extractor=each)
        for each in (fresh, suchas.load(tmp_path / "rule.json"))
    ]
    assert picks[0] == picks[1]


def test_lines_that_differ_only_in_digits_are_not_all_inspected(extractor, monkeypatch):
    inspected, spots = [], survey.Inspector.spots
    monkeypatch.setattr(
        survey.Inspector, "spots", lambda self, text: inspected.append(text) or spots(self, text)
    )
    lines = [f"open on port {port}" for port in range(1000, 3000)]
    picks = suchas.suggest(PORTS, [*lines, "job 7731 open on port 5000"], count=15, extractor=extractor)
    assert (len(inspected), len(picks), picks[0].number) == (16, 15, len(lines))


def test_a_value_of_a_new_form_comes_before_one_more_document_without_any():
    examples = [*PORTS, *(Example(f"closed on gate {gate}", {"port": None}) for gate in range(7, 13))]
    picks = suchas.suggest(examples, ["shut at 10:30", "open on port 51", *USUAL[:3]], count=1)
    assert [pick.document for pick in picks] == ["open on port 51"]


def test_common_forms_of_value_come_before_rare_ones_and_shown_ones():
    shown = [Example(f"ref: {number}", {"ref": number}) for number in ("12", "345", "6789")]
    start = suchas.learn(shown, start={"ref": r"ref: (\S+)"})
    common = [f"ref: {letters}-{number}" for number, letters in enumerate(("AB", "CD", "EF", "GH", "KL"))]
    documents = [*(f"ref: {number}" for number in range(20, 28)), "ref: x/y", *common]
    assert suchas.suggest(shown, documents, count=1, extractor=start)[0].document in common


def test_many_lines_without_a_value_are_asked_about_where_every_example_has_one():
    shown = [Example(f"2027-01-0{day} job {day} ran", {"day": f"2027-01-0{day}"}) for day in range(1, 9)]
    words = "ran", "failed", "began", "ended", "waits"
    dated = [f"2027-02-1{day} job {day} {word}" for day in range(4) for word in words]
    compact = [f"27021{day} job {day} {word}" for day, word in enumerate(words)]
    assert suchas.suggest(shown, [*dated, *compact], count=1)[0].document in compact
