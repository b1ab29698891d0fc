"""Columns as Arrow arrays, built from buffers: `arrow.array` imports pandas, which takes a second."""

from collections.abc import Callable, Mapping, Sequence, Sized
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as arrow
from numpy.typing import NDArray

from suchas.datatypes.dates import ISO_MOMENT, DateTime
from suchas.datatypes.engine import Converted, FieldType
from suchas.datatypes.numbers import MARKS, PLAIN_SIGNS, POINT, Number, plain_pattern
from suchas.outputs.columns import Column, column_names
from suchas.outputs.kept import kept_array, kept_text

BARE_INTEGER = "0|[1-9][0-9]{0,17}"
BARE_NUMBER = r"0|-?[1-9][0-9]{0,17}(?:\.[0-9]{1,18})?|0\.0{0,4}[1-9][0-9]{0,12}"
"""Numbers that are written as they stand, in every format."""

_CASTS = {
    "string": arrow.string(),
    "date": arrow.date32(),
    "datetime": arrow.timestamp("us"),
    "instant": arrow.timestamp("us", "UTC"),
    "flag": arrow.bool_(),
}
_DIGITS_OF_A_DECIMAL = 38
_MOST_DECIMALS = 18
_DIGITS_OF_AN_INTEGER = 18


def array_of(column: Column, cells: Sequence[Any]) -> arrow.Array:
    if column.kept and column.kept.type == "string":
        return strings([None if cell is None else kept_text(cell) for cell in cells])
    if column.kept:
        return kept_array(column.kept, cells)
    if not column.is_list:
        return _values(column, cells)
    has_value, own = _without_nulls(cells, ())
    return lists(_values(column, list(chain.from_iterable(own))), _offsets(own), has_value)


def strings(cells: Sequence[str | None]) -> arrow.Array:
    has_value, texts = _without_nulls(cells, "")
    joined = "".join(texts)
    ends = _offsets(texts if joined.isascii() else list(map(str.encode, texts)))
    return strings_of(joined.encode(), ends, has_value)


def strings_of(data: Any, ends: NDArray[np.int32], has_value: Any) -> arrow.Array:
    buffers = [_validity(has_value), arrow.py_buffer(ends), arrow.py_buffer(data)]
    return arrow.Array.from_buffers(arrow.string(), len(ends) - 1, buffers)


def lists(items: arrow.Array, ends: NDArray[np.int32], has_value: Any) -> arrow.Array:
    buffers = [_validity(has_value), arrow.py_buffer(ends)]
    return arrow.Array.from_buffers(arrow.list_(items.type), len(ends) - 1, buffers, children=[items])


def _validity(has_value: Any) -> arrow.Buffer | None:
    return None if np.all(has_value) else arrow.py_buffer(np.packbits(has_value, bitorder="little"))


def places(numbers: Any) -> arrow.Array:
    """For `take`, from NumPy's numbers."""
    buffer = arrow.py_buffer(np.ascontiguousarray(numbers, np.int64))
    return arrow.Array.from_buffers(arrow.int64(), len(numbers), [None, buffer])


def only(array: arrow.Array, where: arrow.Array) -> arrow.Array:
    """With nulls elsewhere."""
    from pyarrow import compute

    return compute.if_else(where, array, arrow.nulls(len(array), array.type))


def numbers(texts: arrow.Array, decimals: int) -> arrow.Array:
    """Numbers such as `-1204.50`, in the narrowest type that has `decimals` and holds them all exactly.

    Only those beyond 20 digits and 18 decimals, such as a physicist's, are made floats.
    """
    from pyarrow import compute

    filled = texts.drop_null()
    lengths, points = (
        np.frombuffer(each.buffers()[1] or b"", f"i{each.type.byte_width}", len(each))
        for each in (compute.binary_length(filled), compute.find_substring(filled, "."))
    )
    whole = np.where(points < 0, lengths, points).max(initial=0)
    decimals = max(decimals, int(np.where(points < 0, 0, lengths - points - 1).max(initial=0)))
    if decimals > _MOST_DECIMALS or whole > _DIGITS_OF_A_DECIMAL - _MOST_DECIMALS:
        return texts.cast(arrow.float64())
    is_integer = not decimals and whole <= _DIGITS_OF_AN_INTEGER
    return texts.cast(arrow.int64() if is_integer else arrow.decimal128(_DIGITS_OF_A_DECIMAL, decimals))


