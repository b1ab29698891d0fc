"""Learning with the command line's inputs as the unlabelled documents."""

import csv
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from suchas import learner
from suchas.cli import main
from suchas.examples.unlabelled import sample_of
from suchas.inputs import sample
from suchas.inputs.sources import Reading
from tests.batch.rules import log_of, ports_in

EXAMPLES = "text,port\nport 22 for root,22\nport 8080 for ann,8080\nopen port 443 for bob2,443\n"
LETTER = "Dear Ann,\n\nplease open port {} for bob\nbefore Friday, as we agreed.\n\nYours, Eve\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ports.csv").write_text(EXAMPLES)


@pytest.fixture
def seen(monkeypatch):
    """The unlabelled documents that reach the learner."""
    found = []
    monkeypatch.setattr(learner, "sample_of", lambda given: found.extend(sample_of(given)) or found)
    return found


def run(line, input=None):
    return CliRunner().invoke(main, line, input, catch_exceptions=False)


def test_letters_get_a_row_each_and_the_rule_goes_to_standard_error(seen):
    for port in (1, 2):
        Path(f"{port}.txt").write_text(LETTER.format(port))
    for _ in range(2):
        result = run("extract ports.csv . -o out.csv")
        assert Path("out.csv").read_text().split() == ["source,port,error", "./1.txt,1,", "./2.txt,2,"]
    assert result.stderr.startswith("port  ")
    assert {each.source for each in seen} == {"./1.txt", "./2.txt"}


@pytest.mark.parametrize("name", ["app.log", "app.txt", "app.log.gz", "-"])
def test_a_log_is_taken_line_by_line(name, seen):
    content = log_of(3).encode()
    Path(name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    assert ports_in(run(f"extract ports.csv {name}", content).stdout) == [["1"], ["2"], ["3"]]
    assert seen[1] == (f"{name}:2", "port 2 for ann")


def test_a_long_pipe_loses_nothing_to_the_sample():
    command = [sys.executable, "-m", "suchas", "extract", "ports.csv", "--format", "csv"]
    lines = "".join(f"port {number} for {'a' * 200}\n" for number in range(30_000))
    output = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout
    assert [row["port"] for row in csv.DictReader(output.splitlines())] == list(map(str, range(30_000)))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot wait for a pipe")
def test_a_live_pipe_is_answered():
    command = [sys.executable, "-m", "suchas", "extract", "ports.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for port in (5, 6):
            process.stdin.write(b"port %d for ann\n" % port)
            assert ports_in(process.stdout.readline()) == [[str(port)]]


def test_examples_with_several_rows_a_document_give_such_a_table():
    Path("a.txt").write_text("port 1 for ann\nport 22 for bob\nport 333 for eve\n")
    Path("b.txt").write_text("port 4 for joe\nport 55 for sue\n")
    Path("rows.csv").write_text("file,port,user\na.txt,1,ann\na.txt,22,bob\na.txt,333,eve\n")
    assert run("extract rows.csv b.txt --format csv").stdout.split()[1:] == ["b.txt,4,joe,", "b.txt,55,sue,"]
    assert json.loads(run("extract rows.csv b.txt --no-records").stdout)["fields"]["port"] == ["4", "55"]
    assert run("extract rows.csv b.txt --format csv -o a.txt").exit_code == 2


@pytest.mark.parametrize(
    "line", ["extract ports.csv app.log -o ports.csv", "learn ports.csv --documents app.log -o app.log"]
)
def test_neither_examples_nor_documents_are_overwritten(line):
    Path("app.log").write_text(log_of(2))
    assert "would be lost" in run(line).stderr
    assert (Path("ports.csv").read_text(), Path("app.log").read_text()) == (EXAMPLES, log_of(2))


def test_learn_reads_documents_as_extract_does(seen):
    Path("a.csv").write_text("id,body\nx7,port 9 for ann\n")
    Path("b.jsonl").write_text('{"id": "y8", "body": "port 10 for bob"}\n')
    run("learn ports.csv --documents a.csv --documents b.jsonl --column body --id-column id")
    assert seen == [("x7", "port 9 for ann"), ("y8", "port 10 for bob")]
    assert "nowhere: There is no such file" in run("learn ports.csv --documents nowhere").stderr


def test_a_sample_reaches_the_end_of_a_log_that_is_too_long_to_read(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_COST", 2**10)
    content = log_of(200_000).encode()
    Path("app.log").write_bytes(content)
    found = sample.sample_inputs(["app.log"], Reading(lines=True), [])
    assert len(found) <= 2000
    source, line = found[-1]
    assert int(line.split()[1]) > 190_000
    assert content[int(source.removeprefix("app.log, byte ")) :].startswith(f"{line}\n".encode())


def test_a_sample_of_a_folder_is_bounded_and_spread(monkeypatch):
    monkeypatch.setattr(sample, "_MOST_DOCUMENTS", 40)
    for number in range(200):
        Path(f"d/{number // 50}").mkdir(parents=True, exist_ok=True)
        Path(f"d/{number // 50}/{number}.txt").touch()
    found = sample.sample_inputs(["d"], Reading(), [])
    assert (len(found), {each.document.parent.name for each in found}) == (40, set("0123"))


def test_a_long_text_is_sampled_by_its_first_lines():
    text = log_of(300_000)
    [(_, opening)] = sample_of([text])
    assert text.startswith(opening)
    assert opening.endswith("\n")
    assert len(opening) <= 2**20
