"""What a worker does with one batch: it applies the rule, converts, tallies and encodes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
from msgspec.structs import replace

from suchas.batch.findings import Findings
from suchas.batch.runner import attempt
from suchas.batch.spot_check import slips_in, unfit_in
from suchas.datatypes.engine import Conversion, TypedEngine
from suchas.datatypes.flags import ANSWERS
from suchas.drift import Tally
from suchas.errors import SuchasError
from suchas.inputs.batches import Batch, Content, Documents, Lines, Passage
from suchas.io.documents import read_text
from suchas.outputs.columns import Column, Rows, columns_of
from suchas.outputs.kept import check_keys
from suchas.records.engine import Engine
from suchas.records.nesting import keys_of
from suchas.records.rows import Record
from suchas.records.slices import LARGE, Slice, SlicingEngine
from suchas.text.engine import TextEngine
from suchas.text.rows.stream import line_templates

Values = Mapping[str, Sequence[str]]


class Piece(NamedTuple):
    """A document's row, with the values of only one passage, of `size` characters."""

    row: Rows
    size: int


class Outcome(NamedTuple):
    """All that the parent process needs of a batch."""

    output: Any
    """The rows, as `Job.encode` left them, or a `Piece`."""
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
        opened, unit = batch.opened(), "line" if isinstance(batch, Lines) else "document"
        texts = _as_texts(opened) if isinstance(self.engine, TextEngine) and unit == "document" else opened
        if isinstance(batch, Passage) and batch.is_numbered:
            found, unit = self._by_record(batch), "record"
            opened = Documents(found.sources, [""] * len(found.sources))
        else:
            found = self._find(texts, unit == "line")._replace(others=getattr(batch, "others", None))
            if isinstance(batch, Passage) and batch.carried:
                # The headings' values were found in an earlier passage.
                known = self.engine.values(batch.carried)
                columns = {field: [own[len(known[field]) :]] for field, [own] in found.columns.items()}
                found = found._replace(columns=columns)
        failures = [f"{found.sources[n]}: {cause}" for n, cause in found.errors.items()]
        converted, unconverted = found, list[str]()
        if self.typed.types:
            found, converted, unconverted = self._converted(found, opened.documents)
        if self.nests:
            converted = converted.nested(self.typed.fields)
        output = self._output(batch, converted)
        tally = found.tally(getattr(batch, "first_number", 1) - 1)
        if isinstance(self.engine, TextEngine):
            tally = replace(
                tally, slips=slips_in(self.engine, batch, texts), unfit=unfit_in(self.engine, batch, texts)
            )
        if is_sequel(batch) and not failures:
            return Outcome(output, 0, failures, tally.as_sequel(), unconverted)
        return Outcome(output, len(found.sources), failures, tally, unconverted, unit)

    def _output(self, batch: Batch, found: Findings) -> object:
        if self.encode is None:
            return None
        rows = self._with_kept(found.rows(self.fields))
        if isinstance(batch, Passage) and not (batch.is_numbered or self.in_records):
            return Piece(rows, len(batch.text))
        return self.encode(rows)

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

    def _converted(
        self, found: Findings, documents: Sequence[Content]
    ) -> tuple[Findings, Findings, list[str]]:
        """The findings as text, with the flags; the same in their types; and what would not convert."""
        conversion = Conversion(self.typed, documents, found.errors)
        answers = {
            field: [[ANSWERS[each] for each in cell] for cell in conversion.flagged(field)]
            for field in self.typed.flags
        }
        found = found._replace(columns={**found.columns, **answers})
        if found.records is None:
            columns = conversion.columns(found.columns)
            converted = found._replace(columns=columns, errors={**found.errors, **conversion.errors})
        else:
            records = conversion.records(found.records)
            converted = found._replace(records=records, record_errors=conversion.record_errors)
        causes = [
            *conversion.errors.items(),
            *((n, cause) for (n, _), cause in conversion.record_errors.items()),
        ]
        return found, converted, [f"{found.sources[n]}: {cause}" for n, cause in sorted(causes)]

    def _with_kept(self, rows: Rows) -> Rows:
        if self.kept is None:
            return rows
        others = rows.others or [{}] * len(rows.sources)
        keys = {column: column.kept.key for column in self.kept if column.kept}
        check_keys(others, keys.values())
        cells = {column: [row.get(key) for row in others] for column, key in keys.items()}
        return rows._replace(cells={**cells, **rows.cells})

    def _find(self, opened: Documents, are_lines: bool) -> Findings:
        is_flat_text = isinstance(self.engine, TextEngine) and self.engine.rule.is_flat
        if is_flat_text and (are_lines or set(map(type, opened.documents)) == {str}):
            texts = cast(list[str], opened.documents)
            columns = cast(TextEngine, self.engine).values_of_each(texts, are_lines)
            records = list(self._records(texts, columns)) if self.in_records else None
            return Findings(opened.names, columns, records=records)
        found = self._by_templates(opened) or self._at_once(opened) or self._each(opened)
        return found if self.in_records else found._replace(records=None)

    def _records(
        self, texts: Sequence[str], columns: Mapping[str, Sequence[list[str]]]
    ) -> Iterator[list[Record]]:
        """A lone field has a row for each value, and a line in which no field comes twice is one row."""
        is_plain = not self.engine.lists
        if len(columns) == 1 and not self.engine.rule.layout.roles:
            [(field, column)] = columns.items()
            yield from ([Record({field: value}) for value in cell] for cell in column)
            return
        for text, *cells in zip(texts, *columns.values(), strict=True):
            if not any(cells):
                yield []
            elif is_plain and max(map(len, cells)) == 1 and "\n" not in text:
                yield [{field: cell[0] if cell else None for field, cell in zip(columns, cells, strict=True)}]
            else:
                yield self.engine.records(text)

    def _by_templates(self, batch: Documents) -> Findings | None:
        """Single lines, each of which is a row of the first template that it fits."""
        templates = line_templates(self.engine.rule) if isinstance(self.engine, TextEngine) else None
        texts = [text for text in batch.documents if templates and type(text) is str and "\n" not in text]
        if not templates or self.engine.is_nested or len(texts) < len(batch.documents):
            return None
        fields = self.engine.fields
        found = [
            next((row.cells for each in templates for row in each.stretches(text)), {}) for text in texts
        ]
        columns = {field: [cells[field][2:] if field in cells else () for cells in found] for field in fields}
        blank = dict.fromkeys(fields)
        records = [
            [blank | {field: cell[2] for field, cell in cells.items()}] if cells else [] for cells in found
        ]
        return Findings(batch.names, columns, records=records)

    def _at_once(self, batch: Documents) -> Findings | None:
        """Many short texts, such as the lines of JSON Lines."""
        if not isinstance(self.engine, SlicingEngine) or set(map(type, batch.documents)) != {str}:
            return None
        texts = cast(list[str], batch.documents)
        table = self.engine.table(texts, self.in_records) if max(map(len, texts)) <= LARGE else None
        return table and Findings(batch.names, table.values, records=table.records)

    def _each(self, batch: Documents) -> Findings:
        read = partial(self.engine.found, in_records=self.in_records)
        errors = {}
        results: list[tuple[Values, list[Record]]] = []
        for number, document in enumerate(batch.documents):
            result = attempt(read, document)
            if isinstance(result, SuchasError):
                errors[number], result = _cause(result, document), ({}, [])
            results.append(result)
        columns = {field: [values.get(field, ()) for values, _ in results] for field in self.engine.fields}
        return Findings(batch.names, columns, errors, [records for _, records in results])


def is_sequel(batch: Batch) -> bool:
    """Whether it is a further stretch of a document that is counted already."""
    if isinstance(batch, Documents):
        return isinstance(first := batch.documents[0], Slice) and not first.is_first
    return isinstance(batch, Passage) and not batch.is_numbered and batch.first_number > 1


def _as_texts(batch: Documents) -> Documents:
    """Each file is read once, for the rule and for the checks."""
    texts = [each if type(each) is str else attempt(read_text, each) for each in batch.documents]
    causes = (
        SuchasError(_cause(text, each)) if isinstance(text, SuchasError) else text
        for text, each in zip(texts, batch.documents, strict=True)
    )
    return Documents(batch.names, list(causes))


def _cause(error: SuchasError, document: Content) -> str:
    """Without the file's name, which stands beside it, and which a worker on another machine is not told."""
    cause = str(error)
    if isinstance(document, Path) and cause.startswith(f"{document} "):
        return cause.replace(str(document), "The document", 1)
    return cause
