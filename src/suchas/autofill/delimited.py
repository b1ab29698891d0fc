"""Filling in CSV and TSV. New cells are set into the file's own text, so all else stays as it was saved."""

import codecs
import io
import re
from collections.abc import Mapping, Sequence

from suchas.autofill.sheet import Filling, Request, Sheet
from suchas.errors import SuchasError
from suchas.io.charsets import decoded, say_encoding
from suchas.io.delimited import parse_table
from suchas.io.documents import checked_text
from suchas.outputs.csv import as_text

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
        if any(map(str.strip, cells[len(table.header) :])):
            raise SuchasError(
                f"{name}, line {number}: The row has more cells than the header. Name each column, and put "
                "double quotes around any cell that holds the separator."
            )
        starts.append(number - 1)
        rows.append(cells)

    def column(place: int) -> list[str]:
        return [row[place].replace("\r\n", "\n") if place < len(row) else "" for row in rows]

    filling = Sheet(table.header, column, lambda row: f"{name}, line {starts[row] + 1}").filled(request)
    for row in set().union(*filling.cells.values()):
        new = {place: cells[row] for place, cells in filling.cells.items() if row in cells}
        start = starts[row]
        end = start + 1 + len(_LINE_BREAK.findall(" ".join(rows[row])))
        written = _with_cells("".join(lines[start:end]), rows[row], table.separator, new)
        lines[start:end] = [written, *[""] * (end - start - 1)]
    return _encoded("".join(lines), found, content), filling


def _with_cells(row: str, cells: Sequence[str], separator: str, new: Mapping[int, str]) -> str:
    body = row.rstrip("\r\n")
    parts, special = body.split(separator), {*'"\r\n', separator}
    if len(parts) != len(cells):
        mark = re.escape(separator)
        parts = re.findall(rf'( *"(?:[^"]|"")*+" *|[^{mark}]*){mark}', body + separator)
    parts += [""] * (max(new) + 1 - len(parts))
    for place, cell in new.items():
        text = as_text(cell)
        needs_quotes = not special.isdisjoint(text) or parts[place].strip() == '""'
        parts[place] = '"' + text.replace('"', '""') + '"' if needs_quotes else text
    return separator.join(parts) + row[len(body) :]


def _encoded(text: str, encoding: str, before: bytes) -> bytes:
    if before.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    try:
        return text.encode(encoding)
    except UnicodeError:
        raise SuchasError(
            f"Some of the sheet is not {encoding}, and would be lost. Give --encoding."
        ) from None
