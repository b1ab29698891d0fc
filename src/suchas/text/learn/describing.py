"""Patterns that fit several texts at once."""

import re
from collections.abc import Sequence

from suchas.regex.ast import (
    SPACE,
    WORD,
    Concat,
    Repeat,
    literal,
)
from suchas.text.learn.characters import (
    HEX,
    classes_of,
    set_of,
)
from suchas.text.learn.items import Items, either, optional, run_of
from suchas.text.learn.shapes import Level, shape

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
