"""What a rule finds in one batch, and the rows that this makes."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, compress, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, cast

from suchas.batch.runner import attempt
from suchas.datatypes.addresses import Url
from suchas.datatypes.engine import Conversion, TypedEngine
from suchas.datatypes.flags import ANSWERS
from suchas.drift import Tally
from suchas.errors import SuchasError
from suchas.inputs.batches import Content
from suchas.outputs.columns import Column, Rows
from suchas.records.engine import Engine
from suchas.records.nesting import keys_of, nested
from suchas.records.slices import LARGE
from suchas.records.tabulation import Records, picked

Columns = Mapping[str, Sequence[Sequence[Any]]]


class Findings(NamedTuple):
    """By column: `columns[field][n]` holds the values in document n. `errors` is keyed by n too."""

    sources: Sequence[Any]
    columns: Columns
    errors: Mapping[int, str] = {}
    records: Sequence[Sequence[Mapping[str, Any]]] | None = None
    others: Sequence[Mapping[str, Any] | None] | None = None
    record_errors: Mapping[tuple[int, int], str] = {}
    """For a value that would not convert, by its document and its record there."""

    def tally(self, earlier: int = 0) -> Tally:
        if not self.errors:
            return Tally.of(self.columns, self.sources.__getitem__, earlier)
        readable = [n not in self.errors for n in range(len(self.sources))]
        columns = {field: list(compress(column, readable)) for field, column in self.columns.items()}
        return Findings(list(compress(self.sources, readable)), columns).tally()

    def converted(self, typed: TypedEngine, documents: Sequence[Any]) -> tuple[Findings, Findings]:
        """As text, with the flags; and in their types, with the errors of what would not convert."""
        if not typed.types:
            return self, self
        conversion = Conversion(typed, documents, self.errors)
        answers = {
            field: [[ANSWERS[each] for each in cell] for cell in conversion.flagged(field)]
            for field in typed.flags
        }
        found = self._replace(columns={**self.columns, **answers})
        if found.records is None:
            columns = conversion.columns(found.columns)
            return found, found._replace(columns=columns, errors={**found.errors, **conversion.errors})
        is_by_row = not (typed.flags or typed.engine.lists or Url in map(type, typed.types.values()))
        if is_by_row and isinstance(found.records, Records):
            return found, found._converted_by_column(typed, found.records)
        records = conversion.records(found.records)
        return found, found._replace(records=records, record_errors=conversion.record_errors)

    def _converted_by_column(self, typed: TypedEngine, records: Records) -> Findings:
        """Each row is converted as a document of its own would be."""
        conversion, owners, columns = Conversion(typed, ()), records.owners, dict(records.things)
        for field in typed.types:
            values = conversion.column(field, [(text,) if text else () for text in columns[field]])
            columns[field] = [own[0] if own else None for own in values]
        errors = {(owners[n], n - bisect_left(owners, owners[n])): e for n, e in conversion.errors.items()}
        return self._replace(records=Records(owners, columns, len(records)), record_errors=errors)

    def nested(self, fields: Sequence[str]) -> Findings:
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
        if isinstance(table := self.records, Records) and not (self.errors or self.others):
            values = {each: table.things[each.name] for each in columns}
            errors = {bisect_left(table.owners, n) + at: e for (n, at), e in self.record_errors.items()}
            return Rows(picked(self.sources, table.owners), values, errors, True)
        blank = [dict.fromkeys(self.columns)]
        # A row of the input is not lost for having no values.
        found = [own or blank for own in self.records] if self.others else list(self.records)
        for number in self.errors:
            found[number] = blank
        counts, records = list(map(len, found)), list(chain.from_iterable(found))
        firsts = list(accumulate(counts, initial=0))
        errors = {firsts[number] + place: cause for (number, place), cause in self.record_errors.items()}
        errors |= {firsts[number]: cause for number, cause in self.errors.items()}
        cells = {column: list(map(itemgetter(column.name), records)) for column in columns}
        sources = list(chain.from_iterable(map(repeat, self.sources, counts, strict=True)))
        others = self.others and list(chain.from_iterable(map(repeat, self.others, counts, strict=True)))
        return Rows(sources, cells, errors, True, others)


def find(engine: Engine, sources: Sequence[Any], documents: Sequence[Content], in_records: bool) -> Findings:
    """Short texts are taken all at once where the rule allows."""
    texts = cast(list[str], documents)
    are_short = set(map(type, texts)) == {str} and max(map(len, texts)) <= LARGE
    if are_short and (table := engine.table(texts, in_records)):
        return Findings(sources, table.values, records=table.records if in_records else None)
    read = partial(engine.found, in_records=in_records)
    results = [attempt(read, document) for document in documents]
    errors = {
        n: cause_of(each, documents[n]) for n, each in enumerate(results) if isinstance(each, SuchasError)
    }
    found = [({}, []) if isinstance(each, SuchasError) else each for each in results]
    columns = {field: [values.get(field, ()) for values, _ in found] for field in engine.fields}
    return Findings(sources, columns, errors, [records for _, records in found] if in_records else None)


def cause_of(error: SuchasError, document: Content) -> str:
    """Without the file's name, which stands beside it, and which a worker on another machine is not told."""
    cause = str(error)
    if isinstance(document, Path) and cause.startswith(f"{document} "):
        return cause.replace(str(document), "The document", 1)
    return cause
