"""Rows whose values are spans of one buffer, and the same output from them as from `Rows`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from suchas.errors import SuchasError
from suchas.outputs.columns import Column
from suchas.outputs.csv import FORMULA, HARMLESS, csv_bytes
from suchas.parallel import trays
from suchas.regex.ast import Capture
from suchas.regex.native import Native
from suchas.regex.parser import parse
from suchas.regex.utf8 import Bytes, Cells, Offsets, Utf8Search, Values

Frame = tuple[str, str, str, str]
"""What stands before a cell's values, between them, after them, and in place of none."""

_JOIN = Native("suchas.outputs.packing", "join")
_WRITE = Native("suchas.outputs.packing", "write")
_ESCAPE_SIZE = 7
_BARE_IN_JSON = ("number", "flag")
_MAY_OPEN_A_FORMULA = np.array([byte > 0x7F or bool(FORMULA.match(f"{byte:c}=")) for byte in range(256)])


class Packed(NamedTuple):
    """The rows of one `source`, each with its line's number, or 0 if the source alone names it."""

    source: str
    numbers: Offsets
    columns: Sequence[Column]
    values: Values
    are_records: bool
    errors: Mapping[int, str] = {}
    arrays: Mapping[Column, Any] = {}
    """The typed columns, where they are wanted in Arrow and not as text."""

    def source_of(self, row: int) -> str:
        return f"{self.source}:{self.numbers[row]}" if self.numbers[row] else self.source

    def sources(self) -> tuple[Bytes, Cells]:
        frame = f"{self.source}:" if self.numbers.any() else self.source, "", "", ""
        return _written(self, self.values._replace(cells=self.values.cells[:, :0]), (frame,), "json")

    def with_errors(self) -> Values:
        """The values, with a last column for the errors."""
        cells = np.zeros((len(self.numbers), len(self.columns) + 1, 2), np.int32)
        cells[:, :-1] = self.values.cells
        values = self.values._replace(cells=cells)
        if self.errors:
            values, first = with_texts(values, list(self.errors.values()))
            cells[list(self.errors), -1] = cells_from(first + np.arange(len(self.errors)))
        return values


def cells_from(firsts: NDArray[Any]) -> Cells:
    """Cells of one value each."""
    return np.column_stack([firsts, firsts + 1]).astype(np.int32)


def spans_between(ends: NDArray[Any]) -> Offsets:
    return np.column_stack([ends[:-1], ends[1:]]).astype(np.int64)


def with_texts(values: Values, texts: Sequence[str]) -> tuple[Values, int]:
    """With these further values, which are in no cell yet, and the number of the first."""
    encoded = list(map(str.encode, texts))
    return with_spans(values, np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))


def with_spans(values: Values, data: Bytes, ends: NDArray[Any]) -> tuple[Values, int]:
    spans = np.concatenate([values.spans, spans_between(ends) + len(values.data)])
    return Values(np.concatenate([values.data, data]), spans, values.cells), len(values.spans)


def joined(values: Values, cells: Cells) -> tuple[Bytes, Cells]:
    """The text of each of these cells, laid out as Arrow has strings."""
    cells, ends = np.ascontiguousarray(cells), np.zeros(len(cells) + 1, np.int32)
    return _made(lambda target: _JOIN(values.data, values.spans, cells, target, ends), len(values.data)), ends


def _made(kernel: Callable[[Bytes], int], room: int) -> Bytes:
    """What a kernel writes, which says its size or -1. In a helper, it writes where the parent reads."""
    tray = trays.for_result
    target = np.frombuffer(tray.rest, np.uint8) if tray else np.empty(room + 1, np.uint8)
    while not 0 <= (size := kernel(target)) < len(target):
        if size > np.iinfo(np.int32).max:
            raise SuchasError("A field's values are over 2 GB. Take the rows in parts.")
        tray, target = None, np.empty(max(size, room, 2 * len(target)) + 1, np.uint8)
    if tray:
        tray.take(size)
    return target[:size] if tray or 2 * size > len(target) else target[:size].copy()


