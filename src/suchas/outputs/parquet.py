"""Rows as a Parquet file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO

import pyarrow as arrow
import pyarrow.parquet

from suchas.outputs.arrays import array_of, batch_of, strings, wider
from suchas.outputs.columns import Column, Rows, column_names

_BYTES_A_ROW_GROUP = 16 * 2**20
# A column of messages gains nothing from one, and had better find that out soon.
_LARGEST_DICTIONARY = 2**18


def encode(rows: Rows) -> arrow.RecordBatch:
    fields = {column: array_of(column, cells) for column, cells in rows.cells.items()}
    return batch_of(strings(rows.sources), fields, rows.errors)


@contextmanager
def writer(stream: BinaryIO, columns: Sequence[Column]) -> Iterator[Callable[[arrow.RecordBatch], None]]:
    """A late 12.5 widens a column of whole numbers, so such a file is drafted where it can be redone."""
    has_numbers = any(column.type == "number" for column in columns)
    schema = encode(Rows([], dict.fromkeys(columns, ()), {}, are_records=False)).schema
    waiting: list[arrow.RecordBatch] = []
    size = 0
    with ExitStack() as stack:
        draft = stack.enter_context(TemporaryFile()) if has_numbers else stream
        file = stack.enter_context(_file(draft, schema))

        def widen(types: list[arrow.DataType]) -> None:
            nonlocal draft, file
            file.close()
            with draft as narrow:
                draft = stack.enter_context(TemporaryFile())
                wide = arrow.schema(zip(schema.names, types, strict=True))
                file = stack.enter_context(_file(draft, wide))
                for batch in pyarrow.parquet.ParquetFile(narrow).iter_batches():
                    file.write_batch(batch.cast(wide, safe=False))

        def write_row_group() -> None:
            types = file.schema.types
            for batch in waiting:
                types = list(map(wider, types, batch.schema.types, strict=True))
            if types != file.schema.types:
                widen(types)
            batches = [each.cast(file.schema, safe=False) for each in waiting] if has_numbers else waiting
            file.write_table(arrow.Table.from_batches(batches))
            waiting.clear()

        def write(batch: arrow.RecordBatch) -> None:
            nonlocal size
            if batch.num_rows:
                waiting.append(batch)
                size += batch.nbytes
            if size >= _BYTES_A_ROW_GROUP:
                write_row_group()
                size = 0

        yield write
        if waiting:
            write_row_group()
        if has_numbers:
            file.close()
            draft.seek(0)
            copyfileobj(draft, stream)


def _file(stream: BinaryIO, schema: arrow.Schema) -> pyarrow.parquet.ParquetWriter:
    """Sources seldom repeat, and the least and greatest of strings would take a third of the time."""
    repeated = [path for name in schema.names[1:] for path in (name, f"{name}.list.element")]
    ordered = [field.name for field in schema if field.type != arrow.string()]
    return pyarrow.parquet.ParquetWriter(
        stream,
        schema,
        use_dictionary=repeated,
        write_statistics=ordered,
        dictionary_pagesize_limit=_LARGEST_DICTIONARY,
    )


def holds_rows(stream: BinaryIO, fields: Sequence[str]) -> bool:
    return bool(pyarrow.parquet.read_schema(stream).names == column_names(fields))
