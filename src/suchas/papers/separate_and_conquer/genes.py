"""Individuals as arrays: the functions, the terminals and the seeds of section 3.1.

A genome is a tree in post-order, with the punctuation of its functions as extra leaves. So it is also its
regex, read left to right, and a subtree is a slice of it: `[a-z]++` is `CLASS_START a-z CLASS_END PLUS`.
"""

import string
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from suchas.regex.ast import DIGIT, DOT, WORD, Chars
from suchas.regex.printer import PYTHON

Genome = NDArray[np.int32]

_FUNCTIONS = ("", "*+", "++", "?+", "}+", "]", ")")
_PUNCTUATION = ("[", "[^", "(?:", "{", ",")
CONCAT, STAR, PLUS, OPTION, COUNTED, CLASS_END, GROUP_END = range(7)
CLASS_START, NEGATED_START, GROUP_START, COUNT_START, COMMA = range(7, 12)
WILDCARD = FIRST_TERMINAL = 12
ZERO = 13
# By gene, up to the first terminal. Punctuation counts among a function's children.
ARITIES = np.array([2, 1, 1, 1, 5, 2, 2, 0, 0, 0, 0, 0, 0])

_PREDEFINED_RANGES = ("a-z", "A-Z", "0-9")
# Doubled in a class, the last three would be set operations.
_SPECIAL_IN_CLASS = PYTHON.special_in_set | frozenset("&~|")


class GenePool:
    """The genes for some wanted values. Ranges come last, from `first_range`, and stand only in a class."""

    def __init__(self, values: Sequence[str]) -> None:
        self._values = values
        intervals = partial_ranges(values)
        others = sorted(character for character in set("".join(values)) if not character.isalnum())
        singles = [*string.digits, *string.punctuation, " ", *others, *(i for i in intervals if len(i) == 1)]
        ranges = [*_PREDEFINED_RANGES, *(interval for interval in intervals if len(interval) > 1)]
        atoms = [DOT, *(Chars((single,)) for single in dict.fromkeys(singles)), DIGIT, WORD]
        self.terminals = [*atoms, *(Chars((member,)) for member in dict.fromkeys(ranges))]
        self.first_range = FIRST_TERMINAL + len(atoms)
        self.genes = {terminal: gene for gene, terminal in enumerate(self.terminals, FIRST_TERMINAL)}
        self.spellings = [(spelling, spelling) for spelling in _FUNCTIONS + _PUNCTUATION]
        """Of each gene: outside a class, and inside one."""
        self.spellings += [(PYTHON.chars(terminal), _in_class(terminal)) for terminal in self.terminals]

    def regex(self, genome: Iterable[int]) -> str:
        """The individual's string representation, whose length is the third part of its fitness."""
        parts, in_class = [], False
        for gene in genome:
            in_class = gene in (CLASS_START, NEGATED_START) or (in_class and gene != CLASS_END)
            parts.append(self.spellings[gene][in_class])
        return "".join(parts)

    def seeds(self) -> list[tuple[int, ...]]:
        """Two genomes for each value, less repeats: its shape, and that with each run as a quantifier."""
        runs_of = (self.genes[DIGIT], self.genes[WORD])
        seeds = []
        for value in self._values:
            shape = [self.genes[_generalised(character)] for character in value]
            shortened: list[tuple[int, ...]] = []
            for gene, run in groupby(shape):
                count = len(list(run))
                shortened += [(gene, PLUS)] if count > 1 and gene in runs_of else [(gene,)] * count
            seeds += [_concatenated([(gene,) for gene in shape]), _concatenated(shortened)]
        return list(dict.fromkeys(seeds))


def partial_ranges(values: Iterable[str]) -> list[str]:
    """The largest intervals of letters or digits that all occur in the values. Some are one character."""
    characters = sorted(filter(str.isalnum, set("".join(values))))
    runs = groupby(enumerate(characters), key=lambda entry: ord(entry[1]) - entry[0])
    intervals = [[character for _, character in run] for _, run in runs]
    return [run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in intervals]


def _in_class(terminal: Chars) -> str:
    [member] = terminal.members
    return PYTHON.character(member, _SPECIAL_IN_CLASS) if len(member) == 1 else PYTHON.member(member)


def _generalised(character: str) -> Chars:
    return DIGIT if character.isdecimal() else WORD if character.isalnum() else Chars((character,))


def _concatenated(trees: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """A balanced tree, so that crossover can take a stretch from the middle."""
    half = len(trees) // 2
    return (*_concatenated(trees[:half]), *_concatenated(trees[half:]), CONCAT) if half else trees[0]
