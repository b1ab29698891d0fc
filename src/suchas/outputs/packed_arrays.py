"""Packed rows as Arrow arrays, and their values in the fields' types."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as arrow
from numpy.typing import NDArray

from suchas.datatypes.engine import Conversion, FieldType, TypedEngine
from suchas.datatypes.numbers import POINT, Number
from suchas.outputs.arrays import BARE_INTEGER, BARE_NUMBER, batch_of, converted, lists, respelt, strings_of
from suchas.outputs.jsonl import text_in_json
from suchas.outputs.packed import Packed, cells_from, holds_for, joined, with_spans
from suchas.regex.utf8 import Cells, Values


def strings_in(values: Values, cells: Cells) -> arrow.Array:
    """A null for a cell without a value."""
    data, ends = joined(values, cells)
    return strings_of(data, ends, ends[1:] > ends[:-1])


def filled(array: arrow.Array) -> NDArray[np.bool_]:
    """Which cells are not null. `to_numpy` would import pandas."""
    if not array.null_count:
        return np.ones(len(array), bool)
    bits = np.frombuffer(array.is_valid().buffers()[1], np.uint8)
    return np.unpackbits(bits, count=len(array), bitorder="little").view(bool)


def packed_batch(rows: Packed) -> arrow.RecordBatch:
    arrays = {}
    for number, column in enumerate(rows.columns):
        cells, array = rows.values.cells[:, number], rows.arrays.get(column)
        if not column.is_list:
            arrays[column] = strings_in(rows.values, cells) if array is None else array
            continue
        counts = cells[:, 1] - cells[:, 0]
        ends = np.concatenate([[0], counts.cumsum()]).astype(np.int32)
        if array is None:
            each = np.arange(ends[-1]) + (cells[:, 0] - ends[:-1]).repeat(counts)
            array = strings_in(rows.values, cells_from(each))
        items = array.drop_null() if array.null_count else array
        arrays[column] = lists(items, ends, counts > 0 if rows.are_records else True)
    return batch_of(strings_of(*rows.sources(), has_value=True), arrays, rows.errors)


def in_types(rows: Packed, typed: TypedEngine, format: str | None) -> Packed:
    """With values as `format` has them, and an error in place of one that will not convert.

    A typed field has at most one value in a row.
    """
    values = rows.values._replace(cells=rows.values.cells.copy())
    arrays, failed = {}, dict[int, dict[str, str]]()
    for field, type in typed.types.items():
        number, column = next(each for each in enumerate(rows.columns) if each[1].name == field)
        cells = values.cells[:, number]
        if format in ("csv", "jsonl"):
            values = _respelt(values, cells, type, column.text_of if format == "csv" else text_in_json)
        else:
            arrays[column] = converted(column, type, strings_in(values, cells))
            cells[~filled(arrays[column])] = 0
        for row in np.flatnonzero((cells[:, 1] == 0) & (rows.values.cells[:, number, 1] > 0)).tolist():
            [text] = rows.values.texts(row, number)
            failed.setdefault(row, {})[field] = text
    conversion, order = Conversion(typed, []), sorted(failed)
    conversion.records([[failed[row] for row in order]])
    errors = {order[place]: cause for (_, place), cause in sorted(conversion.record_errors.items())}
    return rows._replace(values=values, errors=errors, arrays=arrays)


def _respelt(values: Values, cells: Cells, type: FieldType, text_of: Callable[[Any], str]) -> Values:
    """A number that is bare already stays where it is."""
    rows = np.flatnonzero(cells[:, 1])
    if isinstance(type, Number):
        plain = BARE_NUMBER if type.conventions == (POINT,) and not type.by_shape else BARE_INTEGER
        rows = rows[~holds_for(rf"(?:{plain})\Z", values.data, values.spans[cells[rows, 0]])]
    if not len(rows):
        return values
    texts = respelt(type, strings_in(values, cells[rows]), text_of)
    _, ends, data = texts.buffers()
    values, first = with_spans(
        values, np.frombuffer(data, np.uint8), np.frombuffer(ends, np.int32, len(rows) + 1)
    )
    cells[rows] = cells_from(first + np.arange(len(rows))) * filled(texts)[:, None]
    return values
