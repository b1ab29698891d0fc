"""Rows as an Excel workbook. Every cell is text, so none is a formula or loses its zeros."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from io import BufferedIOBase
from itertools import count
from tempfile import gettempdir
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml.etree import SerialisationError
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.writer.excel import ExcelWriter

from suchas.errors import SuchasError
from suchas.outputs.columns import Rows, column_names

_MOST_ROWS = 2**20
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
        for texts in zip(*rows.texts(), strict=True):
            if next(numbers) > _MOST_ROWS:
                raise SuchasError(f"A sheet holds {_MOST_ROWS:,} rows at most. Write .csv or .parquet.")
            sheet.append([_text_cell(sheet, text) if text else None for text in texts])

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


def _text_cell(sheet: Any, text: str) -> Any:
    escaped = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if len(escaped) > _LONGEST_CELL:
        raise SuchasError(
            f"A document's values are too many for a cell of {_LONGEST_CELL:,} characters. "
            "Give them a row each with --lines or --records, or write .jsonl."
        )
    cell = WriteOnlyCell(sheet, escaped)
    cell.data_type = "s"
    return cell
