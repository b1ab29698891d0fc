"""One command for all tables: `python -m benchmarks DATA`."""

import re
import time
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.protocol import Setting, section

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
# Each is a module whose `tables(setting)` returns the Markdown between its two marks in the page.
# The longest comes first.
BY_CPU_TIME = (
    *("suggestions", "text", "throughput", "doubts", "pages", "interfaces", "streaming", "published_regex"),
    *("blind", "suites", "automata", "inputs", "frames", "text_rivals", "drift", "flags"),
)
BY_THE_CLOCK = ("workers", "studio")
AT_ONCE = 2


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", type=click.Choice(BY_CPU_TIME + BY_THE_CLOCK), multiple=True, help="Run these alone.")
@click.option("--jar", type=click.Path(exists=True, path_type=Path), help="RegexGenerator's console jar.")
@click.option("--peers", type=click.Path(exists=True, path_type=Path), help="A Python that has the scrapers.")
def main(data: Path, only: tuple[str, ...], jar: Path | None, peers: Path | None) -> None:
    """Measure on the tasks in DATA, and update docs/benchmarks.md as each section ends."""
    setting, failed = Setting(data, jar, peers), []
    for names, at_once in (BY_CPU_TIME, AT_ONCE), (BY_THE_CLOCK, 1):
        with ThreadPoolExecutor(at_once) as pool:
            runs = {pool.submit(_apart, name, setting): name for name in names if name in (only or names)}
            for run in as_completed(runs):
                try:
                    _write(runs[run], run.result())
                except Exception:
                    traceback.print_exc()
                    failed.append(runs[run])
    if failed:
        raise click.ClickException(f"These sections failed, and keep their old tables: {', '.join(failed)}.")


def _apart(name: str, setting: Setting) -> str:
    """In a process of its own, so that neither its memory nor a crash reaches another section."""
    started = time.monotonic()
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        tables = process.submit(section, name, setting).result()
    click.echo(f"{name}, in {time.monotonic() - started:.0f} s:\n\n{tables}\n")
    return tables


def _write(name: str, tables: str) -> None:
    before, _, after = re.split(rf"(?s)(?<=<!-- {name} -->\n)(.*)(?=<!-- /{name} -->)", PAGE.read_text())
    PAGE.write_text(f"{before}{tables}\n{after}")


if __name__ == "__main__":
    main()
