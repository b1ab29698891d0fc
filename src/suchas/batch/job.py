"""What a rule finds in one batch, and the job that a worker does with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import compress, repeat
from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec

from suchas.batch.runner import attempt
from suchas.datatypes.engine import Conversion, TypedEngine
from suchas.datatypes.flags import ANSWERS
from suchas.drift import Tally
from suchas.errors import SuchasError
from suchas.inputs.batches import Batch, Content, Documents, Lines
from suchas.outputs.columns import Column, Rows, columns_of
from suchas.outputs.kept import check_keys
from suchas.records.engine import Engine
from suchas.records.nesting import keys_of, nested
from suchas.records.rows import Record
from suchas.records.slices import LARGE, Slice, SlicingEngine
from suchas.text.engine import TextEngine

Values = Mapping[str, Sequence[str]]


class Findings(NamedTuple):
    """By column: `columns[field][n]` holds the values in document n. `errors` is keyed by n too."""

    sources: Sequence[str]
    columns: Mapping[str, Sequence[Sequence[Any]]]
    errors: Mapping[int, str] = {}
    records: Sequence[Sequence[Mapping[str, Any]]] | None = None
    others: Sequence[Mapping[str, Any]] | None = None
    record_errors: Mapping[tuple[int, int], str] = {}
    """For a value that would not convert, by its document and its record there."""

    def tally(self) -> Tally:
        if not self.errors:
            return Tally.of(self.columns, self.sources.__getitem__)
        readable = [n not in self.errors for n in range(len(self.sources))]
        columns = {field: list(compress(column, readable)) for field, column in self.columns.items()}
        return Findings(list(compress(self.sources, readable)), columns).tally()

    def nested(self, fields: Sequence[str]) -> "Findings":
        """With the outermost records in place of the rows."""
        errors = {}
        for (number, place), cause in self.record_errors.items():
            errors[number, len(nested((self.records or ())[number][: place + 1], fields)) - 1] = cause
        records = [nested(rows, fields) for rows in self.records or ()]
        return self._replace(
            columns=dict.fromkeys(keys_of(fields), ()), records=records, record_errors=errors
        )

    def rows(self, columns: Sequence[Column]) -> Rows:
        if self.records is None:
            return Rows(
                self.sources,
                {each: self.columns[each.name] for each in columns},
                self.errors,
                False,
                self.others,
            )
        sources: list[str] = []
        records: list[Mapping[str, Any]] = []
        others: list[Mapping[str, Any]] = []
        errors = {}
        for number, (source, found) in enumerate(zip(self.sources, self.records, strict=True)):
            if number in self.errors:
                errors[len(records)] = self.errors[number]
                found = [dict.fromkeys(self.columns)]
            for place in range(len(found)) if self.record_errors else ():
                if (number, place) in self.record_errors:
                    errors[len(records) + place] = self.record_errors[number, place]
            if self.others:
                # A row of the input is not lost for having no values.
                found = found or [dict.fromkeys(self.columns)]
                others += [self.others[number]] * len(found)
            sources += [source] * len(found)
            records += found
        cells = {column: [record[column.name] for record in records] for column in columns}
        return Rows(sources, cells, errors, True, others or None)


class Outcome(NamedTuple):
    """All that the parent process needs of a batch."""

    output: Any
    """The rows, as `Job.encode` left them."""
    documents: int
    failures: list[str]
    tally: Tally
    unconverted: Sequence[str] = ()
    """The causes, for rows with a value that would not convert."""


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
        return [*(self.kept or ()), *self._fields]

    @property
    def _fields(self) -> list[Column]:
        if self.nests:
            return list(map(Column, keys_of(self.typed.fields)))
        return columns_of(
            self.typed.fields, self.engine.lists if self.in_records else self.typed.fields, self.typed.types
        )

    def __call__(self, batch: Batch) -> Outcome:
        opened = batch.opened()
        found = self._find(opened, isinstance(batch, Lines))._replace(others=getattr(batch, "others", None))
        failures = [f"{found.sources[n]}: {cause}" for n, cause in found.errors.items()]
        converted, unconverted = found, list[str]()
        if self.typed.types:
            found, converted, unconverted = self._converted(found, opened.documents)
        if self.nests:
            converted = converted.nested(self.typed.fields)
        output = self.encode(self._with_kept(converted.rows(self._fields))) if self.encode else None
        if isinstance(first := opened.documents[0], Slice) and not (first.is_first or failures):
            return Outcome(output, 0, failures, found.tally().as_sequel(), unconverted)
        return Outcome(output, len(found.sources), failures, found.tally(), unconverted)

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
        if isinstance(self.engine, TextEngine) and (are_lines or set(map(type, opened.documents)) == {str}):
            texts = cast(list[str], opened.documents)
            columns = self.engine.values_of_each(texts, are_lines)
            if not self.in_records:
                return Findings(opened.names, columns)
            have_values = map(any, zip(repeat((), len(texts)), *columns.values(), strict=True))
            records = [
                self.engine.records(text) if has_values else []
                for text, has_values in zip(texts, have_values, strict=True)
            ]
            return Findings(opened.names, columns, records=records)
        found = self._at_once(opened) or self._each(opened)
        return found if self.in_records else found._replace(records=None)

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


def _cause(error: SuchasError, document: Content) -> str:
    """Without the file's name, which stands beside it, and which a worker on another machine is not told."""
    cause = str(error)
    if isinstance(document, Path) and cause.startswith(f"{document} "):
        return cause.replace(str(document), "The document", 1)
    return cause
