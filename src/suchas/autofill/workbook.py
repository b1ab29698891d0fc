"""Filling in a workbook. New cells are set into one sheet's XML, and every other part is copied.

Saving it through a library would lose charts, pictures and the formulas' results.
"""

import posixpath
from collections.abc import Mapping
from datetime import UTC, date, datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from suchas.autofill.sheet import Filling, Request, Sheet
from suchas.errors import SuchasError
from suchas.examples.readers.workbook import header_index, sheets_of
from suchas.outputs.xlsx import escaped, fits_a_sheet

_PARSER = etree.XMLParser(resolve_entities=False)


def filled_workbook(content: bytes, path: Path, request: Request) -> tuple[bytes, Filling]:
    """The first visible sheet that has the columns."""
    tops = ((each, header_index(each.rows, request.is_header)) for each in sheets_of(content, path))
    found = next(((each, top) for each, top in tops if top is not None), None)
    if not found:
        raise SuchasError(f"No sheet of {path} has a header with {', '.join(map(repr, request.columns))}.")
    (title, rows, uncalculated), top = found
    header, body = rows[top], rows[top + 1 :]

    def column(place: int) -> list[Any]:
        return [row.cells[place] if place < len(row.cells) else "" for row in body]

    sheet = Sheet(
        list(map(str, header.cells)), column, lambda row: f"sheet {title!r}, row {body[row].number}"
    )
    filling = sheet.filled(request)
    for cell in uncalculated:
        if cell.column - 1 in filling.sources and cell.row > header.number:
            raise SuchasError(
                f"{path}, cell {cell.coordinate}: The formula has no saved result. Open the workbook in a "
                "spreadsheet and save it."
            )
    new = {body[row].number: cells for row, cells in filling.by_row().items()}
    models = {place: body[max(sheet.typed(place))].number for place in filling.cells}
    return _with_cells(content, title, new, models), filling


def _with_cells(
    content: bytes, title: str, new: Mapping[int, Mapping[int, Any]], models: Mapping[int, int]
) -> bytes:
    """`models` gives, for each column, the row of a typed cell."""
    result = BytesIO()
    with ZipFile(BytesIO(content)) as old, ZipFile(result, "w") as archive:
        book_name = _target(old, "", lambda link: link.get("Type").endswith("/officeDocument"))
        book = etree.fromstring(old.read(book_name), _PARSER)
        [entry] = (each for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == title)
        [key] = (value for name, value in entry.items() if str(name).endswith("}id"))
        sheet_name = _target(old, book_name, lambda link: link.get("Id") == key)
        sheet = etree.fromstring(old.read(sheet_name), _PARSER)
        is_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
        rows = _numbered(sheet.iterfind("{*}sheetData/{*}row"))
        for number, cells in new.items():
            for place, value in cells.items():
                model = _cell_at(rows[models[place]], models[place], place)
                _set(_cell_at(rows[number], number, place), value, model, is_1904)
        # The saved results of formulas over the new cells are out of date.
        for settings in book.iterfind("{*}calcPr"):
            settings.set("fullCalcOnLoad", "1")
        changed = {book_name: book, sheet_name: sheet}
        for part in old.infolist():
            root = changed.get(part.filename)
            xml = None if root is None else etree.tostring(root, encoding="UTF-8", standalone=True)
            archive.writestr(part, xml or old.read(part))
    return result.getvalue()


def _target(archive: ZipFile, part: str, is_wanted: Any) -> str:
    """Where one of a part's relationships leads."""
    folder, name = posixpath.split(part)
    links = etree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")), _PARSER)
    target = str(next(filter(is_wanted, links)).get("Target"))
    return posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")


def _numbered(elements: Any) -> dict[int, Any]:
    """Rows or cells by their numbers from 1. One without an address follows the one before."""
    found, number = {}, 0
    for element in elements:
        address = element.get("r") or str(number + 1)
        number = int(address) if address.isdigit() else column_index_from_string(address.rstrip("0123456789"))
        found[number] = element
    return found


def _cell_at(row: Any, number: int, place: int) -> Any:
    cells = _numbered(row.iterfind("{*}c"))
    if place + 1 not in cells:
        cells[place + 1] = row.makeelement(row.tag.removesuffix("row") + "c")
        cells[place + 1].set("r", f"{get_column_letter(place + 1)}{number}")
        row.insert(sum(column <= place for column in cells), cells[place + 1])
        row.attrib.pop("spans", None)
    return cells[place + 1]


def _set(cell: Any, value: Any, model: Any, is_1904: bool) -> None:
    """A formula stays. A cell keeps its style, but for a date, which is a mere number without its format."""
    if cell.find("{*}f") is not None:
        return
    if model.get("s") and (cell.get("s", "0") == "0" or isinstance(value, date)):
        cell.set("s", model.get("s"))
    cell[:], space = [], cell.tag.removesuffix("c")
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    if fits_a_sheet(value):
        cell.set("t", "b" if isinstance(value, bool) else "n")
        number = (
            to_excel(value, MAC_EPOCH if is_1904 else WINDOWS_EPOCH) if isinstance(value, date) else +value
        )
        etree.SubElement(cell, f"{space}v").text = str(number)
    else:
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, f"{space}is"), f"{space}t")
        text.text = escaped(str(value))
