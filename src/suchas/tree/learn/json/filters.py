"""Which items of the lists on a path to take: those with a certain member, or the one at a certain place."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from suchas.tree.json.page import JsonNode, JsonPage, is_item
from suchas.tree.json.parser import text_of
from suchas.tree.json.path import EntryKey, Items, Where
from suchas.tree.learn.features import Features, echoes
from suchas.tree.learn.json.homes import lineage

_MOST_MEMBERS = 60
_LONGEST_MEMBER = 60
_KIND_KEYS = frozenset({"key", "name", "label", "code", "rel", "role", "lang", "language"})
_ENDINGS_OF_KINDS = ("type", "kind", "typename")
_NAMED = "test echoes the field"
_VALUE_KEYS = re.compile(r"(?i).*values?|val")
# Keys whose values are a service's own words. Those of any other key may be someone's data.
_OF_A_GROUP = re.compile(
    r"(?:status|state|category|group|section|department|court|city|country|region|level|severity|priority"
    r"|method|format|currency|unit|size|class|tag|mode|action|event|channel|platform|arch|locale|env|stage"
    r"|genre|topic|colou?r|scope|side|result|outcome|plan|tier|quality|position)(?:e?s|_?code)?$"
)
_OF_A_PERSON = re.compile(r".name|author|user|owner|login|person|assignee|customer|mail|phone|address|by$")
_IDENTIFIER = re.compile(r".@|(?:\d\D?){5}")
_FULL_NAME = re.compile(r"[^\W\da-z]\S* .*[^\W\da-z]")
_MOST_PEERS = 200
_MEMBERS_OF_A_PAIR = 4
_FEW_LISTS = 3


class Filter(NamedTuple):
    """A test of the node so many steps from the document. Its `kind` is the name of a feature."""

    depth: int
    step: int | Items | Where
    kind: str
    is_structural: bool = False
    """Whether it says what sort of item the node is, and so may be why rows were skipped."""

    @property
    def features(self) -> Features:
        return {f"json: {self.kind}": 1}

    def passes(self, nodes: Sequence[JsonNode]) -> bool:
        """`nodes` lead from the document to a value."""
        node, step = nodes[self.depth], self.step
        if isinstance(step, Where):
            return _has(node, step)
        if isinstance(step, Items):
            return node.key != 0
        return node.key == step % max(len(nodes[self.depth - 1].value), step + 1)


def way_to(node: JsonNode) -> list[JsonNode]:
    return list(lineage(node))[::-1]


def filters_of(node: JsonNode, field: str, data: Counter[str], pages: Sequence[JsonPage]) -> Iterator[Filter]:
    """All that the node passes. `data` says in how many examples each text is wanted."""
    way = way_to(node)
    for depth, each in enumerate(way):
        if type(each.key) is int:
            yield from _of_place(each.key, way[depth - 1], depth)
        is_entry_value = each.key == "value" and type(way[depth - 1].key) is EntryKey
        if type(each.value) is not dict or not (is_item(each) or is_entry_value):
            continue
        peers = [peer for page in pages for peer in page.by_tag.get(each.tag, ())[:_MOST_PEERS]]
        for key in islice(sorted(each.value, key=lambda key: (not _is_kind(key), key)), _MOST_MEMBERS):
            member = each.value[key]
            test = Where(key, text_of(member[0] if type(member) is list and member else member))
            if not 0 < len(test.text) <= _LONGEST_MEMBER:
                continue
            holders = [peer for peer in peers if _has(peer, test)]
            lists = [peer.parent for peer in holders]
            is_named = _repeats(key if type(member) is bool else test.text, field)
            if test.text in data and not _names_a_kind(key, member, data[test.text]):
                continue
            # Most lists have exactly one such item, as most records have one "Opinion" among their files.
            is_slot = (
                max(_FEW_LISTS, len({peer.parent for peer in peers}) / 2) <= len(set(lists)) == len(lists)
            )
            is_shared = any(peer.value != each.value for peer in holders)
            if is_named or _is_category(test, each.value, is_shared, is_slot):
                kind = (
                    _NAMED
                    if is_named
                    else "test of a kind"
                    if is_slot or _is_kind(key)
                    else "test of a state"
                )
                # A page's JSON-LD describes several things, and pages of one site differ in which.
                kind = "type of linked data" if key == "@type" and depth == 2 else kind
                kind = "test of a wanted text" if test.text in data else kind
                yield Filter(depth, test, kind, key.lower().endswith(_ENDINGS_OF_KINDS))


def _has(item: JsonNode, test: Where) -> bool:
    member = item.value.get(test.key) if type(item.value) is dict else None
    return test.text in map(text_of, member if type(member) is list else (member,))


def _repeats(text: str, field: str) -> bool:
    """Whether the text is much the field's own name."""
    return echoes(text, field) > 0 and echoes(field, text) >= 0.5 and not _IDENTIFIER.search(text)


def _of_place(place: int, items: JsonNode, depth: int) -> Iterator[Filter]:
    is_tuple = is_item(items) or len({type(item) for item in items.value[:_MOST_MEMBERS]}) > 1
    yield Filter(
        depth, place, "place in a tuple" if is_tuple else "place" if place else "first item", is_tuple
    )
    if place == len(items.value) - 1:
        yield Filter(depth, -1, "last item")
    if place and type(items.value[0]) is list:
        yield Filter(depth, Items(skip=1), "after a header", True)


def _is_category(test: Where, item: Mapping[str, object], is_shared: bool, is_slot: bool) -> bool:
    """Whether a rule file may quote the text: it is a word of the service's own, and nobody's data."""
    key = test.key.lower().strip("@_$")
    if _IDENTIFIER.search(test.text):
        return False
    if type(item[test.key]) is bool or key.endswith(_ENDINGS_OF_KINDS):
        return True
    if _OF_A_GROUP.search(key):
        return is_shared or test.text.islower()
    if key.endswith(("key", "label", "code")):
        is_pair = is_slot or (len(item) <= _MEMBERS_OF_A_PAIR and any(map(_VALUE_KEYS.fullmatch, item)))
        return is_pair and (is_shared or (key in _KIND_KEYS and not any(map(str.isdigit, test.text))))
    is_personal = _OF_A_PERSON.search(key) or _FULL_NAME.match(test.text)
    return (key in _KIND_KEYS and key != "name") or (is_slot and not is_personal)


def _names_a_kind(key: str, member: object, examples: int) -> bool:
    """A wanted text may pick out its own item only if it is no datum, since a rule must not quote those."""
    is_a_word_key = type(member) is EntryKey and member.isalpha()
    return is_a_word_key or key.lower().endswith(_ENDINGS_OF_KINDS) or (_is_kind(key) and examples > 1)


def _is_kind(key: str) -> bool:
    return key.lower().strip("@_$") in _KIND_KEYS or key.lower().endswith(_ENDINGS_OF_KINDS)
