"""Examples whose records hold lists of records give that shape back."""

import csv
import json
from datetime import date

import pytest
from click.testing import CliRunner

import suchas
from suchas import Example, SuchasError
from suchas.cli import main


def docket(title, parties, events):
    return {
        "title": title,
        "parties": [{"name": name, "role": role} for name, role in parties],
        "events": [
            {
                "date": day,
                "text": text,
                "documents": [{"name": name, "link": f"/{name}.pdf"} for name in names],
            }
            for day, text, names in events
        ],
    }


FIRST = docket(
    "Reed v. Orr",
    [("Ann Reed", "Appellant"), ("Orr Ltd", "Appellee")],
    [
        ("2025-03-02", "Appeal lodged", ["Notice", "Receipt"]),
        ("2025-03-09", "Hearing set", []),
        ("2025-04-01", "Brief filed", ["Brief"]),
    ],
)
SECOND = docket(
    "Hale v. Lund",
    [("Tom Hale", "Appellant"), ("Bea Lund", "Appellee"), ("Vey Bank", "Appellee")],
    [
        ("2025-05-05", "Motion made", []),
        ("2025-05-06", "Exhibit filed", ["Map", "Deed", "Photo"]),
        ("2025-05-06", "Exhibit filed", ["Letter"]),
    ],
)
EMPTY = docket("In re Marsh", [("Jo Marsh", "Petitioner")], [])


def each(form, records, **inner):
    return "".join(
        form.format(**record | {key: make(record) for key, make in inner.items()}) for record in records
    )


def links(event):
    return each('<li><a href="{link}">{name}</a></li>', event["documents"])


def boxes(case):
    event = '<div class="event"><time>{date}</time><p>{text}</p><ul>{documents}</ul></div>'
    parties = each("<tr><td>{name}</td><td>{role}</td></tr>", case["parties"])
    return (
        f"<!doctype html><h1>{case['title']}</h1><table><tr><th>Party</th><th>Role</th></tr>{parties}</table>"
        + each(event, case["events"], documents=links)
    )


def runs(case):
    parties = each("<dt>{name}</dt><dd>{role}</dd>", case["parties"])
    events = each("<h3>{date}</h3><p>{text}</p><ul>{documents}</ul>", case["events"], documents=links)
    return f"<!doctype html><h1>{case['title']}</h1><dl>{parties}</dl><div>{events}</div>"


def element(case):
    def files(event):
        return each('<file href="{link}">{name}</file>', event["documents"])

    parties = each('<party role="{role}"><name>{name}</name></party>', case["parties"])
    events = each(
        "<event><on>{date}</on><what>{text}</what>{documents}</event>", case["events"], documents=files
    )
    return f"<case><title>{case['title']}</title>{parties}{events}</case>"


def xml(*cases):
    return f'<?xml version="1.0"?><cases>{"".join(map(element, cases))}</cases>'


def script(case):
    return f"<!doctype html><script>state = {json.dumps({'case': case}, sort_keys=True)}</script>"


@pytest.mark.parametrize("page", [boxes, runs, xml, script])
def test_a_page_gives_its_parties_and_its_events_with_their_documents(page, tmp_path):
    suchas.write_examples([Example(page(FIRST), records=[FIRST])], tmp_path / "examples.jsonl")
    suchas.learn(suchas.read_examples(tmp_path / "examples.jsonl")).save(tmp_path / "rule.json")
    extractor = suchas.load(tmp_path / "rule.json")
    for case in FIRST, SECOND, EMPTY:
        assert extractor.records(page(case)) == [case]


@pytest.mark.parametrize("page", [boxes, runs, xml, script])
def test_the_first_of_each_list_brings_the_rest(page):
    first = FIRST | {"parties": FIRST["parties"][:1], "events": FIRST["events"][:1]}
    extractor = suchas.learn([Example(page(FIRST), records=[first], partial=True)])
    assert extractor.records(page(SECOND)) == [SECOND]


@pytest.mark.parametrize(("format", "page"), [("xml", xml), ("json", lambda *cases: json.dumps(cases))])
def test_the_outermost_record_may_repeat(format, page):
    extractor = suchas.learn([Example(page(FIRST, EMPTY), records=[FIRST, EMPTY], format=format)])
    assert extractor.records(page(SECOND, EMPTY, FIRST)) == [SECOND, EMPTY, FIRST]


def test_an_empty_list_is_one_of_records_if_another_example_says_so():
    examples = [Example(boxes(case), records=[case]) for case in (EMPTY, FIRST)]
    extractor = suchas.learn(examples, types={"events[].date": "date"})
    assert extractor.records(boxes(SECOND))[0]["events"][0]["date"] == date(2025, 5, 5)
    assert extractor.records(boxes(EMPTY)) == [EMPTY]
    with pytest.raises(SuchasError, match="'events' has a value here, but is a list of records"):
        suchas.learn([Example(boxes(EMPTY), records=[EMPTY | {"events": "Jo Marsh"}]), examples[1]])


def test_json_lines_keep_the_shape_and_a_table_has_a_row_for_each_innermost_record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples.jsonl").write_text(json.dumps({"text": boxes(FIRST), "records": [FIRST]}))
    (tmp_path / "case.html").write_text(boxes(SECOND))
    for output in "out.jsonl", "out.csv":
        result = CliRunner().invoke(main, ["extract", "examples.jsonl", "case.html", "-o", output])
        assert result.exit_code == 0, result.output
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"source": "case.html", "record": SECOND}
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["title"], row["events[].date"], row["events[].documents[].name"]) for row in rows[3:6]] == [
        ("Hale v. Lund", "2025-05-05", ""),
        ("Hale v. Lund", "2025-05-06", "Map"),
        ("Hale v. Lund", "2025-05-06", "Deed"),
    ]
    assert len(rows) == 8
