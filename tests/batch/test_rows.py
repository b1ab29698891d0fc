import csv
import gzip
import json
from pathlib import Path

import pytest

from suchas import Example, learn
from suchas.batch import compiling
from suchas.inputs import passages, streams, tables
from tests.text.rows.layouts import LAYOUTS, TRACES, learned, rows_of

LINES = [
    f"2026-03-02 10:00:0{n} [{part}] {text}"
    for n, (part, text) in enumerate([("db", "up"), ("web", "a b"), ("mail", "3 c")])
]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(streams, "_MOST_LINES", 7)
    monkeypatch.setattr(streams, "_LINES_WORTH_NUMPY", 20)
    monkeypatch.setattr(streams, "_BLOCK_SIZE", 400)
    monkeypatch.setattr(passages, "LARGE", 100)
    monkeypatch.setattr(compiling, "_WORTH_LOADING", 300)
    monkeypatch.setattr(compiling, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(compiling, "_SMALLEST_BATCH", 0)


@pytest.fixture
def log_rule(folder):
    fields = (
        {"time": line[11:19], "part": line[21 : line.index("]")], "text": line.split("] ")[1]}
        for line in LINES
    )
    extractor = learn(list(map(Example, LINES, fields)))
    extractor.save("rule.json")
    return extractor


def rows_in(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("options", [(), ("--lines",)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_large_file_gives_the_records_of_the_whole(suchas, small_batches, layout, options):
    learned(layout).save("rule.json")
    Path("a.txt").write_text(text := f"{LAYOUTS[layout][0]}" * 9)
    result = suchas("extract", "rule.json", "a.txt", "--records", "--workers", "1", *options)
    assert [row["record"] for row in rows_in(result)] == learned(layout).records(text)
    assert {":" in row["source"] for row in rows_in(result)} == {bool(options)}
    assert "Warning" not in result.stderr


@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_records_a_large_file_is_one_row(suchas, small_batches, layout):
    learned(layout).save("rule.json")
    Path("a.txt").write_text(text := f"{LAYOUTS[layout][0]}" * 9)
    result = suchas(
        "extract", "rule.json", "a.txt", "a.txt", "--workers", "2" if layout == "sections" else "1"
    )
    assert rows_in(result) == [{"source": "a.txt", "fields": learned(layout).values(text)}] * 2


def test_a_record_of_several_lines_is_named_by_its_first(suchas, small_batches):
    learned("traces").save("rule.json")
    result = suchas("extract", "rule.json", "--lines", "--records", input=(TRACES * 3).replace("\n", "\r\n"))
    assert [row["record"] for row in rows_in(result)] == rows_of("traces") * 3
    assert [row["source"] for row in rows_in(result)[3:7]] == ["-:6", "-:9", "-:10", "-:11"]
    assert "level, message: 15 values in 15 of 15 records" in result.stderr


@pytest.mark.parametrize("name", ["rows.csv.gz", "rows.jsonl", "rows.parquet"])
def test_compiled_workers_write_what_the_engine_does(suchas, log_rule, small_batches, monkeypatch, name):
    Path("a.log").write_text("\n".join([*LINES, "restarted"] * 30))
    compiled = suchas("extract", "rule.json", "a.log", "-o", name, "--workers", "2")
    monkeypatch.setattr(compiling, "_WORTH_LOADING", 10**9)
    assert suchas("extract", "rule.json", "a.log", "-o", f"plain.{name}").stderr == compiled.stderr
    read = gzip.decompress if name.endswith(".gz") else bytes
    assert read(Path(name).read_bytes()) == read(Path(f"plain.{name}").read_bytes())


def test_the_records_before_damage_are_kept(suchas):
    learned("traces").save("rule.json")
    Path("a.log.gz").write_bytes(gzip.compress(TRACES.encode())[:-8])
    *rows, failure = rows_in(suchas("extract", "rule.json", "a.log.gz", "--lines", "--records"))
    assert [row["record"] for row in rows] == rows_of("traces")
    assert "cut short" in failure["error"]


def test_a_log_needs_no_options(suchas, log_rule):
    Path("a.log").write_text("\n".join([*LINES, "", "-----", "restarted", *LINES]))
    Path("b.txt").write_text(LINES[0] + "\n")
    result = suchas("extract", "rule.json", "a.log", "b.txt", "-o", "rows.csv")
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert [row["source"] for row in rows if row["part"]][2:] == [
        "a.log:3",
        "a.log:7",
        "a.log:8",
        "a.log:9",
        "b.txt",
    ]
    assert "1 line fits no layout, such as:\n  a.log:6  restarted" in result.stderr
    assert suchas("check", "rule.json", "a.log").exit_code == 0


@pytest.mark.parametrize(
    ("line", "fits"), [("2026-03-02 10:00:09 no part", False), ("\tat a.B(B.java:1)", True)]
)
def test_lines_like_the_rows_that_fit_no_layout_get_a_warning(suchas, log_rule, line, fits):
    lines = [*LINES * 10, line] * 4
    result = suchas("check", "rule.json", "--lines", input="\n".join(lines))
    assert "4 lines fit no layout" in result.stderr
    assert ("4 lines look like the rows, but fit no layout. See -:31," in result.stderr) != fits
    assert ("The rule fits" in result.stderr) == log_rule.check(lines, lines=True).fits == fits


def test_a_flag_that_was_learned_from_lines_is_of_each_line(suchas):
    users = ["ann", "bob", "carla", "dev", "eve", "fay"]
    lines = [f"10:00:0{n} user {user} {('logged in', 'failed')[n % 2]}" for n, user in enumerate(users)]
    labels = [{"at": line[:8], "user": line.split()[2], "bad": "failed" in line} for line in lines]
    learn(list(map(Example, lines, labels))).save("rule.json")
    Path("a.log").write_text("\n".join(lines))
    assert [row["record"] for row in rows_in(suchas("extract", "rule.json", "a.log", "--records"))] == labels


def test_a_long_column_gives_the_same_as_lines_and_as_rows(suchas, log_rule, monkeypatch):
    cells = [*LINES, "", "no row"] * 2000
    cells[3000] = f'"{LINES[0]}\n{LINES[1]}"'
    Path("a.csv").write_text("id,text\n" + "".join(f"1,{cell}\n" for cell in cells))
    monkeypatch.setattr(compiling, "_WORTH_LOADING", 0)
    monkeypatch.setattr(compiling, "_WORTH_COMPILING", 0)
    as_lines = suchas("extract", "rule.json", "a.csv", "--records")
    monkeypatch.setattr(tables, "_FEWEST_AS_LINES", len(cells))
    assert as_lines.stdout == suchas("extract", "rule.json", "a.csv", "--records").stdout
    assert "6,001 values in 6,000 of 10,000 documents" in as_lines.stderr
