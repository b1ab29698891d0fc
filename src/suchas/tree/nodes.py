"""One view of a node for both parsers, and the text that a node stands for.

The view is lexbor's own, so that HTML needs no wrapper; `tree.xml` gives lxml the same shape.
Nothing here recurses, since pages nest deeper than Python's stack.
"""

import re
from collections.abc import Hashable, Iterator, Mapping
from itertools import takewhile
from typing import Any, Protocol

TEXT = "-text"
COMMENT = "-comment"
DOCUMENT = "-document"
LINE = "-line"
"""In place of an attribute's name: a text together with the rest of its line, links and emphasis included."""
MAIN = "-main"
"""In place of an attribute's name: an element's first line, without badges and the like."""
TEXTS = (None, LINE, MAIN)
"""The ways of reading a node that are no attribute."""

BLOCKS = frozenset(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu nav
    ol optgroup option p pre search section summary table tbody td tfoot th thead title tr ul xmp""".split()  # noqa: SIM905
)
"""HTML elements whose edges part words."""
EMPHASIS = frozenset({"b", "strong", "i", "em", "u", "font", "small", "big", "center"})
"""HTML elements that pages edited by hand have around one value and not around the next."""
WRAPPERS = EMPHASIS | {"a", "code", "div", "ins", "mark", "p", "span"}
"""These too may be around one item's value and not the next, but may also be what marks it."""
UNSHOWN = frozenset({"script", "style", "noscript", "noembed", "noframes", "iframe"})
"""HTML elements that hold source code, which is no part of the text around them."""
ASIDES = EMPHASIS | {"a", "span", "sup"}
"""HTML elements that may be one, by `is_aside`."""

_ASIDE_CLASS = re.compile(
    r"(?i)(?<![a-z])(?:badge|label|tag|pill|chip|new|icons?|tooltip|sr-only|screen-reader|hidden|invisible)\b"
)
_PERMALINKS = ("¶", "#", "§", "🔗")
_HIDING = re.compile(r"display:\s*none")


class Node(Protocol):
    """An element, a text, a comment or the document. Compare nodes by `mem_id`, never with `==`."""

    @property
    def tag(self) -> str:
        """An element's name, as `{namespace}name` in XML. Other nodes' tags begin with a hyphen."""

    @property
    def tag_id(self) -> Hashable:
        """The same for the same tag, and quicker to get."""

    @property
    def mem_id(self) -> Hashable: ...

    @property
    def parent(self) -> Node | None: ...

    @property
    def prev(self) -> Node | None: ...

    @property
    def next(self) -> Node | None: ...

    @property
    def first_child(self) -> Node | None: ...

    @property
    def attributes(self) -> Mapping[str, str | None]: ...

    def text(self) -> str:
        """XPath's string value: all the text at or below the node, as it is."""


def is_element(node: Node) -> bool:
    return node.tag[0] != "-"


def children(node: Node) -> Iterator[Node]:
    child = node.first_child
    while child is not None:
        yield child
        child = child.next


def own_texts(node: Any) -> list[Node]:
    """The children that are texts, and not blank."""
    nodes = node.iter(True, True) if hasattr(node, "traverse") else children(node)
    return [child for child in nodes if child.tag == TEXT and not child.text().isspace()]


def siblings(node: Node, forwards: bool = False) -> Iterator[Node]:
    """The earlier siblings, or the later ones, from the nearest on."""
    sibling = node.next if forwards else node.prev
    while sibling is not None:
        yield sibling
        sibling = sibling.next if forwards else sibling.prev


def ancestors(node: Node) -> Iterator[Node]:
    """The elements around the node, from the nearest outwards."""
    parent = node.parent
    while parent is not None and parent.tag != DOCUMENT:
        yield parent
        parent = parent.parent


def descendants(node: Node) -> Iterator[Node]:
    """The node and everything below it, in document order."""
    yield node
    waiting = [node.first_child]
    while waiting:
        below = waiting.pop()
        if below is not None:
            yield below
            waiting += below.next, below.first_child


def is_within(node: Node, outer: Node) -> bool:
    """Whether the node is `outer` or lies below it."""
    return any(around.mem_id == outer.mem_id for around in (node, *ancestors(node)))


def collapsed(text: str) -> str:
    return " ".join(text.split())


def rest_of_line(text: Node) -> str:
    """Up to the next `<br>` or block. It is empty unless no other of the parent's texts opens the line."""
    before = takewhile(lambda node: node.tag not in BLOCKS, siblings(text))
    if any(node.tag == TEXT and not node.text().isspace() for node in before):
        return ""
    rest = takewhile(lambda node: node.tag not in BLOCKS, siblings(text, forwards=True))
    shown = (node for node in (text, *rest) if node.tag != COMMENT and node.tag not in UNSHOWN)
    return collapsed("".join(node.text() for node in shown))


def is_aside(node: Node) -> bool:
    """Whether the element is a footnote's mark, a permalink, a badge, an icon, or words that are hidden."""
    if node.tag == "sup":
        return not node.text().strip().isalpha()
    if node.tag == "a":
        return node.text().strip() in _PERMALINKS
    attributes = node.attributes if node.tag in ASIDES else {}
    return (
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or bool(
            _ASIDE_CLASS.search(attributes.get("class") or "")
            or _HIDING.search(attributes.get("style") or "")
        )
    )


def main_text(node: Node) -> str:
    """The first line of `shown_text`, without asides unless it has nothing else."""
    pieces: list[str] = []
    waiting: list[tuple[Node | None, Node]] = [(node.first_child, node)]
    while waiting:
        child, parent = waiting.pop()
        if pieces and (child or parent).tag in BLOCKS:
            break
        if child is None:
            continue
        waiting.append((child.next, parent))
        if child.tag == TEXT:
            pieces += [child.text()] if pieces or child.text().strip() else []
        elif child.tag not in UNSHOWN and not is_aside(child):
            waiting.append((child.first_child, child))
    return collapsed("".join(pieces)) or shown_text(node)


def shown_text(node: Node) -> str:
    """An HTML node's text as a reader sees it: no scripts, and a space at `<br>` and at a block's edge."""
    child = node.first_child
    while child is not None and child.next is None and child.tag not in UNSHOWN:
        node, child = child, child.first_child
    if child is None:
        return " ".join(node.text().split())
    pieces = []
    open_elements = []
    while True:
        if child is None:
            if not open_elements:
                return " ".join("".join(pieces).split())
            child, edge = open_elements.pop()
            pieces.append(edge)
        elif (tag := child.tag) == TEXT:
            pieces.append(child.text())
        elif tag not in UNSHOWN:
            edge = " " if tag in BLOCKS else ""
            pieces.append(edge)
            open_elements.append((child, edge))
            child = child.first_child
            continue
        child = child.next
