"""A close look at a few texts of a batch, and the lines that fit no layout."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import add
from typing import TypeVar

from suchas.drift.slips import Slips
from suchas.drift.unfit import Unfit
from suchas.inputs.batches import Batch, Documents, Lines, Passage
from suchas.matches import Match
from suchas.records.engine import Engine
from suchas.text.rows.stream import is_of_rows, required_words, unfit_lines

Item = TypeVar("Item")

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


def unfit_in(engine: Engine, batch: Batch, texts: Documents) -> Unfit:
    if not is_of_rows(engine.rule):
        return Unfit()
    if isinstance(batch, Lines | Passage):
        carried = getattr(batch, "carried", "")
        return _unfit(engine, carried, batch.text, lambda line: f"{batch.source}:{batch.first_number + line}")

    def of_one(source: str, text: str) -> Unfit:
        return _unfit(engine, "", text, lambda line: f"{source}:{line + 1}" if "\n" in text else source)

    each = (of_one(source, text) for source, text in zip(*texts, strict=True) if isinstance(text, str))
    return reduce(add, each, Unfit())


def _unfit(engine: Engine, carried: str, text: str, source_of: Callable[[int], str]) -> Unfit:
    unfit, number, position = [], 0, 0
    for start, _ in unfit_lines(engine.rule, carried + text):
        if (start := start - len(carried)) >= 0:
            number, position = number + text.count("\n", position, start), start
            unfit.append(number)
    lines, skipped = text.split("\n"), set(unfit)
    read = [number for number in range(len(lines) - (not lines[-1])) if number not in skipped]
    return unfit_among(engine, lambda number: (source_of(number), lines[number]), unfit, read)


def unfit_among(
    engine: Engine, named: Callable[[int], tuple[str, str]], unfit: Sequence[int], read: Sequence[int]
) -> Unfit:
    """By the numbers of the lines that fit no layout, and of those that do."""
    sample, some_read = list(map(named, _spread(unfit))), (named(number)[1] for number in _spread(read))
    return Unfit.of(len(unfit), sample, len(read), some_read, required_words(engine.rule) if sample else ())


def _spread(items: Sequence[Item]) -> Sequence[Item]:
    # An odd step does not fall in with lines that alternate.
    return items[:: len(items) // _LINES_SAMPLED | 1]
