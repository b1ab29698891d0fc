"""What `finditer` does, as an automaton that reads a text once and never backtracks.

A thread is one guess at the path that `re` takes. Backtracking's order becomes a condition: a thread takes
a later option *unless* an earlier one goes on to match. Lookarounds and possessive repeats are conditions
too. So of all the guesses exactly one survives a text, and it passes the marks where the values really
start and end. There are finitely many threads, which is what lets `equivalence` try every text.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from suchas.regex.ast import (
    ANYTHING,
    Capture,
    Chars,
    Choice,
    Concat,
    Greed,
    Look,
    Node,
    Repeat,
    captures_in,
    walk,
)
from suchas.regex.charset import charset_of
from suchas.regex.export.rewrites import edges_as_looks


class Signal(Node, frozen=True):
    """A step that consumes nothing and that no regex spells."""

    name: str


class FindAll(Node, frozen=True):
    """Finding one match after another, up to the end of the text."""

    pattern: Node


_OPEN, _CLOSE = Signal("value starts"), Signal("value ends")
_COMMIT = Signal("no later failure undoes the choices so far")
_HERE = Signal("lookbehind ends")
END_OF_TEXT = ""

Steps = tuple[Node, ...]


class Thread(NamedTuple):
    """Holds if the rest of the text starts with a match of `todo`, and none of `unless` holds."""

    todo: Steps
    unless: frozenset["Thread"] = frozenset()


class Move(NamedTuple):
    """The marks that a thread passes before a character, and what is left of it after that character."""

    marks: Steps
    thread: Thread


Past = tuple[frozenset[Thread], ...]
"""All that matters of the text so far: for each lookbehind, its matches that are under way."""

_MATCHED = Thread(())


def searching(branches: Sequence[Node]) -> Thread:
    """The thread that extracts a text's values. No branch, and no repeat's item, may be empty."""
    options = (branch if captures_in(branch) else Capture(branch) for branch in map(edges_as_looks, branches))
    return Thread((FindAll(Choice(tuple(options))),))


def without_search(thread: Thread) -> Thread:
    """Only what can still fail: the match in hand and the conditions. The search after it never does."""
    return Thread(thread.todo[:-2], thread.unless)


class Automaton:
    """The transitions of some searches, worked out as they are asked for."""

    def __init__(self, searches: Iterable[Thread]) -> None:
        patterns = [step.pattern for search in searches for step in search.todo if isinstance(step, FindAll)]
        nodes = [node for pattern in patterns for node in walk(pattern)]
        self.sets = [node for node in nodes if isinstance(node, Chars)]
        self.behinds = list(dict.fromkeys(n.item for n in nodes if isinstance(n, Look) and n.behind))
        self.start: Past = (frozenset(),) * len(self.behinds)
        self.reading = cache(lambda past, character: Reading(self.behinds, past, character))


class Reading:
    """What one character, after one past, does to any thread."""

    def __init__(self, behinds: list[Node], past: Past, character: str) -> None:
        self._behinds = dict(zip(behinds, past, strict=True))
        self._character = character
        self._known: dict[Thread, list[Move]] = {}
        self.past: Past = tuple(frozenset(t for t in self._behind(item) if t.todo) for item in behinds)

    def moves(self, thread: Thread) -> list[Move]:
        if (moves := self._known.get(thread)) is None:
            if thread.unless:
                moves = _guarded(self._run(thread.todo), self._survivors(thread.unless))
            else:
                moves = (
                    self._first_step(thread.todo[0], thread.todo[1:]) if thread.todo else [Move((), thread)]
                )
            self._known[thread] = moves
        return moves

    def _run(self, todo: Steps) -> list[Move]:
        return self.moves(Thread(todo))

    def _survivors(self, threads: Iterable[Thread]) -> frozenset[Thread]:
        return frozenset(move.thread for thread in threads for move in self.moves(thread))

    def _behind(self, item: Node) -> frozenset[Thread]:
        return self._survivors([*self._behinds[item], Thread((item, _HERE))])

    def _first_step(self, step: Node, rest: Steps) -> list[Move]:
        match step:
            case Chars():
                return (
                    [Move((), Thread(rest))]
                    if self._character and self._character in charset_of(step)
                    else []
                )
            case Concat(items):
                return self._run((*items, *rest))
            case Capture(item):
                return self._run((_OPEN, item, _CLOSE, *rest))
            case Choice(options):
                return list(self._first_that_matches([(option,) for option in options], rest))
            case Repeat():
                return self._repeat(step, rest)
            case Look():
                return self._look(step, rest)
            case FindAll() if self._character != END_OF_TEXT:
                skip = (Look(step.pattern, behind=False, negated=True), ANYTHING, step)
                return self._run((step.pattern, _COMMIT, step)) + self._run(skip)
        moves = self._run(rest)
        return [_marked(step, move) for move in moves] if step in (_OPEN, _CLOSE) else moves

    def _first_that_matches(self, options: list[Steps], rest: Steps) -> Iterator[Move]:
        earlier: frozenset[Thread] = frozenset()
        for option in options:
            yield from _guarded(self._run((*option, *rest)), earlier)
            # With no commitment ahead, all that is asked is whether some path matches.
            if _COMMIT in rest:
                earlier |= self._survivors([Thread((*option, *rest[: rest.index(_COMMIT)]))])

    def _repeat(self, step: Repeat, rest: Steps) -> list[Move]:
        if step.high == 0:
            return self._run(rest)
        fewer = Repeat(step.item, max(step.low - 1, 0), step.high and step.high - 1, step.greed)
        once = (step.item, _COMMIT, fewer) if step.greed is Greed.POSSESSIVE else (step.item, fewer)
        if step.low:
            return self._run((*once, *rest))
        if step.greed is Greed.POSSESSIVE:
            return self._run((*once, *rest)) + self._look(Look(step.item, behind=False, negated=True), rest)
        return list(self._first_that_matches([(), once] if step.greed is Greed.LAZY else [once, ()], rest))

    def _look(self, step: Look, rest: Steps) -> list[Move]:
        if step.behind:
            found = frozenset(thread for thread in self._behind(step.item) if not thread.todo)
        else:
            found = self._survivors([Thread((step.item,))])
        if not step.negated:
            found = frozenset() if _MATCHED in found else frozenset([Thread((), found)])
        return _guarded(self._run(rest), found)


def _guarded(moves: list[Move], unless: frozenset[Thread]) -> list[Move]:
    if _MATCHED in unless:
        return []
    return [Move(marks, Thread(thread.todo, thread.unless | unless)) for marks, thread in moves]


def _marked(mark: Node, move: Move) -> Move:
    marks = (mark, *move.marks)
    # An empty value is no value.
    return Move(marks[2:] if marks[:2] == (_OPEN, _CLOSE) else marks, move.thread)
