"""What can be told about a pattern without running it. Each node is analysed once, from its children."""

from functools import lru_cache, reduce
from typing import NamedTuple

from suchas.regex.ast import (
    LINE_START,
    TEXT_START,
    WORDS,
    Capture,
    Chars,
    Choice,
    Concat,
    Look,
    Node,
    Repeat,
)
from suchas.regex.charset import EVERYTHING, NOTHING, CharSet, charset_of, union


class Properties(NamedTuple):
    """The sets may hold more than any match does, never less. What a lookaround sees is not consumed."""

    shortest: int = 0
    longest: int | None = 0
    """The most characters that a match consumes; None is no limit."""
    consumed: CharSet = NOTHING
    first: CharSet = NOTHING
    last: CharSet = NOTHING
    can_fail: bool = False
    loops: bool = False
    """Whether it repeats without limit, or repeats something of varying width."""
    required: tuple[CharSet, ...] = ()
    """Every match holds a character of each of these, or stands right behind one."""

    @property
    def can_be_empty(self) -> bool:
        return not self.shortest

    @property
    def fixed_width(self) -> int | None:
        return self.shortest if self.shortest == self.longest else None


@lru_cache(maxsize=2**15)
def properties_of(node: Node) -> Properties:
    match node:
        case Chars():
            held = charset_of(node)
            return Properties(1, 1, held, held, held, can_fail=True, required=(held,))
        case Concat(items):
            return reduce(_in_sequence, map(properties_of, items)) if items else Properties()
        case Choice(options):
            return _of_choice(list(map(properties_of, options)))
        case Repeat(item, low, high):
            return _of_repeat(properties_of(item), low, high)
        case Capture(item):
            return properties_of(item)
    return Properties(can_fail=True, required=_required_behind(node))


def outermost(node: Node, *, last: bool) -> CharSet:
    """What the first, or last, character that the node consumes can be. Anything, if it may consume none."""
    properties = properties_of(node)
    return EVERYTHING if properties.can_be_empty else properties.last if last else properties.first


def _in_sequence(one: Properties, other: Properties) -> Properties:
    return Properties(
        one.shortest + other.shortest,
        None if one.longest is None or other.longest is None else one.longest + other.longest,
        one.consumed | other.consumed,
        one.first if one.shortest else one.first | other.first,
        other.last if other.shortest else other.last | one.last,
        one.can_fail or other.can_fail,
        one.loops or other.loops,
        one.required + other.required,
    )


def _of_choice(options: list[Properties]) -> Properties:
    shortest, first = min(each.shortest for each in options), union(each.first for each in options)
    limits = [each.longest for each in options if each.longest is not None]
    return Properties(
        shortest,
        max(limits) if len(limits) == len(options) else None,
        union(each.consumed for each in options),
        first,
        union(each.last for each in options),
        all(each.can_fail for each in options),
        any(each.loops for each in options),
        (first,) if shortest else (),
    )


def _of_repeat(item: Properties, low: int, high: int | None) -> Properties:
    return Properties(
        item.shortest * low,
        None if item.longest is None or high is None else item.longest * high,
        item.consumed,
        item.first,
        item.last,
        item.can_fail and low > 0,
        high is None or item.loops or (high > 1 and item.fixed_width is None),
        item.required if low else (),
    )


def _required_behind(assertion: Node) -> tuple[CharSet, ...]:
    if assertion == LINE_START:
        return (CharSet.of("\n"),)
    if assertion == TEXT_START:
        return (NOTHING,)
    if word := WORDS.get(assertion):
        return (~charset_of(word),)
    if isinstance(assertion, Look) and assertion.behind and not assertion.negated:
        return properties_of(assertion.item).required
    if isinstance(assertion, Look) and assertion.behind and isinstance(assertion.item, Chars):
        return (~charset_of(assertion.item),)
    return ()
