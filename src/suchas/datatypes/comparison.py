"""Typed fields in the terms of the one comparer, which sets texts beside labels."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from suchas.comparison import Mistake, Score
from suchas.datatypes.flags import Flag
from suchas.datatypes.notation import AmbiguityError, ConversionError, Notation
from suchas.matches import Match

_CONTEXT = 40


def as_labelled(
    matches: Iterable[Match], notation: Notation, meanings: Mapping[str, frozenset[Any]]
) -> Iterator[Match]:
    """A match is right if it gives the value that a label says, however it spells that, and only then."""
    spellings = {value: text for text, values in meanings.items() for value in values}
    for match in matches:
        try:
            value = notation.convert(match.value)
        except AmbiguityError:
            # It has a doubt of its own, and the rule is not at fault.
            yield match
            continue
        except ConversionError:
            yield replace(match, value=f"{match.value} (does not convert)")
            continue
        if match.value not in meanings:
            yield replace(match, value=spellings.get(value, match.value))
        else:
            is_right = value in meanings[match.value]
            yield match if is_right else replace(match, value=f"{match.value} (read as {value})")


def compare_flag(field: str, flag: Flag, text: str, is_yes: bool, origin: str) -> tuple[Score, list[Mistake]]:
    """The counts are of yeses."""
    span = next(flag.rule.spans(text), None)
    if bool(span) == is_yes:
        return Score(right=int(is_yes)), []
    if span is None:
        return Score(missed=1), [Mistake("missed", field, "yes", origin)]
    start, end = span
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return Score(extra=1), [Mistake("extra", field, text[start:end], origin, before=before, after=after)]
