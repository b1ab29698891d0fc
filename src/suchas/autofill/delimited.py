"""Filling in CSV and TSV. New cells are set into the file's own text, so all else stays as it was saved."""

import codecs
import io
import re
from collections.abc import Mapping
from itertools import pairwise

from suchas.autofill.sheet import Filling, Request, Sheet
from suchas.errors import SuchasError
from suchas.io.charsets import decoded, say_encoding
from suchas.io.delimited import cells_as_saved, parse_table, quoted
from suchas.io.documents import checked_text
from suchas.outputs.csv import as_written

_LINE_BREAK = re.compile("\r\n?|\n")


def filled_delimited(
    content: bytes, name: str, request: Request, encoding: str | None
) -> tuple[bytes, Filling]:
    text, found = decoded(content, encoding)
    if not checked_text(text, name).strip():
        raise SuchasError(f"{name} is empty.")
    if found != encoding:
        say_encoding(name, found)
    lines = io.StringIO(text, newline="").readlines()
    table = parse_table(lines, request.is_header, sample=len(lines))
    starts, rows = [], []
    for number, cells in table.rows:
        if isinstance(cells, SuchasError):
            raise SuchasError(f"{name}, line {number}: {cells}")
        if len(cells) > len(table.header) and any(map(str.strip, cells[len(table.header) :])):
            raise SuchasError(
                f"{name}, line {number}: The row has more cells than the header. Name each column, and put "
                "double quotes around any cell that holds the separator."
            )
        starts.append(number - 1)
        rows.append(cells)

    def column(place: int) -> list[str]:
        cells = [row[place] if place < len(row) else "" for row in rows]
        return (
            [cell.replace("\r\n", "\n") for cell in cells] if len(rows) + table.line < len(lines) else cells
        )

    filling = Sheet(table.header, column, lambda row: f"{name}, line {starts[row] + 1}").filled(request)
    _set_cells(lines, starts, rows, table.separator, filling)
    return _encoded("".join(lines), found, content), filling


def _set_cells(
    lines: list[str], starts: list[int], rows: list[list[str]], separator: str, filling: Filling
) -> None:
    """A row of several lines is gathered in its first."""
    columns = [(place, _written(cells, separator)) for place, cells in filling.cells.items()]
    for row, (start, end) in enumerate(pairwise([*starts, len(lines)])):
        whole = lines[start]
        if end > start + 1:
            whole = "".join(lines[start : (end := start + 1 + len(_LINE_BREAK.findall(" ".join(rows[row]))))])
            lines[start:end] = [whole, *[""] * (end - start - 1)]
        parts = cells_as_saved(body := whole.rstrip("\r\n"), separator, len(rows[row]))
        for place, cells in columns:
            if (cell := cells.get(row)) is not None:
                if place >= len(parts):
                    parts += [""] * (place + 1 - len(parts))
                # Where empty cells are quoted, all are.
                parts[place] = quoted(cell) if '"' in parts[place] and cell[:1] != '"' else cell
                lines[start] = ""
        lines[start] = lines[start] or separator.join(parts) + whole[len(body) :]


def _written(cells: Mapping[int, str], separator: str) -> Mapping[int, str]:
    texts = as_written(plain := list(cells.values()), separator)
    return cells if texts is plain else dict(zip(cells, texts, strict=True))


def _encoded(text: str, encoding: str, before: bytes) -> bytes:
    if before.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    try:
        return text.encode(encoding)
    except UnicodeError:
        raise SuchasError(
            f"Some of the sheet is not {encoding}, and would be lost. Give --encoding."
        ) from None
