"""Where batches run: in this process, on worker processes or on an executor. Results keep their order."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any

from suchas.datatypes.engine import TypedEngine
from suchas.errors import SuchasError
from suchas.inputs.batches import Batch, Content, Named, batched, portable
from suchas.io.documents import Document
from suchas.matches import Match, Unreadable

if TYPE_CHECKING:
    from concurrent.futures import Executor


_SECONDS_ALONE = 0.1
# One process reads and writes for all workers, and cannot feed many more than this.
_MOST_DEFAULT_WORKERS = 8
# An executor does not say how many workers it has.
_ASSUMED_WORKERS = 16


def extract_many(
    engine: TypedEngine,
    documents: Iterable[Document],
    *,
    workers: int = 1,
    executor: Executor | None = None,
) -> Iterator[list[Match]]:
    """One result for each document. An `Unreadable` one is logged too, so that it never passes unseen."""
    from logging import getLogger

    if workers == 1 and executor is None:
        results: Iterable[list[Match] | SuchasError] = map(partial(attempt, engine.matches), documents)
    else:
        batches = batched(Named("", document) for document in documents)
        results = chain.from_iterable(run_batches(partial(_matches, engine), batches, workers, executor))
    for number, result in enumerate(results, 1):
        if isinstance(result, SuchasError):
            getLogger("suchas").warning("Document %d was not read. %s", number, result)
            result = Unreadable(result)
        yield result


def _matches(engine: TypedEngine, batch: Batch) -> list[list[Match] | SuchasError]:
    return [attempt(engine.matches, document) for document in batch.opened().documents]


def attempt[Result](read: Callable[[Document], Result], document: Content) -> Result | SuchasError:
    try:
        return document if isinstance(document, SuchasError) else read(document)
    except SuchasError as error:
        # A traceback would keep the document in memory.
        return SuchasError(str(error))
    except Exception as error:
        # Whatever a parser makes of one odd document, the others still count.
        return SuchasError(f"Reading it failed with {error!r}.")


def run_batches[Result](
    job: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None, executor: Executor | None
) -> Generator[Result]:
    """With `workers` None, the other cores join in once the run has proved long enough to pay for them."""
    batches = iter(batches)
    if workers is not None and workers < 1:
        raise SuchasError(f"The number of workers must be 1 or more, not {workers}.")
    if executor is not None:
        yield from _on_executor(job, batches, executor, workers or 1)
        return
    if workers is None:
        due = inf
        for batch in batches:
            if time.monotonic() > due:
                batches = chain([batch], batches)
                break
            due = min(due, time.monotonic() + _SECONDS_ALONE)
            yield job(batch)
        else:
            return
        workers = min(_cores(), _MOST_DEFAULT_WORKERS)
    if workers == 1:
        yield from map(job, batches)
    else:
        from suchas.parallel.workers import map_on_processes

        yield from map_on_processes(job, batches, workers)


def _on_executor[Result](
    job: Callable[[Batch], Result], batches: Iterable[Batch], executor: Executor, workers: int
) -> Iterator[Result]:
    import pickle

    from suchas.parallel import map_in_order

    most_under_way = 2 * max(workers, _ASSUMED_WORKERS) + 2
    return map_in_order(
        executor, partial(_do_pickled, pickle.dumps(job)), map(portable, batches), most_under_way
    )


def _do_pickled(job: bytes, batch: Batch) -> Any:
    return _unpickled(job)(batch)


@lru_cache(maxsize=4)
def _unpickled(job: bytes) -> Any:
    """A worker compiles the rules once, not for each batch."""
    import pickle

    return pickle.loads(job)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
