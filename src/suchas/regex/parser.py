"""Regex text as a pattern tree, by way of `re`'s own parser, so that both read it alike.

Flags are spelt out: under `(?i)`, `g` becomes `[Gg]`. A reference back to a quotation mark or the like
becomes an option for each mark. Other backreferences, and conditionals, have no tree.
"""

import re
from functools import lru_cache
from importlib import import_module
from string import punctuation
from typing import Any

from suchas.errors import SuchasError
from suchas.regex import ast
from suchas.regex.ast import Capture, Chars, Choice, Greed, Look, Node, Repeat, concat
from suchas.regex.charset import ASCII, CharSet, as_chars, cased_characters, charset_of
from suchas.regex.checking import checked as checked
from suchas.regex.printer import PYTHON

_re_parser: Any = import_module("re._parser")

# An escape, a set, or else a bar between options.
_BAR = re.compile(r"(\\.|\[\^?+\]?+(?:\\.|[^\]\\])*+\])|\|", re.DOTALL)
_GREEDS = {"MAX_REPEAT": Greed.GREEDY, "MIN_REPEAT": Greed.LAZY, "POSSESSIVE_REPEAT": Greed.POSSESSIVE}
_SHORTHANDS = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_SPACE": r"\s",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_NOT_WORD": r"\W",
    "CATEGORY_NOT_SPACE": r"\S",
}
_UNSUPPORTED = {"GROUPREF": "a backreference", "GROUPREF_EXISTS": "a conditional group"}
_MAX_NESTING = 50
_FEW_MARKS = 4


class UnsupportedSyntaxError(SuchasError):
    """`re` can run the regex, but the tree can't hold it."""


@lru_cache(maxsize=2**12)
def parse(regex: str) -> Node:
    """The tree of a regex. Raises `SuchasError` unless `re` accepts it."""
    is_verbose = checked(regex).flags & re.VERBOSE or re.search(r"\(\?(?:#|[a-z]*x)", regex)
    # `re` would turn `Jan|Jul` into `J(?:an|ul)`. An empty lookahead after each bar keeps options as written.
    parsed = _re_parser.parse(regex if is_verbose else _BAR.sub(lambda found: found[1] or "|(?=)", regex))
    names = {number: name for name, number in parsed.state.groupdict.items()}
    return _Reader(regex, names).sequence(parsed, parsed.state.flags, depth=0)


class _Reader:
    def __init__(self, regex: str, names: dict[int, str]) -> None:
        self._regex, self._names = regex, names
        self._refers_back = re.search(r"\\[1-9]|\(\?P=", regex) is not None
        self._known: dict[int, Node] = {}
        """What a group has matched, in the option that is being read."""

    def sequence(self, items: Any, flags: int, depth: int) -> Node:
        if depth > _MAX_NESTING:
            raise self._refusal(f"groups nested more than {_MAX_NESTING} deep")
        nodes: list[Node] = []
        for index, (opcode, argument) in enumerate(items):
            node = self._item(opcode.name, argument, flags, depth + 1)
            is_group = opcode.name == "SUBPATTERN" and argument[0] is not None
            if (
                self._refers_back
                and is_group
                and not depth
                and not self._known
                and (marks := _marks_of(node))
            ):
                options = []
                for mark in marks:
                    self._known[argument[0]] = mark
                    rest = self.sequence(items[index + 1 :], flags, depth)
                    options.append(concat([Capture(mark, self._names.get(argument[0], "")), rest]))
                del self._known[argument[0]]
                return concat([*nodes, ast.either(options)])
            nodes.append(node)
        return concat(nodes)

    def _item(self, opcode: str, argument: Any, flags: int, depth: int) -> Node:
        def inner(items: Any, flags: int = flags) -> Node:
            return self.sequence(items, flags, depth)

        match opcode, argument:
            case "BRANCH", (_, options):
                return Choice(tuple(map(inner, options)))
            case "SUBPATTERN", (number, added, removed, items):
                overruled = re.ASCII if added & re.UNICODE else 0
                item = inner(items, (flags | added) & ~(removed | overruled))
                return item if number is None else Capture(item, self._names.get(number, ""))
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT", (low, high, items):
                return Repeat(
                    inner(items), low, None if high == _re_parser.MAXREPEAT else high, _GREEDS[opcode]
                )
            case "GROUPREF", number if number in self._known:
                return self._known[number]
            case "ATOMIC_GROUP", items:
                return Repeat(inner(items), 1, 1, Greed.POSSESSIVE)
            case "ASSERT", (_, items) if not items:
                return ast.EMPTY
            case "ASSERT" | "ASSERT_NOT", (direction, items):
                return Look(inner(items), behind=direction < 0, negated=opcode == "ASSERT_NOT")
        if (atom := _atom(opcode, argument, flags)) is None:
            raise self._refusal(_UNSUPPORTED.get(opcode, f"the construct {opcode}"))
        return atom

    def _refusal(self, what: str) -> SuchasError:
        return UnsupportedSyntaxError(f"{self._regex} has {what}, which suchas can run but not take apart.")


