"""Rows as an Excel workbook. Text stays text, so no cell is a formula or loses its zeros.

XlsxWriter makes the empty workbook. It would take three times as long over the rows.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from html import escape
from io import BytesIO
from itertools import chain, count, repeat
from math import isfinite
from typing import Any, BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from suchas.errors import SuchasError
from suchas.outputs.columns import Column, Rows, column_names

_EPOCH = datetime(1899, 12, 30)
_COMPRESSION = 3
# By style, from 1. A datetime is a date too, so it comes first. The last is for an instant.
_KINDS = datetime, date, time, timedelta
_FORMATS = "yyyy-mm-dd h:mm:ss", "yyyy-mm-dd", "h:mm:ss", "[hh]:mm:ss", 'yyyy-mm-dd hh:mm:ss "UTC"'
_MOST_ROWS = 2**20
_MOST_DIGITS = 15
_FIRST_YEAR = 1900
_LONGEST_CELL = 2**15 - 1
# What XML cannot hold is written as _x001B_, and so is the underscore of a text that looks like that.
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


_SHEET = "xl/worksheets/sheet1.xml"


def encode(rows: Rows) -> Rows:
    """A cell's address depends on all the rows before it."""
    return rows


@contextmanager
def writer(stream: BinaryIO, columns: Sequence[Column]) -> Iterator[Callable[[Rows], None]]:
    last = size = 0

    def append(columns: Sequence[Sequence[str]]) -> None:
        nonlocal last, size
        numbers = range(last + 1, (last := last + len(columns[0])) + 1)
        placed = (
            [cell and f'<c r="{letters}{n}"{cell}</c>' for n, cell in zip(numbers, cells, strict=True)]
            for letters, cells in zip(map(xl_col_to_name, count()), columns, strict=False)
        )
        lines = zip([f'<row r="{number}">' for number in numbers], *placed, repeat("</row>"), strict=False)
        xml = "".join(chain.from_iterable(lines)).encode()
        if last > _MOST_ROWS or (size := size + len(xml)) > 0.99 * ZIP64_LIMIT:
            raise SuchasError(f"A sheet holds {_MOST_ROWS:,} rows and 2 GB at most. Write .csv or .parquet.")
        sheet.write(xml)

    def write(rows: Rows) -> None:
        columns = list(map(_text_cells, rows.texts()))
        for place, (column, cells) in enumerate(rows.cells.items(), 1):
            if column.kept or column.type != "string":
                typed = (_typed_cell(column, cell) for cell in cells)
                columns[place] = [cell or text for cell, text in zip(typed, columns[place], strict=True)]
        append(columns)

    skeleton = _skeleton()
    opening, _, _, _, end = re.split(rb"(</?sheetData>)", skeleton.read(_SHEET))
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for name in filter(_SHEET.__ne__, skeleton.namelist()):
            archive.writestr(name, skeleton.read(name))
        with archive.open(_SHEET, "w") as sheet:
            sheet.write(re.sub(rb"<dimension .*?>", b"", opening) + b"<sheetData>")
            append([_text_cells([name]) for name in column_names([each.name for each in columns])])
            yield write
            sheet.write(b"</sheetData>" + end)


def _skeleton() -> ZipFile:
    """Styles are numbered as they are used."""
    with Workbook(content := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet")
        sheet.freeze_panes(1, 0)
        for place, format in enumerate(_FORMATS):
            sheet.write_blank(0, place, None, book.add_format({"num_format": format}))
    return ZipFile(content)


def holds_rows(stream: BinaryIO, fields: Sequence[str]) -> bool:
    """Not if somebody has added a sheet."""
    from python_calamine import CalamineWorkbook

    book: Any = CalamineWorkbook.from_filelike(stream)
    opening = book.get_sheet_by_index(0, load_merged_cells=False).to_python(nrows=1)
    return len(book.sheet_names) == 1 and opening == [column_names(fields)]


def _typed_cell(column: Column, value: Any) -> str:
    """What follows a cell's address in the XML. Empty if the value is exact only as text."""
    if column.is_list and value:
        value = value[0] if len(value) == 1 else None
    style = next((style for style, kind in enumerate(_KINDS, 1) if isinstance(value, kind)), 0)
    if column.type == "instant" and isinstance(value, datetime) and value.year > _FIRST_YEAR:
        value, style = value.astimezone(UTC).replace(tzinfo=None), len(_FORMATS)
    if not fits_a_sheet(value):
        return ""
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    return f' s="{style}"><v>{_days_of(value)!r}</v>' if style else f"><v>{value}</v>"


def _days_of(value: date | time | timedelta) -> float:
    """As a sheet keeps it, which counts a 29 February in 1900."""
    if isinstance(value, time):
        value = datetime.combine(_EPOCH, value) - _EPOCH
    if isinstance(value, date):
        value = (value if isinstance(value, datetime) else datetime.combine(value, time())) - _EPOCH
        value -= timedelta(days=value.days <= 60)
    return value / timedelta(days=1)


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
