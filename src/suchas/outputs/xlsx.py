"""Rows as an Excel workbook. Text stays text, so no cell is a formula or loses its zeros."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from html import escape
from io import BufferedIOBase, BytesIO
from itertools import chain, count, islice, repeat
from math import isfinite
from shutil import copyfileobj
from tempfile import TemporaryFile, gettempdir
from typing import Any, BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from lxml.etree import SerialisationError
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from suchas.errors import SuchasError
from suchas.outputs.columns import Column, Rows, column_names

_SHEET = "xl/worksheets/sheet1.xml"
_COMPRESSION = 3
# A datetime is a date too, so it comes first.
_FORMATS: dict[object, str] = {
    datetime: "yyyy-mm-dd h:mm:ss",
    date: "yyyy-mm-dd",
    time: "h:mm:ss",
    timedelta: "[hh]:mm:ss",
    "instant": 'yyyy-mm-dd hh:mm:ss "UTC"',
}
_MOST_ROWS = 2**20
_MOST_DIGITS = 15
_FIRST_YEAR = 1900
_LONGEST_CELL = 2**15 - 1
# What XML cannot hold is written as _x001B_, and so is the underscore of a text that looks like that.
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def workbook_writer(stream: BinaryIO, fields: Sequence[str]) -> Iterator[Callable[[Rows], None]]:
    """openpyxl writes the workbook and its header. It would take six times as long over the rows."""
    with _in_temporary_files():
        skeleton, styles = _skeleton(column_names(fields))
        sheet = TemporaryFile(buffering=0)  # noqa: SIM115
    opening, end, rest = skeleton.read(_SHEET).partition(b"</sheetData>")
    numbers = count(2)

    def write(rows: Rows) -> None:
        own = list(islice(numbers, len(rows.sources)))
        if own and own[-1] > _MOST_ROWS:
            raise SuchasError(f"A sheet holds {_MOST_ROWS:,} rows at most. Write .csv or .parquet.")
        texts = rows.texts()
        columns = list(map(_text_cells, texts))
        for place, (column, cells) in enumerate(rows.cells.items(), 1):
            if column.kept or column.type != "string":
                typed = (_typed_cell(column, cell, styles) for cell in cells)
                columns[place] = [cell or text for cell, text in zip(typed, columns[place], strict=True)]
        placed = (
            [cell and f'<c r="{letter}{number}"{cell}</c>' for number, cell in zip(own, cells, strict=True)]
            for letter, cells in zip(map(get_column_letter, count(1)), columns, strict=False)
        )
        lines = zip([f'<row r="{number}">' for number in own], *placed, repeat("</row>"), strict=False)
        append("".join(chain.from_iterable(lines)).encode())

    def append(xml: bytes) -> None:
        with _in_temporary_files():
            while xml:
                xml = xml[sheet.write(xml) :]

    with sheet:
        append(opening)
        yield write
        append(end + rest)
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
            for name in skeleton.namelist():
                if name != _SHEET:
                    archive.writestr(name, skeleton.read(name))
            is_huge = sheet.tell() * 1.05 > ZIP64_LIMIT
            sheet.seek(0)
            with archive.open(_SHEET, "w", force_zip64=is_huge) as part:
                copyfileobj(sheet, part)


@contextmanager
def _in_temporary_files() -> Iterator[None]:
    try:
        yield
    except (SerialisationError, OSError) as error:
        raise SuchasError(
            f"Cannot write the sheet's temporary file in {gettempdir()} ({error}). Is that disk full?"
        ) from error


def _skeleton(names: Sequence[str]) -> tuple[ZipFile, dict[object, int]]:
    """A workbook with only the header, and the number of its style for each of `_FORMATS`."""
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    styles = {}
    for kind, format in _FORMATS.items():
        cell = WriteOnlyCell(sheet)
        cell.number_format = format
        styles[kind] = cell.style_id
    header = [WriteOnlyCell(sheet, escaped(name)) for name in names]
    for cell in header:
        cell.data_type = "s"
    sheet.append(header)
    sheet.close()
    book.save(content := BytesIO())
    return ZipFile(content), styles


def workbook_header(stream: BufferedIOBase) -> list[str]:
    """Nothing, if somebody has added a sheet."""
    with closing(load_workbook(stream, read_only=True)) as book:
        return list(map(unescape, next(book.active.values))) if len(book.sheetnames) == 1 else []


def _typed_cell(column: Column, value: Any, styles: Mapping[object, int]) -> str:
    """What follows a cell's address in the XML. Empty if the value is exact only as text."""
    if column.is_list and value:
        value = value[0] if len(value) == 1 else None
    style = next(
        (style for kind, style in styles.items() if isinstance(kind, type) and isinstance(value, kind)), 0
    )
    if column.type == "instant" and isinstance(value, datetime) and value.year > _FIRST_YEAR:
        value, style = value.astimezone(UTC).replace(tzinfo=None), styles["instant"]
    if not fits_a_sheet(value):
        return ""
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    return f' s="{style}"><v>{to_excel(value)!r}</v>' if style else f"><v>{value}</v>"


def fits_a_sheet(value: object) -> bool:
    """A sheet keeps 15 digits, no time zone and no day before 1900. Anything else is exact only as text."""
    if isinstance(value, float):
        return isfinite(value)
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MOST_DIGITS
    if isinstance(value, date | time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR
    return isinstance(value, timedelta)


def escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _text_cells(texts: Sequence[str]) -> list[str]:
    """What follows each cell's address in the XML. Empty for an empty text."""
    if _TO_ESCAPE.search(joined := " ".join(texts)):
        texts = list(map(escaped, texts))
    if max(map(len, texts), default=0) > _LONGEST_CELL:
        raise SuchasError(
            f"A document's values are too many for a cell of {_LONGEST_CELL:,} characters. "
            "Give them a row each with --lines or --records, or write .jsonl."
        )
    if any(mark in joined for mark in "&<>"):
        texts = [escape(text, quote=False) for text in texts]
    return [text and f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is>' for text in texts]
