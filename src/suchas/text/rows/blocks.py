"""Blocks of lines, from one opening line to the next, and fields that are found in them by their labels."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise

from suchas.errors import SuchasError
from suchas.regex.parser import checked
from suchas.text.rows.template import Part, Stretch, Template, line_end, written


class Blocks(Part, frozen=True, tag="blocks"):
    """A block ends before the next `opening`, or before the first line that starts with the regex `until`.

    What precedes a heading's first block is a block too, so that rows there are kept.
    """

    opening: Template
    until: str | None = None
    is_heading: bool = False

    def __post_init__(self) -> None:
        checked(self.until or "")

    @cached_property
    def _until(self) -> re.Pattern[str] | None:
        return None if self.until is None else checked(f"(?m)\\n(?:{self.until})")

    def stretches(self, text: str, start: int, end: int) -> Iterator[Stretch]:
        preamble = [Stretch(start, start, {})] if self.is_heading else []
        openings = chain(preamble, self.opening.stretches(text, start, end), [Stretch(end, end, {})])
        for opening, following in pairwise(openings):
            stop = self._until and self._until.search(text, line_end(text, opening.start), following.start)
            if opening.start < following.start:
                yield opening._replace(end=stop.start() if stop else following.start)

    def pattern_for(self, label: "Label") -> str:
        """One regex for the label's first match in each block."""
        opening = written(self.opening.parts, lambda slot: None)
        if self.until == "":
            return f"^(?={opening}).*?{label.pattern}"
        ends = "|".join(filter(None, [opening, self.until]))
        return rf"^(?={opening})(?:.*\n(?!{ends}))*?.*?{label.pattern}"

    def __str__(self) -> str:
        if self.until == "":
            return f"each line that fits {self.opening}"
        return f"each block from {self.opening}" + (f" until ^{self.until}" if self.until else "")


class Label(Part, frozen=True, tag="label"):
    """A field's value is the group of this regex, at its first match in the block."""

    pattern: str

    def __post_init__(self) -> None:
        if not self.regex.groups:
            raise SuchasError(f"The label {self.pattern} has no group for the value.")

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return checked(f"(?m){self.pattern}")

    def cell(self, text: str, start: int, end: int) -> tuple[int, int, str] | None:
        found = self.regex.search(text, start, end)
        return (*found.span(1), found[1]) if found and found[1] else None

    def __str__(self) -> str:
        return self.pattern
