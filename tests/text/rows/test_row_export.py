"""`export --row` gives the rule's rows in the engines that people use for tables."""

import duckdb
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import suchas
from suchas.cli import main
from tests.text.rows.layouts import LAYOUTS, learned, rows_of

DF = """\
Filesystem      Size  Use%  Mounted on
/dev/sda1        40G   61%  /
tmpfs           1.6G    1%  /run
/dev/nvme0n1p2  1.8T    9%  /data
nas:/home        12T   80%  /mnt/home
"""


def in_pandas(extractor, lines):
    frame = pd.Series(lines).str.extract(extractor.export_row("python").pattern)
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def in_polars(extractor, lines):
    return pl.Series(lines).str.extract_groups(extractor.export_row("rust").pattern).to_list()


def in_duckdb(extractor, lines):
    query = f"SELECT regexp_extract(line, ?, {extractor.fields}) FROM unnest(?) AS log(line)"
    return [row for (row,) in duckdb.execute(query, [extractor.export_row("re2").pattern, lines]).fetchall()]


def filled(rows):
    return [{field: value or None for field, value in row.items()} for row in rows if any(row.values())]


@pytest.mark.parametrize("engine", [in_pandas, in_polars, in_duckdb])
def test_a_log_gives_the_same_rows(engine):
    assert filled(engine(learned("log"), LAYOUTS["log"][0].splitlines())) == rows_of("log")


@pytest.mark.parametrize("engine", [in_pandas, in_polars])
def test_an_empty_cell_is_null(engine):
    lines = ["1;Kettle;;a", "2;Desk lamp;new;b", "3;Tea;old;c", "4;;;d"]
    rows = [{"name": line.split(";")[1] or None, "note": line.split(";")[2] or None} for line in lines]
    extractor = suchas.learn(map(suchas.Example, lines[:3], rows))
    assert engine(extractor, lines) == rows


@pytest.mark.parametrize("engine", [in_pandas, in_polars, in_duckdb])
def test_a_table_without_gaps_is_read_by_its_spaces(engine):
    rows = [
        dict(zip(["device", "size", "use", "mount"], line.split(), strict=True))
        for line in DF.splitlines()[1:]
    ]
    extractor = suchas.learn([suchas.Example(DF, records=rows[:3], partial=True)])
    assert filled(engine(extractor, DF.splitlines())) == rows


@pytest.mark.parametrize(("layout", "reason"), [("pairs", "by their labels, in any order"), ("csv", "")])
def test_keys_in_any_order_and_optional_quotes_need_lookaround(layout, reason):
    assert filled(in_pandas(learned(layout), LAYOUTS[layout][0].splitlines())) == rows_of(layout)
    with pytest.raises(suchas.SuchasError, match=f"Cannot export the row to rust.*{reason}"):
        learned(layout).export_row("rust")


@pytest.mark.parametrize(("layout", "code", "words"), [("log", 0, "(?P<level>"), ("sections", 2, "heading")])
def test_the_command_prints_the_regex_or_the_reason(layout, code, words, tmp_path):
    learned(layout).save(tmp_path / "rule.json")
    result = CliRunner().invoke(main, ["export", str(tmp_path / "rule.json"), "--to", "python", "--row"])
    assert result.exit_code == code
    assert words in result.output
