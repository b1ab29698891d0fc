"""A text whose lines end in CR alone."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import suchas
from suchas.cli import main
from suchas.inputs import passages

ROWS = [{"host": f"web{n}", "state": "shut down" if n % 4 == 3 else "up"} for n in range(40)]
TABLE = "HOST    STATE      LOAD\n" + "".join(f"{row['host']:7} {row['state']:10} 12\n" for row in ROWS)
OLD = TABLE.replace("\n", "\r")


def learned(text):
    return suchas.learn([suchas.Example(text, records=ROWS[:4], partial=True)])


@pytest.mark.parametrize("shown", [TABLE, OLD], ids=["LF", "CR"])
def test_either_kind_of_example_reads_both(shown):
    extractor = learned(shown)
    assert extractor.records(OLD) == extractor.records(OLD.encode()) == extractor.records(TABLE) == ROWS
    assert extractor.replace(OLD, "x") == extractor.replace(TABLE, "x").replace("\n", "\r")


@pytest.mark.parametrize("large", [100, 2**22])
def test_a_file_gives_its_rows_whether_or_not_it_is_cut(tmp_path, monkeypatch, large):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(passages, "LARGE", large)
    learned(TABLE).save("rule.json")
    Path("old.txt").write_bytes(OLD.encode())
    result = CliRunner().invoke(main, ["extract", "rule.json", "old.txt", "--records", "-o", "rows.csv"])
    assert result.exit_code == 0
    lines = Path("rows.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [line.split(",")[1:3] for line in lines] == [list(row.values()) for row in ROWS]
