"""Where a program might match, worked out 64 positions at a time, so that the matcher is tried only there.

Bit i stands for the position i characters before the text's last, so that a carry runs backwards through
the text. A set's bitmap has a position's bit on if the character before that position is a member.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe import numbers

from suchas.papers.separate_and_conquer.genes import Genome
from suchas.papers.separate_and_conquer.translation import EVERYTHING, Translation, Words, fill_class
from suchas.regex import opcodes
from suchas.regex.jit import subroutine
from suchas.regex.matcher import Program, Sets, Symbols

_leading_zeros: Any = numbers.leading_zeros
_ONE, _TOP = np.uint64(1), np.uint64(63)
_UNION = EVERYTHING + 1  # Another row that no terminal has.


class Screen(NamedTuple):
    """`bitmaps` has the rows of `Translation.sets`. `starts` is on wherever a match can start, at least."""

    bitmaps: Words
    starts: Words
    last_position: int


def new_screen(sets: Sets, text: Symbols) -> Screen:
    backwards = text[-2::-1].astype(np.intp)
    bitmaps = np.zeros((len(sets), len(text) // 64 + 1), np.uint64)
    for row in np.flatnonzero(sets.any(axis=1)):
        packed = np.packbits(sets[row].take(backwards), bitorder="little")
        bitmaps[row].view(np.uint8)[: len(packed)] = packed
    return Screen(bitmaps, np.zeros_like(bitmaps[0]), len(text) - 1)


@subroutine
def mark_starts(screen: Screen, genome: Genome, translation: Translation, rows: int, classes: int) -> None:
    """Read the program backwards, loosely: an optional part as any run of the characters in it."""
    program, bitmaps, starts = translation.program, screen.bitmaps, screen.starts
    for number in range(classes):
        fill_class(bitmaps, translation.first_class + number, genome, translation.classes[number])
    for word in range(len(starts)):
        starts[word] = ~np.uint64(0)
    row, may_be_empty = rows - 1, True
    while row >= 0:
        members, low, high = program[row, 1], program[row, 2], program[row, 3]
        if program[row, 0] in (opcodes.COMMIT, opcodes.REPEAT):
            first = row + program[row, 1]
            _unite(bitmaps, program, first, row)
            members, low, high, row = _UNION, 0, 1, first
        elif high == opcodes.UNBOUNDED:
            _keep_run_ends(starts, bitmaps[members])
        for _ in range(low):
            _step_back(starts, bitmaps[members])
            may_be_empty = False
        if high > low:
            _run_back(starts, bitmaps[members])
        row -= 1
    if may_be_empty:
        _unite(bitmaps, program, 0, rows)
        _step_back(starts, bitmaps[_UNION])


@subroutine
def next_start(screen: Screen, at: int) -> int:
    """The first marked position from `at` on. If there is none, it is not before the text's last."""
    while at < screen.last_position:
        bit = screen.last_position - at
        ahead = screen.starts[bit >> 6] << np.uint64(63 - (bit & 63))
        if ahead:
            return at + int(np.int64(_leading_zeros(ahead)))
        at += (bit & 63) + 1
    return at


@subroutine
def _unite(bitmaps: Words, program: Program, first: int, end: int) -> None:
    for word in range(bitmaps.shape[1]):
        bitmaps[_UNION, word] = 0
    for row in range(first, end):
        if program[row, 0] in (opcodes.ONE, opcodes.POSSESSIVE):
            members = program[row, 1]
            for word in range(bitmaps.shape[1]):
                bitmaps[_UNION, word] |= bitmaps[members, word]


@subroutine
def _keep_run_ends(marks: Words, members: Words) -> None:
    """A possessive run never ends before a member. Without this, `.++x` would take quadratic time to fail."""
    carry = np.uint64(0)
    for word in range(len(marks)):
        marks[word] &= ~(members[word] << _ONE | carry)
        carry = members[word] >> _TOP


@subroutine
def _step_back(marks: Words, members: Words) -> None:
    """Move each mark back over one member, and drop those that have none before them."""
    carry = np.uint64(0)
    for word in range(len(marks)):
        moving = marks[word] & members[word]
        marks[word], carry = moving << _ONE | carry, moving >> _TOP


@subroutine
def _run_back(marks: Words, members: Words) -> None:
    """Spread each mark back over any number of members: added to their run, it carries to the run's end."""
    carry = np.uint64(0)
    for word in range(len(marks)):
        run = members[word]
        moving = marks[word] & run
        total = moving + run + carry
        marks[word] |= total ^ run
        carry = (moving | run & ~total) >> _TOP
