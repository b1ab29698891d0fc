"""Where a labelled value stands in a page, however it was pasted or typed."""

import html
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain, groupby, islice, starmap
from typing import Literal, NamedTuple

from suchas import spellings
from suchas.errors import SuchasError
from suchas.io.documents import read_text
from suchas.labels import Labelled, Value
from suchas.text.index import TextIndex
from suchas.tree.engine import PageRegion
from suchas.tree.nodes import BLOCKS, EMPHASIS, LINE, MAIN, TEXT, Node, ancestors, collapsed, descendants
from suchas.tree.page import Page, remembered
from suchas.tree.pins import pinned_nodes
from suchas.tree.preorder import Preorder, squeeze
from suchas.tree.rule import json_text

_MOST_WRAPPERS = 8
_LONGEST_WRAPPER = 20_000
_MOST_PARTS = 300
_UNIT = re.compile(r"(?<=\d)[^\W\d_]{1,3}\b")
_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')


class Place(NamedTuple):
    """A node, or one of its attributes. `number` is the node's in its `PageIndex`."""

    node: Node
    attribute: str | None
    number: int


ByNumber = dict[int, list[Place]]


class PageIndex(Preorder):
    """Finds the places of values among a page's numbered nodes."""

    pin: Literal["xpath"] = "xpath"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.document = page
        self.region = PageRegion(page)
        self._pins = cache(partial(pinned_nodes, page))
        self._texts: dict[tuple[int, str | None], str] = {}
        self._wholes: dict[Value, list[Place]] = {}
        self._cursor = 0
        self._equal = cache(self._equal_to)
        self._showing = cache(self._shown_in)
        self._pinned_numbers = cache(self._numbers_near)

    @cached_property
    def shown(self) -> str:
        return self.page.shown_text()

    def places(self, value: Value) -> list[Place]:
        return self.whole(value) or self.parts(value, in_list=True) or self.in_sources(value)

    def count(self, value: Value, enough: int) -> int:
        """In places of one kind, since a heading that an index repeats is still one heading."""
        texts = (number for _, number in islice(self.find(squeeze(value.text)), _MOST_PARTS * enough))
        kinds = Counter(self._holder_tag(number) for number in texts)
        kinds.update(f"@{place.attribute}" for place in self.whole(value) if place.attribute)
        # A value that no reader sees is in an attribute or a script.
        anywhere = self._shown_index.count(value, enough) or self._source_index.count(value, enough)
        return min(anywhere, max(kinds.values(), default=enough))

    def _holder_tag(self, number: int) -> str:
        while number and (self.tags[number] == TEXT or self.tags[number] in EMPHASIS):
            number = self.parents[number]
        return self.tags[number]

    @cached_property
    def _shown_index(self) -> TextIndex:
        return TextIndex(self.shown)

    @cached_property
    def _source_index(self) -> TextIndex:
        return TextIndex(read_text(self.page.source, is_page=True))

    def resolved(self, labels: dict[str, Labelled[Page]]) -> dict[str, Labelled[Page]]:
        return {field: self._resolved(labelled, field) for field, labelled in labels.items()}

    def _resolved(self, labelled: Labelled[Page], field: str) -> Labelled[Page]:
        self._cursor = 0
        try:
            xpaths = {value.xpath for value in (*labelled.wanted, *labelled.unwanted) if value.xpath}
            paths = {xpath: list(map(self.page.xpath, self._pins(xpath))) for xpath in xpaths}
        except SuchasError as error:
            raise SuchasError(f"{labelled.origin}: in the field {field!r}, {error}") from error
        for value in dict.fromkeys(labelled.wanted):
            if not self.places(value):
                raise self._not_found(value, field, labelled.origin)
        pinned = (value for value in (*labelled.wanted, *labelled.unwanted) if value.start is not None)
        offsets = {value: self._offsets(value) for value in pinned}
        for value in labelled.wanted:
            if offsets.get(value) == {}:
                raise self._not_found(value, field, labelled.origin)
        return replace(labelled, paths=paths, offsets=offsets)

    def _offsets(self, value: Value) -> dict[str, int]:
        """Where a value with both pins starts in its own node, and in the nodes inside and just around it."""
        places = [*self.whole(value), *(self.parts(value) or self.in_sources(value))]
        for place in places[:1]:
            if place.attribute is None and place.number not in self.sources:
                around = (self.numbers[node.mem_id] for node in islice(ancestors(place.node), _MOST_WRAPPERS))
                places += (self.place(n) for n in around if self.ends[n] - self.starts[n] < _LONGEST_WRAPPER)
        spans = ((place, self.pinned_spans(place, value)) for place in places)
        return {self.page.xpath(place.node, place.attribute): found[0][0] for place, found in spans if found}

    def pinned_spans(self, place: Place, value: Value) -> list[spellings.Span]:
        """Those `spans` that the value's `start` allows."""
        spans = self.spans(place, value.text)
        if value.start is None:
            return spans
        if place.attribute is not None or place.number in self.sources:
            return [span for span in spans if span[0] == value.start]
        numbers = (self.numbers.get(node.mem_id, 0) for node in self._pins(value.xpath or ""))
        starts = {self._position(self.place(number), value.start) for number in numbers}
        return [span for span in spans if self._position(place, span[0]) in starts]

    def _position(self, place: Place, offset: int) -> int:
        """Where an offset into the place's text lies in `squeezed`."""
        return self.starts[place.number] + len(squeeze(self.text(place)[:offset]))

    def text(self, place: Place) -> str:
        key = place.number, place.attribute
        if key not in self._texts:
            self._texts[key] = self.page.text(place.node, place.attribute)
        return self._texts[key]

    def whole(self, value: Value) -> list[Place]:
        """The texts, elements and attributes that are the value and no more."""
        if value not in self._wholes:
            for text in _readings(value.text):
                equal = self._pinned(value, self._equal(squeeze(text)))
                self._wholes[value] = [
                    place for place in equal if self._reads(place, text) and self._is_at(place, value)
                ]
                if self._wholes[value]:
                    break
        return self._wholes[value]

    def lines(self, value: Value) -> list[Place]:
        """The texts that are the value together with the rest of their line, unless an element is it."""
        whole = self.whole(value)
        if any(place.attribute is None and self.tags[place.number] != TEXT for place in whole):
            return []
        key = squeeze(value.text)
        found = []
        for place in whole or self.parts(value, in_list=True):
            start = self.squeezed.find(key, *self.span(place.number))
            number = bisect_right(self.starts, start) - 1
            line = self.place(number, LINE)
            if start >= 0 and self.tags[number] == TEXT and squeeze(self.text(line)) == key:
                found.append(line)
        return found

    def mains(self, value: Value) -> list[Place]:
        """The elements at or just around the value whose `main_text` it is."""
        texts = [place.number for place in self.whole(value) if place.attribute is None]
        texts = [n for n in texts if self.tags[n] in (TEXT, "p") or self.tags[n] not in BLOCKS]
        numbers = dict.fromkeys(
            n for text in texts for n in (text, self.parents[text]) if self.tags[n] != TEXT
        )
        return [place for n in numbers if self._reads(place := self.place(n, MAIN), value.text)]

    def parts(self, value: Value, listed: int = 1, in_list: bool = False) -> list[Place]:
        """The smallest nodes and the attributes that hold a value that is `listed` so many times.

        `in_list`, a lone value is looked for from where the last one was, which keeps a long list linear.
        """
        if in_list and listed == 1 and value.xpath is None and (place := self._next_holding(value.text)):
            return [place]
        by_reading = (
            self._holding(value, self._showing(squeeze(text)), listed) for text in _readings(value.text)
        )
        return next(filter(None, by_reading), [])

    def in_sources(self, value: Value) -> list[Place]:
        """The scripts that hold the value."""
        return self._holding(value, _by_number(map(self.place, self.sources)))

    def _holding(self, value: Value, places: ByNumber, listed: int = 1) -> list[Place]:
        holding = (place for place in self._pinned(value, places) if self.pinned_spans(place, value))
        found = list(islice(holding, _MOST_PARTS * listed))
        return [place for place in found if self._has_whole_token(place, value.text)] or found

    def spans(self, place: Place, value: str) -> list[spellings.Span]:
        """Where the value stands in the place's text. In a script it may be spelt with JSON's escapes."""
        text = self.text(place)
        spans = spellings.occurrences(value, text)
        if spans or place.attribute is not None or place.number not in self.sources:
            return spans
        strings = (found for found in _JSON_STRING.finditer(text) if "\\" in found[1])
        return [found.span(1) for found in strings if spellings.is_same_value(value, json_text(found[1]))]

    def _not_found(self, value: Value, field: str, origin: str) -> SuchasError:
        where = f"{origin}: the {field!r} value {value.text!r}"
        if value.xpath is not None:
            pins = self._pins(value.xpath)
            there = f"the text there is {self.page.text(pins[0])[:80]!r}" if pins else "nothing is there"
            pin = value.xpath if value.start is None else f"{value.xpath} at {value.start}"
            return SuchasError(f"{where} is pinned to {pin}, but {there}. Mend or remove the xpath.")
        attributes = [self.text(self.place(*owners[0])) for owners in self._attributes.values()]
        return spellings.not_found(value.text, [self.shown, *attributes], field, origin)

    def _innermost(self, numbers: Sequence[int]) -> Iterator[int]:
        """Of many nodes that wrap one another, the last few."""
        for _, nested in groupby(numbers, key=self.starts.__getitem__):
            yield from list(nested)[-_MOST_WRAPPERS:]

    def place(self, number: int, attribute: str | None = None) -> Place:
        return Place(self.nodes[number], attribute, number)

    @cached_property
    def _attributes(self) -> dict[str, list[tuple[int, str]]]:
        """The elements' numbers and attribute names, by squeezed value."""
        by_value: defaultdict[str | None, list[tuple[int, str]]] = defaultdict(list)
        for number, tag in enumerate(self.tags):
            if tag != TEXT:
                for name, value in self.nodes[number].attributes.items():
                    by_value[value].append((number, name))
        found: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for value, owners in by_value.items():
            if value:
                found[squeeze(value)] += owners
        return found

    def _reads(self, place: Place, value: str) -> bool:
        """Tools differ on the space between two texts; within one, spaces have to agree."""
        if spellings.is_same_value(value, self.text(place)):
            return True
        texts = (collapsed(node.text()) for node in descendants(place.node) if node.tag == TEXT)
        spelling = " ?".join(map(re.escape, filter(None, texts)))
        return place.attribute is None and re.fullmatch(spelling, collapsed(value)) is not None

    def _is_at(self, place: Place, value: Value) -> bool:
        return value.start is None or bool(self.pinned_spans(place, value))

    def _equal_to(self, key: str) -> ByNumber:
        texts = map(self.place, self._innermost(self.with_text(key)))
        return _by_number(chain(texts, starmap(self.place, self._attributes.get(key, ()))))

    def _shown_in(self, key: str) -> ByNumber:
        texts = map(self.place, dict.fromkeys(number for _, number in self.find(key)))
        owners = (owner for text, owners in self._attributes.items() if key in text for owner in owners)
        return _by_number(chain(texts, starmap(self.place, owners)))

    def _next_holding(self, value: str) -> Place | None:
        key = squeeze(value)
        start = self.squeezed.find(key, self._cursor)
        start = start if start >= 0 else self.squeezed.find(key)
        if start < 0:
            return None
        self._cursor = start + len(key)
        place = self.place(self.around(start, self._cursor))
        return place if self.spans(place, value) else None

    def _has_whole_token(self, place: Place, value: str) -> bool:
        """A number is whole before its unit too, as in "12K"."""
        text = self.text(place)
        return any(
            spellings.is_whole_token(text, (start, unit.end() if (unit := _UNIT.match(text, end)) else end))
            for start, end in self.spans(place, value)
        )

    def _pinned(self, value: Value, places: ByNumber) -> Iterable[Place]:
        """Those at, inside or around the pinned node; texts before attributes."""
        if value.xpath is None:
            near = list(chain.from_iterable(places.values()))
        else:
            inside, around = self._pinned_numbers(value.xpath)
            numbers = sorted((places.keys() & inside) | (places.keys() & around))
            near = [p for number in numbers for p in places[number] if number in inside or not p.attribute]
        return sorted(near, key=lambda place: place.attribute is not None)

    def _numbers_near(self, xpath: str) -> tuple[set[int], set[int]]:
        """The nodes at or inside those that the XPath selects, and the elements around them."""
        pins = self._pins(xpath)
        inside = {self.numbers.get(node.mem_id, -1) for pin in pins for node in descendants(pin)}
        return inside, {self.numbers.get(node.mem_id, -1) for pin in pins for node in ancestors(pin)}


@remembered
def index_of(page: Page) -> PageIndex:
    return PageIndex(page)


def _by_number(places: Iterable[Place]) -> ByNumber:
    filed: ByNumber = {}
    for place in places:
        filed.setdefault(place.number, []).append(place)
    return filed


def _readings(value: str) -> list[str]:
    """The value as it is, then as if it had been copied from the page's source."""
    return [value, html.unescape(value)] if "&" in value else [value]
