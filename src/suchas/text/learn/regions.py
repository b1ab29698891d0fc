"""The parts of a long text that every candidate is tried on.

They surround the wanted values. Each champion is checked on all of the text, and the places where it goes
wrong become regions too. So the cost of a candidate follows the labels, and not the length of the text.
"""

from collections.abc import Iterable

import numpy as np

from suchas.regex.matcher import Ints
from suchas.spellings import Span

_SCANNED_WHOLE = 4000
_MARGIN = 100


class Regions:
    def __init__(self, text: str) -> None:
        self._text = text
        self._wanted: list[Span] = []
        self._trouble: list[Span] = []
        self.whole: Ints = np.array([[1, len(text)]], np.int32)
        self.chosen = self.whole

    def surround(self, wanted: Iterable[Span]) -> None:
        self._wanted = list(wanted)
        self._choose()

    def add_trouble(self, strays: Iterable[Span]) -> bool:
        """Whether that made the regions grow."""
        size = np.diff(self.chosen).sum()
        self._trouble += [(start, end) for start, end in strays]
        self._choose()
        return bool(np.diff(self.chosen).sum() > size)

    def _choose(self) -> None:
        if len(self._text) <= _SCANNED_WHOLE:
            return
        merged: list[list[int]] = []
        for start, end in sorted(self._wanted + self._trouble):
            opening = self._opening(start)
            if merged and opening <= merged[-1][1]:
                merged[-1][1] = max(merged[-1][1], end)
            else:
                merged.append([opening, end])
        self.chosen = np.array(merged, np.int32).reshape(-1, 2)

    def _opening(self, start: int) -> int:
        """A line's start, or else a word's, so that a region starts no match that the text would not."""
        earliest = max(start - _MARGIN, 0)
        line_break = self._text.rfind("\n", max(earliest - 3 * _MARGIN, 0), earliest + 1)
        return line_break + 1 or self._text.find(" ", earliest, start) + 1 or earliest
