"""No command writes over an input, or adds to one."""

import gzip
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from click.testing import CliRunner

from suchas.cli import main
from tests.batch.rules import ports, ports_in


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ports().save("rule.json")
    Path("d").mkdir()
    Path("d/a.csv").write_text("source,text,error\nweb,port 1 for ann,\n")
    Path("d/s.log").write_text("port 2 for bob\n")
    Path("bays.csv").write_text("text,bay\nBay 12 is free,12\nBay 7 is shut,7\n")


def run(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def shell(line):
    command = f"{shlex.quote(sys.executable)} -m suchas {line}"
    return subprocess.run(command, shell=True, capture_output=True, text=True)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "d -o d/a.csv",
        ". -o d/../d/s.log",
        "d/*.csv -o d/a.csv",
        "**/*.log -o d/s.log",
        "d -o symbolic.csv",
        "d -o hard.csv",
        "links -o d/a.csv",
        "d -o rule.json",
        "d -o d/b.jsonl",
        "d -o d/b.csv.gz",
        "d -o d/b.parquet",
        "d -o d/b.xlsx",
        "d -o d/s.log --format table",
        "d -o d/spaced.txt --format table",
    ],
)
def test_an_input_is_not_replaced(arguments):
    Path("symbolic.csv").symlink_to("d/a.csv")
    Path("hard.csv").hardlink_to("d/a.csv")
    Path("d/spaced.txt").write_text("\n\nport 6\n")
    Path("links").mkdir()
    Path("links/d").symlink_to("../d")
    Path("d/b.jsonl").write_text('{"source":"web","fields":{},"text":"port 3"}\n')
    Path("d/b.csv.gz").write_bytes(gzip.compress(b"source,text\r\nweb,port 4\r\n"))
    pyarrow.parquet.write_table(pyarrow.table({"source": ["web"], "text": ["port 5"]}), "d/b.parquet")
    book = openpyxl.Workbook()
    book.active.append(["source", "text", "error"])
    book.save("d/b.xlsx")
    before = files()
    result = run(f"extract rule.json {arguments}")
    assert (result.exit_code, files()) == (2, before)
    assert "is an input" in result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "extract rule.json -o d/s.log < d/s.log",
        "extract rule.json --lines < d/s.log >> d/s.log",
        "extract rule.json d/s.log >> d/s.log",
        "extract rule.json d >> d/s.log",
        "export rule.json --to python >> rule.json",
        "explain rule.json >> rule.json",
        "evaluate rule.json bays.csv >> bays.csv",
        "suggest bays.csv d >> d/s.log",
        "learn bays.csv >> bays.csv",
        "learn /dev/stdin --input-format csv -o bays.csv < bays.csv",
    ],
)
def test_a_redirection_does_not_reach_an_input(line):
    before = files()
    result = shell(line)
    assert (result.returncode, files()) == (2, before)
    assert "is an input" in result.stderr


@pytest.mark.parametrize("rows", ["", "--records"])
@pytest.mark.parametrize(
    "output", ["o.jsonl", "o.jsonl.gz", "o.csv", "o.csv.zst", "o.parquet", "o.xlsx", "o.txt --format table"]
)
def test_the_same_command_runs_twice(output, rows):
    first, second = (run(f"extract rule.json d -o d/{output} {rows}") for _ in range(2))
    assert (first.exit_code, second.exit_code, second.stderr) == (0, 0, first.stderr)


def test_rows_can_be_added_to_earlier_rows():
    for _ in range(2):
        assert shell("extract rule.json d >> d/o.jsonl").returncode == 0
    assert ports_in(Path("d/o.jsonl").read_text()) == [["1"], ["2"]] * 2


def test_earlier_rows_that_are_named_are_an_input():
    run("extract rule.json d -o o.csv")
    assert "is an input" in run("extract rule.json o.csv --column user -o o.csv").stderr


def test_a_file_that_is_no_input_is_replaced():
    assert run("extract rule.json d -o bays.csv").exit_code == 0
    assert Path("bays.csv").read_text().startswith("source,port")


def test_learn_spares_a_folder_of_examples_but_for_its_own_rule():
    Path("brat").mkdir()
    Path("brat/a.txt").write_text("Bay 12")
    Path("brat/a.ann").write_text("T1\tbay 4 6\t12\n")
    for line in ("brat -o brat/a.ann", "brat -o brat/a.txt", "brat/a.txt -o brat/a.ann"):
        assert "is an input" in run(f"learn {line}").stderr
    assert [run("learn brat -o brat/rule.json").exit_code for _ in range(2)] == [0, 0]
