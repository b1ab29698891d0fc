r"""Patterns rewritten so that `re` finds the same values sooner.

`re` skips ahead quickly only where a regex opens with a literal or a plain set; anything else, it tries at
every position. Each rewrite here gives it such an opening where that provably changes no value:

    (?<!\w)\d+\.\d+   ->  \d(?<!\w[\s\S])\d*\.\d+
"""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from msgspec.structs import replace

from suchas.regex.ast import (
    ANYTHING,
    ASCII_MEMBERS,
    ASCII_WORD_EDGE,
    LAST_LINE_END,
    LINE_END,
    TEXT_END,
    WORDS,
    Chars,
    Choice,
    Concat,
    Edge,
    Greed,
    Look,
    Node,
    Repeat,
    concat,
    either,
    items_of,
    map_children,
    walk,
)
from suchas.regex.charset import EVERYTHING, CharSet, charset_of
from suchas.regex.groups import without_groups
from suchas.regex.properties import outermost, properties_of

# Without `re.ASCII`, four control characters are white space too.
_ASCII_MEMBERS = ASCII_MEMBERS | {r"\s": ("\t-\r", "\x1c- "), r"\S": ("\0-\x08", "\x0e-\x1b", "!-\x7f")}
_MOST_OPENINGS = 24
_MOST_UNROLLED_NODES = 64


class Opening(NamedTuple):
    """One way for a pattern to start: tests of the position, one character, and the rest."""

    tests: tuple[Node, ...]
    first: Chars
    rest: tuple[Node, ...]


def in_ascii(node: Node) -> Node:
    """The same on ASCII text, without shorthands: they are slower, and need the tables of Unicode."""
    if node in WORDS:
        return ASCII_WORD_EDGE
    if isinstance(node, Chars):
        members = (part for member in node.members for part in _ASCII_MEMBERS.get(member, (member,)))
        return Chars(tuple(dict.fromkeys(members)), node.negated)
    return map_children(node, in_ascii)


def unrolled(node: Node) -> Node:
    r"""`(?:\.\d+){2}` as `\.\d+\.\d+`: a repeated group costs `re` far more than its items do."""
    node = map_children(node, unrolled)
    if not isinstance(node, Repeat) or isinstance(node.item, Chars) or node.greed is Greed.POSSESSIVE:
        return node
    if not properties_of(node.item).shortest or node.low * len(list(walk(node.item))) > _MOST_UNROLLED_NODES:
        return node
    required = concat([node.item] * node.low)
    further = replace(node, low=0, high=node.high and node.high - node.low)
    return required if further.high == 0 else concat([required, further])


def one_sided_word_edges(node: Node) -> Node:
    r"""Each `\b` as a single lookaround, where the pattern settles its other side: `\b\d` is `(?<!\w)\d`."""
    if not isinstance(node, Concat):
        return map_children(node, one_sided_word_edges)
    items = node.items
    return concat(
        _word_edge(item, concat(items[:index]), concat(items[index + 1 :]))
        if item in WORDS
        else one_sided_word_edges(item)
        for index, item in enumerate(items)
    )


def _word_edge(edge: Node, before: Node, after: Node) -> Node:
    word = charset_of(WORDS[edge])
    for side, last in ((after, False), (before, True)):
        neighbours = outermost(side, last=last)
        if neighbours <= word or not neighbours.overlaps(word):
            return Look(WORDS[edge], behind=not last, negated=neighbours.overlaps(word))
    return edge


def without_restarts(pattern: Node) -> Node:
    r"""`\w+:` as `(?<!\w)\w+:`. If it fails at a word's first letter, it fails at each later one too.

    That holds unless a match can end inside such a run, where the next one could then start.
    """
    match items_of(without_groups(pattern)):
        case Repeat(Chars() as chars, 1, None, Greed.GREEDY), *rest if properties_of(concat(rest)).can_fail:
            held = charset_of(chars)
            if not (held & properties_of(pattern).last and held & _next_characters(pattern)):
                return concat([Look(chars, behind=True, negated=True), pattern])
    return pattern


def hastened(patterns: Sequence[Node]) -> Sequence[Node]:
    """Patterns that give the same values. Either all of the given ones have a capture, or none has."""
    openings = openings_of(patterns)
    return (openings and _first_character_first(openings)) or patterns


def openings_of(patterns: Sequence[Node]) -> list[Opening] | None:
    """The patterns spelt out up to their first characters, in the order that `re` tries them."""
    openings: list[Opening] = []
    waiting: list[tuple[tuple[Node, ...], tuple[Node, ...]]] = [((), items_of(p)) for p in patterns[::-1]]
    while waiting:
        tests, items = waiting.pop()
        if not items or len(openings) + len(waiting) > _MOST_OPENINGS:
            return None
        head, rest = items[0], items[1:]
        if isinstance(head, Chars):
            openings.append(Opening(tests, head, rest))
        elif isinstance(head, Look | Edge):
            waiting.append(((*tests, head), rest))
        elif (options := _options_of(head)) is not None:
            waiting += [(tests, items_of(option) + rest) for option in reversed(options)]
        else:
            return None
    return openings


def _options_of(node: Node) -> Sequence[Node] | None:
    """A choice's options, or a repeat with its first round written out."""
    if isinstance(node, Choice):
        return node.options
    if not isinstance(node, Repeat) or node.high == 0 or properties_of(node.item).shortest == 0:
        return None
    if node.greed is Greed.POSSESSIVE and not isinstance(node.item, Chars):
        return None
    further = replace(node, low=max(node.low - 1, 0), high=node.high and node.high - 1)
    some, none = concat([node.item, further] if further.high != 0 else [node.item]), concat([])
    if node.low:
        return [some]
    if node.greed is Greed.POSSESSIVE:
        return [some, Look(node.item, behind=False, negated=True)]
    return [none, some] if node.greed is Greed.LAZY else [some, none]


def _first_character_first(openings: Sequence[Opening]) -> list[Node] | None:
    """One set for the first character, after which each opening's tests look back over it."""
    firsts = list(dict.fromkeys(opening.first for opening in openings))
    if len(firsts) > 1 and any(first.negated for first in firsts):
        return None
    members = tuple(dict.fromkeys(member for first in firsts for member in first.members))
    lead = Chars(members, firsts[0].negated)
    if CharSet.of(ascii_lowercase) <= charset_of(lead):
        # It would skip too little to pay for looking back.
        return None
    shared = [test for test in openings[0].tests if all(test in opening.tests for opening in openings)]
    branches = []
    for tests, first, rest in openings:
        own = [_one_back(test) for test in tests if test not in shared]
        which = [Look(first, behind=True)] if len(firsts) > 1 else []
        branches.append(concat([*which, *own, *rest]))
    return [concat([lead, *map(_one_back, shared), either(branches)])]


def _one_back(test: Node) -> Node:
    if isinstance(test, Look) and test.behind:
        return replace(test, item=concat([test.item, ANYTHING]))
    return Look(concat([test, ANYTHING]), behind=True)


def _next_characters(pattern: Node) -> CharSet:
    """At least those that can follow a match."""
    match items_of(pattern)[-1]:
        case Repeat(Chars() as item, _, None, Greed.GREEDY | Greed.POSSESSIVE):
            return ~charset_of(item)
        case Look(item, False, False) if items_of(item) and isinstance(items_of(item)[0], Chars):
            return properties_of(item).first
        case last if last in (LINE_END, LAST_LINE_END, TEXT_END):
            return CharSet.of("\n")
    return EVERYTHING
