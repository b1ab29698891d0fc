"""`suchas extract`."""

from pathlib import Path
from typing import Any

import click

from suchas.cli.options import base_url_option, reading_options, scheduler_option, type_option, workers_option


@click.command("extract")
@click.argument("rule", metavar="RULE_OR_EXAMPLES", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@reading_options
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv", "xlsx", "parquet", "table"]),
    help="By default: as the file's suffix says; a table on a terminal; else jsonl.",
)
@click.option(
    "--records/--no-records",
    default=None,
    help="Write a row for each record, not for each document. By default, from examples that give a document "
    "several rows or go to Parquet, and where a rule for rows makes a table of files.",
)
@click.option("--keep-columns", is_flag=True, help="Carry a table's other columns into the output.")
@click.option("--partial", is_flag=True, help="The examples' values are only some of those wanted.")
@type_option
@base_url_option
@workers_option
@scheduler_option
def command(
    rule: Path,
    inputs: tuple[str, ...],
    output: Path | None,
    format: str | None,
    records: bool | None,
    partial: bool,
    types: dict[str, str] | None,
    base_url: str | None,
    workers: int | None,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Apply a rule to documents, or learn one from examples and apply it.

    \b
    suchas extract examples.csv mail/ -o table.xlsx
    suchas extract rule.json server.log --lines

    An INPUT is a file, a folder, a glob, or - for standard input. A workbook, or a CSV, JSON Lines or
    Parquet file, holds a document in each row, and a WARC archive one for each page. Any may be compressed.

    The exit status is 1 if some documents could not be read, or some values not converted.
    """
    from suchas.batch.pipeline import apply_rule, or_standard_input
    from suchas.cli.rules import given_rule
    from suchas.inputs.sources import Reading
    from suchas.outputs.output import Output

    chosen = Output.chosen(output, format, bool(records))
    named = or_standard_input(inputs)
    given = given_rule(rule, named, Reading(**reading), chosen.path, partial, types)
    are_files = all(Reading(**reading).kind_of(Path(each)) == "document" for each in named)
    engine = given.saved.engine()
    # Programs read a saved rule's JSON Lines, so that shape changes only when it is asked for.
    has_rows = are_files and engine.is_of_rows and chosen.format != "jsonl"
    # A row for each document would hold a list in each cell of Parquet.
    is_table = given.has_records or has_rows or (given.is_new and chosen.format == "parquet")
    if records is None and (is_table or engine.is_nested):
        chosen = chosen._replace(records=True)
    try:
        verdict = apply_rule(
            given.saved, rule, named, given.reading, chosen, workers, scheduler, base_url, given.is_new
        )
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        return
    raise SystemExit(int(verdict.some_failed))
