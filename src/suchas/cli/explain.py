"""`suchas explain`."""

from pathlib import Path

import click


@click.command("explain")
@click.argument("rule", type=click.Path(path_type=Path))
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(rule: Path, form: str) -> None:
    """Say what RULE does, in plain words.

    Each alternative is shown piece by piece, with the examples that it covers.
    """
    import msgspec

    from suchas.extractor import load
    from suchas.outputs.overwrites import protect_inputs

    protect_inputs([rule])
    explanation = load(rule).explain()
    click.echo(msgspec.json.format(msgspec.json.encode(explanation)) if form == "json" else explanation)
