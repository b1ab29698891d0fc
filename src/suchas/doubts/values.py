"""Signs that a value is not what the labels of its field meant."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from suchas.drift.profile import traits_of

_LONGEST = 200
_BRACKETS = "()", "[]", "{}", "<>"


class Looks:
    """What a field's labelled values look like."""

    def __init__(self, values: Sequence[str]) -> None:
        values = [value[:_LONGEST] for value in dict.fromkeys(values)]
        self._values = set(values)
        self._outlines = set(map(outline_of, values))
        self._lengths = {len(value) for value in values} or {0}
        traits = list(map(_traits, values))
        self._usual = set.intersection(*traits) if traits else set()
        self._known = set().union(*traits)
        self._is_balanced = all(map(_is_balanced, values))
        self.signs = lru_cache(maxsize=None)(self._signs)

    def _signs(self, value: str) -> dict[str, float]:
        return {} if value in self._values else dict(self._departures(value[:_LONGEST]))

    def _departures(self, value: str) -> Iterator[tuple[str, float]]:
        if outline_of(value) not in self._outlines:
            yield "other outline", 1 / (len(self._outlines) or 1)
        traits = _traits(value)
        for trait in self._usual - traits:
            yield f"lacks {trait if len(trait) > 1 else 'symbol'}", 1
        for trait in traits - self._known:
            yield f"has new {trait if len(trait) > 1 else 'symbol'}", 1
        if len(value) > 2 * max(self._lengths) + 2:
            yield "much longer", 1
        elif 2 * len(value) < min(self._lengths):
            yield "much shorter", 1
        elif len(self._lengths) == 1 < len(self._values) and len(value) not in self._lengths:
            yield "other length", 1
        if self._is_balanced and not _is_balanced(value):
            yield "unbalanced", 1
        if value != value.strip() and all(known == known.strip() for known in self._values):
            yield "unbalanced", 1


def outline_of(text: str) -> str:
    """`12 May 2024` is `9 a 9`. Words in a row count as two."""
    outline = re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", " ".join(text[:_LONGEST].split())))
    return re.sub(r"a(?: a)+", "a a", re.sub(r"[a9]{3,}", "a9", outline))


def _traits(value: str) -> set[str]:
    return {trait for trait in traits_of(value) if " with " not in trait}


def _is_balanced(value: str) -> bool:
    return value.count('"') % 2 == 0 and all(
        value.count(pair[0]) == value.count(pair[1]) for pair in _BRACKETS
    )
