"""A genome as a program for the matcher, or the finding that it is no valid regex.

Every quantifier is possessive, so a part of a pattern has one way to match or none, and needs no
atomic bracket unless it is optional.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from suchas.papers.separate_and_conquer import genes
from suchas.papers.separate_and_conquer.genes import Genome
from suchas.regex import opcodes
from suchas.regex.jit import subroutine
from suchas.regex.matcher import Ints, Program, Sets

Words = NDArray[np.uint64]

INVALID = -1
MOST_CLASSES = 64
# The row of the set of all characters. It is free, since its gene is a function.
EVERYTHING = genes.CONCAT
_HIGHEST_COUNT = 999


class Translation(NamedTuple):
    """Room for one genome's program.

    `sets` has a row for each gene and then, from `first_class`, one for each class of the genome.
    `set_words` is the same memory, so that classes are made 8 symbols at a time.
    `classes` holds where each class opens in the genome.
    """

    program: Program
    sets: Sets
    set_words: Words
    classes: Ints
    open_groups: Ints
    first_range: int
    first_class: int


def new_translation(terminal_sets: Sets, first_range: int, most_genes: int) -> Translation:
    terminals, symbols = terminal_sets.shape
    first_class = genes.FIRST_TERMINAL + terminals
    sets = np.zeros((first_class + MOST_CLASSES, (symbols + 7) // 8 * 8), np.uint8)
    sets[genes.FIRST_TERMINAL : first_class, :symbols] = terminal_sets
    sets[EVERYTHING, 1:symbols] = 1
    program = np.zeros((4 * most_genes, 4), np.int32)
    classes, open_groups = np.zeros(MOST_CLASSES, np.int32), np.zeros(most_genes, np.int32)
    return Translation(program, sets, sets.view(np.uint64), classes, open_groups, first_range, first_class)


@subroutine
def translate(genome: Genome, into: Translation) -> tuple[int, int]:
    """The program's number of rows before ACCEPT, or INVALID, and its number of classes."""
    rows = classes = depth = at = 0
    atom = INVALID  # The first row of what a quantifier here would repeat.
    while at < len(genome) and rows != INVALID:
        gene = genome[at]
        if gene >= genes.FIRST_TERMINAL:
            _write(into.program, rows, opcodes.ONE, gene, 1, 1)
            atom, rows = rows, rows + 1 if gene < into.first_range else INVALID
        elif gene == genes.CONCAT:
            pass
        elif gene in (genes.CLASS_START, genes.NEGATED_START):
            if classes == MOST_CLASSES:
                return INVALID, 0
            into.classes[classes] = at
            at = fill_class(into.set_words, into.first_class + classes, genome, at)
            _write(into.program, rows, opcodes.ONE, into.first_class + classes, 1, 1)
            atom, rows, classes = rows, rows + 1 if genome[at] == genes.CLASS_END else INVALID, classes + 1
        elif gene == genes.GROUP_START:
            into.open_groups[depth] = rows
            depth += 1
        elif gene == genes.GROUP_END:
            depth -= 1
            atom = into.open_groups[depth]
        else:
            low, high, at = _read_quantifier(genome, at)
            valid = atom != INVALID and 0 <= low <= high
            atom, rows = INVALID, _repeat(into.program, atom, rows, low, high) if valid else INVALID
        at += 1
    if rows != INVALID:
        _write(into.program, rows, opcodes.ACCEPT, 0, 0, 0)
    return rows, classes


@subroutine
def fill_class(table: Words, row: int, genome: Genome, start: int) -> int:
    """Join the rows of the members of the class that opens at `start`; return where the members end."""
    for word in range(table.shape[1]):
        table[row, word] = 0
    at = start + 1
    while genome[at] > genes.WILDCARD or genome[at] == genes.CONCAT:
        member = genome[at]
        if member != genes.CONCAT:
            for word in range(table.shape[1]):
                table[row, word] |= table[member, word]
        at += 1
    if genome[start] == genes.NEGATED_START:
        for word in range(table.shape[1]):
            table[row, word] ^= table[EVERYTHING, word]
    return at


@subroutine
def _read_quantifier(genome: Genome, at: int) -> tuple[int, int, int]:
    """Its least and most rounds, and its last gene."""
    gene = genome[at]
    if gene != genes.COUNT_START:
        return int(gene == genes.PLUS), 1 if gene == genes.OPTION else opcodes.UNBOUNDED, at
    low, comma = _read_number(genome, at + 1)
    if genome[comma] != genes.COMMA:
        return INVALID, INVALID, comma
    high, end = _read_number(genome, comma + 1)
    return low, high if genome[end] == genes.COUNTED else INVALID, end


@subroutine
def _read_number(genome: Genome, at: int) -> tuple[int, int]:
    number = 0
    while genes.ZERO <= genome[at] <= genes.ZERO + 9 or genome[at] == genes.CONCAT:
        if genome[at] != genes.CONCAT:
            number = 10 * number + genome[at] - genes.ZERO
        if number > _HIGHEST_COUNT:
            break
        at += 1
    return number, at


@subroutine
def _repeat(program: Program, first: int, end: int, low: int, high: int) -> int:
    """Quantify the last rows of the program, from `first`; return its new end.

    Only the first half of `program` is filled, which leaves room for a spare copy and for the genes to come.
    """
    size = end - first
    if size == 1 and program[first, 0] == opcodes.ONE:
        _write(program, first, opcodes.POSSESSIVE, program[first, 1], low, high)
        return end
    looping = high == opcodes.UNBOUNDED
    rounds = low + 1 if looping else high
    if max(end, first + rounds * (size + 2)) > len(program) // 2:
        return INVALID
    spare = len(program) - size
    _copy(program, first, spare, size)
    end = first
    for done in range(rounds):
        optional = done >= low
        _copy(program, spare, end + optional, size)
        if optional:
            _write(program, end, opcodes.OPEN, size + 2, 0, 0)
            _write(program, end + size + 1, opcodes.REPEAT if looping else opcodes.COMMIT, -size - 1, 0, 0)
        end += size + 2 * optional
    return end


@subroutine
def _copy(program: Program, source: int, target: int, rows: int) -> None:
    for row in range(rows):
        for column in range(4):
            program[target + row, column] = program[source + row, column]


@subroutine
def _write(program: Program, row: int, opcode: int, a: int, b: int, c: int) -> None:
    program[row, 0], program[row, 1], program[row, 2], program[row, 3] = opcode, a, b, c
