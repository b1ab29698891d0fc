import sys
from typing import NamedTuple

import numpy as np
import pytest

from suchas.regex import native

CALLEE = """
from suchas.regex.jit import subroutine

@subroutine
def scaled(number):
    return number * {factor}
"""
CALLER = """
from kernels.callee import scaled
from kernels.constants import OFFSET

def answer(given, more):
    return scaled(given.numbers[given.place]) + OFFSET + more
"""


class Given(NamedTuple):
    numbers: np.ndarray
    place: int


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "kernels"
    folder.mkdir()
    (folder / "callee.py").write_text(CALLEE.format(factor=2))
    (folder / "constants.py").write_text("OFFSET = 1")
    (folder / "caller.py").write_text(CALLER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return folder


@pytest.fixture
def start_afresh(package, capsys):
    """Calls the kernel as a new process would, and returns its answer and the lines on standard error."""

    def call():
        for name in [name for name in sys.modules if name.partition(".")[0] == "kernels"]:
            del sys.modules[name]
        native._announce.cache_clear()
        answer = native.Native("kernels.caller", "answer", calls="*.py")(Given(np.array([7, 11]), 1), -2)
        return answer, capsys.readouterr().err.splitlines()

    return call


def test_only_the_first_use_compiles_and_it_says_so_in_one_line(start_afresh):
    answer, [line] = start_afresh()
    assert answer == 21
    assert "Compiling" in line
    assert start_afresh() == (21, [])


def test_a_change_in_another_file_is_noticed(package, start_afresh):
    start_afresh()
    (package / "callee.py").write_text(CALLEE.format(factor=3))
    assert start_afresh()[0] == 32
    (package / "constants.py").write_text("OFFSET = 5")
    assert start_afresh()[0] == 36


def test_a_cache_file_that_is_cut_short_is_replaced(package, start_afresh):
    start_afresh()
    for path in package.glob("__pycache__/*.o"):
        path.write_bytes(path.read_bytes()[:40])
    answer, lines = start_afresh()
    assert (answer, len(lines)) == (21, 1)
    assert start_afresh() == (21, [])


def test_kernels_run_where_no_cache_folder_can_be_written(package, start_afresh, monkeypatch):
    blocked = package / "__pycache__"
    blocked.write_text("a file, so that not even root can make the folder")
    monkeypatch.setenv("XDG_CACHE_HOME", str(blocked))
    monkeypatch.setenv("HOME", str(blocked))
    answer, lines = start_afresh()
    assert answer == 21
    assert "NUMBA_CACHE_DIR" in lines[-1]
