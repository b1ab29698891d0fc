"""A rule's patterns compiled for one kind of text, in the form that `re` runs fastest."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from suchas.regex.ast import (
    EMPTY,
    LAST_LINE_END,
    LINE_START,
    NATURAL_WORD_EDGES,
    TEXT_END,
    TEXT_START,
    Capture,
    Node,
    captures_in,
    concat,
    either,
    items_of,
    replaced,
    walk,
)
from suchas.regex.checking import checked
from suchas.regex.groups import is_plain, value_span, with_even_captures
from suchas.regex.optimizer import hastened, in_ascii, one_sided_word_edges, unrolled, without_restarts
from suchas.regex.printer import PYTHON
from suchas.regex.properties import properties_of
from suchas.regex.search import Search

_IN_ONE_LINE: dict[Node, Node] = {LINE_START: TEXT_START, LAST_LINE_END: TEXT_END}


class Scanner:
    """`is_ascii` and `is_line` are promises about each text that it will be given."""

    def __init__(self, patterns: Sequence[Node], is_ascii: bool, is_line: bool = False) -> None:
        if is_ascii:
            patterns = list(map(in_ascii, patterns))
        elif any(node in NATURAL_WORD_EDGES for pattern in patterns for node in walk(pattern)):
            patterns = list(map(one_sided_word_edges, patterns))
        if is_line:
            patterns = [replaced(pattern, _IN_ONE_LINE) for pattern in patterns]
        if len(patterns) == 1:
            patterns = [without_restarts(*patterns)]
        self._as_given = patterns
        self._search = Search(either(patterns))
        # The rewrites for speed, and `findall`, need the value in one place.
        self._are_plain = all(map(is_plain, patterns))
        if self._are_plain:
            patterns = list(map(unrolled, with_even_captures(patterns)))
        self._patterns = patterns
        # `re` tries a regex that opens with \A only once, which nothing beats.
        is_anchored = all(items_of(pattern)[:1] == (TEXT_START,) for pattern in patterns)
        fastest = patterns if is_anchored or not self._are_plain else hastened(patterns)
        self.regex = re.compile(PYTHON.regex(fastest))
        self._findall_is_exact = self.regex.groups <= 1 and all(map(_is_never_empty, patterns))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        spans: Iterator[tuple[int, int]]
        if not self._search.suits_re(text):
            spans = map(value_span, self._search.matches(text))
        elif self._are_plain:
            spans = (found.span(found.lastindex or 0) for found in self.regex.finditer(text))
        else:
            spans = (value_span(found.regs) for found in self.regex.finditer(text))
        return ((start, end) for start, end in spans if start < end)

    def branches(self, text: str) -> Iterator[tuple[int, int, int]]:
        search, ends = self._branch_search
        for groups in search.matches(text):
            branch = next(number for number, end in enumerate(ends[1:]) if groups[end][0] >= 0)
            start, end = value_span((groups[0], *groups[ends[branch] + 1 : ends[branch + 1]]))
            if start < end:
                yield start, end, branch

    @cached_property
    def _branch_search(self) -> tuple[Search, list[int]]:
        """Each pattern closed by an empty group that tells it from the others, and those groups' numbers."""
        closed = [concat([pattern, Capture(EMPTY)]) for pattern in self._as_given]
        return Search(either(closed)), list(
            accumulate((len(captures_in(each)) for each in closed), initial=0)
        )

    def values(self, text: str) -> list[str]:
        search = self._search
        if not (self._are_plain and (len(text) <= search.short_text or search.suits_re(text))):
            return [text[start:end] for start, end in self.spans(text)]
        found = self.regex.findall(text)
        is_tidy = self._findall_is_exact or (self.regex.groups <= 1 and "" not in found)
        return found if is_tidy else self._tidied([found])[0]

    def values_of_each(self, texts: Sequence[str]) -> list[list[str]]:
        if not (self._are_plain and self._search.all_suit_re(texts)):
            return list(map(self.values, texts))
        found = list(map(self.regex.findall, texts))
        return found if self._findall_is_exact else self._tidied(found)

    def _tidied(self, found: list[list[str]]) -> list[list[str]]:
        """Of several groups one took part, and an empty match is no value."""
        if self.regex.groups > 1:
            found = [values and list(map("".join, values)) for values in found]
        return [list(filter(None, values)) if "" in values else values for values in found]


class VerbatimScanner:
    """Regexes that have no tree, run by `re` as they are written."""

    def __init__(self, patterns: Sequence[str], group: str | None) -> None:
        self._regexes, self._group = list(map(checked, patterns)), group

    def branches(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each regex is run by itself, since joining them would renumber their groups."""
        searches = [regex.finditer(text) for regex in self._regexes]
        upcoming = [next(search, None) for search in searches]
        while waiting := [(found.start(), branch, found) for branch, found in enumerate(upcoming) if found]:
            _, branch, found = min(waiting)
            is_named = self._group in found.re.groupindex
            start, end = found.span(self._group or 0) if is_named else value_span(found.regs)
            if start < end:
                yield start, end, branch
            upcoming[branch] = next(searches[branch], None)
            for other, overtaken in enumerate(upcoming):
                if overtaken and overtaken.start() < found.end():
                    searches[other] = self._regexes[other].finditer(text, found.end())
                    upcoming[other] = next(searches[other], None)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        return ((start, end) for start, end, _ in self.branches(text))

    def values(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]

    def values_of_each(self, texts: Sequence[str]) -> list[list[str]]:
        return list(map(self.values, texts))


def _is_never_empty(pattern: Node) -> bool:
    value = next((item for item in items_of(pattern) if isinstance(item, Capture)), pattern)
    return properties_of(value).shortest > 0
