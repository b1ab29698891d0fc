"""A regex piece by piece, in plain words. The pieces' code, joined, is their alternative's regex."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from suchas.regex import ast
from suchas.regex.ast import Capture, Chars, Choice, Edge, Greed, Look, Node, Repeat
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON, Printer
from suchas.regex.rule import RegexRule
from suchas.renderings import ExplainedBranch, Piece

_EDGES = {
    ast.WORD_EDGE: "the edge of a word",
    ast.ASCII_WORD_EDGE: "the edge of a word of ASCII characters",
    ast.LINE_START: "the start of a line",
    ast.LINE_END: "the end of a line",
    ast.TEXT_START: "the start of the text",
    ast.TEXT_END: "the end of the text",
}
# Each as one and as many.
_MEMBERS = {
    r"\d": ("a digit", "digits"),
    r"\D": ("a non-digit", "non-digits"),
    r"\w": ("a word character", "word characters"),
    r"\W": ("a non-word character", "non-word characters"),
    r"\s": ("white space", "white-space characters"),
    r"\S": ("a non-space character", "non-space characters"),
    "0-9": ("a digit 0-9", "digits 0-9"),
    "a-z": ("a small letter a-z", "small letters a-z"),
    "A-Z": ("a capital A-Z", "capitals A-Z"),
    " ": ("a space", "spaces"),
    "\t": ("a tab", "tabs"),
    "\n": ("a line break", "line breaks"),
    "\r": ("a carriage return", "carriage returns"),
    '"': ("a double quote", "double quotes"),
}
_SETS = {
    (frozenset(ast.ANYTHING.members), False): ("any character", "characters of any kind"),
    (frozenset([r"\W", r"\d", "_"]), True): ("a letter", "letters"),
    (frozenset(["\0-\x7f"]), True): ("a character beyond ASCII", "characters beyond ASCII"),
    (frozenset([r"\W", "_"]), True): ("a letter or digit", "letters or digits"),
}
_GREEDS = {Greed.GREEDY: "", Greed.LAZY: ", as few as will do", Greed.POSSESSIVE: ", giving none back"}
_LOOKS = {
    (True, False): "only after",
    (True, True): "not after",
    (False, False): "only before",
    (False, True): "not before",
}


class _Named(Node, frozen=True):
    """A part that is explained as a whole."""

    code: str
    meaning: str
    plural: str = ""


class _Printer(Printer):
    def node(self, node: Node) -> str:
        return node.code if isinstance(node, _Named) else super().node(node)

    def repeat(self, node: Repeat) -> str:
        if isinstance(node.item, _Named) and node.item.plural:
            return node.item.code + self.quantifier(node.low, node.high) + node.greed
        return super().repeat(node)


_PRINTER = _Printer()
_IDIOMS: dict[Node, _Named] = {
    ast.LAST_LINE_END: _Named("$", "the end of the text, or a line break that ends it"),
    Look(ast.WORD_EDGE, behind=False, negated=True): _Named(r"\B", "not at the edge of a word"),
}
_CASELESS = " in capitals or not"


def explain_rule(rule: RegexRule) -> list[ExplainedBranch]:
    """Raises `SuchasError` for a regex that has no tree."""
    branches = []
    for pattern, tree in zip(rule.patterns, rule.trees, strict=True):
        for kind in sorted(rule.kinds, key=lambda kind: -len(kind.regex)):
            parsed = parse(kind.regex)
            code = f"(?:{kind.regex})" if isinstance(parsed, Choice) else kind.regex
            tree = _with_kind(
                tree, parsed, _Named(code if code in pattern else PYTHON.node(parsed), kind.meaning)
            )
        pieces = tuple(_pieces(_with_idioms(tree, pattern)))
        branches.append(ExplainedBranch("".join(piece.code for piece in pieces), pieces))
    return branches


def _with_kind(node: Node, kind: Node, named: _Named) -> Node:
    items, wanted = list(ast.items_of(node)), list(ast.items_of(kind))
    for start in reversed(range(len(items))):
        if wanted and items[start : start + len(wanted)] == wanted:
            items[start : start + len(wanted)] = [named]
    return ast.concat(ast.map_children(item, lambda child: _with_kind(child, kind, named)) for item in items)


def _with_idioms(node: Node, pattern: str) -> Node:
    """What the parser has spelt out, as it was written."""
    if node == ast.TEXT_START and r"\A" not in pattern:
        return _Named("^", _EDGES[ast.TEXT_START])
    if node in _IDIOMS:
        return _IDIOMS[node]
    if plain := _before_ignoring_case(node, pattern):
        one, many = (_set(plain, many).replace("small letter", "letter") for many in (False, True))
        return _Named(f"(?i:{PYTHON.chars(plain)})", one + _CASELESS, many + _CASELESS)
    if not isinstance(node, ast.Concat):
        return ast.map_children(node, lambda child: _with_idioms(child, pattern))
    parts: list[Node] = []
    letters = [
        ast.character_of(_before_ignoring_case(item, pattern) or ast.EMPTY) or "" for item in node.items
    ]
    for is_word, run in groupby(zip(letters, node.items, strict=True), lambda pair: bool(pair[0])):
        if is_word:
            text = "".join(letter for letter, _ in run)
            parts.append(_Named(f"(?i:{text})", f"the text {_quoted(text)}{_CASELESS}"))
        else:
            parts += [_with_idioms(item, pattern) for _, item in run]
    return ast.concat(parts)


def _before_ignoring_case(node: Node, pattern: str) -> Chars | None:
    """The set as written, if `(?i)` has added to it. The parser puts what it adds last."""
    if not isinstance(node, Chars) or not re.search(r"\(\?[a-z]*i", pattern):
        return None
    sets = (Chars(node.members[:count], node.negated) for count in range(1, len(node.members)))
    return next((each for each in sets if parse(f"(?i:{PYTHON.chars(each)})") == node), None)


def _pieces(node: Node) -> Iterator[Piece]:
    for part in _parts(node):
        if part == Capture(ast.EMPTY):
            yield Piece("()", "otherwise there is no value")
        elif isinstance(part, Capture):
            yield Piece("(", "the value starts here")
            yield from _pieces(part.item)
            yield Piece(")", "the value ends here")
        else:
            yield Piece(_PRINTER.branch(part) if part is node else _PRINTER.node(part), _meaning(part))


def _parts(node: Node) -> Iterator[Node]:
    """The node's items, with each run of plain characters as one."""
    for plain, run in groupby(ast.items_of(node), key=lambda item: _literal(item) is not None):
        items = list(run)
        yield from [ast.concat(items)] if plain else items


