"""Mapping a job over items in other threads, processes or machines: lazily, and in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from suchas.errors import SuchasError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future


WORKER_KILLED = (
    "A worker process was killed, perhaps for lack of memory, so the run is incomplete. "
    "Run it again, with fewer workers if need be."
)


def map_in_order[Item, Result](
    pool: Executor, job: Callable[[Item], Result], items: Iterable[Item], most_under_way: int
) -> Iterator[Result]:
    """Unlike `Executor.map`, this reads only so far ahead, so the items may be endless."""
    from concurrent.futures import BrokenExecutor

    under_way: deque[Future[Result]] = deque()
    try:
        for item in items:
            under_way.append(pool.submit(job, item))
            while under_way and (len(under_way) == most_under_way or under_way[0].done()):
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    except BrokenExecutor as error:
        raise SuchasError(WORKER_KILLED) from error
    finally:
        for pending in under_way:
            pending.cancel()
