"""A rule's patterns compiled for one kind of text, in the form that `re` runs fastest."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from suchas.regex.ast import (
    LINE_START,
    TEXT_START,
    Capture,
    Chars,
    Look,
    Node,
    character_of,
    concat,
    items_of,
    map_children,
    walk,
)
from suchas.regex.charset import charset_of
from suchas.regex.optimizer import hastened, in_ascii, unrolled
from suchas.regex.printer import PYTHON
from suchas.regex.properties import properties_of

_LINES_TRIED = 16


class Scanner:
    """`is_ascii` and `is_line` are promises about each text that it will be given."""

    def __init__(self, patterns: Sequence[Node], is_ascii: bool, is_line: bool = False) -> None:
        if is_ascii:
            patterns = list(map(in_ascii, patterns))
        patterns = list(map(unrolled, patterns))
        if is_line:
            patterns = list(map(_in_one_line, patterns))
        self._patterns = patterns
        self._flags = re.ASCII if is_ascii else re.NOFLAG
        # `re` tries a regex that opens with \A only once, which nothing beats.
        is_anchored = all(items_of(pattern)[:1] == (TEXT_START,) for pattern in patterns)
        fastest = patterns if is_anchored else hastened(patterns, is_ascii)
        self.regex = self._compiled(fastest)
        self._skips_ahead = is_anchored or all(map(_opens_with_word, fastest))
        self._findall_is_exact = self.regex.groups <= 1 and all(map(_is_never_empty, patterns))

    def values(self, text: str) -> list[str]:
        found = self.regex.findall(text)
        return found if self._findall_is_exact else _tidied(found)

    def values_of_each(self, texts: Sequence[str]) -> list[list[str]]:
        """No Python code runs for a text, unless it pays."""
        find = self.regex.findall
        if self._gate_pays(texts):
            passes = self._gate.search
            found = [find(text) if passes(text) else [] for text in texts]
        else:
            found = list(map(find, texts))
        return found if self._findall_is_exact else [values and _tidied(values) for values in found]

    def _gate_pays(self, texts: Sequence[str]) -> bool:
        if self._skips_ahead:
            return False
        tried = texts[:: len(texts) // _LINES_TRIED + 1]
        return 3 * sum(map(bool, map(self._gate.search, tried))) < 2 * len(tried)

    @cached_property
    def _gate(self) -> re.Pattern[str]:
        """A regex that opens with a literal, and is found in every text that has a value."""
        parts = [_required_part(pattern) for pattern in self._patterns]
        return self._compiled(parts) if all(map(items_of, parts)) else re.compile("")

    def _compiled(self, patterns: Sequence[Node]) -> re.Pattern[str]:
        return re.compile(PYTHON.regex(patterns), self._flags)


def _tidied(found: list[str]) -> list[str]:
    """Of several groups one took part, and an empty match is no value."""
    return list(filter(None, map("".join, found)))


def _opens_with_word(pattern: Node) -> bool:
    return sum(bool(character_of(item)) for item in items_of(pattern)[:2]) == 2


def _in_one_line(node: Node) -> Node:
    return TEXT_START if node == LINE_START else map_children(node, _in_one_line)


def _is_never_empty(pattern: Node) -> bool:
    value = next((item for item in items_of(pattern) if isinstance(item, Capture)), pattern)
    return properties_of(value).shortest > 0


def _required_part(pattern: Node) -> Node:
    """The pattern from its longest literal on, or nothing if it has none but spaces."""
    items = _spelt_out(pattern)
    runs = [
        list(run)
        for is_literal, run in groupby(range(len(items)), lambda n: bool(character_of(items[n])))
        if is_literal
    ]
    weights = [sum(character_of(items[n]) != " " for n in run) for run in runs]
    if not any(weights):
        return concat([])
    start = runs[weights.index(max(weights))][0]
    opening = character_of(items[start]) or ""
    # A repeat that can run over further openings would make the search quadratic.
    end = next((n for n in range(start, len(items)) if _runs_over(items[n], opening)), len(items))
    return concat(items[start:end])


def _spelt_out(pattern: Node) -> list[Node]:
    """The pattern's items with its outer context as plain text, as a match and its surroundings hold them."""
    items = list(items_of(pattern))
    if items and isinstance(head := items[0], Look) and head.behind and not head.negated:
        items[:1] = items_of(head.item)
    if items and isinstance(tail := items[-1], Look) and not tail.behind and not tail.negated:
        items[-1:] = items_of(tail.item)
    return [part for item in items for part in (items_of(item.item) if isinstance(item, Capture) else [item])]


def _runs_over(node: Node, character: str) -> bool:
    is_unbounded = any(properties_of(part).longest is None for part in walk(node))
    return is_unbounded and any(
        isinstance(part, Chars) and character in charset_of(part) for part in walk(node)
    )
