"""Cutting XML of any size between its units: the elements, all of one tag, that hold its records."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from lxml import etree

from suchas.io.charsets import decoder_for, marked_encoding
from suchas.records import slices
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
        root = None
        for root in self._growing():
            # What is finished moves to a copy of the open elements, which the parser still holds.
            copies = []
            for element in _open_around(root, unit):
                copies.append(copy := element.makeelement(element.tag, element.attrib, element.nsmap))
                copy.extend(element[:-1])
            if any(map(len, copies)):
                for outer, inner in pairwise(copies):
                    outer.append(inner)
                yield _written(copies[0])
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


def _written(root: Any) -> bytes:
    return etree.tostring(root, encoding="utf-8")