def _marks_of(group: Node) -> list[Node]:
    """All that a group such as `(["']?)` can match, in order. Nothing if that is more than a few signs."""
    match group:
        case Capture(Chars(members, False)) if len(members) <= _FEW_MARKS:
            are_signs = all(len(member) == 1 and member in punctuation for member in members)
            return [Chars((member,)) for member in members] if are_signs else []
        case Capture(Repeat(item, 0, 1, Greed.GREEDY)) if marks := _marks_of(Capture(item)):
            return [*marks, ast.EMPTY]
    return []


def _atom(opcode: str, argument: Any, flags: int) -> Node | None:
    match opcode:
        case "LITERAL" | "NOT_LITERAL":
            return _under_flags(Chars((chr(argument),), negated=opcode == "NOT_LITERAL"), flags)
        case "IN":
            members = [_member(kind.name, value) for kind, value in argument if kind.name != "NEGATE"]
            return _under_flags(Chars(tuple(members), negated=len(members) < len(argument)), flags)
        case "ANY":
            return ast.ANYTHING if flags & re.DOTALL else ast.DOT
        case "AT":
            return _edge(argument.name, flags)
        case "FAILURE":
            return Look(ast.EMPTY, behind=False, negated=True)
    return None


def _member(kind: str, value: Any) -> str:
    if kind == "CATEGORY":
        return _SHORTHANDS[value.name]
    return "-".join(map(chr, value)) if kind == "RANGE" else chr(value)


def _edge(name: str, flags: int) -> Node:
    by_lines, word_edge = flags & re.MULTILINE, ast.ASCII_WORD_EDGE if flags & re.ASCII else ast.WORD_EDGE
    return {
        "AT_BEGINNING": ast.LINE_START if by_lines else ast.TEXT_START,
        "AT_END": ast.LINE_END if by_lines else ast.LAST_LINE_END,
        "AT_BEGINNING_STRING": ast.TEXT_START,
        "AT_END_STRING": ast.TEXT_END,
        "AT_BOUNDARY": word_edge,
        "AT_NON_BOUNDARY": Look(word_edge, behind=False, negated=True),
    }[name]


@lru_cache(maxsize=2**10)
def _under_flags(chars: Chars, flags: int) -> Chars:
    """The set that means, without flags, what this one does with them. `re` is asked what that is."""
    flags &= re.ASCII | re.IGNORECASE
    if not flags:
        return chars
    finder = re.compile(PYTHON.chars(chars), flags)
    if flags & re.ASCII:
        if len(chars.members) == 1 and chars.members[0] in (r"\D", r"\W", r"\S"):
            chars = Chars((chars.members[0].lower(),), not chars.negated)
        spelt = (ast.ASCII_MEMBERS.get(member, (member,)) for member in chars.members)
        beyond = ("\x80-\U0010ffff",) if {r"\D", r"\W", r"\S"} & set(chars.members) else ()
        chars = Chars((*(member for members in spelt for member in members), *beyond), chars.negated)
    asked = cased_characters() + "".join(map(chr, range(128)))
    held, taken = charset_of(chars), CharSet.of(finder.findall(asked))
    wanted = held - _asked_about() | taken
    gained, lost = (held - wanted, wanted - held) if chars.negated else (wanted - held, held - wanted)
    if lost:
        return as_chars(wanted)
    return Chars((*chars.members, *as_chars(gained).members), chars.negated) if gained else chars


@lru_cache(maxsize=1)
def _asked_about() -> CharSet:
    return CharSet.of(cased_characters()) | ASCII
