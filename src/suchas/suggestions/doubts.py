"""A reason to think that a rule is wrong somewhere, and how much it counts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum
from math import sqrt
from typing import NamedTuple

from suchas.matches import Match

_LONGEST_QUOTE = 40
_LEFT_ONCE_SETTLED = 0.1
_COMMONNESS_POWER = 0.75
_NORM = 3


class Cause(Enum):
    DISPUTED = "Rules that fit the labels disagree on {value} as {field}."
    MISSING = "No value of {field} was found here."
    UNUSUAL = "{value} is unlike any labelled {field}."
    OVERLOOKED = "A value of {field} may have been missed at {value}."
    NOVEL = "It has markup that no labelled document has."
    NAMED = "No value of {field} is labelled yet, and the markup here names it."
    UNCONFIRMED = "Confirm {value} as {field}."


class Kind(NamedTuple):
    """Doubts that are alike, so that labelling one settles them all."""

    field: str
    cause: Cause
    likeness: Hashable = None


class Doubt(NamedTuple):
    """`strength` is what the one document says for it."""

    kind: Kind
    strength: float
    place: Match | None = None

    def __str__(self) -> str:
        value = " ".join(self.place.value.split()) if self.place else ""
        quote = value if len(value) <= _LONGEST_QUOTE else f"{value[: _LONGEST_QUOTE - 1]}…"
        return self.kind.cause.value.format(field=self.kind.field, value=f"“{quote}”")


class Ledger:
    """What all the documents say of each kind of doubt."""

    def __init__(self) -> None:
        self.cleared: Counter[Kind] = Counter()
        """How often a field was there, or a cue stood inside a match: the times that they raised no doubt."""
        self.settled: Counter[Kind] = Counter()
        """In how many of the documents chosen so far."""
        self._raised: Counter[Kind] = Counter()
        self._documents_raising: Counter[Kind] = Counter()
        self._documents = 0

    def enter(self, doubts: Sequence[Doubt]) -> None:
        """One document's doubts."""
        self._raised.update(doubt.kind for doubt in doubts)
        self._documents_raising.update({doubt.kind for doubt in doubts})
        self._documents += 1

    def worth(self, doubts: Iterable[Doubt]) -> float:
        """Of one document. Doubts about several fields are worth more than as many about one.

        Of doubts with one cause, the weightiest counts most. A plain sum favours long and odd documents.
        """
        powers: defaultdict[tuple[str, Cause], float] = defaultdict(float)
        for doubt in doubts:
            powers[doubt.kind.field, doubt.kind.cause] += self.weight(doubt) ** _NORM
        by_field: defaultdict[str, float] = defaultdict(float)
        for (field, _), power in powers.items():
            by_field[field] += power ** (1 / _NORM)
        return sum(map(sqrt, by_field.values()))

    def weight(self, doubt: Doubt) -> float:
        return doubt.strength * self._importance(doubt.kind) * _LEFT_ONCE_SETTLED ** self.settled[doubt.kind]

    def _importance(self, kind: Kind) -> float:
        """A label mends the documents that share its doubt, so a doubt counts nearly by their share."""
        raising, cleared = self._documents_raising[kind], self.cleared[kind]
        commonness: float = (raising / self._documents) ** _COMMONNESS_POWER
        # A field that few documents have is not missed, and a cue that few matches hold is no cue.
        trust = (cleared + 0.1) / (cleared + self._raised[kind] + 1)
        match kind.cause:
            case Cause.MISSING:
                return commonness * trust
            case Cause.OVERLOOKED:
                return commonness * sqrt(trust)
            case Cause.NOVEL:
                return (raising - 1) / self._documents
            case Cause.NAMED:
                return 1
            case Cause.UNCONFIRMED:
                # Nearly every document has one, yet it should not outweigh a real doubt about a single one.
                return commonness / sqrt(self._documents)
        return commonness
