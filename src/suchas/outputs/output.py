"""Where rows go, and in which format. A file appears only once it is whole."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple

from suchas.errors import SuchasError
from suchas.inputs.streams import COMPRESSIONS, plain_suffix
from suchas.io.files import replacing
from suchas.outputs.columns import Column, Rows, column_names
from suchas.outputs.jsonl import holds_json_rows, json_lines

Write = Callable[[Any], object]
"""Takes what `Output.encode` made of some rows."""

_FORMAT_OF_SUFFIX = {".csv": "csv", ".parquet": "parquet", ".xlsx": "xlsx"}
_UNWRITTEN_SUFFIXES = (".xls", ".ods", ".tsv", ".zip")


class Output(NamedTuple):
    """No `path` is standard output. `records` gives each record a row, and not each document."""

    path: Path | None
    format: str
    records: bool = False

    @classmethod
    def chosen(cls, path: Path | None, format: str | None, records: bool) -> "Output":
        path = None if path == Path("-") else path
        if path is None and format in ("parquet", "xlsx"):
            raise SuchasError(f"That format goes to a file. Add -o FILE.{format}.")
        if path is None:
            return cls(path, format or ("table" if sys.stdout.isatty() else "jsonl"), records)
        if format is None and plain_suffix(path) in _UNWRITTEN_SUFFIXES:
            raise SuchasError(f"Cannot write {path}: end its name with .csv, .xlsx, .jsonl or .parquet.")
        format = format or _FORMAT_OF_SUFFIX.get(plain_suffix(path), "jsonl")
        if format == "xlsx" and path.suffix.lower() in COMPRESSIONS:
            raise SuchasError(f"A workbook is compressed already. Leave out {path.suffix}.")
        return cls(path, format, records)

    @property
    def encode(self) -> Callable[[Rows], object]:
        """The part of writing that workers can do, each for its own rows."""
        if self.format == "parquet":
            from suchas.outputs.parquet import record_batch

            return record_batch
        if self.format == "csv":
            from suchas.outputs.csv import csv_rows

            return csv_rows
        return json_lines if self.format == "jsonl" else _unchanged

    @contextmanager
    def writing(self, columns: Sequence[Column]) -> Iterator[Write]:
        fields = [column.name for column in columns]
        with ExitStack() as stack:
            stream = stack.enter_context(replacing(self.path)) if self.path else sys.stdout.buffer
            if self._compression:
                stream = stack.enter_context(import_module(self._compression).open(stream, "wb"))
            write: Write = stream.write
            if self.format == "parquet":
                from suchas.outputs.parquet import parquet_writer

                write = stack.enter_context(parquet_writer(stream, columns))
            elif self.format == "xlsx":
                from suchas.outputs.xlsx import workbook_writer

                write = stack.enter_context(workbook_writer(stream, fields))
            elif self.format == "table":
                from suchas.outputs.terminal import table_writer

                write = stack.enter_context(table_writer(write, fields, on_screen=self.path is None))
            elif self.format == "csv":
                write(_csv_header(fields))
            yield write

    def wrote(self, fields: Sequence[str], file: Path) -> bool:
        """Whether the file can be shown to hold rows that were written in this way."""
        try:
            opener = import_module(self._compression).open if self._compression else open
            with opener(file, "rb") as stream:
                return self._recognises(stream, fields)
        except Exception:
            # Each reader has its own errors for a file that is not in its format.
            return False

    def _recognises(self, stream: BufferedIOBase, fields: Sequence[str]) -> bool:
        if self.format == "parquet":
            from suchas.outputs.parquet import parquet_header

            return parquet_header(stream) == column_names(fields)
        if self.format == "xlsx":
            from suchas.outputs.xlsx import workbook_header

            return workbook_header(stream) == column_names(fields)
        if self.format == "table":
            from suchas.outputs.terminal import holds_table

            return holds_table(stream, fields)
        if self.format == "csv":
            header = _csv_header(fields)
            return stream.read(len(header)) == header
        return holds_json_rows(stream)

    @property
    def _compression(self) -> str | None:
        return COMPRESSIONS.get(self.path.suffix.lower()) if self.path else None


def _unchanged(rows: Rows) -> Rows:
    return rows


def _csv_header(fields: Sequence[str]) -> bytes:
    from suchas.outputs.csv import csv_bytes

    return csv_bytes([name] for name in column_names(fields))
