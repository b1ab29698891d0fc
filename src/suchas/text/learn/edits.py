"""Small changes to a sequence of items that need no example: widening, loosening, dropping and merging."""

from collections.abc import Iterator
from functools import lru_cache

from suchas.regex.ast import ANYTHING, DOT, SPACE, WORD_EDGE, Chars, Choice, Greed, Look, Node, Repeat
from suchas.regex.charset import charset_of
from suchas.regex.properties import properties_of
from suchas.text.learn.branch import is_assertion
from suchas.text.learn.classes import IN_LINE, set_of, widenings
from suchas.text.learn.items import (
    Items,
    as_run,
    chars_in,
    either,
    group,
    is_word,
    optional,
    parts_of,
    run_of,
)


@lru_cache(maxsize=2**13)
def replacements(item: Node) -> tuple[Items, ...]:
    """What could stand in the item's place, nothing included."""
    return tuple(dict.fromkeys([(), *_replacements(item)]))


def _replacements(item: Node) -> Iterator[Items]:
    if is_assertion(item):
        if isinstance(item, Look) and item.negated:
            yield (WORD_EDGE,)
            if isinstance(item.item, Chars):
                yield from ((Look(chars, item.behind, True),) for chars in _other_sets(item.item))
        return
    if run := as_run(item):
        yield from ((other,) for other in _other_runs(item, *run))
    elif isinstance(item, Repeat):
        yield from _other_groups(item)
    elif isinstance(item, Choice):
        for number, option in enumerate(item.options):
            others = item.options[:number] + item.options[number + 1 :]
            yield parts_of(either(others))
            yield from ((either([*others, group(edited)]),) for edited in _edited(parts_of(option)))
    if not run:
        yield from ((merged,) for merged in collapses((item,)))
    if is_word(item):
        yield optional((item,))


def _other_sets(chars: Chars) -> list[Chars]:
    members = chars.members if len(chars.members) > 1 and not chars.negated else ()
    return [*widenings(chars), *(set_of(m for m in members if m != dropped) for dropped in members)]


def _other_runs(item: Node, chars: Chars, low: int, high: int | None) -> Iterator[Node]:
    greed = item.greed if isinstance(item, Repeat) else Greed.GREEDY
    for other in _other_sets(chars):
        # One `\s` would take half of a CRLF.
        yield safe_run(other, low, None if other == SPACE else high, greed)
    for counts in dict.fromkeys([(1, None), (0, None), (0, high), (1, high), (low, None), (1, 1)]):
        if counts != (low, high) and not (chars == SPACE and counts[1]):
            yield safe_run(chars, *counts, greed)
    if high is None:
        yield safe_run(chars, low, None, Greed.GREEDY if greed is Greed.LAZY else Greed.LAZY)


def safe_run(chars: Chars, low: int, high: int | None, greed: Greed) -> Node:
    """A greedy `.` would take the CR of a CRLF."""
    if chars in (DOT, IN_LINE):
        chars = DOT if greed is Greed.LAZY else IN_LINE
    return run_of(chars, low, high, greed)


def _other_groups(repeat: Repeat) -> Iterator[Items]:
    parts = parts_of(repeat.item)
    yield parts * min(max(repeat.low, 1), 3)
    for low, high in ((0, 1), (0, None), (1, None)):
        if (low, high) != (repeat.low, repeat.high):
            yield (Repeat(repeat.item, low, high),)
    if repeat.low == 0 and len(parts) > 1:
        yield parts[0], *optional(parts[1:])
        yield *optional(parts[:-1]), parts[-1]
        yield *optional(parts[:1]), *optional(parts[1:])
    for edited in _edited(parts):
        yield (Repeat(group(edited), repeat.low, repeat.high),)


def _edited(parts: Items) -> Iterator[Items]:
    for number, part in enumerate(parts):
        for replacement in replacements(part):
            edited = parts[:number] + replacement + parts[number + 1 :]
            if not properties_of(group(edited)).can_be_empty:
                yield edited


def pairings(one: Node, other: Node) -> list[Node]:
    """Single items for two neighbours: a run of both, or one optional piece for two."""
    found = list(collapses((one, other))[:3])
    if isinstance(one, Repeat) and isinstance(other, Repeat) and one.low == other.low == 0:
        required = [item.item if item.high == 1 else Repeat(item.item, 1, item.high) for item in (one, other)]
        found += [*optional((*parts_of(required[0]), *parts_of(required[1]))), *optional((either(required),))]
    return found


@lru_cache(maxsize=2**13)
def collapses(items: Items) -> tuple[Node, ...]:
    """Single runs that match all that the items do."""
    chars = chars_in(items)
    if chars is None or any(map(is_assertion, items)):
        return ()
    low = int(not properties_of(group(items)).can_be_empty)
    runs = []
    for wide in (chars, *widenings(chars)):
        if wide != ANYTHING:
            runs.append(safe_run(wide, low, None, Greed.GREEDY))
        if " " in charset_of(wide):
            runs.append(safe_run(wide, low, None, Greed.LAZY))
    return tuple(dict.fromkeys(runs))
