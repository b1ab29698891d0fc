"""Which part of a match is the value: the first group that took part, or else the whole match."""

from collections.abc import Sequence
from typing import NamedTuple

from suchas.regex.ast import (
    EMPTY,
    Capture,
    Chars,
    Choice,
    Concat,
    Look,
    Node,
    Repeat,
    captures_in,
    children_of,
    concat,
    items_of,
    map_children,
)


def value_span(groups: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """`groups` are the spans of the match and its groups, as in `re.Match.regs`."""
    return next((span for span in groups[1:] if span[0] >= 0), groups[0])


def with_value_groups(pattern: Node, name: str | None) -> Node:
    """The pattern with only the groups that can be its value: the one of this name, if there is one."""
    if not any(capture.name == name for capture in captures_in(pattern)):
        return _up_to_a_sure_group(pattern)
    pattern = _only(pattern, name)
    if always_captures(pattern):
        return pattern
    # Where the named group takes no part there is no value, which an empty group after it says.
    items = items_of(pattern)
    end = 1 + next(number for number, item in enumerate(items) if captures_in(item))
    return concat([*items[:end], Capture(EMPTY), *items[end:]])


def without_groups(node: Node) -> Node:
    return _only(node, None)


def _only(node: Node, name: str | None) -> Node:
    if not isinstance(node, Capture):
        return map_children(node, lambda child: _only(child, name))
    item = _only(node.item, name)
    return Capture(item) if node.name == name else item


def _up_to_a_sure_group(node: Node) -> Node:
    if isinstance(node, Capture):
        return Capture(without_groups(node.item))
    if not isinstance(node, Concat):
        return map_children(node, _up_to_a_sure_group)
    end = next(
        (number + 1 for number, item in enumerate(node.items) if always_captures(item)), len(node.items)
    )
    return concat([*map(_up_to_a_sure_group, node.items[:end]), without_groups(concat(node.items[end:]))])


def always_captures(node: Node) -> bool:
    match node:
        case Concat(items):
            return any(map(always_captures, items))
        case Choice(options):
            return all(map(always_captures, options))
        case Repeat(item, low) if low:
            return always_captures(item)
        case Look(item, negated=False):
            return always_captures(item)
    return isinstance(node, Capture)


def is_plain(pattern: Node) -> bool:
    """Whether it has no group, or a single one that stands outside all brackets."""
    captures = captures_in(pattern)
    return not captures or (len(captures) == 1 and captures[0] in items_of(pattern))


def with_even_captures(patterns: Sequence[Node]) -> tuple[Node, ...]:
    """The patterns, all with a group if any has one."""
    if not any(map(captures_in, patterns)):
        return tuple(patterns)
    return tuple(pattern if captures_in(pattern) else Capture(pattern) for pattern in patterns)


class Parts(NamedTuple):
    """A branch as its value and what stands on either side. Groups that are nested stay in the value."""

    before: Node
    value: Node
    after: Node

    def captured(self) -> Node:
        value = self.value if captures_in(self.value) else Capture(self.value)
        return concat([self.before, value, self.after])

    def branch(self) -> Node:
        """With a capture only if context is consumed."""
        return concat(self) if is_zero_width(self.before) and is_zero_width(self.after) else self.captured()


def parts_of(branch: Node) -> Parts:
    items = items_of(branch)
    holders = [index for index, item in enumerate(items) if captures_in(item)]
    if holders and is_plain(branch):
        [index] = holders
        start, value, end = parts_of(*children_of(items[index]))
        return Parts(concat([*items[:index], start]), value, concat([end, *items[index + 1 :]]))
    inside = holders or [index for index, item in enumerate(items) if not is_zero_width(item)] or [len(items)]
    first, last = inside[0], inside[-1] + 1
    return Parts(concat(items[:first]), concat(items[first:last]), concat(items[last:]))


def is_zero_width(node: Node) -> bool:
    """Told without `properties_of`, which needs the tables of Unicode."""
    if isinstance(node, Look) or (isinstance(node, Repeat) and node.high == 0):
        return True
    return not isinstance(node, Chars) and all(map(is_zero_width, children_of(node)))
