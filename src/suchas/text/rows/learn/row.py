"""A labelled record, once its values are placed."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from suchas.spellings import Span
from suchas.text.rows.template import line_end, line_start


class Row(NamedTuple):
    """A record, or some of its fields: where each value stands in the text."""

    text: str
    cells: Mapping[str, Span]

    @property
    def start(self) -> int:
        """Of its first line."""
        return line_start(self.text, min(self.cells.values())[0])

    @property
    def end(self) -> int:
        return line_end(self.text, max(end for _, end in self.cells.values()))

    @property
    def lines(self) -> int:
        """On how many lines its values start."""
        return len({line_start(self.text, start) for start, _ in self.cells.values()})

    @property
    def content(self) -> str:
        return self.text[self.start : self.end]

    @property
    def gaps(self) -> dict[str, str]:
        """The text before each value, back to the previous one or the start of its line."""
        gaps, position = {}, self.start
        for name, (start, end) in sorted(self.cells.items(), key=lambda cell: cell[1]):
            gaps[name], position = self.text[position:start].rpartition("\n")[2], end
        return gaps

    def value(self, name: str) -> str | None:
        return self.text[slice(*self.cells[name])] if name in self.cells else None

    def only(self, names: Collection[str]) -> Row:
        return Row(self.text, {name: span for name, span in self.cells.items() if name in names})
