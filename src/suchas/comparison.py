"""The one comparer: what a rule extracted, set beside what the examples label.

A value that is listed n times must be taken n times. Where the rule takes it more often still, the further
matches are `repeats`: neither right nor wrong, since the label did not say which of its places was meant.
Everything here takes time linear in the number of values.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec

from suchas.matches import Match
from suchas.spellings import plain

if TYPE_CHECKING:
    from suchas.labels import Labels, Value


class Score(msgspec.Struct, frozen=True):
    """Counts of values. With nothing to get wrong, a measure is 1."""

    right: int = 0
    extra: int = 0
    missed: int = 0

    @property
    def precision(self) -> float:
        return self.right / (self.right + self.extra) if self.right + self.extra else float(not self.missed)

    @property
    def recall(self) -> float:
        return self.right / (self.right + self.missed) if self.right + self.missed else 1.0

    @property
    def f1(self) -> float:
        errors = self.extra + self.missed
        return 2 * self.right / (2 * self.right + errors) if errors else 1.0

    def as_dict(self) -> dict[str, float]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            **msgspec.structs.asdict(self),
        }

    def __add__(self, other: Score) -> Score:
        return Score(self.right + other.right, self.extra + other.extra, self.missed + other.missed)


class Mistake(msgspec.Struct, frozen=True):
    """A labelled value that the rule missed, or an extra one that it took, with the text around it."""

    kind: Literal["missed", "extra"]
    field: str
    value: str
    origin: str
    start: int | None = None
    xpath: str | None = None
    before: str = ""
    after: str = ""


class Comparison(NamedTuple):
    right: list[tuple[Value, Match]]
    missed: list[Value]
    extra: list[Match]
    repeats: list[Match]
    unlabelled: list[Match]
    """What else the rule takes, where the labels are partial."""

    @property
    def score(self) -> Score:
        return Score(len(self.right), len(self.extra), len(self.missed))

    def given_right_rows(self) -> Comparison:
        """Rows repeat their heading, which the rule takes once. If they are all there, none is missed."""
        taken = {value for value, _ in self.right}
        return self._replace(missed=[value for value in self.missed if value not in taken])


def compare(labels: Labels, matches: Iterable[Match]) -> Comparison:
    """One field in one document. A pin on a match's place outweighs a label without one."""
    wanted, unwanted = _Filed(labels.wanted, labels), _Filed(labels.unwanted, labels)
    has_paths = any(value.xpath is not None for value in (*labels.wanted, *labels.unwanted))
    found = Comparison([], [], [], [], [])
    for match in matches:
        pins, anywhere = list(_pin_keys(match, has_paths)), [_loose_key(match.value)]
        if value := wanted.take(pins):
            found.right.append((value, match))
        elif unwanted.has(pins + anywhere):
            found.extra.append(match)
        elif value := wanted.take(anywhere):
            found.right.append((value, match))
        elif labels.partial:
            found.unlabelled.append(match)
        else:
            (found.repeats if wanted.has(anywhere) else found.extra).append(match)
    found.missed.extend(wanted.untaken.values())
    return found


def compare_rows(
    records: Sequence[Mapping[str, Value | None]], rows: Iterable[Mapping[str, Sequence[str]]], partial: bool
) -> Score:
    """Whole rows of one document, in the fields that its records name. A list counts by its first value."""
    fields = list(dict.fromkeys(field for record in records for field in record))
    wanted = Counter(
        tuple((value := record.get(field)) and _loose_key(value.text) for field in fields)
        for record in records
    )
    found = Counter(tuple(_loose_key(row[f][0]) if row.get(f) else None for f in fields) for row in rows)
    del found[(None,) * len(fields)]
    return Score(
        (wanted & found).total(), 0 if partial else (found - wanted).total(), (wanted - found).total()
    )


class _Filed:
    """Labels under each key that a match of theirs could have."""

    def __init__(self, values: Sequence[Value], labels: Labels) -> None:
        self.untaken = dict(enumerate(values))
        self._numbers: dict[Hashable, list[int]] = defaultdict(list)
        for number, value in reversed(self.untaken.items()):
            for key in _label_keys(value, labels):
                self._numbers[key].append(number)

    def has(self, keys: Iterable[Hashable]) -> bool:
        return any(key in self._numbers for key in keys)

    def take(self, keys: Iterable[Hashable]) -> Value | None:
        for key in keys:
            while self._numbers.get(key):
                if value := self.untaken.pop(self._numbers[key].pop(), None):
                    return value
        return None


def _label_keys(value: Value, labels: Labels) -> Iterator[Hashable]:
    if value.xpath is None:
        yield _loose_key(value.text) if value.start is None else (value.text, value.start)
    elif value.start is not None:
        offsets = labels.offsets.get(value, {value.xpath: value.start})
        yield from ((_loose_key(value.text), path, offset) for path, offset in offsets.items())
    else:
        text = _loose_key(value.text)
        for own, *outer in map(_outwards, labels.paths.get(value.xpath, [value.xpath])):
            yield text, "at", own
            yield from ((text, "below", path) for path in outer)


def _pin_keys(match: Match, has_paths: bool) -> Iterator[Hashable]:
    """A pin names a match of its value that lies at, inside or around the pinned node."""
    if match.start is not None:
        yield match.value, match.start
    elif has_paths:
        text, paths = _loose_key(match.value), _outwards(match.xpath or "")
        yield text, match.xpath, match.offset
        yield from ((text, "at", path) for path in paths)
        yield text, "below", paths[0]


def _outwards(xpath: str) -> list[str]:
    """The node's path and those of its ancestors. An attribute stands for its element."""
    paths = [xpath.partition("/@")[0]]
    while outer := paths[-1].rpartition("/")[0]:
        paths.append(outer)
    return paths


def _loose_key(text: str) -> str:
    """Equal for all spellings of a value, but a stray space or CR at either end makes another value."""
    return plain(text) if text == text.strip() else text
