"""Fits a prior: groups of candidates with named features in, one table of weights out.

A candidate's score is the weighted sum of its features, and the softmax of a group's scores is the chance
that each is the one meant. The fit maximises the chance of the group's best candidates, with penalties.
A feature whose name starts with `cost` gets no positive weight. `suchas.weights` reads the table.
"""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_matrix

FOLDS = 5
_LEAST_WEIGHT = 0.02


class Settings(NamedTuple):
    penalty: float = 1.0
    """On the squared weights, against a log likelihood that is summed over the groups."""
    sparsity: float = 0.0
    """On the weights' sizes. It leaves features out, so that the table is short."""
    tolerance: float = 0.03
    """A candidate whose quality is this much under its group's best counts 1/e as much."""
    margin: float = 0.0
    """The best candidates should lead one by this much, for each point of quality that it lacks."""
    conjunction: float = 1.0
    """How many times the penalties are for a feature with `&` in its name, since there are so many."""
    least_tasks: int = 3
    """A feature that fewer tasks have is left out, so that no weight is keyed to one task."""
    ceilings: Mapping[str, float] = {}
    """The most that some features may weigh."""


class Group(NamedTuple):
    """The candidates of one choice, and how well each does on documents that the learner has not seen."""

    task: str
    features: Sequence[Mapping[str, float]]
    qualities: Sequence[float]
    weight: float = 1.0


class Problem:
    """The groups as one sparse matrix, a row a candidate."""

    def __init__(self, groups: Sequence[Group], settings: Settings = Settings()) -> None:  # noqa: B008
        self.groups, self._settings = groups, settings
        by_task: dict[str, set[str]] = {}
        for group in groups:
            by_task.setdefault(group.task, set()).update(*group.features)
        counts = Counter(name for names in by_task.values() for name in names)
        self.names = sorted(name for name, count in counts.items() if count >= settings.least_tasks)
        numbers = {name: number for number, name in enumerate(self.names)}
        rows = [features for group in groups for features in group.features]
        ends = np.cumsum([0, *map(len, rows)])
        columns = np.fromiter((numbers.get(name, len(numbers)) for row in rows for name in row), np.int32)
        amounts = np.fromiter((amount for row in rows for amount in row.values()), np.float32)
        self._matrix = csr_matrix((amounts, columns, ends), (len(rows), len(numbers) + 1))[:, :-1]
        self._sizes = np.array([len(group.features) for group in groups])
        self._starts = np.cumsum(self._sizes) - self._sizes
        shortfalls = np.concatenate([np.subtract(max(g.qualities), g.qualities) for g in groups])
        self._shortfalls = shortfalls

    def fitted(self, without: frozenset[str] = frozenset()) -> dict[str, float]:
        """The weights, from all tasks but those named."""
        counts = np.array([group.weight * (group.task not in without) for group in self.groups])
        by_row, settings = np.repeat(counts, self._sizes), self._settings
        scales = np.array([settings.conjunction if " & " in name else 1 for name in self.names])
        penalty, sparsity = settings.penalty * scales, np.tile(settings.sparsity * scales, 2)

        def loss(halves: np.ndarray) -> tuple[float, np.ndarray]:
            """A weight is the difference of two halves that are not negative, so its size is smooth."""
            weights = np.subtract(*np.split(halves, 2))
            scores = (self._matrix @ weights.astype(np.float32)).astype(np.float64)
            all_mass, chances = self._softmax(scores + settings.margin * self._shortfalls)
            good_mass, good_chances = self._softmax(scores - self._shortfalls / settings.tolerance)
            slope = (
                self._matrix.T @ (by_row * (chances - good_chances)).astype(np.float32) + penalty * weights
            )
            penalties = penalty * weights @ weights / 2 + sparsity @ halves
            return counts @ (all_mass - good_mass) + penalties, np.concatenate([slope, -slope]) + sparsity

        ceilings = {name: 0.0 for name in self.names if name.startswith("cost")} | dict(
            self._settings.ceilings
        )
        most = np.array([ceilings.get(name, np.inf) for name in self.names])
        lows = np.concatenate([np.zeros(len(most)), np.maximum(-most, 0)])
        highs = np.concatenate([np.maximum(most, 0), np.full(len(most), np.inf)])
        options = {"maxiter": 400, "ftol": 1e-7}
        halves = minimize(
            loss, lows, jac=True, method="L-BFGS-B", bounds=Bounds(lows, highs), options=options
        ).x
        weights = np.subtract(*np.split(halves, 2))
        return {n: w for n, w in zip(self.names, weights.tolist(), strict=True) if abs(w) >= _LEAST_WEIGHT}

    def choices(self, weights: Mapping[str, float]) -> list[int]:
        """For each group, the number of its highest-scoring candidate."""
        scores = self._matrix @ np.array([weights.get(name, 0.0) for name in self.names])
        return [int(part.argmax()) for part in np.split(scores, self._starts[1:])]

    def held_out_choices(self, folds: int = FOLDS) -> list[int]:
        """As `choices`, each by weights that were fitted without its group's task."""
        fold_of = {group.task: zlib.crc32(group.task.encode()) % folds for group in self.groups}
        by_fold = [
            self.choices(self.fitted(frozenset(task for task in fold_of if fold_of[task] == fold)))
            for fold in range(folds)
        ]
        return [by_fold[fold_of[group.task]][number] for number, group in enumerate(self.groups)]

    def _softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log of each group's mass, and each candidate's share of it."""
        highest = np.maximum.reduceat(scores, self._starts)
        masses = np.exp(scores - np.repeat(highest, self._sizes))
        totals = np.add.reduceat(masses, self._starts)
        return highest + np.log(totals), masses / np.repeat(totals, self._sizes)


def write_weights(weights: Mapping[str, float], table: Path) -> None:
    lines = (f"{weights[name]:.2f}\t{name}\n" for name in sorted(weights))
    table.write_text("".join(lines), encoding="utf-8")
