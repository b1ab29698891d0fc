"""Rules and evaluations for a terminal. All text goes through `_text`, so it stays text."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

import click
from rich.cells import cell_len

from suchas.display.safe import for_terminal
from suchas.display.summary import HEADER, MISTAKES_SHOWN, Summary, place_of


def print_evaluation(summary: Summary, mistakes: int = MISTAKES_SHOWN) -> None:
    """The scores and the first `mistakes` to standard output, and the remarks to standard error."""
    _print(_evaluation_lines(summary, mistakes))
    _print((_text(remark, "yellow") for remark in summary.remarks), stderr=True)


def print_rules(rules: Mapping[str, object]) -> None:
    _print([*_rule_lines(rules), ""])


def print_beside_rows(rules: Mapping[str, object], summary: Summary) -> None:
    """All to standard error, since standard output has the rows. Scores are shown only with a mistake."""
    scores = _evaluation_lines(summary, MISTAKES_SHOWN) if summary.mistakes else ()
    remarks = (_text(remark, "yellow") for remark in summary.remarks)
    _print([*_rule_lines(rules), *scores, *remarks, ""], stderr=True)


def plain_text(summary: Summary) -> str:
    lines = [*_evaluation_lines(summary, MISTAKES_SHOWN), *map(_text, summary.remarks)]
    return click.unstyle("\n".join(lines))


def _print(lines: Iterable[str], *, stderr: bool = False) -> None:
    """Long lines are left for the terminal to fold, so that a rule can be copied whole."""
    is_styled = False if os.environ.get("TERM") == "dumb" else bool(os.environ.get("FORCE_COLOR")) or None
    for line in lines:
        click.echo(line, err=stderr, color=is_styled)


def _text(text: str, colour: str | None = None, bold: bool | None = None) -> str:
    colour = None if os.environ.get("NO_COLOR") else colour
    return click.style(for_terminal(text), colour, bold=bold, reset=bool(colour or bold))


def _width(text: str) -> int:
    return cell_len(click.unstyle(text))


def _gap(text: str, width: int) -> str:
    return " " * (width - _width(text))


def _rule_lines(rules: Mapping[str, object]) -> Iterator[str]:
    names = [_text(name, bold=True) for name in rules]
    width = max(map(_width, names)) + 2
    for name, rule in zip(names, rules.values(), strict=True):
        for number, line in enumerate((str(rule) or "(nothing)").split("\n")):
            label = "" if number else name
            yield label + _gap(label, width) + _text(line, "cyan")


def _evaluation_lines(summary: Summary, shown: int) -> Iterator[str]:
    yield from _table_lines(summary.scores)
    yield from map(_text, summary.figures)
    for mistake in summary.mistakes[:shown]:
        colour = "yellow" if mistake.kind == "missed" else "red"
        yield ""
        yield _text(mistake.kind, colour, True) + _text(f" {mistake.field} in {place_of(mistake)}")
        # The brackets show the value where there is no colour.
        yield f"  {_text(mistake.before)}{_text(f'[{mistake.value}]', colour, True)}{_text(mistake.after)}"
    if (more := len(summary.mistakes) - shown) > 0:
        yield f"\nMistakes not shown: {more}. `suchas evaluate --format json` lists them all."


def _table_lines(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    table = [[_text(name, bold=True) for name in HEADER], *([_text(cell) for cell in row] for row in rows)]
    first, *widths = (max(map(_width, column)) for column in zip(*table, strict=True))
    for name, *figures in table:
        cells = (_gap(cell, width + 2) + cell for cell, width in zip(figures, widths, strict=True))
        yield name + _gap(name, first) + "".join(cells)
