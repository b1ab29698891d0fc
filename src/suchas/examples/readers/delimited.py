"""CSV and TSV: a table of examples, or Label Studio's export."""

import io
from collections.abc import Iterator, Sequence

from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.examples.readers import label_studio
from suchas.examples.readers.json_items import examples_of
from suchas.examples.readers.source import Source
from suchas.examples.readers.tables import Row, Table, is_header, names_fields, read_table, with_documents
from suchas.io import delimited


def read_delimited(source: Source) -> list[Example]:
    table = _parsed(source.text)
    if not _is_header(table.header):
        table = _parsed(source.text, names_fields)
    if label_studio.is_header(table.header):
        items = [
            (label_studio.item_of_row(table.header, cells), source.line(number))
            for number, cells in _rows(table, source)
        ]
        return examples_of(items, source, lambda item: label_studio.read_tasks)
    # Line ends all become LF, so that those inside a cell do not depend on where the file was saved.
    rows = [
        Row(number, [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells])
        for number, cells in _rows(table, source)
    ]
    found = Table(Row(table.line, table.header), rows, f"{source.path}, line")
    return read_table(found if is_header(table.header) else with_documents(found, source), source)


def is_delimited(text: str) -> bool:
    return _is_header(_parsed(text).header)


def _is_header(cells: Sequence[str]) -> bool:
    return is_header(cells) or label_studio.is_header(cells)


def _parsed(text: str, is_header: delimited.HeaderTest = _is_header) -> delimited.Table:
    lines = io.StringIO(text, newline="").readlines()
    return delimited.parse_table(lines, is_header, sample=len(lines))


def _rows(table: delimited.Table, source: Source) -> Iterator[tuple[int, list[str]]]:
    for number, cells in table.rows:
        if isinstance(cells, SuchasError):
            raise SuchasError(f"{source.line(number)}: {cells}")
        if any(map(str.strip, cells)):
            yield number, cells
