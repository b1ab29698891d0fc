"""What speaks for a layout: how much the rows that it finds elsewhere look like the labelled ones."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from suchas.spellings import signature
from suchas.text.rows.cells import GAP, PLACEHOLDER
from suchas.text.rows.learn.row import Row
from suchas.text.rows.table import RULER, TOTAL
from suchas.text.rows.template import line_end

NO_ROW = -3.0
"""The weight of a line that is plainly no row, such as a total or a repeated header."""
UNLABELLED = -4.0
"""The weight of a line that would have been labelled if it were a row."""

SUMS = r"[\d.,\t ]+total\b\r?"
"""A line of numbers that ends with its name, as those of `wc` and `du` do."""

_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))
_SIGIL = re.compile(r"[-@#%]+(?=[^\W\d])")
_TRAIT_WEIGHTS = (0.35, 0.25, 0.25, 0.15)
_SIGNATURE_LENGTH = 48
_LIKE_ENOUGH = 0.8
_MAY_LACK = 0.5
_SHARE_OF_A_MARK = 0.08
_MOST_BY_MARKS = 0.4
_PADDED = 0.6
_IN_PART = 0.8
_DOUBTFUL = 0.3
_STRANGE = 0.35
_OF_ANOTHER_KIND = -0.5


class Line(NamedTuple):
    """A line that is no labelled row. `weight` is what speaks for its being a row, before it is parsed."""

    text: str
    start: int
    weight: float

    @property
    def content(self) -> str:
        return self.text[self.start : line_end(self.text, self.start)]


@dataclass(frozen=True)
class Evidence:
    """The labelled `rows`, and the other `lines` in the order of their texts."""

    rows: Sequence[Row]
    lines: Sequence[Line]
    filled: Collection[str] = ()
    """The lines that hold a labelled value of any field, also of those that the `rows` leave out."""

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        names = dict.fromkeys(name for row in self.rows for name in row.cells)
        return {name: Profile(row.value(name) for row in self.rows) for name in names}

    @cached_property
    def keywords(self) -> set[str]:
        """The words that stand before or between the values of every row, if each is one line."""
        if len(self.rows) < 2 or any("\n" in row.content for row in self.rows):
            return set()
        return set.intersection(
            *(
                {word for gap in row.gaps.values() for word in gap.split() if word.isalpha()}
                for row in self.rows
            )
        )

    def gain(
        self, line: Line, values: Mapping[str, str | None], may_lack: bool = False, marks: int = 0
    ) -> float:
        """Above 0 if reading the line as a row of these values is more likely right than wrong.

        `marks` counts the labels and punctuation that the line had to have, which speak for it too.
        """
        likeness, strangers = 0.0, []
        for name, profile in self.profiles.items():
            value = values.get(name)
            likeness += (own := profile[value] if value else _MAY_LACK if may_lack else profile[None])
            if own < _STRANGE:
                strangers.append(value)
        if any(strangers) and (self._opens_oddly(line) or (strangers[1:] and self._lacks_keywords(line))):
            # A log's other messages may have as many words, which mean other things.
            return _OF_ANOTHER_KIND + min(line.weight + 1, 0)
        gain = line.weight + min(likeness / len(self.profiles), _LIKE_ENOUGH)
        # Three rows show little of what a row can be, so a doubtful line speaks neither for nor against.
        gain = gain if gain > 0 else min(0, gain + _DOUBTFUL)
        share = min(marks * _SHARE_OF_A_MARK, _MOST_BY_MARKS)
        gain += share * (_LIKE_ENOUGH - gain) if line.weight > -1 and gain < _LIKE_ENOUGH else 0
        gain -= _PADDED * any(value[-1] == " " for value in values.values() if value)
        return gain * _IN_PART if gain > 0 and not may_lack and self.lacks(values) else gain

    def _opens_oddly(self, line: Line) -> bool:
        """With a bracket, as no line of a row does."""
        first = line.text[line.start : line.start + 1]
        return first in ("[", "(", "<") and not any(f"\n{first}" in f"\n{row.content}" for row in self.rows)

    def _lacks_keywords(self, line: Line) -> bool:
        return 2 * len(self.keywords.difference(line.content.split())) > len(self.keywords)

    def lacks(self, values: Mapping[str, str | None]) -> bool:
        """Whether a field is missing that every labelled row has."""
        return not all(map(values.get, self._in_all))

    @cached_property
    def _in_all(self) -> list[str]:
        return [name for name in self.profiles if all(name in row.cells for row in self.rows)]


class Profile(dict[str | None, float]):
    """How like a field's labelled values each value is, from -1 to 1. It fills itself as it is asked."""

    def __init__(self, values: Iterable[str | None]) -> None:
        labelled = list(values)
        self[None] = _MAY_LACK if None in labelled else -0.2
        known = [value for value in labelled if value]
        self._seen = [set(traits) for traits in zip(*map(_traits, known), strict=True)]
        self._trust = len(set(known)) / (len(set(known)) + 1)
        self._is_tidy = all(map(_is_tidy, known))
        self._sigil = sigil_of(known)

    def __missing__(self, value: str) -> float:
        likeness = 0.0
        for trait, seen, weight in zip(_traits(value), self._seen, _TRAIT_WEIGHTS, strict=True):
            # Where the examples differ in a trait, one more difference says little.
            likeness += weight if trait in seen else -weight * self._trust if len(seen) == 1 else 0
        lacks_the_sigil = bool(self._sigil) and not re.match(self._sigil + r"\w", value)
        likeness -= lacks_the_sigil or (self._is_tidy and not _is_tidy(value))
        self[value] = max(likeness, _MAY_LACK) if PLACEHOLDER.fullmatch(value) else likeness
        return self[value]


