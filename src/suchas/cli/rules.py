"""A command's RULE, which is a rule file, or an examples file to learn one from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from suchas import rule_file
from suchas.errors import SuchasError
from suchas.inputs.sources import Reading
from suchas.io.documents import opening_of


class GivenRule(NamedTuple):
    """It `is_new` if it was learned from examples, and `has_records` if they gave a document several rows."""

    saved: rule_file.SavedRule[Any]
    reading: Reading
    has_records: bool = False
    is_new: bool = False


def given_rule(
    path: Path,
    inputs: Sequence[str],
    reading: Reading,
    output: Path | None,
    partial: bool = False,
    types: Mapping[str, str] | None = None,
) -> GivenRule:
    try:
        saved = rule_file.read(path)
    except SuchasError as error:
        if not (path.is_dir() or path.is_file()) or (path.is_file() and '"suchas":' in opening_of(path)):
            raise
        as_a_rule = error
    else:
        if types:
            raise SuchasError(f"{path} is a rule, whose types are settled. Give --type with its examples.")
        return GivenRule(saved, reading)
    from suchas.cli.unlabelled import only_document, unlabelled_in
    from suchas.examples.readers import read_examples

    try:
        examples = read_examples(
            path, partial=partial, encoding=reading.encoding, document=only_document(inputs, reading)
        )
    except SuchasError as error:
        if path.suffix.lower() != ".json":
            raise
        raise SuchasError(f"{as_a_rule}\nNor can it be read as examples: {error}") from error
    from suchas.batch.pipeline import own_files
    from suchas.cli.example_files import protect_examples
    from suchas.display.terminal import print_beside_rows
    from suchas.learner import learn

    protect_examples([path], examples, output)
    documents, reading = unlabelled_in(inputs, reading, examples, own_files(path, output))
    extractor = learn(examples, documents=documents, types=types)
    print_beside_rows(extractor.outline, extractor.report.summary())
    if extractor.report.stopped:
        raise KeyboardInterrupt
    return GivenRule(
        extractor.saved, reading, any(len(example.records) > 1 for example in examples), is_new=True
    )
