"""The tests that a value in JSON suggests. Its tag is its whole path, so all that is left to choose is which
items of the lists on that path to take: all, those with a certain member, or the one at a certain place.
"""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from suchas.tree import surroundings
from suchas.tree.conditions import Member, Position
from suchas.tree.json.page import JsonNode, JsonPage, is_item
from suchas.tree.json.parser import text_of
from suchas.tree.json.path import EntryKey
from suchas.tree.learn import costs
from suchas.tree.learn.clues import Clue, Clues
from suchas.tree.learn.costs import Worth

_FURTHEST_PLACE = 200
_MOST_MEMBERS = 40
_LONGEST_MEMBER = 60
_KIND_KEYS = frozenset({"type", "typename", "kind", "key", "name", "label", "rel", "role", "code"})
# A member that tells kinds of item apart outlasts their order, and one that holds data does not.
_KIND, _CONFIRMED_DATA, _DATA = Worth(2.0, 1.0), Worth(2.6, 1.0), Worth(3.6, 1.0)
# A page's JSON-LD describes several things, and pages of one site differ in which.
_LINKED_DATA_TYPE = Worth(0.1, 0.1)


class JsonClues(Clues):
    def exceptions(self, stray: int) -> Iterator[Clue]:
        return iter(())

    def _at(self, level: int) -> Iterator[Clue]:
        node = cast(JsonNode, self.forest.nodes[self.path[level]])
        if level == 0:
            yield from self._clues(0, None, self._of_path(node), "tag")
        if type(node.key) is int:
            for direction, furthest in (1, _FURTHEST_PLACE), (-1, 1):
                if (rank := surroundings.rank(node, furthest, from_end=direction < 0)) <= furthest:
                    position = Position(rank * direction)
                    yield from self._clues(level, position, costs.of_position(position.number), "position")
        is_entry_value = node.key == "value" and node.parent and type(node.parent.key) is EntryKey
        if type(node.value) is dict and (is_item(node) or is_entry_value):
            yield from self._members(level, node)

    def _of_path(self, node: JsonNode) -> Worth:
        """Of several paths to the same values, the shortest, or the one with the field's name."""
        path = cast(JsonPage, self._page).paths[node.tag]
        keys = [step for step in path if isinstance(step, str)]
        echo = costs.echoes("".join(keys[-1:]), self.field) + costs.echoes(" ".join(keys), self.field)
        return Worth(0.1 * min(len(path), 9) + 0.002 * min(len(node.tag), 200) + 0.3 * (2 - echo), 0.0)

    def _members(self, level: int, node: JsonNode) -> Iterator[Clue]:
        for key in islice(sorted(node.value, key=lambda key: (not _is_kind(key), key)), _MOST_MEMBERS):
            value = node.value[key]
            text = text_of(value[0] if type(value) is list and value else value)
            if 0 < len(text) <= _LONGEST_MEMBER and text not in self._data:
                member = Member(key, text)
                yield from self._clues(level, member, self._of_member(level, member), "content")

    def _of_member(self, level: int, member: Member) -> Worth:
        if member.key == "@type" and level == len(self.path) - 3:
            return _LINKED_DATA_TYPE
        if _is_kind(member.key) or costs.echoes(member.text, self.field):
            return _KIND
        return _CONFIRMED_DATA if self._is_confirmed(level, member) else _DATA


def _is_kind(key: str) -> bool:
    return key.lower().strip("@_$") in _KIND_KEYS or key.lower().endswith("type")
