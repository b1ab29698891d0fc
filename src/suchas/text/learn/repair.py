"""Generalising items so that they also match a text that they miss: line the two up, then bridge each gap."""

from bisect import bisect_right
from functools import cache, lru_cache, partial
from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from suchas.regex.ast import (
    LINE_START,
    Choice,
    Concat,
    Greed,
    Node,
    Repeat,
    character_of,
    items_of,
    literal,
)
from suchas.regex.charset import NOTHING, CharSet, charset_of
from suchas.regex.properties import properties_of
from suchas.text.learn.branch import is_assertion
from suchas.text.learn.classes import LETTER, classes_of, join, set_of, up_to, widenings
from suchas.text.learn.contexts import Side
from suchas.text.learn.edits import safe_run
from suchas.text.learn.items import (
    Items,
    as_run,
    chars_in,
    either,
    group,
    is_lazy,
    is_word,
    optional,
    parts_of,
    run_of,
)
from suchas.text.learn.shapes import TOKEN, Level, shape
from suchas.text.learn.workbench import Workbench

_MOST_EDITS = 6.0
_MOST_STATES = 60

# How many items are behind, and the position in the text.
State = tuple[int, int]


class Gap(NamedTuple):
    """Items `first` to `last` (exclusive) stand against the text from `start` to `end`."""

    first: int
    last: int
    start: int
    end: int


def gaps(items: Items, start: int, end: int, bench: Workbench, rng: Random) -> list[Gap] | None:
    """Where the two differ, along about the cheapest way through both; None if they are too unlike."""
    text = bench.text
    cuts = [token.end() for token in TOKEN.finditer(text, start, end)]
    kinds = [_kinds_of(item) for item in items]
    came_from: dict[State, tuple[State, bool]] = {}
    # States are negated in the queue, so that of two with one cost the further goes first.
    queue: list[tuple[float, int, int, State, bool]] = [(0.0, 0, -start, (0, start), True)]
    while queue and queue[0][0] <= _MOST_EDITS and len(came_from) < _MOST_STATES:
        cost, number, at, previous, matched = heappop(queue)
        state = number, at = -number, -at
        if state in came_from:
            continue
        came_from[state] = previous, matched
        if state == (len(items), end):
            return _gaps_along(came_from, state, (0, start))
        later = cuts[bisect_right(cuts, at) :]
        # Going on with a gap is cheaper than opening one.
        edit = cost + (1.0 if matched else 0.5) + rng.random() * 0.3
        if later:
            heappush(queue, (edit, -number, -later[0], state, False))
        if number < len(items):
            heappush(queue, (edit, -number - 1, -at, state, False))
            for stop in _stops(items[number], at, later, bench):
                heappush(queue, (cost, -number - 1, -stop, state, stop > at or matched))
        if later and number < len(items):
            swap = edit + (-0.3 if text[at] in kinds[number] else 0.4)
            heappush(queue, (swap, -number - 1, -later[0], state, False))
    return None


def _gaps_along(came_from: dict[State, tuple[State, bool]], state: State, origin: State) -> list[Gap]:
    found: list[Gap] = []
    while state != origin:
        previous, matched = came_from[state]
        if not matched:
            goes_on = found and (found[-1].first, found[-1].start) == state
            _, last, _, end = found.pop() if goes_on else (0, state[0], 0, state[1])
            found.append(Gap(previous[0], last, previous[1], end))
        state = previous
    return found[::-1]


@lru_cache(maxsize=2**14)
def _kinds_of(item: Node) -> CharSet:
    """The characters that are like the item's own: any letter is like any other."""
    chars = chars_in((item,))
    held = NOTHING if chars is None else charset_of(chars)
    return held | charset_of(LETTER) if held & charset_of(LETTER) else held


def _stops(item: Node, at: int, cuts: list[int], bench: Workbench) -> list[int]:
    """Where the item can end: with a token, or after the capital of one."""
    facts, text = properties_of(item), bench.text
    stops = [at] if facts.can_be_empty else []
    if not cuts or text[at] not in facts.first:
        return stops
    if (run := as_run(item)) and run[2] is None:
        stop = bench.end_of(run_of(run[0]), at)
        return stops + [cut for cut in cuts if cut <= stop]
    stop = bench.end_of(item, at)
    is_capital = stop == at + 1 and text[at : at + 2].istitle()
    return [*stops, stop] if stop in cuts or is_capital else stops


_LONGEST_COUNT = 12


