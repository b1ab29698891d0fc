"""A page as the automata see it: elements by tag, texts as `CDATA`, and every node with two children at most.

Attributes, comments and blank texts are left out. Nodes are numbered in document order.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from suchas.tree.automaton.terms import WILDCARD
from suchas.tree.nodes import TEXT, Node, collapsed, is_element
from suchas.tree.page import Page, remembered
from suchas.tree.syntax import local_name

MARK = "x"
CDATA = "CDATA"
CONTEXT = "CONTEXT"
LEFT = "_left"
RIGHT = "_right"
NO_PARENT = -1

_PUNCTUATION = re.compile(r"[\s(),<>%]")


class RankedTree(NamedTuple):
    """Node 0 is the root, and a node's children have higher numbers than it has."""

    labels: Sequence[str]
    children: Sequence[Sequence[int]]
    parents: Sequence[int]

    def text_label(self, node: int, name: str) -> str:
        """The label of a text that is called `name`. Its only child can be its next sibling."""
        return name + RIGHT if self.children[node] else name

    def renamed(self, texts: Sequence[int], name: str) -> RankedTree:
        labels = list(self.labels)
        for node in texts:
            labels[node] = self.text_label(node, name)
        return self._replace(labels=labels)


class EncodedPage(NamedTuple):
    """`parents` are those of the page itself, before encoding. `texts` and `nodes` are its text nodes."""

    tree: RankedTree
    parents: Sequence[int]
    texts: dict[int, str]
    nodes: dict[int, Node]

    def with_context(self, context: str | None) -> RankedTree:
        return self.tree.renamed([node for node, text in self.texts.items() if text == context], CONTEXT)


def encode(names: Sequence[str], parents: Sequence[int]) -> RankedTree:
    """The binary tree in which a node's children are its first child and its next sibling.

    A node with only the former gets `_left` after its name, and one with only the latter `_right`.
    """
    children: list[list[int]] = [[] for _ in names]
    above = [NO_PARENT] * len(names)
    youngest: dict[int, int] = {}
    for node in range(1, len(names)):
        parent = parents[node]
        above[node] = youngest.get(parent, parent)
        children[above[node]].append(node)
        youngest[parent] = node
    labels = [
        name if len(children[node]) != 1 else name + (LEFT if node in youngest else RIGHT)
        for node, name in enumerate(names)
    ]
    return RankedTree(labels, children, above)


def name_of(label: str) -> str:
    """The label as it was before encoding."""
    return label.removesuffix(LEFT).removesuffix(RIGHT)


@remembered
def encoded(page: Page) -> EncodedPage:
    top = page.root
    names, parents = [_element_name(top.tag)], [NO_PARENT]
    texts, nodes = {}, {}
    waiting = [(top.first_child, 0)]
    while waiting:
        node, parent = waiting.pop()
        if node is None:
            continue
        waiting.append((node.next, parent))
        number = len(names)
        if is_element(node):
            names.append(_element_name(node.tag))
            parents.append(parent)
            waiting.append((node.first_child, number))
        elif node.tag == TEXT and (text := collapsed(node.text())):
            names.append(CDATA)
            parents.append(parent)
            texts[number], nodes[number] = text, node
    return EncodedPage(encode(names, parents), parents, texts, nodes)


@lru_cache(maxsize=1024)
def _element_name(tag: str) -> str:
    """The tag, in angle brackets where it could be taken for one of our own labels."""
    name = _PUNCTUATION.sub(lambda found: quote(found[0]), local_name(tag))
    return f"<{name}>" if name in (MARK, CDATA, CONTEXT, WILDCARD) or name_of(name) != name else name
