r"""How slow a backtracking engine such as `re` can be with a pattern. The answer errs on the slow side.

A loop is harmless if nothing after it can fail, or if it is anchored: reached only by way of a character that
it cannot consume, so that it crosses no stretch of text twice. `\d+kg` is neither, and restarts at each digit
of a run. A loop forks if it can stop in several places from which the match goes on, as `.*` does in `.*,`.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from suchas.regex.ast import Capture, Chars, Choice, Greed, Look, Node, Repeat, children_of, items_of, walk
from suchas.regex.charset import NOTHING, CharSet
from suchas.regex.nfa import is_ambiguous
from suchas.regex.properties import properties_of

_FEW_ROUNDS = 8
_ANCHORS_KEPT = 4


class Backtracking(NamedTuple):
    degree: int = 0
    """A text of n characters can take about n ** (degree + 1) steps."""
    is_exponential: bool = False
    loops: tuple[CharSet, ...] = ()
    """What each loop that is not harmless can consume. A text with only short runs of these is quick."""
    forks: tuple[CharSet, ...] = ()
    """The same for the forks that lead to those loops. With short runs of these, one attempt is linear."""

    @property
    def is_linear(self) -> bool:
        return not self.degree and not self.is_exponential


@lru_cache(maxsize=2**12)
def backtracking(pattern: Node) -> Backtracking:
    analysis = _Analysis()
    analysis.sequence(items_of(pattern), _Past(), _Future(NOTHING, can_fail=False))
    return analysis.found


class _Past(NamedTuple):
    """The way to a place in the pattern."""

    anchors: tuple[CharSet, ...] = ()
    """Characters that it had to pass since the last fork."""
    forks: tuple[CharSet, ...] = ()
    degree: int = 0


class _Future(NamedTuple):
    """The way on from a place in the pattern."""

    first: CharSet
    can_fail: bool

    def after(self, node: Node) -> _Future:
        """The way on from before the node."""
        properties, seen = properties_of(node), _first_seen(node)
        return _Future(
            seen if properties.shortest else seen | self.first, self.can_fail or properties.can_fail
        )


def _first_seen(node: Node) -> CharSet:
    """The first character, or the first that a lookahead reads."""
    seen = properties_of(node).first
    if isinstance(node, Look) and node.behind:
        return seen
    for child in children_of(node):
        seen |= _first_seen(child)
        if properties_of(child).shortest and not isinstance(node, Choice):
            break
    return seen


class _Analysis:
    def __init__(self) -> None:
        self.found = Backtracking()

    def sequence(self, items: Sequence[Node], past: _Past, future: _Future) -> _Past:
        futures = [future]
        for item in reversed(items[1:]):
            futures.append(futures[-1].after(item))
        for item in items:
            past = self._item(item, past, futures.pop())
        return past

    def _item(self, node: Node, past: _Past, future: _Future) -> _Past:
        match node:
            case Capture(item):
                return self.sequence(items_of(item), past, future)
            case Look(item):
                # What it reads is not consumed, so it is read again even after a success.
                self.sequence(items_of(item), past, _Future(NOTHING, can_fail=True))
            case Choice(options):
                past = _joined(past, [self.sequence(items_of(option), past, future) for option in options])
            case Repeat():
                return self._repeat(node, past, future)
        return past._replace(anchors=past.anchors + properties_of(node).required)

    def _repeat(self, node: Repeat, past: _Past, future: _Future) -> _Past:
        properties, gives_back = properties_of(node), node.greed is not Greed.POSSESSIVE
        is_group = not isinstance(node.item, Chars) and node.high != 1
        if is_group and gives_back and (future.can_fail or node.low > 1) and is_ambiguous(node.item):
            if node.high is not None and node.high <= _FEW_ROUNDS and not _repeats_a_group(node.item):
                return _joined(past, [self.sequence(items_of(node.item) * node.high, past, future)])
            self.found = self.found._replace(is_exponential=True)
        is_anchored = not all(anchor.overlaps(properties.consumed) for anchor in past.anchors)
        if node.high is None and future.can_fail and not is_anchored:
            past = self._count(properties.consumed, past)
        if is_group:
            past = self._rounds(node, past, future)
        elif not isinstance(node.item, Chars):
            past = _joined(past, [self.sequence(items_of(node.item), past, future)])
        if node.high is None and gives_back and properties.first.overlaps(future.first):
            return _Past((), (*past.forks, properties.consumed), past.degree)
        return past._replace(anchors=past.anchors + properties.required)

    def _rounds(self, node: Repeat, past: _Past, future: _Future) -> _Past:
        """A round is entered from before the loop, or from the end of the round before."""
        items, properties = items_of(node.item), properties_of(node)
        tail = takewhile(lambda item: not properties_of(item).loops, reversed(items))
        closing = [chars for item in tail for chars in properties_of(item).required][:_ANCHORS_KEPT]
        anchors = tuple(one | other for one in past.anchors[-_ANCHORS_KEPT:] for other in closing)
        forks = (*past.forks, properties.consumed) if node.high is None else past.forks
        onwards = _Future(future.first | _first_seen(node.item), future.can_fail or node.low > 1)
        after = self.sequence(items, _Past(anchors, forks, past.degree), onwards)
        own_forks = after.forks[len(forks) :]
        return _Past(() if own_forks else past.anchors, past.forks + own_forks, after.degree)

    def _count(self, consumed: CharSet, past: _Past) -> _Past:
        degree, is_exponential, loops, forks = self.found
        new_forks = past.forks[len(forks) :] if past.forks[: len(forks)] == forks else past.forks
        self.found = Backtracking(
            max(degree, past.degree + 1), is_exponential, (*loops, consumed), forks + new_forks
        )
        return past._replace(degree=past.degree + 1)


def _joined(before: _Past, ways: Sequence[_Past]) -> _Past:
    """After one of several ways, or after none of them."""
    forks = tuple(fork for way in ways for fork in way.forks[len(before.forks) :])
    return _Past(() if forks else before.anchors, before.forks + forks, max(way.degree for way in ways))


def _repeats_a_group(node: Node) -> bool:
    repeats = (part for part in walk(node) if isinstance(part, Repeat))
    return any(repeat.high != 1 and not isinstance(repeat.item, Chars) for repeat in repeats)
