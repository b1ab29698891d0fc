"""Filling in a workbook. New cells are set into one sheet's XML, and every other part is copied.

Saving it through a library would lose charts, pictures and the formulas' results.
"""

import posixpath
from contextlib import suppress
from datetime import UTC, date, datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from suchas.autofill.sheet import Filling, Request, Sheet
from suchas.errors import SuchasError, at
from suchas.examples.readers.cells import Cell, cell_of
from suchas.io.delimited import header_index
from suchas.io.workbook import as_typed, sheets_in
from suchas.outputs.xlsx import escaped, fits_a_sheet

_OPENING_ROWS = 50
_PARSER = etree.XMLParser(resolve_entities=False)


def filled_workbook(content: bytes, path: Path, request: Request) -> tuple[bytes, Filling]:
    """The first visible sheet that has the columns."""
    with at(str(path)):
        title, rows, top = _sheet_with(request, content)
        try:
            book = _Book(content, title)
        except (BadZipFile, KeyError, StopIteration, ValueError, etree.XMLSyntaxError) as error:
            raise SuchasError("It cannot be read as a workbook. Save it again, as .xlsx.") from error
    first = top + 2

    def column(place: int) -> list[Cell]:
        """Numbers and dates are taken to have the format of the column's first."""
        values = [row[place] if place < len(row) else None for row in rows[top + 1 :]]
        typed = (n for n, value in enumerate(values, first) if isinstance(value, int | float | date))
        style = book.number_format(number, place) if (number := next(typed, 0)) else ""
        return [cell_of(None if isinstance(value, SuchasError) else value, style) for value in values]

    names = [str(cell_of(name)) for name in rows[top]]
    sheet = Sheet(names, column, lambda row: f"sheet {title!r}, row {row + first}")
    causes = {str(value) for row in rows for value in row if isinstance(value, SuchasError)}
    try:
        filling = sheet.filled(request)
    except SuchasError as error:
        raise SuchasError(" ".join([str(error), *causes])) from error
    filling.remarks += (f"{cause} It was read as empty." for cause in causes)
    for place, cells in filling.cells.items():
        style = book.cell(max(sheet.typed(place)) + first, place).get("s")
        for row, value in cells.items():
            _set(book.cell(row + first, place), value, style, book.epoch)
    return book.saved(), filling


def _sheet_with(request: Request, content: bytes) -> tuple[str, list[list[Any]], int]:
    for title, each in sheets_in(content):
        rows = list(map(as_typed, each))
        if (top := header_index(rows[:_OPENING_ROWS], request.is_header)) is not None:
            return title, rows, top
    raise SuchasError(f"No sheet has a header with {', '.join(map(repr, request.columns))}.")


class _Book:
    """The parts of a workbook that filling one of its sheets needs."""

    def __init__(self, content: bytes, title: str) -> None:
        self._archive = archive = ZipFile(BytesIO(content))
        name = _target(archive, "", lambda link: link.get("Type").endswith("/officeDocument"))
        book = etree.fromstring(archive.read(name), _PARSER)
        [entry] = (each for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == title)
        [key] = (value for attribute, value in entry.items() if str(attribute).endswith("}id"))
        sheet_name = _target(archive, name, lambda link: link.get("Id") == key)
        sheet = etree.fromstring(archive.read(sheet_name), _PARSER)
        self._changed = {name: book, sheet_name: sheet}
        self._rows = _numbered(sheet.iterfind("{*}sheetData/{*}row"))
        self._styles: Any = etree.Element("styleSheet")
        with suppress(StopIteration):
            styles = _target(archive, name, lambda link: link.get("Type").endswith("/styles"))
            self._styles = etree.fromstring(archive.read(styles), _PARSER)
        is_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
        self.epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        # The saved results of formulas over the new cells will be out of date.
        for settings in book.iterfind("{*}calcPr"):
            settings.set("fullCalcOnLoad", "1")

    def cell(self, number: int, place: int) -> Any:
        """It is made if the row lacks it."""
        row = self._rows[number]
        cells = _numbered(row.iterchildren("{*}c"))
        if place + 1 not in cells:
            address = {"r": f"{get_column_letter(place + 1)}{number}"}
            cells[place + 1] = row.makeelement(row.tag.removesuffix("row") + "c", address)
            row.insert(sum(column <= place for column in cells), cells[place + 1])
            row.attrib.pop("spans", None)
        return cells[place + 1]

    def number_format(self, number: int, place: int) -> str:
        styles = self._styles.findall("{*}cellXfs/{*}xf")[int(self.cell(number, place).get("s", 0)) :]
        key = int(styles[0].get("numFmtId", 0)) if styles else 0
        own = self._styles.find(f"{{*}}numFmts/{{*}}numFmt[@numFmtId='{key}']")
        return str(BUILTIN_FORMATS.get(key, "General") if own is None else own.get("formatCode"))

    def saved(self) -> bytes:
        with ZipFile(result := BytesIO(), "w") as archive:
            for part in self._archive.infolist():
                root = self._changed.get(part.filename)
                xml = None if root is None else etree.tostring(root, encoding="UTF-8", standalone=True)
                archive.writestr(part, xml or self._archive.read(part))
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


def _set(cell: Any, value: Any, style: str | None, epoch: datetime) -> None:
    """Formulas and errors stay. So does a cell's own style, unless a date needs the typed cells' `style`."""
    if cell.find("{*}f") is not None or cell.get("t") == "e":
        return
    if style and (cell.get("s", "0") == "0" or isinstance(value, date)):
        cell.set("s", style)
    cell[:], space = [], cell.tag.removesuffix("c")
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
    if fits_a_sheet(value):
        cell.set("t", "b" if isinstance(value, bool) else "n")
        number = to_excel(value, epoch) if isinstance(value, date) else +value
        etree.SubElement(cell, f"{space}v").text = str(number)
    else:
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, f"{space}is"), f"{space}t")
        text.text = escaped(str(value))
