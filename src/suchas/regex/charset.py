r"""Sets of characters, with exact set arithmetic. `Chars` is how a set is spelt; `CharSet` is what it holds.

Unicode is only looked at when a shorthand such as `\w` is first needed, which takes a few milliseconds.
"""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import zip_longest
from operator import or_

import msgspec

from suchas.regex.ast import MARKS, SHORTHANDS, Chars

Range = tuple[int, int]
"""A first and a last code point."""

_ASCII_SIZE = 0x80
_BEYOND_ASCII = chr(_ASCII_SIZE)
_FEW_BOUNDS = 24
# Planes from here on hold no letter, number or space.
_PLANES_WITH_LETTERS = 4
# From here on there are only emoji and ideographs.
_END_OF_SCRIPTS = 0x1F000


class CharSet(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    """An interval set. Most sets differ only within ASCII, so that part is kept apart, for speed."""

    ascii: int = 0
    """A bit for each ASCII character."""
    bounds: str = ""
    """Beyond ASCII: the characters at which a range starts, and stops, by turns. A string hashes quickly."""

    @classmethod
    def of(cls, characters: Iterable[str]) -> CharSet:
        return cls.of_ranges((code, code) for code in map(ord, characters))

    @classmethod
    def of_ranges(cls, ranges: Iterable[Range]) -> CharSet:
        bits, bounds = 0, list[int]()
        for first, last in sorted(ranges):
            if first < _ASCII_SIZE:
                bits |= (1 << min(last + 1, _ASCII_SIZE)) - (1 << first)
            if bounds and first <= bounds[-1]:
                bounds[-1] = max(bounds[-1], last + 1)
            elif last >= _ASCII_SIZE:
                bounds += max(first, _ASCII_SIZE), last + 1
        return cls(bits, "".join(chr(bound) for bound in bounds if bound <= sys.maxunicode))

    def ranges(self) -> Iterator[Range]:
        """In order, each as long as it can be."""
        bounds = [end for run in re.finditer("1+", f"{self.ascii:b}"[::-1]) for end in run.span()]
        beyond = [*map(ord, self.bounds), sys.maxunicode + 1]
        bounds = bounds[:-1] + beyond[1:] if bounds[-1:] == beyond[:1] else bounds + beyond
        return ((start, stop - 1) for start, stop in zip(bounds[::2], bounds[1::2], strict=False))

    def coarse(self) -> CharSet:
        """The set itself, or a larger one with few ranges, which `re` compiles and tests quickly."""
        return self if len(self.bounds) <= _FEW_BOUNDS else CharSet(self.ascii, _BEYOND_ASCII)

    def overlaps(self, other: CharSet) -> bool:
        return bool(self.ascii & other.ascii or _intersection(self.bounds, other.bounds))

    def __contains__(self, character: str) -> bool:
        code = ord(character)
        return bool(
            self.ascii >> code & 1 if code < _ASCII_SIZE else bisect_right(self.bounds, character) % 2
        )

    def __bool__(self) -> bool:
        return bool(self.ascii or self.bounds)

    def __or__(self, other: CharSet) -> CharSet:
        if self is NOTHING or other is NOTHING or self is other:
            return other if self is NOTHING else self
        return CharSet(self.ascii | other.ascii, _union(self.bounds, other.bounds))

    def __and__(self, other: CharSet) -> CharSet:
        return CharSet(self.ascii & other.ascii, _intersection(self.bounds, other.bounds))

    def __sub__(self, other: CharSet) -> CharSet:
        return CharSet(self.ascii & ~other.ascii, _intersection(self.bounds, _complement(other.bounds)))

    def __invert__(self) -> CharSet:
        return CharSet(self.ascii ^ ASCII.ascii, _complement(self.bounds))

    def __le__(self, other: CharSet) -> bool:
        return not self - other


def _complement(bounds: str) -> str:
    return bounds[1:] if bounds.startswith(_BEYOND_ASCII) else _BEYOND_ASCII + bounds


@lru_cache(maxsize=2**12)
def _intersection(one: str, other: str) -> str:
    """For each range of the shorter, the slice of the longer that lies in it."""
    if one == other:
        return one
    short, long = sorted((one, other), key=len)
    parts: list[str] = []
    for start, stop in zip_longest(short[::2], short[1::2], fillvalue=""):
        first, last = bisect_right(long, start), bisect_left(long, stop) if stop else len(long)
        parts += start if first % 2 else "", long[first:last], stop if last % 2 else ""
    return "".join(parts)


@lru_cache(maxsize=2**12)
def _union(one: str, other: str) -> str:
    return _complement(_intersection(_complement(one), _complement(other)))


NOTHING = CharSet()
ASCII = CharSet.of_ranges([(0, _ASCII_SIZE - 1)])
EVERYTHING = ~NOTHING
ASTRAL = CharSet.of_ranges([(0x10000, sys.maxunicode)])
SURROGATES = CharSet.of_ranges([(0xD800, 0xDFFF)])


def union(sets: Iterable[CharSet]) -> CharSet:
    return reduce(or_, sets, NOTHING)


@lru_cache(maxsize=2**14)
def charset_of(chars: Chars) -> CharSet:
    """What the set holds, as Python's `re` sees it."""
    listed = CharSet.of_ranges((ord(m[0]), ord(m[-1])) for m in chars.members if m not in SHORTHANDS)
    held = union(_shorthand(member) for member in chars.members if member in SHORTHANDS) | listed
    return ~held if chars.negated else held


@cache
def _shorthand(spelling: str) -> CharSet:
    if spelling.isupper():
        return ~_shorthand(spelling.lower())
    if spelling == r"\i":
        return charset_of(Chars((r"\w", *MARKS)))
    runs = re.finditer(f"{spelling}{spelling}*", _first_planes())
    return CharSet.of_ranges((run.start(), run.end() - 1) for run in runs)


@cache
def cased_characters() -> str:
    """All that `re.IGNORECASE` can bear on."""
    blocks = (_first_planes()[start : start + 256] for start in range(0, _END_OF_SCRIPTS, 256))
    return "".join(block for block in blocks if block.lower() != block.upper())


@cache
def _first_planes() -> str:
    """Their characters in order. Decoding them is ten times as fast as `chr`."""
    plane = bytearray(4 * 0x10000)
    plane[0::4] = bytes(range(256)) * 256
    plane[1::4] = b"".join(bytes([byte]) * 256 for byte in range(256))
    planes = plane * _PLANES_WITH_LETTERS
    planes[2::4] = b"".join(bytes([number]) * 0x10000 for number in range(_PLANES_WITH_LETTERS))
    planes[4 * 0xD800 : 4 * 0xE000] = "!".encode("utf-32-le") * 0x800  # Surrogates can't be decoded.
    return planes.decode("utf-32-le")


def as_chars(charset: CharSet) -> Chars:
    """The set as plain ranges, negated where that takes fewer."""
    inside, outside = list(charset.ranges()), list((~charset).ranges())
    negated = not inside or 0 < len(outside) < len(inside)
    runs = outside if negated else inside
    return Chars(tuple(chr(low) if low == high else f"{chr(low)}-{chr(high)}" for low, high in runs), negated)


def partition(sets: Iterable[CharSet]) -> list[CharSet]:
    """All characters, in groups that the sets can't tell apart."""
    groups = [EVERYTHING]
    for charset in dict.fromkeys(sets):
        groups = [part for group in groups for part in (group & charset, group - charset) if part]
    return groups
