"""The command line's inputs as the unlabelled documents of learning."""

import os
from collections.abc import Sequence
from pathlib import Path

from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.inputs.logs import are_logs
from suchas.inputs.pipes import pipes_among
from suchas.inputs.sample import sample_inputs
from suchas.inputs.sources import Reading
from suchas.training import Unlabelled


def only_document(inputs: Sequence[str], reading: Reading) -> Path | None:
    """Where there is just one, a table of examples need not name it."""
    [path, *others] = map(Path, inputs or [""])
    return path if not others and path.is_file() and reading.kind_of(path) == "document" else None


def unlabelled_in(
    inputs: Sequence[str], reading: Reading, examples: Sequence[Example], own_files: Sequence[os.stat_result]
) -> tuple[list[Unlabelled], Reading]:
    """A sample, and the way to read the inputs after it: line by line, if they are logs of such lines."""
    reading = reading._replace(
        pipes=pipes_among(inputs), is_of_json=any(each.format == "json" for each in examples)
    )
    lines = [example.document for example in examples if isinstance(example.document, str)]
    are_lines = len(lines) == len(examples) and not any("\n" in line.strip() for line in lines)
    if are_lines and not reading.lines and all(example.format == "text" for example in examples):
        reading = reading._replace(lines=are_logs(inputs, reading, own_files, lines))
    sample = []
    for source, document in sample_inputs(inputs, reading, own_files):
        if not isinstance(document, SuchasError):
            sample.append(Unlabelled(source, document))
        elif not reading.pipes:
            raise SuchasError(f"No document could be read. {source}: {document}")
    return sample, reading
