"""Each faster way through a document gives what the general one does."""

from random import Random

import pytest

from benchmarks.interfaces import learned
from benchmarks.made_documents import KINDS, parcels
from suchas.text.rows.table import Column, Table
from suchas.text.rows.template import Slot, Template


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
