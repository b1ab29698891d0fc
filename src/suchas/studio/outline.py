"""A page's tree as numbered nodes, so that what the user clicks is exactly a node that the learner sees."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

import msgspec

from suchas.errors import SuchasError
from suchas.io.documents import FormatName
from suchas.tree.nodes import TEXT, Node, ancestors, descendants, is_element, is_within
from suchas.tree.page import parse_page
from suchas.tree.pins import pinned_nodes
from suchas.tree.syntax import attribute_step, local_name

_LOOKS = ("class", "style", "width", "height", "target", "rel")
_MOST_CHOICES = 7


class Drawn(msgspec.Struct, omit_defaults=True):
    """An element or a text, under the node numbered `parent`."""

    parent: int
    tag: str | None = None
    attributes: dict[str, str] = {}
    text: str | None = None


class Pointing(msgspec.Struct):
    """A click on one node, or the text `selected` from the `first` node to the `last`."""

    first: int
    last: int
    selected: str = ""
    attribute: str | None = None


class Place(msgspec.Struct):
    """A value that the user may mean. `kind` tells it from the others on offer."""

    value: str
    xpath: str
    node: int
    attribute: str | None
    kind: str


class Outline:
    def __init__(self, content: str | bytes, format: FormatName) -> None:
        self._page = parse_page(content, format)
        self._nodes = [node for node in descendants(self._page.root) if node.tag == TEXT or is_element(node)]
        self._numbers = {node.mem_id: number for number, node in enumerate(self._nodes)}

    def drawn(self) -> Iterator[Drawn]:
        for node in self._nodes:
            parent = -1 if node.parent is None else self._numbers.get(node.parent.mem_id, -1)
            if node.tag == TEXT:
                yield Drawn(parent, text=node.text())
            else:
                attributes = {local_name(name): value or "" for name, value in node.attributes.items()}
                yield Drawn(parent, local_name(node.tag), attributes)

    def locate(self, xpath: str) -> tuple[int | None, str | None]:
        """The number of the node at a path, if there is one, and the attribute that the path ends in."""
        for node in pinned_nodes(self._page, xpath):
            names = (
                name
                for name in (node.attributes if is_element(node) else ())
                if xpath.endswith(f"/{attribute_step(name)}")
            )
            return self._numbers.get(node.mem_id), next(map(local_name, names), None)
        return None, None

    def places(self, pointing: Pointing) -> list[Place]:
        """What a click or a selection may mean, the likeliest first."""
        if not 0 <= pointing.first <= pointing.last < len(self._nodes):
            raise SuchasError("That is not in this document. Reload the page.")
        first, last = self._nodes[pointing.first], self._nodes[pointing.last]
        places = self._selected(first, last, pointing.selected) if pointing.selected else self._clicked(first)
        distinct: dict[str, Place] = {}
        for place in sorted(places, key=lambda place: place.attribute != pointing.attribute):
            if place.value:
                distinct.setdefault(place.value, place)
        return list(distinct.values())[:_MOST_CHOICES]

    def _selected(self, first: Node, last: Node, selected: str) -> Iterator[Place]:
        """The browser's selection lacks the spaces that line breaks and blocks stand for."""
        holder = next(node for node in (first, *ancestors(first)) if is_within(last, node))
        place = self._place(holder, "selection")
        if found := re.search(" ?".join(map(re.escape, "".join(selected.split()))), place.value):
            yield msgspec.structs.replace(place, value=found[0])

    def _clicked(self, node: Node) -> Iterator[Place]:
        element, *around = chain([node] if is_element(node) else [], ancestors(node))
        whole = self._place(element, f"<{local_name(element.tag)}>")
        yield whole
        yield self._place(node, "this text alone")
        wider = (self._place(outer, f"<{local_name(outer.tag)}> around it") for outer in around)
        yield from islice((place for place in wider if place.value != whole.value), 1 if whole.value else 0)
        link = islice((outer for outer in around if outer.tag == "a"), 1)
        for owner in (element, *link):
            for name in owner.attributes:
                if name not in _LOOKS or self._page.format == "xml":
                    yield self._place(owner, f"@{local_name(name)}", name)

    def _place(self, node: Node, kind: str, attribute: str | None = None) -> Place:
        value, xpath = self._page.text(node, attribute), self._page.xpath(node, attribute)
        return Place(value, xpath, self._numbers[node.mem_id], attribute and local_name(attribute), kind)


outline_of = lru_cache(maxsize=2)(Outline)
"""Keyed by content, so that a file that has changed is parsed again."""
