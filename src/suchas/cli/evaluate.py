"""`suchas evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from suchas.cli.options import encoding_option, examples_options, learning_keywords, learning_options

if TYPE_CHECKING:
    from suchas.examples.example import Example
    from suchas.extractor import Extractor


@click.command("evaluate")
@click.argument("paths", metavar="RULE EXAMPLES...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--format", type=click.Choice(["table", "json"]), default="table", help="JSON has every mistake."
)
@click.option(
    "--mistakes", type=click.IntRange(min=0), default=20, show_default=True, help="How many to show."
)
@examples_options
@encoding_option
@click.option(
    "--cross-validate",
    is_flag=True,
    help="Score each example by a rule learned from the others. RULE is optional, and gives the method and "
    "types. The options below apply to this.",
)
@click.option("--folds", type=click.IntRange(min=2), default=5, show_default=True)
@learning_options
def command(
    paths: tuple[Path, ...],
    format: str,
    mistakes: int,
    values: tuple[tuple[str, str], ...],
    partial: bool,
    input_format: str | None,
    encoding: str | None,
    cross_validate: bool,
    **options: Any,
) -> None:
    """Score a rule on labelled documents, and show its mistakes.

    \b
    suchas evaluate rule.json more-examples.csv
    suchas evaluate --cross-validate examples.csv
    """
    import json

    from suchas.batch.cluster import cluster_executor
    from suchas.cli.example_files import is_rule, protect_examples
    from suchas.cross_validation import cross_validate as cross_validated
    from suchas.display.terminal import print_evaluation
    from suchas.evaluation import evaluate
    from suchas.examples.readers import read_all
    from suchas.extractor import load

    has_rule = not cross_validate or is_rule(paths[0])
    if has_rule and len(paths) < 2:
        raise click.UsageError("Give a rule and then examples, or examples with --cross-validate.")
    extractor = load(paths[0]) if has_rule else None
    examples = read_all(paths[has_rule:], input_format, partial=partial, values=values, encoding=encoding)
    protect_examples(paths, examples)
    if extractor and not cross_validate:
        evaluation = evaluate(extractor, examples)
    else:
        options["method"] = options["method"] or (extractor and extractor.saved.method)
        options["types"] = options["types"] or _types_of(extractor, examples)
        with cluster_executor(options.pop("scheduler")) as executor:
            evaluation = cross_validated(examples, executor=executor, **learning_keywords(**options))
    if format == "json":
        click.echo(json.dumps(evaluation.as_dict(), indent=2))
    else:
        print_evaluation(evaluation.summary(), mistakes)


def _types_of(extractor: Extractor | None, examples: Sequence[Example]) -> dict[str, str]:
    types = extractor.types if extractor else {}
    return {field: types[field] for example in examples for field in example.fields if field in types}
