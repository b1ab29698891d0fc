"""JSON as an indented text, in which each value and key is known by its JSON Pointer."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from suchas.labels import Value
from suchas.matches import Match
from suchas.studio.surface import Extent, Place, TextSurface, not_here, pinned_in
from suchas.tree.json.engine import JsonRegion
from suchas.tree.json.parser import Number, parse_json, text_of
from suchas.tree.json.path import Address, pointer
from suchas.tree.nodes import collapsed

_DEEPEST_INDENT = 40


class _Scalar(NamedTuple):
    """A value or a key, as a rule gives it: without escapes, and with white space collapsed."""

    text: str
    pointer: str


class JsonSurface:
    def __init__(self, text: str) -> None:
        self.region = JsonRegion(parse_json(text, "The document"))
        pieces, size = [], 0
        self._scalars: list[tuple[int, _Scalar]] = []
        self._by_pointer: dict[str, list[tuple[int, str]]] = {}
        for piece in _pieces(self.region.value):
            if isinstance(piece, _Scalar):
                self._scalars.append((size, piece))
                # The value is put before its key.
                self._by_pointer.setdefault(piece.pointer, []).insert(0, (size, piece.text))
                piece = piece.text
            pieces.append(piece)
            size += len(piece)
        self._text = "".join(pieces)

    def drawn(self, is_whole: bool = True) -> dict[str, object]:
        return {"text": self._text}

    def places(self, pointed: Extent) -> list[Place]:
        """The part of one value that is selected, and all of it."""
        start, end = pointed.start[1], pointed.end[1]
        if not (self._scalars and 0 <= start <= end <= len(self._text)):
            raise not_here()
        at, scalar = self._scalars[max(bisect_right(self._scalars, end, key=lambda pair: pair[0]) - 1, 0)]
        selected = Extent((0, max(start - at, 0)), (0, min(max(end - at, 0), len(scalar.text))))
        parts = TextSurface(scalar.text).places(selected) if selected.start < selected.end else []
        values = {
            pinned_in(scalar.text, part.value, part.start or 0, scalar.pointer): "selection" for part in parts
        }
        values[Value(scalar.text, None, scalar.pointer)] = scalar.pointer[-30:]
        return [Place(*value, self.extent(value), kind) for value, kind in values.items() if value.text]

    def extent(self, value: Value) -> Extent | None:
        owners = self._by_pointer.get(value.xpath, []) if value.xpath is not None else []
        for at, text in sorted(owners, key=lambda owner: owner[1] != value.text):
            start = text.find(value.text) if value.start is None else value.start
            if start >= 0 and text.startswith(value.text, start):
                return Extent((0, at + start), (0, at + start + len(value.text)))
        return None

    def pinned(self, match: Match) -> Value:
        _, text = self._by_pointer.get(match.xpath or "", [(0, "")])[0]
        return pinned_in(text, collapsed(match.value), match.offset, match.xpath)


def _pieces(value: Any, address: Address = ()) -> Iterator[str | _Scalar]:
    if not isinstance(value, dict | list):
        quote = '"' * (isinstance(value, str) and not isinstance(value, Number))
        yield from (
            quote,
            "null" if value is None else _Scalar(collapsed(text_of(value)), pointer(address)),
            quote,
        )
        return
    is_object, indent = isinstance(value, dict), "\n" + "  " * min(len(address), _DEEPEST_INDENT)
    yield "{" if is_object else "["
    for place, (key, inner) in enumerate(value.items() if isinstance(value, dict) else enumerate(value)):
        yield f"{',' * (place > 0)}{indent}  "
        if is_object:
            yield from ('"', _Scalar(collapsed(text_of(key)), pointer((*address, key))), '": ')
        yield from _pieces(inner, (*address, key))
    yield indent * bool(value) + ("}" if is_object else "]")
