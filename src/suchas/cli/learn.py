"""`suchas learn`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from suchas.cli.options import (
    documents_options,
    encoding_option,
    examples_options,
    learning_keywords,
    learning_options,
)
from suchas.errors import SuchasError

if TYPE_CHECKING:
    from suchas.extractor import Extractor


@click.command("learn")
@click.argument("paths", metavar="EXAMPLES...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Save the rule here.")
@click.option(
    "--start",
    "starts",
    metavar="RULE|FIELD=REGEX",
    multiple=True,
    help="A rule file or a regex to start from: kept if it fits, and else mended. Repeat it for more.",
)
@examples_options
@documents_options
@encoding_option
@learning_options
def command(
    paths: tuple[Path, ...],
    output: Path | None,
    starts: tuple[str, ...],
    values: tuple[tuple[str, str], ...],
    partial: bool,
    input_format: str | None,
    documents: tuple[str, ...],
    lines: bool,
    column: str | None,
    id_column: str | None,
    documents_format: str | None,
    encoding: str | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Learn a rule from examples.

    \b
    suchas learn examples.csv -o rule.json
    suchas learn examples.csv --documents server.log -o rule.json
    suchas learn examples.csv --start rule.json -o rule.json
    suchas learn page.html --field title="Ridge trail" -o rule.json

    Ctrl-C shows the best rule so far, and saves it only if that replaces no file.
    """
    from suchas.batch.cluster import cluster_executor
    from suchas.cli.example_files import protect_examples
    from suchas.cli.unlabelled import only_document, unlabelled_in
    from suchas.display.safe import for_terminal
    from suchas.display.terminal import print_evaluation, print_rules
    from suchas.examples.readers import read_all
    from suchas.inputs.sources import Reading
    from suchas.learner import learn

    reading = Reading(lines, column, id_column, documents_format, encoding)
    examples = read_all(
        paths,
        input_format,
        partial=partial,
        values=values,
        encoding=encoding,
        document=only_document(documents, reading),
    )
    start = list(map(_start_of, starts))
    protect_examples(paths, examples, inputs=documents)
    if output:
        # Before learning, which may be long.
        protect_examples(paths, examples, output, documents)
        if not output.parent.is_dir():
            raise SuchasError(f"Cannot write {output}: there is no folder {output.parent}. Make it first.")
    if documents:
        from suchas.batch.pipeline import own_files

        options["documents"], _ = unlabelled_in(documents, reading, examples, own_files(*paths, output))
    elif lines or column or id_column or documents_format:
        raise SuchasError(
            "--lines, --column, --id-column and --documents-format say how to read --documents."
        )
    with cluster_executor(scheduler) as executor:
        extractor = learn(examples, start=start, executor=executor, **learning_keywords(**options))
    interrupted = extractor.report.stopped == "Ctrl-C"
    if output is None:
        outcome = "Add -o rule.json to save the rule."
    elif interrupted and output.exists():
        outcome = f"This rule is unfinished, so {output} is left as it was."
    else:
        extractor.save(output)
        outcome = f"Saved {output}."
    print_rules(extractor.outline)
    print_evaluation(extractor.report.summary())
    click.echo(for_terminal(outcome), err=True)
    if interrupted:
        raise KeyboardInterrupt


def _start_of(given: str) -> Extractor | dict[str, str]:
    from suchas.extractor import load

    field, equals, regex = given.partition("=")
    # Unlike `Path.is_file`, this takes a regex that is too long for a file's name.
    if equals and field.strip() and not os.path.isfile(given):  # noqa: PTH113
        return {field.strip(): regex}
    return load(Path(given))
