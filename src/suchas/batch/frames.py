"""A rule applied to a frame's column, as Arrow arrays with a row for each record."""

from collections.abc import Iterator, Sequence
from functools import reduce
from logging import getLogger
from typing import Any, NamedTuple

import numpy as np
import pyarrow as arrow

from suchas.batch.findings import find
from suchas.batch.line_rows import rows_of_lines
from suchas.batch.patterns import search_for
from suchas.datatypes.engine import TypedEngine
from suchas.display.safe import for_terminal
from suchas.io.frames import Frame
from suchas.outputs.arrays import array_of, converted, only, places, strings, wider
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
        named[name] = strings(list(map(errors.get, range(len(owners)))))
        row, cause = min(errors.items())
        place_of_it = frame.row_name(int(owners[row]))
        warning = f"The column {name!r} has {len(errors):,} errors. The first, in {place_of_it}: {cause}"
        getLogger("suchas").warning(for_terminal(warning))
    return (frame if len(owners) == len(texts) else frame.rows(places(owners))).beside(names, named)


def _parts(typed: TypedEngine, columns: Sequence[Column], texts: arrow.Array) -> Iterator[Part]:
    left = np.arange(len(texts))
    if len(texts) >= _FEWEST_COMPILED and not typed.engine.lists and (search := search_for(typed)):
        part, is_left = _searched(typed, search, columns, texts)
        left = np.flatnonzero(is_left)
        yield part
        if not len(left):
            return
    for start in range(0, len(left) or 1, _ROWS_A_BATCH):
        numbers = left[start : start + _ROWS_A_BATCH]
        yield _by_records(typed, columns, numbers, texts.take(places(numbers)).to_pylist())


def _searched(
    typed: TypedEngine, search: Utf8Search, columns: Sequence[Column], texts: arrow.Array
) -> tuple[Part, Any]:
    """The rows of most texts, and which texts need `records` after all."""
    rule = typed.engine.rule
    _, offsets, data = texts.buffers()
    offsets = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    data = np.frombuffer(data or b"", np.uint8)
    spans = spans_between(offsets)
    spans[~filled(texts)] = 0
    values, _, is_left = search.values(data, spans)
    # A CR with no LF after it may end a line.
    returns = np.flatnonzero(data[offsets[0] : offsets[-1]] == ord("\r")) + offsets[0]
    lone = returns[data.take(returns + 1, mode="clip") != ord("\n")]
    is_left[np.searchsorted(offsets, lone, "right") - 1] = True
    repeating = np.flatnonzero(values.counts > 1) // len(columns)
    if not rule.is_flat or rule.layout.fields_with("page"):
        is_left[repeating] = True
    if rule.is_flat and (len(rule.fields) > 1 or rule.layout.roles):
        # Values on two lines may be of two rows.
        breaks = np.flatnonzero(data[offsets[0] : offsets[-1]] == ord("\n")) + offsets[0]
        broken = np.searchsorted(offsets, breaks, "right") - 1
        is_left[np.intersect1d(broken, repeating) if rule.layout.joins_single_values else broken] = True
    cells, owners = values.cells, np.arange(len(texts))
    cells[is_left] = 0
    if not is_left[repeating].all():
        owners, cells = rows_of_lines(typed, values, np.ascontiguousarray(values.counts.T), keeps_empty=True)
    arrays = []
    for number, column in enumerate(columns):
        array = found = strings_in(values, cells[:, number])
        if column.name in typed.flags:
            array = only(found.is_valid(), where=texts.is_valid().take(places(owners)))
        elif column.name in typed.types:
            array = converted(column, typed.types[column.name], found)
            is_left[owners[filled(found) & ~filled(array)]] = True
        arrays.append(array)
    if is_left.any():
        done = np.flatnonzero(~is_left[owners])
        owners, arrays = owners[done], [array.take(places(done)) for array in arrays]
    return Part(owners, arrays, {}), is_left


def _by_records(typed: TypedEngine, columns: Sequence[Column], numbers: Any, texts: list[Any]) -> Part:
    """A text without a record, a null among them, still has its row."""
    found = find(typed.engine, numbers.tolist(), [text or "" for text in texts], in_records=True)
    nulls = {number: "" for number, text in enumerate(texts) if text is None}
    found = found._replace(errors={**found.errors, **nulls}, others=[{}] * len(texts))
    rows = found.converted(typed, texts)[1].rows(columns)
    errors = {row: cause for row, cause in rows.errors.items() if cause}
    return Part(
        np.array(rows.sources, np.int64),
        list(map(array_of, columns, rows.cells.values(), strict=True)),
        errors,
    )


def _joined(parts: Sequence[Part]) -> Part:
    """In the order of the texts."""
    if len(parts) == 1:
        return parts[0]
    owners = np.concatenate([part.owners for part in parts])
    order = owners.argsort(kind="stable")
    arrays = []
    for pieces in zip(*(part.arrays for part in parts), strict=True):
        type = reduce(wider, (piece.type for piece in pieces))
        whole = arrow.concat_arrays([piece.cast(type, safe=False) for piece in pieces])
        arrays.append(whole.take(places(order)))
    errors: dict[int, str] = {}
    start, new = 0, order.argsort() if any(part.errors for part in parts) else order
    for part in parts:
        errors |= {int(new[start + row]): cause for row, cause in part.errors.items()}
        start += len(part.owners)
    return Part(owners[order], arrays, errors)
