"""Which items of the lists on a path to take: those with a certain member, or the one at a certain place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from suchas.tree.json.page import JsonNode, is_item
from suchas.tree.json.parser import text_of
from suchas.tree.json.path import EntryKey, Items, Where
from suchas.tree.learn.features import echoes
from suchas.tree.learn.json.homes import lineage

_MOST_MEMBERS = 60
_LONGEST_MEMBER = 60
_KIND_KEYS = frozenset({"key", "name", "label", "rel", "role", "code", "lang", "language"})
_ENDINGS_OF_KINDS = ("type", "kind", "typename")
_AFTER_HEADER = Items(skip=1)
# A member that tells kinds of item apart outlasts their order, and one that holds data does not.
_NAMED, _TUPLE, _KIND, _STATE, _EDGE, _DATA, _PLACE = 0.8, 1.0, 1.5, 2.2, 2.4, 3.4, 3.6
# A page's JSON-LD describes several things, and pages of one site differ in which.
_LINKED_DATA_TYPE = -0.5


class Filter(NamedTuple):
    """A test of the node so many steps from the document. It is `structural` if it is about no datum."""

    depth: int
    step: int | Items | Where
    cost: float
    is_structural: bool

    def passes(self, nodes: Sequence[JsonNode]) -> bool:
        """`nodes` lead from the document to a value."""
        node, step = nodes[self.depth], self.step
        if isinstance(step, Where):
            member = node.value.get(step.key) if type(node.value) is dict else None
            return step.text in map(text_of, member if type(member) is list else (member,))
        if isinstance(step, Items):
            return node.key != 0
        return node.key == step % max(len(nodes[self.depth - 1].value), step + 1)


def way_to(node: JsonNode) -> list[JsonNode]:
    return list(lineage(node))[::-1]


def filters_of(node: JsonNode, field: str, data: Counter[str]) -> Iterator[Filter]:
    """All that the node passes. `data` says in how many examples each text is wanted."""
    way = way_to(node)
    for depth, each in enumerate(way):
        if type(each.key) is int:
            yield from _of_place(each.key, way[depth - 1], depth)
        is_entry_value = each.key == "value" and type(way[depth - 1].key) is EntryKey
        if type(each.value) is dict and (is_item(each) or is_entry_value):
            for key in islice(sorted(each.value, key=lambda key: (not _is_kind(key), key)), _MOST_MEMBERS):
                member = each.value[key]
                text = text_of(member[0] if type(member) is list and member else member)
                if 0 < len(text) <= _LONGEST_MEMBER and (
                    text not in data or _names_a_kind(key, member, data[text])
                ):
                    cost = _of_member(key, member, text, field, depth) + 2 * (text in data)
                    yield Filter(depth, Where(key, text), cost, key.lower().endswith(_ENDINGS_OF_KINDS))


def _of_place(place: int, items: JsonNode, depth: int) -> Iterator[Filter]:
    is_tuple = is_item(items) or len({type(item) for item in items.value[:_MOST_MEMBERS]}) > 1
    yield Filter(depth, place, _TUPLE if is_tuple else _PLACE if place else _EDGE, is_tuple)
    if place == len(items.value) - 1:
        yield Filter(depth, -1, _EDGE + 0.3, False)
    if place and type(items.value[0]) is list:
        yield Filter(depth, _AFTER_HEADER, _KIND, True)


def _of_member(key: str, member: object, text: str, field: str, depth: int) -> float:
    if key == "@type" and depth == 2:
        return _LINKED_DATA_TYPE
    if echoes(text, field) or (type(member) is bool and echoes(key, field)):
        return _NAMED
    if _is_kind(key):
        return _KIND
    return _STATE if member is True or key.lower().endswith(("status", "state")) else _DATA


def _names_a_kind(key: str, member: object, examples: int) -> bool:
    """A wanted text may pick out its own item only if it is no datum, since a rule must not quote those."""
    is_a_word_key = type(member) is EntryKey and member.isalpha()
    return is_a_word_key or key.lower().endswith(_ENDINGS_OF_KINDS) or (_is_kind(key) and examples > 1)


def _is_kind(key: str) -> bool:
    return key.lower().strip("@_$") in _KIND_KEYS or key.lower().endswith(_ENDINGS_OF_KINDS)
