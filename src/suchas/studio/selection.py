"""The documents and rows that a filter leaves.

The documents are fixed when the filter is chosen, so that none vanishes while the user labels it.
"""

from bisect import bisect_right
from collections.abc import Collection as Set
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal

import msgspec

from suchas.studio.census import Census, Result, Row
from suchas.studio.collection import Collection


class Filter(msgspec.Struct, frozen=True):
    """`text` is the value, or what is searched for."""

    kind: Literal[
        "all", "missing", "several", "gaps", "doubted", "gained", "lost", "altered", "value", "search"
    ]
    field: str = ""
    text: str = ""


class Selection:
    def __init__(self, filter: Filter, documents: Sequence[int]) -> None:
        self.filter = filter
        self.documents = documents
        self._row_starts: tuple[object, list[int]] = None, []

    @classmethod
    def of(
        cls, filter: Filter, collection: Collection, census: Census | None, doubted: Set[int]
    ) -> Selection:
        numbers = range(len(collection))
        results = census.results if census else [Result()] * len(collection)
        field, folded = filter.field, filter.text.casefold()
        match filter.kind:
            case "all":
                return cls(filter, numbers)
            case "doubted":
                chosen = sorted(doubted)
            case "search":
                chosen = [n for n in numbers if collection.shows(n, folded) or _has(results[n].rows, folded)]
            case "missing":
                chosen = [n for n in numbers if not results[n].values(field)]
            case "several":
                chosen = [n for n in numbers if len(results[n].values(field)) > 1]
            case "gaps":
                chosen = [n for n in numbers if results[n].values(field) and _rows_of(results[n], filter)]
            case "value":
                chosen = [n for n in numbers if filter.text in results[n].values(field)]
            case _:
                chosen = [n for n, shift in (census.shifts(field) if census else ()) if shift == filter.kind]
        return cls(filter, chosen)

    def row_count(self, census: Census) -> int:
        return self._starts(census)[-1]

    def rows(self, census: Census, first: int = 0) -> Iterator[tuple[int, Result, Row]]:
        """Each row from the `first` on, with its document's number and result."""
        starts = self._starts(census)
        for at in range(bisect_right(starts, first) - 1, len(self.documents)):
            number = self.documents[at]
            result = census.results[number]
            rows = _rows_of(result, self.filter)[max(first - starts[at], 0) :]
            yield from ((number, result, row) for row in rows)

    def first_row_of(self, census: Census, number: int) -> int:
        return self._starts(census)[max(bisect_right(self.documents, number) - 1, 0)]

    def _starts(self, census: Census) -> list[int]:
        stamp, starts = self._row_starts
        if stamp != (now := (census, census.done)):
            sizes = (len(_rows_of(census.results[number], self.filter)) for number in self.documents)
            starts = list(accumulate(sizes, initial=0))
            self._row_starts = now, starts
        return starts


def _rows_of(result: Result, filter: Filter) -> Sequence[Row]:
    """Those that the filter is about. A document that a search found by other text keeps all."""
    match filter.kind:
        case "gaps":
            return [row for row in result.rows if not result.cell(row, filter.field)]
        case "value":
            return [row for row in result.rows if filter.text in result.cell(row, filter.field)]
        case "search":
            return [row for row in result.rows if _has([row], filter.text.casefold())] or result.rows
    return result.rows


def _has(rows: Sequence[Row], folded: str) -> bool:
    return any(cell is not None and folded in str(cell).casefold() for row in rows for cell in row)
