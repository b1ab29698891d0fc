"""A workbook's cell as a label. A spreadsheet keeps 1250 for a typed `$1,250.00`, and a day for a date."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from suchas.datatypes import TypeName

# In a number format: quoted or escaped text, padding, and colours or locales in brackets.
_NOT_A_CODE = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


@dataclass(frozen=True)
class TypedCell:
    """A cell that holds no text, and the spreadsheet's number format for it. Its `str()` is its label."""

    value: bool | int | float | Decimal | date | time | timedelta
    style: str = "General"

    @property
    def type(self) -> TypeName | None:
        """What the cell asks for. Digits are made a number unasked, so only a number's format asks."""
        if isinstance(self.value, bool):
            return "flag"
        if isinstance(self.value, int | float | Decimal):
            return "number" if re.search(r"[.,%#]", self._codes) else None
        if not isinstance(self.value, date) or self._part:
            return "text"
        return "datetime" if isinstance(self.value, datetime) and self.value.time() != time() else "date"

    @property
    def _codes(self) -> str:
        return _NOT_A_CODE.sub("", self.style).lower()

    @property
    def _part(self) -> str:
        """ISO's form for less than a date: a typed `3 May` is given a year unasked, and `May 2027` a day."""
        shown = "".join(code for code in "dmy" if code in self._codes)
        return {"dm": "--%m-%d", "my": "%Y-%m"}.get(shown, "")

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int | float):
            if re.fullmatch("00+", self._codes) and value == int(value):
                return f"{int(value):0{len(self._codes)}}"
            # Spreadsheets keep 15 digits; any more are the noise of binary fractions.
            return str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
        if isinstance(value, Decimal):
            return f"{value:f}"
        if isinstance(value, timedelta):
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        if isinstance(value, date) and self._part:
            return value.strftime(self._part)
        return str(value).removesuffix(" 00:00:00")


Cell = str | TypedCell


def cell_of(value: Any, style: str = "#") -> Cell:
    """By default any number asks for numbers, since a frame's column has its type on purpose."""
    if value is None or isinstance(value, str):
        return value or ""
    value = value.item() if hasattr(value, "dtype") else value
    if isinstance(value, int | float | Decimal | date | time | timedelta):
        return TypedCell(value, style)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def types_of(rows: Iterable[dict[str, Cell]]) -> dict[str, TypeName]:
    return {
        field: cell.type
        for cells in rows
        for field, cell in cells.items()
        if isinstance(cell, TypedCell) and cell.type
    }
