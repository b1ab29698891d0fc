"""The lines of a run that fit no layout of a rule for rows: an exact count, and a sample."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from suchas.drift.slips import NAMED_DOCUMENTS

_LONGEST_SHOWN = 120
_MOST_OPENINGS = 200
_RUNS_OF_AN_OPENING = 6
_RUN = re.compile(r"(\d+)|([^\W\d_]+)|(\s+)|.")
# The share of all rows, and the number, from which lines that look like rows are too many to be strays.
_REAL_SHARE, _REAL_NUMBER = 0.01, 2


class Alike(NamedTuple):
    lines: float = 0
    sources: tuple[str, ...] = ()

    def plus(self, later: Alike) -> Alike:
        return Alike(self.lines + later.lines, (self.sources + later.sources)[:NAMED_DOCUMENTS])


class Unfit(msgspec.Struct, frozen=True):
    """`lines` fit no layout and `read` others did. An opening is the shape of a line's start, as `a 9 9:`."""

    lines: int = 0
    read: int = 0
    shown: tuple[tuple[str, str], ...] = ()
    """The first unfit lines, each with its source."""
    openings: dict[str, Alike] = {}
    read_openings: tuple[str, ...] = ()
    is_sampled: bool = False

    @classmethod
    def of(
        cls,
        lines: int,
        sample: Sequence[tuple[str, str]],
        read: int,
        some_read: Iterable[str],
        words: Sequence[str],
    ) -> Unfit:
        """From a `sample` of the unfit lines with their sources. A line like a row has one of any `words`."""
        openings: dict[str, Alike] = {}
        for source, line in sample:
            if any(word in line for word in words or [""]):
                opening = _opening(line)
                openings[opening] = openings.get(opening, Alike()).plus(Alike(lines / len(sample), (source,)))
        shown = tuple((source, line.rstrip()[:_LONGEST_SHOWN]) for source, line in sample[:NAMED_DOCUMENTS])
        # Any prose starts with words.
        telling = (opening for opening in map(_opening, some_read) if opening.strip("a "))
        return cls(lines, read, shown, openings, tuple(dict.fromkeys(telling)), lines > len(sample))

    def __add__(self, later: Unfit) -> Unfit:
        openings = dict(self.openings)
        for opening, alike in later.openings.items():
            if len(openings) < _MOST_OPENINGS or opening in (*openings, *self.read_openings):
                openings[opening] = openings.get(opening, Alike()).plus(alike)
        return Unfit(
            self.lines + later.lines,
            self.read + later.read,
            (self.shown + later.shown)[:NAMED_DOCUMENTS],
            openings,
            tuple(dict.fromkeys(self.read_openings + later.read_openings))[:_MOST_OPENINGS],
            self.is_sampled or later.is_sampled,
        )

    def like_rows(self) -> Alike | None:
        """Those that open as rows do, if they are a real share."""
        like = Alike()
        for opening, alike in self.openings.items():
            like = like.plus(alike) if opening in self.read_openings else like
        return like if like.lines >= max(_REAL_NUMBER, _REAL_SHARE * self.read) else None


def _opening(line: str) -> str:
    runs = zip(_RUN.finditer(line.strip()), range(_RUNS_OF_AN_OPENING), strict=False)
    return "".join("9a "[run.lastindex - 1] if run.lastindex else run[0] for run, _ in runs)
