"""A close look at a few texts of a batch, and the lines that fit no layout."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from typing import Any

from suchas.drift.slips import Slips
from suchas.drift.unfit import Unfit
from suchas.inputs.batches import Batch, Documents, Lines, Passage
from suchas.matches import Match, singles
from suchas.records.engine import Engine
from suchas.text.rows.stream import required_words, unfit_lines

# A short run is one batch, and gets the closest look.
_TEXTS_AT_FIRST, _TEXTS_LATER = 400, 16
_CHARACTERS_A_TEXT = 150
_LINES_BETWEEN_LOOKS = 2**17
_LINES_SAMPLED = 16


def slips_in(engine: Engine, batch: Batch, texts: Documents) -> Slips:
    def named(number: int) -> tuple[str, object]:
        return texts.names[number], texts.documents[number]

    first_number = getattr(batch, "first_number", 0)
    return slips_among(engine, named, len(texts.names), first_number)


def slips_among(
    engine: Engine, named: Callable[[int], tuple[str, object]], size: int, first_number: int
) -> Slips:
    """Of `size` texts, each `named` with its source. They are lines of a file unless `first_number` is 0."""
    count = _TEXTS_AT_FIRST if first_number == 1 else _TEXTS_LATER
    if first_number > 1 and first_number % _LINES_BETWEEN_LOOKS > size:
        return Slips()

    def sample() -> Iterator[tuple[str, str, list[Match]]]:
        room = count * _CHARACTERS_A_TEXT
        for source, text in map(named, range(0, size, size // count + 1)):
            if room > 0 and isinstance(text, str):
                text = text[: text.find("\n", room) + 1 or None]
                room -= len(text)
                yield source, text, engine.matches(text)

    return Slips.of(engine.fields, sample())


def unfit_in(engine: Engine, batch: Batch, texts: Documents, columns: Sequence[Sequence[Any]]) -> Unfit:
    """`columns` has the values of the `texts`. A single line that has some is known to fit."""
    if not engine.is_of_rows:
        return Unfit()
    if isinstance(batch, Lines) and any(map(singles, columns)):
        read = range(len(texts.names))
        return unfit_among(engine, lambda n: (texts.names[n], str(texts.documents[n])), [], read)
    carried = getattr(batch, "carried", "")
    has_values = [False] if isinstance(batch, Passage) else map(any, zip(*columns, strict=True))
    lines: list[str] = []
    unfit: list[int] = []
    firsts = []
    for text, fits in zip(texts.documents, has_values, strict=True):
        firsts.append(number := len(lines))
        if not isinstance(text, str):
            continue
        if fits and "\n" not in text:
            lines.append(text)
            continue
        lines += text.removesuffix("\n").split("\n")
        position = 0
        for start, _ in unfit_lines(engine.rule, carried + text):
            if (start := start - len(carried)) >= 0:
                number, position = number + text.count("\n", position, start), start
                unfit.append(number)

    def named(number: int) -> tuple[str, str]:
        own = bisect_right(firsts, number) - 1
        line = number - firsts[own] + (batch.first_number if isinstance(batch, Passage) else 1)
        is_numbered = isinstance(batch, Passage) or "\n" in str(texts.documents[own])
        return texts.names[own] + f":{line}" * is_numbered, lines[number]

    return unfit_among(engine, named, unfit, list(filterfalse(set(unfit).__contains__, range(len(lines)))))


def unfit_among(
    engine: Engine, named: Callable[[int], tuple[str, str]], unfit: Sequence[int], read: Sequence[int]
) -> Unfit:
    """By the numbers of the lines that fit no layout, and of those that do."""
    sample, some_read = list(map(named, _spread(unfit))), (named(number)[1] for number in _spread(read))
    return Unfit.of(len(unfit), sample, len(read), some_read, required_words(engine.rule) if sample else ())


def _spread[Item](items: Sequence[Item]) -> Sequence[Item]:
    # An odd step does not fall in with lines that alternate.
    return items[:: len(items) // _LINES_SAMPLED | 1]
