"""Turning branches into programs for one corpus, and trying pieces of them on its text."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from suchas.regex import matcher
from suchas.regex.assembler import Assembler
from suchas.regex.ast import LINE_START, Capture, Concat, Look, Node, literal
from suchas.regex.charset import EVERYTHING, NOTHING, CharSet
from suchas.regex.matcher import NO_MATCH, Program, Sets
from suchas.regex.properties import properties_of
from suchas.text.corpus import Corpus
from suchas.text.learn.branch import Branch, Phenotype, phenotype
from suchas.text.learn.items import Items
from suchas.text.learn.prior import Hints, Price, price_of
from suchas.text.learn.safety import ExplosiveError

_ROUND_BOUNDS = (100, 200, 500, 1000)
_HEADROOM = 4
_LEADING_ZERO = re.compile(r"(?<![\w.,])0\d")


class Candidate(NamedTuple):
    """A branch that is ready to run. `filters` are the symbols that a match can start at, and behind."""

    price: Price
    program: Program
    body_row: int
    filters: Sets


class Workbench:
    def __init__(self, corpus: Corpus) -> None:
        self.text, self.symbols = corpus.text, corpus.symbols
        self.assembler = Assembler(corpus.alphabet)
        self.stack = matcher.new_stack()
        longest = max(len(demand.value) for demand in corpus.demands)
        bounds = (bound for bound in _ROUND_BOUNDS if bound >= _HEADROOM * longest)
        self._longest_run = next(bounds, _ROUND_BOUNDS[-1] * (1 + 3 * longest // 2 // _ROUND_BOUNDS[-1]))
        words = re.findall(r"[^\W\d_]{2,}", corpus.field)
        self._hints = Hints(
            padded=any(_LEADING_ZERO.search(demand.value) for demand in corpus.demands),
            names=frozenset(
                literal(case(word)) for word in words for case in (str.lower, str.title, str.upper)
            ),
        )
        self.candidate = cache(self._candidate)
        self.filters = cache(self._filters)
        self.program = cache(self.assembler.program)

    def pattern(self, branch: Branch) -> Node:
        return phenotype(branch, self._longest_run).pattern()

    def end_of(self, node: Node, start: int) -> int:
        """Where the node ends when tried at `start`, or `NO_MATCH`."""
        return matcher.match(self.program(node), 0, self.assembler.sets, self.symbols, start, self.stack)

    def texts_of(self, items: Items, part: slice, starts: Iterable[int]) -> list[str]:
        """What a part of the items consumes when they are tried at each start."""
        marked = Concat((*items[: part.start], Capture(Concat(items[part])), *items[part.stop :]))
        marks = self.stack[-1]
        return [self.text[marks[0] : marks[1]] for start in starts if self.end_of(marked, start) != NO_MATCH]

    def _candidate(self, branch: Branch) -> Candidate | None:
        """None for a branch whose value could be empty, or that could take too long."""
        if (first := _first_characters(branch.body)) is None:
            return None
        try:
            grown = phenotype(branch, self._longest_run)
        except ExplosiveError:
            return None
        program, body_row = self.assembler.program_of_parts(
            grown.before, grown.body, grown.after, grown.consumes
        )
        if grown.consumes:
            first = _first_characters(grown.before) or EVERYTHING
        return Candidate(
            price_of(branch, grown, self._hints),
            program,
            body_row,
            self.filters(first, _characters_behind(grown)),
        )

    def _filters(self, first: CharSet = EVERYTHING, behind: CharSet = EVERYTHING) -> Sets:
        rows = np.stack([self.assembler.flags(first), self.assembler.flags(behind)])
        rows[:, 0] = 1
        return rows


def _first_characters(items: Items) -> CharSet | None:
    """What the items can start with, or None if they can be empty."""
    first = NOTHING
    for item in items:
        facts = properties_of(item)
        first |= facts.first
        if not facts.can_be_empty:
            return first
    return None


def _characters_behind(grown: Phenotype) -> CharSet:
    """What can stand just before a match."""
    opening = grown.before[0] if grown.before else None
    if isinstance(opening, Look) and not opening.negated and not properties_of(opening.item).can_be_empty:
        return properties_of(opening.item).last
    if opening == LINE_START or isinstance(opening, Look):
        return next(iter(properties_of(opening).required), EVERYTHING)
    return EVERYTHING
