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
@click.option(
    "--row", is_flag=True, help="Print one regex for a whole row, with a named group for each field."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(rule: Path, target: str, field: str | None, row: bool, form: str) -> None:
    """Print RULE for another engine.

    It extracts exactly the same there, or is refused with the reason. Notes on its use go to standard error.
    """
    import msgspec

    from suchas.exporting import export_fields, export_row, listing, notes
    from suchas.extractor import load
    from suchas.outputs.overwrites import protect_inputs

    protect_inputs([rule])
    if row and field is not None:
        raise click.UsageError("--row exports all fields at once, so it takes no --field.")
    saved = load(rule).saved
    exports = {"row": export_row(saved, target)} if row else export_fields(saved, target, field)
    if form == "json":
        click.echo(msgspec.json.format(msgspec.json.encode(exports)))
        return
    click.echo(listing(exports))
    for note in notes(exports):
        click.echo(note, err=True)
