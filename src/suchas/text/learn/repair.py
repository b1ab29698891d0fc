"""Generalising items so that they also match a text that they miss."""

from functools import cache, partial
from random import Random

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
from suchas.text.learn.alignment import Gap, gaps
from suchas.text.learn.branch import is_assertion
from suchas.text.learn.characters import classes_of, join, set_of, up_to, widenings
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
from suchas.text.learn.reach import reach_of
from suchas.text.learn.shapes import TOKEN, Level, shape
from suchas.text.learn.workbench import Workbench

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
        first = reach_of(node)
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
            return (*done, run_of(up_to(delimiter), int(not reach_of(group(old)).can_be_empty)))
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
        if rng.random() < 0.2 and not reach_of(group(old)).can_be_empty:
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
        return group(inside) if inside and not reach_of(group(inside)).can_be_empty else None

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
                chars, int(not reach_of(group(old)).can_be_empty), None, Greed.LAZY if lazy else Greed.GREEDY
            ),
        )


def _either_word(one: Node, other: Node) -> Items:
    """`https?` for `http` and `https`, and a choice for words that start apart."""
    short, long = sorted((items_of(one), items_of(other)), key=len)
    if short != long and long[: len(short)] == short:
        return group(short), *optional((group(long[len(short) :]),))
    return (either([one, other]),)
