"""The pattern tree: a regular expression as frozen values. It means what Python's `re` makes of it.

A rule's pattern is one branch of its regex. The value is its `Capture`, or the whole match if it has none.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum

import msgspec


class Node(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    """Any pattern."""


class Chars(Node, frozen=True):
    r"""One character of a set. A member is a character, a range such as `a-z`, or a shorthand: `\d`."""

    members: tuple[str, ...]
    negated: bool = False


class Concat(Node, frozen=True):
    """Items one after another. Build it with `concat`, which keeps it flat."""

    items: tuple[Node, ...]


class Choice(Node, frozen=True):
    """The first of the options that lets the whole pattern match."""

    options: tuple[Node, ...]


class Greed(StrEnum):
    """How a repeat gives way; the value is the quantifier's suffix."""

    GREEDY = ""
    LAZY = "?"
    POSSESSIVE = "+"


class Repeat(Node, frozen=True):
    """`item`, from `low` to `high` times; a `high` of None is no limit."""

    item: Node
    low: int
    high: int | None
    greed: Greed = Greed.GREEDY


class Look(Node, frozen=True):
    """A lookaround. One that looks behind has a fixed width."""

    item: Node
    behind: bool
    negated: bool = False


class Edge(Node, frozen=True):
    """A position, named by its Python spelling under `re.MULTILINE`."""

    spelling: str


class Capture(Node, frozen=True):
    """The value, where context around it is consumed. It is an item of the pattern's top `Concat`."""

    item: Node


SHORTHANDS = (r"\d", r"\w", r"\s", r"\D", r"\W", r"\S")

WORD_EDGE = Edge(r"\b")
LINE_START = Edge("^")
LINE_END = Edge("$")
TEXT_START = Edge(r"\A")
TEXT_END = Edge(r"\Z")

DIGIT = Chars((r"\d",))
WORD = Chars((r"\w",))
SPACE = Chars((r"\s",))
NOT_SPACE = Chars((r"\S",))
DOT = Chars(("\n",), negated=True)
ANYTHING = Chars((r"\s", r"\S"))
EMPTY = Concat(())


def concat(parts: Iterable[Node]) -> Node:
    items = [item for part in parts for item in items_of(part)]
    return items[0] if len(items) == 1 else Concat(tuple(items))


def literal(text: str) -> Node:
    return concat(Chars((character,)) for character in text)


def items_of(node: Node) -> tuple[Node, ...]:
    """The node as a sequence."""
    return node.items if isinstance(node, Concat) else (node,)


def character_of(node: Node) -> str | None:
    """The one character that the node stands for, if it is a plain literal."""
    if isinstance(node, Chars) and not node.negated and len(node.members) == len(node.members[0]) == 1:
        return node.members[0]
    return None


def children_of(node: Node) -> tuple[Node, ...]:
    match node:
        case Concat(children) | Choice(children):
            return children
        case Repeat(item) | Look(item) | Capture(item):
            return (item,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first."""
    yield node
    for child in children_of(node):
        yield from walk(child)


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    match node:
        case Concat(items):
            return concat(map(change, items))
        case Choice(options):
            return Choice(tuple(map(change, options)))
        case Repeat(item) | Look(item) | Capture(item):
            return msgspec.structs.replace(node, item=change(item))
    return node
