r"""A rule for RE2 and Rust, which have no lookaround, no possessive repeat and not Python's `\b`.

A guard, which only looks at text, is dropped where it is idle, and otherwise turned into context that is
consumed. That can hide a value, so the result is used only if it is proved to extract the same from any text.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from suchas.errors import SuchasError
from suchas.regex import ast
from suchas.regex.ast import (
    EMPTY,
    WORDS,
    Capture,
    Chars,
    Choice,
    Concat,
    Greed,
    Look,
    Node,
    Repeat,
    captures_in,
    concat,
    items_of,
    map_children,
    options_of,
    replaced,
    walk,
)
from suchas.regex.charset import NOTHING, CharSet, as_chars, charset_of, partition
from suchas.regex.export.equivalence import SMALL_EFFORT, compare, spans
from suchas.regex.export.rewrites import as_greedy, choice, merged
from suchas.regex.groups import Parts, always_captures, is_zero_width, parts_of
from suchas.regex.natural import LINE_ENDS
from suchas.regex.optimizer import one_sided_word_edges, openings_of
from suchas.regex.printer import BRIEF
from suchas.regex.properties import properties_of

_LARGE_COUNT = 20
_OTHER_TARGETS = "Export it to python, pcre, java, javascript or dotnet."
_ASCII_WORD = charset_of(WORDS[ast.ASCII_WORD_EDGE])
_LINE_ENDS_AS_TEXT: dict[Node, Node] = {end: end.item for end in (ast.LAST_LINE_END, *LINE_ENDS.values())}
NOT_ASCII_WORD_EDGE = Look(ast.ASCII_WORD_EDGE, behind=False, negated=True)


def without_lookaround(branches: list[Node]) -> list[Node]:
    """Branches that provably extract the same. Raises `SuchasError`, with a text that differs if it can."""
    greedy = [as_greedy(branch) for branch in branches]
    if greedy == branches and not _guards_in(branches):
        return branches
    lacking = (
        r"no lookaround and a different \b" if greedy == branches else "no possessive repeat or lookaround"
    )
    if any(captures_in(branch) and not always_captures(branch) for branch in branches):
        raise SuchasError(
            f"That engine has {lacking}, and the value is sometimes a group and sometimes the whole match. "
            "Write groups that are not the value as (?:...)."
        )
    lean = [_without_idle_guards(branch) for branch in greedy]
    nearest = [_consumed(_after_any_hyphen(branch)) for branch in lean]
    nearest = [replaced(branch, dict.fromkeys(_guards_in([branch]), EMPTY)) for branch in nearest]
    counterexamples: list[str] = []
    for candidate in chain([nearest], _resuming(merged(lean))):
        if any(spans(branches, text) != spans(candidate, text) for text in counterexamples):
            continue
        proved, counterexample = compare(branches, candidate)
        if proved:
            return candidate
        if counterexample is None:
            break
        counterexamples.append(counterexample)
    reason = _difference(branches, nearest, counterexamples)
    raise SuchasError(f"That engine has {lacking}. {reason} {_OTHER_TARGETS}")


def _guards_in(branches: Sequence[Node]) -> list[Node]:
    nodes = (node for branch in branches for node in walk(branch))
    return list(dict.fromkeys(node for node in nodes if isinstance(node, Look) or node in WORDS))


def _without_idle_guards(branch: Node) -> Node:
    """Judged cheaply, on the branch alone. The proof of the whole rule has the last word."""
    for guard in _guards_in([branch]):
        fewer = replaced(branch, {guard: EMPTY})
        if compare([_uncounted(branch)], [_uncounted(fewer)], SMALL_EFFORT).proved:
            branch = fewer
    return branch


def _uncounted(node: Node) -> Node:
    """The node without its large upper bounds: nearly the same, and far cheaper to compare."""
    if isinstance(node, Repeat) and node.low < _LARGE_COUNT <= (node.high or 0):
        node = Repeat(node.item, node.low, None, node.greed)
    return map_children(node, _uncounted)


def _after_any_hyphen(branch: Node) -> Node:
    r"""`(?:\B-)?\d+%` as `(?:\w-)?(-?\d+%)`, in which a word takes its hyphen along."""
    before, value, after = parts_of(branch)
    match items_of(value):
        case Repeat(Concat((Look(edge, False, True), Chars() as sign)), 0, 1), *rest if edge in WORDS:
            hyphen = Repeat(concat([WORDS[edge], sign]), 0, 1)
            return Parts(concat([before, hyphen]), concat([Repeat(sign, 0, 1), *rest]), after).branch()
    return branch


def _difference(rule: Sequence[Node], nearest: Sequence[Node], counterexamples: list[str]) -> str:
    regex = "|".join(map(BRIEF.node, nearest))
    if not counterexamples:
        return f"The nearest regex is {regex}, and suchas could not prove that it always extracts the same."
    text = counterexamples[0]
    return f"In {text!r} the rule finds {_found(rule, text)}, but {regex} finds {_found(nearest, text)}."


def _found(branches: Sequence[Node], text: str) -> str:
    found = (f"{text[start:end]!r} at {start}" for start, end in spans(branches, text))
    return " and ".join(found) or "nothing"


def _consumed(branch: Node) -> Node:
    r"""`(?<=port )\d{5}\b` as `port (\d{5})(?:\Z|\W)`. A guard that is not outermost stays."""
    before, value, after = _settled(branch)
    return Parts(_context(before, behind=True), value, _context(after, behind=False)).branch()


def _settled(branch: Node) -> Parts:
    r"""The branch with what its guards ask of its own ends written into them: `\S+\b` as `\S*\w(?!\w)`."""
    before, value, after = parts_of(branch)
    if isinstance(after, Look) and not after.behind and not after.negated:
        after = after.item
    value, after = replaced(value, _LINE_ENDS_AS_TEXT), replaced(after, _LINE_ENDS_AS_TEXT)
    if before in WORDS:
        value = _with_end(value, charset_of(WORDS[before]), at_start=True)
    if after in WORDS:
        value = _with_end(value, charset_of(WORDS[after]), at_start=False)
    before, value, after = parts_of(one_sided_word_edges(Parts(before, value, after).branch()))
    left = right = concat([])
    for item in items_of(before):
        if (allowed := _allowed_behind(item)) is None or is_zero_width(left):
            left = concat([left, item])
        else:
            left = _with_end(left, allowed, at_start=False)
    for item in items_of(after):
        if (allowed := _allowed_behind(item)) is None:
            right = concat([right, item])
            continue
        if properties_of(right).can_be_empty:
            value = _with_end(value, allowed, at_start=False)
        right = _with_end(right, allowed, at_start=False)
    return Parts(left, value, right)


def _allowed_behind(node: Node) -> CharSet | None:
    """None unless it is a lookbehind of one character."""
    if not (isinstance(node, Look) and node.behind and isinstance(node.item, Chars)):
        return None
    return ~charset_of(node.item) if node.negated else charset_of(node.item)


def _with_end(node: Node, allowed: CharSet, at_start: bool) -> Node:
    """About the same as the node where its first, or last, character has to be an allowed one."""
    properties = properties_of(node)
    if (properties.first if at_start else properties.last) <= allowed:
        return node
    match node:
        case Chars():
            return as_chars(charset_of(node) & allowed)
        case Repeat(item, 0, high, greed) if high != 1:
            return Repeat(_with_end(Repeat(item, 1, high, greed), allowed, at_start), 0, 1, greed)
        case Repeat(item, low, high, greed) if high != 1:
            others = Repeat(item, low - 1, high and high - 1, greed)
            return _joined([_with_end(item, allowed, at_start), others], at_start)
        case Concat():
            inwards = _inwards(node, at_start)
            count = 1 + len(list(takewhile(lambda item: properties_of(item).can_be_empty, inwards)))
            ends = [_with_end(item, allowed, at_start) for item in inwards[:count]]
            return _joined([*ends, *inwards[count:]], at_start)
    return map_children(node, lambda child: _with_end(child, allowed, at_start))


def _context(node: Node, behind: bool) -> Node:
    """The node with the guards at its outer end as text."""
    inwards = _inwards(node, behind)
    guards = list(takewhile(lambda item: isinstance(item, Look) and item.behind == behind, inwards))
    forbidden = [
        option
        for guard in guards
        if isinstance(guard, Look) and guard.negated
        for option in options_of(guard.item)
    ]
    if forbidden and all(isinstance(guard, Look) and guard.negated for guard in guards):
        absence = _absence([_inwards(option, not behind) for option in forbidden], behind)
        return node if absence is None else _joined([absence, *inwards[len(guards) :]], behind)
    match inwards:
        case Look(item, _, False), *inner if len(guards) == 1:
            return _joined([_context(item, behind), *inner], behind)
        case Choice(options), *inner:
            return _joined([Choice(tuple(_context(option, behind) for option in options)), *inner], behind)
    return node


def _absence(forbidden: Sequence[Sequence[Node]], behind: bool) -> Node | None:
    r"""Text that shows that none of these, each read outwards, is there. None unless they are plain sets.

    `(?<!ab)` is `\A`, or `[^b]`, or such text before `b`.
    """
    forbidden = [spelling for items in forbidden for spelling in _with_and_without_option(items)]
    nearest = [_nearest_set(items) for items in forbidden]
    sets = [chars for chars in nearest if chars is not None]
    if len(sets) < len(nearest):
        return None
    options: list[Node] = [ast.TEXT_START if behind else ast.TEXT_END]
    for group in sorted(
        partition(map(charset_of, sets)), key=lambda each: each.overlaps(charset_of(sets[0]))
    ):
        rests = [
            items[1:] for items, chars in zip(forbidden, sets, strict=True) if group <= charset_of(chars)
        ]
        spelt = next((each for each in (*sets, *map(_opposite, sets)) if charset_of(each) == group), None)
        if all(rests):
            if (further := _absence(rests, behind) if rests else EMPTY) is None:
                return None
            options.append(_joined([further, spelt or as_chars(group)], behind))
    return choice(options)


def _with_and_without_option(outwards: Sequence[Node]) -> list[Sequence[Node]]:
    match outwards:
        case Repeat(Chars() as chars, 0, 1), *rest if rest:
            return [(chars, *rest), *_with_and_without_option(rest)]
    return [outwards]


def _nearest_set(outwards: Sequence[Node]) -> Chars | None:
    match outwards:
        case (Chars() as chars, *_) | (Repeat(Chars() as chars, 1, _),):
            return chars
    return None


def _opposite(chars: Chars) -> Chars:
    return Chars(chars.members, not chars.negated)


def _inwards(node: Node, from_the_left: bool) -> tuple[Node, ...]:
    return items_of(node)[:: 1 if from_the_left else -1]


def _joined(inwards: list[Node], from_the_left: bool) -> Node:
    return concat(inwards if from_the_left else inwards[::-1])


def _resuming(branch: Node) -> Iterator[list[Node]]:
    r"""For a branch that is guarded on both sides, such as `\b\d{5}\b`.

    In `11111 22222` the first match consumes the space, so the second has to start without a character before
    it. Something else must keep it from starting inside a word. The engine's own `\b` does that for ASCII.
    From any other word character on, the match skips to the next value, or else to the end with an empty one.
    """
    before, value, after = _settled(branch)
    match items_of(before):
        case Look(Chars() as word, True, True), *context:
            before, after = concat(context), _context(after, behind=False)
        case _:
            return
    if _guards_in([before, value, after]):
        return
    skip = concat([Repeat(ast.ANYTHING, 0, None, Greed.LAZY), _opposite(word)])
    to_the_end = concat([Repeat(ast.ANYTHING, 0, None), Capture(EMPTY)])
    opening = value if before == EMPTY else before
    if _ASCII_WORD <= charset_of(word) and (guarded := _not_after_ascii_word(opening)):  # noqa: SIM300
        parts = Parts(EMPTY, guarded, after) if before == EMPTY else Parts(guarded, value, after)
        inside = concat([as_chars(charset_of(word) - _ASCII_WORD), as_chars(properties_of(opening).first)])
        lead = Repeat(concat([inside, skip]), 0, 1, Greed.LAZY)
        yield [parts._replace(before=concat([lead, parts.before])).captured(), concat([inside, to_the_end])]
    lead = Repeat(skip, 0, 1, Greed.LAZY)
    yield [Parts(concat([lead, before]), value, after).captured(), concat([ast.ANYTHING, to_the_end])]


def _not_after_ascii_word(node: Node) -> Node | None:
    r"""That is `\b` before a character of an ASCII word, and `\B` before any other."""

    def guarded(first: CharSet) -> Iterator[tuple[Node, CharSet]]:
        sides = (ast.ASCII_WORD_EDGE, first & _ASCII_WORD), (NOT_ASCII_WORD_EDGE, first - _ASCII_WORD)
        return (side for side in sides if side[1] != NOTHING)

    match list(guarded(properties_of(node).first)):
        case [(edge, _)] if properties_of(node).shortest:
            return concat([edge, node])
    options = [
        concat(
            [
                *tests,
                choice(concat([edge, as_chars(part)]) for edge, part in guarded(charset_of(first))),
                *rest,
            ]
        )
        for tests, first, rest in openings_of([node]) or ()
    ]
    return choice(options) if options else None
