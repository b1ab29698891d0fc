"""An individual: left context, body and right context, and the pattern that it stands for."""

from functools import lru_cache
from typing import NamedTuple

from suchas.regex.ast import (
    LINE_END,
    Capture,
    Chars,
    Concat,
    Edge,
    Look,
    Node,
    Repeat,
    concat,
    items_of,
    map_children,
)
from suchas.regex.properties import properties_of
from suchas.text.learn.items import Items, as_run, run_of, tidy
from suchas.text.learn.safety import linear

# `$` alone would leave the CR of a CRLF in the value, or not match before it.
END_OF_LINE = Look(Concat((Repeat(Chars(("\r",)), 0, 1), LINE_END)), behind=False)


LEFT, BODY, RIGHT = range(3)


class Branch(NamedTuple):
    """An assertion, such as `^` or a negative lookaround, stands only at a context's outer end."""

    left: Items
    body: Items
    right: Items


class Phenotype(NamedTuple):
    """The pattern is `before`, `body`, `after`; `before` is consumed where it has no fixed width."""

    before: Items
    body: Items
    after: Items
    consumes: bool
    bounds: int

    def pattern(self) -> Node:
        body = concat(self.body)
        return _flat(concat([*self.before, Capture(body) if self.consumes else body, *self.after]))


def is_assertion(item: Node) -> bool:
    return isinstance(item, Edge | Look)


def canonical(left: Items, body: Items, right: Items) -> Branch:
    return Branch(_context(left[::-1])[::-1], tidy(body), _context(right))


def with_part(branch: Branch, part: int, items: Items) -> Branch:
    left, body, right = branch
    if part == BODY:
        return Branch(left, tidy(items), right)
    return (
        Branch(_context(items[::-1])[::-1], body, right)
        if part == LEFT
        else Branch(left, body, _context(items))
    )


@lru_cache(maxsize=2**14)
def _context(outwards: Items) -> Items:
    """A context without what cannot change a match: an outermost run needs its first character only."""
    items = list(tidy(outwards))
    while items and not properties_of(items[-1]).can_fail:
        items.pop()
    if items and (run := as_run(items[-1])):
        items[-1] = run_of(run[0], run[1], run[1])
    elif items and isinstance(last := items[-1], Repeat) and last.high != last.low:
        items[-1] = last.item
    return tuple(items)


def phenotype(branch: Branch, longest_run: int) -> Phenotype:
    """The branch, made linear in the text. Raises `ExplosiveError`."""
    left, body, right = branch
    items = [*left, *body, *right]
    safe = linear(items, longest_run)
    if safe != items and not left and (guard := _guard(items, safe)):
        left, items = (guard,), [guard, *items]
        safe = linear(items, longest_run)
    bounds = sum(one is not other and one != other for one, other in zip(items, safe, strict=True))
    if bounds:
        left, body, right = (
            tuple(safe[: len(left)]),
            tuple(safe[len(left) : len(left) + len(body)]),
            tuple(safe[len(left) + len(body) :]),
        )
    before, consumes = _before(left, body)
    return Phenotype(before, body, _after(right), consumes, bounds)


def _guard(items: list[Node], safe: list[Node]) -> Node | None:
    """Starting an opening run only where it starts in the text is better than a bound on its length."""
    for item, safe_item in zip(items, safe, strict=True):
        if item != safe_item:
            run = as_run(item)
            return Look(run[0], behind=True, negated=True) if run else None
        if not properties_of(item).can_be_empty:
            break
    return None


@lru_cache(maxsize=2**14)
def _before(left: Items, body: Items) -> tuple[Items, bool]:
    """A label that could stand inside a value is consumed too, as that form runs in more engines."""
    if all(map(is_assertion, left)):
        return left, False
    context = concat(left)
    label = [item for item in left if len(items_of(item)) > 1]
    if properties_of(context).fixed_width is None or (
        label and properties_of(label[0]).first.overlaps(properties_of(Concat(body)).consumed)
    ):
        return left, True
    return (Look(context, behind=True),), False


@lru_cache(maxsize=2**14)
def _after(right: Items) -> Items:
    if all(map(is_assertion, right)):
        return right
    inside = [part for item in right for part in items_of(END_OF_LINE.item if item == END_OF_LINE else item)]
    return (Look(concat(inside), behind=False),)


def _flat(node: Node) -> Node:
    return map_children(node, _flat)
