"""CSV that is safe to open in a spreadsheet: no cell is a live formula, and numbers stay numbers."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

from suchas.outputs.columns import Rows

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
SIGNED_NUMBER = re.compile(r"[+-][$€£¥]?(?:[0-9]+(?:[.,][0-9]+)*\.?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?")


def csv_rows(rows: Rows) -> bytes:
    return csv_bytes(zip(*rows.texts(), strict=True))


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    text, is_formula = StringIO(), FORMULA.match
    csv.writer(text).writerows(
        [as_text(cell) if cell and is_formula(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


def as_text(cell: str) -> str:
    """An apostrophe in front makes a spreadsheet take a cell as text."""
    return f"'{cell}" if FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell) else cell
