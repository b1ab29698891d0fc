"""The command as a real process: pipes, signals, a full disk and a killed worker."""

import gzip
import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.batch.rules import log_of, ports_in

pytestmark = pytest.mark.usefixtures("folder")
EXTRACT = [sys.executable, "-m", "suchas", "extract", "rule.json", "--lines"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def has_ended(process):
    """A fork server reaps its children at once."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


@pytest.mark.parametrize("workers", ["1", "2"])
def test_head_ends_it_quietly(workers):
    Path("a.log").write_text(log_of(50_000))
    with subprocess.Popen([*EXTRACT, "a.log", "--workers", workers], **PIPES) as run:
        assert ports_in(run.stdout.readline()) == [["1"]]
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_a_live_pipe_is_answered_line_by_line():
    with subprocess.Popen(EXTRACT, bufsize=0, **PIPES) as run:
        for port in "12":
            run.stdin.write(f"port {port}\n".encode())
            assert ports_in(run.stdout.readline()) == [[port]]


def test_gzip_on_standard_input_and_no_heavy_imports():
    command = [sys.executable, "-X", "importtime", *EXTRACT[1:]]
    run = subprocess.run(command, input=gzip.compress(b"port 1"), capture_output=True, check=True)
    assert ports_in(run.stdout) == [["1"]]
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "msgspec" in imported
    assert not imported & {"numpy", "numba", "rich", "pyarrow", "lxml", "multiprocessing"}


@pytest.mark.parametrize("lines", [1, 5000])
@pytest.mark.parametrize("output", ["out.jsonl", "out.csv.gz", "out.parquet", "out.xlsx"])
def test_a_full_disk_leaves_no_file(output, lines):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))

    command = [*EXTRACT, "-o", output]
    run = subprocess.run(command, input=log_of(lines), text=True, capture_output=True, preexec_fn=limit_files)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1), run.stderr
    assert run.stderr.startswith("Error: Cannot write")
    assert [path.name for path in Path().iterdir()] == ["rule.json"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("format", ["parquet", "xlsx"])
def test_a_full_disk_is_named_when_temporary_files_have_room(format):
    command = [*EXTRACT, "-o", "/dev/full", "--format", format]
    run = subprocess.run(command, input=log_of(3000), text=True, capture_output=True)
    assert (run.returncode, run.stderr) == (2, "Error: Cannot write /dev/full: No space left on device.\n")


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_script_needs_no_main_guard(method):
    Path("script.py").write_text(
        "import multiprocessing, suchas\n"
        f"multiprocessing.set_start_method({method!r})\n"
        "print(sum(map(len, suchas.load('rule.json').extract_many(['port 1'] * 50, workers=2))))\n"
    )
    run = subprocess.run([sys.executable, "script.py"], text=True, capture_output=True)
    assert (run.stdout, run.stderr) == ("50\n", "")


@pytest.mark.parametrize("mishap", ["Ctrl-C", "terminated", "worker killed", "parent killed"])
def test_a_broken_run_leaves_the_old_file_and_no_workers(mishap):
    Path("out.jsonl").write_text("old")
    command = [*EXTRACT, "-o", "out.jsonl", "--workers", "3"]
    # A shell starts its background jobs deaf to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, bufsize=0, start_new_session=True, preexec_fn=listen, **PIPES) as run:
        run.stdin.write(log_of(10).encode())
        children = psutil.Process(run.pid).children
        wait_for(lambda: sum(child.num_threads() > 1 for child in children(recursive=True)) == 2)
        workers = [child for child in children(recursive=True) if child.num_threads() > 1]
        if mishap == "Ctrl-C":
            os.killpg(run.pid, signal.SIGINT)
        elif mishap == "worker killed":
            workers[0].kill()
            wait_for(partial(has_ended, workers[0]))
        else:
            run.send_signal(signal.SIGTERM if mishap == "terminated" else signal.SIGKILL)
        # The workers share the pipes, so this returns only once they have gone too.
        _, messages = run.communicate(log_of(10).encode(), timeout=30)
    assert run.returncode not in (0, 1), messages
    assert b"Traceback" not in messages
    assert (b"worker process was killed" in messages) == (mishap == "worker killed")
    assert Path("out.jsonl").read_text() == "old"
    assert mishap == "parent killed" or not list(Path().glob(".*"))


@pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked on Linux alone.")
@pytest.mark.parametrize("threads", [0, 1])
def test_workers_are_forked_only_where_no_other_thread_runs(threads):
    Path("script.py").write_text(
        "import sys, threading\n"
        "from suchas.parallel.workers import map_on_processes\n"
        f"for _ in range({threads}): threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
        "sys.inherited = True\n"
        """print(*map_on_processes(eval, ["hasattr(__import__('sys'), 'inherited')"], 2))\n"""
    )
    run = subprocess.run([sys.executable, "-Werror", "script.py"], text=True, capture_output=True)
    assert (run.stdout, run.stderr) == (f"{not threads}\n", "")
