"""Finding the nodes that a user's XPath names, in our own tree of the page."""

import re
from collections.abc import Hashable
from typing import Any

from lxml import etree

from suchas.errors import SuchasError
from suchas.tree.nodes import COMMENT, TEXT, Node, children, descendants, is_element
from suchas.tree.page import Page
from suchas.tree.spelling import is_plain_name
from suchas.tree.xml import XmlElement, XmlText

_STEP = r"/(text\(\)|\*|[\w.-]+)\[(\d{1,9})\]"
_OUR_PATH = re.compile(rf"((?:{_STEP})++)(?:/@[^/]++)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def pinned_nodes(page: Page, xpath: str) -> list[Node]:
    """The elements and texts that the XPath selects. An attribute stands for its element."""
    if (ours := _OUR_PATH.fullmatch(xpath)) and (node := _walk(page, ours[1])):
        return [node]
    if page.format == "xml":
        return _evaluate(page.tree, xpath)
    if "mirror" not in page.notes:
        page.notes["mirror"] = _mirror(page)
    root, originals = page.notes["mirror"]
    return [originals[node.mem_id] for node in _evaluate(root, xpath)]


def _walk(page: Page, path: str) -> Node | None:
    """Follows a path as `Page.xpath` spells it. In XML, a bare name also finds one in a namespace."""
    node = None
    for name, number in re.findall(_STEP, path):
        key = "children", None if node is None else node.mem_id, name
        if key not in page.notes:
            below = [page.root] if node is None else children(node)
            tag = TEXT if name == "text()" else name
            page.notes[key] = [
                child
                for child in below
                if child.tag.rpartition("}")[2] == tag or (name == "*" and is_element(child))
            ]
        if not 0 < int(number) <= len(page.notes[key]):
            return None
        node = page.notes[key][int(number) - 1]
    return node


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
