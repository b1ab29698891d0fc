"""What takes the place of each value in a text."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate
from operator import itemgetter
from string import Formatter

from suchas.errors import SuchasError
from suchas.matches import Match
from suchas.records.engine import Engine
from suchas.text.engine import TextEngine

Template = str | Callable[[Match], str]
Edit = tuple[int, int, str]
"""The start and end of a stretch, and its new text."""
_Span = tuple[int, int, str]
"""The start and end of a value, and its field."""


class Replacer:
    """`counts` are the values that it has found so far, by field."""

    def __init__(self, engine: Engine, template: Template) -> None:
        if not isinstance(engine, TextEngine):
            raise SuchasError(
                "Only a rule for text can replace: this one selects nodes, whose places in the file are not "
                "kept. Learn from the same documents with the format `text`."
            )
        self._engine = engine
        self._template = template
        self.counts = Counter(dict.fromkeys(engine.fields, 0))
        self._fixed: dict[str, str] = {}
        if isinstance(template, str) and "value" not in _names_in(template):
            self._fixed = {field: template.format(field=field) for field in engine.fields}

    def edits(self, text: str) -> list[Edit]:
        """In order. Values that overlap make one edit, for the first and then the longest."""
        return self._edits(text, self._spans([(0, text)]))

    def edits_by_line(self, text: str) -> list[Edit]:
        """As `edits`, with each line as a document."""
        lines = text.replace("\r", "\n").split("\n")
        starts = accumulate(map(len, lines), lambda start, length: start + length + 1, initial=0)
        return self._edits(text, self._spans([each for each in zip(starts, lines, strict=False) if each[1]]))

    def _spans(self, documents: list[tuple[int, str]]) -> list[_Span]:
        """The values in documents that start at these offsets."""
        if not self._engine.rule.is_flat:
            return [
                (offset + match.start, offset + match.end, match.field)
                for offset, text in documents
                for match in self._engine.matches(text)
                if match.start is not None and match.end is not None
            ]
        return [
            (offset + start, offset + end, field)
            for field, rule in self._engine.rule.fields.items()
            for offset, text in documents
            for start, end in rule.spans(text)
        ]

    def _edits(self, text: str, spans: list[_Span]) -> list[Edit]:
        self.counts.update(map(itemgetter(2), spans))
        if self._fixed:
            return [(start, end, self._fixed[field]) for start, end, field in _joined(spans)]
        return [
            (start, end, self._filled(Match(field, text[start:end], start, end)))
            for start, end, field in _joined(spans)
        ]

    def _filled(self, match: Match) -> str:
        if isinstance(self._template, str):
            return self._template.format(field=match.field, value=match.value)
        if not isinstance(new := self._template(match), str):
            raise SuchasError(f"The function must give a str for each value, not {type(new).__name__}.")
        return new


def _joined(spans: list[_Span]) -> list[_Span]:
    joined: list[_Span] = []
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
