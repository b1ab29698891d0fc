"""Examples as a table: a `text` or `file` column, and a column a field."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from suchas.errors import SuchasError, at
from suchas.examples.example import Example, field_name
from suchas.examples.readers.cells import Cell, types_of
from suchas.examples.readers.source import Source, say_left_out
from suchas.formats import FORMATS, format_of
from suchas.io.documents import FormatName, in_encoding
from suchas.spellings import is_whole_token, occurrences

_DOCUMENT_COLUMNS = ("text", "file")
# These may be fields, but are more often about the row than from its document.
_ASIDES = ("id", "source", "note", "notes", "comment", "comments", "remark", "remarks")
_NO_VALUE = ("-", "n/a", "#n/a", "na", "nan", "none", "null")
_ROWS_NAMED, _ROWS_TRIED = 6, 3
_LONGEST_NAME = 40
# A longer table is more likely the data, given in the examples' place.
_MOST_BARE_ROWS = 100


class Row(NamedTuple):
    number: int
    cells: Sequence[Cell]


@dataclass(frozen=True)
class Table:
    """The rows under a header. `place` and a row's number name it in messages: "a.csv, line" and 2.

    Where it has a `document`, all its rows are from that.
    """

    header: Row
    rows: Sequence[Row]
    place: str
    document: Path | None = None


NamedRow = tuple[int, dict[str, Cell]]
_Document = tuple[str | Path, FormatName | None]


def is_header(cells: Iterable[Cell]) -> bool:
    names = [name for cell in cells if (name := str(cell).strip().lower())]
    return len(names) > 1 and any(name in _DOCUMENT_COLUMNS for name in names)


def names_fields(cells: Iterable[Cell]) -> bool:
    """Whether it may be the header of a table with no column `text` or `file`. A title is a single cell."""
    names = [str(cell) for cell in cells if _is_filled(cell)]
    return len(names) > 1 and all(map(_is_name, names))


def no_header(path: Path) -> SuchasError:
    return SuchasError(
        f"{path} has no header row with a `text` or `file` column. Name one column `text` (the document) "
        "or `file` (its path), and each other column for its field, as in: text,date,amount. "
        "If a title stands above the header, leave an empty row under it."
    )


def with_documents(table: Table, source: Source) -> Table:
    """With no `text` or `file`: the column that holds the others' values, or else the only document."""
    names = table.header.cells
    rows = [row for row in table.rows if any(map(_is_filled, row.cells))]
    is_in_doubt = any(is_header(row.cells) for row in rows)
    if is_in_doubt or not rows or not all(_is_name(str(name)) for name in names if _is_filled(name)):
        raise no_header(source.path)
    for column in range(len(names)):
        if 2 * sum(_holds_its_row(column, row) for row in rows) > len(rows):
            header = [*names[:column], "text", *names[column + 1 :]]
            return replace(table, header=table.header._replace(cells=header))
    if source.only_document is None or len(rows) > _MOST_BARE_ROWS:
        raise no_header(source.path)
    return replace(table, rows=rows, document=in_encoding(source.only_document, source.encoding))


