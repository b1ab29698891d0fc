"""The compiled matcher: a backtracking machine that extracts what `re` would, without compiling a regex.

A program is rows as in `opcodes`. A character set is a row of `sets`, indexed by symbol; symbol 0
stands between documents and is in no set, so nothing matches across them and no loop checks its bounds.
"""

import numpy as np
from numpy.typing import NDArray

from suchas.regex.jit import kernel, subroutine
from suchas.regex.opcodes import (
    ACCEPT,
    BACK,
    FORK,
    GREEDY,
    JUMP,
    LAZY,
    LINE_END,
    LINE_START,
    MARK_START,
    ONE,
    OPEN,
    POSSESSIVE,
    REFUTE,
    REPEAT,
    REWIND,
    TEXT_START,
    WORD_EDGE,
)

Symbols = NDArray[np.uint32]
Sets = NDArray[np.uint8]
Program = NDArray[np.int32]
Ints = NDArray[np.int32]

# A row of the stack is (the program row that pushed it, a position, a limit). Its last row holds the marks.
STACK_ROWS = 4096
NO_MATCH, GAVE_UP = -1, -2


def new_stack() -> Ints:
    return np.zeros((STACK_ROWS, 3), np.int32)


@subroutine
def _is_at_edge(kind: int, members: Sets, text: Symbols, at: int) -> bool:
    before, after = text[at - 1], text[at]
    if kind == WORD_EDGE:
        return bool(members[before] != members[after])
    beyond = before if kind in (LINE_START, TEXT_START) else after
    return bool(beyond == 0 or (kind in (LINE_START, LINE_END) and members[beyond]))


@subroutine
def _run_end(sets: Sets, members: int, text: Symbols, at: int, most: int) -> int:
    limit = at + most
    while at < limit and sets[np.uint32(members), text[np.uint64(at)]]:
        at += 1
    return at


@kernel()
def match(program: Program, first: int, sets: Sets, text: Symbols, start: int, stack: Ints) -> int:  # noqa: C901
    """Where the program that begins at row `first` ends when tried at `start`, or NO_MATCH.

    The value's start and end are left in the stack's last row. A match that would outgrow the stack fails.
    If that row has a limit, on the depth and on the times that it backtracks, a match that passes it GAVE_UP.
    """
    marks = len(stack) - 1
    stack[marks, 0], stack[marks, 1] = start, NO_MATCH
    row, at, depth = first, start, 0
    patience = stack[marks, 2]
    deepest = patience or marks - 1
    while depth < deepest:
        # An unsigned index is spared the test for a negative one.
        own = program[np.uint64(row)]
        opcode, a = own[0], own[1]
        going, step = True, 1
        if opcode == ONE:
            going = sets[np.uint32(a), text[np.uint64(at)]] != 0
            at += 1
        elif opcode <= POSSESSIVE:
            least, most = at + own[2], at + own[3]
            if most < at:
                at = len(text) - 1
            else:
                at = _run_end(sets, a, text, at, (least if opcode == LAZY else most) - at)
            going = at >= least
            limit = most if opcode == LAZY else least
            if going and opcode != POSSESSIVE and at != limit:
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = row, at, limit
                depth += 1
        elif MARK_START <= opcode < ACCEPT:
            stack[np.uint64(marks - a), np.uint64(opcode - MARK_START)] = at
        elif opcode == ACCEPT:
            if stack[marks, 1] == NO_MATCH:
                stack[marks, 1] = at
            return at
        elif opcode in (FORK, OPEN):
            stack[depth, 0], stack[depth, 1] = row, at
            depth += 1
        elif opcode == JUMP:
            step = a
        elif opcode <= REFUTE:
            depth -= 1
            while program[stack[depth, 0], 0] != OPEN:
                depth -= 1
            step = a if opcode == REPEAT and at > stack[depth, 1] else 1
            at = stack[depth, 1] if opcode == REWIND else at
            going = opcode != REFUTE
        elif opcode == BACK:
            goal = at - a
            while at > goal and text[at - 1] != 0:
                at -= 1
            going = at == goal
        else:
            going = _is_at_edge(a, sets[own[2]], text, at)
        row += step
        while not going:
            if depth == 0:
                return NO_MATCH
            depth, patience = depth - 1, patience - 1
            if patience == 0:
                return GAVE_UP
            row, at = stack[depth, 0], stack[depth, 1]
            opcode, a = program[row, 0], program[row, 1]
            if opcode in (FORK, OPEN):
                going = a != 0
                row += a
            elif opcode == GREEDY or sets[a, text[at]]:
                at += 1 if opcode == LAZY else -1
                stack[depth, 1] = at
                depth += at != stack[depth, 2]
                going = True
                row += 1
    return GAVE_UP if stack[marks, 2] else NO_MATCH
