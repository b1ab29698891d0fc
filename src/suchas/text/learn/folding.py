"""Stretches that repeat themselves, as repeated groups."""

import re

from suchas.regex.ast import (
    WORD,
    Chars,
    Concat,
    Repeat,
    literal,
)
from suchas.text.learn.items import Items, either, group, optional, run_of
from suchas.text.learn.shapes import Level, shape

_BRACKETED = re.compile(r"((?:\(\w+\))+|(?:\[\w+\])+)")


def folded(items: Items, start: int, size: int, exact: bool) -> Items:
    """The `size` items at `start`, and the copies that follow them, as one repeated group."""
    unit, end = items[start : start + size], start + size
    while items[end : end + size] == unit:
        end += size
    rounds = (end - start) // size
    low, high = (rounds, rounds) if exact else (1, None)
    if items[end : end + 1] == optional(unit) and not exact:
        end += 1
    return (*items[:start], Repeat(group(unit), low, high), *items[end:]) if high != 1 else items


def foldings(items: Items) -> list[Items]:
    """The sequence with each stretch that repeats itself folded, the last first."""
    return [
        folded(items, start, size, exact)
        for size in (2, 3, 4)
        for start in range(len(items) - 2 * size + 1)
        if items[start : start + size] == items[start + size : start + 2 * size]
        and items[max(start - size, 0) : start] != items[start : start + size]
        for exact in (True, False)
    ]


def cycle_of(items: Items) -> Items | None:
    r"""`(?:\d+[年月日])+` for a sequence of pairs that differ only in their second, a single character."""
    firsts, seconds = set(items[::2]), items[1::2]
    if len(items) % 2 or len(firsts) != 1 or not all(isinstance(item, Chars) for item in seconds):
        return None
    return (Repeat(Concat((*firsts, either(seconds))), 1, None),)


def with_brackets_folded(text: str, level: Level) -> Items:
    r"""The text's shape, with bracketed words such as `(a)(1)` as any number of them: `(?:\(\w+\))*`."""
    before, found, after = [*_BRACKETED.split(text, maxsplit=1), "", ""][:3]
    if not before or not found:
        return shape(text, level)
    unit = Concat((literal(found[0]), run_of(WORD), literal(found[-1])))
    return (*shape(before, level), Repeat(unit, 0, None), *shape(after, level))
