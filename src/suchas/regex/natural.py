r"""The natural reading of a pattern, which learned rules have. It keeps them short and right on real text.

| In the rule | Also means |
| `\w`, `\W`, `\b` | A combining mark, such as an accent or a Hindi vowel sign, belongs to its word. |
| A space | A no-break space. |
| `.`, `$` | A line may end in CRLF, and its CR is never part of it. |

The functions here spell that out as a tree that means what `re` makes of it.
"""

import re
from functools import cache

from suchas.regex import ast
from suchas.regex.ast import Chars, Look, Node, Repeat, captures_in, concat, map_children, replaced, walk
from suchas.regex.charset import ASTRAL, as_chars, marks
from suchas.regex.printer import compiled
from suchas.regex.properties import properties_of

NO_BREAK_SPACES = ("\xa0", "\u202f")

_CR = Chars(("\r",))
_NOT_AFTER_CR = Look(_CR, behind=True, negated=True)
_WITH_MARKS = {r"\w": (r"\i",), r"\W": (r"\I",), " ": (" ", *NO_BREAK_SPACES)}
LINE_ENDS: dict[Node, Look] = {
    ast.LINE_END: Look(concat([Repeat(_CR, 0, 1), ast.LINE_END]), behind=False),
    ast.LAST_LINE_END: Look(concat([Repeat(_CR, 0, 1), ast.LAST_LINE_END.item]), behind=False),
}


def spelt_out(node: Node, has_crs: bool = True, has_marks: bool = True) -> Node:
    """The natural reading, for a text that may or may not have those."""
    node = with_line_ends(node) if has_crs else node
    return with_marks(node) if has_marks else node


def with_line_ends(pattern: Node) -> Node:
    pattern = replaced(pattern, {ast.DOT: ast.IN_LINE})
    if LINE_ENDS.keys().isdisjoint(walk(pattern)):
        return pattern
    # The last value is kept from ending in a CR where it ends, since `\s*` may stand between it and the `$`.
    values: list[Node] = [*captures_in(pattern)] or [pattern]
    *earlier, last = ("\r" in properties_of(value).last for value in values)
    if last:
        pattern = replaced(pattern, {values[-1]: concat([values[-1], _NOT_AFTER_CR])})
    guard = _NOT_AFTER_CR if any(earlier) else ast.EMPTY
    return replaced(pattern, {end: concat([guard, spelt]) for end, spelt in LINE_ENDS.items()})


def with_marks(node: Node) -> Node:
    if isinstance(node, Chars):
        members = (new for member in node.members for new in _WITH_MARKS.get(member, (member,)))
        return Chars(tuple(dict.fromkeys(members)), node.negated)
    return ast.MARKED_WORD_EDGE if node == ast.WORD_EDGE else map_children(node, with_marks)


def has_marks(text: str) -> bool:
    """Whether the text may hold a combining mark or a no-break space."""
    return not text.isascii() and _mark_finder().search(text) is not None


@cache
def _mark_finder() -> re.Pattern[str]:
    # `re` tries ranges beyond U+FFFF one by one, so two stand for them all. Emoji lie between the two.
    rare = "\U00010000-\U0001efff", "\U000e0100-\U000e01ef"
    return compiled(Chars((*NO_BREAK_SPACES, *as_chars(marks() - ASTRAL).members, *rare)))
