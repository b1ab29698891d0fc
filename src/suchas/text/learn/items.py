"""Sequences of pattern items: building them, looking at them and keeping them tidy."""

from collections.abc import Iterable
from functools import lru_cache, reduce

from suchas.regex.ast import (
    Chars,
    Choice,
    Concat,
    Greed,
    Node,
    Repeat,
    character_of,
    items_of,
    walk,
)
from suchas.regex.properties import properties_of
from suchas.text.learn.classes import (
    class_of,
    join,
)

# A literal word is one item, a `Concat`, so that no change cuts it in two.
Items = tuple[Node, ...]


def run_of(chars: Chars, low: int = 1, high: int | None = None, greed: Greed = Greed.GREEDY) -> Node:
    return chars if low == high == 1 else Repeat(chars, low, high, greed if low != high else Greed.GREEDY)


def as_run(item: Node) -> tuple[Chars, int, int | None] | None:
    """The set and counts of an item that is one set, repeated or not."""
    if isinstance(item, Chars):
        return item, 1, 1
    if isinstance(item, Repeat) and isinstance(item.item, Chars):
        return item.item, item.low, item.high
    return None


def is_lazy(item: Node) -> bool:
    return isinstance(item, Repeat) and item.greed is Greed.LAZY


@lru_cache(maxsize=2**15)
def is_word(item: Node) -> bool:
    """Whether the item is literal letters."""
    return all((character_of(part) or " ").isalpha() for part in items_of(item))


def either(options: Iterable[Node]) -> Node:
    """Longer options first, so that none cuts another short."""
    flat = {
        part: None for node in options for part in (node.options if isinstance(node, Choice) else (node,))
    }
    sets = [option for option in flat if isinstance(option, Chars)]
    if len(sets) == len(flat):
        return reduce(join, sets)
    return (
        Choice(tuple(sorted(flat, key=lambda option: -properties_of(option).shortest)))
        if len(flat) > 1
        else next(iter(flat))
    )


def group(items: Iterable[Node]) -> Node:
    """The items as one node that keeps its words whole."""
    parts = tuple(items)
    return parts[0] if len(parts) == 1 else Concat(parts)


def parts_of(node: Node) -> Items:
    return (node,) if is_word(node) else items_of(node)


def optional(items: Items) -> Items:
    if not items or properties_of(group(items)).can_be_empty:
        return items
    if len(items) == 1 and isinstance(only := items[0], Repeat) and only.low == 1:
        return (Repeat(only.item, 0, only.high, only.greed),)
    return (Repeat(group(items), 0, 1),)


@lru_cache(maxsize=2**14)
def chars_in(items: Items) -> Chars | None:
    """One set for all that the items consume, with their letters and digits as classes."""
    sets = [
        class_of(character) if (character := character_of(node)) else node
        for item in items
        for node in walk(item)
        if isinstance(node, Chars)
    ]
    return reduce(join, sets) if sets else None


def tidy(items: Iterable[Node]) -> Items:
    """The same sequence, with neighbouring runs of one set as one run."""
    tidied: list[Node] = []
    for item in items:
        merged = _merged(tidied[-1], item) if tidied else None
        if merged is None:
            tidied.append(item)
        else:
            tidied[-1] = merged
    return tuple(tidied)


@lru_cache(maxsize=2**15)
def _merged(one: Node, other: Node) -> Node | None:
    first, second = as_run(one), as_run(other)
    if first is None or second is None or first[0] != second[0] or (one == other and character_of(one)):
        return None
    if first[2] is None or second[2] is None:
        lazy = is_lazy(one) or is_lazy(other)
        return run_of(first[0], min(first[1] + second[1], 1), None, Greed.LAZY if lazy else Greed.GREEDY)
    return run_of(first[0], first[1] + second[1], first[2] + second[2])
