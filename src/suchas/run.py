"""The circumstances of one call to `learn`: its seed, its workers, its clock and who is watching."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from suchas.parallel import map_in_order

Job = TypeVar("Job")
Result = TypeVar("Result")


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

    def map(
        self,
        task: str,
        work: Callable[[Job, "Run"], Result],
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


def _call(work: Callable[[Job, Run], Result], run: Run, job: Job) -> Result:
    return work(job, run)
