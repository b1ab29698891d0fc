"""The genetic operators: ramped half-and-half, subtree mutation and subtree crossover.

Each writes a genome into `child` and returns its size, or 0 if there is no room for it.
"""

from typing import NamedTuple

import numpy as np

from suchas.papers.separate_and_conquer import genes
from suchas.papers.separate_and_conquer.genes import Genome
from suchas.papers.separate_and_conquer.translation import Words
from suchas.regex.jit import subroutine
from suchas.regex.matcher import Ints

# A hole is a subtree yet to be made. Its kind keeps out what could never be a valid regex there.
_ANY, _ATOM, _MEMBERS, _DIGIT = -1, -2, -3, -4
_TEMPLATES = (
    (_MEMBERS, _MEMBERS, genes.CONCAT),
    (_ANY, _ATOM, genes.CONCAT),
    (genes.CLASS_START, _MEMBERS, genes.CLASS_END),
    (genes.NEGATED_START, _MEMBERS, genes.CLASS_END),
    (genes.GROUP_START, _ANY, genes.GROUP_END),
    (_ANY, _ANY, genes.CONCAT),
    (_ATOM, genes.STAR),
    (_ATOM, genes.PLUS),
    (_ATOM, genes.OPTION),
    (_ATOM, genes.COUNT_START, _DIGIT, genes.COMMA, _DIGIT, genes.COUNTED),
)
_TEMPLATE_SIZES = np.array([len(template) for template in _TEMPLATES])
_TEMPLATE_PARTS = np.array([np.pad(template, (0, 6 - len(template))) for template in _TEMPLATES])
# The templates that can fill a hole of _ANY, _ATOM and _MEMBERS: the first, and how many.
_CHOICES = np.array([(2, 8), (1, 4), (0, 1)])
_TALLEST = 5
_MULTIPLIER, _INCREMENT, _HALF = np.uint64(6364136223846793005), np.uint64(1442695040888963407), np.uint64(32)


class Breeder(NamedTuple):
    """`pending` is a stack of genes and holes, each with the height that is left for it."""

    random_state: Words
    pending: Ints
    first_range: int
    gene_count: int


def new_breeder(seed: int, first_range: int, gene_count: int) -> Breeder:
    pending = np.zeros((_TEMPLATE_PARTS.shape[1] * (_TALLEST + 1), 2), np.int32)
    return Breeder(np.array([seed], np.uint64), pending, first_range, gene_count)


@subroutine
def below(breeder: Breeder, limit: int) -> int:
    """A random number from the top half of Knuth's 64-bit congruential generator."""
    state = breeder.random_state[0] = breeder.random_state[0] * _MULTIPLIER + _INCREMENT
    return int(np.int64((state >> _HALF) * np.uint64(limit) >> _HALF))


@subroutine
def random_tree(breeder: Breeder, child: Genome) -> int:
    """Ramped half-and-half: any height up to the tallest, and full or freely grown at even odds."""
    return _grow(breeder, child, 0, _ANY, 1 + below(breeder, _TALLEST), below(breeder, 2) == 0)


@subroutine
def mutate(breeder: Breeder, parent: Genome, child: Genome) -> int:
    """Replace a random subtree with a freely grown one."""
    start, end = _random_subtree(breeder, parent)
    size = _append(child, 0, parent, 0, start)
    size = _grow(breeder, child, size, _hole_at(parent, start), 1 + below(breeder, _TALLEST), False)
    return _append(child, size, parent, end, len(parent)) if size else 0


@subroutine
def cross(breeder: Breeder, mother: Genome, father: Genome, child: Genome) -> int:
    """Replace a random subtree of `mother` with one of `father`."""
    start, end = _random_subtree(breeder, mother)
    first, last = _random_subtree(breeder, father)
    size = _append(child, _append(child, 0, mother, 0, start), father, first, last)
    return _append(child, size, mother, end, len(mother)) if size else 0


@subroutine
def _grow(breeder: Breeder, child: Genome, size: int, hole: int, height: int, full: bool) -> int:
    pending, depth = breeder.pending, 1
    pending[0, 0], pending[0, 1] = hole, height
    while depth:
        depth -= 1
        part, height = pending[depth, 0], pending[depth, 1]
        if _DIGIT < part < 0 and height and (full or below(breeder, 2)):
            template = _CHOICES[_ANY - part, 0] + below(breeder, _CHOICES[_ANY - part, 1])
            for index in range(_TEMPLATE_SIZES[template] - 1, -1, -1):
                pending[depth, 0], pending[depth, 1] = _TEMPLATE_PARTS[template, index], height - 1
                depth += 1
        elif size == len(child):
            return 0
        else:
            child[size] = part if part >= 0 else _random_terminal(breeder, part)
            size += 1
    return size


@subroutine
def _random_terminal(breeder: Breeder, hole: int) -> int:
    if hole == _DIGIT:
        return genes.ZERO + below(breeder, 10)
    if hole == _MEMBERS:
        return genes.ZERO + below(breeder, breeder.gene_count - genes.ZERO)
    return genes.WILDCARD + below(breeder, breeder.first_range - genes.WILDCARD)


@subroutine
def _hole_at(genome: Genome, start: int) -> int:
    at = start - 1
    while at >= 0 and (genome[at] >= genes.FIRST_TERMINAL or genome[at] == genes.CONCAT):
        at -= 1
    if at >= 0 and genome[at] in (genes.CLASS_START, genes.NEGATED_START):
        return _MEMBERS
    return _DIGIT if at >= 0 and genome[at] in (genes.COUNT_START, genes.COMMA) else _ANY


@subroutine
def _random_subtree(breeder: Breeder, genome: Genome) -> tuple[int, int]:
    root = below(breeder, len(genome))
    while genes.CLASS_START <= genome[root] <= genes.COMMA:
        root = below(breeder, len(genome))
    start, missing = root + 1, 1
    while missing:
        start -= 1
        missing += genes.ARITIES[min(genome[start], genes.FIRST_TERMINAL)] - 1
    return start, root + 1


@subroutine
def _append(child: Genome, size: int, source: Genome, start: int, end: int) -> int:
    if size + end - start > len(child):
        return 0
    for offset in range(end - start):
        child[np.uint64(size + offset)] = source[np.uint64(start + offset)]
    return size + end - start
