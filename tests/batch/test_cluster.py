"""A real Dask cluster of worker processes, on this machine's loopback address alone."""

import os
import signal
import socket
from pathlib import Path

import pytest

import suchas as library
from suchas.batch import cluster as cluster_module
from suchas.batch.cluster import cluster_executor
from tests.batch.rules import log_of, ports

distributed = pytest.importorskip("distributed")
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster


def test_the_command_writes_the_same_on_a_cluster(suchas, cluster):
    """The workers started in another folder, so they cannot see these files by name."""
    Path("a.log").write_text(log_of(40_000))
    Path("b.bin").write_bytes(bytes(50))
    for inputs in (["a.log", "--lines"], ["b.bin", "a.log"]):
        here = suchas("extract", "rule.json", *inputs)
        there = suchas("extract", "rule.json", *inputs, "--scheduler", cluster.scheduler_address)
        assert (there.stdout, there.exit_code) == (here.stdout, here.exit_code)


@pytest.mark.parametrize(
    "settings", [{}, {"method": "separate-and-conquer", "jobs": 2, "population": 30, "generations": 5}]
)
def test_learning_gives_the_same_rule_on_a_cluster(cluster, settings):
    examples = library.read_examples(EXAMPLES / "server.jsonl")
    # This goes first, so that the workers load the compiled search and don't each compile it.
    here = library.learn(examples, **settings)
    with cluster_executor(cluster.scheduler_address) as executor:
        jobs_before = cluster.scheduler.n_tasks
        there = library.learn(examples, executor=executor, **settings)
    assert there.rules == here.rules
    assert cluster.scheduler.n_tasks > jobs_before


def test_a_worker_killed_midway_loses_and_doubles_nothing(cluster):
    numbers = [str(number) for number in range(3000)]
    victim = next(iter(cluster.workers.values()))
    address = victim.worker_address
    found = []
    with cluster_executor(cluster.scheduler_address) as executor:
        for matches in ports().extract_many((f"port {number}" for number in numbers), executor=executor):
            found += [match.value for match in matches]
            if len(found) == 100:
                os.kill(victim.pid, signal.SIGKILL)
    assert found == numbers
    assert address not in cluster.scheduler.workers


def test_a_scheduler_that_does_not_answer(suchas, monkeypatch):
    monkeypatch.setattr(cluster_module, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        result = suchas("extract", "rule.json", "--scheduler", address, input="port 1")
    assert result.exit_code == 2
    assert f"No Dask scheduler answers at {address}" in result.stderr
