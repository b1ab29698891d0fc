"""`suchas check`."""

from pathlib import Path
from typing import Any

import click

from suchas.cli.options import reading_options, scheduler_option, workers_option


@click.command("check")
@click.argument("rule", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@reading_options
@workers_option
@scheduler_option
def command(
    rule: Path, inputs: tuple[str, ...], workers: int | None, scheduler: str | None, **reading: Any
) -> None:
    """Say whether a rule still fits these documents.

    It takes the inputs that `extract` takes. The exit status is 0 if the rule fits, and 1 if a field no
    longer looks as it did in the examples or some documents could not be read.
    """
    from suchas import rule_file
    from suchas.batch.pipeline import apply_rule
    from suchas.inputs.sources import Reading

    verdict = apply_rule(rule_file.read(rule), rule, inputs, Reading(**reading), None, workers, scheduler)
    if verdict.drifted or verdict.some_failed:
        raise SystemExit(1)
    click.echo("The rule fits.", err=True)
