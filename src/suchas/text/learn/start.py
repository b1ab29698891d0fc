"""A rule to start from, whoever wrote it, as branches that evolution can mend."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from suchas.regex import ast
from suchas.regex.ast import Capture, Chars, Choice, Look, Node, Repeat, items_of
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON
from suchas.regex.properties import properties_of
from suchas.regex.rule import RegexRule
from suchas.text.learn.branch import Branch, Rule
from suchas.text.learn.contexts import NO_CONTEXT, WORD_EDGE, Context
from suchas.text.learn.pieces import Body, Piece, spelt_out
from suchas.text.learn.reading import as_read

_CASELESS_WORD = re.compile(r"(?:\[[A-Za-z][A-Za-z][^\]\x00-\x7f]*\]){2,}")
_SHORT_PART = 6
_LONG_ADDITION = 30


def branches_of(start: RegexRule, kinds: Sequence[Piece]) -> Rule:
    """None, if the regex has no tree, or has its value deep inside a group."""
    if not start.has_trees or start.caution:
        return ()
    named = [(items_of(parse(kind.regex)), kind) for kind in kinds]
    named.sort(key=lambda pair: -len(pair[0]))
    branches = []
    for option in (option for tree in start.trees for option in _options(tree)):
        items = items_of(option)
        captures = [number for number, item in enumerate(items) if isinstance(item, Capture)]
        if len(ast.captures_in(option)) != len(captures) or len(captures) > 1:
            return ()
        consuming = [number for number, item in enumerate(items) if properties_of(item).longest != 0]
        if not consuming:
            return ()
        first, last = (captures or consuming)[0], (captures or consuming)[-1] + 1
        inner = items_of(ast.children_of(items[first])[0]) if captures else items[first:last]
        branches.append(Branch(_context(items[:first]), tuple(_body(inner, named)), _context(items[last:])))
    return tuple(branches)


def change(old: str, new: str) -> float:
    """0 for the same regex, about a third for one that adds a little or a group, and 1 for quite another."""
    if old == new:
        return 0
    if old and old in new and new.count("(?") > old.count("(?"):
        return 1 / 3
    kept = LCSseq.similarity(old, new)
    return min(
        1.0, 1 / 4 + (len(old) - kept) / max(len(old), _SHORT_PART) + (len(new) - kept) / _LONG_ADDITION
    )


def _options(tree: Node) -> tuple[Node, ...]:
    return tree.options if isinstance(tree, Choice) else (tree,)


def _printed(node: Node) -> str:
    """With the shorthands that the parser has spelt out."""

    def caseless(found: re.Match[str]) -> str:
        pairs = re.findall(r"\[(..)", found[0])
        is_word = all(pair == pair[::-1].swapcase() for pair in pairs)
        return f"(?i:{''.join(pair[0] for pair in pairs).lower()})" if is_word else found[0]

    regex = PYTHON.node(node).replace(PYTHON.node(ast.LAST_LINE_END), r"\s*\Z")
    return as_read(_CASELESS_WORD.sub(caseless, regex))


def _context(items: Sequence[Node]) -> Context:
    node = ast.concat(items)
    regex = _printed(node)
    if regex in (NO_CONTEXT.regex, WORD_EDGE.regex):
        return WORD_EDGE if regex else NO_CONTEXT
    match node:
        case Look(item, negated=False):
            return Context(_printed(item), "given")
    is_assertion = properties_of(node).longest == 0 and regex[:2] not in ("^", r"\A", r"\s")
    return Context(regex, "guard" if is_assertion else "given", marks=frozenset())


def _body(items: Sequence[Node], kinds: Sequence[tuple[Sequence[Node], Piece]]) -> Iterator[Piece]:
    at = 0
    while at < len(items):
        size, kind = next(
            ((len(own), kind) for own, kind in kinds if tuple(items[at : at + len(own)]) == own), (0, None)
        )
        if kind:
            yield kind
        elif text := _literal_at(items[at:]):
            size = len(text)
            yield from spelt_out(as_read(text))
        else:
            size = 1
            yield _piece(items[at])
        at += size


def _literal_at(items: Sequence[Node]) -> str:
    characters = [ast.character_of(item) or "\n" for item in items]
    return re.split(r"\s", "".join(characters))[0] or " " * (characters[0] == " ")


def _piece(node: Node) -> Piece:
    regex = _printed(node)
    match node:
        case Repeat(item, low, high) if not isinstance(item, Chars):
            parts: Body = tuple(_body(items_of(item), ()))
            return Piece(
                regex, "optional" if high == 1 else "counted repeat" if low == high else "repeat", "", parts
            )
    return Piece(regex, "given")
