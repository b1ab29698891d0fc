"""Options that several commands share."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from suchas.errors import SuchasError
from suchas.io.charsets import codec_of

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=lambda context, option, label: label and codec_of(label),
    help="Such as shift_jis or windows-1250. By default it is detected.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="Worker processes. By default a long run uses up to 8 cores.",
)


def reading_options[Command: Callable[..., Any]](command: Command) -> Command:
    """The fields of `inputs.sources.Reading`."""
    return _with([*_division_options("--input-format"), encoding_option], command)


def documents_options[Command: Callable[..., Any]](command: Command) -> Command:
    """For a command whose `--input-format` is that of the examples."""
    documents = click.option(
        "--documents",
        metavar="INPUT",
        multiple=True,
        help="Unlabelled documents that the rule will meet, as `extract` reads them. Repeat it for more.",
    )
    return _with([documents, *_division_options("--documents-format")], command)


def _division_options(format_option: str) -> list[Any]:
    return [
        click.option("--lines", is_flag=True, help="Make each line a document."),
        click.option(
            "--column",
            metavar="NAME",
            help="A table's column of documents, or a nested key such as post.body.  [default: text]",
        ),
        click.option("--id-column", metavar="NAME", help="A table's column that names each document."),
        click.option(
            format_option,
            type=click.Choice(["document", "csv", "jsonl", "parquet", "xlsx", "warc", "eml", "mbox"]),
            help="What each input is, where its suffix does not say.",
        ),
    ]


class _Assignment(click.ParamType):  # type: ignore[type-arg]
    name = "NAME=VALUE"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, str]:
        name, equals, content = value.partition("=")
        if not (name.strip() and equals):
            self.fail(f'{value!r} needs a name and a value, as in name="some value".', param, ctx)
        return name.strip(), content


type_option = click.option(
    "--type",
    "types",
    type=_Assignment(),
    metavar="FIELD=TYPE",
    multiple=True,
    callback=lambda context, option, pairs: dict(pairs) or None,
    help="Make a field text, a number, date, datetime, url or flag. Repeat it for more.",
)
base_url_option = click.option(
    "--base-url", metavar="URL", help="What addresses are relative to, in documents that come with none."
)


def examples_options[Command: Callable[..., Any]](command: Command) -> Command:
    """How to read the examples: the arguments of `read_all`."""
    options = [
        click.option(
            "--field",
            "values",
            type=_Assignment(),
            multiple=True,
            help="A value wanted from the one document given. Repeat it for more.",
        ),
        click.option("--partial", is_flag=True, help="The values are only some of those wanted."),
        click.option(
            "--input-format",
            metavar="F",
            help="What the files are, where they do not show it: csv, tsv, xlsx, jsonl, marked, prodigy, "
            "doccano, label-studio, brat or regexgenerator. Or what their documents are: text, html or xml.",
        ),
    ]
    return _with(options, command)


def learning_options[Command: Callable[..., Any]](command: Command) -> Command:
    """How to learn: `learning_keywords` makes them the keywords of `learn`."""
    options = [
        type_option,
        click.option(
            "--method", metavar="M", help="auto (default), separate-and-conquer, k-testable or g-testable."
        ),
        click.option(
            "--set",
            "parameters",
            type=_Assignment(),
            multiple=True,
            help="Set a parameter of a published method. Repeat it for more.",
        ),
        click.option(
            "--seed", type=click.IntRange(min=0), default=0, help="The same seed gives the same rule."
        ),
        click.option("--workers", type=click.IntRange(min=1), help="Cores to use.  [default: all]"),
        click.option(
            "--time-limit",
            type=click.FloatRange(min=0),
            metavar="SECONDS",
            help="Stop then, with the best rule so far.",
        ),
        scheduler_option,
    ]
    return _with(options, command)


def learning_keywords(parameters: Sequence[tuple[str, str]], **options: Any) -> dict[str, Any]:
    keywords = {name.replace("-", "_"): value for name, value in parameters}
    for name in keywords.keys() & {*options, "examples", "executor", "progress", "folds"}:
        raise SuchasError(f"{name!r} is no parameter of a method. See --help for the command's own options.")
    return keywords | {name: value for name, value in options.items() if value is not None}


def _with[Command: Callable[..., Any]](options: Sequence[Any], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
