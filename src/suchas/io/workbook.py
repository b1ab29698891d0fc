"""A workbook's visible sheets as rows of typed cells. calamine is far faster at it than openpyxl."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from suchas.errors import SuchasError

_LARGEST_EXACT_INTEGER = 2**53
_FORMULA_WITHOUT_RESULT = re.compile(rb"</f>\s*(?:<v ?/>|<v></v>)?\s*</c>")


def sheets_in(content: bytes) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each sheet's title, and its rows from row 1. A cell is "" if empty, and an error if uncalculated."""
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
    except PasswordError as error:
        raise SuchasError("The workbook needs a password. Save a copy without one.") from error
    except CalamineError as error:
        raise SuchasError(f"It cannot be read as a workbook: {error}. Save it again, as .xlsx.") from error
    uncalculated = uncalculated_cells(content)
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for row, column in uncalculated.get(sheet.name, ()):
                rows += ([] for _ in range(row - len(rows)))
                rows[row - 1] += [""] * (column - len(rows[row - 1]))
                rows[row - 1][column - 1] = rows[row - 1][column - 1] or _no_result()
            yield sheet.name, rows


def as_typed(row: list[Any]) -> list[Any]:
    """With None for an empty cell, and whole numbers as such."""
    return [each or None if type(each) is str else _cell(each) for each in row]


def _cell(value: object) -> object:
    """A workbook has only one kind of number."""
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT_INTEGER:
        return int(value)
    return value


def _no_result() -> Any:
    return SuchasError("A formula has no saved result. Open the workbook in a spreadsheet and save it.")


def uncalculated_cells(content: bytes) -> dict[str, list[tuple[int, int]]]:
    """By sheet, the row and column of each formula that a program wrote with no result. It reads as empty."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(BytesIO(content)) as archive:
        sheets = (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml", name))
        if not any(_FORMULA_WITHOUT_RESULT.search(archive.read(name)) for name in sheets):
            return {}
    from openpyxl import load_workbook

    places = defaultdict(list)
    results, formulas = (load_workbook(BytesIO(content), True, data_only=each) for each in (True, False))
    for sheet in results.worksheets:
        sheet.reset_dimensions()
        formulas[sheet.title].reset_dimensions()
        for cells, written in zip(sheet, formulas[sheet.title], strict=True):
            for cell, formula in zip(cells, written, strict=True):
                # A formula whose saved result is the empty string has the type "str".
                if formula.data_type == "f" and cell.value is None and cell.data_type != "str":
                    places[sheet.title].append((formula.row, formula.column))
    return places
