"""Excel workbooks: every visible sheet that has a header is a table of examples."""

import io
import warnings
import zipfile
from itertools import count
from pathlib import Path
from typing import Any

from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.examples.readers.cells import Cell, TypedCell
from suchas.examples.readers.source import Source, say_left_out
from suchas.examples.readers.tables import (
    Row,
    Table,
    is_header,
    names_fields,
    no_header,
    read_table,
    with_documents,
)
from suchas.io.delimited import header_index
from suchas.io.documents import MAX_DOCUMENT_SIZE, read_content


def read_workbook(source: Source) -> list[Example]:
    tables, others = [], []
    sheets, uncalculated = _sheets(source.path)
    for title, rows in sheets.items():
        sheet = f"{source.path}, sheet {title!r}"
        top = header_index(rows, is_header)
        if top is None and len(sheets) > 1:
            others.append(sheet)
            continue
        first = header_index(rows, names_fields) if top is None else top
        header, *body = list(map(Row, count(1), rows))[first:]
        for row, column in (cell for cell in uncalculated.get(title, ()) if cell[0] >= header.number):
            from openpyxl.utils import get_column_letter

            raise SuchasError(
                f"{sheet}, cell {get_column_letter(column)}{row}: The formula has no saved result. "
                "Open the workbook in a spreadsheet and save it, or type the value."
            )
        table = Table(header, body, f"{sheet}, row")
        tables.append(with_documents(table, source) if top is None else table)
    if not tables:
        raise no_header(source.path)
    say_left_out("sheets with no `text` or `file` column", others)
    return [example for table in tables for example in read_table(table, source)]


def _sheets(path: Path) -> tuple[dict[str, list[list[Cell]]], dict[str, list[tuple[int, int]]]]:
    """Those that are visible and not empty, and their `uncalculated_cells`. Only openpyxl reads formats."""
    from openpyxl import load_workbook

    from suchas.io.workbook import uncalculated_cells

    content = read_content(path)
    assert isinstance(content, bytes)
    sheets = {}
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MAX_DOCUMENT_SIZE:
            raise ValueError(f"it unpacks to over {MAX_DOCUMENT_SIZE // 2**20} MB")
        # The warnings are about styles and extensions that would be lost on saving.
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                # Some programs declare a size that is too small, which would cut the table short.
                sheet.reset_dimensions()
                if sheet.sheet_state == "visible" and any(rows := [list(map(_cell, row)) for row in sheet]):
                    sheets[sheet.title] = rows
            return sheets, uncalculated_cells(content)
    # openpyxl has no error of its own for a damaged file: whatever its parts raise comes through.
    except Exception as error:
        raise SuchasError(
            f"{path} cannot be read as an Excel workbook: {error}. Save it again, as .xlsx or CSV."
        ) from error


def _cell(cell: Any) -> Cell:
    from openpyxl.utils.escape import unescape

    if cell.value is None or isinstance(cell.value, str):
        return str(unescape(cell.value or "")).replace("\r\n", "\n")
    return TypedCell(cell.value, cell.number_format)
