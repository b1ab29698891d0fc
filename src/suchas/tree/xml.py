"""XML through lxml: a parser that reads no file or address, and its nodes in the shape of `Node`."""

from codecs import BOM_UTF8
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from html.entities import html5
from itertools import chain
from typing import Any

from lxml import etree

from suchas.errors import SuchasError
from suchas.tree.nodes import COMMENT, TEXT

MAX_XML_DEPTH = 2048
"""libxml2's own limit."""

_NO_MEMORY = "needs more memory than there is: its tree takes many times its size. Split it."
_PREDEFINED = {"amp;", "lt;", "gt;", "quot;", "apos;"}


def parse_xml(content: str | bytes, name: str) -> Any:
    """The root element. Entities that the document defines are expanded, within libxml2's bounds."""
    # A str is decoded already, whatever its declaration says.
    encoding = "utf-8" if isinstance(content, str) else None
    source = content.encode(errors="replace") if isinstance(content, str) else content
    source = _from_declaration(source)
    with _explained(name):
        try:
            return etree.fromstring(source, _parser(encoding, load_dtd=False))
        except etree.XMLSyntaxError as error:
            # Servers and exports leave a word or an escape after the last tag. A further tag may be data.
            markup, _, rest = source.rpartition(b">")
            if "Extra content" in error.msg and rest.strip() and b"<" not in rest:
                return etree.fromstring(markup + b">", _parser(encoding, load_dtd=False))
            if "not defined" not in error.msg:
                raise
            return etree.fromstring(source, _parser(encoding, load_dtd=True))


def _from_declaration(source: bytes) -> bytes:
    """XML allows nothing before its declaration, but editors and templates leave blank lines there."""
    return source if b"\0" in source[:4] else source.removeprefix(BOM_UTF8).lstrip()


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        is_memory = error.code == etree.ErrorTypes.ERR_NO_MEMORY  # type: ignore[attr-defined]
        raise SuchasError(f"{name} {_NO_MEMORY if is_memory else _cause(error.msg)}") from error
    except MemoryError as error:
        raise SuchasError(f"{name} {_NO_MEMORY}") from error


def _parser(encoding: str | None, load_dtd: bool, kind: Any = etree.XMLParser) -> Any:
    parser = kind(
        encoding=encoding, resolve_entities="internal", load_dtd=load_dtd, no_network=True, huge_tree=True
    )
    if load_dtd:
        parser.resolvers.add(_CharacterNames())
    return parser


def growing_tree(blocks: Iterator[bytes | str], name: str, root_tag: str | None) -> Iterator[Any]:
    """The root after each block. Its last child, and that one's last child and so on, may be unfinished.

    Knowing the `root_tag` saves an event for each other element.
    """
    first = next(blocks)
    parser = _parser(None, True, partial(etree.XMLPullParser, events=("start",), tag=root_tag))
    root = None
    with _explained(name):
        for block in chain([first.lstrip() if isinstance(first, str) else _from_declaration(first)], blocks):
            parser.feed(block)
            for _, element in parser.read_events():
                root = element if root is None else root
            if root is not None:
                yield root
        parser.close()


class _CharacterNames(etree.Resolver):
    """Stands in for every external DTD, with what such DTDs define in practice: `&eacute;` and its kin."""

    def resolve(self, url: str, public_id: str, context: object) -> Any:  # type: ignore[override]
        return self.resolve_string(_character_entities(), context)  # type: ignore[call-arg]


@cache
def _character_entities() -> str:
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(character)};" for character in text)}">'
        for name, text in html5.items()
        if name.endswith(";") and name not in _PREDEFINED
    )


def _cause(message: str) -> str:
    if "Excessive depth" in message:
        return f"nests elements deeper than the limit of {MAX_XML_DEPTH:,} levels for XML. Split it."
    if "amplification" in message or "loop" in message:
        return "has entities that expand without bound, so it is refused."
    if "not defined" in message and "Entity" in message:
        return f"uses an entity that it does not define, and external ones are never read: {message}."
    return f"is not well-formed XML: {message}. Mend it, or read it as html, which forgives mistakes."


class XmlElement:
    """An element, or a comment or processing instruction, which both have the tag `COMMENT`."""

    __slots__ = ("mem_id", "tag", "tag_id")

    def __init__(self, element: Any) -> None:
        # lxml gives one proxy for an element as long as any is held, so the proxy is its identity.
        self.mem_id = element
        tag = element.tag
        self.tag = self.tag_id = tag if isinstance(tag, str) else COMMENT

    @property
    def parent(self) -> XmlElement | None:
        parent = self.mem_id.getparent()
        return None if parent is None else XmlElement(parent)

    @property
    def prev(self) -> XmlElement | XmlText | None:
        before = self.mem_id.getprevious()
        if before is not None:
            return XmlText(before, is_tail=True) if before.tail else XmlElement(before)
        parent = self.mem_id.getparent()
        return XmlText(parent, is_tail=False) if parent is not None and parent.text else None

    @property
    def next(self) -> XmlElement | XmlText | None:
        return XmlText(self.mem_id, is_tail=True) if self.mem_id.tail else _wrapped(self.mem_id.getnext())

    @property
    def first_child(self) -> XmlElement | XmlText | None:
        if self.tag == COMMENT:
            return None
        return XmlText(self.mem_id, is_tail=False) if self.mem_id.text else _first_element(self.mem_id)

    @property
    def attributes(self) -> Mapping[str, str]:
        return dict(self.mem_id.items())

    def text(self) -> str:
        if self.tag == COMMENT:
            return ""
        if _first_element(self.mem_id) is None:
            return self.mem_id.text or ""
        return etree.tostring(self.mem_id, method="text", encoding="unicode", with_tail=False)


class XmlText:
    """The text that opens an element or, as its tail, follows it."""

    __slots__ = ("_element", "_is_tail")
    tag = tag_id = TEXT
    first_child = None

    def __init__(self, element: Any, is_tail: bool) -> None:
        self._element = element
        self._is_tail = is_tail

    @property
    def mem_id(self) -> Hashable:
        return self._element, self._is_tail

    @property
    def parent(self) -> XmlElement:
        return XmlElement(self._element.getparent() if self._is_tail else self._element)

    @property
    def prev(self) -> XmlElement | None:
        return XmlElement(self._element) if self._is_tail else None

    @property
    def next(self) -> XmlElement | None:
        return _wrapped(self._element.getnext()) if self._is_tail else _first_element(self._element)

    @property
    def attributes(self) -> Mapping[str, str]:
        return {}

    def text(self) -> str:
        return str(self._element.tail if self._is_tail else self._element.text)


def _wrapped(element: Any) -> XmlElement | None:
    return None if element is None else XmlElement(element)


def _first_element(element: Any) -> XmlElement | None:
    return _wrapped(next(iter(element), None))


def texts_below(root: Any) -> Iterator[str]:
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
