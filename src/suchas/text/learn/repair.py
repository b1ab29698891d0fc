"""Generalising a body so that it also matches a value that it misses."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple, cast

from suchas.regex.ast import Chars, Choice, Repeat
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON
from suchas.text.learn.bodies import descriptions, shapes
from suchas.text.learn.pieces import (
    KIND_ROLES,
    TOKEN,
    Body,
    Piece,
    alphabet_of,
    compiled,
    either,
    optional,
    regex_of,
    repeated,
    set_of,
    spelt_out,
    within,
)

_MOST_EDITS = 6.0
_MOST_STATES = 80
_LONGEST_OPTION = 3

# How many pieces are behind, and the position in the value.
State = tuple[int, int]


class Gap(NamedTuple):
    """Pieces `first` to `last` (exclusive) stand against the value from `start` to `end`."""

    first: int
    last: int
    start: int
    end: int


@lru_cache(maxsize=2**10)
def gaps(body: Body, value: str) -> list[Gap] | None:
    """Where the two differ, along the cheapest way through both; None if they are too unlike."""
    cuts = [token.end() for token in TOKEN.finditer(value)]
    came_from: dict[State, tuple[State, bool]] = {}
    # States are negated in the queue, so that of two with one cost the further goes first.
    queue: list[tuple[float, int, int, State, bool]] = [(0.0, 0, 0, (0, 0), True)]
    while queue and queue[0][0] <= _MOST_EDITS and len(came_from) < _MOST_STATES:
        cost, number, at, previous, matched = heappop(queue)
        state = number, at = -number, -at
        if state in came_from:
            continue
        came_from[state] = previous, matched
        if state == (len(body), len(value)):
            return _gaps_along(came_from, state)
        later = cuts[bisect_right(cuts, at) :]
        # Going on with a gap is cheaper than opening one.
        edit = cost + (1.0 if matched else 0.5)
        if later:
            heappush(queue, (edit, -number, -later[0], state, False))
        if number < len(body):
            heappush(queue, (edit, -number - 1, -at, state, False))
            fullmatch = compiled(body[number].regex).fullmatch
            for stop in (stop for stop in (at, *later) if fullmatch(value, at, stop)):
                heappush(queue, (cost, -number - 1, -stop, state, stop > at or matched))
            if later:
                heappush(queue, (edit - 0.1, -number - 1, -later[0], state, False))
    return None


def _gaps_along(came_from: dict[State, tuple[State, bool]], state: State) -> list[Gap]:
    found: list[Gap] = []
    while state != (0, 0):
        previous, matched = came_from[state]
        if not matched:
            goes_on = found and (found[-1].first, found[-1].start) == state
            _, last, _, end = found.pop() if goes_on else (0, state[0], 0, state[1])
            found.append(Gap(previous[0], last, previous[1], end))
        state = previous
    return found[::-1]


def columns(body: Body, values: Sequence[str]) -> list[tuple[str, ...]]:
    """For each value that the body matches, what each piece takes of it."""
    fullmatch = compiled("".join(f"({piece.regex})" for piece in body)).fullmatch
    return [found.groups() for found in map(fullmatch, values) if found]


def bridges(old: Body, texts: Sequence[str], missed: str, terminals: Sequence[Piece]) -> Iterator[list[Body]]:
    """Ways to match both what the old pieces took and the missed text, in groups of like ways."""
    if not missed:
        yield [optional(old)]
        return
    news = [*shapes([missed]), *descriptions([missed], terminals)[:3]]
    if not old:
        yield [optional(new) for new in news]
        yield [(repeated(new, 0),) for new in news if _is_safe_to_repeat(new)]
        return
    yield list(loosened(old, missed))
    yield descriptions([*texts, missed], terminals)
    yield descriptions([*texts, missed], ())
    # A choice between long stretches, or around another, learns values by heart. That is a branch's job.
    is_small = len(old) <= _LONGEST_OPTION and all(piece.role != "choice" for piece in within(old))
    if is_small and not compiled(regex_of(old)).fullmatch(""):
        yield [(either([old, new]),) for new in news if len(new) <= _LONGEST_OPTION]


def loosened(old: Body, missed: str) -> Iterator[Body]:
    """One piece with a wider set, a wider count, or one more option, so that it takes the text too."""
    if len(old) != 1 or old[0].role in KIND_ROLES:
        return
    match parse(old[0].regex):
        case Chars(members, False):
            low, high = 1, cast("int | None", 1)
        case Repeat(Chars(members, False), low, high):
            pass
        case Choice():
            options = PYTHON.branch(parse(old[0].regex)) if "(?i" in old[0].regex else old[0].regex[3:-1]
            if len(new := spelt_out(missed)) <= _LONGEST_OPTION:
                yield (Piece(f"(?:{regex_of(new)}|{options})", old[0].role, "", new + old[0].parts),)
            return
        case _:
            return
    added = alphabet_of(compiled(PYTHON.node(Chars(members, True))).findall(missed))
    wider = set_of((*members, *added.classes, *added.signs))
    counts = {(min(low, len(missed)), high and max(high, len(missed)))}
    if high is not None and not low <= len(missed) <= high:
        counts.add((1, None))
    for count in sorted(counts, key=str):
        yield (old[0]._replace(regex=wider + PYTHON.quantifier(*count) * (count != (1, 1)), parts=()),)


def _is_safe_to_repeat(body: Body) -> bool:
    return len(body) > 1 and all(not piece.parts for piece in body) and any(p.role == "sign" for p in body)
