import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

import suchas
from suchas import SuchasError
from suchas.batch import runner
from suchas.inputs.batches import Lines, portable
from suchas.parallel import trays
from tests.batch.rules import ports


@pytest.fixture(params=["alone", "processes", "executor"])
def where(request):
    with ThreadPoolExecutor(2) as executor:
        yield {"alone": {}, "processes": {"workers": 2}, "executor": {"executor": executor}}[request.param]


def test_results_are_those_of_extract_in_order(where):
    documents = [f"port {number} for ann" for number in range(300)]
    # This one is too large for shared memory.
    documents[100] += " " * 3_000_000
    assert list(ports().extract_many(documents, **where)) == list(map(ports().extract, documents))


@pytest.mark.parametrize("name", ["shop.jsonl", "buoys.jsonl"])
def test_matches_in_markup_keep_their_places(where, name):
    examples = suchas.read_examples(Path(__file__).parents[2] / "examples" / name)
    extractor, pages = suchas.learn(examples), [example.document for example in examples] * 10
    assert list(extractor.extract_many(pages, **where)) == list(map(extractor.extract, pages))


def test_an_endless_input_is_read_lazily(where):
    numbers = count()
    results = ports().extract_many((f"port {number}" for number in numbers), **where)
    assert [matches[0].value for matches in islice(results, 3)] == ["0", "1", "2"]
    assert next(numbers) < 300


def test_an_unreadable_document_neither_ends_the_run_nor_vanishes(where, caplog):
    first, missing, last = ports().extract_many(["port 1", Path("missing.txt"), b"port 3"], **where)
    assert (first[0].value, missing, last[0].value) == ("1", [], "3")
    assert "missing.txt" in str(missing.error)
    assert "Document 2 was not read" in caplog.text


def test_a_long_run_moves_to_workers_without_losing_a_batch(monkeypatch):
    monkeypatch.setattr(runner, "_SECONDS_ALONE", 0)
    batches = [Lines("a", number, b"x\n") for number in range(20)]
    assert list(runner.run_batches(portable, batches, None, None)) == batches


def test_no_workers_is_a_mistake():
    with pytest.raises(SuchasError, match="1 or more"):
        list(ports().extract_many(["port 1"], workers=0))


def test_large_batches_and_results_do_not_block_each_other():
    batches = [Lines("a", number, b"x" * (number % 3 * 3_000_000 + 1)) for number in range(30)]
    assert list(runner.run_batches(portable, batches, 2, None)) == batches


def test_results_that_are_kept_are_not_written_over():
    batches = [Lines("a", number, b"%d\n" % number * 1000) for number in range(300)]
    assert list(runner.run_batches(portable, batches, 2, None)) == batches


def process_of(batch):
    time.sleep(0.2)
    return os.getpid()


def test_a_few_long_batches_get_a_process_each():
    assert len(set(runner.run_batches(process_of, [Lines("a", 1, b"x\n")] * 3, 3, None))) == 3


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(TypeError):
        list(runner.run_batches(int, [Lines("a", 1, b"x\n")], 2, None))


def _partly_in_the_tray(size):
    made = np.empty(size, np.uint8)
    if (tray := trays.for_result) and size <= len(tray.rest):
        made = np.frombuffer(tray.rest, np.uint8)[:size]
        tray.take(size)
    made[:] = size % 251
    return made, np.full(size, size % 13, np.uint8)


def test_a_result_may_be_made_in_shared_memory():
    sizes = [*(trays.TRAY_SIZE // n for n in (3, 2, 1)), *range(0, 200_000, 1999)]
    results = list(runner.run_batches(_partly_in_the_tray, sizes, 3, None))
    for size, (made, other) in zip(sizes, results, strict=True):
        assert (made.tobytes(), other.tobytes()) == (bytes([size % 251]) * size, bytes([size % 13]) * size)
