"""`suchas replace`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import click

from suchas.cli.options import encoding_option
from suchas.errors import SuchasError, first_few


@click.command("replace")
@click.argument("rule", metavar="RULE_OR_EXAMPLES", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option(
    "--with",
    "template",
    default="[{field}]",
    show_default=True,
    metavar="TEMPLATE",
    help="What takes a value's place. It may hold {field} and {value}.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A new file, or a folder for several.")
@click.option("--lines", is_flag=True, help="Make each line a document, also in a table.")
@click.option("--column", metavar="NAME", help="The column of a table to replace in.  [default: text]")
@click.option(
    "--input-format",
    type=click.Choice(["document", "csv", "jsonl", "eml", "mbox"]),
    help="What each input is, where its suffix does not say.",
)
@encoding_option
@click.option("--partial", is_flag=True, help="The examples' values are only some of those wanted.")
@click.option("--as-text", is_flag=True, help="Of mail and PDF, write the text that a reader sees, in UTF-8.")
def command(
    rule: Path,
    inputs: tuple[str, ...],
    template: str,
    output: Path | None,
    partial: bool,
    as_text: bool,
    **options: Any,
) -> None:
    """Redact or rewrite the values in text, and keep every other byte.

    \b
    suchas replace rule.json server.log -o clean.log
    suchas replace rule.json letters/ --with '***' -o clean/

    An input is never changed. One that cannot be rewritten safely gets no copy, and the exit status is 1.
    """
    from suchas.batch.pipeline import as_batch_process, or_standard_input, own_files
    from suchas.batch.progress import Progress
    from suchas.cli.rules import given_rule
    from suchas.inputs.sources import Reading
    from suchas.replacement.edits import Replacer
    from suchas.replacement.files import InputError, planned_copies, write_copy

    reading = Reading(**options)
    reading.check()
    named, output = or_standard_input(inputs), None if output == Path("-") else output
    given = given_rule(rule, named, reading, output, partial)
    replacer = Replacer(given.saved, template, reading.lines)
    copies = planned_copies(named, output, rule, own_files(rule), as_text)
    say, failed, untouched = Progress().say, 0, 0
    counts = Counter[str]()
    doubts = defaultdict(list)
    with as_batch_process():
        for copy in copies:
            try:
                left = write_copy(copy, given.reading, replacer, as_text)
            except InputError as error:
                say(f"Not replaced: {error}")
                failed += 1
                continue
            except BrokenPipeError:
                return
            counts.update(replacer.counts)
            untouched += replacer.untouched
            for field, count in replacer.counts.items():
                if not count or field in left:
                    doubt = (
                        "a replaced value also stands where the rule does not take it"
                        if count
                        else "no value"
                    )
                    doubts[f"{field}: {doubt}"].append(copy.file.source)
    if failed == len(copies):
        raise SuchasError("No input could be rewritten.")
    for field, count in counts.items():
        say(f"{field}: {count:,} replaced")
    if untouched:
        say(f"Lines without any value, which stay as they were: {untouched:,}")
    for doubt, sources in doubts.items():
        say(f"Warning: {doubt}, in {first_few(sources)}.")
    if failed:
        say(f"{failed:,} of {len(copies):,} inputs have no copy.")
        raise SystemExit(1)
