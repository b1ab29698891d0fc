"""A job that turns to the compiled search once it has met enough lines to pay for loading it."""

from typing import TYPE_CHECKING

from suchas.batch.job import Job, Outcome, is_sequel
from suchas.inputs.batches import Batch, Documents, Lines, Passage

if TYPE_CHECKING:
    from suchas.batch.compiled_job import CompiledJob

# The engine takes about as long for these many bytes as loading does.
_WORTH_LOADING = 2**21
# And for these as compiling does, the first time.
_WORTH_COMPILING = 2**24
_SMALLEST_BATCH = 2**12


class Compiling:
    """Both ways give the same outcome, so a worker may turn at any time. `format` is the output's.

    `size` is as much as the inputs are known to hold.
    """

    def __init__(self, job: Job, format: str | None, size: int) -> None:
        self._job, self._format, self._size = job, format, size
        self._made: dict[bool, CompiledJob | None] = {}
        self._seen = 0

    def __call__(self, batch: Batch) -> Outcome:
        if isinstance(batch, Documents) or (size := len(batch.data)) < _SMALLEST_BATCH:
            return self._job(batch)
        self._seen += size
        compiled = self._compiled(batch) if self._is_due() else None
        return (compiled(batch) if compiled else None) or self._job(batch)

    def _is_due(self) -> bool:
        if (size := max(self._size, self._seen)) <= _WORTH_LOADING:
            return False
        from suchas.regex.native import has_compiled

        return bool(self._made) or size > _WORTH_COMPILING or has_compiled()

    def _compiled(self, batch: Lines | Passage) -> CompiledJob | None:
        job, are_lines = self._job, isinstance(batch, Lines)
        if job.typed.format.kind != "text" or self._format not in (None, "csv", "jsonl", "parquet"):
            return None
        # The first passage of a document makes its tally.
        if isinstance(batch, Passage) and not (batch.is_numbered or is_sequel(batch)):
            return None
        if are_lines not in self._made:
            from suchas.batch.compiled_job import CompiledJob

            self._made[are_lines] = CompiledJob.like(job, self._format, are_lines)
        return self._made[are_lines]
