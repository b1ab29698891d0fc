"""A job that turns to the compiled search once it has met enough lines to pay for loading it."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from suchas.batch.job import Job, Outcome, is_sequel
from suchas.inputs.batches import Batch, Documents, Lines, Passage

if TYPE_CHECKING:
    from suchas.batch.compiled_job import CompiledJob

Result = TypeVar("Result")

# The engine takes about as long for these many characters as loading does.
_WORTH_IT_FOR_ROWS, _WORTH_IT_FOR_FIELDS = 2**19, 2**21
# And for these as compiling does, the first time.
_WORTH_COMPILING = 2**24
_SMALLEST_BATCH = 2**12
_BATCHES_TIMED = 3


class Compiling:
    """Both ways give the same outcome, so a worker may turn at any time. `format` is the output's.

    `re` is the faster for a few regexes, such as long lists of words, so the first batches are timed.
    """

    def __init__(self, job: Job, format: str | None) -> None:
        self._job, self._format = job, format
        self._made: dict[bool, CompiledJob | None] = {}
        self._due = _WORTH_IT_FOR_FIELDS if job.engine.rule.is_flat else _WORTH_IT_FOR_ROWS
        self._plain_paces: list[float] = []
        self._compiled_paces: list[float] = []

    def __call__(self, batch: Batch) -> Outcome:
        if isinstance(batch, Documents) or (size := len(batch.data)) < _SMALLEST_BATCH:
            return self._job(batch)
        self._due -= size
        compiled = self._compiled(batch) if self._is_due() and not self._is_slower else None
        outcome = _timed(compiled.__call__, batch, self._compiled_paces) if compiled else None
        return outcome or _timed(self._job, batch, self._plain_paces)

    def _is_due(self) -> bool:
        if self._due >= 0:
            return False
        from suchas.regex.native import has_compiled

        return bool(self._made) or self._due < -_WORTH_COMPILING or has_compiled()

    @property
    def _is_slower(self) -> bool:
        is_known = self._plain_paces and len(self._compiled_paces) == _BATCHES_TIMED
        return bool(is_known and min(self._plain_paces) < min(self._compiled_paces))

    def _compiled(self, batch: Lines | Passage) -> "CompiledJob | None":
        job, are_lines = self._job, isinstance(batch, Lines)
        if job.typed.format.kind != "text" or self._format not in (None, "csv", "jsonl", "parquet"):
            return None
        # The first passage of a document makes its tally, and without records a passage is a `Piece`.
        is_whole = isinstance(batch, Passage) and not batch.is_numbered
        if is_whole and not (is_sequel(batch) and (job.in_records or not self._format)):
            return None
        if are_lines not in self._made:
            from suchas.batch.compiled_job import CompiledJob

            self._made[are_lines] = CompiledJob.like(job, self._format, are_lines)
        return self._made[are_lines]


def _timed(way: Callable[[Lines | Passage], Result], batch: Lines | Passage, paces: list[float]) -> Result:
    start = time.process_time()
    result = way(batch)
    if len(paces) < _BATCHES_TIMED:
        paces.append((time.process_time() - start) / len(batch.data))
    return result
