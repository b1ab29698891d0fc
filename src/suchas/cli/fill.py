"""`suchas fill`."""

import gc
from pathlib import Path

import click

from suchas.cli.options import base_url_option, encoding_option, type_option


@click.command("fill")
@click.argument("sheet", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--column",
    "columns",
    metavar="NAME",
    multiple=True,
    required=True,
    help="The column to fill; repeat it for more. Or the column of text, to fill each one begun beside it.",
)
@click.option("--source", metavar="NAME", help="The column of text. By default, that with the typed values.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The new file."
)
@type_option
@base_url_option
@encoding_option
def command(
    sheet: Path,
    columns: tuple[str, ...],
    source: str | None,
    output: Path,
    types: dict[str, str] | None,
    base_url: str | None,
    encoding: str | None,
) -> None:
    """Fill in a column from its first few cells.

    \b
    suchas fill orders.xlsx --column total -o filled.xlsx

    The SHEET is a workbook, or a CSV, TSV or Parquet file. Only blank cells change.

    The exit status is 1 if some values could not be converted.
    """
    from suchas.autofill.files import fill_file
    from suchas.autofill.sheet import Request
    from suchas.display.safe import for_terminal
    from suchas.display.terminal import print_beside_rows

    # The whole sheet is kept to the end, so there is no garbage worth looking for.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    filling = fill_file(sheet, output, Request(columns, source, types, base_url), encoding)
    gc.freeze()
    for extractor in filling.extractors:
        print_beside_rows(extractor.outline, extractor.report.summary())
    for line in (*filling.remarks, *filling.counts, f"Saved {output}."):
        click.echo(for_terminal(line), err=True)
    raise SystemExit(int(filling.some_failed))
