"""A document as the page draws it, and where a value lies on it."""

from typing import Protocol

import msgspec

from suchas.errors import SuchasError
from suchas.labels import Value
from suchas.matches import Match, Region
from suchas.text.engine import TextRegion

Point = tuple[int, int]
"""A node's number, and how many of its characters come first.

A plain text is node 0. In a tree, white space is not counted, since a browser and a value differ in it.
"""


class Extent(msgspec.Struct, frozen=True, order=True):
    """Where a value lies: among the texts, or in one `attribute` of a node."""

    start: Point
    end: Point
    attribute: str | None = None

    def holds(self, other: Extent) -> bool:
        return self.start <= other.start and other.end <= self.end


class Place(msgspec.Struct):
    """A value that the user may mean. `kind` tells it from the others on offer."""

    value: str
    start: int | None
    xpath: str | None
    extent: Extent | None
    kind: str = ""


class Surface(Protocol):
    @property
    def region(self) -> Region:
        """All of the document, for applying rules."""

    def drawn(self, is_whole: bool = True) -> dict[str, object]:
        """What the page needs to draw it, or else its first screens, if it says that it `has_more`."""

    def places(self, pointed: Extent) -> list[Place]:
        """What a selection may mean, or a click, which is an empty one. The likeliest comes first."""

    def extent(self, value: Value) -> Extent | None:
        """None, unless the value is pinned and stands there."""

    def pinned(self, match: Match) -> Value:
        """The label that would accept the match."""


class TextSurface:
    def __init__(self, text: str) -> None:
        self._text = text
        self.region = TextRegion(text)

    def drawn(self, is_whole: bool = True) -> dict[str, object]:
        return {"text": self._text}

    def places(self, pointed: Extent) -> list[Place]:
        start, end = pointed.start[1], pointed.end[1]
        if not 0 <= start <= end <= len(self._text):
            raise not_here()
        selected = self._text[start:end]
        value = Value(selected.strip(), end - len(selected.lstrip()))
        return [Place(*value, self.extent(value))] if value.text else []

    def extent(self, value: Value) -> Extent | None:
        if (
            value.start is None
            or value.xpath is not None
            or not self._text.startswith(value.text, value.start)
        ):
            return None
        return Extent((0, value.start), (0, value.start + len(value.text)))

    def pinned(self, match: Match) -> Value:
        return Value(match.value, match.start)


def pinned_in(text: str, value: str, start: int, xpath: str | None) -> Value:
    """A value in a node's text, with a `start` only where the node has it more than once."""
    return Value(value, start if text.find(value) != text.rfind(value) else None, xpath)


def not_here() -> SuchasError:
    return SuchasError("That is not in this document. If its file has changed, reload the page.")
