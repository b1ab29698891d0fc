"""Which characters a pattern's sets hold, as Python's `re` sees them. A set is an int, a bit a code point."""

import re
import string
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from operator import or_

from suchas.regex.ast import Chars, Concat, Edge, Look, Node, children_of, width_range
from suchas.regex.printer import SHORTHANDS


def span(first: int, last: int) -> int:
    return (1 << last + 1) - (1 << first)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


ALL = span(0, sys.maxunicode) & ~span(0xD800, 0xDFFF)
ASTRAL = span(0x10000, sys.maxunicode)
_READABLE = "xyz" + string.ascii_letters + "123 " + string.printable + "é٣²\xa0€"


@lru_cache(maxsize=256)
def code_points(chars: Chars) -> int:
    members = union(
        _shorthand(member) if member in SHORTHANDS else span(ord(member[0]), ord(member[-1]))
        for member in chars.members
    )
    return ALL & (~members if chars.negated else members)


@cache
def _shorthand(spelling: str) -> int:
    if spelling.isupper():
        return ALL & ~_shorthand(spelling.lower())
    return union(span(run.start(), run.end() - 1) for run in re.finditer(spelling + "+", _first_planes()))


@cache
def _first_planes() -> str:
    # The later planes hold no letter, number or space.
    return "".join(map(chr, range(0x40000)))


def ranges(points: int) -> Iterator[tuple[int, int]]:
    """The first and last code point of each run."""
    return ((run.start(), run.end() - 1) for run in re.finditer("1+", f"{points:b}"[::-1]))


def as_chars(points: int) -> Chars:
    """The set as plain ranges, negated where that takes fewer."""
    inside, outside = list(ranges(points)), list(ranges(ALL & ~points))
    negated = not inside or 0 < len(outside) < len(inside)
    runs = outside if negated else inside
    return Chars(tuple(chr(low) if low == high else f"{chr(low)}-{chr(high)}" for low, high in runs), negated)


def alphabet(sets: Iterable[Chars]) -> list[str]:
    """A character from each group that the sets can't tell apart: a readable one, where there is one."""
    groups = [ALL]
    for points in map(code_points, set(sets)):
        groups = [part for group in groups for part in (group & points, group & ~points) if part]
    samples = {
        next((each for each in _READABLE if group & 1 << ord(each)), chr((group & -group).bit_length() - 1))
        for group in groups
    }
    return sorted(samples, key=lambda each: ((_READABLE + each).index(each), each))


def outermost(node: Node, *, last: bool) -> int:
    """What the first, or last, character that the node consumes can be. Anything, if it may consume none."""
    return _outermost(node, last) if width_range(node)[0] else ALL


def _outermost(node: Node, last: bool) -> int:
    if isinstance(node, Chars):
        return code_points(node)
    if isinstance(node, Look | Edge):
        return 0
    points = 0
    for child in children_of(node)[:: -1 if last else 1]:
        points |= _outermost(child, last)
        if isinstance(node, Concat) and width_range(child)[0]:
            break
    return points
