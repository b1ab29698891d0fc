"""The parts that each wanted value suggests for a branch, and which of them many values share."""

from bisect import bisect_right
from collections import Counter
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

from suchas.regex.ast import ANYTHING, DOT, Greed
from suchas.text.learn.branch import LEFT, RIGHT
from suchas.text.learn.classes import up_to
from suchas.text.learn.contexts import Side
from suchas.text.learn.edits import collapses
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.items import Items, run_of
from suchas.text.learn.prior import appeal_of
from suchas.text.learn.shapes import Level, cycle_of, foldings, shape, with_brackets_folded

LONGEST_SHAPE = 24
_VOTERS = 30


class Sketch(NamedTuple):
    contexts: dict[int, list[Items]]
    """By side."""
    boundary: Items
    shapes: list[Items]
    stretches: list[Items]
    """Single runs that take the whole value."""


class Sketches:
    def __init__(self, evidence: Evidence, rng: Random) -> None:
        self._evidence, self._rng = evidence, rng
        self.sides = cache(self._sides)
        self.of = cache(self._sketch)
        self._votes: dict[int, Counter[Items]] = {}
        self._weights: dict[tuple[int, int], list[float]] = {}

    def forget_votes(self) -> None:
        """Call this when other values have come into view."""
        self._votes.clear()
        self._weights.clear()

    def a_context(self, place: int, side: int) -> Items:
        """One that holds at this place; most often one that says much and holds at many."""
        contexts = self.of(place).contexts[side]
        if (place, side) not in self._weights:
            votes = self._votes_on(side)
            self._weights[place, side] = list(
                accumulate((votes[items] or 1) ** 1.5 * appeal_of(items) for items in contexts)
            )
        return self._rng.choices(contexts, cum_weights=self._weights[place, side])[0] if contexts else ()

    def _votes_on(self, side: int) -> Counter[Items]:
        if side not in self._votes:
            in_view = self._evidence.in_view
            voters = in_view[:: 1 + len(in_view) // _VOTERS]
            self._votes[side] = Counter(items for place in voters for items in self.of(place).contexts[side])
        return self._votes[side]

    def _sides(self, start: int, end: int) -> dict[int, Side]:
        corpus = self._evidence.corpus
        number = bisect_right(corpus.starts, start)
        document = corpus.starts[number - 1], corpus.starts[number] - 1
        return {side: Side(corpus.text, (start, end), document, side == LEFT) for side in (LEFT, RIGHT)}

    def _sketch(self, place: int) -> Sketch:
        start, end = self._evidence.spans[place]
        value = self._evidence.corpus.text[start:end]
        sides = self.sides(start, end)
        shapes = list(
            dict.fromkeys(of(value, level) for of in (shape, with_brackets_folded) for level in Level)
        )
        stretches: list[Items] = [(run,) for run in collapses(shape(value, Level.LOOSE))]
        # The two that a person would try first count double.
        if (delimiter := sides[RIGHT].neighbour) not in value and not delimiter.isalnum():
            stretches += [(run_of(up_to(delimiter)),)] * 2
        stretches += [(run_of(ANYTHING if "\n" in value else DOT, greed=Greed.LAZY),)] * 2
        shapes += filter(None, [cycle_of(shape(value, Level.WORDS_KEPT))])
        shapes += [
            folded for items in shapes if len(items) <= LONGEST_SHAPE for folded in foldings(items)[-2:]
        ]
        return Sketch(
            {number: side.boundaries() + side.contexts() for number, side in sides.items()},
            next(iter(sides[LEFT].boundaries()), ()),
            [items for items in shapes if len(items) <= LONGEST_SHAPE] or stretches,
            stretches,
        )
