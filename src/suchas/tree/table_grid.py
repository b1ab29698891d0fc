"""A table laid out as the HTML Standard's grid, in which a cell may span several columns and rows."""

from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec

from suchas.tree.nodes import Node, ancestors, children, descendants
from suchas.tree.page import Page, remembered
from suchas.tree.surroundings import words

HEADER_ROWS = 3
_LONGEST_SPAN = 65_534
_WIDEST_SIEVE = 40


class Table:
    """The first rows of a table, any of which may be its header."""

    def __init__(self, table: Any) -> None:
        nodes = table.traverse() if hasattr(table, "traverse") else descendants(table)
        self.rows: list[Node] = list(islice((node for node in nodes if node.tag == "tr"), HEADER_ROWS))
        self.row_ids = [row.mem_id for row in self.rows]
        self.headers: dict[int, dict[int, str]] = {}


class Cell(msgspec.Struct, frozen=True, gc=False):
    """`column` is the first that the cell covers, counting from 1."""

    table: Table
    row: Hashable
    column: int


class Grid:
    """The cells of a page's tables. A row is laid out when one of its cells is first asked for.

    It must not refer to the page, which keeps it: the cycle would keep the tree until the next collection.
    """

    def __init__(self, page: Page) -> None:
        self._cells: dict[Hashable, Cell | None] = {}
        self._tables: dict[Hashable, Table | None] = {}
        is_html = page.format == "html"
        self._spans: dict[Hashable, tuple[int, int]] = {}
        self.tall: list[Node] = []
        """The cells that span rows."""
        self._table_nodes: list[Node] = []
        cell: Any
        for cell in page.tree.css("table, [colspan], [rowspan]") if is_html else _cells_in(page):
            if is_html and cell.tag == "table":
                self._table_nodes.append(cell)
                continue
            attributes = cell.attributes
            width = _span(attributes["colspan"]) or 1 if "colspan" in attributes else 1
            height = _height(cell) if "rowspan" in attributes else 1
            if width * height > 1 and cell.mem_id not in self._spans and cell.parent.tag == "tr":
                self._spans[cell.mem_id] = width, height
                self.tall += [cell] * (height > 1)
        self._entangled = {group.mem_id for cell in self.tall for group in islice(ancestors(cell), 1, 2)}

    def cell(self, node: Node) -> Cell | None:
        """A row's only cell, if it spans columns, is a notice such as "No records" and is in none."""
        if (identity := node.mem_id) not in self._cells:
            self._cells[identity] = None
            if (row := node.parent) is not None and row.tag == "tr" and (group := row.parent) is not None:
                is_entangled = group.mem_id in self._entangled
                self._lay_out(
                    group, [one for one in children(group) if one.tag == "tr"] if is_entangled else [row]
                )
        return self._cells[identity]

    def has_spans(self, cell: Node) -> bool:
        """Whether any cell of its group of rows spans several."""
        rows = children(next(islice(ancestors(cell), 1, 2))) if self._spans else ()
        return any(other.mem_id in self._spans for row in rows for other in children(row))

    def header(self, node: Node, number: int) -> str | None:
        """The text over the cell in row `number` of its table. A repeated one heads its first column only."""
        cell = self._cells.get(node.mem_id) or self.cell(node)
        if cell is None or number > len((table := cell.table).rows) or table.row_ids[number - 1] == cell.row:
            return None
        return (table.headers.get(number) or self._headers(table, number)).get(cell.column)

    def headed(self, header: str, number: int) -> set[int]:
        """The columns that have the header in some table of an HTML page."""
        opening = header.partition(" ")[0]
        columns = set()
        for node in self._table_nodes:
            table = self._table(node)
            if table and number <= len(table.rows) and opening in table.rows[number - 1].text():
                columns |= {column for column, text in self._headers(table, number).items() if text == header}
        return columns

    def sieve(self, columns: Collection[int]) -> str:
        """CSS that lets all cells of the columns through, and few others. `:nth-child` would be quadratic."""
        return "" if self.tall else _sieve(frozenset(columns), bool(self._spans))

    def _headers(self, table: Table, number: int) -> dict[int, str]:
        if number not in table.headers:
            heads = [(head, self.cell(head)) for head in _cells_of(table.rows[number - 1])]
            first = {words(head): place.column for head, place in reversed(heads) if place}
            table.headers[number] = {column: text for text, column in first.items() if text}
        return table.headers[number]

    def _table(self, node: Node) -> Table | None:
        """The one at or around the node."""
        if (identity := node.mem_id) not in self._tables:
            if node.tag == "table":
                self._tables[identity] = Table(node)
            else:
                around = next((above for above in ancestors(node) if above.tag == "table"), None)
                self._tables[identity] = None if around is None else self._table(around)
        return self._tables[identity]

    def _lay_out(self, group: Node, rows: list[Node]) -> None:
        if (table := self._table(group)) is None:
            return
        # For a column at which a cell from above begins: the last row that it covers, and its width.
        hanging: dict[int, tuple[int, int]] = {}
        for number, row in enumerate(rows):
            column, own = 1, row.mem_id
            cells = _cells_of(row)
            for node in cells:
                cell = node.mem_id
                while column in hanging and hanging[column][0] >= number:
                    column += hanging[column][1]
                width, height = self._spans.get(cell, (1, 1))
                if height > 1:
                    hanging[column] = number + height - 1, width
                is_notice = width > 1 and column == len(cells) == 1
                self._cells[cell] = None if is_notice else Cell(table, own, column)
                column += width


@lru_cache(maxsize=256)
def _sieve(columns: frozenset[int], has_spans: bool) -> str:
    if max(columns, default=0) > _WIDEST_SIEVE or min(columns, default=1) < 1:
        return ""
    plain = [":first-child" + " + *" * (column - 1) for column in columns]
    # A cell that spans columns moves those after it.
    moved = ["[colspan]" + " + *" * gap for gap in range(1, max(columns, default=0) * has_spans)]
    return f":is({', '.join(plain + moved)})" if plain else ":not(*)"


@remembered
def grid_of(page: Page) -> Grid:
    return Grid(page)


def rows_spanned(cell: Node) -> Iterator[Node]:
    """The rows below its own that a cell covers."""
    row, left = cell.parent, _height(cell) - 1
    while left and row is not None and (row := row.next) is not None:
        if row.tag == "tr":
            left -= 1
            yield row


def _cells_in(page: Page) -> Iterator[Node]:
    return (cell for row in page.elements("tr") for cell in _cells_of(row))


def _cells_of(row: Any) -> list[Node]:
    if hasattr(row, "traverse"):
        return [node for node in row.iter() if node.is_element_node]
    return [node for node in children(row) if node.tag[0] != "-"]


def _height(cell: Node) -> int:
    """A `rowspan` of 0 runs to the end of the group."""
    return _span(cell.attributes.get("rowspan")) or _LONGEST_SPAN


def _span(text: str | None) -> int:
    digits = (text or "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 1
