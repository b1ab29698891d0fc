"""The text of a document in which its values are looked up."""

from collections.abc import Iterator
from typing import Any

from suchas.documents import Document, Format, read_text


def shown_text(document: Document, format: Format) -> str:
    """A text as it is, or what a reader sees of a page, from the parser that rules are applied with."""
    if format == "text":
        return read_text(document)
    from suchas.tree.page import parse_page

    page = parse_page(document, format)
    return page.text(page.root) if format == "html" else " ".join("".join(_xml_texts(page.tree)).split())


def _xml_texts(root: Any) -> Iterator[str]:
    """Elements with no text beside them are kept apart: `<qty>12</qty><fee>50</fee>` is not 1250."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        # The tag of a comment or a processing instruction is a function.
        elif isinstance(node.tag, str):
            is_prose = node.text or any(child.tail for child in node)
            for child in reversed(node):
                waiting += (child.tail or "") if is_prose else " ", child
            yield node.text or ""
