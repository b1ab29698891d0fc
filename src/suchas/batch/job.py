"""What a worker does with one batch: it applies the rule, converts, tallies and encodes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from suchas.batch.findings import Findings, cause_of, find
from suchas.batch.runner import attempt
from suchas.datatypes.engine import TypedEngine
from suchas.drift import Tally
from suchas.errors import SuchasError
from suchas.inputs.batches import Batch, Documents, Passage, unit_of
from suchas.io.documents import read_text
from suchas.outputs.columns import Column, Rows, columns_of
from suchas.outputs.kept import check_keys
from suchas.records.engine import Engine
from suchas.records.nesting import keys_of
from suchas.records.slices import Slice


class Outcome(NamedTuple):
    """All that the parent process needs of a batch."""

    output: Any
    """The rows, as `Job.encode` left them."""
    documents: int
    failures: list[str]
    tally: Tally
    unconverted: Sequence[str] = ()
    """The causes, for rows with a value that would not convert."""
    unit: str = "document"


class Job(msgspec.Struct, frozen=True):
    """A row is a record, or else a document with all its values. Without `encode`, they are only tallied."""

    typed: TypedEngine
    in_records: bool = False
    encode: Callable[[Rows], object] | None = None
    kept: Sequence[Column] | None = None
    """The input's columns, for an output with a header."""
    nests: bool = False
    """Whether the output holds lists of records. A table has a row for each innermost one."""

    @property
    def engine(self) -> Engine:
        return self.typed.engine

    @property
    def columns(self) -> list[Column]:
        return [*(self.kept or ()), *self.fields]

    @property
    def fields(self) -> list[Column]:
        if self.nests:
            return list(map(Column, keys_of(self.typed.fields)))
        return columns_of(
            self.typed.fields, self.engine.lists if self.in_records else self.typed.fields, self.typed.types
        )

    def __call__(self, batch: Batch) -> Outcome:
        opened, unit = batch.opened(), unit_of(batch)
        is_text = self.typed.format.kind == "text"
        texts = _as_texts(opened) if is_text and unit == "document" else opened
        if isinstance(batch, Passage) and batch.is_numbered:
            found = self._by_record(batch)
            opened = Documents(found.sources, [""] * len(found.sources))
        else:
            found = find(self.engine, *texts, self.in_records)._replace(others=getattr(batch, "others", None))
            if isinstance(batch, Passage) and batch.carried:
                # The headings' values were found in an earlier passage.
                known = self.engine.values(batch.carried)
                columns = {field: [own[len(known[field]) :]] for field, [own] in found.columns.items()}
                found = found._replace(columns=columns)
        failures = [f"{found.sources[n]}: {cause}" for n, cause in found.errors.items()]
        found, converted = found.converted(self.typed, opened.documents)
        causes = [(n, cause) for n, cause in converted.errors.items() if n not in found.errors]
        causes += ((n, cause) for (n, _), cause in converted.record_errors.items())
        unconverted = [f"{found.sources[n]}: {cause}" for n, cause in sorted(causes)]
        if self.nests:
            converted = converted.nested(self.typed.fields)
        output = self.encode and self.encode(self._with_kept(converted.rows(self.fields)))
        tally = found.tally(getattr(batch, "first_number", 1) - 1)
        if is_text:
            from suchas.batch.spot_check import slips_in, unfit_in

            unfit = unfit_in(self.engine, batch, texts, [found.columns[each] for each in self.engine.fields])
            tally = replace(tally, slips=slips_in(self.engine, batch, texts), unfit=unfit)
        if is_sequel(batch) and not failures:
            return Outcome(output, 0, failures, tally.as_sequel(), unconverted)
        return Outcome(output, len(found.sources), failures, tally, unconverted, unit)

    def _by_record(self, passage: Passage) -> Findings:
        """Each record as a document, named by the line of its first value that is no heading."""
        text = passage.carried + passage.text
        own = {field for _, rule in self.engine.rule.walk() if not rule.children for field in rule.fields}
        rows = self.engine.rows(self.engine.open(text))
        sources, number, position = [], passage.first_number, len(passage.carried)
        for row in rows:
            start = min(row[field][0].match.start or 0 for field in own.intersection(row) or row)
            number += text.count("\n", position, start) - text.count("\n", start, position)
            position = start
            sources.append(f"{passage.source}:{number}")
        columns = {
            field: [[trace.match.value for trace in row.get(field, ())] for row in rows]
            for field in self.engine.fields
        }
        records = [[record] for record in self.engine.records_of(rows)] if self.in_records else None
        return Findings(sources, columns, records=records)

    def _with_kept(self, rows: Rows) -> Rows:
        if self.kept is None:
            return rows
        others = [row or {} for row in rows.others or [{}] * len(rows.sources)]
        keys = {column: column.kept.key for column in self.kept if column.kept}
        check_keys(others, keys.values())
        cells = {column: [row.get(key) for row in others] for column, key in keys.items()}
        return rows._replace(cells={**cells, **rows.cells})


def is_sequel(batch: Batch) -> bool:
    """Whether it is a further stretch of a document that is counted already."""
    if isinstance(batch, Documents):
        return isinstance(first := batch.documents[0], Slice) and not first.is_first
    return isinstance(batch, Passage) and not batch.is_numbered and batch.first_number > 1


def _as_texts(batch: Documents) -> Documents:
    """Each file is read once, for the rule and for the checks."""
    texts = [each if type(each) is str else attempt(read_text, each) for each in batch.documents]
    causes = (
        SuchasError(cause_of(text, each)) if isinstance(text, SuchasError) else text
        for text, each in zip(texts, batch.documents, strict=True)
    )
    return Documents(batch.names, list(causes))
