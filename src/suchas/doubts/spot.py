"""A place where a rule may be wrong, and how likely that is."""

import dataclasses
import math
from collections.abc import Hashable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from suchas.matches import Match
from suchas.weights import read_weights

WEIGHTS = Path(__file__).with_name("weights.tsv")

Standing = Literal["taken", "untaken", "gap"]


@dataclasses.dataclass(slots=True, eq=False)
class Spot:
    """A value that the rule takes; one that it may have missed; or a document, line or row without one.

    `signs` are the named reasons for doubt, each with its strength. `other` is the likeliest other reading.
    """

    field: str
    standing: Standing
    place: Match | None = None
    signs: dict[str, float] = dataclasses.field(default_factory=dict)
    other: Match | None = None
    likeness: Hashable = None
    """What spots share that one label would settle together."""

    @property
    def kind(self) -> Hashable:
        return self.field, self.standing, frozenset(self.signs), self.likeness


def named_for(domain: str, standing: Standing, name: str) -> tuple[str, str]:
    """A feature has a weight for every kind of rule, and a correction for its own."""
    return f"{standing}: {name}", f"{domain} {standing}: {name}"


def chance_of(domain: str, standing: Standing, features: Mapping[str, float]) -> float:
    """A logistic model, which benchmarks/doubts_prior.py fits."""
    odds = sum(_weight_of(domain, standing, name) * amount for name, amount in features.items())
    return 1 / (1 + math.exp(-odds))


@cache
def _weight_of(domain: str, standing: Standing, name: str) -> float:
    return sum(read_weights(WEIGHTS).get(each, 0) for each in named_for(domain, standing, name))
