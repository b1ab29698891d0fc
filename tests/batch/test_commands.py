import csv
import gzip
import json
from io import StringIO
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from openpyxl.utils.escape import unescape

from suchas import Example, learn
from suchas.outputs.columns import Column, Rows
from suchas.outputs.csv import csv_bytes
from suchas.outputs.parquet import encode as record_batch
from tests.batch.rules import extractor_of, log_of, ports_in


@pytest.fixture
def mail(folder):
    Path("mail").mkdir()
    Path("mail/a.txt").write_text("port 1 for ann\n\nport 2 for bob")
    Path("mail/b.txt").write_bytes(bytes(50))
    Path("mail/c.txt").write_text("nothing")


def test_an_unreadable_document_keeps_its_place_and_sets_the_status(suchas, mail):
    result = suchas("extract", "rule.json", "mail")
    first, failed, last = map(json.loads, result.stdout.splitlines())
    assert first == {"source": "mail/a.txt", "fields": {"port": ["1", "2"], "user": ["ann", "bob"]}}
    assert last == {"source": "mail/c.txt", "fields": {"port": [], "user": []}}
    assert "binary" in failed["error"]
    assert "mail/b.txt: The document is binary" in result.stderr
    assert "port, user: 2 values in 1 of 2 documents" in result.stderr
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ([], [["mail/a.txt", "1\n2", "ann\nbob", ""], ["mail/c.txt", "", "", ""]]),
        (["--records"], [["mail/a.txt", "1", "ann", ""], ["mail/a.txt", "2", "bob", ""]]),
    ],
)
def test_csv(suchas, mail, options, rows):
    suchas("extract", "rule.json", "mail", "-o", "out.csv.gz", *options)
    with gzip.open("out.csv.gz", "rt", newline="") as file:
        header, *written = csv.reader(file)
    assert header == ["source", "port", "user", "error"]
    assert [row for row in written if not row[-1]] == rows
    assert [row[0] for row in written if row[-1]] == ["mail/b.txt"]


@pytest.mark.parametrize(
    ("options", "ports"), [([], [["1", "2"], [], []]), (["--records"], ["1", "2", None])]
)
def test_parquet(suchas, mail, options, ports):
    suchas("extract", "rule.json", "mail", "-o", "out.parquet", *options)
    table = pyarrow.parquet.read_table("out.parquet")
    assert table.column_names == ["source", "port", "user", "error"]
    assert table["port"].to_pylist() == ports
    assert table["error"].null_count == 2


@pytest.mark.parametrize("count", [0, 1, 9])
def test_parquet_holds_any_text_and_any_gap(count):
    texts = ["Zoë", None, "", "港😀", "a\0b", None, "x", None, "last"][:count]
    lists = [["é", "b"], [], None, ["港"], [""], [], None, ["c"], []][:count]
    cells = {Column("one"): texts, Column("many", is_list=True): lists}
    batch = record_batch(Rows(["ü"] * count, cells, {}, are_records=True))
    batch.validate(full=True)
    assert batch.to_pydict() == {
        "source": ["ü"] * count,
        "one": texts,
        "many": lists,
        "error": [None] * count,
    }


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\r=1", "＝1", "-5-A1"])
def test_no_cell_is_a_formula(cell):
    assert next(csv.reader(StringIO(csv_bytes([[cell]]).decode(), newline=""))) == [f"'{cell}"]


@pytest.mark.parametrize("cell", ["-5", "+5", "-1,234.50", "-.5", "-1e-3", "-5%", "-$4", "a=b", "5-3", "-"])
def test_numbers_and_plain_text_stay_as_they_are(cell):
    assert next(csv.reader(StringIO(csv_bytes([[cell]]).decode()))) == [cell]


def test_odd_names_and_values_stay_text_in_every_format(suchas):
    extractor_of({'="x"': r"\S+", "source": "@"}).save("odd.json")
    Path("-a.txt").write_text("=[red]\x1b[2J")

    def written(format):
        return suchas("extract", "odd.json", "--format", format, "--", "-a.txt").stdout

    assert json.loads(written("jsonl"))["fields"] == {'="x"': ["=[red]\x1b[2J"], "source": []}
    assert list(csv.reader(StringIO(written("csv")))) == [
        ["_source", '\'="x"', "source", "error"],
        ["'-a.txt", "'=[red]\x1b[2J", "", ""],
    ]
    assert r"=[red]\x1b[2J" in written("table")


