"""Rules and evaluations for a terminal. All text goes through `_text`, so it stays text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from suchas.comparison import Mistake
from suchas.display.safe import for_terminal
from suchas.display.summary import HEADER, MISTAKES_SHOWN, Summary, place_of

_STYLE_OF_MISTAKE = {"missed": "bold yellow", "extra": "bold red"}


def print_evaluation(summary: Summary, mistakes: int = MISTAKES_SHOWN) -> None:
    """The scores and the first `mistakes` to standard output, and the remarks to standard error."""
    _print(_evaluation_lines(summary, mistakes))
    _print((_text(remark, "yellow") for remark in summary.remarks), stderr=True)


def print_rules(rules: Mapping[str, object]) -> None:
    _print([*_rule_lines(rules), Text()])


def print_beside_rows(rules: Mapping[str, object], summary: Summary) -> None:
    """All to standard error, since standard output has the rows. Scores are shown only with a mistake."""
    scores = _evaluation_lines(summary, MISTAKES_SHOWN) if summary.mistakes else ()
    remarks = (_text(remark, "yellow") for remark in summary.remarks)
    _print([*_rule_lines(rules), *scores, *remarks, Text()], stderr=True)


def plain_text(summary: Summary) -> str:
    lines = [*_evaluation_lines(summary, MISTAKES_SHOWN), *map(_text, summary.remarks)]
    return "\n".join(line.plain for line in lines)


def _print(lines: Iterable[Text], *, stderr: bool = False) -> None:
    # Long lines are left for the terminal to fold, so that a rule can be copied whole.
    console = Console(stderr=stderr, soft_wrap=True)
    for line in lines:
        console.print(line)


def _text(text: str, style: str = "") -> Text:
    return Text(for_terminal(text), style)


def _gap(text: Text, width: int) -> str:
    return " " * (width - cell_len(text.plain))


def _rule_lines(rules: Mapping[str, object]) -> Iterator[Text]:
    names = [_text(name, "bold") for name in rules]
    width = max(cell_len(name.plain) for name in names) + 2
    for name, rule in zip(names, rules.values(), strict=True):
        for number, line in enumerate((str(rule) or "(nothing)").split("\n")):
            label = Text() if number else name
            yield Text.assemble(label, _gap(label, width), _text(line, "cyan"))


def _evaluation_lines(summary: Summary, shown: int) -> Iterator[Text]:
    yield from _table_lines(HEADER, summary.scores)
    yield from map(_text, summary.figures)
    for mistake in summary.mistakes[:shown]:
        yield from _mistake_lines(mistake)
    if (more := len(summary.mistakes) - shown) > 0:
        yield from (
            Text(),
            _text(f"Mistakes not shown: {more}. `suchas evaluate --format json` lists them all."),
        )


def _table_lines(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[Text]:
    table = [[_text(name, "bold") for name in header], *([_text(cell) for cell in row] for row in rows)]
    first, *widths = (max(cell_len(cell.plain) for cell in column) for column in zip(*table, strict=True))
    for name, *figures in table:
        cells = (Text(_gap(cell, width + 2)) + cell for cell, width in zip(figures, widths, strict=True))
        yield Text.assemble(name, _gap(name, first), *cells)


def _mistake_lines(mistake: Mistake) -> Iterator[Text]:
    style = _STYLE_OF_MISTAKE[mistake.kind]
    yield Text()
    yield Text.assemble((mistake.kind, style), _text(f" {mistake.field} in {place_of(mistake)}"))
    # The brackets show the value where there is no colour.
    yield Text.assemble("  ", _text(mistake.before), _text(f"[{mistake.value}]", style), _text(mistake.after))
