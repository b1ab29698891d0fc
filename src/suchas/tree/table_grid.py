"""The columns of an HTML table."""

from collections.abc import Hashable, Iterator
from itertools import islice

from suchas.tree.nodes import Node, ancestors, children, descendants, is_element
from suchas.tree.page import Page, remembered
from suchas.tree.surroundings import words

_HEADER_ROWS = 3


class Grid:
    """A table's first rows, and each of its cells' column."""

    def __init__(self, table: Node) -> None:
        self.rows = list(islice((node for node in descendants(table) if node.tag == "tr"), _HEADER_ROWS))
        self._headers: dict[int, dict[int, str]] = {}
        self._columns: dict[Hashable, int] = {}

    def header_over(self, cell: Node, row: Node, number: int) -> str | None:
        """The text in the cell's column of row `number`, which counts from 1."""
        if number > len(self.rows) or self.rows[number - 1].mem_id == row.mem_id:
            return None
        if number not in self._headers:
            # A repeated header heads its first column only.
            first = {words(head): column for column, head in reversed(list(_columns(self.rows[number - 1])))}
            self._headers[number] = {column: text for text, column in first.items() if text}
        if cell.mem_id not in self._columns:
            self._columns.update((other.mem_id, column) for column, other in _columns(row))
        return self._headers[number].get(self._columns.get(cell.mem_id, -1))


def grid_around(node: Node, page: Page) -> Grid | None:
    """That of the nearest table around the node."""
    grids = _grids(page)
    if (identity := node.mem_id) not in grids:
        table = next((above for above in ancestors(node) if above.tag == "table"), None)
        if table is not None and table.mem_id not in _tables(page):
            _tables(page)[table.mem_id] = Grid(table)
        grids[identity] = None if table is None else _tables(page)[table.mem_id]
    return grids[identity]


@remembered
def _tables(page: Page) -> dict[Hashable, Grid]:
    return {}


@remembered
def _grids(page: Page) -> dict[Hashable, Grid | None]:
    return {}


def _columns(row: Node) -> Iterator[tuple[int, Node]]:
    """The row's cells, each with the number of columns before it."""
    column = 0
    for cell in filter(is_element, children(row)):
        yield column, cell
        span = cell.attributes.get("colspan")
        column += max(int(span), 1) if span and span.isdecimal() and len(span) < 5 else 1
