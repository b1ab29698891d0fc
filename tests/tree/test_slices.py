"""Columns and slices give what the engine gives for the whole document, match by match."""

import gzip
import json
from io import BytesIO
from random import Random

import pytest
from click.testing import CliRunner

import suchas
from benchmarks.tasks.responses import tasks
from suchas import Example, SuchasError
from suchas.cli import main
from suchas.records import slices
from suchas.records.engine import Engine


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SIZE", 900)
    monkeypatch.setattr(slices, "LARGE", 2000)
    monkeypatch.setattr("suchas.inputs.large.LARGE", 2000)


def feed(count, seed=0):
    random = Random(seed)

    def entry(n):
        title = random.choice([f"Tale {n}", f"<![CDATA[</entry> {n}]]>", f"Caf&eacute; <i>{n}</i>"])
        due = random.choice(["", "<!-- <entry> -->", "<due/>", f"<due>{n} May</due>"])
        title, due = (f"Tale {n}", f"<due>{n} May</due>") if n < 3 else (title, due)
        lines = "".join(f"<p:line>L{n}.{k}</p:line>" for k in range(2 if n < 3 else random.randrange(3)))
        return f'\n <entry id="e{n}"><title>{title}</title>{due}{lines}</entry>'

    return (
        '\n<?xml version="1.0"?><!DOCTYPE feed SYSTEM "feed.dtd"><feed xmlns="urn:a" xmlns:p="urn:p">'
        f"<list><name>Tales</name>{''.join(map(entry, range(count)))}</list>"
        f"<total>{count} in all</total></feed>"
    )


def response(count, seed=0):
    random = Random(seed)

    def entry(n):
        title = random.choice([f"Tale {n}", f'}}, {{"id": {n}', f"Café \ud83d {n}", 1.5, True])
        due = random.choice([None, "", f"{n} May", [f"{n} May", "never"], -0.0])
        title, due = (f"Tale {n}", f"{n} May") if n < 3 else (title, due)
        lines = [{"id": f"L{n}.{k}"} for k in range(2 if n < 3 else random.randrange(3))]
        return {"id": f"e{n}", "title": title, "due": due, "lines": lines}

    inner = {"name": "Tales", "entries": list(map(entry, range(count))), "more": [{"id": 1}, {"id": 2}]}
    return json.dumps({"list": inner, "total": f"{count} in all"}, indent=seed % 2 or None)


ROWS = {
    "one field": [{"title": "Tale 0"}, {"title": "Tale 1"}],
    "gaps": [{"id": f"e{n}", "title": f"Tale {n}", "due": f"{n} May"} for n in range(2)],
    "part": [{"title": f"Tale {n}", "month": "May", "id": f"e{n}"} for n in range(2)],
    "outer": [{"name": "Tales", "id": f"e{n}", "title": f"Tale {n}", "total": "4 in all"} for n in range(2)],
    "inner rows": [{"id": f"e{n}", "line": f"L{n}.{k}"} for n in range(2) for k in range(2)],
    "lists": [{"id": f"e{n}", "title": f"Tale {n}", "lines": [f"L{n}.0", f"L{n}.1"]} for n in range(2)],
}
MAKERS = {"xml": feed, "json": response}


def learned(format, rows="gaps"):
    return suchas.learn([Example(MAKERS[format](4), records=ROWS[rows], partial=True, format=format)])


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize("format", MAKERS)
def test_slices_give_the_rows_of_the_whole(format, rows):
    extractor = learned(format, rows)
    for seed in range(4):
        document = MAKERS[format](120, seed)
        values, records = Engine.found(extractor.engine, document, in_records=True)
        assert len(list(extractor.engine.slices(slices.Source(BytesIO(document.encode()), "It")))) > 5
        assert len(records) > 80
        assert extractor.records(document) == records
        assert extractor.values(document.encode()) == values


