"""Finding the nodes that a user's XPath names, in our own tree of the page."""

import re
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from lxml import etree

from suchas.errors import SuchasError
from suchas.tree.json.page import JsonPage
from suchas.tree.nodes import COMMENT, TEXT, Node, children, descendants, is_element
from suchas.tree.page import Page, remembered
from suchas.tree.syntax import is_plain_name, local_name
from suchas.tree.xml import XmlElement, XmlText

_STEP = r"/(text\(\)|\*|[\w.-]+)\[(\d{1,9})\]"
_OUR_PATH = re.compile(rf"((?:{_STEP})++)(?:/@[^/]++)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def pinned_nodes(page: Page, xpath: str) -> list[Node]:
    """The elements and texts that the XPath selects. An attribute stands for its element."""
    if isinstance(page, JsonPage):
        return page.pointed_at(xpath)
    if (ours := _OUR_PATH.fullmatch(xpath)) and (node := _walk(page, ours[1])):
        return [node]
    if page.format == "xml":
        return _evaluate(page.tree, xpath)
    root, originals = _mirror(page)
    return [originals[node.mem_id] for node in _evaluate(root, xpath)]


def _walk(page: Page, path: str) -> Node | None:
    """Follows a path as `Page.xpath` spells it. In XML, a bare name also finds one in a namespace."""
    node = None
    for name, number in re.findall(_STEP, path):
        below = [page.root] if node is None else _children_by_name(page, node)[name]
        if not 0 < int(number) <= len(below) or (node is None and name not in _names(page.root)):
            return None
        node = below[int(number) - 1]
    return node


def _children_by_name(page: Page, parent: Node) -> dict[str, list[Node]]:
    known = _known_children(page)
    if parent.mem_id not in known:
        known[parent.mem_id] = defaultdict(list)
        for child in children(parent):
            for name in _names(child):
                known[parent.mem_id][name].append(child)
    return known[parent.mem_id]


@remembered
def _known_children(page: Page) -> dict[Hashable, dict[str, list[Node]]]:
    """So that pins on each row of a long table take linear time."""
    return {}


def _names(node: Node) -> tuple[str, ...]:
    return (local_name(node.tag), "*") if is_element(node) else ("text()",) * (node.tag == TEXT)


def _evaluate(root: Any, xpath: str) -> list[Node]:
    prefixes = {prefix: uri for element in root.iter("*") for prefix, uri in element.nsmap.items() if prefix}
    try:
        found = root.getroottree().xpath(xpath, namespaces=prefixes)
    except (etree.XPathError, ValueError) as error:
        raise SuchasError(f"{xpath!r} is not a valid XPath 1.0: {error}.") from error
    nodes: list[Node] = []
    for item in found if isinstance(found, list) else ():
        if etree.iselement(item):
            nodes.append(XmlElement(item))
        elif isinstance(item, str):
            owner, result = item.getparent(), item  # type: ignore[attr-defined]
            nodes.append(XmlElement(owner) if result.is_attribute else XmlText(owner, result.is_tail))  # type: ignore[attr-defined]
    return nodes


@remembered
def _mirror(page: Page) -> tuple[Any, dict[Hashable, Node]]:
    """The browser's tree as lxml elements, which have XPath, and the way back from each copy."""
    copies: dict[Hashable, Any] = {}
    originals: dict[Hashable, Node] = {}
    for node in descendants(page.root):
        parent = None if node.parent is None else copies.get(node.parent.mem_id)
        if node.tag == TEXT:
            before = None if node.prev is None else copies.get(node.prev.mem_id)
            owner, slot = (parent, "text") if before is None else (before, "tail")
            setattr(owner, slot, _NOT_IN_XML.sub(" ", node.text()))
            originals[XmlText(owner, is_tail=before is not None).mem_id] = node
            continue
        copy = copies[node.mem_id] = etree.Comment() if node.tag == COMMENT else _element_like(node)
        originals[copy] = node
        if parent is not None:
            parent.append(copy)
    return copies[page.root.mem_id], originals


def _element_like(node: Node) -> Any:
    attributes = {
        name: _NOT_IN_XML.sub(" ", value or "")
        for name, value in node.attributes.items()
        if is_plain_name(name)
    }
    return etree.Element(node.tag if is_plain_name(node.tag) else "_", attributes)
