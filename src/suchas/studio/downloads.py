"""The rows on screen as a file, and the command that writes the same."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from suchas.inputs.sources import Reading
from suchas.outputs.columns import Rows
from suchas.outputs.output import Output
from suchas.studio.census import Census
from suchas.studio.collection import Collection
from suchas.studio.selection import Selection

DOWNLOADS = ("csv", "xlsx", "jsonl")


def results_file(collection: Collection, census: Census, selection: Selection, format: str) -> bytes:
    found = list(selection.rows(census))
    rows = Rows(
        [collection.numbered[number].source for number, _, _ in found],
        {column: [row[at] for _, _, row in found] for at, column in enumerate(census.columns)},
        {at: row[-1] for at, (_, _, row) in enumerate(found) if row[-1]},
        are_records=True,
    )
    with TemporaryDirectory() as folder:
        output = Output(path := Path(folder, "results"), format, records=True)
        with output.writing(census.columns) as write:
            write(output.encode(rows))
        return path.read_bytes()


def command_for(rule: Path, inputs: Sequence[str], reading: Reading) -> str:
    """It lacks only `-o` and a file's name."""
    words = ["suchas", "extract", str(rule), *inputs]
    for name, value in reading._asdict().items():
        if value:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return shlex.join([*words, "--records"])