class Repairer:
    """Each gap can be bridged in several ways. One is drawn at random, and selection does the rest."""

    def __init__(self, bench: Workbench, rng: Random) -> None:
        self._bench, self._rng, self._text = bench, rng, bench.text
        self._gaps = cache(partial(gaps, bench=bench, rng=rng))

    def repaired(self, items: Items, start: int, end: int) -> Items | None:
        """Items that match what these did, and this text too; None if the two are too unlike."""
        if self._bench.end_of(Concat(items), start) == end:
            return items
        if (found := self._gaps(items, start, end)) is None:
            return None
        result: Items = ()
        done = 0
        for gap in found:
            result, done = self._bridged(result + items[done : gap.first], items, gap), gap.last
        return result + items[done:]

    def fitted(self, context: Items, side: Side) -> Items:
        """The context, generalised or else shortened until it holds on this side too."""
        if not context or self._holds(context, side):
            return context
        outwards = side.in_order(context)
        plain = tuple(item for item in context if not is_assertion(item))
        tokens = side.tokens_in_line() if context[0] == LINE_START else self._tokens_for(plain, side)
        if tokens and self._rng.random() < 0.7 and (new := self.repaired(plain, *side.span(tokens))):
            whole = side.in_order((*side.in_order(new), *outwards[len(plain) :]))
            return whole if self._holds(whole, side) else new
        while outwards and not self._holds(side.in_order(outwards), side):
            outwards = outwards[:-1]
        return side.in_order(outwards)

    def _tokens_for(self, context: Items, side: Side) -> int:
        """How much of this side the context should stand for: up to its outer end, if that can be seen."""
        if side.is_left and len(context) > 1:
            opening = Concat(context[: 1 + (len(context) > 2)])
            for count in range(2, len(side.tokens) + 1):
                if self._bench.end_of(opening, side.span(count)[0]) >= 0 and self._rng.random() < 0.8:
                    return count
        return len(context) and max(1, len(context) + self._rng.choice((-1, 0, 0, 0, 1, 2)))

    def _holds(self, context: Items, side: Side) -> bool:
        node, edge = Concat(context), side.span(0)[0]
        if not side.is_left:
            return self._bench.end_of(node, edge) >= edge
        first = properties_of(node)
        starts = [edge] if first.can_be_empty else []
        return any(self._bench.end_of(node, start) == edge for start in starts + side.starts_of(first.first))

    def _bridged(self, done: Items, items: Items, gap: Gap) -> Items:
        """`done`, and then something that matches both sides of the gap."""
        old, text, rng = items[gap.first : gap.last], self._text[gap.start : gap.end], self._rng
        if not text:
            return done + optional(old)
        tokens = TOKEN.findall(text)
        delimiter = character_of(items[gap.last]) if gap.last < len(items) else None
        if (
            delimiter
            and not delimiter.isalnum()
            and delimiter not in text
            and rng.random() < 0.1 * len(tokens)
        ):
            return (*done, run_of(up_to(delimiter), int(not properties_of(group(old)).can_be_empty)))
        new = shape(text, rng.choice(list(Level)))
        if not old:
            return (
                done[:-1] + self._absorbing(done[-1], gap)
                if done and rng.random() < 0.35
                else done + optional(new)
            )
        only = old[0] if len(old) == 1 else None
        if isinstance(only, Repeat) and not as_run(only) and (inside := self._inside(only, gap)):
            return (*done, Repeat(inside, only.low, only.high))
        if len(old) == len(tokens) > 1 and rng.random() < 0.7:
            return done + sum(
                (self._joined((item,), token) for item, token in zip(old, tokens, strict=True)), ()
            )
        if rng.random() < 0.2 and not properties_of(group(old)).can_be_empty:
            return (*done, either([group(old), group(new)]))
        return done + self._joined(old, text)

    def _absorbing(self, item: Node, gap: Gap) -> Items:
        """The item, stretched over the text that follows it: as one more round, if it is a group."""
        if isinstance(item, Repeat) and not as_run(item) and (inside := self._inside(item, gap)):
            return (Repeat(inside, min(item.low, 1), None),)
        return self._joined((item,), self._text[gap.start : gap.end] * 2)

    def _inside(self, repeat: Repeat, gap: Gap) -> Node | None:
        """Most of the time, the group's item repaired to match the gap."""
        inside = (
            self.repaired(parts_of(repeat.item), gap.start, gap.end) if self._rng.random() < 0.7 else None
        )
        return group(inside) if inside and not properties_of(group(inside)).can_be_empty else None

    def _joined(self, old: Items, text: str) -> Items:
        """One piece for both the items and the text."""
        rng, only = self._rng, old[0] if len(old) == 1 else None
        if only and text.isalpha() and (is_word(only) or isinstance(only, Choice)) and rng.random() < 0.4:
            return _either_word(only, literal(text))
        run = as_run(only) if only else None
        is_sign = len(text) == 1 and text.isprintable() and not text.isdecimal()
        if run and run[2] == 1 and is_sign and (not text.isalpha() or rng.random() < 0.6):
            return (run_of(join(run[0], set_of(text)), run[1], 1),)
        chars = join(chars_in(old) or classes_of(text), classes_of(text))
        if (
            run
            and run[2] is not None
            and len(text) <= _LONGEST_COUNT
            and not text.isspace()
            and rng.random() < 0.4
        ):
            return (run_of(chars, min(run[1], len(text)), max(run[2], len(text))),)
        if rng.random() < 0.35:
            chars = rng.choice((chars, *widenings(chars)))
        lazy = any(map(is_lazy, old)) or (chars.negated and rng.random() < 0.7)
        return (
            safe_run(
                chars,
                int(not properties_of(group(old)).can_be_empty),
                None,
                Greed.LAZY if lazy else Greed.GREEDY,
            ),
        )


def _either_word(one: Node, other: Node) -> Items:
    """`https?` for `http` and `https`, and a choice for words that start apart."""
    short, long = sorted((items_of(one), items_of(other)), key=len)
    if short != long and long[: len(short)] == short:
        return group(short), *optional((group(long[len(short) :]),))
    return (either([one, other]),)
