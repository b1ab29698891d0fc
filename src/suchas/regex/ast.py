r"""The pattern tree: a regular expression as frozen values. It means what Python's `re` makes of it.

It has no flags. A few things in it are not Python's, and the printer spells them out: the shorthands `\i`
and `\I`, which are `\w` and `\W` with the `MARKS` as word characters, and the edges of such words.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
    """A group. `groups.py` says which one holds the value."""

    item: Node
    name: str = ""


SHORTHANDS = (r"\d", r"\w", r"\s", r"\D", r"\W", r"\S", r"\i", r"\I")
# The ASCII characters of each of Python's shorthands, under `re.ASCII`.
ASCII_MEMBERS = {
    r"\d": ("0-9",),
    r"\w": ("0-9", "A-Z", "_", "a-z"),
    r"\s": ("\t-\r", " "),
    r"\D": ("\0-/", ":-\x7f"),
    r"\W": ("\0-/", ":-@", "[-^", "`", "{-\x7f"),
    r"\S": ("\0-\x08", "\x0e-\x1f", "!-\x7f"),
}

ACCENTS = "\u0300-\u036f"
# `re` has no shorthand for the combining marks, and the exact list would fill a page of each export. These
# ranges hold those of the widely written scripts. They run over letters, and stop short of usual punctuation.
MARKS = (
    ACCENTS,
    *("\u0591-\u05bd", "\u05bf-\u05c7"),  # Hebrew
    *("\u064b-\u065f", "\u0670"),  # Arabic
    *("\u06d6-\u0963", "\u0981-\u09e3", "\u0a01-\u0e3a"),  # Syriac, Thaana, N'Ko, South Asia, Thai
    *("\u0e47-\u0ece", "\u0f71-\u103e", "\u1056-\u109d", "\u17b4-\u17d3"),  # Lao, Tibetan, Myanmar, Khmer
    "\u3099-\u309a",  # Kana
)

WORD_EDGE = Edge(r"\b")
ASCII_WORD_EDGE = Edge(r"(?a:\b)")
ACCENTED_WORD_EDGE = Edge(r"the edge of \w with accents")
MARKED_WORD_EDGE = Edge(r"the edge of \i")
LINE_START = Edge("^")
LINE_END = Edge("$")
TEXT_START = Edge(r"\A")
TEXT_END = Edge(r"\Z")

DIGIT = Chars((r"\d",))
WORD = Chars((r"\w",))
SPACE = Chars((r"\s",))
DOT = Chars(("\n",), negated=True)
ANYTHING = Chars((r"\s", r"\S"))
IN_LINE = Chars(("\r", "\n"), negated=True)
EMPTY = Concat(())

# `$` without `re.MULTILINE`.
LAST_LINE_END = Look(Concat((Repeat(Chars(("\n",)), 0, 1), TEXT_END)), behind=False)
# For each edge of a word, what a word is made of.
WORDS: dict[Node, Chars] = {
    WORD_EDGE: WORD,
    ASCII_WORD_EDGE: Chars(ASCII_MEMBERS[r"\w"]),
    ACCENTED_WORD_EDGE: Chars((r"\w", ACCENTS)),
    MARKED_WORD_EDGE: Chars((r"\i",)),
}
NATURAL_WORD_EDGES = (ACCENTED_WORD_EDGE, MARKED_WORD_EDGE)


def concat(parts: Iterable[Node]) -> Node:
    items = [item for part in parts for item in items_of(part)]
    return items[0] if len(items) == 1 else Concat(tuple(items))


def either(options: Sequence[Node]) -> Node:
    """No option at all never matches."""
    if not options:
        return Look(EMPTY, behind=False, negated=True)
    return options[0] if len(options) == 1 else Choice(tuple(options))


def literal(text: str) -> Node:
    return concat(Chars((character,)) for character in text)


def options_of(node: Node) -> tuple[Node, ...]:
    return node.options if isinstance(node, Choice) else (node,)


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


def captures_in(node: Node) -> list[Capture]:
    """In the order of their numbers."""
    return [part for part in walk(node) if isinstance(part, Capture)]


def has_line_edges(node: Node) -> bool:
    return any(part in (LINE_START, LINE_END) for part in walk(node))


def edge_as_looks(edge: Node) -> Node:
    if word := WORDS.get(edge):
        start = Concat((Look(word, behind=True, negated=True), Look(word, behind=False)))
        return Choice((start, Concat((Look(word, behind=True), Look(word, behind=False, negated=True)))))
    beyond = DOT if edge in (LINE_START, LINE_END) else ANYTHING
    return Look(beyond, behind=edge in (LINE_START, TEXT_START), negated=True)


def map_children(node: Node, change: Callable[[Node], Node]) -> Node:
    match node:
        case Concat(items):
            return concat(map(change, items))
        case Choice(options):
            return Choice(tuple(map(change, options)))
        case Repeat(item) | Look(item) | Capture(item):
            return msgspec.structs.replace(node, item=change(item))
    return node


def replaced(node: Node, changes: Mapping[Node, Node]) -> Node:
    return changes[node] if node in changes else map_children(node, lambda child: replaced(child, changes))
