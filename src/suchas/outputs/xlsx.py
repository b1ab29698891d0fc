"""Rows as an Excel workbook. Text stays text, so no cell is a formula or loses its zeros."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from io import BufferedIOBase
from itertools import count
from math import isfinite
from tempfile import gettempdir
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml.etree import SerialisationError
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.writer.excel import ExcelWriter

from suchas.errors import SuchasError
from suchas.outputs.columns import Column, Rows, column_names

_MOST_ROWS = 2**20
_MOST_DIGITS = 15
_FIRST_YEAR = 1900
_LONGEST_CELL = 2**15 - 1
# What XML cannot hold is written as _x001B_, and so is the underscore of a text that looks like that.
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def workbook_writer(stream: BinaryIO, fields: Sequence[str]) -> Iterator[Callable[[Rows], None]]:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    numbers = count(2)

    def write(rows: Rows) -> None:
        columns: list[Sequence[Any]] = list(rows.texts())
        for place, (column, cells) in enumerate(rows.cells.items(), 1):
            if column.kept or column.type != "string":
                columns[place] = [
                    sheet_value(sheet, column, cell, text)
                    for cell, text in zip(cells, columns[place], strict=True)
                ]
        for row in zip(*columns, strict=True):
            if next(numbers) > _MOST_ROWS:
                raise SuchasError(f"A sheet holds {_MOST_ROWS:,} rows at most. Write .csv or .parquet.")
            sheet.append([_cell(sheet, value) for value in row])

    try:
        sheet.append([_text_cell(sheet, name) for name in column_names(fields)])
        yield write
        sheet.close()
    except SerialisationError as error:
        raise SuchasError(
            f"Cannot write the sheet's temporary file in {gettempdir()} ({error}). Is that disk full?"
        ) from error
    finally:
        # Left open after an error, the sheet would report it again, with a traceback, as Python exits.
        with suppress(Exception):
            sheet.close()
    # `book.save` would leave its archive open in the same way.
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()


def workbook_header(stream: BufferedIOBase) -> list[str]:
    """Nothing, if somebody has added a sheet."""
    with closing(load_workbook(stream, read_only=True)) as book:
        return list(map(unescape, next(book.active.values))) if len(book.sheetnames) == 1 else []


def sheet_value(sheet: Any, column: Column, value: Any, text: str) -> Any:
    """What a cell holds of a value: itself if it can, and else its `text`."""
    if column.is_list and value:
        value = value[0] if len(value) == 1 else text
    if column.type == "instant" and isinstance(value, datetime) and value.year > _FIRST_YEAR:
        cell = WriteOnlyCell(sheet, value.astimezone(UTC).replace(tzinfo=None))
        cell.number_format = 'yyyy-mm-dd hh:mm:ss "UTC"'
        return cell
    return value if fits_a_sheet(value) else text


def fits_a_sheet(value: object) -> bool:
    """A sheet keeps 15 digits, no time zone and no day before 1900. Anything else is exact only as text."""
    if isinstance(value, float):
        return isfinite(value)
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MOST_DIGITS
    if isinstance(value, date | time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR
    return isinstance(value, timedelta)


def _cell(sheet: Any, value: object) -> object:
    return (_text_cell(sheet, value) if value else None) if isinstance(value, str) else value


def escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _text_cell(sheet: Any, text: str) -> Any:
    if len(text := escaped(text)) > _LONGEST_CELL:
        raise SuchasError(
            f"A document's values are too many for a cell of {_LONGEST_CELL:,} characters. "
            "Give them a row each with --lines or --records, or write .jsonl."
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell
