r"""A rule for RE2 and Rust, which have no lookaround, no possessive repeat and not Python's `\b`.

A guard is dropped where it is idle, and otherwise consumed. The result is used only if it is proved to
extract the same from every text.
"""

from collections.abc import Iterator, Sequence

from suchas.errors import SuchasError
from suchas.regex import ast
from suchas.regex.ast import (
    EMPTY,
    SHORTHANDS,
    Chars,
    Greed,
    Look,
    Node,
    Repeat,
    concat,
    items_of,
    map_children,
    walk,
)
from suchas.regex.charset import as_chars, charset_of
from suchas.regex.export.equivalence import FULL_EFFORT, SMALL_EFFORT, compare, spans, uncounted
from suchas.regex.export.rewrites import (
    Parts,
    as_greedy,
    choice,
    is_zero_width,
    one_sided_word_edges,
    parts_of,
)
from suchas.regex.printer import PYTHON
from suchas.regex.properties import properties_of

_OTHER_TARGETS = "Export it to python, pcre, java, javascript or dotnet."


def without_lookaround(branches: list[Node], effort: int = FULL_EFFORT) -> list[Node]:
    """Branches that provably extract the same. Raises `SuchasError`, with a text that differs if it can."""
    greedy = [as_greedy(branch) for branch in branches]
    nearest = [consumed(_without_idle_guards(branch)) for branch in greedy]
    if guard := next((guard for branch in nearest for guard in guards_in(branch)), None):
        raise SuchasError(f"That engine has nothing like {PYTHON.node(guard)} there. {_OTHER_TARGETS}")
    counterexamples: list[str] = []
    for candidate in arrangements(nearest):
        if any(spans(branches, text) != spans(candidate, text) for text in counterexamples):
            continue
        proved, counterexample = compare(branches, candidate, effort)
        if proved:
            return candidate
        if counterexample is None:
            break
        counterexamples.append(counterexample)
    lacking = (
        r"no lookaround and a different \b" if greedy == branches else "no possessive repeat or lookaround"
    )
    reason = _difference(branches, nearest, counterexamples)
    raise SuchasError(f"That engine has {lacking}. {reason} {_OTHER_TARGETS}")


def _without_idle_guards(branch: Node) -> Node:
    """Judged cheaply, on the branch alone. The proof of the whole rule has the last word."""
    for guard in dict.fromkeys(guards_in(branch)):
        fewer = _without(branch, guard)
        if compare([uncounted(branch)], [uncounted(fewer)], SMALL_EFFORT).proved:
            branch = fewer
    return branch


def _without(node: Node, guard: Node) -> Node:
    return EMPTY if node == guard else map_children(node, lambda child: _without(child, guard))


def _difference(rule: Sequence[Node], nearest: Sequence[Node], counterexamples: list[str]) -> str:
    regex = "|".join(map(PYTHON.node, nearest))
    if not counterexamples:
        return f"The nearest regex is {regex}, and suchas could not prove that it always extracts the same."
    text = counterexamples[0]
    return f"In {text!r} the rule finds {_found(rule, text)}, but {regex} finds {_found(nearest, text)}."


def _found(branches: Sequence[Node], text: str) -> str:
    return (
        " and ".join(f"{text[start:end]!r} at {start}" for start, end in spans(branches, text)) or "nothing"
    )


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
    return sorted(
        dict.fromkeys(branches), key=lambda branch: properties_of(parts_of(branch).before).longest or 0
    )


def _inwards(node: Node, behind: bool) -> tuple[Node, ...]:
    """The items from the left end, or else from the right."""
    return items_of(node)[:: 1 if behind else -1]


def _joined(inwards: list[Node], behind: bool) -> Node:
    return concat(inwards if behind else inwards[::-1])


def with_word_end(value: Node, behind: bool) -> Node:
    r"""`\S+` as `\S*\w`, which is what a `\b` after it nearly always comes to."""
    match _inwards(value, behind):
        case Repeat(Chars() as chars, low, high, Greed.GREEDY), *inner if low:
            word = charset_of(chars) & charset_of(ast.WORD)
            if word == charset_of(chars):
                return value
            end = ast.WORD if word == charset_of(ast.WORD) else as_chars(word)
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
