"""Rows as a Parquet file."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
import pyarrow as arrow
import pyarrow.parquet

from suchas.outputs.columns import Column, Rows, Type, column_names
from suchas.outputs.kept import kept_array, kept_text

_BYTES_A_ROW_GROUP = 4 * 2**20


def record_batch(rows: Rows) -> arrow.RecordBatch:
    """Built from buffers: `arrow.array` imports pandas, if it is installed, which takes a second."""
    fields = (_array(column, cells) for column, cells in rows.cells.items())
    errors = _strings(rows.error_cells()) if rows.errors else arrow.nulls(len(rows.sources), arrow.string())
    names = column_names([column.name for column in rows.cells])
    return arrow.RecordBatch.from_arrays([_strings(rows.sources), *fields, errors], names)


def _array(column: Column, cells: Sequence[Any]) -> arrow.Array:
    if column.kept and column.kept.type == "string":
        return _strings([None if cell is None else kept_text(cell) for cell in cells])
    if column.kept:
        return kept_array(column.kept, cells)
    build = _BUILDERS[column.type]
    if not column.is_list:
        return build(cells)
    validity, lists = _without_nulls(cells, ())
    values = build(list(chain.from_iterable(lists)))
    return arrow.Array.from_buffers(
        arrow.list_(values.type), len(lists), [validity, _offsets(lists)], children=[values]
    )


def _strings(cells: Sequence[str | None]) -> arrow.Array:
    validity, texts = _without_nulls(cells, "")
    joined = "".join(texts)
    offsets = _offsets(texts if joined.isascii() else list(map(str.encode, texts)))
    data = arrow.py_buffer(joined.encode())
    return arrow.Array.from_buffers(arrow.string(), len(texts), [validity, offsets, data])


_BUILDERS: dict[Type, Callable[[Sequence[Any]], arrow.Array]] = {"string": _strings}


def _without_nulls(cells: Sequence[Any], filler: object) -> tuple[arrow.Buffer | None, Sequence[Any]]:
    """Arrow's validity bitmap, and the cells with `filler` for each None."""
    if None not in cells:
        return None, cells
    bitmap = np.packbits([cell is not None for cell in cells], bitorder="little")
    return arrow.py_buffer(bitmap), [filler if cell is None else cell for cell in cells]


def _offsets(cells: Sequence[Sized]) -> arrow.Buffer:
    lengths = np.fromiter(chain([0], map(len, cells)), np.int32, len(cells) + 1)
    return arrow.py_buffer(lengths.cumsum(dtype=np.int32))


@contextmanager
def parquet_writer(
    stream: BinaryIO, columns: Iterable[Column]
) -> Iterator[Callable[[arrow.RecordBatch], None]]:
    waiting: list[arrow.RecordBatch] = []

    def write_row_group() -> None:
        file.write_table(arrow.Table.from_batches(waiting))
        waiting.clear()

    def write(batch: arrow.RecordBatch) -> None:
        if batch.num_rows:
            waiting.append(batch)
        if sum(each.get_total_buffer_size() for each in waiting) >= _BYTES_A_ROW_GROUP:
            write_row_group()

    no_rows = Rows([], dict.fromkeys(columns, ()), {}, are_records=False)
    with pyarrow.parquet.ParquetWriter(stream, record_batch(no_rows).schema) as file:
        yield write
        if waiting:
            write_row_group()


def parquet_header(stream: BufferedIOBase) -> list[str]:
    return list(pyarrow.parquet.read_schema(stream).names)
