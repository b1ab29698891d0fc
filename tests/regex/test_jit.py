import importlib
import sys

import numba
import pytest

from suchas.regex import jit, native

CALLEE = """
from suchas.regex.jit import kernel

@kernel()
def scaled(number):
    return number * {factor}
"""
CALLER = """
from kernels.callee import scaled
from kernels.constants import OFFSET
from suchas.regex.jit import kernel

@kernel()
def answer(number):
    return scaled(number) + OFFSET
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "kernels"
    folder.mkdir()
    (folder / "callee.py").write_text(CALLEE.format(factor=2))
    (folder / "constants.py").write_text("OFFSET = 1")
    (folder / "caller.py").write_text(CALLER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    return folder


@pytest.fixture
def start_afresh(package, capsys):
    """Calls the kernel as a new process would, and returns its answer and the lines on standard error."""

    def call():
        for name in [name for name in sys.modules if name.partition(".")[0] == "kernels"]:
            del sys.modules[name]
        native.announce.cache_clear()
        jit._fingerprint.cache_clear()
        answer = importlib.import_module("kernels.caller").answer(10)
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
    assert start_afresh()[0] == 31
    (package / "constants.py").write_text("OFFSET = 5")
    assert start_afresh()[0] == 35


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cache_file_that_is_cut_short_is_replaced(package, start_afresh, suffix):
    start_afresh()
    for path in package.glob(f"__pycache__/*.{suffix}"):
        path.write_bytes(path.read_bytes()[:40])
    answer, lines = start_afresh()
    assert (answer, len(lines)) == (21, 1)
    assert start_afresh() == (21, [])


def test_kernels_run_where_no_cache_folder_can_be_written(package, start_afresh, monkeypatch):
    blocked = package / "__pycache__"
    blocked.write_text("a file, so that not even root can make the folder")
    monkeypatch.setenv("XDG_CACHE_HOME", str(blocked))
    monkeypatch.setenv("HOME", str(blocked))
    answer, [line] = start_afresh()
    assert answer == 21
    assert "NUMBA_CACHE_DIR" in line
