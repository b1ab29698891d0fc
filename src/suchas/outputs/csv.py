"""CSV that is safe to open in a spreadsheet: no cell is a live formula, and numbers stay numbers."""

import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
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
    """As `csv.writer` would, which takes three times as long."""
    lines = map(",".join, zip(*map(as_written, columns), strict=True))
    return "\r\n".join([*lines, ""]).encode()


def as_written(cells: Sequence[str], separator: str = ",") -> Sequence[str]:
    """With apostrophes and quotes where they are needed. The same object if none is."""
    joined, special = "\0".join(["", *cells]), '"\r\n' + separator
    cells = list(map(as_text, cells)) if _MAY_BE_FORMULA.search(joined) else cells
    if any(map(joined.__contains__, special)):
        from suchas.io.delimited import quoted

        needs_quotes = re.compile(f"[{special}]").search
        return [quoted(cell) if needs_quotes(cell) else cell for cell in cells]
    return cells


def as_text(cell: str) -> str:
    """An apostrophe in front makes a spreadsheet take a cell as text."""
    return f"'{cell}" if FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
