"""Guards, which only look at text, as context that consumes it. That can hide a value: `lookless` checks."""

from collections.abc import Iterator

from suchas.regex import ast
from suchas.regex.ast import Chars, Greed, Look, Node, Repeat, concat, items_of, walk, width_range
from suchas.regex.export.code_points import as_chars, code_points
from suchas.regex.export.rewriting import Parts, choice, is_zero_width, one_sided_word_edges, parts_of
from suchas.regex.printer import SHORTHANDS


def guards_in(node: Node) -> Iterator[Node]:
    return (part for part in walk(node) if isinstance(part, Look) or part == ast.WORD_EDGE)


def consumed(branch: Node) -> Node:
    r"""`(?<=port )\d{5}\b` as `port (\d{5})(?:\Z|\W)`. A guard that is not outermost stays."""
    before, value, after = parts_of(branch)
    if before == ast.WORD_EDGE:
        value = with_word_end(value, behind=True)
    if after == ast.WORD_EDGE:
        value = with_word_end(value, behind=False)
    before, value, after = parts_of(one_sided_word_edges(Parts(before, value, after).branch()))
    return Parts(_context(before, behind=True), value, _context(after, behind=False)).branch()


def arrangements(branches: list[Node]) -> Iterator[list[Node]]:
    """Orders for consumed branches. One that now starts earlier must not jump the queue by that."""
    yield branches
    if (ordered := _by_context(branches)) != branches:
        yield ordered
    shadowed: list[Node] = []
    for index, branch in enumerate(branches):
        before = parts_of(branch).before
        earlier = [parts for parts in map(parts_of, branches[:index]) if parts.before == ast.EMPTY]
        if not is_zero_width(before):
            shadowed += [parts._replace(before=before).branch() for parts in earlier]
        shadowed.append(branch)
    if shadowed != branches:
        yield _by_context(shadowed)


def _by_context(branches: list[Node]) -> list[Node]:
    return sorted(dict.fromkeys(branches), key=lambda branch: width_range(parts_of(branch).before)[1] or 0)


def _inwards(node: Node, behind: bool) -> tuple[Node, ...]:
    """The items from the left end, or else from the right."""
    return items_of(node)[:: 1 if behind else -1]


def _joined(inwards: list[Node], behind: bool) -> Node:
    return concat(inwards if behind else inwards[::-1])


def with_word_end(value: Node, behind: bool) -> Node:
    r"""`\S+` as `\S*\w`, which is what a `\b` after it nearly always comes to."""
    match _inwards(value, behind):
        case Repeat(Chars() as chars, low, high, Greed.GREEDY), *inner if low:
            word = code_points(chars) & code_points(ast.WORD)
            if word == code_points(chars):
                return value
            end = ast.WORD if word == code_points(ast.WORD) else as_chars(word)
            return _joined([end, Repeat(chars, low - 1, high and high - 1), *inner], behind)
    return value


def _context(node: Node, behind: bool) -> Node:
    match _inwards(node, behind):
        case Look(item, negated=negated) as look, *inner if look.behind == behind:
            return _joined([(_absence if negated else _context)(item, behind), *inner], behind)
    return node


def _absence(node: Node, behind: bool) -> Node:
    r"""Text that shows the node not to be there: `(?<!ab)` is `\A`, or `[^b]`, or such text before `b`."""
    match _inwards(node, behind):
        case *outer, Chars() as nearest:
            options: list[Node] = [ast.TEXT_START if behind else ast.TEXT_END, _opposite(nearest)]
            if outer:
                options.append(_joined([_absence(_joined(outer, behind), behind), nearest], behind))
            return choice(option for option in options if option != _opposite(ast.ANYTHING))
        case (Repeat(Chars() as chars, 1, _),):
            return _absence(chars, behind)
    return Look(node, behind, negated=True)


def _opposite(chars: Chars) -> Chars:
    if not chars.negated and len(chars.members) == 1 and chars.members[0] in SHORTHANDS:
        return Chars((chars.members[0].swapcase(),))
    return Chars(chars.members, not chars.negated)
