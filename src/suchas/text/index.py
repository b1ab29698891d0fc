"""Where labelled values stand in one text, without a pass over it for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Literal

from suchas.errors import SuchasError
from suchas.labels import Labelled, Value
from suchas.spellings import Span, is_whole_token, not_found, occurrences, spelling_at
from suchas.text.engine import TextRegion

_WORD = re.compile(r"[^\W_]+")
# Indexing the words costs about as much as this many searches.
_SEARCHES_BEFORE_INDEXING = 200


class TextIndex:
    """A text, with indexes that are made when they are first worth it."""

    pin: Literal["start"] = "start"

    def __init__(self, text: str) -> None:
        self.document = self.shown = text
        self.region = TextRegion(text)
        self._places: dict[str, list[Span]] = {}
        self._searches = 0

    def places(self, value: Value) -> list[Span]:
        """Whole tokens first, then in order: where nothing else tells them apart, the first are meant."""
        if value.start is not None:
            return [(value.start, value.start + len(value.text))]
        if value.text not in self._places:
            spans = occurrences(value.text, self.document)
            self._places[value.text] = sorted(spans, key=lambda span: not is_whole_token(self.document, span))
        return self._places[value.text]

    def count(self, value: Value, enough: int) -> int:
        """Each way to look finds more than the one before, and takes longer."""
        if (
            len(list(islice(self.whole(value.text), enough))) == enough
            or self.document.count(value.text) >= enough
        ):
            return enough
        return len(self.places(value))

    def resolved(self, labels: dict[str, Labelled[str]]) -> dict[str, Labelled[str]]:
        """Pinned texts are spelt as the document has them."""
        labels = {
            field: replace(
                own,
                wanted=self._found(own.wanted, field, own),
                unwanted=self._found(own.unwanted, field, own),
            )
            for field, own in labels.items()
        }
        _check_overlaps(labels)
        return labels

    def _found(self, values: tuple[Value, ...], field: str, labelled: Labelled[str]) -> tuple[Value, ...]:
        loose = [value for value in values if value.start is None]
        for value, times in () if _stand_in_order(loose, self.document) else Counter(loose).items():
            there = self.count(value, times)
            if not there:
                raise _absent(value, field, self.document, labelled.origin_of(value))
            if there < times:
                raise SuchasError(
                    f"{labelled.origin}: The {field!r} value {value.text!r:.80} is listed {times} times, "
                    f"but its document has {there}. List it once for each place that you want."
                )
        return tuple(_at_its_pin(value, field, self.document, labelled.origin) for value in values)

    def whole(self, value: str) -> Iterator[int]:
        """The starts of exactly this value, where it cuts through no word or number."""
        self._searches += 1
        words = list(_WORD.finditer(value)) if self._searches > _SEARCHES_BEFORE_INDEXING else []
        starts = self._searched(value)
        if words:
            rarest = min(words, key=lambda word: len(self._words[word[0]]))
            starts = (start - rarest.start() for start in self._words[rarest[0]] if start >= rarest.start())
        return (
            start
            for start in starts
            if self.document.startswith(value, start)
            and is_whole_token(self.document, (start, start + len(value)))
        )

    def _searched(self, value: str) -> Iterator[int]:
        start = -1
        while (start := self.document.find(value, start + 1)) >= 0:
            yield start

    @cached_property
    def _words(self) -> dict[str, list[int]]:
        starts = defaultdict(list)
        for word in _WORD.finditer(self.document):
            starts[word[0]].append(word.start())
        return starts


def labelled_text(
    text: str, wanted: tuple[Value, ...], unwanted: tuple[Value, ...] = (), partial: bool = False
) -> Labelled[str]:
    """Labels on a text that is no example of its own, such as that of a node."""
    return Labelled(wanted, unwanted, partial, index=TextIndex(text))


def _absent(value: Value, field: str, text: str, origin: str) -> SuchasError:
    # Only the advice depends on this, so it needs no parser.
    if not occurrences(value.text, re.sub("<[^<>]*>", "", text)):
        return not_found(value.text, [text], field, origin)
    return SuchasError(
        f"{origin}: The {field!r} value {value.text!r:.80} is not in its document, which is read as "
        "plain text and has tags inside the value. Set `format` (--input-format) to html or xml."
    )


def _stand_in_order(values: Sequence[Value], text: str) -> bool:
    """The usual case, in one pass over the text however many values there are."""
    position = 0
    for value in values:
        position = text.find(value.text, position)
        if position < 0:
            return False
        position += len(value.text)
    return True


def _at_its_pin(value: Value, field: str, text: str, origin: str) -> Value:
    if value.start is None or text.startswith(value.text, value.start):
        return value
    if text.startswith(as_read := value.text.replace("\r", "\n"), value.start):
        return Value(as_read, value.start)
    if spelling := spelling_at(value.text, text, value.start):
        return Value(spelling, value.start)
    starts = [start for start, _ in occurrences(value.text, text)]
    if not starts:
        raise not_found(value.text, [text], field, origin)
    there = text[value.start : value.start + len(value.text)]
    fault = f"where the text is {there!r:.80}" if there else f"outside the text of {len(text)} characters"
    nearest = min(starts, key=lambda start: abs(start - (value.start or 0)))
    raise SuchasError(
        f"{origin}: The {field!r} value {value.text!r:.80} is pinned at {value.start}, {fault}. "
        f"The nearest place that has it is {nearest}: correct its `start`."
    )


def _check_overlaps(labels: Mapping[str, Labelled[str]]) -> None:
    """A value may lie inside one of another field, as a year does in a date. Any other overlap is a slip."""
    spans = [
        (value.start, value.start + len(value.text), name)
        for name, labelled in labels.items()
        for value in labelled.wanted
        if value.start is not None
    ]
    around: list[tuple[int, int, str]] = []
    for start, end, name in sorted(spans, key=lambda span: (span[0], -span[1])):
        around = [span for span in around if span[1] > start]
        for other_start, other_end, other in around:
            if other == name or other_end < end:
                raise SuchasError(
                    f"{labels[name].origin}: The {name!r} span from {start} to {end} overlaps the {other!r} "
                    f"span from {other_start} to {other_end}. Remove one, or shorten it."
                )
        around.append((start, end, name))
