"""What a rule finds in all the documents, read a few at a time, and how that differs from the last rule."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec

from suchas import Extractor
from suchas.batch.job import Job
from suchas.inputs.batches import Documents
from suchas.outputs.columns import Column, Rows
from suchas.studio.collection import Collection

Row = tuple[Any, ...]
Shift = Literal["gained", "lost", "altered"]

# Short enough that a new label never waits for the count.
_STEP_SECONDS = 0.02


class Result(msgspec.Struct, frozen=True, gc=False):
    """One document's rows, as `extract --records` has them: a cell for each of `fields`, then the error."""

    fields: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()

    @property
    def error(self) -> str | None:
        return next((row[-1] for row in self.rows if row[-1]), None)

    def cell(self, row: Row, field: str) -> tuple[str, ...]:
        return _texts(row[self.fields.index(field)]) if field in self.fields else ()

    def values(self, field: str) -> tuple[str, ...]:
        """Each once, since a heading stands in all its rows."""
        if len(self.rows) == 1:
            return self.cell(self.rows[0], field)
        return tuple(dict.fromkeys(value for row in self.rows for value in self.cell(row, field)))


class Census:
    """`results` are this rule's for the first `done` documents, and the last rule's for the others."""

    def __init__(self, collection: Collection, extractor: Extractor, last: Census | None) -> None:
        self.extractor = extractor
        self.fields = tuple(extractor.fields)
        self.results: list[Result] = list(last.results) if last else [Result()] * len(collection)
        self.done = 0
        self.earlier: Sequence[Result] = ()
        """The results of the last rule that was counted to the end."""
        if last:
            self.earlier = last.results if last.is_whole else last.earlier
        self._collection = collection
        self._job = Job(extractor.typed, True, lambda rows: rows)
        self._step = 1

    @property
    def is_whole(self) -> bool:
        return self.done == len(self.results)

    @property
    def columns(self) -> list[Column]:
        return self._job.columns

    def advance(self) -> None:
        began = time.thread_time()
        numbers = range(self.done, min(self.done + self._step, len(self.results)))
        documents = [self._collection.numbered[number].document for number in numbers]
        rows: Rows = self._job(Documents(list(map(str, numbers)), documents)).output
        found: dict[str, list[Row]] = {}
        for source, row in zip(
            rows.sources, zip(*rows.cells.values(), rows.error_cells(), strict=True), strict=True
        ):
            found.setdefault(source, []).append(row)
        self.results[numbers.start : numbers.stop] = [
            Result(self.fields, tuple(found.get(source, ()))) for source in map(str, numbers)
        ]
        self.done = numbers.stop
        is_quick = time.thread_time() - began < _STEP_SECONDS
        self._step = 2 * self._step if is_quick else max(self._step // 2, 1)

    def shifts(self, field: str) -> Iterator[tuple[int, Shift]]:
        """The documents in which a field that the last rule had too has other values now."""
        if not self.earlier or field not in self.earlier[0].fields:
            return
        for number, (then, now) in enumerate(zip(self.earlier, self.results[: self.done], strict=False)):
            if then != now and (old := then.values(field)) != (new := now.values(field)):
                yield (
                    number,
                    "altered" if len(old) == len(new) else "gained" if len(new) > len(old) else "lost",
                )


def _texts(cell: Any) -> tuple[str, ...]:
    if isinstance(cell, list):
        return tuple(map(str, cell))
    return () if cell is None else (str(cell),)
