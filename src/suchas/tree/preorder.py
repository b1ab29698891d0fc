"""A page's nodes by number, and its text with all white space taken out, of which each node has a span.

So one search finds a text across inline tags, wrapped lines and no-break spaces.
"""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property

from suchas import spellings
from suchas.tree.nodes import TEXT, UNSHOWN, Node
from suchas.tree.page import Page


class Preorder:
    """A page's elements and its texts that are not blank, numbered in document order."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.nodes: list[Node] = []
        self.tags: list[str] = []
        self.parents: list[int] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.sources: list[int] = []
        """The scripts and other elements whose text is source code."""
        self.squeezed = "".join(self._walk())
        self._by_text: dict[str, list[int]] = {}

    def _walk(self) -> Iterator[str]:
        unshown = UNSHOWN if self.page.format == "html" else ()
        nodes, tags, parents, starts, ends = self.nodes, self.tags, self.parents, self.starts, self.ends
        node: Node | None = self.page.root
        parent, length = -1, 0
        while node is not None or parent > 0:
            if node is None:
                ends[parent] = length
                node, parent = nodes[parent].next, parents[parent]
                continue
            tag = node.tag
            piece = "" if tag != TEXT or (text := node.text()).isspace() else squeeze(text)
            if piece or tag[0] != "-":
                nodes.append(node)
                tags.append(tag)
                parents.append(parent)
                starts.append(length)
                ends.append(length := length + len(piece))
                if piece:
                    yield piece
                elif tag in unshown:
                    self.sources.append(len(nodes) - 1)
                else:
                    node, parent = node.first_child, len(nodes) - 1
                    continue
            node = node.next
        ends[0] = length

    def span(self, number: int) -> spellings.Span:
        """Where the node's text lies in `squeezed`."""
        return self.starts[number], self.ends[number]

    @cached_property
    def most_children(self) -> int:
        return max(Counter(self.parents).values())

    @cached_property
    def _by_length(self) -> dict[int, list[int]]:
        numbers: dict[int, list[int]] = {}
        for number, (start, end) in enumerate(zip(self.starts, self.ends, strict=True)):
            numbers.setdefault(end - start, []).append(number)
        return numbers

    def with_text(self, key: str) -> list[int]:
        # Nodes are filed under their text only once a value of that length is asked for.
        for number in self._by_length.pop(len(key), ()) if key else ():
            self._by_text.setdefault(self.squeezed[self.starts[number] : self.ends[number]], []).append(
                number
            )
        return self._by_text.get(key, [])

    def find(self, key: str) -> Iterator[tuple[int, int]]:
        """Each start of the key in `squeezed`, with the smallest node that holds it there."""
        start = self.squeezed.find(key) if key else -1
        while start >= 0:
            yield start, self.around(start, start + len(key))
            start = self.squeezed.find(key, start + len(key))

    def around(self, start: int, end: int) -> int:
        """The smallest node that holds that span of `squeezed`."""
        number = bisect_right(self.starts, start) - 1
        while self.ends[number] < end:
            number = self.parents[number]
        return number

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        return {node.mem_id: number for number, node in enumerate(self.nodes)}


def squeeze(text: str) -> str:
    return "".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())
