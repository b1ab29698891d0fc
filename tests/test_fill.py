import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas
import polars
import pyarrow as arrow
import pytest
from click.testing import CliRunner
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

import suchas
from suchas.cli import main

NOTES = [
    "Order A-17 due 25.03.2026, total 1.204,50 EUR, paid",
    "Order B-203 due 02.11.2026, total 89,90 EUR, open",
    "Order C-9 due 14.01.2027, total 17.000,00 EUR, paid",
    "Order D-44 due 03.04.2028, total 2.500,10 EUR, open",
    "Order E-5 due 09.12.2028, total 7,25 EUR, paid",
]


def fill(path, *options):
    output = path.with_stem("filled")
    result = CliRunner().invoke(main, ["fill", str(path), "-o", str(output), *options])
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result, output


def filled_text(tmp_path, text, *options):
    (tmp_path / "sheet.csv").write_bytes(text.encode())
    result, output = fill(tmp_path / "sheet.csv", *options)
    return result, output.read_bytes().decode() if output.exists() else None


@pytest.mark.parametrize("frame_of", [pandas.DataFrame, polars.DataFrame, arrow.table])
@pytest.mark.parametrize("column", ["note", ["order", "due", "total", "paid"]])
def test_a_frame_keeps_its_kind_and_its_columns_their_types(frame_of, column):
    given = {
        "city": ["Leeds", None, "York", None, None, None],
        "note": [*NOTES, None],
        "order": ["A-17", "B-203", "C-9", None, "", None],
        "due": [date(2026, 3, 25), date(2026, 11, 2), date(2027, 1, 14), None, None, None],
        "total": [1204.5, 89.9, 17000.0, None, None, None],
        "paid": [True, False, True, None, None, None],
    }
    frame = frame_of(given)
    result = suchas.fill(frame, column)
    assert type(result) is type(frame)
    assert arrow.table(frame).to_pydict() == given
    assert arrow.table(result).schema.types == arrow.table(frame).schema.types
    assert arrow.table(result).to_pydict() == given | {
        "order": ["A-17", "B-203", "C-9", "D-44", "E-5", None],
        "due": [*given["due"][:3], date(2028, 4, 3), date(2028, 12, 9), None],
        "total": [1204.5, 89.9, 17000.0, 2500.1, 7.25, None],
        "paid": [True, False, True, False, True, None],
    }


def test_a_pandas_column_widens_and_the_index_stays():
    frame = pandas.DataFrame({"text": ["n=1 a", "n=22 b", "n=3 c"], "n": [1, 22, None]}, index=[5, 5, 2])
    frame["kind"] = pandas.Categorical(["a", "b", None])
    result = suchas.fill(frame.astype({"n": "Int64"}), ["n", "kind"])
    assert list(result.index) == [5, 5, 2]
    assert (list(result["n"]), result["n"].dtype, list(result["kind"])) == ([1, 22, 3], "Int64", list("abc"))


def test_only_the_blank_cells_of_a_csv_change_and_they_are_written_as_the_typed_ones(tmp_path):
    def sheet(*ends):
        ends = [";25/03/2026;1204,5;Yes", ";02/11/2026;89,9;No", ";14/01/2027;17000;Yes", *ends]
        rows = (f'"00{n};\n""x""";{note}{ends[n]}' for n, note in enumerate(NOTES))
        return "\ufeffOrders\r\n\r\n" + "\r\n".join(["id;note;due;total;paid", *rows])

    result, text = filled_text(
        tmp_path, sheet("", ';"";7,25;'), "--column=due", "--column=Total", "--column=paid"
    )
    assert text == sheet(";03/04/2028;2500,1;No", ';"09/12/2028";7,25;Yes')
    assert "total: filled 1 of 1 blank cells." in result.stderr


