"""One field's labels as numbered places, and what a regex makes of them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import cycle
from typing import NamedTuple

from suchas.labels import Labelled
from suchas.spellings import Span, is_whole_token
from suchas.text.kinds import kinds_for
from suchas.text.learn.excerpts import LONG_EXAMPLES, Place, excerpts_around
from suchas.text.learn.pieces import Piece, compiled, of_kind
from suchas.text.learn.reading import Reading

_MOST_PLACES_A_VALUE = 40
_STRAYS_TOLERATED = 30
_VALUES_SEARCHED = 150
_MANY_VALUES = 250
_VALUES_OF_LONG_EXAMPLES = 150
_STRAYS_ADDED = 100
_SHORTEST_MENTION = 6


class Demand(NamedTuple):
    """A value of one example: `needed` of its `places`, a bit set, are wanted."""

    places: int
    needed: int


class Outcome(NamedTuple):
    """What a regex extracts from the examples."""

    taken: int
    """The labelled places, as a bit set."""
    strays: list[Place]
    """Matches that the labels rule out."""
    refused: int = 0
    unlabelled: int = 0
    """Matches in partial examples, after the last label."""
    skipped: int = 0
    """Those before it, which the user has probably read."""
    repeats: int = 0
    """Unlabelled mentions of a value that is labelled elsewhere in its document."""


class Evidence:
    """A value given as a string has a place for each of its occurrences. Sets of places are bit sets."""

    def __init__(self, field: str, examples: Sequence[Labelled[str]], type: str = "text") -> None:
        self.field, self.examples, self.type = field, examples, type
        readings = [Reading(example.document) for example in examples]
        self.texts = [reading.text for reading in readings]
        self.places: list[Place] = []
        self.demands: list[Demand] = []
        self.cut = self.later = 0
        """The places that lie inside a token, and those after as many others as are needed."""
        self._refused: set[Place] = set()
        self.last_label = [0] * len(examples)
        wanted, length = sum(len(example.wanted) for example in examples), sum(map(len, self.texts))
        self.is_long = is_long = length > LONG_EXAMPLES or wanted > _MANY_VALUES
        self._stride = 1 + is_long * wanted // _VALUES_OF_LONG_EXAMPLES
        self._left_out: set[Place] = set()
        """Of long examples, only some values are asked for. A match of another counts for nothing."""
        is_asked = cycle([True] + [False] * (self._stride - 1))
        for number, (example, reading) in enumerate(zip(examples, readings, strict=True)):
            for value, count in Counter(example.wanted).items():
                spans = list(map(reading.span, example.index.places(value)))
                if next(is_asked):
                    self._add_demand(number, spans, count)
                else:
                    self._left_out.update(Place(number, *span) for span in spans)
            self._refused |= {
                Place(number, *reading.span(s))
                for value in example.unwanted
                for s in example.index.places(value)
            }
        self.values = sum(demand.needed for demand in self.demands)
        self.is_partial = any(example.partial for example in examples)
        self._open_questions = [d for d in self.demands if d.places.bit_count() > d.needed]
        self.certain = (1 << len(self.places)) - 1 - sum(demand.places for demand in self._open_questions)
        self._numbers = {place: number for number, place in enumerate(self.places)}
        self._refused -= set(self.places_in(self.certain))
        telling = (place for place in self.places if place.end - place.start >= _SHORTEST_MENTION)
        self._mentioned = {(place.document, self.value_at(place)) for place in telling}
        self._in_order = sorted(self.places)
        self.hits = cache(self._hits)
        self._whole = [Place(number, 0, len(text)) for number, text in enumerate(self.texts)]
        self._excerpts = (
            excerpts_around(self.texts, [*self.places, *self._refused]) if is_long else self._whole
        )
        self._trouble: list[Place] = []

    @cached_property
    def kinds(self) -> list[Piece]:
        """Those that some value holds."""
        values = list(dict.fromkeys(map(self.value_at, self.places)))[:_VALUES_SEARCHED]
        return [of_kind(kind) for kind in kinds_for(values) if any(map(compiled(kind.regex).search, values))]

    def value_at(self, place: Place) -> str:
        return self.texts[place.document][place.start : place.end]

    def places_in(self, places: int) -> list[Place]:
        return [self.places[number] for number in members(places)]

    def unexplained(self, taken: int) -> int:
        """The places that could still meet a demand."""
        return sum(d.places & ~taken for d in self.demands if (d.places & taken).bit_count() < d.needed)

    def place_under(self, span: Place) -> int | None:
        """The number of a labelled place that the span overlaps."""
        before = bisect_right(self._in_order, (span.document, span.end, 0))
        nearest = self._in_order[before - 1]
        overlaps = before and nearest.document == span.document and nearest.end > span.start
        return self._numbers[nearest] if overlaps else None

    def take_in_strays(self, regex: re.Pattern[str]) -> bool:
        """Add excerpts with its false hits in the rest of the text, if they outweigh its known errors."""
        if not self.is_long:
            return False
        seen = self.outcome(regex)
        known = set(seen.strays)
        new = [stray for stray in self._outcome_in(self._whole, regex).strays if stray not in known]
        if len(new) <= (len(known) + self.values - self.hits(seen.taken)) * self._stride:
            return False
        self._trouble += new[:: max(self._stride, 1 + len(new) // _STRAYS_ADDED)]
        self._excerpts = excerpts_around(self.texts, [*self.places, *self._refused, *self._trouble])
        return True

    def outcome(self, regex: re.Pattern[str]) -> Outcome:
        return self._outcome_in(self._excerpts, regex)

    def _outcome_in(self, excerpts: Sequence[Place], regex: re.Pattern[str]) -> Outcome:
        """A regex with far too many false hits is not run to the end."""
        taken, strays, others = 0, [], Counter[str]()
        for match in self._matches(excerpts, regex):
            if match in self._refused:
                others["refused"] += 1
                strays.append(match)
            elif (number := self._numbers.get(match)) is not None:
                taken |= 1 << number
            elif match in self._left_out:
                continue
            elif self._is_repeat(match):
                others["repeats"] += 1
            elif not self.examples[match.document].partial or self._spoils_a_value(match):
                strays.append(match)
                if len(strays) > self.values * self._stride + _STRAYS_TOLERATED:
                    break
            else:
                others["skipped" if match.start < self.last_label[match.document] else "unlabelled"] += 1
        return Outcome(taken, strays, **others)

    def surplus(self, taken: int) -> int:
        """How many more occurrences are taken than were listed, in examples that list them all."""
        return sum(
            max(0, (demand.places & taken).bit_count() - demand.needed)
            for demand in self._open_questions
            if not self.examples[self.places[demand.places.bit_length() - 1].document].partial
        )

    def _hits(self, taken: int) -> int:
        uncertain = sum(min((d.places & taken).bit_count(), d.needed) for d in self._open_questions)
        return (taken & self.certain).bit_count() + uncertain

    def _matches(self, excerpts: Sequence[Place], regex: re.Pattern[str]) -> Iterator[Place]:
        for number, first, last in excerpts:
            for found in regex.finditer(self.texts[number], first, last):
                start, end = found.span(found.lastindex or 0)
                if start < end:
                    yield Place(number, start, end)

    def _is_repeat(self, match: Place) -> bool:
        is_labelled = (match.document, self.value_at(match)) in self._mentioned
        return is_labelled and not self.examples[match.document].partial

    def _spoils_a_value(self, match: Place) -> bool:
        number = self.place_under(match)
        return number is not None and bool(self.certain >> number & 1)

    def _add_demand(self, document: int, spans: Sequence[Span], count: int) -> None:
        """Where nothing else tells occurrences apart, whole tokens are meant, and then the first."""
        text, first, needed = self.texts[document], len(self.places), min(count, len(spans))
        whole = [span for span in spans if is_whole_token(text, span)]
        cut = [span for span in spans if not is_whole_token(text, span)][:_MOST_PLACES_A_VALUE]
        self.places += [Place(document, *span) for span in whole + cut]
        end = 1 << len(self.places)
        self.demands.append(Demand(end - (1 << first), needed))
        self.later |= end - (1 << first + needed)
        if len(whole) >= needed:
            self.cut |= end - (1 << first + len(whole))
        self.last_label[document] = max(self.last_label[document], self.places[first + needed - 1].end)


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def bit_set(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)
