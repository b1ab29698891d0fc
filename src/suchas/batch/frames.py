"""A rule applied to a frame's column, as Arrow arrays with a row for each record."""

from collections.abc import Iterator, Sequence
from logging import getLogger
from typing import Any, NamedTuple

import numpy as np
import pyarrow as arrow
from pyarrow import compute

from suchas.batch.patterns import search_for
from suchas.batch.runner import attempt
from suchas.datatypes.engine import Conversion, TypedEngine
from suchas.display.safe import for_terminal
from suchas.io.frames import Frame
from suchas.outputs.arrays import array_of, converted, wider
from suchas.outputs.columns import Column, column_names, columns_kept, columns_of
from suchas.outputs.kept import Kept
from suchas.outputs.packed import spans_between
from suchas.outputs.packed_arrays import filled, strings_in
from suchas.regex.utf8 import Utf8Search

# Fewer texts are done sooner than the compiled search is loaded.
_FEWEST_COMPILED = 20_000
_ROWS_A_BATCH = 2**15


class Part(NamedTuple):
    """Rows as arrays, with the number of the text that each is from, and the errors by row."""

    owners: Any
    arrays: Sequence[arrow.Array]
    errors: dict[int, str]


def table_of(typed: TypedEngine, frame: Frame, place: int) -> Any:
    texts = frame.strings(place)
    columns = columns_of(typed.fields, typed.engine.lists, typed.types)
    owners, arrays, errors = _joined(list(_parts(typed, columns, texts)))
    named = dict(zip(typed.fields, arrays, strict=True))
    names = [column.name for column in columns_kept([Kept(name, None) for name in frame.names], named)]
    if errors:
        name = column_names([*names, *named])[-1]
        named[name] = arrow.array(list(map(errors.get, range(len(owners)))), arrow.string())
        row, cause = min(errors.items())
        place_of_it = frame.row_name(int(owners[row]))
        warning = f"The column {name!r} has {len(errors):,} errors. The first, in {place_of_it}: {cause}"
        getLogger("suchas").warning(for_terminal(warning))
    return (frame if len(owners) == len(texts) else frame.rows(owners)).beside(names, named)


def _parts(typed: TypedEngine, columns: Sequence[Column], texts: arrow.Array) -> Iterator[Part]:
    left = np.arange(len(texts))
    if len(texts) >= _FEWEST_COMPILED and not typed.engine.lists and (search := search_for(typed)):
        arrays, is_left = _single_rows(typed, search, columns, texts)
        left, done = np.flatnonzero(is_left), np.flatnonzero(~is_left)
        yield Part(done, [array.take(done) for array in arrays] if len(left) else arrays, {})
        if not len(left):
            return
    for start in range(0, len(left) or 1, _ROWS_A_BATCH):
        numbers = left[start : start + _ROWS_A_BATCH]
        yield _by_records(typed, columns, numbers, texts.take(numbers).to_pylist())


def _single_rows(
    typed: TypedEngine, search: Utf8Search, columns: Sequence[Column], texts: arrow.Array
) -> tuple[list[arrow.Array], Any]:
    """A row for each text, and which texts need `records` after all."""
    rule = typed.engine.rule
    _, offsets, data = (whole := texts.fill_null("") if texts.null_count else texts).buffers()
    offsets = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * whole.offset)
    data = np.frombuffer(data or b"", np.uint8)
    values, _, is_left = search.values(data, spans_between(offsets))
    is_left[np.flatnonzero(values.counts > 1) // len(columns)] = True
    values.cells[is_left] = 0
    if rule.is_flat and len(rule.fields) > 1 and not rule.layout.joins_single_values:
        # Values on two lines may be of two rows.
        breaks = np.flatnonzero(data[offsets[0] : offsets[-1]] == ord("\n")) + offsets[0]
        is_left[np.searchsorted(offsets, breaks, "right") - 1] = True
    arrays = []
    for number, column in enumerate(columns):
        array = strings = strings_in(values, values.cells[:, number])
        if column.name in typed.flags:
            array = compute.if_else(texts.is_valid(), strings.is_valid(), None)
        elif column.name in typed.types:
            array = converted(column, typed.types[column.name], strings)
            is_left |= filled(strings) & ~filled(array)
        arrays.append(array)
    return arrays, is_left


def _by_records(typed: TypedEngine, columns: Sequence[Column], numbers: Any, texts: list[Any]) -> Part:
    """A text without a record, a null among them, still has its row."""
    found = [None if text is None else attempt(typed.engine.records, text) for text in texts]
    unread = {number: each for number, each in enumerate(found) if not isinstance(each, list)}
    conversion = Conversion(typed, texts, unread)
    records: Any = [[] if number in unread else each for number, each in enumerate(found)]
    records = conversion.records(records) if typed.types else records
    counts = np.array([len(each) or 1 for each in records], np.int64)
    starts = (counts.cumsum() - counts).tolist()
    errors = {starts[number]: str(error) for number, error in unread.items() if error}
    errors |= {starts[number] + place: cause for (number, place), cause in conversion.record_errors.items()}
    rows = [row for each in records for row in each or [{}]]
    arrays = [array_of(column, [row.get(column.name) for row in rows]) for column in columns]
    return Part(numbers.repeat(counts), arrays, errors)


def _joined(parts: Sequence[Part]) -> Part:
    """In the order of the texts."""
    if len(parts) == 1:
        return parts[0]
    owners = np.concatenate([part.owners for part in parts])
    order = owners.argsort(kind="stable")
    arrays = []
    for pieces in zip(*(part.arrays for part in parts), strict=True):
        type = pieces[0].type
        for piece in pieces:
            type = wider(type, piece.type)
        arrays.append(arrow.concat_arrays([piece.cast(type, safe=False) for piece in pieces]).take(order))
    errors: dict[int, str] = {}
    start, places = 0, order.argsort() if any(part.errors for part in parts) else order
    for part in parts:
        errors |= {int(places[start + row]): cause for row, cause in part.errors.items()}
        start += len(part.owners)
    return Part(owners[order], arrays, errors)
