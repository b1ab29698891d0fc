"""A field's rule for text: regexes that are tried in order, and how they are run.

Every rule file may hold one, so the pattern tree is imported only once it is needed.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING
from zlib import crc32

import msgspec
from msgspec.structs import force_setattr, replace

from suchas.regex.checking import checked

if TYPE_CHECKING:
    from suchas.regex.ast import Node
    from suchas.regex.scanner import Scanner, VerbatimScanner

_LEADING_FLAGS = re.compile(r"(?:\(\?[a-zA-Z]+\))+")


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a rule that is explained by name, as in "a date such as 3 May 2027"."""

    regex: str
    meaning: str


class RegexRule(
    msgspec.Struct,
    frozen=True,
    dict=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag="regex",
    tag_field="kind",
):
    """Python regexes, tried in order at each position. No pattern at all extracts nothing.

    The value is the group named `group`, else the first group that took part, else the whole match.
    An empty value is no value.
    """

    patterns: tuple[str, ...]
    natural: bool = False
    """Whether the patterns have the reading in `natural.py`. Otherwise they mean what `re` means."""
    kinds: tuple[Kind, ...] = ()
    group: str | None = None
    checksum: str | None = None
    """Of the patterns that are `natural`. Once somebody has edited them, they mean what `re` means."""

    def __post_init__(self) -> None:
        if self.natural:
            checksum = f"{crc32(ascii(self.patterns).encode()):08x}"
            is_edited = self.checksum not in (None, checksum)
            force_setattr(self, "natural", not is_edited)
            force_setattr(self, "checksum", None if is_edited else checksum)

    @classmethod
    def of(cls, patterns: Iterable[Node], natural: bool = False, kinds: Iterable[Kind] = ()) -> RegexRule:
        from suchas.regex.printer import PYTHON

        return cls(tuple(PYTHON.regex([pattern]) for pattern in patterns), natural, tuple(kinds))

    @classmethod
    def written(cls, pattern: str, field: str) -> RegexRule:
        """A regex that somebody wrote for a field. Raises `SuchasError` unless `re` accepts it."""
        return cls((pattern,)).for_field(field)

    @classmethod
    def by_lines(cls, patterns: Iterable[str]) -> RegexRule:
        """Patterns whose `^` and `$` stand at the ends of every line."""
        marked = (f"(?m){pattern.removeprefix('(?m)')}" for pattern in patterns)
        return cls(tuple(each if _needs_its_flag(each) else each.removeprefix("(?m)") for each in marked))

    def for_field(self, field: str) -> RegexRule:
        """The rule, checked, and with the group that is named for the field as its value."""
        names = {name for pattern in self.patterns for name in checked(pattern).groupindex}
        return replace(self, group=field) if field in names else self

    @cached_property
    def trees(self) -> tuple[Node, ...]:
        """The patterns as they are shown, with only the groups that can be values.

        Raises `UnsupportedSyntaxError` for a backreference and the like.
        """
        from suchas.regex.groups import with_value_groups
        from suchas.regex.parser import parse

        return tuple(with_value_groups(parse(pattern), self.group) for pattern in self.patterns)

    @cached_property
    def exact_trees(self) -> tuple[Node, ...]:
        """`trees`, with the natural reading spelt out."""
        from suchas.regex.natural import spelt_out

        return tuple(map(spelt_out, self.trees)) if self.natural else self.trees

    @cached_property
    def caution(self) -> str | None:
        """A sentence for the user, if a regex may take more than linear time."""
        from suchas.regex import nfa
        from suchas.regex.linearity import backtracking
        from suchas.regex.optimizer import in_ascii

        if not self.has_trees:
            return "The regex refers back to a group or nests deeply, and may take more than linear time."
        # That spares a rule that has just been loaded the tables of Unicode.
        trees = tuple(map(in_ascii, self.trees)) if str(self).isascii() else self.trees
        risks = list(map(backtracking, trees))
        if not all(map(nfa.is_supported, trees)) and not all(risk.is_linear for risk in risks):
            return "The regex may take more than linear time: on some texts it tries a stretch over and over."
        if any(risk.is_exponential for risk in risks):
            return (
                "The regex can divide a text in very many ways, and may take more than linear time in `re` "
                "and engines like it. suchas runs it in linear time, but slowly."
            )
        return None

    @cached_property
    def has_trees(self) -> bool:
        return all(map(_has_tree, self.patterns))

    @cached_property
    def _scanner_for(self) -> Callable[..., Scanner | VerbatimScanner]:
        """For a text, the scanner that spells out only as much of the natural reading as it needs."""
        from suchas.regex import natural
        from suchas.regex.scanner import Scanner, VerbatimScanner

        if not self.has_trees:
            verbatim = VerbatimScanner(self.patterns, self.group)
            return lambda *_: verbatim
        minds_crs = self.natural and self.trees != tuple(map(natural.with_line_ends, self.trees))

        @cache
        def scanner(is_ascii: bool, is_line: bool, has_crs: bool, has_marks: bool) -> Scanner:
            trees = [natural.spelt_out(tree, has_crs, has_marks) for tree in self.trees]
            return Scanner(trees, is_ascii, is_line)

        def scanner_for(text: str, is_line: bool = False) -> Scanner:
            if text.isascii():
                return scanner(True, is_line, minds_crs and "\r" in text, False)
            return scanner(
                False, is_line, minds_crs and "\r" in text, self.natural and natural.has_marks(text)
            )

        return scanner_for

    @cached_property
    def _plain_scanner(self) -> Scanner | VerbatimScanner:
        """For most texts. On a short line, `_scanner_for` would cost as much as the search."""
        return self._scanner_for("")

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the values are."""
        return self._scanner_for(text).spans(text)

    def values(self, text: str) -> list[str]:
        is_plain = text.isascii() and "\r" not in text
        return (self._plain_scanner if is_plain else self._scanner_for(text)).values(text)

    def values_of_each(self, texts: Sequence[str], are_lines: bool) -> list[list[str]]:
        return self._scanner_for("".join(texts), are_lines).values_of_each(texts)

    def branches(self, text: str) -> Iterator[tuple[int, int, int]]:
        """As `spans`, each with the number of the pattern that found it."""
        if len(self.patterns) == 1:
            return ((start, end, 0) for start, end in self.spans(text))
        return self._scanner_for(text).branches(text)

    def __str__(self) -> str:
        """The patterns as one regex, each as it was written."""
        if len(self.patterns) < 2:
            return checked(self.patterns[0]).pattern if self.patterns else "(?!)"
        bare = [pattern.removeprefix("(?m)") for pattern in self.patterns]
        flagged = [pattern != each for pattern, each in zip(self.patterns, bare, strict=True)]
        shares_flag = any(flagged) and not any(
            _needs_its_flag(f"(?m){each}")
            for each, has_flag in zip(bare, flagged, strict=True)
            if not has_flag
        )
        options = list(map(_with_scoped_flags, bare if shares_flag else self.patterns))
        if any(checked(pattern).groups for pattern in self.patterns):
            options = [option if checked(option).groups else f"({option})" for option in options]
        return "(?m)" * shares_flag + "|".join(options)


def _has_tree(pattern: str) -> bool:
    from suchas.regex.parser import UnsupportedSyntaxError, parse

    try:
        parse(pattern)
    except UnsupportedSyntaxError:
        return False
    return True


def _needs_its_flag(pattern: str) -> bool:
    from suchas.regex.ast import has_line_edges
    from suchas.regex.parser import parse

    return not _has_tree(pattern) or has_line_edges(parse(pattern))


def _with_scoped_flags(pattern: str) -> str:
    """`(?i)a` as `(?i:a)`, which can stand among other options."""
    if not (flags := _LEADING_FLAGS.match(pattern)):
        return pattern
    letters, rest = "".join(filter(str.isalpha, flags[0])), pattern[flags.end() :]
    return f"(?{letters}:{rest}\n)" if "x" in letters else f"(?{letters}:{rest})"
