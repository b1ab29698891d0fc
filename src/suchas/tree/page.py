"""A parsed page: its nodes, their text, and where each one is."""

from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any, cast

import msgspec

from suchas.io.documents import Document, FormatName, read_content, read_page, read_text
from suchas.tree.nodes import (
    BLOCKS,
    DOCUMENT,
    MAIN,
    TEXT,
    TEXTS,
    Node,
    collapsed,
    is_element,
    main_text,
    rest_of_line,
    shown_text,
)
from suchas.tree.syntax import attribute_step, css_name, is_plain_name

_REMEMBERED_LEVELS = 64
_FOREIGN_ROOTS = ("svg", "math")
_COMMON = BLOCKS | {"a", "span"}
_FEW_SIBLINGS = 8
_LARGE = 200_000
_READERS = {"html": read_page, "xml": read_content}
_large_page_parser: ContextVar[Callable[[str | bytes, FormatName, str], Page]] = ContextVar(
    "large_page_parser"
)


class Hit(msgspec.Struct, frozen=True, gc=False):
    """A value that a rule found: in which node or attribute, by which branch, how far into its text.

    In a script, `within` is the value's address in the script's data.
    """

    node: Node
    value: str
    branch: int = 0
    attribute: str | None = None
    offset: int = 0
    within: tuple[str | int, ...] = ()


class Address(msgspec.Struct, frozen=True, gc=False):
    """Where a node is. `order` sorts nodes in document order; `is_foreign` holds within SVG and MathML."""

    xpath: str
    order: tuple[int, ...]
    is_foreign: bool = False


_TOP = Address("", ())
_UNKNOWN = object()


class Page:
    """A document's tree. `source` is what was parsed, and `tree` the parser's own object."""

    def __init__(self, format: FormatName, source: str | bytes, tree: Any, root: Node) -> None:
        self.format = format
        self.source = source
        self.tree = tree
        self.root = root
        self.selections: dict[bytes, list[Hit]] = {}
        """What each query found."""
        self._results: dict[Hashable, object] = {}
        self._element_ranks: dict[Hashable, int] = {}
        self._addresses: dict[Hashable, Address] = {}
        self._ranks: dict[Hashable, tuple[int, int]] = {}

    def text(self, node: Node, attribute: str | None = None) -> str:
        """The value that a node or its attribute stands for, with white space collapsed."""
        if attribute is None:
            return shown_text(node) if self.format == "html" else collapsed(node.text())
        if attribute in TEXTS:
            return main_text(node) if attribute == MAIN else rest_of_line(node)
        return collapsed(node.attributes.get(attribute) or "")

    def shown_text(self) -> str:
        """What a reader sees of the whole page."""
        if self.format == "html":
            return shown_text(self.root)
        from suchas.tree.xml import texts_below

        return collapsed("".join(texts_below(self.tree)))

    def elements(self, tag: str | None) -> Iterable[Node]:
        """The elements with the tag, or all of them, in document order."""
        if self.format == "html":
            return cast("list[Node]", self.tree.css(css_name(tag) if tag else "*"))
        from suchas.tree.xml import XmlElement

        return map(XmlElement, self.tree.iter(tag or "*"))

    def xpath(self, node: Node, attribute: str | None = None) -> str:
        """The one path that we give for a node. It needs no namespaces, and holds in a browser."""
        path = self.address(node).xpath
        return path if attribute in TEXTS else f"{path}/{attribute_step(str(attribute))}"

    def address(self, node: Node) -> Address:
        addresses, ranks = self._addresses, self._ranks
        unknown = []
        above: Node | None = node
        address = _TOP
        while above is not None:
            if (identity := above.mem_id) in addresses:
                address = addresses[identity]
                break
            if (tag := above.tag) == DOCUMENT:
                break
            unknown.append((above, identity, tag))
            above = above.parent
        xpath, order, is_foreign = address.xpath, address.order, address.is_foreign
        while unknown:
            below, identity, tag = unknown.pop()
            # The node's place among all its siblings and among those with its tag, counting from 1.
            index = rank = 1
            sibling, kind = below.prev, below.tag_id
            while sibling is not None:
                if sibling.tag_id == kind:
                    if ranks and (known := ranks.get(sibling.mem_id)):
                        index, rank = index + known[0], rank + known[1]
                        break
                    rank += 1
                index += 1
                sibling = sibling.prev
            if index > _FEW_SIBLINGS:
                ranks[identity] = index, rank
            if tag in _COMMON and not is_foreign:
                xpath = f"{xpath}/{tag}[{rank}]"
            elif tag == TEXT:
                xpath = f"{xpath}/text()[{rank}]"
            else:
                is_foreign = is_foreign or (tag in _FOREIGN_ROOTS and self.format == "html")
                is_named = not is_foreign and is_plain_name(tag)
                xpath += f"/{tag}[{rank}]" if is_named else f"/*[{self._rank_among_elements(below)}]"
            order += (index,)
            # Keeping the address of every ancestor would take memory quadratic in the depth.
            if len(unknown) < _REMEMBERED_LEVELS:
                address = addresses[identity] = Address(xpath, order, is_foreign)
        return address

    def _rank_among_elements(self, node: Node) -> int:
        ranks = self._element_ranks
        rank = 1
        sibling = node.prev
        while sibling is not None and sibling.mem_id not in ranks:
            rank += is_element(sibling)
            sibling = sibling.prev
        ranks[node.mem_id] = rank = rank + (0 if sibling is None else ranks[sibling.mem_id])
        return rank


def remembered[*Keys, Result](work: Callable[[Page, *Keys], Result]) -> Callable[[Page, *Keys], Result]:
    """Has a function of a page and some hashable keys run once for each, for as long as the page lives."""

    @wraps(work)
    def recall(page: Page, *keys: *Keys) -> Result:
        key = work, keys
        if (result := page._results.get(key, _UNKNOWN)) is _UNKNOWN:
            result = page._results[key] = work(page, *keys)
        return result  # type: ignore[return-value]

    return recall


def parse_page(document: Document, format: FormatName) -> Page:
    """HTML as a browser with scripting parses it, well-formed XML, or JSON. Past a limit, a `SuchasError`."""
    name = str(document) if isinstance(document, Path) else "The document"
    source = _READERS.get(format, read_text)(document)
    parse = _large_page_parser.get(_parsed) if len(source) > _LARGE else _parsed
    return parse(source, format, name)


def keep_large_pages(count: int) -> None:
    """Have this thread keep its last few large pages, with all that has been worked out about them."""
    _large_page_parser.set(lru_cache(count)(_parsed))


def _parsed(source: str | bytes, format: FormatName, name: str) -> Page:
    if format == "html":
        source, tree = _html_parser()(source, name)
        return Page(format, source, tree, cast(Node, tree.root))
    if format == "json" and isinstance(source, str):
        from suchas.tree.json.page import JsonPage
        from suchas.tree.json.parser import parse_json

        return JsonPage(source, parse_json(source, name))
    from suchas.tree.xml import XmlElement, parse_xml

    root = parse_xml(source, name)
    return Page(format, source, root, XmlElement(root))


@cache
def _html_parser() -> Callable[[str | bytes, str], tuple[str | bytes, Any]]:
    """A rule for XML or JSON does not wait for lexbor, and a page does not pay for an import statement."""
    from suchas.tree.html import parse_html

    return parse_html
