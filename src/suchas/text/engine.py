"""Applying every field's regex to a text."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from operator import attrgetter

import msgspec

from suchas.documents import Document, read_text
from suchas.labels import Value
from suchas.matches import Match, Trace
from suchas.regex.rule import RegexRule

_LINE_BREAK = re.compile(r"\n")
# A blank line, or a ruled one.
_PARAGRAPH_BREAK = re.compile(r"\n[-=_*#~ \t\r]*+\n")


class TextEngine(msgspec.Struct, frozen=True):
    rules: Mapping[str, RegexRule]

    def matches(self, document: Document) -> list[Match]:
        text = read_text(document)
        matches = [
            Match(field, text[start:end], start, end)
            for field, rule in self.rules.items()
            for start, end in rule.spans(text)
        ]
        return sorted(matches, key=attrgetter("start"))

    def values(self, document: Document) -> dict[str, list[str]]:
        text = read_text(document)
        return {field: rule.values(text) for field, rule in self.rules.items()}

    def values_of_each(self, texts: Sequence[str], are_lines: bool) -> dict[str, list[list[str]]]:
        """Each field's values in each text, far sooner than by `values`. Lines hold no line break."""
        is_ascii = all(map(str.isascii, texts))
        not_ascii = [] if is_ascii else [number for number, text in enumerate(texts) if not text.isascii()]
        return {field: rule.values_of_each(texts, not_ascii, are_lines) for field, rule in self.rules.items()}

    def traces(self, document: Document) -> list[Trace]:
        text = read_text(document)
        paragraphs = [found.end() for found in _PARAGRAPH_BREAK.finditer(text)]
        lines = [found.end() for found in _LINE_BREAK.finditer(text)]
        traces = [
            Trace(
                Match(field, text[start:end], start, end),
                branch,
                (bisect_right(paragraphs, start), bisect_right(lines, start)),
            )
            for field, rule in self.rules.items()
            for start, end, branch in rule.branches(text)
        ]
        return sorted(traces, key=attrgetter("match.start"))

    def pinned(self, document: Document, values: Sequence[Value]) -> list[Value]:
        return list(values)
