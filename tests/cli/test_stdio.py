"""Every command, where its standard streams are full, closed or in a legacy encoding."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import suchas
from tests.batch.rules import extractor_of, ports_in

COMMANDS = [
    "--help",
    "explain rule.json",
    "export rule.json --to python --format json",
    "extract rule.json a.log",
    "evaluate rule.json ports.csv",
    "learn ports.csv",
    "suggest ports.csv a.log",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    extractor_of({"port": r"(?<=港 )\d+"}).save("rule.json")
    Path("a.log").write_text("港 22", encoding="utf-8")
    Path("ports.csv").write_text("text,port\n港 1 of 2,1\n港 80,80\n", encoding="utf-8")


def shell(line, **variables):
    command = f"{shlex.quote(sys.executable)} -m suchas {line}"
    return subprocess.run(
        command, shell=True, capture_output=True, encoding="utf-8", env=os.environ | variables
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(("redirection", "cause"), [("> /dev/full", "No space left"), (">&-", "is closed")])
@pytest.mark.parametrize("command", COMMANDS)
def test_output_that_cannot_be_written_is_one_line_of_error(command, redirection, cause):
    result = shell(f"{command} {redirection}")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("redirections", [">&- <&- 2>&-", "2> /dev/full"])
def test_a_run_to_a_file_needs_no_standard_stream(redirections):
    assert shell(f"extract rule.json a.log -o o.jsonl {redirections}").returncode == 0
    assert ports_in(Path("o.jsonl").read_text()) == [["22"]]


def test_a_rule_is_printed_exactly_whatever_the_encoding():
    exported = shell("export rule.json --to java", PYTHONIOENCODING="cp1252")
    assert exported.stdout == suchas.load("rule.json").export("java")["port"].pattern + "\n"
    assert "(?<=港 )" in shell("explain rule.json", PYTHONIOENCODING="cp1252").stdout


@pytest.mark.parametrize(
    "line",
    [
        "extract rule.json a.log",
        "extract ports.csv ./a.log",
        "check rule.json < a.log",
        "learn ports.csv --documents=a.log",
    ],
)
def test_messages_are_never_added_to_an_input(line):
    result = shell(f"{line} 2>> a.log")
    assert (result.returncode, "must not be written to" in result.stdout) == (2, True)
    assert shell(f"{line} >> a.log 2>&1").returncode == 2
    assert Path("a.log").read_text(encoding="utf-8") == "港 22"


def test_messages_may_be_added_to_a_file_among_a_folder_of_inputs():
    Path("run.txt").write_text("Earlier\n")
    assert shell("extract rule.json . 2>> run.txt").returncode == 0
    assert "port" in Path("run.txt").read_text()
