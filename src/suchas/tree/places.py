"""Matches whose places are worked out only when one is asked for, by reading their document again."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, repeat

from suchas.matches import Match

# Where values are sparser than this, keeping the document would take several times the memory of their paths.
_CHARACTERS_A_MATCH = 1000


class Places:
    """`placed` gives the matches in the `source`, each with its place."""

    def __init__(self, source: str | bytes, placed: Callable[[str | bytes], list[Match]]) -> None:
        self._source = source
        self._placed = placed
        self._paths: dict[str, list[Match]] = {}

    def matches(self, field: str, values: Sequence[str]) -> list[Match]:
        nothing, locator = repeat(None), repeat(partial(self._path, field))
        return list(
            map(Match, repeat(field), values, nothing, nothing, locator, repeat(0), range(len(values)))
        )

    def pays_for(self, count: int) -> bool:
        return len(self._source) <= _CHARACTERS_A_MATCH * count

    def _path(self, field: str, number: int) -> str:
        if not self._paths:
            paths: dict[str, list[Match]] = {}
            for match in self._placed(self._source):
                paths.setdefault(match.field, []).append(match)
            self._paths = paths
        return self._paths[field][number].xpath or ""


def merged(columns: Sequence[tuple[Sequence[int], list[Match]]]) -> tuple[list[int], list[Match]]:
    """Columns of ranked matches as one. Of equal ranks, that of the earlier column comes first."""
    if type(first := columns[0][0]) is range and all(own_ranks == first for own_ranks, _ in columns):
        rows = zip(*(own for _, own in columns), strict=True)
        return sorted([*first] * len(columns)), list(chain.from_iterable(rows))
    ranks: list[int] = []
    matches: list[Match] = []
    for own_ranks, own in columns:
        ranks += own_ranks
        matches += own
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    return sorted(ranks), list(map(matches.__getitem__, order))
