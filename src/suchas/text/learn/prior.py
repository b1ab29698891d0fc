"""The fitted weights, and what they make of a branch before it is tried."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from suchas.text.learn.branch import Branch, Rule
from suchas.text.learn.contexts import LEFT, RIGHT, Context
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.features import Describer, Features, crossed
from suchas.text.learn.pieces import Body
from suchas.weights import read_weights

WEIGHTS = Path(__file__).with_name("weights.tsv")
# Added to the table, for what its tasks seldom or never test: a start, a type, partial examples, dropped
# zeros, titles, and a neighbour, count, exception or choice that only happens to serve the examples.
_BY_HAND = {
    "cost of changing a context": -11.0,
    "cost of changing the body": -16.0,
    "cost of narrowing the body": -14.0,
    "documents with a lost value": -25.0,
    "cost of falling short of the type": -4.0,
    "left by the value": -5.0,
    "left is first": -2.0,
    "left is word and sign & nearest ,": -6.0,
    "left in place of the label": -3.0,
    "right in place of the label": -1.5,
    "right other line": -4.0,
    "left is marker": 3.0,
    "right is marker": 2.0,
    "left placed & right marked": -4.0,
    "body line & keys that open their lines": 2.5,
    "left anchored & body line": 1.0,
    "cost of merged contexts": -2.5,
    "cost of an ending that others lack": -10.0,
    "documents with a value that stops inside its brackets": -10.0,
    "cost of a further branch by heart": -3.0,
    "cost of a further branch's unspaced vagueness": -6.0,
    "lazy (short words)": 4.0,
    "cost of choice": -1.5,
    "cost of figure": -1.0,
    "cost of words seen once": -1.0,
    "cost of exceptions": -1.5,
    "left padding": 6.0,
    "kind number, spaced": 2.0,
    "counted letters & one value": -6.0,
    "counted alphanumerics & one value": -6.0,
    "body up to & overruns": -5.0,
    "body kind": 2.0,
    "body kind & digits": -2.0,
    "body kind & numbers": -2.0,
    "left echo": 1.5,
    "left a unit sign": 1.5,
    "left is unit": 2.5,
    "cost of skipped": -4.0,
    "cost of skipped, as a share": -12.0,
    "cost of nothing more": -5.0,
    "cost of flood": -1.5,
}
_STYLES = ("left is", "right is", "body")
# The share of a habit's weight that is gone among many values, which speak for themselves.
_FADING = 0.6
# How many times an error weighs when a start is mended, so that no error is cheaper than a change.
_GRAVITY_OF_A_CORRECTION = 3


class Errors(NamedTuple):
    """How a rule fails its examples, in counts."""

    miss: float = 0
    stray: float = 0
    near_miss: float = 0
    """A match that overlaps a value. Another branch may still take that value."""
    surplus: float = 0
    """A further occurrence of a value, beyond those listed."""
    later_occurrence: float = 0
    cut_token: float = 0
    skipped: float = 0
    nothing_more: float = 0
    """1 if the examples are partial, and the rule takes only their labels."""
    flood: float = 0
    """How far the unlabelled matches of partial examples outnumber the labels, in doublings."""


class Prior:
    """Scores are log odds. They are sums over features, cached by part, since many branches share a part."""

    def __init__(self, evidence: Evidence, start: Rule = ()) -> None:
        self.describer, self._values = Describer(evidence, start), evidence.values
        self._gravity = _GRAVITY_OF_A_CORRECTION if start else 1
        self._weight, self._columns = cache(self._weight_of), cache(self._columns_of)
        self.body, self.context = cache(self._body), cache(self._context)
        self.crossed = cache(lambda *keys: self._sum(crossed(*keys)))
        self.of_error = Errors(
            *(self.score(self.error_features(Errors(**{name: 1}))) for name in Errors._fields)
        )

    def of(self, branch: Branch) -> float:
        (left, left_keys), (right, right_keys) = (
            self.context(branch.left, LEFT),
            self.context(branch.right, RIGHT),
        )
        body, keys = self.body(branch.body)
        together = self.crossed(keys, left_keys) + self.crossed(keys, right_keys)
        return left + body + right + together + self.pinned(left_keys[0], right_keys[0])

    def pinned(self, left_grip: str, right_grip: str) -> float:
        return self._weight(f"{left_grip} & {right_grip}")

    def of_errors(self, errors: Errors) -> float:
        return sum(map(float.__mul__, self.of_error, errors))

    def error_features(self, errors: Errors) -> Features:
        """Each count as it is, and as a share of the values."""
        return {
            f"cost of {name.replace('_', ' ')}{scale}": self._gravity * count / self._values**power
            for name, count in zip(Errors._fields, errors, strict=True)
            for scale, power in (("", 0), (", as a share", 1))
            if count
        }

    def score(self, features: Mapping[str, float]) -> float:
        return sum([self._weight(name) * amount for name, amount in features.items()], 0.0)

    def as_fitted(self, features: Mapping[str, float]) -> Features:
        """The features under their names in the table, where some have a second weight for many values."""
        return {
            column: amount * share
            for name, amount in features.items()
            for column, share in self._columns(name)
            if share
        }

    def _columns_of(self, name: str) -> Iterable[tuple[str, float]]:
        plenty = self.describer.plenty
        if name.startswith("cost"):
            return (name, 1 - plenty), (f"{name}, among many", plenty)
        if name.startswith(_STYLES) and " & " not in name:
            return (name, 1 - _FADING * plenty), (f"{name}, among many", plenty)
        return ((name, 1 - _FADING * plenty),)

    def _weight_of(self, name: str) -> float:
        table = read_weights(WEIGHTS)
        fitted = sum(table.get(column, 0.0) * share for column, share in self._columns(name))
        return fitted + _BY_HAND.get(name, 0.0)

    def _sum(self, names: Iterable[str]) -> float:
        return sum(map(self._weight, names))

    def _body(self, body: Body) -> tuple[float, tuple[str, ...]]:
        features, keys = self.describer.body(body)
        return self.score(features), keys

    def _context(self, context: Context, side: int) -> tuple[float, tuple[str, ...]]:
        features, keys = self.describer.context(context, side)
        return self.score(features), keys
