"""What a rule finds in one batch, and the rows that this makes."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

from suchas.drift import Tally
from suchas.outputs.columns import Column, Rows
from suchas.records.nesting import keys_of, nested


class Findings(NamedTuple):
    """By column: `columns[field][n]` holds the values in document n. `errors` is keyed by n too."""

    sources: Sequence[str]
    columns: Mapping[str, Sequence[Sequence[Any]]]
    errors: Mapping[int, str] = {}
    records: Sequence[Sequence[Mapping[str, Any]]] | None = None
    others: Sequence[Mapping[str, Any]] | None = None
    record_errors: Mapping[tuple[int, int], str] = {}
    """For a value that would not convert, by its document and its record there."""

    def tally(self, earlier: int = 0) -> Tally:
        if not self.errors:
            return Tally.of(self.columns, self.sources.__getitem__, earlier)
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
            values = {each: self.columns[each.name] for each in columns}
            return Rows(self.sources, values, self.errors, are_records=False, others=self.others)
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
