"""Every `sh` and `python` block of the manual runs, in its page's order, beside a copy of the examples."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import suchas
from suchas.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([\w./-]*)(?:#([\w-]+))?\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_the_blocks_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(code, namespace)
        else:
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True, timeout=120)
            assert done.returncode == 0, code + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in LINK.findall(text_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = HEADING.findall(text_of(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_shows_what_really_goes_in_and_comes_out(monkeypatch):
    monkeypatch.chdir(ROOT)
    readme = text_of(ROOT / "README.md")
    command = "suchas extract examples/bills.csv examples/mail/"
    result = CliRunner().invoke(main, [*command.split()[1:], "--format", "csv"])
    rows_in = list(csv.reader(text_of(ROOT / "examples/bills.csv").splitlines()))
    rows_out = [row[:-1] for row in csv.reader(result.stdout.splitlines())]
    assert command in readme
    for rows in rows_in, rows_out:
        assert len(rows) == 4
        assert [row for row in rows if f"| {' | '.join(row)} |".replace("  ", " ") not in readme] == []


def test_the_reference_names_every_command_option_and_public_name():
    reference = text_of(ROOT / "docs/reference.md")
    commands = [main.get_command(None, name) for name in main.list_commands(None)]
    options = {max(option.opts, key=len) for command in commands for option in command.params}
    names = [*main.list_commands(None), *(option for option in options if option[0] == "-"), *suchas.__all__]
    assert [name for name in names if name not in reference] == []
