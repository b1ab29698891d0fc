"""A table laid out as the HTML Standard's grid, in which a cell may span several columns and rows."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from suchas.tree.nodes import Node, ancestors, children, descendants, is_element
from suchas.tree.page import Page, remembered
from suchas.tree.surroundings import words

HEADER_ROWS = 3
_LONGEST_SPAN = 65_534


class Table:
    """The first rows of a table, any of which may be its header."""

    def __init__(self, table: Node) -> None:
        self.rows = list(islice((node for node in descendants(table) if node.tag == "tr"), HEADER_ROWS))
        self.has_spans = False
        """Whether a cell that is laid out spans rows or columns."""
        self.headers: dict[int, dict[int, str]] = {}


class Cell(NamedTuple):
    """`column` is the first that the cell covers, counting from 1."""

    table: Table
    row: Hashable
    column: int


class Grid:
    """The cells of a page's tables. A group of rows is laid out when one of its cells is first asked for."""

    def __init__(self) -> None:
        self._cells: dict[Hashable, Cell | None] = {}
        self._tables: dict[Hashable, Table] = {}

    def cell(self, node: Node) -> Cell | None:
        """A row's only cell, if it spans columns, is a notice such as "No records" and is in none."""
        if (identity := node.mem_id) not in self._cells:
            self._cells[identity] = None
            if (row := node.parent) is not None and row.tag == "tr" and row.parent is not None:
                self._lay_out(row.parent)
        return self._cells[identity]

    def header(self, node: Node, number: int) -> str | None:
        """The text over the cell in row `number` of its table. A repeated one heads its first column only."""
        if (cell := self.cell(node)) is None or number > len(cell.table.rows):
            return None
        row, headers = cell.table.rows[number - 1], cell.table.headers
        if number not in headers:
            heads = [(head, self.cell(head)) for head in filter(is_element, children(row))]
            first = {words(head): place.column for head, place in reversed(heads) if place}
            headers[number] = {column: text for text, column in first.items() if text}
        return None if row.mem_id == cell.row else headers[number].get(cell.column)

    def _lay_out(self, group: Node) -> None:
        around = next((node for node in (group, *ancestors(group)) if node.tag == "table"), None)
        if around is None:
            return
        if around.mem_id not in self._tables:
            self._tables[around.mem_id] = Table(around)
        table = self._tables[around.mem_id]
        # For a column at which a cell from above begins: the last row that it covers, and its width.
        hanging: dict[int, tuple[int, int]] = {}
        for number, row in enumerate(child for child in children(group) if child.tag == "tr"):
            column, identity = 1, row.mem_id
            cells = [child for child in children(row) if child.tag[0] != "-"]
            for cell in cells:
                while column in hanging and hanging[column][0] >= number:
                    column += hanging[column][1]
                attributes = cell.attributes
                width = _span(attributes["colspan"]) or 1 if "colspan" in attributes else 1
                if "rowspan" in attributes:
                    hanging[column] = number + _height(cell) - 1, width
                table.has_spans |= width > 1 or "rowspan" in attributes
                is_notice = width > 1 and column == len(cells) == 1
                self._cells[cell.mem_id] = None if is_notice else Cell(table, identity, column)
                column += width


@remembered
def grid_of(page: Page) -> Grid:
    return Grid()


def rows_spanned(cell: Node) -> Iterator[Node]:
    """The rows below its own that a cell covers."""
    row, left = cell.parent, _height(cell) - 1
    while left and row is not None and (row := row.next) is not None:
        if row.tag == "tr":
            left -= 1
            yield row


def _height(cell: Node) -> int:
    """A `rowspan` of 0 runs to the end of the group."""
    return _span(cell.attributes.get("rowspan")) or _LONGEST_SPAN


def _span(text: str | None) -> int:
    digits = (text or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 1