def _is_name(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and any(map(str.isalpha, cell))


def _holds_its_row(column: int, row: Row) -> bool:
    """Whether the cell is a line with the others' values. A date or a number may be spelt otherwise there."""
    cells = dict(enumerate(str(cell).strip() for cell in row.cells))
    text = cells.pop(column, "")
    values = list(filter(None, cells.values()))
    lacking = [value for value in values if value not in text or value == text]
    return " " in text and len(lacking) < len(values) and not any(map(str.isalpha, "".join(lacking)))


def read_table(table: Table, source: Source) -> list[Example]:
    """An example for each document. Its rows add up, and are its records where any document has several."""
    with at(f"{table.place} {table.header.number}"):
        names = _column_names(table.header.cells)
    rows = [(row.number, _named(row, names, table)) for row in table.rows if any(map(_is_filled, row.cells))]
    if not table.document and (only := _only_document([cells for _, cells in rows[:_ROWS_TRIED]], source)):
        table = replace(table, document=only)
    # A column named `format` is a field like any other, unless it holds formats.
    has_formats = all(str(cells.get("format")).strip().lower() in ("", *FORMATS) for _, cells in rows)
    documents: dict[_Document, list[NamedRow]] = {}
    for number, cells in rows:
        said = str(cells.pop("format")).strip().lower() if has_formats else ""
        with at(f"{table.place} {number}"):
            document = table.document or _take_document(cells, source)
        key = document, FORMATS[said].name if said in FORMATS else source.format
        documents.setdefault(key, []).append((number, cells))
    _drop_asides(documents, f"{table.place} {table.header.number}")
    as_records = len(documents) < len(rows)
    examples = (_example(*key, own_rows, table.place, as_records) for key, own_rows in documents.items())
    return [example.changed(is_from_a_table=True) for example in examples]


def _only_document(rows: Sequence[dict[str, Cell]], source: Source) -> Path | None:
    """The one input, where `text` or `file` is a field like the others, as in a compiler's messages."""
    if source.only_document is None:
        return None

    def own_text(cells: dict[str, Cell]) -> str:
        with suppress(SuchasError):
            document = _take_document(cells, source)
            return format_of(document, source.format).text(document)
        return ""

    named, values, absent = [], [], []
    for cells in map(dict, rows):
        named += [str(cells[name]).strip() for name in _DOCUMENT_COLUMNS if name in cells]
        text = own_text(cells)
        values += (own := [str(cell).strip() for cell in cells.values() if _is_filled(cell)])
        absent += [value for value in own if value not in text]
    if 2 * len(absent) <= len(values):
        return None
    only = in_encoding(source.only_document, source.encoding)
    with suppress(SuchasError):
        text = format_of(only, source.format).text(only)
        if all(map(text.__contains__, named)) and 2 * sum(map(text.__contains__, absent)) > len(values):
            return only
    return None


def _drop_asides(documents: dict[_Document, list[NamedRow]], header: str) -> None:
    """Leave out the columns that are about the rows."""
    rows = [cells for own_rows in documents.values() for _, cells in own_rows]
    for name in list(rows[0]) if rows else ():
        if name.lower() in _ASIDES and _is_aside(name, documents):
            say_left_out(f"the column {name!r}, whose cells are not from the documents", [header])
            for cells in rows:
                del cells[name]


def _is_aside(name: str, documents: dict[_Document, list[NamedRow]]) -> bool:
    found = []
    for (document, format), rows in documents.items():
        text = format_of(document, format).text(document)
        for value in filter(None, (str(cells[name]).strip() for _, cells in rows)):
            found.append(any(is_whole_token(text, span) for span in occurrences(value, text)))
    # A lone `id` that is not found is more likely a slip in a field.
    return not any(found) and (len(found) > 1 or name.lower() not in ("id", "source"))


def _column_names(header: Sequence[Cell]) -> list[str]:
    names = [field_name(str(cell)) for cell in header]
    # `Text` or `TEXT` shows that capitals are the header's style, and no part of the fields' names.
    if not any(name in _DOCUMENT_COLUMNS for name in names):
        names = [name.lower() for name in names]
    seen = set()
    for name in filter(None, names):
        if name in seen:
            raise SuchasError(
                f"Two columns are named {name!r}. Keep one, and give each value a row of its own."
            )
        seen.add(name)
    return names


def _is_filled(cell: Cell) -> bool:
    return bool(str(cell).strip())


def _named(row: Row, names: Sequence[str], table: Table) -> dict[str, Cell]:
    cells: dict[str, Cell] = dict.fromkeys(filter(None, names), "")
    for column, cell in enumerate(row.cells):
        if column < len(names) and names[column]:
            cells[names[column]] = cell
        # A first column of bare numbers is the index that pandas and R write.
        elif _is_filled(cell) and not (column == 0 and str(cell).isdigit()):
            raise SuchasError(
                f"{table.place} {row.number}: {str(cell)!r:.80} is in column {column + 1}, which has no "
                "name. Name the column, or put double quotes around any cell that holds the separator."
            )
    return cells


def _take_document(cells: dict[str, Cell], source: Source) -> str | Path:
    text, file = (str(cells.pop(name, "")) for name in _DOCUMENT_COLUMNS)
    if _is_filled(text) and _is_filled(file):
        raise SuchasError(
            "The row has both a `text` and a `file`. Keep one, or rename the column that is a field."
        )
    if not _is_filled(text + file):
        raise SuchasError(
            "The row has values but no document. Repeat its `text` or `file` in each of its rows."
        )
    # Some systems save accents decomposed, which would teach another rule than the same table typed.
    return unicodedata.normalize("NFC", text) if _is_filled(text) else source.document(file)


def _example(
    document: str | Path, format: FormatName | None, rows: Sequence[NamedRow], place: str, as_records: bool
) -> Example:
    origins = [f"{place} {number}" for number, _ in rows]
    with at(origins[0]):
        format = format_of(document, format).name
        labels = {str(cell).strip() for _, cells in rows for cell in cells.values()}
        blanks = {label: "" for label in labels if _says_none(label, document, format)}
    records = [{field: str(cell).strip() for field, cell in cells.items()} for _, cells in rows]
    records = [{field: blanks.get(label, label) for field, label in row.items()} for row in records]
    types = types_of(cells for _, cells in rows)
    if not as_records:
        return Example(document, records[0], format=format, types=types, origin=origins[0])
    filled = {origin: record for origin, record in zip(origins, records, strict=True) if any(record.values())}
    return Example(
        document,
        dict.fromkeys(records[0]),
        records=filled.values(),
        format=format,
        types=types,
        origin=_origin(place, [number for number, _ in rows]),
        record_origins=list(filled),
    )


def _says_none(label: str, document: str | Path, format: FormatName) -> bool:
    """People type `n/a` or `-` for no value. Where the document has that too, it is a value like another."""
    if label.lower() not in _NO_VALUE:
        return False
    return not re.search(rf"(?<!\w){re.escape(label)}(?!\w)", FORMATS[format].text(document))


def _origin(place: str, numbers: Sequence[int]) -> str:
    if len(numbers) == 1:
        return f"{place} {numbers[0]}"
    if len(numbers) > _ROWS_NAMED:
        return f"{place}s {numbers[0]} to {numbers[-1]}"
    return f"{place}s {', '.join(map(str, numbers))}"
