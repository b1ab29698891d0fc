"""The kernels of `packed.py`, which are run as `Native`."""

import numpy as np
from numpy.typing import NDArray

from suchas.regex.jit import copy_bytes, subroutine

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]

# A copy of fixed size needs no call, and what it writes beyond its due is soon written over.
_STRIDE = 32
_ESCAPE_SIZE = 7
_ROOM_FOR_A_NUMBER = 20
_SPACE, _QUOTE, _APOSTROPHE, _COMMA, _BACKSLASH = b" \"',\\"
OPENING, BETWEEN, CLOSING, ABSENT = range(4)


@subroutine
def _put(target: Bytes, to: int, source: Bytes, start: int, end: int) -> int:
    if end - start <= _STRIDE and start + _STRIDE <= len(source) and to + _STRIDE <= len(target):
        copy_bytes(target, to, source, start, _STRIDE)
    else:
        copy_bytes(target, to, source, start, end - start)
    return to + end - start


def join(data: Bytes, spans: Offsets, cells: Ints, target: Bytes, ends: Ints) -> int:
    """Each cell's values, a line each. Returns their size, and stops copying once that passes `target`."""
    to = 0
    for row in range(len(cells)):
        for value in range(cells[row, 0], cells[row, 1]):
            start, end = spans[np.uint64(value), 0], spans[np.uint64(value), 1]
            is_later = value > cells[row, 0]
            if to + 1 + end - start <= len(target):
                target[np.uint64(to)] = ord("\n")
                _put(target, to + is_later, data, start, end)
            to += is_later + end - start
        ends[row + 1] = to
    return to


@subroutine
def _put_number(target: Bytes, to: int, number: int) -> int:
    rest, end, bound = np.uint64(number), to + 1, 10
    while number >= bound:
        end, bound = end + 1, bound * 10
    for at in range(end - 1, to - 1, -1):
        target[np.uint64(at)] = np.uint64(ord("0")) + rest % np.uint64(10)
        rest //= np.uint64(10)
    return end


@subroutine
def _put_value(target: Bytes, to: int, data: Bytes, span: Offsets, escapes: Bytes, is_guarded: bool) -> int:
    """`escapes[byte]` is a count, or 0, and that many bytes in its place. In CSV, those also need quotes."""
    value, is_odd, is_csv = data[span[0] : span[1]], False, escapes[_COMMA, 0] > 0
    mark = np.uint8(_COMMA if is_csv else _BACKSLASH)
    for at in range(len(value)):
        is_odd |= (value[at] < np.uint8(_SPACE)) | (value[at] == np.uint8(_QUOTE)) | (value[at] == mark)
    if not (is_odd or is_guarded):
        return _put(target, to, data, span[0], span[1])
    is_quoted = False
    for at in range(len(value) if is_csv else 0):
        is_quoted |= escapes[value[at], 0] > 0
    target[to] = _QUOTE
    target[to + is_quoted] = _APOSTROPHE
    to += is_quoted + is_guarded
    for at in range(len(value)):
        escape = escapes[value[at]]
        if escape[0]:
            copy_bytes(target, to, escape, 1, _ESCAPE_SIZE - 1)
            to += escape[0]
        else:
            target[np.uint64(to)] = value[at]
            to += 1
    target[to] = _QUOTE
    return to + is_quoted


def write(
    data: Bytes,
    spans: Offsets,
    cells: Ints,
    guarded: Bytes,
    numbers: Offsets,
    frames: Offsets,
    frame_data: Bytes,
    escapes: Bytes,
    target: Bytes,
    ends: Ints,
) -> int:
    """Rows as text. Returns their size, or -1 if `target` may be too small.

    `frames[column + 1, OPENING]` and so on are spans of `frame_data`. `frames[0]` has those around a row's
    number, which is left out if it is 0. The `guarded` spans get an apostrophe in front.
    """
    to, spare = 0, len(frame_data) + _ROOM_FOR_A_NUMBER
    for row in range(len(cells)):
        if to + spare > len(target):
            return -1
        to = _put(target, to, frame_data, frames[0, OPENING, 0], frames[0, OPENING, 1])
        if numbers[row]:
            to = _put_number(target, to, numbers[row])
        to = _put(target, to, frame_data, frames[0, CLOSING, 0], frames[0, CLOSING, 1])
        for column in range(cells.shape[1]):
            own, piece = frames[column + 1], ABSENT
            for value in range(cells[row, column, 0], cells[row, column, 1]):
                span = spans[np.uint64(value)]
                if to + spare + _ESCAPE_SIZE * (span[1] - span[0]) > len(target):
                    return -1
                piece = OPENING if piece == ABSENT else BETWEEN
                to = _put(target, to, frame_data, own[piece, 0], own[piece, 1])
                to = _put_value(target, to, data, span, escapes, guarded[np.uint64(value)] > 0)
                piece = CLOSING
            to = _put(target, to, frame_data, own[piece, 0], own[piece, 1])
        ends[row + 1] = to
    return to
