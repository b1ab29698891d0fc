"""Scoring a branch: hits, less false hits, less the prior's penalty."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import inf, log2
from random import Random
from typing import NamedTuple

import numpy as np

from suchas.regex.ast import Choice
from suchas.regex.groups import with_even_captures
from suchas.regex.matcher import Ints, Program, Sets
from suchas.spellings import Span
from suchas.text.corpus import Corpus
from suchas.text.learn import kernels
from suchas.text.learn.branch import Branch
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.prior import Prior
from suchas.text.learn.regions import Regions
from suchas.text.learn.workbench import Candidate, Workbench

NEAR_MISS_LOSS = 0.75
"""A match with the wrong ends is a step on the way, and a later branch may still take its value."""
UNLABELLED_WEIGHT = 0.25
TAKEN_PER_LABELLED = 2.0
NOTHING_MORE_LOSS = 0.15
_STRAYS_KEPT = 24


class Scored(NamedTuple):
    fitness: float
    branch: Branch
    hits: tuple[int, ...]
    strays: list[Span]
    """Some of its other matches."""
    loss: float


class Judge:
    """Scores branches on the values that it is aimed at."""

    def __init__(self, corpus: Corpus) -> None:
        self.evidence, self.bench, self._regions = Evidence(corpus), Workbench(corpus), Regions(corpus.text)
        self._prior = Prior(self.evidence.values, len(corpus.text))
        self._is_partial = any(example.partial for example in corpus.examples)
        self._hits = np.zeros(self.evidence.values, np.int32)
        self._strays = np.zeros((_STRAYS_KEPT, 2), np.int32)
        self._totals = np.zeros(4)
        self.hits_of = cache(self._hits_of)

    def aim(self, beside: Iterable[Branch], sampler: Random | None) -> None:
        """Aim at the values that these other branches leave unexplained."""
        self.evidence.aim({place for branch in beside for place in self.hits_of(branch)}, sampler)
        self._regions.surround(self.evidence.spans[place] for place in self.evidence.in_view)

    def score(self, branch: Branch, floor: float = -inf, whole: bool = False) -> Scored | None:
        """None where the branch hits nothing, or provably scores under `floor`."""
        bench, evidence = self.bench, self.evidence
        if (candidate := bench.candidate(branch)) is None:
            return None
        price, program, body_row, filters = candidate
        reached = kernels.reachable(
            program, body_row, bench.assembler.sets, bench.symbols, bench.stack, evidence.view
        )
        at_best = min(reached, evidence.needed) * evidence.scale
        most_loss = at_best - self._prior.penalty(price, at_best) - floor
        if not reached or most_loss < 0:
            return None
        regions = self._regions.whole if whole else self._regions.chosen
        count, gain, loss, strays = self._scan(program, filters, regions, NEAR_MISS_LOSS, most_loss)
        if count <= 0 or (fitness := gain - loss - self._prior.penalty(price, gain)) < floor:
            return None
        return Scored(
            fitness, branch, tuple(self._hits[:count].tolist()), self._strays[:strays].tolist(), loss
        )

    def finds_new_trouble(self, scored: Scored) -> bool:
        """Check a branch on all of the text. If it does worse there, later scores will count those places."""
        if self._regions.chosen is self._regions.whole:
            return False
        truth = self.score(scored.branch, whole=True)
        return truth is not None and truth.loss > scored.loss and self._regions.add_trouble(truth.strays)

    def joined(self, branches: Sequence[Branch]) -> float:
        """The fitness of the branches as one regex on all of the text. Aim at everything first."""
        penalty, explained = 0.0, set[int]()
        for branch in sorted(branches, key=lambda branch: -len(self.hits_of(branch))):
            own = set(self.hits_of(branch)) - explained
            penalty += self._prior.penalty(self._ready(branch).price, len(own))
            explained |= own
        regex = Choice(with_even_captures(tuple(map(self.bench.pattern, branches))))
        _, gain, loss, _ = self._scan(self.bench.program(regex), self.bench.filters(), self._regions.whole)
        return gain - loss - penalty

    def _hits_of(self, branch: Branch) -> list[int]:
        """The places that the branch takes by itself, in all of the text. This aims at everything."""
        self.evidence.aim((), None)
        candidate = self._ready(branch)
        count, *_ = self._scan(candidate.program, candidate.filters, self._regions.whole)
        return self._hits[:count].tolist()  # type: ignore[no-any-return]

    def _ready(self, scored_before: Branch) -> Candidate:
        candidate = self.bench.candidate(scored_before)
        assert candidate is not None
        return candidate

    def _scan(
        self, program: Program, filters: Sets, regions: Ints, near_miss: float = 1.0, most_loss: float = inf
    ) -> tuple[int, float, float, int]:
        """The number of hits, the gain, the loss and the number of strays kept."""
        bench, evidence = self.bench, self.evidence
        count = kernels.scan(
            program, bench.assembler.sets, bench.symbols, bench.stack, filters, regions,
            evidence.ground, evidence.places, evidence.gains, evidence.demands, near_miss, most_loss,
            self._hits, self._strays, self._totals,
        )  # fmt: skip
        gain, loss, unknown, strays = self._totals.tolist()
        return count, gain, loss + _unlabelled_loss(gain, unknown) * self._is_partial, int(strays)


def _unlabelled_loss(gain: float, unknown: float) -> float:
    """Partial labels promise more values. But the more that a rule takes, the less it means to hit these."""
    if not unknown or not gain:
        return NOTHING_MORE_LOSS
    return (
        UNLABELLED_WEIGHT * max(gain - 1, 0.4) * max(0.0, log2((gain + unknown) / gain / TAKEN_PER_LABELLED))
    )