def _literal(node: Node) -> str | None:
    characters = [ast.character_of(item) or "" for item in ast.items_of(node)]
    text = "".join(characters)
    return text if characters and all(characters) and text.isprintable() else None


def _meaning(node: Node) -> str:
    match node:
        case _Named(_, meaning):
            return meaning
        case Capture(item):
            return f"the value, which is {_inner(item)}"
        case Chars():
            return _set(node, many=False)
        case Edge():
            return _EDGES[node]
        case Look(item, behind, negated):
            return f"{_LOOKS[behind, negated]} {_inner(item)}"
        case Choice(options):
            return "either " + _any_of([_inner(option) for option in options])
        case Repeat():
            return _repeat(node)
    if text := _literal(node):
        return f"the text {_quoted(text)}"
    return ", then ".join(map(_inner, _parts(node))) or "nothing"


def _inner(node: Node) -> str:
    """The meaning, in brackets where it would run into the words around it."""
    compound = isinstance(node, Choice) or len(list(_parts(node))) > 1
    return f"({_meaning(node)})" if compound else _meaning(node)


def _repeat(node: Repeat) -> str:
    if (node.low, node.high) == (1, 1):
        return _inner(node.item) + _GREEDS[node.greed]
    if (node.low, node.high) == (0, 1):
        lazy = node.greed is Greed.LAZY
        return f"{'only if needed' if lazy else 'optionally'} {_inner(node.item)}"
    greed = _GREEDS[node.greed] if node.low != node.high else ""
    if isinstance(node.item, Chars):
        return f"{_count(node.low, node.high)} {_set(node.item, many=True)}{greed}"
    if isinstance(node.item, _Named) and node.item.plural:
        return f"{_count(node.low, node.high)} {node.item.plural}{greed}"
    return f"{_count(node.low, node.high)} times {_inner(node.item)}{greed}"


def _count(low: int, high: int | None) -> str:
    if high is None:
        return {0: "zero or more", 1: "one or more"}.get(low, f"{low} or more")
    if low == high:
        return f"exactly {low}"
    return f"{low} to {high}" if low else f"up to {high}"


def _set(node: Chars, many: bool) -> str:
    if named := _SETS.get((frozenset(node.members), node.negated)):
        return named[many]
    members = _any_of([_member(member, many and not node.negated) for member in node.members])
    if node.negated:
        return f"{'characters other than' if many else 'any character but'} {members}"
    return members


def _member(member: str, many: bool) -> str:
    if member in _MEMBERS:
        return _MEMBERS[member][many]
    ends = " to ".join(map(_character, member[::2]))
    return ends if len(member) == 1 else f"{'characters' if many else 'a character'} from {ends}"


def _character(character: str) -> str:
    if PYTHON.character(character, frozenset()) == character:
        return _quoted(character)
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".rstrip()


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def _any_of(phrases: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))
