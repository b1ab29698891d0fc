"""New cells are of the kind that the typed ones are, and are written as those are."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any

from suchas.datatypes.flags import words_like
from suchas.datatypes.notation import ConversionError
from suchas.datatypes.numbers import MARKS, Number
from suchas.examples.readers.cells import Cell, TypedCell

_DIGITS = re.compile(r"-?(?:0|[1-9][0-9,]*)(?:\.[0-9]+)?")
_CLOCKS = ("T{0:%H:%M:%S}", " {0:%H:%M:%S}", "T{0:%H:%M}", " {0:%H:%M}", " {0.hour}:{0:%M}")


def like(typed: Sequence[tuple[Cell, Any]], type: str) -> Callable[[Any], Any]:
    """What makes a cell of a value. Each `typed` cell comes with the rule's value for its row, or None."""
    cells = [cell.value for cell, _ in typed if isinstance(cell, TypedCell)]
    if 2 * len(cells) > len(typed):
        return partial(_as_typed, cells[0])
    labels = [(str(cell).strip(), value) for cell, value in typed]
    if type == "flag":
        return words_like([label for label, _ in labels]).__getitem__
    styles = _number_styles() if type == "number" else _date_styles(type) if "date" in type else [str]
    return max(styles, key=lambda style: sum(v is not None and style(v) == label for label, v in labels))


def _as_typed(first: Any, value: Any) -> Any:
    if isinstance(value, bool):
        return value if isinstance(first, bool) else int(value)
    # A spreadsheet made numbers of the typed digits unasked. Zeros in front would be lost.
    if isinstance(value, str) and isinstance(first, int | float) and _DIGITS.fullmatch(value):
        with suppress(ConversionError):
            return Number().convert(value)
    return value


def _number_styles() -> Iterator[Callable[[Any], str]]:
    def written(marks: dict[int, str], drops_zeros: bool, number: Any) -> str:
        text = f"{Decimal(number):,f}"
        return (text.rstrip("0").rstrip(".") if drops_zeros and "." in text else text).translate(marks)

    for drops_zeros, is_grouped, (point, grouping) in product((False, True), (False, True), MARKS.values()):
        yield partial(written, str.maketrans({".": point, ",": grouping if is_grouped else ""}), drops_zeros)


def _date_styles(type: str) -> Iterator[Callable[[Any], str]]:
    """ISO's first. A style with no place for a value's seconds or zone gives way to it."""

    def written(form: str, value: Any) -> str:
        is_cut = isinstance(value, datetime) and (
            value.tzinfo or value.microsecond or (value.second and "%S" not in form)
        )
        return str(value.isoformat("T" if "T" in form else " ") if is_cut else form.format(value))

    numbers = [("{0:%d}", "{0:%m}"), ("{0.day}", "{0.month}"), ("{0:%d}", "{0:%b}"), ("{0.day}", "{0:%b}")]
    for (day, month), year, mark in product(numbers, ("{0.year:04}", "{0:%y}"), "-/."):
        for parts in ((year, month, day), (day, month, year), (month, day, year)):
            for clock in _CLOCKS if type == "datetime" else [""]:
                yield partial(written, mark.join(parts) + clock)
