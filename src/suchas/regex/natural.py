r"""The natural reading of a pattern, which learned rules have. It keeps them short and right on real text.

| In the rule | Also means |
| `\w`, `\W`, `\b` | A combining mark, such as an accent or a Hindi vowel sign, belongs to its word. |
| A space | A no-break space. |
| `.`, `$` | A line may end in CRLF, and its CR is never part of it. |

The functions here spell that out as a tree that means what `re` makes of it.
"""

from collections.abc import Mapping, Sequence

from suchas.regex import ast
from suchas.regex.ast import Chars, Look, Node, Repeat, captures_in, concat, map_children, replaced, walk
from suchas.regex.charset import NOTHING, CharSet, charset_of
from suchas.regex.printer import compiled
from suchas.regex.properties import properties_of

NO_BREAK_SPACES = ("\xa0", "\u202f")

_CR = Chars(("\r",))
_NOT_AFTER_CR = Look(_CR, behind=True, negated=True)
_WITH_MARKS = {r"\w": (r"\i",), r"\W": (r"\I",), " ": (" ", *NO_BREAK_SPACES)}
_WITH_ACCENTS = _WITH_MARKS | {r"\w": (r"\w", ast.ACCENTS)}
_MARK_OR_SPACE = Chars((*NO_BREAK_SPACES, *ast.MARKS))
# From Hebrew to Khmer, and kana.
_OTHER_SCRIPTS = CharSet.of_ranges([(0x0590, 0x17FF), (0x3041, 0x30FF)])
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


def with_marks(node: Node, beside: CharSet = NOTHING) -> Node:
    r"""`beside` is what may be consumed right before or after the node.

    A guard such as `\b` keeps a match from cutting a word. Beside Latin letters and digits, only an accent
    could be cut off, so it is spared the list of other scripts' marks.
    """
    match node:
        case ast.WORD_EDGE:
            return ast.MARKED_WORD_EDGE if _bears_other_marks(beside) else ast.ACCENTED_WORD_EDGE
        case Look(Chars() as item, behind, True):
            changes = _WITH_MARKS if _bears_other_marks(beside) else _WITH_ACCENTS
            return Look(_widened(item, changes), behind, True)
        case Chars():
            return _widened(node, _WITH_MARKS)
        case ast.Concat(items):
            return concat(with_marks(item, _beside(items, n, beside)) for n, item in enumerate(items))
        case Repeat(item, _, high) if high != 1:
            beside |= properties_of(item).consumed
    return map_children(node, lambda child: with_marks(child, beside))


def _widened(chars: Chars, changes: Mapping[str, tuple[str, ...]]) -> Chars:
    members = (new for member in chars.members for new in changes.get(member, (member,)))
    return Chars(tuple(dict.fromkeys(members)), chars.negated)


def _beside(items: Sequence[Node], place: int, outside: CharSet) -> CharSet:
    if isinstance(items[place], Chars):
        return NOTHING
    before, after = properties_of(concat(items[:place])), properties_of(concat(items[place + 1 :]))
    return before.last | after.first | (NOTHING if before.shortest and after.shortest else outside)


def _bears_other_marks(characters: CharSet) -> bool:
    return (characters - charset_of(ast.DIGIT)).overlaps(_OTHER_SCRIPTS)


def has_marks(text: str) -> bool:
    """Whether the text may hold a combining mark or a no-break space."""
    return not text.isascii() and compiled(_MARK_OR_SPACE).search(text) is not None
