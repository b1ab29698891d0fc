"""Regex text as a pattern tree: the inverse of `printer`, for the part of Python's syntax that it writes."""

import re

from suchas.errors import SuchasError
from suchas.regex.ast import (
    DOT,
    SHORTHANDS,
    Capture,
    Chars,
    Choice,
    Edge,
    Greed,
    Look,
    Node,
    Repeat,
    concat,
    items_of,
    walk,
)
from suchas.regex.printer import CONTROL_ESCAPES, SHORT_QUANTIFIERS

_CHARACTER = r"\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\x[0-9a-fA-F]{2}|\\[nrtdwsDWS\W_]|[^\\]"
_TOKEN = re.compile(
    rf"""(?P<set>\[\^?(?:\\.|[^\]\\])+\])
    |(?P<open>\((?:\?(?::|<?[=!]))?)
    |(?P<quantifier>(?:[*+?]|\{{(?P<low>\d+)(?P<comma>,(?P<high>\d+)?)?\}})(?P<greed>[?+]?))
    |(?P<edge>[$^]|\\[bAZ])
    |(?P<structure>[|).])
    |(?P<character>(?!\[){_CHARACTER})""",
    re.VERBOSE | re.DOTALL,
)
_MEMBER = re.compile(rf"({_CHARACTER})(?:-({_CHARACTER}))?", re.DOTALL)
_COUNTS = {spelling: counts for counts, spelling in SHORT_QUANTIFIERS.items()}
_CONTROLS = {spelling: character for character, spelling in CONTROL_ESCAPES.items()}
_MAX_NESTING = 50


def parse(regex: str) -> Node:
    """The tree of one pattern. `^` and `$` are read as under `re.MULTILINE`."""
    try:
        re.compile(regex)
        pattern = _parse(regex.removeprefix("(?m)"))
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise SuchasError(f"{regex!r} is not a pattern that suchas can run: {error}.") from error
    captures = [node for node in walk(pattern) if isinstance(node, Capture)]
    if len(captures) > 1 or (captures and captures[0] not in items_of(pattern)):
        raise SuchasError(
            f"{regex!r} may have one capture group, outside all others. Write the rest as (?:...)."
        )
    return pattern


def _parse(regex: str) -> Node:
    # For each group that is open: its bracket, and the items of each of its options so far.
    groups: list[tuple[str, list[list[Node]]]] = [("(?:", [[]])]
    position = 0
    while position < len(regex):
        token = _TOKEN.match(regex, position)
        options = groups[-1][1]
        if token is None or (token["quantifier"] and not options[-1]) or len(groups) > _MAX_NESTING:
            raise ValueError(f"the syntax at position {position} is not supported")
        position = token.end()
        if token["open"]:
            groups.append((token[0], [[]]))
        elif token[0] == "|":
            options.append([])
        elif token[0] == ")":
            group = _group(*groups.pop())
            groups[-1][1][-1].append(group)
        elif token["quantifier"]:
            options[-1][-1] = _repeat(options[-1][-1], token)
        else:
            options[-1].append(_atom(token))
    return _group(*groups[0])


def _group(bracket: str, options: list[list[Node]]) -> Node:
    inside = concat(options[0]) if len(options) == 1 else Choice(tuple(map(concat, options)))
    if bracket == "(":
        return Capture(inside)
    return inside if bracket == "(?:" else Look(inside, behind="<" in bracket, negated="!" in bracket)


def _repeat(item: Node, token: re.Match[str]) -> Node:
    if token["low"] is None:
        low, high = _COUNTS[token[0][0]]
    else:
        low = int(token["low"])
        high = low if not token["comma"] else int(token["high"]) if token["high"] else None
    return Repeat(item, low, high, Greed(token["greed"]))


def _atom(token: re.Match[str]) -> Node:
    spelling = token[0]
    if token["edge"]:
        return Edge(spelling)
    if token["set"]:
        negated = spelling[1] == "^"
        ends = _MEMBER.findall(spelling[1 + negated : -1])
        return Chars(tuple("-".join(_member(end) for end in pair if end) for pair in ends), negated)
    if spelling == "{":
        raise ValueError("a literal { needs a backslash")
    return DOT if spelling == "." else Chars((_member(spelling),))


def _member(spelling: str) -> str:
    if len(spelling) == 1 or spelling in SHORTHANDS:
        return spelling
    return chr(int(spelling[2:], 16)) if len(spelling) > 2 else _CONTROLS.get(spelling, spelling[1])
