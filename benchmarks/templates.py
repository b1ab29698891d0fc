"""Changes that a site might make to its template, applied to real pages around a field's values."""

import re
from collections.abc import Callable, Hashable, Sequence
from html import escape

from suchas.tree.nodes import BLOCKS, LINE, TEXT, UNSHOWN, Node, is_element
from suchas.tree.page import Hit, Page
from suchas.tree.syntax import local_name

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_NAMING_ATTRIBUTE = re.compile(r'(?<= class=")[^"]*|(?<= id=")[^"]*')
_BANNER = "<div><h2>Summer offers</h2><p>Free delivery until <b>31 August</b></p></div>"

Tokens = list[str]


class Source:
    """A page as a list of tags and texts, and where each node's first and last are in that list."""

    def __init__(self, page: Page) -> None:
        self.is_html = page.format == "html"
        self.tokens: Tokens = ["<!doctype html>" if self.is_html else ""]
        self.texts: dict[int, str] = {}
        """The shown texts that have a letter or a digit."""
        self._spans: dict[Hashable, tuple[int, int]] = {}
        self._write(page.root, is_code=False)

    def _write(self, node: Node, is_code: bool) -> None:
        first = len(self.tokens)
        if node.tag == TEXT:
            self.tokens.append(node.text() if is_code else escape(node.text(), quote=False))
            if not is_code and re.search(r"\w", node.text()):
                self.texts[first] = node.text()
        elif is_element(node):
            tag = local_name(node.tag)
            attributes = (
                f' {local_name(name)}="{escape(text or "")}"' for name, text in node.attributes.items()
            )
            self.tokens.append(f"<{tag}{''.join(attributes)}>")
            child = node.first_child
            while child is not None:
                self._write(child, self.is_html and tag in UNSHOWN)
                child = child.next
            self.tokens.append("" if self.is_html and tag in _VOID else f"</{tag}>")
        self._spans[node.mem_id] = first, len(self.tokens) - 1

    def span(self, node: Node) -> tuple[int, int]:
        return self._spans[node.mem_id]

    def neighbour(self, hit: Hit, direction: int) -> int:
        """The shown text just before or just after the value."""
        edge = self.span(hit.node)[direction > 0]
        places = range(edge + direction, len(self.tokens) if direction > 0 else 0, direction)
        return next((place for place in places if place in self.texts), next(iter(self.texts)))

    def put(self, tokens: Tokens, hit: Hit, text: str) -> None:
        """Writes another text where the value is."""
        first, last = self.span(hit.node)
        if hit.attribute not in (None, LINE):
            old = escape(hit.node.attributes[hit.attribute] or "")
            tokens[first] = tokens[first].replace(
                f' {hit.attribute}="{old}"', f' {hit.attribute}="{escape(text)}"'
            )
        elif first == last:
            tokens[first] = escape(text)
        else:
            tokens[first + 1 : last] = [escape(text), *[""] * (last - first - 2)]


def _element(hit: Hit) -> Node:
    return hit.node if is_element(hit.node) else hit.node.parent


def _rename_classes(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for place, token in enumerate(tokens):
        if token.startswith("<"):
            tokens[place] = _NAMING_ATTRIBUTE.sub(lambda names: names[0][::-1], token)


def _add_banner(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    tokens[next((place for place, token in enumerate(tokens) if token.startswith("<body")), 1)] += _BANNER


def _rename_tag(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for element in map(_element, hits):
        first, last = source.span(element)
        tag = local_name(element.tag)
        new = {"td": "th", "th": "td"}.get(tag, "section" if tag in BLOCKS else "mark")
        tokens[first], tokens[last] = f"<{new}{source.tokens[first][len(tag) + 1 :]}", f"</{new}>"


def _wrap(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for element in map(_element, hits):
        first, last = source.span(element)
        opening, closing = source.tokens[first], source.tokens[last]
        is_cell = element.tag in ("td", "th")
        tokens[first] = f"{opening}<span>" if is_cell else f"<span>{opening}"
        tokens[last] = f"</span>{closing}" if is_cell else f"{closing}</span>"


def _reword_label(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    values = {
        place
        for hit in (*hits, *others)
        for place in range(source.span(hit.node)[0], source.span(hit.node)[1] + 1)
    }
    for place in {source.neighbour(hit, -1) for hit in hits} - values:
        tokens[place] = "More details"


def _remove(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for first, last in (source.span(_element(hit)) for hit in hits):
        if first > 1:
            tokens[first : last + 1] = [""] * (last + 1 - first)


def _swap_with_next_text(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for hit in hits:
        place = source.neighbour(hit, 1)
        tokens[place] = escape(hit.value)
        source.put(tokens, hit, source.texts[place])


def _swap_fields(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for hit, other in zip(hits, others, strict=False):
        source.put(tokens, hit, other.value)
        source.put(tokens, other, hit.value)


def _add_lookalike(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for hit in hits:
        first, last = source.span(_element(hit))
        text = source.tokens[source.neighbour(hit, 1)]
        if first > 1:
            tokens[first] = f"{source.tokens[first]}{text}{source.tokens[last]}{source.tokens[first]}"


def _leave_placeholder(source: Source, tokens: Tokens, hits: Sequence[Hit], others: Sequence[Hit]) -> None:
    for hit in hits:
        source.put(tokens, hit, "Sign in to see")


Change = Callable[[Source, Tokens, Sequence[Hit], Sequence[Hit]], None]
"""Edits the tokens in place, given the hits of one field and of another."""

CHANGES: dict[str, Change] = {
    "Classes and ids renamed": _rename_classes,
    "A banner added": _add_banner,
    "The value's tag changed": _rename_tag,
    "A wrapper added": _wrap,
    "The text before the value reworded": _reword_label,
    "The value's element removed": _remove,
    "The value swapped with the next text": _swap_with_next_text,
    "Two fields swapped": _swap_fields,
    "A like element added before the value": _add_lookalike,
    "A placeholder for the value": _leave_placeholder,
}


def changed(source: Source, change: Change, hits: Sequence[Hit], others: Sequence[Hit]) -> str:
    tokens = list(source.tokens)
    change(source, tokens, hits, others)
    return "".join(tokens)
