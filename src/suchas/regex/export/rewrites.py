"""Rewrites that need no proof. They take out of a pattern what engines read in different ways."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.regex.ast import (
    EMPTY,
    Capture,
    Choice,
    Concat,
    Greed,
    Look,
    Node,
    Repeat,
    captures_in,
    concat,
    either,
    map_children,
    options_of,
    walk,
)
from suchas.regex.charset import NOTHING, as_chars
from suchas.regex.groups import Parts, parts_of
from suchas.regex.printer import BRIEF
from suchas.regex.properties import properties_of


def has_capture(branches: Iterable[Node]) -> bool:
    return any(map(captures_in, branches))


def choice(options: Iterable[Node]) -> Node:
    distinct = tuple(dict.fromkeys(part for option in options for part in options_of(option)))
    return either(distinct) if distinct else as_chars(NOTHING)


def merged(branches: Sequence[Node]) -> Node:
    """All the branches around one group, which is the same only if their parts can't be mixed."""
    return Parts(*map(choice, zip(*map(parts_of, branches), strict=True))).branch()


def as_greedy(node: Node) -> Node:
    """The node with its possessive repeats made greedy. Unlike the others here, this can change a match."""
    if isinstance(node, Repeat) and node.greed is Greed.POSSESSIVE:
        node = Repeat(node.item, node.low, node.high)
    return map_children(node, as_greedy)


def plain_branches(patterns: Sequence[Node]) -> list[Node]:
    """The patterns as branches that never match the empty string: engines resume differently after one."""
    for pattern in patterns:
        if not properties_of(pattern).shortest and any(
            isinstance(n, Look) and captures_in(n) for n in walk(pattern)
        ):
            raise SuchasError(
                "The value is in a lookaround of a match that may be empty, and engines differ on that."
            )
    ways = (way for tree in patterns for option in options_of(tree) for way in _ways(_plain_repeats(option)))
    return [parts_of(way.node).branch() for way in ways if way.consumes]


def without_empty_value(branch: Node) -> Node:
    """The branch, failing where its value would be empty. Unlike the others here, this can change a match."""
    before, value, after = parts_of(branch)
    ways = [way.node for way in _ways(value) if way.consumes]
    return Parts(before, choice(ways), after).branch() if ways else branch


def _plain_repeats(node: Node) -> Node:
    node = map_children(node, _plain_repeats)
    if not isinstance(node, Repeat):
        return node
    if node.high != 1 and captures_in(node):
        raise SuchasError(
            f"The value is a group that {BRIEF.node(node)} repeats, and engines differ on that. "
            "If it is not the value, write it as (?:...)."
        )
    if properties_of(node).fixed_width is not None and node.low == node.high:
        return Repeat(node.item, node.low, node.high)
    may_be_empty = properties_of(node.item).shortest == 0
    if node.greed is not Greed.POSSESSIVE and may_be_empty and (node.low, node.high) == (0, 1):
        return Choice((node.item, EMPTY) if node.greed is Greed.GREEDY else (EMPTY, node.item))
    if node.greed is not Greed.POSSESSIVE:
        return _without_empty_rounds(node) if may_be_empty and node.low != node.high else node
    if (node.low > 1 or may_be_empty) and _backtracks(node.item):
        # Python never goes back into an earlier round of a possessive repeat; others do.
        return Repeat(Repeat(node.item, 1, 1, Greed.POSSESSIVE), node.low, node.high, node.greed)
    return node


def _backtracks(node: Node) -> bool:
    return any(
        isinstance(part, Choice)
        or (isinstance(part, Repeat) and part.greed is not Greed.POSSESSIVE and part.low != part.high)
        for part in walk(node)
    )


def _without_empty_rounds(node: Repeat) -> Node:
    """`(?:a?b?)+` is `(?:ab?|b)*`."""
    *ways, last = _ways(node.item)
    if node.greed is Greed.LAZY or last.node != EMPTY or not all(way.consumes for way in ways):
        raise SuchasError(f"{BRIEF.node(node)} repeats what may be empty, and engines differ on that.")
    return Repeat(choice(way.node for way in ways), 0, node.high) if ways else EMPTY


class _Way(NamedTuple):
    node: Node
    consumes: bool


def _ways(node: Node) -> Iterator[_Way]:
    """The node as options, in the order that they are tried, each either always empty or never."""
    if properties_of(node).shortest:
        yield _Way(node, True)
    elif isinstance(node, Choice):
        yield from (way for option in node.options for way in _ways(option))
    elif isinstance(node, Capture):
        yield from (_Way(Capture(way.node), way.consumes) for way in _ways(node.item))
    elif isinstance(node, Concat) and node.items:
        rest = concat(node.items[1:])
        for head in _ways(node.items[0]):
            for tail in [_Way(rest, True)] if head.consumes else _ways(rest):
                yield _Way(concat([head.node, tail.node]), tail.consumes)
    elif isinstance(node, Repeat) and node.greed is Greed.POSSESSIVE and node.high != 0:
        yield from _possessive_ways(node)
    elif isinstance(node, Repeat) and node.low == node.high:
        yield from _ways(concat([node.item] * node.low))
    elif isinstance(node, Repeat):
        ways = [_Way(Repeat(node.item, 1, node.high, node.greed), True), _Way(EMPTY, False)]
        yield from ways[:: -1 if node.greed is Greed.LAZY else 1]
    else:
        yield _Way(node, False)


def _possessive_ways(node: Repeat) -> Iterator[_Way]:
    """The repeat is empty where its item's first match is, or where it may do without the item."""
    empty: list[Node] = []
    failed: list[Node] = []
    for way in _ways(node.item):
        if way.consumes:
            failed.append(_not(way.node))
        else:
            empty.append(concat([*failed, way.node]))
    if failed:
        yield _Way(concat([*map(_not, empty), Repeat(node.item, node.low or 1, node.high, node.greed)]), True)
    yield _Way(choice(empty if node.low else [*empty, _not(node.item)]), False)


def _not(node: Node) -> Node:
    return Look(node, behind=False, negated=True)
