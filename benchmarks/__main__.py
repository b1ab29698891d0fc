"""One command for all tables and plots: `python -m benchmarks DATA`."""

import re
from importlib import import_module
from pathlib import Path

import click

from benchmarks.protocol import Setting

DOCS = Path(__file__).parent.parent / "docs"
# Each is a module whose `tables(setting)` returns the Markdown between its two marks in the page.
SECTIONS = (
    "text",
    "text_rivals",
    "flags",
    "published_regex",
    "pages",
    "automata",
    "throughput",
    "streaming",
    "frames",
    "inputs",
    "drift",
    "suggestions",
    "studio",
)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(SECTIONS), multiple=True, help="Run these sections alone.")
@click.option("--jar", type=click.Path(exists=True, path_type=Path), help="RegexGenerator's console jar.")
@click.option("--peers", type=click.Path(exists=True, path_type=Path), help="A Python that has the scrapers.")
def main(data: Path, only: tuple[str, ...], jar: Path | None, peers: Path | None) -> None:
    """Measure on the tasks in DATA/text and the sites in DATA/web, and update docs/benchmarks.md."""
    setting = Setting(data, DOCS / "images", jar, peers)
    page = DOCS / "benchmarks.md"
    for name in only or SECTIONS:
        tables = import_module(f"benchmarks.{name}").tables(setting)
        click.echo(tables)
        before, _, after = re.split(rf"(?s)(?<=<!-- {name} -->\n)(.*)(?=<!-- /{name} -->)", page.read_text())
        page.write_text(f"{before}{tables}\n{after}")


if __name__ == "__main__":
    main()
