"""A field's rule for text: patterns joined into one regex, and how that regex is run."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial

import msgspec

from suchas.regex.ast import Capture, Node, items_of
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON, compiled
from suchas.regex.scanner import Scanner


class RegexRule(
    msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True, tag="regex", tag_field="kind"
):
    """Python regexes, tried in order at each position. No pattern at all extracts nothing."""

    patterns: tuple[str, ...]

    @classmethod
    def of(cls, patterns: Iterable[Node]) -> "RegexRule":
        return cls(tuple(map(PYTHON.node, patterns)))

    @cached_property
    def trees(self) -> tuple[Node, ...]:
        return tuple(map(parse, self.patterns))

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """The regex that is shown. What is run gives the same values, sooner."""
        return re.compile(PYTHON.regex(with_even_captures(self.trees)))

    @cached_property
    def _scanner(self) -> Callable[..., Scanner]:
        return cache(partial(Scanner, with_even_captures(self.trees)))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the values are. An empty match is no value."""
        for found in self._scanner(text.isascii()).regex.finditer(text):
            start, end = found.span(found.lastindex or 0)
            if start < end:
                yield start, end

    def values(self, text: str) -> list[str]:
        return self._scanner(text.isascii()).values(text)

    def values_of_each(
        self, texts: Sequence[str], not_ascii: Sequence[int], are_lines: bool
    ) -> list[list[str]]:
        """`values` for each text. All are ASCII but those numbered."""
        if not not_ascii:
            return self._scanner(True, are_lines).values_of_each(texts)
        ascii_texts = [text if text.isascii() else "" for text in texts]
        found = self._scanner(True, are_lines).values_of_each(ascii_texts)
        others = self._scanner(False, are_lines).values_of_each([texts[number] for number in not_ascii])
        for number, values in zip(not_ascii, others, strict=True):
            found[number] = values
        return found

    def branches(self, text: str) -> Iterator[tuple[int, int, int]]:
        """As `spans`, each with the number of the pattern that found it."""
        if len(self.patterns) == 1:
            yield from ((start, end, 0) for start, end in self.spans(text))
            return
        regexes = [compiled(tree) for tree in self.trees]
        for found in self.regex.finditer(text):
            start, end = found.span(found.lastindex or 0)
            if start < end:
                branch = next(n for n, regex in enumerate(regexes) if regex.match(text, found.start()))
                yield start, end, branch

    def __str__(self) -> str:
        return self.regex.pattern


def with_even_captures(patterns: tuple[Node, ...]) -> tuple[Node, ...]:
    """The patterns, all with a capture if any has one, so that the value is the group that took part."""
    captured = [any(isinstance(item, Capture) for item in items_of(pattern)) for pattern in patterns]
    if not any(captured):
        return patterns
    return tuple(
        pattern if has_capture else Capture(pattern)
        for pattern, has_capture in zip(patterns, captured, strict=True)
    )
