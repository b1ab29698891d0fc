"""Replacing within one column of CSV or JSON Lines. Other cells, and the quoting of all, stay as they are."""

import json
import logging
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from io import StringIO
from itertools import accumulate, chain
from operator import getitem
from typing import Any

from suchas.errors import SuchasError
from suchas.inputs.headers import has_column, path_to, position
from suchas.io.delimited import cells_as_saved, parse_table, quoted
from suchas.replacement.edits import Edit, edited

Stretch = tuple[int, str, Callable[[list[Edit]], list[Edit]]]
"""A row's written length, its cell's text, and what turns edits of the cell into edits of the row."""

_JSON = json.JSONDecoder()
_BETWEEN_JSON_VALUES = re.compile(r"[\s,:]*")
_JSON_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.")
_ROWS_FOR_A_HEADER = 10_000


def csv_stretches(blocks: Iterable[str], column: str) -> Iterator[Stretch]:
    unused: deque[str] = deque()

    def lines() -> Iterator[str]:
        for line in chain.from_iterable(StringIO(block, newline="") for block in blocks):
            unused.append(line)
            yield line

    header, _, separator, rows = parse_table(lines(), lambda cells: has_column(column, cells))
    if not header and not "".join(unused).strip():
        yield sum(map(len, unused)), "", list
        return
    place = position(column, header)
    number: int = 1
    row: list[str] = []
    # A row's last line is known once the next row has begun.
    for following, cells in chain(rows, [(0, [])]):
        written = "".join([unused.popleft() for _ in range(following - number if following else len(unused))])
        cell = row[place] if place < len(row) else ""
        yield len(written), cell, partial(_csv_edits, written, row, place, separator)
        if isinstance(cells, SuchasError) or any(map(str.strip, cells[len(header) :])):
            cause = cells if isinstance(cells, SuchasError) else "The row has more cells than the header."
            raise SuchasError(f"Line {following}: {cause} Mend it, or replace in whole lines with --lines.")
        number, row = following, cells


def _csv_edits(written: str, row: Sequence[str], place: int, separator: str, edits: list[Edit]) -> list[Edit]:
    *before, saved = cells_as_saved(written.rstrip("\r\n"), separator, len(row))[: place + 1]
    old = quoted(row[place]) if quoted(row[place]) in saved else row[place]
    if len(before) < place or saved.strip(" ") != old.strip(" "):
        raise SuchasError("The quotes of a row are unclear. Replace in whole lines with --lines.")
    start = sum(map(len, before)) + place + saved.index(old)
    new = edited(row[place], edits)
    has_quote = new.startswith('"') if separator == "\t" else '"' in new and '"' not in row[place]
    needs_quotes = old != row[place] or has_quote or separator in new or "\n" in new or "\r" in new
    return [(start, start + len(old), quoted(new) if needs_quotes else new)]


def json_stretches(blocks: Iterable[str], column: str) -> Iterator[Stretch]:
    """The opening rows wait until one has the column, so that a slip in its name leaks nothing."""
    waiting: list[Stretch] | None = []
    missing, lacking = None, 0
    for number, line in enumerate(chain.from_iterable(StringIO(block, newline="") for block in blocks), 1):
        cell: Any = _json_row(line, number)
        path = []
        try:
            path = path_to(column, cell) if cell else []
        except SuchasError as error:
            missing, lacking = missing or error, lacking + 1
        cell = reduce(getitem, path, cell) if path else None
        if isinstance(cell, list | dict):
            raise SuchasError(
                f"Line {number}: The cell holds a list or an object. Name a part of it with --column."
            )
        stretch = len(line), "" if cell is None else str(cell), partial(_json_edits, line, cell, path)
        if waiting is None:
            yield stretch
            continue
        waiting.append(stretch)
        if path:
            yield from waiting
            waiting = None
        elif missing and len(waiting) > _ROWS_FOR_A_HEADER:
            break
    if waiting and missing:
        raise missing
    if lacking:
        logging.getLogger("suchas").warning(f"Rows without {column!r}, which stay as they were: {lacking:,}")
    yield from waiting or ()


def _json_row(line: str, number: int) -> dict[str, Any]:
    try:
        row = _JSON.decode(line) if line.strip() else {}
    except ValueError, RecursionError:
        row = None
    if not isinstance(row, dict):
        raise SuchasError(
            f"Line {number} is not a JSON object. Mend it, or replace in whole lines with --lines."
        )
    return row


def _json_edits(line: str, cell: Any, path: Sequence[Any], edits: list[Edit]) -> list[Edit]:
    string = f'"{cell}"'
    if isinstance(cell, str) and "\\" not in line and line.count(string) == 1 and _is_sole(line, path):
        # Without escapes or repeats, a search finds the place, and far sooner than a parse.
        start = line.index(string)
        end = start + len(string)
    else:
        start, end = _json_span(line, path)
    if not isinstance(cell, str):
        return [(start, end, json.dumps(edited(str(cell), edits)))]
    places: Sequence[int] = range(start + 1, end)
    if len(places) != len(cell) + 1:
        characters = _JSON_CHARACTER.findall(line, start + 1, end - 1)
        places = list(accumulate(map(len, characters), initial=start + 1))
    encode = json.encoder.encode_basestring_ascii if line.isascii() else json.encoder.encode_basestring
    return [(places[first], places[last], encode(new)[1:-1]) for first, last, new in edits]


def _is_sole(line: str, path: Sequence[Any]) -> bool:
    return all(line.count(f'"{step}"') <= 1 for step in path)


def _json_span(line: str, path: Sequence[Any]) -> tuple[int, int]:
    """Where the value at the path is written."""
    span = len(line) - len(line.lstrip()), len(line)
    for step in path:
        items = list(_json_items(line, span[0]))
        if isinstance(step, int):
            span = items[step][1]
            continue
        span, *repeats = (
            value[1] for key, value in zip(items[::2], items[1::2], strict=True) if key[0] == step
        )
        if repeats:
            raise SuchasError(f"The key {step!r} is given twice in one line.")
    return span


def _json_items(line: str, opening: int) -> Iterator[tuple[Any, tuple[int, int]]]:
    """The items of the list at `opening`, or an object's keys and values by turns, with their places."""
    end = opening + 1
    while (gap := _BETWEEN_JSON_VALUES.match(line, end)) and line[gap.end()] not in "]}":
        item, end = _JSON.raw_decode(line, gap.end())
        yield item, (gap.end(), end)