def test_new_text_is_no_formula_and_rows_left_blank_are_named(tmp_path):
    rows = "text,name\nby <ann> in,ann\nby <b.b-7> out,b.b-7\nby <c c+> in,c c+\nby <=1+1> in,\nreboot,\n"
    result, text = filled_text(tmp_path, rows, "--column", "name")
    assert text.endswith("by <=1+1> in,'=1+1\nreboot,\n")
    assert "Nothing was found in" in result.stderr
    assert "line 6" in result.stderr


def test_a_date_that_nothing_settles_is_left_blank(tmp_path):
    rows = "text,day\non 01/01/2026,2026-01-01\non 02/02/2026,2026-02-02\non 03/04/2026,\n"
    result, text = filled_text(tmp_path, rows, "--column", "day")
    assert (result.exit_code, text) == (1, rows)
    assert "'03/04/2026' could be 2026-03-04 or 2026-04-03" in result.stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("text,name\nuser ann,\n", "Type its first few cells"),
        ("text,nome\nuser ann,ann\n", "Did you mean 'nome'"),
        ("text,name\nuser annabel,anabel\nuser bob,\n", "line 2"),
        ("text,name\nuser ann,ann\nuser b,o,b\n", "more cells than the header"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, rows, message):
    result, text = filled_text(tmp_path, rows, "--column", "name")
    assert (result.exit_code, text) == (2, None)
    assert message in result.stderr


def test_the_sheet_is_never_written_over(tmp_path):
    (tmp_path / "filled.csv").write_text("text,name\nuser ann,ann\nuser bob,\n")
    result, _ = fill(tmp_path / "filled.csv", "--column", "name")
    assert "is an input" in result.stderr


def test_a_workbook_keeps_all_else(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A summary", "=SUM(Orders!C:C)"])
    sheet = book.create_sheet("Orders")
    sheet.append(["note", "due", "total", "order", "twice"])
    typed = [(date(2026, 3, 25), 1204.5, "A-17"), (date(2026, 11, 2), 89.9, "B-203"), (None,) * 3]
    for number, note in enumerate(NOTES):
        sheet.append([note, *typed[min(number, 2)], f"=2*C{number + 2}"])
    sheet["C2"].number_format = sheet["C3"].number_format = "#,##0.00"
    sheet["D5"].font, sheet["D6"] = Font(bold=True), '=""'
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 2, 3, 6))
    sheet.add_chart(chart)
    book.save(tmp_path / "sheet.xlsx")
    _, output = fill(tmp_path / "sheet.xlsx", "--column", "note")
    sheet = openpyxl.load_workbook(output)["Orders"]
    assert list(sheet.values)[4:] == [
        (NOTES[3], datetime(2028, 4, 3), 2500.1, "D-44", "=2*C5"),
        (NOTES[4], datetime(2028, 12, 9), 7.25, '=""', "=2*C6"),
    ]
    assert (sheet["C5"].number_format, sheet["D5"].font.bold) == ("#,##0.00", True)
    with zipfile.ZipFile(tmp_path / "sheet.xlsx") as old, zipfile.ZipFile(output) as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}


def test_digits_stay_text_where_a_number_would_lose_them(tmp_path):
    book = openpyxl.Workbook()
    for row in [["text", "zip"], ["in 10115 Berlin", 10115], ["in 80331 München", 80331]]:
        book.active.append(row)
    for text in ("in 01067 Dresden", "in 50667 Köln"):
        book.active.append([text])
    book.save(tmp_path / "sheet.xlsx")
    _, output = fill(tmp_path / "sheet.xlsx", "--column", "zip")
    assert [row[1] for row in openpyxl.load_workbook(output).active.values][3:] == ["01067", 50667]


def test_parquet(tmp_path):
    totals = [Decimal("1204.5"), Decimal("89.9"), None, None, None]
    polars.DataFrame({"note": NOTES, "total": totals}).write_parquet(tmp_path / "sheet.parquet")
    _, output = fill(tmp_path / "sheet.parquet", "--column", "total")
    assert polars.read_parquet(output)["total"][-1] == Decimal("7.25")