def holds_for(pattern: str, data: Bytes, spans: Offsets) -> NDArray[np.bool_]:
    """Which spans start with a match of the pattern."""
    _, holds, returned = _search_for(pattern).values(data, spans)
    for number in np.flatnonzero(returned):
        holds[number] = bool(re.match(pattern, data[slice(*spans[number])].tobytes().decode()))
    return holds


@cache
def _search_for(pattern: str) -> Utf8Search:
    return Utf8Search([Capture(parse(rf"\A(?:{pattern})"), "1")])


def packed_csv(rows: Packed) -> Bytes:
    values = rows.with_errors()
    for column in np.flatnonzero(values.counts.max(axis=0, initial=0) > 1):
        filled = np.flatnonzero(values.counts[:, column])
        values, first = with_spans(values, *joined(values, values.cells[filled, column]))
        values.cells[filled, column] = cells_from(first + np.arange(len(filled)))
    guarded = np.zeros(len(values.spans), np.uint8)
    suspects = np.flatnonzero(_MAY_OPEN_A_FORMULA.take(values.data.take(values.spans[:, 0])))
    if len(suspects):
        pattern = rf"(?!(?:{HARMLESS.pattern})\Z)(?:{FORMULA.pattern})"
        guarded[suspects] = holds_for(pattern, values.data, values.spans.take(suspects, axis=0))
    source = csv_bytes([[f"{rows.source}:0" if rows.numbers.any() else rows.source]]).decode()[:-2]
    before, _, after = source.rpartition("0") if rows.numbers.any() else (source, "", "")
    frames = (before, "", after, ""), *[(",", "", "", ",")] * len(rows.columns), (",", "", "\r\n", ",\r\n")
    return _written(rows, values, frames, "csv", guarded)[0]


def packed_json_lines(rows: Packed) -> Bytes:
    source = _in_json(rows.source)[:-1] + ":" * bool(rows.numbers.any())
    opening = '","record":{' if rows.are_records else '","fields":{'
    frames: list[Frame] = [('{"source":' + source, "", opening, "")]
    for number, column in enumerate(rows.columns):
        key = f"{',' if number else ''}{_in_json(column.name)}:"
        quote = "" if column.type in _BARE_IN_JSON else '"'
        first, last = (f"[{quote}", f"{quote}]") if column.is_list else (quote, quote)
        frames.append((key + first, f"{quote},{quote}", last, key + ("null" if rows.are_records else "[]")))
    frames.append(('},"error":"', "", '"}\n', "}}\n"))
    return _written(rows, rows.with_errors(), tuple(frames), "json")[0]


def _in_json(text: str) -> str:
    return msgspec.json.encode(text).decode()


def _written(
    rows: Packed, values: Values, frames: tuple[Frame, ...], format: str, guarded: Bytes | None = None
) -> tuple[Bytes, Cells]:
    data, spans, cells = values
    frame_spans, frame_data = _laid_out(frames)
    guarded = np.zeros(len(spans), np.uint8) if guarded is None else guarded
    ends = np.zeros(len(cells) + 1, np.int32)
    given = data, spans, np.ascontiguousarray(cells), guarded, rows.numbers, frame_spans, frame_data
    room = len(data) * bool(cells.size) + (len(cells) + 2) * len(frame_data)
    return _made(lambda target: _WRITE(*given, _escapes(format), target, ends), room), ends


@lru_cache(maxsize=4)
def _laid_out(frames: tuple[Frame, ...]) -> tuple[Offsets, Bytes]:
    pieces = [piece.encode() for frame in frames for piece in frame]
    spans = np.array(list(pairwise(accumulate(map(len, pieces), initial=0))), np.int64)
    # The padding lets the last pieces be copied as quickly as the rest.
    return spans.reshape(len(frames), -1, 2), np.frombuffer(b"".join(pieces) + bytes(32), np.uint8)


@cache
def _escapes(format: str) -> Bytes:
    escapes = np.zeros((256, _ESCAPE_SIZE), np.uint8)
    for byte in range(0x80):
        text = chr(byte)
        written = csv_bytes([[f"a{text}"]]).decode()[:-2] if format == "csv" else _in_json(text)
        inside = written[2:-1] if format == "csv" else written[1:-1]
        if written.startswith('"') and (format == "csv" or inside != text):
            escapes[byte, : len(inside) + 1] = len(inside), *inside.encode()
    return escapes
