"""Rows as typed columns: what every output format is written from."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from suchas.outputs.kept import Kept, kept_text

Type = Literal["string"]


class Column(NamedTuple):
    """A cell holds one value of the `type` or, if `is_list`, any number. Either kind may be None."""

    name: str
    type: Type = "string"
    is_list: bool = False
    kept: Kept | None = None
    """Set for a column of the input, whose cells are as the input has them."""

    def texts(self, cells: Iterable[Any]) -> list[str]:
        """For formats that hold only text. Several values share a cell, a line each."""
        if self.kept:
            return list(map(kept_text, cells))
        if self.is_list:
            return ["\n".join(cell) if cell else "" for cell in cells]
        return [cell or "" for cell in cells]


class Rows(NamedTuple):
    """`cells[column][n]` belongs to row n. A failed document has a row, and its cause in `errors[n]`."""

    sources: Sequence[str]
    cells: Mapping[Column, Sequence[Any]]
    errors: Mapping[int, str]
    are_records: bool
    others: Sequence[Mapping[str, Any]] | None = None
    """Each row's other cells in the input, for a format that needs no header."""

    def error_cells(self) -> list[str | None]:
        return list(map(self.errors.get, range(len(self.sources))))

    def texts(self) -> list[Sequence[str]]:
        """The columns of `column_names`, as text."""
        fields = (column.texts(cells) for column, cells in self.cells.items())
        return [self.sources, *fields, [error or "" for error in self.error_cells()]]


def columns_of(fields: Iterable[str], lists: Collection[str]) -> list[Column]:
    return [Column(name, is_list=name in lists) for name in fields]


def columns_kept(kept: Sequence[Kept], fields: Collection[str]) -> list[Column]:
    """A column with a field's name gives way to the field."""
    taken = {*fields, *(column.key for column in kept)}

    def unused(name: str) -> str:
        return unused(f"{name}_input") if name in taken else name

    return [Column(unused(each.key) if each.key in fields else each.key, kept=each) for each in kept]


def column_names(fields: Sequence[str]) -> list[str]:
    """The source, the fields and the error. Our two names give way to the user's."""

    def unused(name: str) -> str:
        return unused(f"_{name}") if name in fields else name

    return [unused("source"), *fields, unused("error")]
