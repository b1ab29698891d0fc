"""`suchas extract`."""

from pathlib import Path
from typing import Any

import click

from suchas.cli.options import reading_options, scheduler_option, workers_option


@click.command("extract")
@click.argument("rule", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@reading_options
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option(
    "--format",
    type=click.Choice(["jsonl", "csv", "xlsx", "parquet", "table"]),
    help="By default: as the file's suffix says; a table on a terminal; else jsonl.",
)
@click.option("--records", is_flag=True, help="Write a row for each record, not for each document.")
@workers_option
@scheduler_option
def command(
    rule: Path,
    inputs: tuple[str, ...],
    output: Path | None,
    format: str | None,
    records: bool,
    workers: int | None,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Apply a rule to documents.

    An INPUT is a file, a folder, a glob, or - for standard input. A CSV, JSON Lines or Parquet file holds a
    document in each row, and a WARC archive one for each page. Any of them may be compressed.

    The exit status is 1 if some documents could not be read.
    """
    from suchas.batch.pipeline import apply_rule
    from suchas.inputs.sources import Reading
    from suchas.outputs.output import Output

    chosen = Output.chosen(output, format, records)
    try:
        verdict = apply_rule(rule, inputs, Reading(**reading), chosen, workers, scheduler)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        return
    raise SystemExit(int(verdict.some_failed))
