"""Tables of examples that have no column named `text` or `file`."""

import csv
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from suchas.cli import main

LINES = [f"{day} May: bay {day * 7} took {day * 11 + 2} crates" for day in range(1, 7)]
ROWS = [[str(day * 7), str(day * 11 + 2)] for day in range(1, 7)]
BARE = [["bay", "crates"], *ROWS[:3]]
WITH_LINES = [["line", "bay", "crates"], *([line, *row] for line, row in zip(LINES[:3], ROWS, strict=False))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bays.log").write_text("\n".join(LINES) + "\n")


def save(name, rows):
    if name.endswith(".csv"):
        Path(name).write_text("".join(",".join(row) + "\n" for row in rows))
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)


def extracted(rule):
    result = CliRunner().invoke(main, f"extract {rule} bays.log --format csv")
    assert result.exit_code == 0, result.output
    return [[row["bay"], row["crates"]] for row in csv.DictReader(result.stdout.splitlines())]


@pytest.mark.parametrize("name", ["typed.csv", "typed.xlsx"])
@pytest.mark.parametrize(
    "rows",
    [BARE, [["Bays in May"], [], *BARE], WITH_LINES],
    ids=["the only input", "under a title", "a column of another name"],
)
def test_the_documents_are_found_all_the_same(name, rows):
    save(name, rows)
    assert extracted(name) == ROWS
    assert CliRunner().invoke(main, f"learn {name} --documents bays.log -o rule.json").exit_code == 0
    assert extracted("rule.json") == ROWS


def test_with_several_inputs_the_table_has_to_name_its_own():
    save("typed.csv", BARE)
    result = CliRunner().invoke(main, "extract typed.csv bays.log bays.log")
    assert result.exit_code == 2 and "`text` or `file`" in result.stderr
