"""The labels on one document, each at its place: which a new one replaces, and what is highlighted."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import msgspec

from suchas.comparison import compare
from suchas.errors import SuchasError
from suchas.labels import Labels, Value
from suchas.matches import Match
from suchas.studio.labelling import Label
from suchas.studio.surface import Extent, Surface

MOST_GUESSES = 2000


class Mark(msgspec.Struct):
    """`verdict` is a label's, or "guess". A label that is not found in the document has no `extent`."""

    field: str
    verdict: str
    value: str
    start: int | None
    xpath: str | None
    extent: Extent | None


class PlacedLabels:
    def __init__(self, surface: Surface, labels: Iterable[Label]) -> None:
        self._surface = surface
        self._by_place: dict[tuple[str, Extent], Label] = {}
        self._unplaced: list[Label] = []
        """Those without a value, without a pin, or whose document has changed."""
        self._wanted: dict[tuple[str, str | None], list[Extent]] = defaultdict(list)
        """By field and attribute, in order. They do not overlap, so they can be searched by halving."""
        for label in labels:
            self._add(label, self._extent_of(label))

    @property
    def labels(self) -> tuple[Label, ...]:
        places = sorted(self._by_place, key=lambda key: key[1].start)
        return *map(self._by_place.__getitem__, places), *self._unplaced

    def change(self, label: Label) -> None:
        """A verdict replaces the one on the same place, or else one on the same value without a place.

        A wanted value also corrects those in its way.
        """
        extent = self._extent_of(label)
        if label.verdict and label.value and extent is None:
            raise SuchasError(
                f"{label.value!r:.80} is not at that place in this document, so it was not saved. "
                "If the file has changed, reload the page."
            )
        if extent and (label.field, extent) in self._by_place:
            self._remove(label.field, extent)
        else:
            same = (label.pinned, Value(label.pinned.text))
            for old in [old for old in self._unplaced if old.field == label.field and old.pinned in same][:1]:
                self._unplaced.remove(old)
        if extent and label.verdict == "wanted":
            for key in list(self._in_the_way(label.field, extent)):
                self._remove(*key)
        if label.verdict:
            self._add(label, extent)

    def marks(self, matches: Sequence[Match]) -> tuple[list[Mark], bool]:
        """The labels and the matches without a verdict, and whether some were left out for their number."""
        marks = [_mark(label, label.pinned, extent) for (_, extent), label in self._by_place.items()]
        unjudged: set[int] = set()
        for field in {match.field for match in matches} | {label.field for label in self._unplaced}:
            loose = [label for label in self._unplaced if label.field == field and label.value]
            values = Labels(tuple(label.pinned for label in loose), partial=True)
            found = compare(values, (match for match in matches if match.field == field))
            if Label(field, "complete") not in self._unplaced:
                unjudged.update(map(id, found.unlabelled))
            # A label without a pin is shown at the match that it stands for.
            pins = defaultdict(list)
            for value, match in reversed(found.right):
                pins[value].append(self._surface.pinned(match))
            for label in loose:
                value = (pins[label.pinned] or [label.pinned]).pop()._replace(text=label.pinned.text)
                marks.append(_mark(label, value, self._surface.extent(value)))
        guesses = self._guesses(match for match in matches if id(match) in unjudged)
        marks += islice(guesses, MOST_GUESSES)
        marks.sort(key=lambda mark: mark.extent.start if mark.extent else (0, 0))
        return marks, next(guesses, None) is not None

    def _guesses(self, matches: Iterable[Match]) -> Iterator[Mark]:
        """A match that a label has corrected is no longer on offer."""
        for match in matches:
            guess = guess_at(self._surface, match, match.field)
            extent = guess.extent
            if not (
                extent
                and ((match.field, extent) in self._by_place or any(self._in_the_way(match.field, extent)))
            ):
                yield guess

    def _in_the_way(self, field: str, extent: Extent) -> Iterator[tuple[str, Extent]]:
        """Values cannot overlap, unless one lies in another field's."""
        for (other_field, attribute), others in self._wanted.items():
            at = bisect_left(others, extent.end, key=lambda other: other.start)
            while attribute == extent.attribute and at and (other := others[at := at - 1]).end > extent.start:
                if other_field == field or not (extent.holds(other) or other.holds(extent)):
                    yield other_field, other

    def _extent_of(self, label: Label) -> Extent | None:
        return self._surface.extent(label.pinned) if label.value else None

    def _add(self, label: Label, extent: Extent | None) -> None:
        if extent is None or (label.field, extent) in self._by_place:
            self._unplaced.append(label)
            return
        self._by_place[label.field, extent] = label
        if label.verdict == "wanted":
            insort(self._wanted[label.field, extent.attribute], extent)

    def _remove(self, field: str, extent: Extent) -> None:
        if self._by_place.pop((field, extent)).verdict == "wanted":
            self._wanted[field, extent.attribute].remove(extent)


def guess_at(surface: Surface, match: Match, field: str) -> Mark:
    value = surface.pinned(match)
    return Mark(field, "guess", *value, surface.extent(value))


def _mark(label: Label, value: Value, extent: Extent | None) -> Mark:
    return Mark(label.field, label.verdict or "", value.text, value.start, value.xpath, extent)
