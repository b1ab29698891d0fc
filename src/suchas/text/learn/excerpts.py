"""The stretches of a very long text on which candidates are tried. The winner is checked on all of it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

LONG_EXAMPLES = 600_000
_MARGIN = 150
_LONGEST_LINE = 2000
_BACKGROUND_EXCERPTS = 100


class Place(NamedTuple):
    document: int
    start: int
    end: int


def excerpts_around(texts: Sequence[str], places: Iterable[Place]) -> list[Place]:
    """Those places and evenly spread others, in whole lines unless the lines are very long."""
    merged: list[Place] = []
    for document, start, end in sorted([*places, *_spread(texts)]):
        text, start, end = texts[document], max(0, start - _MARGIN), end + _MARGIN
        start = text.rfind("\n", start - _LONGEST_LINE, start) + 1 or start if start > _LONGEST_LINE else 0
        end = text.find("\n", end, end + _LONGEST_LINE) + 1 or min(end, len(text))
        if merged and merged[-1].document == document and start <= merged[-1].end:
            last = merged.pop()
            start, end = min(start, last.start), max(end, last.end)
        merged.append(Place(document, start, end))
    return merged


def _spread(texts: Sequence[str]) -> Iterator[Place]:
    step, offset = 1 + sum(map(len, texts)) // _BACKGROUND_EXCERPTS, 0
    for document, text in enumerate(texts):
        yield from (Place(document, at, at) for at in range(offset, len(text), step))
        offset = (offset - len(text)) % step
