"""Which items of the lists on a path to take: those with a certain member, or the one at a certain place."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from suchas.tree.json.page import JsonNode, is_item
from suchas.tree.json.parser import text_of
from suchas.tree.json.path import EntryKey, Items, Where
from suchas.tree.learn.features import Features, echoes
from suchas.tree.learn.json.homes import lineage

_MOST_MEMBERS = 60
_LONGEST_MEMBER = 60
_NAMES_OF_PAIRS = frozenset({"key", "name", "label", "code"})
_KIND_KEYS = _NAMES_OF_PAIRS | {"rel", "role", "lang", "language"}
_ENDINGS_OF_KINDS = ("type", "kind", "typename")
_ENDINGS_OF_STATES = ("status", "state")
_NAMED = "test echoes the field"
_VALUE_KEYS = re.compile(r"(?i).*(?:value|text|content)s?|val|data|href|url")
_CODE = re.compile(r"[A-Z]{2,5}")


class Filter(NamedTuple):
    """A test of the node so many steps from the document. Its `kind` is the name of a feature."""

    depth: int
    step: int | Items | Where
    kind: str
    is_structural: bool = False
    """Whether it says what sort of item the node is, and so may be why rows were skipped."""
    may_be_private: bool = False
    """Whether it quotes what may be a datum, such as a name beside the value."""

    @property
    def features(self) -> Features:
        return {f"json: {self.kind}": 1}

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
                    kind = (
                        "test of a wanted text"
                        if text in data
                        else _of_member(key, member, text, field, depth)
                    )
                    is_private = not (kind == _NAMED or _is_vocabulary(key, member, text, each.value))
                    yield Filter(
                        depth, Where(key, text), kind, key.lower().endswith(_ENDINGS_OF_KINDS), is_private
                    )


def _of_place(place: int, items: JsonNode, depth: int) -> Iterator[Filter]:
    is_tuple = is_item(items) or len({type(item) for item in items.value[:_MOST_MEMBERS]}) > 1
    yield Filter(
        depth, place, "place in a tuple" if is_tuple else "place" if place else "first item", is_tuple
    )
    if place == len(items.value) - 1:
        yield Filter(depth, -1, "last item")
    if place and type(items.value[0]) is list:
        yield Filter(depth, Items(skip=1), "after a header", True)


def _of_member(key: str, member: object, text: str, field: str, depth: int) -> str:
    """A member that tells kinds of item apart outlasts their order, and one that holds data does not."""
    # A page's JSON-LD describes several things, and pages of one site differ in which.
    if key == "@type" and depth == 2:
        return "type of linked data"
    if echoes(text, field) or (type(member) is bool and echoes(key, field)):
        return _NAMED
    if _is_kind(key):
        return "test of a kind"
    return (
        "test of a state" if member is True or key.lower().endswith(_ENDINGS_OF_STATES) else "test of a datum"
    )


def _is_vocabulary(key: str, member: object, text: str, item: Mapping[str, object]) -> bool:
    """Whether the text is a word of the service's own. A `name` is one only beside a bare `value`."""
    if type(member) is EntryKey:
        return member.isalpha()
    if key.lower().strip("@_$") in _NAMES_OF_PAIRS and not _CODE.fullmatch(text):
        return any(map(_VALUE_KEYS.fullmatch, item)) and "@" not in text
    is_word = _is_kind(key) or key.lower().endswith(_ENDINGS_OF_STATES)
    return is_word or type(member) is bool or _CODE.fullmatch(text) is not None


def _names_a_kind(key: str, member: object, examples: int) -> bool:
    """A wanted text may pick out its own item only if it is no datum, since a rule must not quote those."""
    is_a_word_key = type(member) is EntryKey and member.isalpha()
    return is_a_word_key or key.lower().endswith(_ENDINGS_OF_KINDS) or (_is_kind(key) and examples > 1)


def _is_kind(key: str) -> bool:
    return key.lower().strip("@_$") in _KIND_KEYS or key.lower().endswith(_ENDINGS_OF_KINDS)
