"""The first rows of one file, typed with no column that names it."""

import json

import pytest
from click.testing import CliRunner

from suchas.cli import main

ROWS = [(f"src/{name}.py", str(line), f"E{line}0{line}") for line, name in enumerate("abcde", 3)]


def extracted(folder, header):
    (folder / "lint.txt").write_text(
        "".join(f"{file}:{line}: {code} is too long\n" for file, line, code in ROWS)
    )
    (folder / "rows.csv").write_text("\n".join(map(",".join, [header, *ROWS[:3]])))
    result = CliRunner().invoke(main, ["extract", str(folder / "rows.csv"), str(folder / "lint.txt")])
    assert result.exit_code == 0, result.output
    return [json.loads(line)["record"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", ["path", "file", "text"])
def test_typed_rows_give_rows_in_a_pipe_whatever_the_fields_are_named(tmp_path, name):
    header = name, "line", "code"
    assert extracted(tmp_path, header) == [dict(zip(header, row, strict=True)) for row in ROWS]


def test_a_field_of_files_that_exist_names_no_documents(tmp_path):
    (tmp_path / "src").mkdir()
    for file, _, _ in ROWS:
        (tmp_path / file).write_text("print()\n")
    assert [row["file"] for row in extracted(tmp_path, ("file", "line", "code"))] == [row[0] for row in ROWS]
