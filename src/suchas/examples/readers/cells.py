"""Finding how a document spells the number or date that a spreadsheet made of a cell.

A spreadsheet keeps 1250 for a typed `$1,250.00`, and a day's number for `3 May 2027`. The value wanted is
the text in the document that means the same.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice

from suchas.errors import SuchasError
from suchas.examples.readers.moments import moment_pattern, moments_meant
from suchas.text.index import TextIndex

_INTEGER = re.compile(r"-?[1-9][0-9]{0,14}")
_REWRITTEN = re.compile(r"-?[0-9][-+0-9.,/: E]{0,24}|[0-9]{1,2}-[A-Z][a-z]{2}-[0-9]{2}")
_CURRENCY = re.compile(r"[$£€¥₹₩₽]")
_LONGEST_LEAD = len("-$ .")
# In a number format: quoted or escaped text, padding, and colours or locales in brackets.
_NOT_A_CODE = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


@dataclass(frozen=True)
class TypedCell:
    """A cell that holds no text, and the spreadsheet's number format for it."""

    value: bool | int | float | date | time | timedelta
    style: str = "General"

    def __str__(self) -> str:
        if isinstance(self.value, float):
            # Spreadsheets keep 15 digits; any more are the noise of binary fractions.
            return f"{Decimal(f'{self.value:.15g}'):f}"
        return str(self.value).removesuffix(" 00:00:00")


Cell = str | TypedCell


def with_zeros_in_doubt(column: Sequence[Cell]) -> list[Cell]:
    """Among fractions, a 12 may be what a spreadsheet left of 12.00, so it is looked for as a number."""
    if not any(re.fullmatch(r"-?[0-9]+[.,][0-9]{1,2}", str(cell).strip()) for cell in column):
        return list(column)
    return [
        TypedCell(int(cell)) if isinstance(cell, str) and _INTEGER.fullmatch(cell) else cell
        for cell in column
    ]


def spelling_of(cell: Cell, field: str, document: Callable[[], TextIndex]) -> str:
    """The cell's value as the document has it, or else as the cell has it."""
    if isinstance(cell, str):
        cell = cell.strip()
        if not _REWRITTEN.fullmatch(cell) or next(document().whole(cell), None) is not None:
            return cell
    meanings = _meanings(cell) if isinstance(cell, str) else [cell]
    spellings = list(dict.fromkeys(found for each in meanings for found in _spellings(each, document())))
    if len(spellings) > 1:
        raise SuchasError(
            f"The {field!r} cell holds {cell}, which its document spells as "
            f"{' and '.join(map(repr, spellings))}. Format the column as text, "
            "and type the one that you want."
        )
    return spellings[0] if spellings else str(cell)


def _meanings(cell: str) -> list[TypedCell]:
    """A CSV that has been through a spreadsheet has 89,9 for 89.90, and 03-May-27 for 3 May 2027."""
    return list(map(TypedCell, _numbers_meant(cell))) or list(map(TypedCell, moments_meant(cell)))


def _numbers_meant(cell: str) -> Iterator[float]:
    for grouping, point in (",.", ".,"):
        whole = rf"(?:\d{{1,15}}|\d{{1,3}}(?:\{grouping}\d{{3}})+)"
        if re.fullmatch(rf"-?{whole}(?:\{point}\d+)?(?:E[-+]\d\d)?", cell):
            yield float(cell.replace(grouping, "").replace(point, "."))


def _spellings(cell: TypedCell, document: TextIndex) -> list[str]:
    value = cell.value
    if isinstance(value, bool):
        return re.findall(rf"(?i)\b{value}\b", document.shown)
    if isinstance(value, int | float):
        return _number_spellings(Decimal(str(cell)), cell.style, document)
    pattern = moment_pattern(value, _NOT_A_CODE.sub("", cell.style).lower())
    return re.findall(rf"(?i)(?<!\d)(?<!\d[:/.]){pattern}(?!\d)", document.shown)


def _found_at(starts: Sequence[int], pattern: str, text: str) -> list[str]:
    """The matches whose digits begin at one of the `starts`."""
    match = re.compile(pattern).match
    tries = ((match(text, start - lead) for lead in range(_LONGEST_LEAD, -1, -1)) for start in starts)
    return [found[0] for each in tries for found in islice(filter(None, each), 1)]


def _number_spellings(number: Decimal, style: str, document: TextIndex) -> list[str]:
    codes = _NOT_A_CODE.sub("", style)
    digits = _digits_pattern(abs(number) * (100 if "%" in codes else 1))
    minus = "[-−]" if number < 0 else ""
    patterns = [minus + digits + (r"\s?%" if "%" in codes else "")]
    if currency := _CURRENCY.search(style.replace("[$", "[")):
        sign = re.escape(currency[0])
        patterns.insert(0, rf"{minus}{sign}\s?{digits}|{sign}\s?{minus}{digits}|{minus}{digits}\s?{sign}")
    starts = document.numbers_like(f"{number:f}")
    spellings = next(filter(None, (_found_at(starts, pattern, document.shown) for pattern in patterns)), [])
    if decimals := re.search(r"\.(0+)", codes):
        as_shown = [each for each in spellings if re.search(rf"[.,]\d{{{len(decimals[1])}}}\D*$", each)]
    else:
        as_shown = [each for each in spellings if not re.match(r"0\d", each)]
    return as_shown or spellings


def _digits_pattern(number: Decimal) -> str:
    """Any grouping of thousands, either decimal mark, and zeros at either end."""
    whole, _, fraction = f"{number.normalize():f}".partition(".")
    grouped = (
        "0*" + f"{int(whole):,}".replace(",", r"[,.'’\s]?") if int(whole) else "0*" if fraction else "0+"
    )
    # Three zeros after a mark are a thousand.
    decimals = rf"[.,]{fraction}0*" if fraction else r"(?:[.,](?!000(?!0))0+)?"
    return rf"(?<!\d)(?<!\d[.,]){grouped}{decimals}(?![.,]?\d)"
