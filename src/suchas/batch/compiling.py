"""A job that turns to the compiled search once it has met enough lines to pay for loading it."""

from functools import cached_property
from typing import TYPE_CHECKING

from suchas.batch.job import Job, Outcome, is_sequel
from suchas.inputs.batches import Batch, Documents, Lines

if TYPE_CHECKING:
    from suchas.batch.compiled_job import CompiledJob

# The engine takes about as long for these many characters as loading does.
_WORTH_IT_FOR_ROWS, _WORTH_IT_FOR_FIELDS = 2**19, 2**21
_SMALLEST_BATCH = 2**12


class Compiling:
    """Both ways give the same outcome, so a worker may turn at any time. `format` is the output's."""

    def __init__(self, job: Job, format: str | None) -> None:
        self._job, self._format = job, format
        self._due = _WORTH_IT_FOR_FIELDS if job.engine.rule.is_flat else _WORTH_IT_FOR_ROWS

    def __call__(self, batch: Batch) -> Outcome:
        if not isinstance(batch, Documents) and len(batch.text) >= _SMALLEST_BATCH:
            self._due -= len(batch.text)
            has_row_a_record = self._job.in_records or not self._format
            if self._due < 0 and (isinstance(batch, Lines) or (is_sequel(batch) and has_row_a_record)):
                return (self._compiled and self._compiled(batch)) or self._job(batch)
        return self._job(batch)

    @cached_property
    def _compiled(self) -> "CompiledJob | None":
        if self._job.typed.format.kind != "text" or self._format not in (None, "csv", "jsonl", "parquet"):
            return None
        from suchas.batch.compiled_job import CompiledJob

        return CompiledJob.like(self._job, self._format)