@pytest.mark.parametrize("task", list(tasks()), ids=lambda task: task.name)
def test_columns_give_the_rows_of_matches(task):
    extractor = suchas.learn(task.examples())
    for text, records in task.test:
        assert extractor.records(text) == Engine.found(extractor.engine, text, in_records=True)[1]
        assert sorted(map(repr, extractor.records(text))) == sorted(map(repr, records))


@pytest.mark.parametrize("format", MAKERS)
def test_a_rule_that_counts_the_records_reads_the_whole(format):
    examples = [Example(MAKERS[format](n), {"last": f"e{n - 1}"}, format=format) for n in (3, 5, 8)]
    assert suchas.learn(examples).values(MAKERS[format](120)) == {"last": ["e119"]}


@pytest.mark.parametrize("format", MAKERS)
@pytest.mark.parametrize("way", ["file", "gzip", "pipe", "utf-16"])
def test_the_command_writes_the_rows_of_a_large_document(format, way, tmp_path, monkeypatch):
    extractor, document = learned(format, "outer"), MAKERS[format](120)
    extractor.save(tmp_path / "rule.json")
    content = document.strip().encode("utf-16" if way == "utf-16" else "utf-8")
    records = extractor.records(document)
    (path := tmp_path / "large").write_bytes(content)
    if way == "gzip":
        (path := tmp_path / "large.gz").write_bytes(gzip.compress(content))
    monkeypatch.setattr("suchas.io.documents.MAX_DOCUMENT_SIZE", 8000)
    arguments = ["extract", str(tmp_path / "rule.json"), "-" if way == "pipe" else str(path), "--records"]
    result = CliRunner().invoke(main, arguments, content)
    assert [json.loads(line)["record"] for line in result.stdout.splitlines()] == records
    assert "id, title: 120 values in 1 of 1 document" in result.stderr
    whole = CliRunner().invoke(main, arguments[:-1], content)
    [row] = map(json.loads, whole.stdout.splitlines())
    assert len(row["fields"]["id"]) == 120 if way in ("file", "utf-16") else "--records" in row["error"]


@pytest.mark.parametrize("format", MAKERS)
def test_a_large_document_that_is_cut_short_is_an_error(format):
    with pytest.raises(SuchasError, match=r"not valid JSON|not well-formed"):
        learned(format).records(MAKERS[format](120)[:-300])


@pytest.mark.parametrize("form", ["[{}]", "{}"], ids=["array", "lines"])
def test_a_rule_for_one_document_gives_the_rows_of_each_of_many(form):
    def order(n):
        return json.dumps({"number": f"N{n}", "lines": [{"sku": f"S{n}.{k}"} for k in range(n % 3)]})

    rows = [{"order": "N2", "sku": f"S2.{k}"} for k in range(2)]
    extractor = suchas.learn([Example(order(2), records=rows, format="json")])
    for count in 5, 200:
        document = form.format((",\n" if "[" in form else "\n").join(map(order, range(count))))
        assert extractor.records(document) == [
            row for n in range(count) for row in extractor.records(order(n))
        ]
    assert extractor.engine.slices(slices.Source(BytesIO(document.encode()), "It"))


@pytest.mark.parametrize("by", ["fields", "records"])
def test_records_that_begin_late_in_the_document_are_cut_too(by):
    def survey(count):
        ways = (f"<way id='w{n}'>{f'<name>Lane {n}</name>' * (n % 5 != 4)}</way>" for n in range(count))
        return f"<map>{'<node/>' * count * 9}{''.join(ways)}</map>"

    rows = [{"id": f"w{n}", "name": None if n % 5 == 4 else f"Lane {n}"} for n in range(99)]
    labels = rows[:3] if by == "records" else {field: [row[field] for row in rows[:3]] for field in rows[0]}
    extractor = suchas.learn([Example(survey(3), **{by: labels}, format="xml")])
    assert extractor.engine.slices(slices.Source(BytesIO(survey(99).encode()), "It"))
    assert extractor.records(survey(99)) == rows
