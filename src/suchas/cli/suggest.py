from pathlib import Path
from typing import Any

import click

from suchas.cli.options import reading_options


@click.command("suggest")
@click.argument("examples", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@reading_options
@click.option("-n", "--count", type=click.IntRange(min=1), default=10, show_default=True, help="How many.")
@click.option("--format", type=click.Choice(["table", "jsonl"]), help="By default, a table on a terminal.")
def command(examples: Path, inputs: tuple[str, ...], count: int, format: str | None, **reading: Any) -> None:
    """Say which documents to label next, and why.

    EXAMPLES holds the labels so far, and an INPUT is anything that `suchas extract` reads.
    The exit status is 1 if some documents could not be read.
    """
    from suchas.cli.suggestion_list import list_suggestions
    from suchas.inputs.sources import Reading
    from suchas.outputs.overwrites import protect_inputs

    protect_inputs([examples], inputs)
    raise SystemExit(int(list_suggestions(examples, inputs, Reading(**reading), count, format)))
