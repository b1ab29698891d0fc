"""From texts to pattern items: tokens, their shapes at several levels, and shapes that fit several texts."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from suchas.regex.ast import (
    DIGIT,
    SPACE,
    WORD,
    Chars,
    Concat,
    Repeat,
    literal,
)
from suchas.text.learn.classes import (
    HEX,
    LETTER,
    LOWER,
    UPPER,
    classes_of,
    join,
    script_of,
    set_of,
)
from suchas.text.learn.items import Items, either, group, optional, run_of, tidy

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ffぁ-ー一-鿿"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0de3"
TOKEN = re.compile(rf"\d+|\s+|(?:[^\W\d_{_UNSPACED}]|(?!\d)[{_MARKS}])+|.", re.DOTALL)


class Level(IntEnum):
    """How far a token's shape is from the token. Numbers are never literal."""

    WORDS_KEPT = 0
    COUNTED = 1
    CLASSES = 2
    LOOSE = 3


@lru_cache(maxsize=2**14)
def token_shape(token: str, level: Level) -> Items:
    first = token[0]
    if first.isdecimal():
        return (run_of(DIGIT, len(token), len(token)) if level == Level.COUNTED else run_of(DIGIT),)
    if first.isspace():
        # Any other white space is `\s+`, so that LF and CRLF read alike.
        return (
            literal(token) if token in (" ", "\t") else run_of(SPACE if token.strip(" ") else Chars((" ",))),
        )
    if level == Level.WORDS_KEPT or not (first.isalnum() or script_of(first)):
        return (literal(token),)
    if script_of(first) and len(token) == 1 and level == Level.COUNTED:
        return (literal(token),)
    chars = classes_of(token)
    if level == Level.LOOSE:
        return (run_of(join(chars, WORD)),)
    if chars == LETTER and token.istitle():
        return UPPER, run_of(LOWER)
    return (chars if len(token) == 1 and level == Level.COUNTED else run_of(chars),)


@lru_cache(maxsize=2**14)
def shape(text: str, level: Level) -> Items:
    items = [item for token in TOKEN.findall(text) for item in token_shape(token, level)]
    if level == Level.LOOSE:
        items = [
            run_of(WORD) if item == run_of(DIGIT) and run_of(WORD) in items[max(n - 1, 0) : n + 2] else item
            for n, item in enumerate(items)
        ]
    return tidy(items)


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


_LONG_ENOUGH_TO_TELL = 6
_CHAIN = re.compile(r"\w+(?:[^\w\s]\w+)+")
_HEXADECIMAL = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]+")


def descriptions(texts: Sequence[str]) -> list[Items]:
    """Close-fitting patterns for all of the texts."""
    distinct = sorted(set(texts) - {""})
    if not distinct:
        return [()]
    lengths = [len(text) for text in distinct]
    chars = classes_of("".join(distinct))
    found: list[Items] = [(run_of(chars),)]
    if max(lengths) - min(lengths) <= 2 and chars != SPACE:
        found.append((run_of(chars, min(lengths), max(lengths)),))
    if min(lengths) >= _LONG_ENOUGH_TO_TELL:
        head, tail = (classes_of("".join(text[end] for text in distinct)) for end in (0, -1))
        least = min(lengths) * 3 // 4
        found += [(run_of(chars, least),), (head, run_of(chars, least - 2), tail)]
    if all(map(_CHAIN.fullmatch, distinct)):
        link = Concat((set_of(re.findall(r"\W", "".join(distinct))), run_of(WORD)))
        heads = {shape(re.split(r"\W", text)[0], Level.WORDS_KEPT) for text in distinct}
        found.append((*(heads.pop() if len(heads) == 1 else (run_of(WORD),)), Repeat(link, 1, None)))
    if all(map(_HEXADECIMAL.fullmatch, distinct)):
        found += [(run_of(HEX),), (run_of(HEX, min(lengths), max(lengths)),)]
    if len(distinct) <= 4 and all(text.isalpha() for text in distinct):
        found.append((either(map(literal, distinct)),))
    if max(lengths) == 1 and chars != SPACE:
        found.append((set_of(distinct),))
    for level in Level:
        if len(shapes := {shape(text, level) for text in distinct}) == 1:
            found += shapes
    return [optional(items) for items in found] if "" in texts else found
