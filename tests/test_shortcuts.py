"""Each faster way through a document gives what the general one does."""

import subprocess
import sys
from io import BytesIO
from random import Random

import pytest
from lxml import etree

from benchmarks.interfaces import learned
from benchmarks.made_documents import KINDS, parcels
from suchas.records import slices
from suchas.text.rows.table import Column, Table
from suchas.text.rows.template import Slot, Template
from suchas.tree.xml_cutter import XmlCutter


@pytest.mark.parametrize("kind", KINDS)
def test_rows_with_gaps_and_odd_values_are_those_of_the_traces(kind):
    engine, random = learned(kind).engine, Random(0)
    for seed in range(30):
        rows = parcels(6, seed)
        for _ in range(seed % 3):
            field = random.choice(["parcel", "town", "state"])
            random.choice(rows)[field] = random.choice(["", "a b", "a\xa0b", "東京", "x" * 1200])
        document = KINDS[kind].document(rows)
        traces, records = engine.traces_and_records(document)
        assert records and engine.records(document) == records
        assert engine.values(document) == engine.by_field(traces)
        assert engine.matches(document) == [trace.match for trace in traces]


@pytest.mark.parametrize("kind", ["log", "jsonl"])
@pytest.mark.parametrize("odd_lines", [0, 40])
def test_lines_that_are_read_together_give_what_each_does_alone(kind, odd_lines):
    engine, random = learned(kind).engine, Random(0)
    lines = [KINDS[kind].record(**row) for row in parcels(1200)]
    for number in random.sample(range(600, 1200), odd_lines):
        changes = [("loaded", ""), ("Lyon", "a\xa0b"), ("PK", "x" * 1200), (lines[number], "{}")]
        lines[number] = lines[number].replace(*random.choice(changes))
    values, records = engine.table(lines, in_records=True)
    for number, line in enumerate(lines):
        traces, wanted = engine.traces_and_records(line)
        assert list(records[number]) == wanted
        assert {field: list(column[number]) for field, column in values.items()} == engine.by_field(traces)


@pytest.mark.parametrize(("kind", "other"), [("log", "suchas.tree"), ("jsonl", "suchas.text")])
def test_a_saved_rule_loads_only_what_its_format_needs(kind, other, tmp_path):
    learned(kind).save(tmp_path / "rule.json")
    (tmp_path / f"in.{kind}").write_text(KINDS[kind].document(parcels(3)), encoding="utf-8")
    command = (
        "-X",
        "importtime",
        "-m",
        "suchas",
        "extract",
        *map(tmp_path.joinpath, ["rule.json", f"in.{kind}"]),
    )
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "msgspec" in modules
    assert modules.isdisjoint([other, "suchas.learner", "suchas.regex.ast", "lxml", "numpy", "rich"])


def test_slices_of_xml_close_the_elements_that_are_open(monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SIZE", 100)
    items = "".join(f"<item>{n}<!-- a --></item>\n" for n in range(30))
    groups = f'<a:all xmlns:a="x:a"><part xmlns="x:b">{items}</part><a:part>{items}</a:part></a:all>'
    cut = list(XmlCutter(slices.Source(BytesIO(groups.encode()), "It")).slices("{x:b}item"))
    found = [item.text for each in cut for item in etree.fromstring(each).iter("{*}item") if item.text]
    assert len(cut) > 10
    assert found[:30] == list(map(str, range(30)))


def placed(cut):
    return [
        cell and (cell, start) for cell, start in zip(cut.cells, cut.starts, strict=True)
    ], cut.may_be_a_row


def test_a_flush_line_is_cut_as_any_other():
    random, flush = Random(0), 0
    for _ in range(40):
        columns, end = [], random.choice([-1, 2])
        for number in range(random.randint(2, 6)):
            start = end + random.randint(1, 6)
            end = start + random.randint(1, 6)
            habit = random.randrange(3), (odds := random.random()) < 0.4, odds < 0.7
            columns.append(Column(f"T{number}", start, end, *habit, blank="-"))
        table = Table(tuple(columns), Template((Slot("first", ".*"),)))
        for _ in range(200):
            line = ""
            for column in columns:
                cell = random.choice(["a", "-", "12", "ab 3", "1.5 GB", "a  b", "abcdefg", "é", "", ""])
                start = random.choice([column.start, column.start, column.end - len(cell)])
                line = (line + " " * bool(line)).ljust(start) + cell
            if run := table._run("header\n" + line, 7, 7 + len(line), table._edges):
                flush += 1
                [(_, _, cut)] = run.cuts()
                assert placed(cut) == placed(table._cut(line, 7, table._edges, True, [], None)), line
    assert flush > 200
