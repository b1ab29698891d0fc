"""What takes the place of each value in a text."""

import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from string import Formatter
from typing import Any

from suchas.errors import SuchasError
from suchas.io.documents import with_lf_for_cr
from suchas.matches import Match
from suchas.regex import ast
from suchas.regex.charset import charset_of
from suchas.regex.rule import RegexRule
from suchas.rule_file import SavedRule
from suchas.text.engine import TextEngine
from suchas.text.rows.stream import is_by_line

Template = str | Callable[[Match], str]
Edit = tuple[int, int, str]
"""The start and end of a stretch, and its new text."""

_VALUES_LOOKED_FOR = 32
# Shorter values, such as 22, recur by chance.
_SHORTEST_TELLING = 3


class Replacer:
    """`by_line` makes each line of a text a document. It is so anyway if the examples were single lines."""

    def __init__(self, saved: SavedRule[Any], template: Template, by_line: bool = False) -> None:
        engine = saved.engine()
        if not isinstance(engine, TextEngine):
            raise SuchasError(
                "Only a rule for text can replace: this one selects nodes, whose places in the file are not "
                "kept. Learn from the same documents with the format `text`."
            )
        if not engine.fields:
            raise SuchasError("This rule only flags documents, and has no values to replace.")
        self.by_line = by_line or all(profile.of_lines for profile in saved.profiles.values())
        self.counts = dict.fromkeys(engine.fields, 0)
        """The values found since `reset`, by field."""
        self.untouched = 0
        """The lines since `reset` that have text and no value, if it goes by line."""
        self._first: dict[str, str] = {}
        self._engine = engine
        self._template = template
        self._fixed: dict[str, str] = {}
        if isinstance(template, str) and "value" not in _names_in(template):
            self._fixed = {field: template.format(field=field) for field in engine.fields}
        rules = engine.rule.fields if engine.rule.is_flat else {}
        self._must_split = self.by_line and (bool(engine.rule.fields) or not is_by_line(engine.rule))
        self._regexes = {
            field: RegexRule.of(map(_within_lines, rule.trees), rule.natural) if self.by_line else rule
            for field, rule in rules.items()
            if isinstance(rule, RegexRule) and rule.has_trees
        }

    def reset(self) -> None:
        self.counts, self.untouched, self._first = dict.fromkeys(self.counts, 0), 0, {}

    def left_in(self, result: str) -> set[str]:
        """The fields of which one of the first values still stands in the result, as whole words."""
        return {
            field
            for value, field in self._first.items()
            if len(value) >= _SHORTEST_TELLING and value in result and value not in self._fixed[field]
            if re.search(rf"(?<!\w){re.escape(value)}(?!\w)", result)
        }

    def edits(self, text: str) -> list[Edit]:
        """In order. Values that overlap make one edit, for the first and then the longest."""
        fixed, edits = self._fixed, []
        searched = text.replace("\r", "\n") if self.by_line else with_lf_for_cr(text)
        for field, spans in self._spans(searched).items():
            label = fixed[field] if fixed else field
            edits += [(start, end, label) for start, end in spans]
            self.counts[field] += len(spans)
            if fixed and len(self._first) < _VALUES_LOOKED_FOR:
                self._first |= {text[start:end]: field for start, end in spans[:_VALUES_LOOKED_FOR]}
        edits = _joined(edits) if len(self.counts) > 1 or not self._regexes else edits
        self.untouched += _lines_without(edits, searched) if self.by_line else 0
        if fixed:
            return edits
        return [
            (start, end, self._filled(Match(field, text[start:end], start, end)))
            for start, end, field in edits
        ]

    def edits_of_each(self, texts: Sequence[str]) -> list[list[Edit]]:
        """`edits` for each text. Lines are far sooner done together."""
        if not self.by_line:
            return list(map(self.edits, texts))
        found: list[list[Edit]] = [[] for _ in texts]
        number, offset, reach = -1, 0, 0
        for start, end, new in self.edits("\n".join(texts)):
            while start >= reach:
                number += 1
                offset, reach = reach, reach + len(texts[number]) + 1
            found[number].append((start - offset, end - offset, new))
        return found

    def edited(self, text: str) -> str:
        return edited(text, self.edits(text))

    def _spans(self, text: str) -> dict[str, list[tuple[int, int]]]:
        if len(self._regexes) == len(self.counts):
            return {field: list(rule.spans(text)) for field, rule in self._regexes.items()}
        spans: dict[str, list[tuple[int, int]]] = {field: [] for field in self.counts}
        offset = 0
        for document in text.split("\n") if self._must_split else [text]:
            for match in self._engine.matches(document):
                if match.start is not None and match.end is not None:
                    spans[match.field].append((offset + match.start, offset + match.end))
            offset += len(document) + 1
        return spans

    def _filled(self, match: Match) -> str:
        if isinstance(self._template, str):
            return self._template.format(field=match.field, value=match.value)
        if not isinstance(new := self._template(match), str):
            raise SuchasError(f"The function must give a str for each value, not {type(new).__name__}.")
        return new


def _within_lines(node: ast.Node) -> ast.Node:
    """The pattern, kept from crossing a line break, so that many lines can be searched at once."""
    if isinstance(node, ast.Chars) and "\n" in charset_of(node):
        if node.negated:
            return ast.Chars((*node.members, "\n"), negated=True)
        return ast.concat([ast.Look(ast.literal("\n"), behind=False, negated=True), node])
    edges: dict[ast.Node, ast.Node] = {ast.TEXT_START: ast.LINE_START, ast.TEXT_END: ast.LINE_END}
    return edges.get(node) or ast.map_children(node, _within_lines)


def _lines_without(edits: Iterable[Edit], text: str) -> int:
    count, reach = sum(map(bool, text.split("\n"))), 0
    for start, end, _ in edits:
        if start >= reach:
            count, reach = count - 1, text.find("\n", end) + 1 or len(text)
    return count


def _joined(spans: list[Edit]) -> list[Edit]:
    joined: list[Edit] = []
    reach = 0
    for span in sorted(spans, key=itemgetter(0)):
        if span[0] >= reach:
            joined.append(span)
            reach = span[1]
        elif span[1] > reach:
            start, _, field = joined[-1]
            reach = span[1]
            joined[-1] = start, reach, span[2] if span[0] == start else field
    return joined


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, new in edits:
        pieces += text[done:start], new
        done = end
    return "".join([*pieces, text[done:]])


def _names_in(template: str) -> set[str]:
    advice = "A template may hold {field} and {value}. For a brace itself, write {{ or }}."
    try:
        names = {name for _, name, _, _ in Formatter().parse(template) if name is not None}
        for name in sorted(names - {"field", "value"}):
            raise SuchasError(f"{{{name}}} is unknown. {advice}")
        template.format(field="", value="")
    except (ValueError, LookupError) as error:
        raise SuchasError(f"{template!r} is no template: {error}. {advice}") from error
    return names
