"""Cutting XML of any size between its units: the elements, all of one tag, that hold its records."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from lxml import etree

from suchas.io.charsets import decoder_for, marked_encoding
from suchas.records import slices
from suchas.tree.syntax import local_name
from suchas.tree.xml import growing_tree

_BLOCKS_OF_THE_REST = 4


class XmlCutter:
    """Each method reads the source from its start."""

    def __init__(self, source: slices.Source) -> None:
        self._source = source
        self._root_tag: str | None = None

    def samples(self) -> Iterator[bytes]:
        """Slices that may end anywhere."""
        return self.slices("")

    def slices(self, unit: str) -> Iterator[bytes]:
        root, mark = None, os.urandom(16).hex()
        for root in self._growing():
            around = list(_open_around(root, unit))
            if any(element[-1].getprevious() is not None for element in around):
                # All that precedes the mark is finished. The parser still holds the rest.
                around[-1][-1].addprevious(etree.Comment(mark))
                finished = _written(root).rpartition(f"<!--{mark}".encode())[0]
                for element in around:
                    del element[:-1]
                yield finished + "".join(map(_end_tag, reversed(around))).encode()
        yield _written(root)

    def rest(self, unit: str) -> bytes | None:
        """The document without its units, unless that is large too."""
        root = None
        for root in self._growing():
            for element in _open_around(root, unit):
                for child in element[:-1]:
                    if child.tag == unit:
                        element.remove(child)
                    elif len(child):
                        etree.strip_elements(child, unit)
            if len(_written(root)) > _BLOCKS_OF_THE_REST * slices.SLICE_SIZE:
                return None
        etree.strip_elements(root, unit)
        return _written(root)

    def _growing(self) -> Iterator[Any]:
        file, name, encoding = self._source
        file.seek(0)
        decoder = encoding and decoder_for(marked_encoding(file.read(4)) or encoding)
        file.seek(0)
        blocks = iter(partial(file.read, slices.SLICE_SIZE), b"")
        for root in growing_tree(map(decoder.decode, blocks) if decoder else blocks, name, self._root_tag):
            self._root_tag = root.tag
            yield root


def _open_around(root: Any, unit: str) -> Iterator[Any]:
    """The root and the last children below it, down to a unit or a leaf, which is left out."""
    element = root
    while (last := next(element.iterchildren(reversed=True), None)) is not None:
        yield element
        if (element := last).tag == unit:
            return


def _end_tag(element: Any) -> str:
    return f"</{element.prefix + ':' if element.prefix else ''}{local_name(element.tag)}>"


def _written(root: Any) -> bytes:
    return etree.tostring(root, encoding="utf-8")
