"""The rows on screen as a file, and the command that writes the same."""

import shlex
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from suchas.batch.findings import Findings
from suchas.batch.runner import attempt
from suchas.errors import SuchasError
from suchas.inputs.sources import Reading
from suchas.outputs.columns import Column, Rows
from suchas.outputs.output import Output
from suchas.records.nesting import keys_of
from suchas.studio.census import Census
from suchas.studio.collection import Collection
from suchas.studio.selection import Selection

DOWNLOADS = ("csv", "xlsx", "jsonl")


def results_file(collection: Collection, census: Census, selection: Selection, format: str) -> bytes:
    nests = format == "jsonl" and census.extractor.engine.is_nested
    rows = (_nested_rows if nests else _flat_rows)(collection, census, selection)
    with TemporaryDirectory() as folder:
        output = Output(path := Path(folder, "results"), format, records=True)
        with output.writing(list(rows.cells)) as write:
            write(output.encode(rows))
        return path.read_bytes()


def _flat_rows(collection: Collection, census: Census, selection: Selection) -> Rows:
    found = list(selection.rows(census))
    return Rows(
        [collection.numbered[number].source for number, _, _ in found],
        {column: [row[at] for _, _, row in found] for at, column in enumerate(census.columns)},
        {at: row[-1] for at, (_, _, row) in enumerate(found) if row[-1]},
        are_records=True,
    )


def _nested_rows(collection: Collection, census: Census, selection: Selection) -> Rows:
    """The census does not keep which record a row is of, so each document is read again for that."""
    sources, records, errors, record_errors = [], [], {}, {}
    for at, (number, found) in enumerate(groupby(selection.rows(census), itemgetter(0))):
        entry, result, shown = (
            collection.numbered[number],
            census.results[number],
            {id(each[2]) for each in found},
        )
        numbered = attempt(census.extractor.engine.records, entry.document)
        own: list[dict[str, object]] = []
        if isinstance(numbered, SuchasError):
            errors[at] = result.error or str(numbered)
        else:
            for row, groups in zip(result.rows, numbered or [{}], strict=True):
                if id(row) in shown:
                    if row[-1]:
                        record_errors[at, len(own)] = row[-1]
                    own.append({**groups, **dict(zip(result.fields, row, strict=False))})
        sources.append(entry.source)
        records.append(own)
    findings = Findings(sources, {}, errors, records, record_errors=record_errors).nested(census.fields)
    return findings.rows(list(map(Column, keys_of(census.fields))))


def command_for(rule: Path, inputs: Sequence[str], reading: Reading) -> str:
    """It lacks only `-o` and a file's name."""
    words = ["suchas", "extract", str(rule), *inputs]
    for name, value in reading._asdict().items():
        if value:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return shlex.join([*words, "--records"])