def converted(column: Column, type: FieldType, texts: arrow.Array) -> arrow.Array:
    """Strings in the column's type, with a null where one will not convert or needs its document."""
    from pyarrow import compute

    with suppress(arrow.ArrowInvalid):
        if isinstance(type, DateTime) and compute.all(_fit(texts, ISO_MOMENT)).as_py():
            return _cast(column, texts)
        if isinstance(type, Number) and not type.by_shape:
            usual = b"-0123456789" + b"." * (type.conventions == (POINT,))
            if not bytes(texts.buffers()[2] or b"").translate(None, usual):
                return _cast(column, texts)
    return _cast(column, respelt(type, texts, column.text_of))


def respelt(type: FieldType, texts: arrow.Array, text_of: Callable[[Any], str]) -> arrow.Array:
    """Each text's value as `text_of` writes it, or a null. Python sees each unusual text, once."""
    from pyarrow import compute

    digits = _bare_numbers(type, texts) if isinstance(type, Number) and not type.by_shape else None
    distinct = (texts if digits is None else only(texts, where=digits.is_null())).dictionary_encode()
    cells = map(Converted(type).__getitem__, distinct.dictionary.to_pylist())
    others = strings([None if cell is None else text_of(cell) for cell in cells]).take(distinct.indices)
    return others if digits is None else compute.coalesce(digits, others)


def _bare_numbers(type: Number, texts: arrow.Array) -> arrow.Array:
    """The usual numbers without their signs and grouping, and a null for any other."""
    from pyarrow import compute

    convention = type.conventions[0] if len(type.conventions) == 1 else None
    point, grouping = MARKS[convention or POINT]
    digits = compute.utf8_trim(only(texts, where=_fit(texts, plain_pattern(convention))), PLAIN_SIGNS)
    digits = compute.replace_substring(compute.replace_substring(digits, grouping, ""), point, ".")
    return only(digits, where=_fit(digits, f"(?:{BARE_NUMBER})"))


def _fit(texts: arrow.Array, pattern: str) -> arrow.Array:
    from pyarrow import compute

    return compute.match_substring_regex(texts, f"^{pattern}$")


def wider(first: arrow.DataType, second: arrow.DataType) -> arrow.DataType:
    """Of two types that `numbers` chose for one column, the one that holds the values of both."""
    if first == second:
        return first
    if arrow.types.is_list(first):
        return arrow.list_(wider(first.value_type, second.value_type))
    return max(first, second, key=lambda type: (arrow.types.is_floating(type), getattr(type, "scale", -1)))


def _values(column: Column, cells: Sequence[Any]) -> arrow.Array:
    if column.type == "string":
        return strings(cells)
    text_of = column.text_of
    texts = strings([None if cell is None else text_of(cell) for cell in cells])
    return _cast(column, texts)


def _cast(column: Column, texts: arrow.Array) -> arrow.Array:
    return numbers(texts, column.decimals) if column.type == "number" else texts.cast(_CASTS[column.type])


def _without_nulls(cells: Sequence[Any], filler: object) -> tuple[Any, Sequence[Any]]:
    """Which cells have a value, and the cells with `filler` for each None."""
    if None not in cells:
        return True, cells
    return np.array([cell is not None for cell in cells]), [
        filler if cell is None else cell for cell in cells
    ]


def _offsets(cells: Sequence[Sized]) -> NDArray[np.int32]:
    return np.fromiter(chain([0], map(len, cells)), np.int32, len(cells) + 1).cumsum(dtype=np.int32)


def batch_of(
    sources: arrow.Array, fields: Mapping[Column, arrow.Array], errors: Mapping[int, str]
) -> arrow.RecordBatch:
    count, names = len(sources), column_names([column.name for column in fields])
    causes = strings(list(map(errors.get, range(count)))) if errors else arrow.nulls(count, arrow.string())
    return arrow.RecordBatch.from_arrays([sources, *fields.values(), causes], names)
