"""Where rows go, and in which format. A file appears only once it is whole.

Each format has a module. Its `encode` is the part of writing that workers can do, each for its own rows.
Its `writer` takes the results, and `holds_rows` knows a file that it wrote.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, cast

from suchas.errors import SuchasError
from suchas.io.documents import COMPRESSIONS, plain_suffix
from suchas.io.files import replacing
from suchas.outputs.columns import Column, Rows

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
    def chosen(cls, path: Path | None, format: str | None, records: bool) -> Output:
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
        return cast(Callable[[Rows], object], self._module.encode)

    @contextmanager
    def writing(self, columns: Sequence[Column]) -> Iterator[Write]:
        with ExitStack() as stack:
            stream = stack.enter_context(replacing(self.path)) if self.path else sys.stdout.buffer
            if self._compression:
                stream = stack.enter_context(import_module(self._compression).open(stream, "wb"))
            yield stack.enter_context(self._module.writer(stream, columns))

    def wrote(self, fields: Sequence[str], file: Path) -> bool:
        """Whether the file can be shown to hold rows that were written in this way."""
        try:
            opener = import_module(self._compression).open if self._compression else open
            with opener(file, "rb") as stream:
                return bool(self._module.holds_rows(stream, fields))
        except Exception:
            # Each reader has its own errors for a file that is not in its format.
            return False

    @property
    def _module(self) -> ModuleType:
        return import_module(f"suchas.outputs.{'terminal' if self.format == 'table' else self.format}")

    @property
    def _compression(self) -> str | None:
        return COMPRESSIONS.get(self.path.suffix.lower()) if self.path else None
