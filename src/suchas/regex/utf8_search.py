"""The kernel of `utf8.py`, which is run as `Native`."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from suchas.regex.jit import subroutine
from suchas.regex.matcher import GAVE_UP, NO_MATCH, Ints, Program, Sets, match

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.int64]

# Without what Python needs to call it, it compiles in two thirds of the time.
_match = subroutine(cast(Any, match).py_func)


@subroutine
def _decode(data: Bytes, symbols: Bytes, text: Bytes, places: Ints) -> int:
    """Fill `text` from 1 and return where it ends. If it is shorter than `data`, `places` has the offsets."""
    odd = np.uint8(0)
    for at in range(len(data)):
        # NUL wraps round, and so gets the high bit too.
        odd |= data[at] | np.uint8(data[at] - 1)
        text[at + 1] = data[at]
    if odd < 0x80:
        return len(data) + 1
    at, end = 0, 1
    while at < len(data):
        code, places[end] = int(data[at]), at
        width = 1 if code < 0x80 else 2 if code < 0xE0 else 3 if code < 0xF0 else 4
        code &= 0x7F if width == 1 else 0x7F >> width
        for more in range(at + 1, min(at + width, len(data))):
            code = code << 6 | data[more] & 0x3F
        text[end] = symbols[min(code, len(symbols) - 1)]
        at, end = at + width, end + 1
    places[end] = len(data)
    return end


@subroutine
def _add(spans: Offsets, count: int, cell: Ints, start: int, end: int) -> int:
    """A further value for the cell. Past the end of `spans` it is only counted."""
    if start >= end:
        return count
    if count < len(spans):
        spans[np.uint64(count), 0], spans[np.uint64(count), 1] = start, end
    if cell[0] == cell[1] or cell[1] != count:
        cell[0] = count
    cell[1] = count + 1
    return count + 1


def search(
    program: Program,
    entries: Offsets,
    sets: Sets,
    openings: Sets,
    owners: Ints,
    symbols: Bytes,
    data: Bytes,
    texts: Offsets,
    scratch: Any,
    places: Ints,
    stack: Ints,
    spans: Offsets,
    cells: Ints,
    matched: Bytes,
    returned: Bytes,
) -> int:
    """How many values there are. An entry is a pattern's first row, and whether it starts with its text.

    With more rows of `cells` than texts, there is one text, and each match has a row.
    """
    count, by_match = 0, len(cells) > len(texts)
    for number in range(len(texts)):
        offset, size = texts[number, 0], texts[number, 1] - texts[number, 0]
        if size + 3 > len(scratch):
            returned[number] = 1
            continue
        end = _decode(data[offset : offset + size], symbols, scratch, places)
        text = scratch[: end + 1]
        text[end] = 0
        for pattern in range(len(entries)):
            before, first = openings[pattern, 0], openings[pattern, 1]
            at, limit, matches = 1, min(2, end) if entries[pattern, 1] else end, 0
            while at < limit:
                stop = NO_MATCH
                if first[text[np.uint64(at)]] & before[text[np.uint64(at - 1)]]:
                    stop = _match(program, entries[pattern, 0], sets, text, at, stack)
                if stop == NO_MATCH:
                    at += 1
                    continue
                if stop == GAVE_UP:
                    returned[number] = 1
                    break
                row = matches if by_match else number
                at, matches, groups = stop, matches + 1, 0
                for group in range(len(owners)):
                    if owners[group] == pattern:
                        marks = stack[np.uint64(len(stack) - 2 - group)]
                        start, stop = marks[0] - 1, marks[1] - 1
                        if end <= size:
                            start, stop = places[marks[0]], places[marks[1]]
                        count = _add(spans, count, cells[row, group], offset + start, offset + stop)
                        groups += 1
                matched[row] |= pattern == 0
                returned[number] |= matches > 1 and groups > 1 and not by_match
    return count
