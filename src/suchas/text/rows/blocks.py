"""Blocks of lines, from one opening line to the next, and fields that are found in them by their labels."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat

from suchas.errors import SuchasError
from suchas.regex.checking import checked
from suchas.text.rows.matching import matches
from suchas.text.rows.template import Part, Stretch, Template, written

_GROUP = re.compile(r"(\\.|\[(?:\\.|[^\]\\])*\])|\((?!\?)")


class Blocks(Part, frozen=True, tag="blocks"):
    """A block ends before the next `opening`, or before the first line that starts with the regex `until`.

    What precedes a heading's first block is a block too, so that rows there are kept.
    """

    opening: Template
    until: str | None = None
    is_heading: bool = False

    def __post_init__(self) -> None:
        checked(self.until or "")

    @property
    def fields(self) -> tuple[str, ...]:
        return self.opening.fields

    @cached_property
    def _until(self) -> re.Pattern[str] | None:
        return None if self.until is None else checked(f"(?m)\\n(?:{self.until})")

    def stretches(self, text: str, start: int, end: int) -> Iterator[Stretch]:
        preamble = [Stretch(start, start, {})] if self.is_heading else []
        openings = [*preamble, *self.opening.stretches(text, start, end)]
        ends = self.ends(text, [opening.start for opening in openings], end)
        blocks = zip(openings, ends, strict=True)
        return (Stretch(first, last, cells) for (first, _, cells), last in blocks if first < last)

    def ends(self, text: str, starts: Sequence[int], end: int) -> list[int]:
        """Of the blocks that open at these places."""
        ends = [*starts[1:], end] if starts else []
        if self._until is None:
            return ends
        stops = map(self._until.search, repeat(text), starts, ends)
        return [stop.start() if stop else last for stop, last in zip(stops, ends, strict=True)]

    @property
    def skip(self) -> str:
        """A regex from the start of a block to as early a place in it as will do."""
        if self.until == "":
            return ".*?"
        ends = "|".join(filter(None, [written(self.opening.parts, lambda slot: None), self.until]))
        return rf"(?:.*\n(?!{ends}))*?.*?"

    def __str__(self) -> str:
        if self.until == "":
            return f"each line that fits {self.opening}"
        return f"each block from {self.opening}" + (f" until ^{self.until}" if self.until else "")


class Label(Part, frozen=True, tag="label"):
    """A field's value is the group of this regex, at its first match in the block."""

    pattern: str

    def __post_init__(self) -> None:
        if self.regex.groups != 1:
            raise SuchasError(f"The label {self.pattern} must have one group, for the value.")

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return checked(f"(?m){self.pattern}")

    def cell(self, text: str, start: int, end: int) -> tuple[int, int, str] | None:
        for _, (first, last), *_ in matches(self.regex, lambda: self.regex.pattern, text, start, end):
            return (first, last, text[first:last]) if first < last else None
        return None

    def named(self, name: str) -> str:
        return _GROUP.sub(lambda found: found[1] or f"(?P<{name}>", self.pattern)

    def __str__(self) -> str:
        return self.pattern
