import json
import pickle

import pytest

import suchas
from suchas import Example

USERS = [
    Example(f"login for {user} from 10.0.0.{n}", {"user": user})
    for n, user in enumerate(["root", "ann", "bob"])
]
USUAL = [f"login for {user} from 10.0.1.{n}" for n, user in enumerate(["eve", "sam", "kim", "joe"] * 5)]


def doubts_of(examples, **options):
    return [doubt for doubts in suchas.learn(examples, **options).report.doubts.values() for doubt in doubts]


def test_a_right_rule_raises_none():
    assert doubts_of(USERS) == doubts_of(USERS, documents=USUAL) == []


def test_a_cut_value_is_asked_about_with_both_readings():
    odd = "login for www-data from 10.0.0.9"
    doubt = doubts_of(USERS, documents=[*USUAL, odd], start={"user": "for ([a-z]+)"})[0]
    assert (doubt.field, doubt.source, doubt.document) == ("user", "document 21", odd)
    assert [[match.value for match in reading] for reading in doubt.readings] == [["www"], ["www-data"]]
    assert "“www” or “www-data”" in doubt


def test_like_lines_that_give_nothing_are_asked_about():
    missed = [f"login for Ann{n} from 10.0.0.9" for n in range(5)]
    doubt = doubts_of(USERS, documents=[*USUAL, *missed], start={"user": "for ([a-z]+) from"})[0]
    assert doubt.document in missed


def test_the_report_says_what_the_rule_finds():
    report = suchas.learn(USERS, documents=[*USUAL, "shutting down"]).report
    assert "user: 20 of 21 lines. None in document 21: “shutting down”" in str(report)


def test_doubts_survive_as_data():
    report = suchas.learn(
        USERS, documents=["login for a-b from 1.1.1.1"], start={"user": "for ([a-z]+)"}
    ).report
    assert pickle.loads(pickle.dumps(report)).doubts["user"][0].readings == report.doubts["user"][0].readings
    assert json.loads(json.dumps(report.as_dict()))["doubts"] == {"user": list(report.doubts["user"])}


ORDERS = [Example(f"ordered {n} boxes, shipped {n} boxes", {"count": n}) for n in ("12", "7", "30")]


def test_a_label_with_two_places_is_a_doubt_until_documents_show_that_they_agree():
    [doubt] = doubts_of(ORDERS)
    assert {match.start for reading in doubt.readings for match in reading} == {8, 26}
    assert doubts_of(ORDERS, documents=["ordered 4 boxes, shipped 4 boxes"]) == []
    assert any(
        "document 1" in doubt for doubt in doubts_of(ORDERS, documents=["ordered 4 boxes, shipped 3 boxes"])
    )
    assert doubts_of([*ORDERS, Example("ordered 4 boxes, shipped 3 boxes", {"count": "3"})]) == []


def test_a_label_with_two_places_in_a_page():
    pages = [
        Example(f"<html><p class=net>{n}</p><p class=gross>{n}</p></html>", {"amount": n})
        for n in ("5.00", "7.25")
    ]
    [doubt] = doubts_of(pages)
    assert "p[1]" in doubt
    assert "p[2]" in doubt


def test_a_blank_that_looks_untyped_is_a_doubt_and_a_deliberate_one_is_not():
    typed = [
        Example(f"{name} paid, total: {n}", {"total": n})
        for name, n in [("Al", "12"), ("Bo", "340"), ("Cy", "7")]
    ]
    doubts = doubts_of([*typed, Example("Di paid, total: 55", {"total": []})])
    assert any("Should it be “55”" in doubt for doubt in doubts)
    assert doubts_of([*typed, Example("Di owes 55", {"total": []})]) == []


def test_a_start_that_may_be_slow_says_so():
    assert any(
        "linear time" in doubt for doubt in doubts_of(USERS, start={"user": r"for ((?:[a-z]+)+) from"})
    )


def test_a_long_right_document_raises_none_and_a_doubt_in_one_names_its_line():
    lines = USUAL * 100
    assert doubts_of(USERS, documents=["\n".join(lines)], start={"user": r"for (\S+)"}) == []
    lines[40] = "login for www-data from 10.0.0.9"
    examples = [Example("\n".join(USUAL[:3]), {"user": ["eve", "sam", "kim"]})]
    doubt = doubts_of(examples, documents=["\n".join(lines)], start={"user": "for ([a-z]+)"})[0]
    assert doubt.startswith("document 1, line 41: Is user “www” or “www-data”")


def test_a_partly_labelled_line_keeps_its_rivals():
    example = Example("login for root from 10.0.0.1", {"user": "root"}, partial=True)
    odd = "login for www-data from 10.0.0.9"
    doubts = doubts_of([example], documents=[odd], start={"user": "for ([a-z]+)"})
    assert "“www” or “www-data”" in doubts[0]


def test_long_readings_show_the_ends_at_which_they_differ():
    words = "a long account of what went wrong, and of why it went wrong, with"
    examples = [Example(f"note: {words} {end}", {"note": f"{words} {end}"}) for end in ("tea", "jam", "ham")]
    documents = [f"note: {words} co-op"] * 3
    [doubt, *_] = doubts_of(examples, documents=documents, start={"note": r"note: ([a-z ,]+)"})
    assert " co” or “" in doubt and " co-op”" in doubt


@pytest.mark.parametrize("line", ["CRP <1 mg/L", "crp = 4 mg/L", "C-reactive protein 4 mg/L"])
def test_a_form_whose_line_has_changed_is_asked_about(line):
    form = "Sample {0}\nHb 12.{0} g/dL\n{1}\nWBC 4.{0}\n".format
    documents = [form(n, f"CRP {n + 20} mg/L") for n in range(14)]
    examples = [Example(documents[n], {"hb": f"12.{n}", "crp": str(n + 20)}) for n in (3, 4, 9)]
    start = {"crp": r"CRP (\d+)"}
    assert doubts_of(examples, documents=documents, start=start) == []
    [doubt] = doubts_of(examples, documents=[*documents, form(15, line)], start=start)
    assert (doubt.field, doubt.source) == ("crp", "document 15")


def test_the_name_of_a_field_settles_which_of_two_places_is_meant():
    def doubts(field):
        return doubts_of([Example(f"Size: {n} IO block: {n}", {field: n}) for n in ("512", "4096")])

    assert doubts("size") == []
    assert len(doubts("bytes")) == 1


def test_a_second_value_in_a_form_is_asked_about():
    form = "Order {0}\nTotal: {1}.50\nThank you\n".format
    documents = [form(n, n * 7) for n in range(10, 40)]
    examples = [Example(form(n, n * 7), {"total": f"{n * 7}.50"}) for n in (3, 4, 9)]
    [doubt] = doubts_of(examples, documents=[*documents, form(41, 12) + "You wrote:\nTotal: 99.50\n"])
    assert doubt.place.value == "99.50"


def test_a_document_of_headings_alone_is_inspected_like_any_other():
    report = "Rack: north\n  web1 load 12\n  web2 load 7\nRack: south\n  db1 load 40\n  db2 load 3\n"
    rows = [("north", "web1", "12"), ("north", "web2", "7"), ("south", "db1", "40")]
    records = [dict(zip(("rack", "host", "load"), row, strict=True)) for row in rows]
    empty = "Rack: east\nRack: west\n"
    extractor = suchas.learn([Example(report, records=records, partial=True)], documents=[report, empty])
    assert (len(extractor.records(report)), extractor.records(empty)) == (4, [])
