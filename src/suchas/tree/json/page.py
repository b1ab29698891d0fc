"""JSON as a tree of nodes like those of XML, so that one index finds labels in both.

A node's tag is its whole path, so that nodes of one tag are values of one kind. Members are sorted by key,
so that nothing can be learned from their order.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from suchas.tree.json.parser import embedded_in, text_of
from suchas.tree.json.path import EMBEDDED, ENTRIES, ITEMS, Address, EntryKey, Path, Step, entries_of, pointer
from suchas.tree.nodes import TEXT, Node, collapsed
from suchas.tree.page import Address as NodeAddress
from suchas.tree.page import Page, remembered

# An object or a list has this text and no other, so that none passes for the value within it.
_CONTAINER = "\ufffc"


class JsonNode:
    """A `value` under its `key` or place. One that is not blank has a text as its first child."""

    __slots__ = ("first_child", "key", "mem_id", "next", "parent", "prev", "tag", "tag_id", "value")
    attributes: Mapping[str, str] = {}

    def __init__(self, tag: str, key: str | int | None, value: Any, parent: JsonNode | None) -> None:
        self.tag = self.tag_id = tag
        self.key = key
        self.value = value
        self.parent = parent
        self.mem_id = 0
        self.prev: JsonNode | None = None
        self.next: JsonNode | None = None
        self.first_child: JsonNode | None = None

    def text(self) -> str:
        return _CONTAINER if isinstance(self.value, dict | list) else text_of(self.value)

    @property
    def is_value(self) -> bool:
        return not isinstance(self.value, dict | list) and bool(self.text().strip())

    @property
    def address(self) -> Address:
        keys = []
        node: JsonNode | None = self
        while node is not None:
            keys.append(node.key)
            node = node.parent
        return tuple(key for key in reversed(keys) if key is not None)


class JsonPage(Page):
    """`tree` is the value. The objects at the paths `maps` are lists in effect: their keys are data."""

    def __init__(self, source: str | bytes, value: Any, maps: frozenset[Path] = frozenset()) -> None:
        root = JsonNode("$", None, value, None)
        super().__init__("json", source, value, root)
        self.maps = maps
        self.paths: dict[str, Path] = {"$": ()}
        """By tag."""
        self.nodes: list[JsonNode] = []
        self._tags: dict[tuple[str, Step], str] = {}
        waiting = [root]
        while waiting:
            node = waiting.pop()
            node.mem_id = len(self.nodes)
            self.nodes.append(node)
            if node.tag != TEXT and node.text():
                waiting += reversed(self._children(node))

    def _children(self, node: JsonNode) -> list[JsonNode]:
        children = [JsonNode(TEXT, None, node.value, node)]
        node.first_child = children[0]
        for step, key, value in self._below(node):
            child = JsonNode(self._tag(node.tag, step), key, value, node)
            child.prev, children[-1].next = children[-1], child
            children.append(child)
        return children

    def _below(self, node: JsonNode) -> Iterator[tuple[Step, str | int | None, Any]]:
        if type(node.value) is list:
            yield from ((ITEMS, place, item) for place, item in enumerate(node.value))
        elif type(node.value) is dict and self.maps and self.paths[node.tag] in self.maps:
            yield from ((ENTRIES, entry["key"], entry) for entry in entries_of(node.value))
        elif type(node.value) is dict:
            yield from ((key, key, node.value[key]) for key in sorted(node.value))
        elif (inner := embedded_in(node.value)) is not None:
            yield EMBEDDED, None, inner

    def _tag(self, above: str, step: Step) -> str:
        if (above, step) not in self._tags:
            tag = self._tags[above, step] = above + (f".{step!r}" if type(step) is str else f".{step}")
            self.paths[tag] = (*self.paths[above], step)
        return self._tags[above, step]

    def shown_text(self) -> str:
        texts = (node.text() for node in self.nodes if node.tag == TEXT)
        return "\n".join([*(collapsed(text) for text in texts if text != _CONTAINER), *sorted(self.keys)])

    @cached_property
    def keys(self) -> set[str]:
        return {text_of(node.key) for node in self.nodes if isinstance(node.key, str)}

    @cached_property
    def by_tag(self) -> dict[str, list[JsonNode]]:
        nodes = defaultdict(list)
        for node in self.nodes:
            nodes[node.tag].append(node)
        return nodes

    def filled(self, tag: str) -> list[JsonNode]:
        """The nodes with the tag that are values."""
        return _filled(self, tag)

    def address(self, node: Any) -> NodeAddress:
        return NodeAddress(pointer(node.address), (node.mem_id,))

    def pointed_at(self, path: str) -> list[Node]:
        """The node with that JSON Pointer, if there is one."""
        return self._by_pointer.get(path, [])

    @cached_property
    def _by_pointer(self) -> dict[str, list[Node]]:
        elements = (node for node in reversed(self.nodes) if node.tag != TEXT)
        return {pointer(node.address): [node] for node in elements}


@remembered
def _filled(page: Any, tag: str) -> list[JsonNode]:
    return [node for node in page.by_tag[tag] if node.is_value]


def is_item(node: JsonNode) -> bool:
    """Whether the node is one of several alike: an item of a list, or an entry."""
    return isinstance(node.key, int | EntryKey)
