"""Rows as typed columns: what every output format is written from."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from suchas.datatypes.dates import Date, DateTime
from suchas.datatypes.engine import FieldType
from suchas.datatypes.flags import Answer, Flag
from suchas.datatypes.numbers import Number
from suchas.outputs.kept import Kept, kept_text

Type = Literal["string", "number", "date", "datetime", "instant", "flag"]
"""An instant is a datetime with a time zone."""

_TEXTS: dict[Type, Callable[[Any], str]] = {
    "string": str,
    "number": lambda number: text if "E" not in (text := str(number)) else f"{number:f}",
    "date": date.isoformat,
    "datetime": datetime.isoformat,
    "instant": datetime.isoformat,
    "flag": ("false", "true").__getitem__,
}


class Column(NamedTuple):
    """A cell holds one value of the `type` or, if `is_list`, any number. Either kind may be None."""

    name: str
    type: Type = "string"
    is_list: bool = False
    kept: Kept | None = None
    """Set for a column of the input, whose cells are as the input has them."""
    decimals: int = 0
    """The fewest that a column of numbers has."""

    @property
    def text_of(self) -> Callable[[Any], str]:
        return _TEXTS[self.type]

    def texts(self, cells: Sequence[Any]) -> Sequence[str]:
        """For formats that hold only text. Several values share a cell, a line each."""
        if self.kept:
            return list(map(kept_text, cells))
        if self.type != "string":
            text_of = self.text_of
            if self.is_list:
                return ["\n".join(map(text_of, cell or ())) for cell in cells]
            return ["" if cell is None else text_of(cell) for cell in cells]
        if self.is_list:
            return ["\n".join(cell) if cell else "" for cell in cells]
        return cells if all(cells) else [cell or "" for cell in cells]


class Rows(NamedTuple):
    """`cells[column][n]` belongs to row n. A failed document has a row, and its cause in `errors[n]`."""

    sources: Sequence[str]
    cells: Mapping[Column, Sequence[Any]]
    errors: Mapping[int, str]
    are_records: bool
    others: Sequence[Mapping[str, Any] | None] | None = None
    """Each row's other cells in the input, for a format that needs no header."""

    def error_cells(self) -> list[str | None]:
        return list(map(self.errors.get, range(len(self.sources))))

    def texts(self) -> list[Sequence[str]]:
        """The columns of `column_names`, as text."""
        fields = (column.texts(cells) for column, cells in self.cells.items())
        errors = [error or "" for error in self.error_cells()] if self.errors else [""] * len(self.sources)
        return [self.sources, *fields, errors]


def columns_of(fields: Iterable[str], lists: Collection[str], types: Mapping[str, FieldType]) -> list[Column]:
    return [
        Column(
            name, _type_of(types.get(name)), name in lists, decimals=getattr(types.get(name), "decimals", 0)
        )
        for name in fields
    ]


def _type_of(type: FieldType | None) -> Type:
    match type:
        case Number():
            return "number"
        case DateTime():
            return "instant" if type.has_zone else "datetime"
        case Date():
            return "date"
        case Flag() | Answer():
            return "flag"
    return "string"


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