@lru_cache(maxsize=20_000)
def _traits(value: str) -> tuple[object, ...]:
    shape = signature(value[:200].partition("\n")[0])
    kinds = set(shape)
    first = "A" if value[0].isupper() else shape[0]
    # The number of words says more of a date than of a phrase.
    spaces = min(shape.count(" "), 5 if "9" in kinds else 2)
    return ("9" in kinds, "a" in kinds), first, frozenset(kinds - {"9", "a", " "}), spaces


def _is_tidy(value: str) -> bool:
    """A value that was cut at the wrong place tends to hold brackets or half of them, or a column's gap."""
    value = value.partition("\n")[0].rstrip("\r")
    is_paired = all((opening in value) == (closing in value) for opening, closing in _BRACKETS)
    is_paired = is_paired and not re.search(r"^[^\w\s] | [^\w\s]$|\t|^[(\[]\S*[)\]]$", value)
    return (
        is_paired
        and value == value.strip()
        and (len(value) > 60 or not GAP.search(value))
        and value.count('"') != 1
    )


def sigil_of(values: Sequence[str]) -> str:
    """The mark that all these words open with, such as the `--` of options. A number's sign is none."""
    sigils = {found[0] if (found := _SIGIL.match(value)) else "" for value in values}
    return sigils.pop() if len(sigils) == 1 and len(set(values)) > 1 else ""


class Kinship:
    """Weighs a line by whether it starts more like the labelled rows or like the lines that are none."""

    def __init__(self, rows: Iterable[str], others: Iterable[str]) -> None:
        rows, others = list(rows), list(others)
        self._rows = list(dict.fromkeys(map(_opening, rows)))[:20]
        self._others = [shape for shape in dict.fromkeys(map(_opening, others)) if shape not in self._rows][
            :30
        ]
        self._repeated = {" ".join(line.split()) for line in others}
        self._has_totals = any(map(is_a_total, rows))
        self._has_comments = any(row.startswith("#") for row in rows)
        self._weights: dict[str, float] = {}

    def weight(self, line: str) -> float:
        is_total = not self._has_totals and is_a_total(line)
        is_comment = line.startswith("#") and not self._has_comments
        if is_total or is_comment or " ".join(line.split()) in self._repeated or RULER.fullmatch(line):
            return NO_ROW
        shape = _opening(line)
        if shape not in self._weights:
            like, unlike = (
                max((ratio(shape, s) for s in shapes), default=0) / 100
                for shapes in (self._rows, self._others)
            )
            self._weights[shape] = like - 0.9 - 2 * max(0, unlike - like)
        return self._weights[shape]


def is_a_total(line: str) -> bool:
    return bool(TOTAL.match(line) or re.fullmatch(SUMS, line))


@lru_cache(maxsize=4000)
def _opening(line: str) -> str:
    return signature(line[: 4 * _SIGNATURE_LENGTH].rstrip())[: _SIGNATURE_LENGTH // 2]
