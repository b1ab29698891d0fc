"""Mapping a job over items in other threads, processes or machines: lazily, and in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, Protocol, TypeVar

from suchas.errors import SuchasError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pending(Protocol):
    """The part of a `Future` that `map_in_order` uses."""

    def done(self) -> bool: ...
    def result(self) -> Any: ...
    def cancel(self) -> bool: ...


class Pool(Protocol):
    """Any `Executor`, or our own `workers.Processes`."""

    def submit(self, job: Callable[[Any], Any], item: Any, /) -> Pending: ...


def map_in_order(
    pool: Pool, job: Callable[[Item], Result], items: Iterable[Item], most_under_way: int
) -> Iterator[Result]:
    """Unlike `Executor.map`, this reads only so far ahead, so the items may be endless."""
    under_way: deque[Pending] = deque()
    try:
        for item in items:
            under_way.append(pool.submit(job, item))
            while under_way and (len(under_way) == most_under_way or under_way[0].done()):
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    except BrokenExecutor as error:
        raise SuchasError(
            "A worker process was killed, perhaps for lack of memory, so the run is incomplete. "
            "Run it again, with fewer workers if need be."
        ) from error
    finally:
        for pending in under_way:
            pending.cancel()
