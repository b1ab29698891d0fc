"""Rules and evaluations as HTML for a notebook. All text goes through `for_html`, so it stays text."""

from collections.abc import Iterable, Sequence

from suchas.comparison import Mistake
from suchas.display.safe import for_html
from suchas.display.summary import HEADER, MISTAKES_SHOWN, Summary, place_of

# Jupyter would set `$5 and $6` as mathematics.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'
_CELL = '<{0} style="text-align:left;white-space:pre-wrap">{1}</{0}>'


def rules_html(rules: Iterable[tuple[str, object, Iterable[str]]]) -> str:
    """Each field's name and rule, with some of the values that it finds."""
    rows = [
        (
            for_html(name),
            f"<code>{for_html(str(rule))}</code>",
            " ".join(_marked("", v, "", name) for v in values),
        )
        for name, rule, values in rules
    ]
    return _FRAME.format(_table(("field", "rule", "finds"), rows))


def evaluation_html(summary: Summary) -> str:
    parts = [_table(HEADER, (map(for_html, row) for row in summary.scores))]
    sentences = [*summary.figures, *summary.remarks]
    if summary.mistakes:
        rows = map(_mistake_row, summary.mistakes[:MISTAKES_SHOWN])
        parts.append(_table(("mistake", "field", "value", "example"), rows))
    if (more := len(summary.mistakes) - MISTAKES_SHOWN) > 0:
        sentences.insert(0, f"Mistakes not shown: {more}. `mistakes` holds them all.")
    return _FRAME.format("".join([*parts, *(f"<p>{for_html(sentence)}</p>" for sentence in sentences)]))


def _mistake_row(mistake: Mistake) -> tuple[str, ...]:
    in_context = _marked(mistake.before, mistake.value, mistake.after, mistake.kind)
    return mistake.kind, for_html(mistake.field), in_context, for_html(place_of(mistake))


def _marked(before: str, value: str, after: str, title: str) -> str:
    return f'{for_html(before)}<mark title="{for_html(title)}">{for_html(value)}</mark>{for_html(after)}'


def _table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are HTML already."""
    lines = [_row("th", header), *(_row("td", row) for row in rows)]
    return f"<table>{''.join(lines)}</table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(_CELL.format(tag, cell) for cell in cells)}</tr>"
