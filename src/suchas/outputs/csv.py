"""CSV that is safe to open in a spreadsheet: no cell is a live formula, and numbers stay numbers."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from io import StringIO
from typing import BinaryIO

from suchas.outputs.columns import Column, Rows, column_names

_SIGNS = r"=+\-@＝＋－＠"
FORMULA = re.compile(rf"[\t\r]|\s*[{_SIGNS}]")
_MAY_BE_FORMULA = re.compile(rf"\0[\s{_SIGNS}]")
# A signed number, or the lone dash that logs write for no value.
HARMLESS = re.compile(r"[+-][$€£¥]?(?:[0-9]+(?:[.,][0-9]+)*\.?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?|-")


def encode(rows: Rows) -> bytes:
    return csv_bytes(rows.texts())


def writer(stream: BinaryIO, columns: Sequence[Column]) -> nullcontext[object]:
    stream.write(_header([column.name for column in columns]))
    return nullcontext(stream.write)


def holds_rows(stream: BinaryIO, fields: Sequence[str]) -> bool:
    return stream.read(len(header := _header(fields))) == header


def _header(fields: Sequence[str]) -> bytes:
    return csv_bytes([name] for name in column_names(fields))


def csv_bytes(columns: Iterable[Sequence[str]]) -> bytes:
    csv.writer(text := StringIO()).writerows(zip(*map(as_texts, columns), strict=True))
    return text.getvalue().encode()


def as_texts(cells: Sequence[str]) -> Sequence[str]:
    return list(map(as_text, cells)) if _MAY_BE_FORMULA.search("\0".join(["", *cells])) else cells


def as_text(cell: str) -> str:
    """An apostrophe in front makes a spreadsheet take a cell as text."""
    return f"'{cell}" if FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
