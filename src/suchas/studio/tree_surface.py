"""A page's tree as numbered nodes, so that what the user clicks is exactly a node that the learner sees."""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice

from suchas.io.documents import FormatName
from suchas.labels import Value
from suchas.matches import Match
from suchas.spellings import Span
from suchas.studio.surface import Extent, Place, Point, not_here, pinned_in
from suchas.tree.engine import PageRegion
from suchas.tree.nodes import TEXT, UNSHOWN, Node, ancestors, collapsed, descendants, is_element, is_within
from suchas.tree.page import parse_page
from suchas.tree.pins import pinned_nodes
from suchas.tree.rule import json_text
from suchas.tree.syntax import attribute_step, local_name

# Offered after the others, since they seldom hold a value.
_LOOKS = ("style", "width", "height", "target", "rel")
_MOST_CHOICES = 12
_FIRST_NODES = 6000
_INK = re.compile(r"\S")
_JSON_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')


class TreeSurface:
    """The `Surface` of HTML and XML."""

    def __init__(self, content: str | bytes, format: FormatName) -> None:
        self._page = parse_page(content, format)
        self.region = PageRegion(self._page)
        self._unshown = UNSHOWN if format == "html" else ()
        self._text = lru_cache(maxsize=16)(self._text_of)

    def _walk(self) -> Iterator[Node]:
        return (node for node in descendants(self._page.root) if node.tag == TEXT or is_element(node))

    @cached_property
    def _nodes(self) -> list[Node]:
        return list(self._walk())

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {node.mem_id: number for number, node in enumerate(self._nodes)}

    def drawn(self, is_whole: bool = True) -> dict[str, object]:
        """A text is its parent's number and its text. An element has a tag and attributes in its place."""
        chosen = self._nodes if is_whole else list(islice(self._walk(), _FIRST_NODES))
        numbers = self._numbers if is_whole else {node.mem_id: number for number, node in enumerate(chosen)}
        nodes: list[tuple[object, ...]] = []
        for node in chosen:
            parent = numbers.get(above.mem_id, -1) if (above := node.parent) else -1
            if (tag := node.tag) == TEXT:
                nodes.append((parent, node.text()))
            else:
                attributes = {local_name(name): value or "" for name, value in node.attributes.items()}
                nodes.append((parent, local_name(tag), attributes))
        return {"nodes": nodes, "has_more": not is_whole and len(nodes) == _FIRST_NODES}

    def extent(self, value: Value) -> Extent | None:
        if (located := self._located(value.xpath)) is None:
            return None
        text = self._text(*located)
        span = _span_in(text, value.text, value.start)
        return span and self._extent(*located, _ink(text[: span[0]]), _ink(text[: span[1]]))

    def pinned(self, match: Match) -> Value:
        located = self._located(match.xpath)
        text = self._text(*located) if located else ""
        value = pinned_in(text, match.value, match.offset, match.xpath)
        # A rule for a script's data does not say where in the script its value is.
        return value if _span_in(text, value.text, value.start) else value._replace(start=None)

    def places(self, pointed: Extent) -> list[Place]:
        if not 0 <= pointed.start[0] <= pointed.end[0] < len(self._nodes):
            raise not_here()
        node = self._nodes[pointed.start[0]]
        attribute = next((name for name in _attributes(node) if local_name(name) == pointed.attribute), None)
        if pointed.start != pointed.end:
            places = [
                self._selected(pointed, attribute),
                *(self._in_attribute(node, attribute) if attribute else ()),
            ]
        else:
            places = [*(self._in_attribute(node, attribute) if attribute else ()), *self._clicked(node)]
        distinct = {place.value: place for place in reversed(places)}
        return [place for place in places if place.value and distinct[place.value] is place][:_MOST_CHOICES]

    def _selected(self, pointed: Extent, attribute: str | None) -> Place:
        first, last = self._nodes[pointed.start[0]], self._nodes[pointed.end[0]]
        holder = next(node for node in (first, *ancestors(first)) if is_within(last, node))
        number = self._numbers[holder.mem_id]
        text = self._text(number, attribute)
        start, end = (
            ink + sum(size for before, size in self._pieces(number, attribute) if before < at)
            for at, ink in (pointed.start, pointed.end)
        )
        inked = [found.start() for found in islice(_INK.finditer(text), max(start, 0), max(end, 0))]
        return self._place(holder, "selection", attribute, (inked[0], inked[-1] + 1) if inked else (0, 0))

    def _clicked(self, node: Node) -> Iterator[Place]:
        element, *around = chain([node] if is_element(node) else [], ancestors(node))
        whole = self._place(element, f"<{local_name(element.tag)}>")
        yield whole
        yield self._place(node, "this text alone")
        wider = (self._place(outer, f"<{local_name(outer.tag)}> around it") for outer in around)
        yield from islice((place for place in wider if place.value != whole.value), 1 if whole.value else 0)
        link = islice((outer for outer in around if outer.tag == "a"), 1)
        attributes = [(owner, name) for owner in (element, *link) for name in owner.attributes]
        for owner, name in sorted(attributes, key=lambda pair: (pair[1] in _LOOKS, pair[1] == "class")):
            yield from self._in_attribute(owner, name)

    def _in_attribute(self, owner: Node, name: str) -> Iterator[Place]:
        whole = self._place(owner, f"@{local_name(name)}", name)
        yield whole
        for word in re.finditer(r"\S+", whole.value) if name == "class" else ():
            yield self._place(owner, "one class", name, word.span())

    def _place(self, node: Node, kind: str, attribute: str | None = None, span: Span | None = None) -> Place:
        text = self._text(self._numbers[node.mem_id], attribute)
        start, end = span or (0, len(text))
        is_string = attribute is None and self._is_source(node) and text[start - 1 : start] == '"'
        # A rule gives a script's string with its escapes decoded.
        shown = (
            collapsed(json_text(text[start:end])) if is_string and text[end:][:1] == '"' else text[start:end]
        )
        value = pinned_in(text, shown, start, self._page.xpath(node, attribute))
        return Place(*value, self.extent(value), kind)

    def _is_source(self, node: Node) -> bool:
        element = node if is_element(node) else node.parent
        return element is not None and element.tag in self._unshown

    def _text_of(self, number: int, attribute: str | None) -> str:
        return self._page.text(self._nodes[number], attribute)

    def _located(self, xpath: str | None) -> tuple[int, str | None] | None:
        """The number of the node at a path, and the attribute that the path ends in."""
        for node in pinned_nodes(self._page, xpath) if xpath else ():
            names = (
                name for name in _attributes(node) if xpath and xpath.endswith(f"/{attribute_step(name)}")
            )
            if node.mem_id in self._numbers:
                return self._numbers[node.mem_id], next(names, None)
        return None

    def _pieces(self, number: int, attribute: str | None) -> Iterator[tuple[int, int]]:
        """The nodes that a text is made of, each with its number of characters other than white space."""
        if attribute is not None:
            yield number, _ink(self._text(number, attribute))
            return
        holder = self._nodes[number]
        for node in descendants(holder):
            if node.tag == TEXT and (self._is_source(holder) or not self._is_source(node)):
                yield self._numbers[node.mem_id], _ink(node.text())

    def _extent(self, number: int, attribute: str | None, start: int, end: int) -> Extent | None:
        first: Point | None = None
        passed = 0
        for piece, size in self._pieces(number, attribute):
            if first is None and start < passed + size:
                first = piece, start - passed
            if first and end <= passed + size:
                return Extent(first, (piece, end - passed), attribute and local_name(attribute))
            passed += size
        return None


def _attributes(node: Node) -> list[str]:
    return list(node.attributes) if is_element(node) else []


def _ink(text: str) -> int:
    return sum(map(len, text.split()))


def _span_in(text: str, value: str, start: int | None) -> Span | None:
    at = text.find(value) if start is None else start
    if at >= 0 and text.startswith(value, at):
        return at, at + len(value)
    strings = (found for found in _JSON_STRING.finditer(text) if start in (None, found.start(1)))
    return next((found.span(1) for found in strings if collapsed(json_text(found[1])) == value), None)