def test_standard_input(suchas):
    assert ports_in(suchas("extract", "rule.json", input=log_of(2)).stdout) == [["1", "2"]]
    assert ports_in(suchas("extract", "rule.json", "-", "--lines", input=log_of(2)).stdout) == [["1"], ["2"]]
    table = suchas("extract", "rule.json", "--input-format", "csv", input="text\nport 7\n")
    assert ports_in(table.stdout) == [["7"]]


def test_the_number_of_workers_changes_nothing(suchas, mail):
    Path("a.log").write_text(log_of(150_000))
    for inputs in (["a.log", "--lines"], ["mail"] * 40):
        one, three = (suchas("extract", "rule.json", *inputs, "--workers", count) for count in "13")
        assert one.stdout == three.stdout
        # Above the summary, a slow run tells of its progress, and the first one of compiling.
        assert one.stderr.splitlines()[-2:] == three.stderr.splitlines()[-2:]
    assert ports_in(three.stdout) == [["1", "2"], [], []] * 40


@pytest.mark.parametrize("inputs", [["missing.txt"], ["mail/b.txt"], ["mail", "out.jsonl"]])
def test_a_run_that_fails_leaves_the_old_output(suchas, mail, inputs):
    Path("out.jsonl").write_text("old")
    assert suchas("extract", "rule.json", *inputs, "-o", "out.jsonl").exit_code == 2
    assert Path("out.jsonl").read_text() == "old"


def test_a_folder_does_not_offer_the_rule_or_the_output(suchas):
    Path("a.txt").write_text("port 1")
    for _ in range(2):
        assert suchas("extract", "rule.json", ".", "-o", "out.jsonl").exit_code == 0
        assert ports_in(Path("out.jsonl").read_text()) == [["1"]]


def test_drift_warns_in_extract_and_fails_check(suchas):
    Path("same.log").write_text(log_of(50))
    Path("changed.log").write_text(log_of(50).replace("port ", "port="))
    Path("empty.log").touch()
    fitting, drifted, empty = (
        suchas("check", "rule.json", f"{name}.log", "--lines") for name in ("same", "changed", "empty")
    )
    assert (fitting.exit_code, drifted.exit_code, empty.exit_code) == (0, 1, 2)
    assert drifted.stdout == ""
    extracted = suchas("extract", "rule.json", "changed.log", "--lines")
    assert extracted.exit_code == 0
    for result in (drifted, extracted):
        assert "Warning: port" in result.stderr
        assert "changed.log:1" in result.stderr


@pytest.mark.parametrize("options", [[], ["--records"]])
def test_a_workbook_holds_every_value_as_text(suchas, options):
    values = ["=1+1", "007", "#N/A", "\x1b[0m", "_x0041_", "Zoë"]
    extractor_of({"line": ".+"}).save("lines.json")
    suchas("extract", "lines.json", "--lines", "-o", "out.xlsx", *options, input="\n".join(values))
    header, *cells = openpyxl.load_workbook("out.xlsx").active["B"]
    assert header.value == "line"
    assert [(unescape(cell.value), cell.data_type) for cell in cells] == [(value, "s") for value in values]


def test_a_workbook_is_not_cut_short(suchas):
    result = suchas("extract", "rule.json", "-o", "out.xlsx", input=log_of(9000))
    assert "--lines or --records" in result.stderr
    assert result.exit_code == 2
    assert not Path("out.xlsx").exists()


def test_a_log_that_is_read_as_one_document_brings_a_hint(suchas):
    learn([Example(f"port {port} for ann", {"port": port}) for port in ("22", "8080")]).save("ports.json")
    assert "add --lines" in suchas("extract", "ports.json", input=log_of(50)).stderr
    assert "add --lines" not in suchas("extract", "ports.json", input=log_of(3)).stderr
    assert "add --lines" not in suchas("extract", "ports.json", "--lines", input=log_of(50)).stderr


def test_a_misspelt_command_is_guessed(suchas):
    result = suchas("extrct", "rule.json")
    assert "Did you mean 'extract'?" in result.stderr
    assert result.exit_code == 2


def test_examples_give_parquet_of_single_values(suchas):
    Path("examples.csv").write_text("text,port\nport 22 for ann,22\nport 8080 for bob,8080\n")
    suchas("extract", "examples.csv", "--lines", "-o", "out.parquet", input="port 1 for eve\n")
    assert pyarrow.parquet.read_table("out.parquet")["port"].to_pylist() == ["1"]
