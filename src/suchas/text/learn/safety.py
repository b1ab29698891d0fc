r"""Keeping a pattern linear in the text under a backtracking engine.

A loop is harmless if nothing after it can fail, or if it is anchored: reached only by way of a character that
it cannot consume, so that it crosses no stretch of text twice. `\d+kg` is neither, and restarts at each digit
of a run. Such a loop gets a bound. One that would multiply the tries of an earlier loop is refused.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from suchas.regex.ast import Chars, Choice, Concat, Node, Repeat, concat, items_of
from suchas.regex.charset import (
    NOTHING,
    CharSet,
)
from suchas.regex.properties import Properties, properties_of

MOST_ROUNDS = 50


class ExplosiveError(Exception):
    """No bound would make the pattern quick."""


class _Walk:
    """Passes along a pattern, keeping the anchors since the last loop that can end in several places."""

    def __init__(self, longest_run: int) -> None:
        self.longest_run = longest_run
        self.anchors: tuple[CharSet, ...] = ()
        self.forked = False

    def sequence(self, items: Sequence[Node], follow: CharSet, must_go_on: bool) -> list[Node]:
        reaches = [properties_of(item) for item in items]
        futures = []
        for reach in reversed(reaches):
            futures.append((follow, must_go_on))
            follow = reach.first | follow if reach.can_be_empty else reach.first
            must_go_on = must_go_on or reach.can_fail
        safe = []
        for item, reach in zip(items, reaches, strict=True):
            follow, must_go_on = futures.pop()
            if reach.loops and not self._is_plainly_safe(item, reach, follow):
                item = self.looping(item, follow, must_go_on)
            else:
                self.anchors += reach.required
            safe.append(item)
        return safe

    def _is_plainly_safe(self, item: Node, reach: Properties, follow: CharSet) -> bool:
        """The usual case, tested first for speed: a run between two characters that it cannot take."""
        is_run = type(item) is Repeat and type(item.item) is Chars
        return (
            is_run
            and bool(self.anchors)
            and not (self.anchors[-1].overlaps(reach.consumed) or follow.overlaps(reach.consumed))
        )

    def looping(self, node: Node, follow: CharSet, must_go_on: bool) -> Node:
        if isinstance(node, Choice):
            return Choice(tuple(self.optional(option, follow, must_go_on) for option in node.options))
        if not isinstance(node, Repeat):
            return concat(self.sequence(items_of(node), follow, must_go_on))
        reach, item, high = properties_of(node), node.item, node.high
        if high != 1 and not isinstance(item, Chars) and not _parses_one_way(item):
            raise ExplosiveError
        if high is None and must_go_on and all(anchor.overlaps(reach.consumed) for anchor in self.anchors):
            if self.forked:
                raise ExplosiveError
            high = max(node.low, self.longest_run if isinstance(item, Chars) else MOST_ROUNDS)
        if properties_of(item).loops:
            item = self.optional(item, follow, must_go_on)
        if node.high is None and reach.first.overlaps(follow):
            self.anchors, self.forked = (), True
        else:
            self.anchors += reach.required
        return node if (item, high) == (node.item, node.high) else Repeat(item, node.low, high, node.greed)

    def optional(self, node: Node, follow: CharSet, must_go_on: bool) -> Node:
        """What may be skipped anchors nothing that follows it."""
        before = self.anchors
        safe = concat(self.sequence(items_of(node), follow, must_go_on))
        self.anchors = before if self.anchors[: len(before)] == before else ()
        return safe


def linear(items: Sequence[Node], longest_run: int) -> list[Node]:
    """The items, with a bound on each loop that needs one. Raises `ExplosiveError`."""
    return _Walk(longest_run).sequence(items, NOTHING, False)


@lru_cache(maxsize=2**12)
def _parses_one_way(group: Node) -> bool:
    """Whether rounds of the group can divide a text in one way only: the next character always decides."""
    items = items_of(group)
    follows = (properties_of(Concat(items[number + 1 :] + items)).first for number in range(len(items)))
    return not properties_of(group).can_be_empty and all(map(_ends_one_way, items, follows))


def _ends_one_way(item: Node, follow: CharSet) -> bool:
    match item:
        case Repeat(Chars(), low, high):
            return low == high or not properties_of(item).first.overlaps(follow)
        case Choice(options):
            are_apart = not any(
                properties_of(a).first & properties_of(b).first for a, b in combinations(options, 2)
            )
            return are_apart and all(map(_is_plain_text, options))
    return _is_plain_text(item)


def _is_plain_text(node: Node) -> bool:
    return all(isinstance(part, Chars) for part in items_of(node))
