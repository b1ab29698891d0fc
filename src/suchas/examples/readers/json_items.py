"""The objects in a JSON file, whether they stand one to a line, spread over lines or in one array."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import msgspec

from suchas.errors import SuchasError
from suchas.examples.checks import completed
from suchas.examples.example import Example
from suchas.examples.readers.source import Source, say_left_out

Item = dict[str, Any]
# An item and its origin.
Entry = tuple[Item, str]
ItemsReader = Callable[[Sequence[Entry], Source], list[Example]]

_GAP = re.compile(r"[\s,]*")
# A number stays as it was written: 89.90 is found in a document where 89.9 is not. NaN is pandas's null.
_DECODER = json.JSONDecoder(parse_float=str, parse_constant=lambda name: None, strict=False)


def read_items(source: Source) -> Iterator[Entry]:
    text = source.text.rstrip()
    in_array = text.lstrip().startswith("[") and text.endswith("]")
    position, end = (text.index("[") + 1, len(text) - 1) if in_array else (0, len(text))
    line, counted, number = 1, 0, 0
    while (gap := _GAP.match(text, position)) and gap.end() < end:
        line += text.count("\n", counted, gap.end())
        counted, number = gap.end(), number + 1
        origin = f"{source.line(line)}, item {number}" if in_array else source.line(line)
        try:
            item, position = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise SuchasError(
                f"{origin}: This is not valid JSON ({error}). Check its quotes, commas and brackets, "
                "and write each backslash twice."
            ) from error
        if not isinstance(item, dict):
            raise SuchasError(
                f'{origin}: An example is an object, as in {{"text": "...", "fields": {{...}}}}.'
            )
        yield item, origin


def examples_of(
    entries: Iterable[Entry], source: Source, reader_for: Callable[[Item], ItemsReader]
) -> list[Example]:
    """A reader gets its items together, since only all of them show how an export is to be read."""
    runs = groupby(entries, lambda entry: reader_for(entry[0]))
    examples = [example for read, run in runs for example in read(list(run), source)]
    # Spans speak for the fields of their own file. A file that names none says that nothing at all is wanted.
    if not any(example.labelled_fields for example in examples):
        return examples
    return [example.changed(exhaustive=False) for example in completed(examples)]


def say_unlabelled(origins: Sequence[str]) -> None:
    say_left_out("examples that were rejected, skipped or never labelled", origins)


def shaped[Shape](item: object, shape: type[Shape]) -> Shape:
    """The item, checked against the form that it should have."""
    try:
        return msgspec.convert(item, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise SuchasError(f"{error}. Correct that entry.") from error
