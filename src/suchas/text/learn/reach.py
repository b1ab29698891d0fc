"""Which characters a pattern can consume, as masks."""

from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from suchas.regex.ast import (
    LINE_START,
    WORD,
    WORD_EDGE,
    Chars,
    Choice,
    Concat,
    Look,
    Node,
    Repeat,
    fixed_width,
)
from suchas.text.learn.characters import mask_of


class Reach(NamedTuple):
    anywhere: int = 0
    first: int = 0
    last: int = 0
    can_be_empty: bool = True
    can_fail: bool = False
    loops: bool = False
    required: tuple[int, ...] = ()
    """Every match holds a character of each of these, or stands right behind one."""


@lru_cache(maxsize=2**15)
def reach_of(node: Node) -> Reach:
    match node:
        case Chars():
            mask = mask_of(node)
            return Reach(mask, mask, mask, can_be_empty=False, can_fail=True, required=(mask,))
        case Repeat(item, low, high):
            inner = reach_of(item)
            inner = inner._replace(
                loops=high is None or inner.loops or (high > 1 and fixed_width(item) is None)
            )
            return inner if low else Reach(inner.anywhere, inner.first, inner.last, loops=inner.loops)
        case Concat(items):
            return reduce(_then, map(reach_of, items), Reach())
        case Choice(options):
            anywhere, first, last, empty, _, loops, _ = zip(*map(reach_of, options), strict=True)
            masks = [reduce(or_, masks) for masks in (anywhere, first, last)]
            return Reach(
                masks[0], masks[1], masks[2], any(empty), True, any(loops), (masks[1],) * (not any(empty))
            )
    return Reach(can_fail=True, required=_required_behind(node))


def _required_behind(assertion: Node) -> tuple[int, ...]:
    if assertion == LINE_START:
        return (mask_of(Chars(("\n",))),)
    if assertion == WORD_EDGE:
        return (mask_of(Chars(WORD.members, negated=True)),)
    if isinstance(assertion, Look) and assertion.behind and isinstance(chars := assertion.item, Chars):
        return (mask_of(Chars(chars.members, chars.negated != assertion.negated)),)
    return ()


def _then(one: Reach, other: Reach) -> Reach:
    return Reach(
        one.anywhere | other.anywhere,
        one.first | other.first * one.can_be_empty,
        other.last | one.last * other.can_be_empty,
        one.can_be_empty and other.can_be_empty,
        one.can_fail or other.can_fail,
        one.loops or other.loops,
        one.required + other.required,
    )
