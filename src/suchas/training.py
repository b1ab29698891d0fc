"""What every learner is given, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from suchas.io.documents import Document, FormatName
from suchas.labels import Index, Labelled, Value
from suchas.records.rule import RecordRule


@dataclass(frozen=True)
class ResolvedExample[DocumentT]:
    """An example whose document is parsed and whose labels are found. `given` is as the user gave it."""

    given: Document
    index: Index[DocumentT]
    labels: Mapping[str, Labelled[DocumentT]]
    records: Sequence[Mapping[str, Value | None]] = ()
    origin: str = ""
    meanings: Mapping[str, Mapping[str, frozenset[Any]]] = field(default_factory=dict)
    """By field, for a text whose label gave its value, what that label can mean."""
    flags: Mapping[str, bool] = field(default_factory=dict)
    is_from_a_table: bool = False

    @property
    def is_one_line(self) -> bool:
        document = self.index.document
        return isinstance(document, str) and "\n" not in document.strip()

    @property
    def is_partial(self) -> bool:
        return any(labels.partial for labels in self.labels.values())


class Unlabelled(NamedTuple):
    """A document that the rule will meet, and its name in messages."""

    source: str
    document: Document


@dataclass(frozen=True)
class TrainingSet[DocumentT]:
    """The examples, a bounded sample of the unlabelled `documents`, and the rule to `start` from."""

    format: FormatName
    examples: Sequence[ResolvedExample[DocumentT]]
    documents: Sequence[Unlabelled] = ()
    start: RecordRule[Any, Any] | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    """Each field's type, in the order of the columns. Flags are not among the `labels`."""
    by_field: bool = False
    """Whether the rule must find each field by itself, since some fields of the `start` are to stay."""

    @cached_property
    def labels(self) -> dict[str, list[Labelled[DocumentT]]]:
        """By field, from each example that says something of it."""
        labels: dict[str, list[Labelled[DocumentT]]] = {}
        for example in self.examples:
            for name, labelled in example.labels.items():
                labels.setdefault(name, []).append(labelled)
        return labels


@dataclass(frozen=True)
class Learned[RuleT]:
    """The best rule for a field, near-best `rivals` in order, and `doubts` as sentences for the user.

    `chances` says how likely each is to be the one meant, the rule first, where the learner can tell.
    `effort` counts character evaluations, for the method whose paper defines it.
    """

    rule: RuleT
    rivals: tuple[RuleT, ...] = ()
    doubts: tuple[str, ...] = ()
    effort: int | None = None
    chances: tuple[float, ...] = ()

    def odds(self) -> Sequence[float]:
        return self.chances or _by_rank(len(self.rivals))


class Rival(NamedTuple):
    """A rule for some of the fields, and how likely it is to be the one meant for them."""

    rule: RecordRule[Any, Any]
    chance: float


@dataclass(frozen=True)
class Solution:
    """The whole rule, and what was found out about those fields that were learned one by one.

    `rivals` are other whole rules that fit nearly as well, with `chances` as in `Learned`.
    """

    rule: RecordRule[Any, Any]
    fields: Mapping[str, Learned[Any]] = field(default_factory=dict)
    rivals: tuple[RecordRule[Any, Any], ...] = ()
    chances: tuple[float, ...] = ()

    def options(self) -> list[Rival]:
        """Every rule that the learner thought of, its choice among them."""
        whole = zip((self.rule, *self.rivals), self.chances or _by_rank(len(self.rivals)), strict=True)
        options = [Rival(*pair) for pair in whole] if self.rivals or not self.fields else []
        for name, learned in self.fields.items():
            for rule, chance in zip((learned.rule, *learned.rivals), learned.odds(), strict=True):
                options.append(Rival(RecordRule(fields={name: rule}), chance))
        return options


def _by_rank(rivals: int) -> list[float]:
    """Chances for a learner that only ranks."""
    weights = [1 / (rank + 1) for rank in range(rivals + 1)]
    return [weight / sum(weights) for weight in weights]
