"""From a text to pattern items: its tokens, and their shapes at several levels."""

import re
from enum import IntEnum
from functools import lru_cache

from suchas.regex.ast import (
    DIGIT,
    SPACE,
    WORD,
    Chars,
    literal,
)
from suchas.text.learn.characters import (
    LETTER,
    LOWER,
    UPPER,
    classes_of,
    join,
    script_of,
)
from suchas.text.learn.items import Items, run_of, tidy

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
