"""Rules and evaluations as HTML for a notebook. All text goes through `highlighted`, so it stays text."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from suchas.report import Evaluation, Mistake
from suchas.showing import wording
from suchas.showing.safe import highlighted

if TYPE_CHECKING:
    from suchas.storage import SavedRule

# Jupyter would set `$5 and $6` as mathematics.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'
_CELL = '<{0} style="text-align:left;white-space:pre-wrap">{1}</{0}>'


def extractor_html(saved: "SavedRule[Any]", report: Evaluation) -> str:
    """Each field's rule with some of the values that it finds, and then how it does on its examples."""
    rows = [
        (
            highlighted(name),
            f"<code>{highlighted(str(field.rule))}</code>",
            " ".join(
                _marked("", value, "", name)
                for branch in field.coverage
                for value in branch.samples or branch.shapes
            ),
        )
        for name, field in saved.fields.items()
    ]
    return _FRAME.format(_table(("field", "rule", "finds"), rows)) + evaluation_html(report)


def evaluation_html(evaluation: Evaluation) -> str:
    parts = [_table(wording.HEADER, (map(highlighted, row) for row in wording.score_rows(evaluation)))]
    sentences = [*wording.efforts(evaluation), *wording.remarks(evaluation)]
    if evaluation.mistakes:
        rows = map(_mistake_row, evaluation.mistakes[: wording.MISTAKES_SHOWN])
        parts.append(_table(("mistake", "field", "value", "example"), rows))
    if (more := len(evaluation.mistakes) - wording.MISTAKES_SHOWN) > 0:
        sentences.insert(0, f"Mistakes not shown: {more}. `mistakes` holds them all.")
    return _FRAME.format("".join([*parts, *(f"<p>{highlighted(sentence)}</p>" for sentence in sentences)]))


def _mistake_row(mistake: Mistake) -> tuple[str, ...]:
    in_context = _marked(mistake.before, mistake.value, mistake.after, mistake.kind)
    return mistake.kind, highlighted(mistake.field), in_context, highlighted(wording.place_of(mistake))


def _marked(before: str, value: str, after: str, title: str) -> str:
    return highlighted(before + value + after, [(len(before), len(before) + len(value), title)])


def _table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    lines = [_row("th", header), *(_row("td", row) for row in rows)]
    return f"<table>{''.join(lines)}</table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(_CELL.format(tag, cell) for cell in cells)}</tr>"
