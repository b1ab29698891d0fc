"""Filling in CSV and TSV. New cells are set into the file's own text, so all else stays as it was saved."""

import codecs
import io
import re
from collections.abc import Mapping
from itertools import repeat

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
    starts, rows, width = [], [], len(table.header)
    for number, cells in table.rows:
        if isinstance(cells, SuchasError):
            raise SuchasError(f"{name}, line {number}: {cells}")
        if len(cells) > width and any(map(str.strip, cells[width:])):
            raise SuchasError(
                f"{name}, line {number}: The row has more cells than the header. Name each column, and put "
                "double quotes around any cell that holds the separator."
            )
        starts.append(number - 1)
        rows.append(cells)
    spans_lines = len(rows) + table.line < len(lines)

    def column(place: int) -> list[str]:
        cells = [row[place] if place < len(row) else "" for row in rows]
        return [cell.replace("\r\n", "\n") for cell in cells] if spans_lines else cells

    filling = Sheet(table.header, column, lambda row: f"{name}, line {starts[row] + 1}").filled(request)
    for start, row in zip(starts, rows, strict=True) if spans_lines else ():
        # A row of several lines is gathered in its first.
        more = len(_LINE_BREAK.findall(" ".join(row)))
        lines[start : start + 1 + more] = ["".join(lines[start : start + 1 + more]), *[""] * more]
    _set_cells(lines, starts, rows, table.separator, filling)
    return _encoded("".join(lines), found, content), filling


def _set_cells(
    lines: list[str], starts: list[int], rows: list[list[str]], separator: str, filling: Filling
) -> None:
    wholes = list(map(lines.__getitem__, starts))
    bodies = list(map(str.rstrip, wholes, repeat("\r\n")))
    # Most rows have neither quotes nor padding.
    saved = [
        row if separator.join(row) == body else cells_as_saved(body, separator, len(row))
        for row, body in zip(rows, bodies, strict=True)
    ]
    for place, cells in filling.cells.items():
        for row, cell in _written(cells, separator).items():
            if place >= len(parts := saved[row]):
                parts += [""] * (place + 1 - len(parts))
            # Where empty cells are quoted, all are.
            parts[place] = quoted(cell) if '"' in parts[place] and cell[:1] != '"' else cell
    for row in set().union(*filling.cells.values()):
        lines[starts[row]] = separator.join(saved[row]) + wholes[row][len(bodies[row]) :]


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
