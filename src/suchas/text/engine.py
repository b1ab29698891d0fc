"""Applying rules to a text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from suchas.io.documents import Document, read_text
from suchas.matches import Match, Trace
from suchas.records.engine import Engine
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule

TextRule = RecordRule[RegexRule, RegexRule]

_LINE_BREAK = re.compile(r"\n")
# A blank line, or a ruled one.
_PARAGRAPH_BREAK = re.compile(r"\n[-=_*#~ \t\r]*+\n")


class TextRegion(NamedTuple):
    """A stretch of a document, from `start`. Rules see nothing outside it."""

    text: str
    start: int = 0

    @property
    def position(self) -> tuple[int, ...]:
        return (self.start,)

    def regions(self, rule: RegexRule) -> Iterator["TextRegion"]:
        """Each value of the regex is a region."""
        return (TextRegion(self.text[start:end], self.start + start) for start, end in rule.spans(self.text))

    def values(self, rules: Mapping[str, RegexRule]) -> dict[str, list[str]]:
        return {field: rule.values(self.text) for field, rule in rules.items()}

    def matches(self, rules: Mapping[str, RegexRule]) -> list[Match]:
        text, offset = self
        matches = [
            Match(field, text[start:end], offset + start, offset + end)
            for field, rule in rules.items()
            for start, end in rule.spans(text)
        ]
        return sorted(matches, key=attrgetter("start"))

    def traces(self, rules: Mapping[str, RegexRule]) -> list[Trace]:
        if not rules:
            return []
        text, offset = self
        paragraphs = [found.end() for found in _PARAGRAPH_BREAK.finditer(text)]
        lines = [found.end() for found in _LINE_BREAK.finditer(text)]
        traces = [
            Trace(
                Match(field, text[start:end], offset + start, offset + end),
                branch,
                (bisect_right(paragraphs, start), bisect_right(lines, start)),
                offset + start,
            )
            for field, rule in rules.items()
            for start, end, branch in rule.branches(text)
        ]
        return sorted(traces, key=attrgetter("position"))


class TextEngine(Engine):
    def open(self, document: Document) -> TextRegion:
        return TextRegion(read_text(document))

    def values_of_each(self, texts: Sequence[str], are_lines: bool) -> dict[str, list[list[str]]]:
        """Each field's values in each text, far sooner than by `values`. Lines hold no line break."""
        if not self.rule.is_flat:
            found = list(map(self.values, texts))
            return {field: [values[field] for values in found] for field in self.fields}
        is_ascii = all(map(str.isascii, texts))
        not_ascii = [] if is_ascii else [number for number, text in enumerate(texts) if not text.isascii()]
        rules = self.rule.fields
        return {field: rule.values_of_each(texts, not_ascii, are_lines) for field, rule in rules.items()}
