import csv
import io

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas.io.delimited import parse_table
from tests.batch.test_inputs import read
from tests.examples.samples import SEEDED, written


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(path, content, **options):
    return [text for _, text in read(written(path, content).name, **options)]


@pytest.mark.parametrize(
    "cells",
    [
        ['"Urgent" pay INV-1', "INV-2", '"open INV-3', "INV-4", 'INV-5 size 5"', "INV-6"],
        ['"open', "between", 'size 5"'],
        ['"open', *["between"] * 200, 'size 5"'],
        ['"never closed', "last"],
        ['"Yes"', 'she said "no" twice'],
        ['"', '"'],
    ],
)
def test_a_quotation_mark_in_tsv_is_a_character(cells, tmp_path):
    rows = "".join(f"{number}\t{cell}\n" for number, cell in enumerate(cells))
    assert texts(tmp_path / "a.tsv", f"id\ttext\n{rows}") == cells


@SEEDED
@given(
    st.lists(st.lists(st.text('a ,"\n'), min_size=3, max_size=3), max_size=5),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_tsv_that_a_spreadsheet_quoted_reads_back(rows, quoting):
    stream = io.StringIO(newline="")
    csv.writer(stream, delimiter="\t", quoting=quoting).writerows([["a", "text", "b"], *rows])
    stream.seek(0)
    assert [cells for _, cells in parse_table(stream, lambda names: "text" in names).rows] == rows


@pytest.mark.parametrize(
    "content",
    [
        "id,type,body\n1,text,INV-1\n2,text,INV-2\n",
        "id,type,body\n\n1,text,INV-1\n",
        "id, type, body\nann, text, hello\n",
        "Mail of March\nid;type;body\nann;image;x\nbob;text;hello\n",
        'id,type,body\n1,mail,"Dear\ntext\nhello"\n',
    ],
)
def test_a_row_of_data_that_holds_the_columns_name_is_no_header(content, tmp_path):
    [failure] = texts(tmp_path / "a.csv", content)
    assert "no column named 'text'. Choose with --column from: id, type, body." in failure


@pytest.mark.parametrize(
    "title", ["Mail\n", "Mail, March\n", "Mail,\n,\n", "Saved,2027-03-01\n", "By,Ann\n\n"]
)
def test_a_title_is_no_header(title, tmp_path):
    assert texts(tmp_path / "a.csv", f"{title}id,text\n1,text\n2,  two\n") == ["text", "  two"]


@pytest.mark.parametrize("content", ["id,text\n1,one\n", "id\ttext\n1\tone\n", "text\none\n"])
def test_a_code_fence_is_no_row(content, tmp_path):
    assert texts(tmp_path / "a.csv", f"```csv\n{content}```\n") == ["one"]


def test_a_comma_in_the_only_column_is_a_character(tmp_path):
    assert texts(tmp_path / "a.csv", 'text\none, two\n"three,\nfour"\n') == ["one, two", "three,\nfour"]


def test_json_lines_as_python_writes_them(tmp_path):
    lines = '{"text": "a", "n": NaN}\n{"text": "b", "n": [-Infinity, 1e999]}\n'
    lines += '{"text": "c \\ud83d"}\n{"text": NaN}'
    assert texts(tmp_path / "a.jsonl", lines) == ["a", "b", "c \ufffd", ""]


@pytest.mark.parametrize(
    ("cell", "kind", "name"),
    [
        (b"mail-7", pyarrow.binary(), "mail-7"),
        (b"\xff\x00", pyarrow.binary(2), "ff00"),
        (10**9 + 1, pyarrow.timestamp("ns"), "1970-01-01 00:00:01.000000001"),
        (10**9, pyarrow.timestamp("ns"), "1970-01-01 00:00:01"),
        (-1, pyarrow.timestamp("ns", "+01:00"), "1970-01-01 00:59:59.999999999+01:00"),
        (1, pyarrow.time64("ns"), "00:00:00.000000001"),
        (1, pyarrow.duration("ns"), "1"),
    ],
)
def test_parquet_ids(cell, kind, name):
    table = pyarrow.table({"id": pyarrow.array([cell, None], kind), "text": ["a", "b"]})
    pyarrow.parquet.write_table(table, "a.parquet")
    assert read("a.parquet", id_column="id") == [(name, "a"), ("a.parquet:2", "b")]


def test_nan_in_parquet_is_an_empty_document():
    pyarrow.parquet.write_table(pyarrow.table({"text": [1.5, float("nan"), None]}), "a.parquet")
    assert [text for _, text in read("a.parquet")] == ["1.5", "", ""]
