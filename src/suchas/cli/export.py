"""`suchas export`."""

from pathlib import Path

import click


@click.command("export")
@click.argument("rule", type=click.Path(path_type=Path))
@click.option(
    "--to",
    "target",
    required=True,
    metavar="TARGET",
    help="For text: python, pcre, java, javascript, dotnet, re2 or rust. For HTML and XML: xpath or css. "
    "For JSON: jq.",
)
@click.option("--field", metavar="NAME", help="Print this field's rule alone, with no name before it.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(rule: Path, target: str, field: str | None, form: str) -> None:
    """Print RULE for another engine.

    It extracts exactly the same there, or is refused with the reason. Notes on its use go to standard error.
    """
    import msgspec

    from suchas.exporting import export_fields, listing, notes
    from suchas.extractor import load
    from suchas.outputs.overwrites import protect_inputs

    protect_inputs([rule])
    exports = export_fields(load(rule).saved, target, field)
    if form == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(exports)))
        return
    click.echo(listing(exports))
    for note in notes(exports):
        click.echo(note, err=True)
