"""A long document with its long lists cut short, which is still a document of the same build."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
from lxml import etree

from suchas.io.documents import Document, FormatName, read_text, size_of
from suchas.tree.page import parse_page

# In characters of markup.
_LONG, _ROOM = 100_000, 60_000
_FEWEST, _MOST, _LAST, _NEIGHBOURS = 20, 200, 4, 3
_MOST_LEVELS = 60
_RAW = msgspec.json.Decoder(msgspec.Raw)
_CONTAINER = msgspec.json.Decoder(list[msgspec.Raw] | dict[str, msgspec.Raw])


def excerpt_of(document: Document, format: FormatName, texts: Sequence[str]) -> str | None:
    """It keeps the items in which the `texts` first stand. None unless it is much shorter."""
    if size_of(document) < _LONG:
        return None
    whole = read_text(document, is_page=format != "json")
    short = whole
    if format == "json":
        with suppress(msgspec.DecodeError, RecursionError):
            short = _of_json(whole, texts)
    else:
        tree = parse_page(document, format).tree
        if format == "html":
            _trim(tree.root, texts, lambda node: node.html or "", _html_children, lambda n: n.decompose())
            short = tree.html
        else:
            _trim(tree, texts, _written, list, lambda node: node.getparent().remove(node))
            short = _written(tree)
    return short if 2 * len(short) < len(whole) else None


def _kept(items: Sequence[str], texts: Sequence[str]) -> list[int]:
    """The first items of a list, its last, and those around the first that has each text."""
    size = sum(map(len, items))
    count = min(max(_ROOM * len(items) // max(size, 1), _FEWEST), _MOST)
    numbers = {*range(count), *range(len(items) - _LAST, len(items))}
    for text in texts:
        for number in islice((n for n, item in enumerate(items) if text in item), 1):
            numbers.update(range(number - _NEIGHBOURS, number + _NEIGHBOURS + 1))
    return sorted(number for number in numbers if 0 <= number < len(items))


def _trim(
    root: Any,
    texts: Sequence[str],
    written: Callable[[Any], str],
    children: Callable[[Any], list[Any]],
    remove: Callable[[Any], None],
) -> None:
    level = [root]
    for _ in range(_MOST_LEVELS):
        parents, level = level, []
        for nodes in map(children, parents):
            items = list(map(written, nodes))
            kept = set(_kept(items, texts))
            level += (nodes[number] for number in kept if len(items[number]) > _ROOM // _FEWEST)
            for number in set(range(len(nodes))) - kept:
                remove(nodes[number])


def _html_children(node: Any) -> list[Any]:
    """Loose texts are items too, as in a list of lines."""
    return list(node.iter(include_text=True, skip_empty=True))


def _written(element: Any) -> str:
    return etree.tostring(element, encoding="unicode")


def _of_json(whole: str, texts: Sequence[str]) -> str:
    """Each value stays as it is written."""

    def short(items: Sequence[msgspec.Raw]) -> Iterator[tuple[int, msgspec.Raw]]:
        written = [bytes(item).decode() for item in items]
        for number in _kept(written, texts):
            item = items[number]
            if len(item) > _ROOM // _FEWEST and written[number][0] in "[{":
                value = _CONTAINER.decode(item)
                keys = list(value) if isinstance(value, dict) else None
                kept = dict(short(list(value.values()) if isinstance(value, dict) else value))
                members = {keys[n]: each for n, each in kept.items()} if keys else list(kept.values())
                item = msgspec.Raw(msgspec.json.encode(members))
            yield number, item

    return "\n".join(bytes(item).decode() for _, item in short(_RAW.decode_lines(whole)))
