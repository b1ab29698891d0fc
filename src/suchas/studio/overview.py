"""One field in all documents: how often it is found, its commonest and oddest values, and what changed."""

import re
from collections import Counter
from collections.abc import Mapping
from heapq import nsmallest
from statistics import median

import msgspec

from suchas.studio.census import Census, Shift

_VALUES_SHOWN = 3
_LETTERS = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


class Summary(msgspec.Struct):
    """Counts of documents, but for `gaps`: the rows that lack the field in documents that have it."""

    found: int
    missing: int
    several: int
    gaps: int
    commonest: list[tuple[str, int]]
    oddest: list[tuple[str, int]]
    shifts: dict[Shift, int]


def summary_of(census: Census, field: str) -> Summary:
    values = [result.values(field) for result in census.results]
    counts = Counter(value for own in values for value in own)
    commonest = counts.most_common(_VALUES_SHOWN)
    commonest = [pair for pair in commonest if pair[1] > 1] or commonest[:1]
    oddest = [(value, counts[value]) for value in _oddest(counts) if value not in dict(commonest)]
    having = (
        result for result, own in zip(census.results, values, strict=True) if own and len(result.rows) > 1
    )
    return Summary(
        found=len(values) - values.count(()),
        missing=values.count(()),
        several=sum(len(own) > 1 for own in values),
        gaps=sum(not result.cell(row, field) for result in having for row in result.rows),
        commonest=commonest,
        oddest=oddest[:_VALUES_SHOWN],
        shifts=Counter(shift for _, shift in census.shifts(field)),
    )


def _oddest(counts: Mapping[str, int]) -> list[str]:
    """One value of each of the rarest shapes, such as `9.9.9` among `9.9.9.9`: that of the oddest length."""
    if not counts:
        return []
    usual = median(map(len, counts))
    # One pass over them all is several times quicker than one for each.
    joined = "\0".join(value.replace("\0", " ") for value in counts)
    shapes = _DIGITS.sub("9", _LETTERS.sub("a", joined)).split("\0")
    sizes: Counter[str] = Counter()
    oddest: dict[str, str] = {}
    for shape, (value, count) in zip(shapes, counts.items(), strict=True):
        sizes[shape] += count
        if abs(len(value) - usual) > abs(len(oddest.setdefault(shape, value)) - usual):
            oddest[shape] = value
    rarest = nsmallest(
        2 * _VALUES_SHOWN, sizes, key=lambda shape: (sizes[shape], -abs(len(oddest[shape]) - usual))
    )
    return [
        oddest[shape] for shape in rarest if sizes[shape] < max(sizes.values()) or len(oddest[shape]) != usual
    ]
