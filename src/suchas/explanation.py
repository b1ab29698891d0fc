"""An extractor in plain words: each field's alternatives, piece by piece, with the examples they cover."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from suchas.comparison import Score
from suchas.datatypes.engine import FieldType, name_of
from suchas.display.safe import for_terminal
from suchas.formats import Format
from suchas.records.rule import NestedRule
from suchas.renderings import ExplainedBranch, Piece
from suchas.rule_file import Coverage, SavedRule, Statistics

# Longer code stands on a line of its own, so that it does not push every meaning to the right.
_CODE_COLUMN = 32
# Such as the regex of a kind of date. It stands in full in the rule, above its pieces.
_LONGEST_CODE = 80
_LONGEST_SAMPLE = 60


@dataclass(frozen=True)
class Alternative:
    """One way in which a rule finds values. It found `count` in the examples, of these `shapes`.

    `samples` are some of those values, which a rule file does not keep.
    """

    code: str
    pieces: tuple[Piece, ...]
    count: int
    shapes: tuple[str, ...]
    samples: tuple[str, ...]


@dataclass(frozen=True)
class ExplainedField:
    """A field's alternatives in the order in which they are tried, and their fit to the examples."""

    fit: Score | None
    """None for a rule that has been edited since it met the examples. It then has no coverage either."""
    alternatives: tuple[Alternative, ...]
    type: str = "text"
    """With how its values are written, as in "date, day first"."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """Plain data, by field. It prints as `suchas explain` does."""

    fields: dict[str, ExplainedField]

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join(map(for_terminal, _field_lines(name, field))) for name, field in self.fields.items()
        )


def explain(saved: SavedRule[Any]) -> Explanation:
    rules = saved.rules()
    return Explanation(
        {
            name: _explained(rules[name], field, saved.format_of(name), saved.types.get(name))
            for name, field in saved.fields.items()
        }
    )


def _explained(rule: object, field: Statistics, format: Format, type: FieldType | None) -> ExplainedField:
    is_current = field.is_of(rule)
    # Coverage ends at the last branch that found anything.
    coverages = chain(field.coverage if is_current else (), repeat(Coverage(0, ())))
    alternatives = (
        Alternative(branch.code, branch.pieces, coverage.count, coverage.shapes, coverage.samples)
        for branch, coverage in zip(_branches(rule, format), coverages, strict=False)
    )
    conventions = " or ".join(getattr(type, "conventions", ()))
    fit = field.fit if is_current else None
    signs = "with any sign beside it that changes its value" if getattr(type, "signs", None) else ""
    return ExplainedField(
        fit, tuple(alternatives), ", ".join(filter(None, [name_of(type), conventions, signs]))
    )


def _branches(rule: object, format: Format) -> list[ExplainedBranch]:
    if not isinstance(rule, NestedRule):
        return format.explain(rule)
    return [
        ExplainedBranch(
            str(NestedRule(((*regions, branch.code),))),
            (*(Piece(str(region), "in each region that this finds") for region in regions), *branch.pieces),
        )
        for *regions, own in rule.paths
        for branch in format.explain(own)
    ]


def _field_lines(name: str, field: ExplainedField) -> Iterator[str]:
    yield f"{name}: {_fit_line(field.fit)}"
    if field.type != "text":
        yield f"  Type: {field.type}"
    if not field.alternatives:
        yield "  No rule was learned, so nothing is extracted."
    for number, alternative in enumerate(field.alternatives, 1):
        title = f"Alternative {number}" if len(field.alternatives) > 1 else "Rule"
        yield f"  {title}: {_with_visible_ends(alternative.code)}"
        yield from (f"    {line}" for line in _piece_lines(alternative.pieces))
        if field.fit is not None:
            yield f"    {_coverage_line(alternative)}"


def _fit_line(fit: Score | None) -> str:
    if fit is None:
        return "edited since it was learned. `suchas evaluate` says how well it fits."
    extra = f", and {fit.extra} more that they do not label" if fit.extra else ""
    return f"finds {fit.right} of {_values(fit.right + fit.missed)} in the examples{extra}"


def _piece_lines(pieces: tuple[Piece, ...]) -> Iterator[str]:
    width = max((len(piece.code) for piece in pieces if len(piece.code) <= _CODE_COLUMN), default=0)
    for piece in pieces:
        code = _with_visible_ends(piece.code)
        if len(code) > _LONGEST_CODE:
            code = code[: _CODE_COLUMN - 1] + "…"
        if len(code) > width:
            yield code
            code = ""
        yield f"{code:{width}}  {piece.meaning}"


def _with_visible_ends(code: str) -> str:
    return re.sub("^ | $", "␣", code)


def _coverage_line(alternative: Alternative) -> str:
    if not alternative.count:
        return "Covers no value in the examples."
    if not alternative.samples:
        return f"Covers {_values(alternative.count)}, shaped like {', '.join(map(repr, alternative.shapes))}"
    samples = ", ".join(
        repr(sample if len(sample) <= _LONGEST_SAMPLE else sample[:_LONGEST_SAMPLE] + "…")
        for sample in alternative.samples
    )
    lead = ", such as" if alternative.count > len(alternative.samples) else ":"
    return f"Covers {_values(alternative.count)}{lead} {samples}"


def _values(count: int) -> str:
    return f"{count} value{'s' * (count != 1)}"
