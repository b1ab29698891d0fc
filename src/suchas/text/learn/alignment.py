"""Lining up pattern items with a text that they do not quite match."""

from bisect import bisect_right
from functools import lru_cache
from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from suchas.regex.ast import Node
from suchas.text.learn.characters import LETTER, bit_of, mask_of
from suchas.text.learn.items import Items, as_run, chars_in, run_of
from suchas.text.learn.reach import reach_of
from suchas.text.learn.shapes import TOKEN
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
            swap = edit + (-0.3 if kinds[number] & bit_of(text[at]) else 0.4)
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
def _kinds_of(item: Node) -> int:
    """The characters that are like the item's own: any letter is like any other."""
    chars = chars_in((item,))
    mask = 0 if chars is None else mask_of(chars)
    return mask | mask_of(LETTER) if mask & mask_of(LETTER) else mask


def _stops(item: Node, at: int, cuts: list[int], bench: Workbench) -> list[int]:
    """Where the item can end: with a token, or after the capital of one."""
    reach, text = reach_of(item), bench.text
    stops = [at] if reach.can_be_empty else []
    if not cuts or not reach.first & bit_of(text[at]):
        return stops
    if (run := as_run(item)) and run[2] is None:
        stop = bench.end_of(run_of(run[0]), at)
        return stops + [cut for cut in cuts if cut <= stop]
    stop = bench.end_of(item, at)
    is_capital = stop == at + 1 and text[at : at + 2].istitle()
    return [*stops, stop] if stop in cuts or is_capital else stops
