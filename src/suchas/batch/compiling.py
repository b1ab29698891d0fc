"""A job that turns to the compiled search once it has met enough lines to pay for loading it."""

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
        self._made: dict[bool, CompiledJob | None] = {}
        self._due = _WORTH_IT_FOR_FIELDS if job.engine.rule.is_flat else _WORTH_IT_FOR_ROWS

    def __call__(self, batch: Batch) -> Outcome:
        if not isinstance(batch, Documents) and len(batch.text) >= _SMALLEST_BATCH:
            self._due -= len(batch.text)
            # Unless each line or record is a document, a row and the tally are those of all the batch.
            is_numbered = isinstance(batch, Lines) or batch.is_numbered
            if self._due < 0 and (
                is_numbered or (is_sequel(batch) and (self._job.in_records or not self._format))
            ):
                compiled = self._compiled(isinstance(batch, Lines))
                return (compiled and compiled(batch)) or self._job(batch)
        return self._job(batch)

    def _compiled(self, are_lines: bool) -> "CompiledJob | None":
        if self._job.typed.format.kind != "text" or self._format not in (None, "csv", "jsonl", "parquet"):
            return None
        from suchas.batch.compiled_job import CompiledJob

        if are_lines not in self._made:
            self._made[are_lines] = CompiledJob.like(self._job, self._format, are_lines)
        return self._made[are_lines]
