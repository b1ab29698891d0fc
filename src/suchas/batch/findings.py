"""What a rule finds in one batch, and the rows that this makes."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, chain, compress, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, cast

from suchas.batch.runner import attempt
from suchas.datatypes.engine import Conversion, TypedEngine
from suchas.datatypes.flags import ANSWERS
from suchas.drift import Tally
from suchas.errors import SuchasError
from suchas.inputs.batches import Content
from suchas.outputs.columns import Column, Rows
from suchas.records.engine import Engine
from suchas.records.nesting import keys_of, nested
from suchas.records.rows import Record
from suchas.records.slices import LARGE, SlicingEngine
from suchas.text.engine import TextEngine
from suchas.text.rows.reader import can_read
from suchas.text.rows.stream import is_by_line

Columns = Mapping[str, Sequence[Sequence[Any]]]

_LINES_AT_ONCE = 500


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
        records = conversion.records(found.records)
        return found, found._replace(records=records, record_errors=conversion.record_errors)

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
    if set(map(type, texts)) == {str} and max(map(len, texts)) <= LARGE:
        if isinstance(engine, SlicingEngine) and (table := engine.table(texts, in_records)):
            return Findings(sources, table.values, records=table.records if in_records else None)
        if isinstance(engine, TextEngine) and (columns := _columns(engine, texts)):
            return Findings(
                sources, columns, records=_records(engine, texts, columns) if in_records else None
            )
    read = partial(engine.found, in_records=in_records)
    results = [attempt(read, document) for document in documents]
    errors = {
        n: cause_of(each, documents[n]) for n, each in enumerate(results) if isinstance(each, SuchasError)
    }
    found = [({}, []) if isinstance(each, SuchasError) else each for each in results]
    columns = {field: [values.get(field, ()) for values, _ in found] for field in engine.fields}
    return Findings(sources, columns, errors, [records for _, records in found] if in_records else None)


def _columns(engine: TextEngine, texts: Sequence[str]) -> Columns | None:
    are_lines = "\n" not in "".join(texts)
    if engine.rule.is_flat:
        return engine.values_of_each(texts, are_lines)
    if not (are_lines and is_by_line(engine.rule)):
        return None
    columns: dict[str, list[tuple[str, ...]]] = {field: [()] * len(texts) for field in engine.fields}
    is_regular = can_read(engine.rule)
    # Few matches at a time stay in the processor's cache.
    for first in range(0, len(texts), _LINES_AT_ONCE):
        some, line = texts[first : first + _LINES_AT_ONCE], 0
        joined = "\n".join(some)
        values = engine.values(joined) if is_regular else {}
        # Such a line has one value of a field at most, so full columns need no places.
        if is_regular := is_regular and {len(some), 0}.issuperset(map(len, values.values())):
            for field, own in values.items():
                columns[field][first : first + len(own)] = zip(own, strict=True)
            continue
        ends = list(accumulate(len(text) + 1 for text in some))
        for match in engine.matches(joined):
            while (match.start or 0) >= ends[line]:
                line += 1
            columns[match.field][first + line] += (match.value,)
    return columns


def _records(engine: Engine, texts: Sequence[str], columns: Columns) -> list[list[Record]]:
    """A lone field has a row for each value, and a line in which no field comes twice is one row."""
    if len(columns) == 1 and not (engine.lists or engine.rule.layout.roles):
        [(field, column)] = columns.items()
        return [[{field: value} for value in cell] for cell in column]
    firsts = ([cell[0] if cell else None for cell in column] for column in columns.values())
    rows = map(dict, map(zip, repeat(list(columns)), zip(*firsts, strict=True)))
    most = map(max, repeat(0), *(map(len, column) for column in columns.values()))
    is_plain = not (engine.lists or engine.is_nested)
    return [
        [row] if size == 1 and is_plain and "\n" not in text else engine.records(text) if size else []
        for text, row, size in zip(texts, rows, most, strict=True)
    ]


def cause_of(error: SuchasError, document: Content) -> str:
    """Without the file's name, which stands beside it, and which a worker on another machine is not told."""
    cause = str(error)
    if isinstance(document, Path) and cause.startswith(f"{document} "):
        return cause.replace(str(document), "The document", 1)
    return cause
