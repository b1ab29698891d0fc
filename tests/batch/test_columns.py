"""Workbooks and nested keys as inputs, and the columns that are kept beside the values."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as arrow
import pyarrow.parquet
import pytest

from tests.batch.rules import ports_in


def rows_in(result):
    return list(map(json.loads, result.stdout.splitlines()))


def save_workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save("in.xlsx")


def save_lines(*rows):
    Path("in.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def test_a_workbook_is_read_below_its_title_and_without_its_other_sheets(suchas):
    table = [["Tickets"], [], [None, "id", "Text"], [None, 7, "port 1 for ann"], [], [None, 8, None]]
    save_workbook(notes=[["a", "b"], [1, 2]], tickets=table, hidden=[["text"], ["port 9"]])
    rows = rows_in(suchas("extract", "rule.json", "in.xlsx", "--keep-columns"))
    assert [(row["source"], row["fields"]["port"], row["columns"]) for row in rows] == [
        ("in.xlsx:4", ["1"], {"id": 7}),
        ("in.xlsx:6", [], {"id": 8}),
    ]
    assert (
        "Choose with --column from: a, b" in suchas("extract", "rule.json", "in.xlsx", "--column", "x").stderr
    )


def test_several_sheets_are_named_and_a_formula_without_a_result_fails(suchas):
    save_workbook(May=[["text"], ["port 1"]], June=[["text"], ["port 2"], ['="port " & 3']])
    rows = rows_in(suchas("extract", "rule.json", "in.xlsx"))
    assert [row["source"] for row in rows] == ["in.xlsx/May:2", "in.xlsx/June:2", "in.xlsx/June:3"]
    assert "no saved result" in rows[2]["error"]


def test_a_damaged_workbook_says_so(suchas):
    Path("in.xlsx").write_text("text\nport 1\n")
    assert "cannot be read as a workbook" in suchas("extract", "rule.json", "in.xlsx").stderr


@pytest.mark.parametrize("file", ["in.jsonl", "in.parquet"])
@pytest.mark.parametrize("column", ["post.turns.1.text", "post.turns[-1].text", ".Post.turns[1].TEXT"])
def test_a_nested_key_is_a_column(suchas, file, column):
    rows = [{"post": {"id": "a", "turns": [{"text": "port 1"}, {"text": "port 2"}]}}, {"post": None}]
    save_lines(*rows)
    pyarrow.parquet.write_table(arrow.Table.from_pylist(rows), "in.parquet")
    result = suchas("extract", "rule.json", file, "--column", column, "--id-column", "post.id")
    assert ports_in(result.stdout) == [["2"], []]
    assert rows_in(result)[0]["source"] == "a"


def test_a_key_with_a_dot_comes_first_and_a_wrong_one_lists_its_neighbours(suchas):
    save_lines({"a.b": "port 1", "a": {"b": "port 2", "c.d": "port 3"}})
    for column, port in ("a.b", "1"), ("a.c.d", "3"):
        assert ports_in(suchas("extract", "rule.json", "in.jsonl", "--column", column).stdout) == [[port]]
    assert "from: a.b, a.c.d." in suchas("extract", "rule.json", "in.jsonl", "--column", "a.x").stderr


def test_parquet_columns_keep_their_types(suchas):
    table = arrow.table(
        {
            "n": arrow.array([1, None], arrow.int8()),
            "price": [Decimal("1.50"), None],
            "at": arrow.array([1_000, 1_001], arrow.timestamp("ns", "UTC")),
            "took": arrow.array([5, None], arrow.duration("ns")),
            "tags": [["a"], []],
            "kind": arrow.array(["x", "y"]).dictionary_encode(),
            "text": ["port 1", "port 2"],
        }
    )
    pyarrow.parquet.write_table(table, "in.parquet")
    for name in "out.parquet", "out.xlsx", "out.csv", "out.jsonl":
        assert suchas("extract", "rule.json", "in.parquet", "--keep-columns", "-o", name).exit_code == 0
    kept = pyarrow.parquet.read_table("in.parquet").drop_columns("text")
    assert pyarrow.parquet.read_table("out.parquet").select(kept.column_names) == kept
    assert '"columns":{"n":1,"price":1.50,' in Path("out.jsonl").read_text()


def test_a_workbook_keeps_numbers_dates_and_text(suchas):
    cells = ["007", 12, 1.5, True, datetime(2027, 5, 3, 9, 30), datetime(2027, 5, 4)]
    save_workbook(one=[[*"abcdef", "text"], [*cells, "port 1"]])
    for name in "out.xlsx", "out.parquet":
        suchas("extract", "rule.json", "in.xlsx", "--keep-columns", "-o", name)
    assert list(list(openpyxl.load_workbook("out.xlsx").active.values)[1][1:7]) == cells
    [row] = pyarrow.parquet.read_table("out.parquet", columns=list("abcdef")).to_pylist()
    assert list(row.values()) == [*cells[:5], date(2027, 5, 4)]


def test_json_types_are_those_of_the_whole_file(suchas):
    save_lines(*[{"text": "", "n": 1, "mixed": 1}] * 50, {"text": "", "n": 0.5, "mixed": [2], "late": True})
    suchas("extract", "rule.json", "in.jsonl", "--keep-columns", "-o", "out.parquet")
    rows = pyarrow.parquet.read_table("out.parquet", columns=["n", "mixed", "late"]).to_pylist()
    assert rows[-2:] == [{"n": 1.0, "mixed": "1", "late": None}, {"n": 0.5, "mixed": "[2]", "late": True}]


def test_names_that_clash_and_rows_without_values_are_kept(suchas):
    table = "source,port,a,a,text\nweb,80,=1+1,y,port 1 port 2\nfax,81,,z,none\n"
    options = ["--input-format", "csv", "--keep-columns", "--records", "--format", "csv"]
    assert suchas("extract", "rule.json", *options, input=table).stdout.split() == [
        "_source,source,port_input,a,a_4,port,user,error",
        "'-:2,web,80,'=1+1,y,1,,",
        "'-:2,web,80,'=1+1,y,2,,",
        "'-:3,fax,81,,z,,,",
    ]


def test_tables_with_other_columns_add_up(suchas):
    Path("a.csv").write_text("x,text\n1,port 1\n")
    Path("b.csv").write_text("text,y\nport 2,2\n")
    result = suchas(
        "extract", "rule.json", "a.csv", "b.csv", "--keep-columns", "--format", "csv", "--workers", "2"
    )
    assert result.stdout.split() == ["source,x,y,port,user,error", "a.csv:2,1,,1,,", "b.csv:2,,2,2,,"]


def test_times_and_early_days_come_back_from_a_workbook(suchas):
    cells = [datetime(1900, 1, 2), datetime(1900, 3, 1, 6), time(9, 30), timedelta(hours=30)]
    save_workbook(one=[[*"abcd", "text"], [*cells, "port 1"]])
    suchas("extract", "rule.json", "in.xlsx", "--keep-columns", "-o", "out.xlsx")
    assert list(list(openpyxl.load_workbook("out.xlsx").active.values)[1][1:5]) == cells
