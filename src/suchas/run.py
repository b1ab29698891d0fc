"""The circumstances of one call to `learn`: its seed, its workers, its clock and who is watching."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from suchas.parallel import map_in_order

_QUIET_SECONDS = 1.0


@dataclass
class Run:
    """Learners poll `should_stop` and then return the best that they have."""

    seed: int = 0
    workers: int = 1
    executor: Executor | None = None
    deadline: float = math.inf
    """In `time.time()`, which other machines can read too."""
    on_progress: Callable[[str, int, int], None] = field(default=lambda task, done, total: None)
    stopped: str | None = None
    """Why learning ended early, once it has."""

    def should_stop(self) -> bool:
        if self.stopped is None and time.time() >= self.deadline:
            self.stopped = "the time limit"
        return self.stopped is not None

    def map[Job, Result](
        self,
        task: str,
        work: Callable[[Job, Run], Result],
        jobs: Sequence[Job],
        holds_the_gil: bool = False,
    ) -> list[Result]:
        """`work(job, run)` for each job, in order. Jobs carry their own seeds, so workers change nothing.

        The local workers are threads, which would only slow down work that `holds_the_gil`.
        On an `executor`, `work` and the jobs must be picklable.
        """
        with ThreadPoolExecutor(self.workers) as threads:
            use_threads = min(self.workers, len(jobs)) > 1 and not holds_the_gil
            pool = self.executor or (threads if use_threads else None)
            do = partial(_call, work, self)
            results: list[Result] = []
            self.on_progress(task, 0, len(jobs))
            for result in map_in_order(pool, do, jobs, len(jobs)) if pool else map(do, jobs):
                results.append(result)
                self.on_progress(task, len(results), len(jobs))
        if self.executor:
            self.should_stop()
        return results

    def __reduce__(self) -> tuple[Any, ...]:
        return Run, (self.seed, 1, None, self.deadline)


def _call[Job, Result](work: Callable[[Job, Run], Result], run: Run, job: Job) -> Result:
    return work(job, run)


@contextmanager
def watched(run: Run, progress: bool | None) -> Iterator[None]:
    """The user's side of the run: a progress bar, and Ctrl-C."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.enter_context(_stopping_on_interrupt(run))
        if progress or (progress is None and sys.stderr.isatty()):
            run.on_progress = _Bar(stack).show
        yield


@contextmanager
def _stopping_on_interrupt(run: Run) -> Iterator[None]:
    """The first Ctrl-C asks for the best rule so far; a second one interrupts."""

    def stop(*_: object) -> None:
        run.stopped = "Ctrl-C"
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


class _Bar:
    """Appears only once the work has proved long, so that a quick run neither flickers nor loads Rich."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._due = time.monotonic() + _QUIET_SECONDS
        self._shown = False

    def show(self, task: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if not self._shown:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
            self._bar = self._stack.enter_context(
                Progress(*columns, console=Console(stderr=True), transient=True)
            )
            self._row = self._bar.add_task(task)
            self._shown = True
        self._bar.update(self._row, description=task, completed=done, total=total)
