import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from suchas.cli.options import reading_options


@click.command("studio")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@reading_options
@click.option(
    "-o",
    "--labels",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The examples file to save to and resume from.  [default: INPUT.labels.jsonl]",
)
@click.option(
    "--format", type=click.Choice(["text", "html", "xml", "json"]), help="Read the documents as this."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    inputs: tuple[str, ...], labels: Path | None, format: Any, port: int, no_browser: bool, **reading: Any
) -> None:
    """Label documents in your browser, and watch the rule appear.

    An INPUT is anything that `suchas extract` reads. Labels are saved on every change, as an examples file.
    """
    from suchas.inputs.sources import Reading
    from suchas.studio.server import Studio

    studio = Studio(inputs, Reading(**reading), labels, format, port)
    click.echo(studio.address)
    click.echo(f"The studio is at that address, and saves to {studio.labels}. Ctrl-C stops it.", err=True)
    # Requests would wait for the learner's thread.
    sys.setswitchinterval(0.001)
    with suppress(KeyboardInterrupt):
        studio.run(open_browser=not no_browser)
