"""Rows as a table for people, each field in its colour."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from time import monotonic
from typing import BinaryIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from suchas.display.safe import for_terminal
from suchas.outputs.columns import Column, Rows

# A table's widths depend on all its rows, so a long run is shown as several.
_ROWS_A_TABLE = 200
_SECONDS_A_TABLE = 1.0
_WIDTH_OF_A_FILE = 1000
_COLOURS = ("green", "cyan", "magenta", "yellow", "blue")


def encode(rows: Rows) -> list[tuple[str, ...]]:
    return list(zip(*rows.texts(), strict=True))


@contextmanager
def writer(stream: BinaryIO, columns: Sequence[Column]) -> Iterator[Callable[[list[tuple[str, ...]]], None]]:
    fields, is_terminal = [column.name for column in columns], stream is sys.stdout.buffer and stream.isatty()
    console = Console(force_terminal=is_terminal, width=None if is_terminal else _WIDTH_OF_A_FILE)
    waiting: list[tuple[str, ...]] = []
    shown_at = monotonic()

    def show() -> None:
        nonlocal shown_at
        for first in range(0, len(waiting), _ROWS_A_TABLE):
            with console.capture() as captured:
                console.print(_table(waiting[first : first + _ROWS_A_TABLE], fields))
            stream.write(captured.get().encode())
        waiting.clear()
        shown_at = monotonic()

    def write(rows: list[tuple[str, ...]]) -> None:
        waiting.extend(rows)
        if len(waiting) >= _ROWS_A_TABLE or monotonic() - shown_at > _SECONDS_A_TABLE:
            show()

    yield write
    show()


def _table(rows: Sequence[Sequence[str]], fields: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name, style in ("source", "dim"), *zip(fields, cycle(_COLOURS)):
        table.add_column(Text(for_terminal(name)), style=style, overflow="fold")
    for source, *texts, error in rows:
        cells = [Text(for_terminal(text, keep="\n")) for text in texts]
        if error:
            cells = cells if any(texts) else [Text("not read", "red")]
        table.add_row(Text(for_terminal(source), "red" if error else ""), *cells)
    return table


def holds_rows(stream: BinaryIO, fields: Sequence[str]) -> bool:
    """Whether the stream starts with the heading that `writer` gives these fields."""
    heading, line = (stream.readline(4 * _WIDTH_OF_A_FILE).decode() for _ in range(2))
    names = " ".join(map(for_terminal, ["source", *fields])).split()
    is_ruled = set("".join(line.split())) == {box.SIMPLE_HEAD.head_row_horizontal}
    return not heading or (heading.split() == names and is_ruled)
