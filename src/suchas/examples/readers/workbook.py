"""Excel workbooks: every visible sheet that has a header is a table of examples."""

import io
import warnings
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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
from suchas.io.delimited import header_above
from suchas.io.documents import MAX_DOCUMENT_SIZE, read_content


class _Sheet(NamedTuple):
    """`uncalculated` are the cells with a formula but no result, as programs write them."""

    title: str
    rows: list[Row]
    uncalculated: list[Any]


def read_workbook(source: Source) -> list[Example]:
    tables, others = [], []
    sheets = [sheet for sheet in _sheets(source.path) if any(row.cells for row in sheet.rows)]
    for title, rows, uncalculated in sheets:
        sheet = f"{source.path}, sheet {title!r}"
        top = header_index(rows, is_header)
        if top is not None or len(sheets) == 1:
            header, *body = rows[header_index(rows, names_fields) if top is None else top :]
            for cell in (cell for cell in uncalculated if cell.row >= header.number):
                raise SuchasError(
                    f"{sheet}, cell {cell.coordinate}: The formula has no saved result. "
                    "Open the workbook in a spreadsheet and save it, or type the value."
                )
            table = Table(header, body, f"{sheet}, row")
            tables.append(with_documents(table, source) if top is None else table)
        else:
            others.append(sheet)
    if not tables:
        raise no_header(source.path)
    say_left_out("sheets with no `text` or `file` column", others)
    return [example for table in tables for example in read_table(table, source)]


def header_index(rows: list[Row], is_header: Callable[[Sequence[Cell]], bool]) -> int | None:
    top = next((index for index, row in enumerate(rows) if is_header(row.cells)), None)
    if top is None:
        return None
    *above, header = ([str(cell) for cell in row.cells] for row in rows[: top + 1])
    return top if header_above(above, header) is None else None


def _sheets(path: Path) -> list[_Sheet]:
    from openpyxl import load_workbook

    content = read_content(path)
    assert isinstance(content, bytes)
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MAX_DOCUMENT_SIZE:
            raise ValueError(f"it unpacks to over {MAX_DOCUMENT_SIZE // 2**20} MB")
        # The warnings are about styles and extensions that would be lost on saving.
        with warnings.catch_warnings(action="ignore"):
            results = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(content), read_only=True)
            visible = (sheet for sheet in results.worksheets if sheet.sheet_state == "visible")
            return [_sheet(sheet, formulas[sheet.title]) for sheet in visible]
    # openpyxl has no error of its own for a damaged file: whatever its parts raise comes through.
    except Exception as error:
        raise SuchasError(
            f"{path} cannot be read as an Excel workbook: {error}. Save it again, as .xlsx or CSV."
        ) from error


def _sheet(results: Any, formulas: Any) -> _Sheet:
    # Some programs declare a size that is too small, which would cut the table short.
    results.reset_dimensions()
    formulas.reset_dimensions()
    sheet = _Sheet(results.title, [], [])
    for number, (cells, written) in enumerate(zip(results, formulas, strict=True), 1):
        sheet.rows.append(Row(number, list(map(_cell, cells))))
        # A formula whose saved result is the empty string has the type "str".
        sheet.uncalculated.extend(
            cell
            for cell, formula in zip(cells, written, strict=True)
            if formula.data_type == "f" and cell.value is None and cell.data_type != "str"
        )
    return sheet


def _cell(cell: Any) -> Cell:
    from openpyxl.utils.escape import unescape

    if cell.value is None or isinstance(cell.value, str):
        return str(unescape(cell.value or "")).replace("\r\n", "\n")
    return TypedCell(cell.value, cell.number_format)
