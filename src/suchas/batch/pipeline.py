"""One whole run of `suchas extract` or `suchas check`, from the inputs to the closing summary."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from suchas.batch.cluster import cluster_executor
from suchas.batch.compiling import Compiling
from suchas.batch.job import Job, Outcome
from suchas.batch.progress import Progress
from suchas.batch.runner import run_batches
from suchas.drift import Tally, review
from suchas.errors import SuchasError
from suchas.inputs.paths import STANDARD_INPUT
from suchas.inputs.sources import Reading, read_batches
from suchas.outputs.columns import columns_kept
from suchas.outputs.kept import kept_columns
from suchas.outputs.output import Output, Write
from suchas.outputs.overwrites import protect_inputs, status_of
from suchas.records.slices import SlicingEngine
from suchas.rule_file import SavedRule

_LINES_OF_A_LOG = 10
_UNCONVERTED_NAMED = 20


class Totals(NamedTuple):
    documents: int = 0
    failed: int = 0
    tally: Tally = Tally()
    unconverted: int = 0
    unit: str = "document"


class Verdict(NamedTuple):
    some_failed: bool
    drifted: bool


def apply_rule(
    saved: SavedRule[Any],
    rule: Path,
    inputs: Sequence[str],
    reading: Reading,
    output: Output | None,
    workers: int | None = None,
    scheduler: str | None = None,
    base_url: str | None = None,
    is_new: bool = False,
) -> Verdict:
    """Write the rows to `output`, if there is one, and the failures and the summary to standard error.

    `rule` is the file that `saved` was read from, or was just learned from if it `is_new`.
    """
    inputs = or_standard_input(inputs)
    ours, kept = own_files(rule, output.path if output else None), None
    if output and reading.keep_columns and output.format != "jsonl":
        from suchas.inputs.pipes import pipes_among

        reading = reading._replace(pipes=reading.pipes or pipes_among(inputs))
        kept = columns_kept(kept_columns(inputs, reading, ours), saved.fields)
    typed = saved.typed(base_url)
    nests = bool(output and output.records and output.format == "jsonl" and typed.engine.is_nested)
    job = Job(typed, output.records, output.encode, kept, nests) if output else Job(typed)
    if output:
        names = [column.name for column in job.columns]
        protect_inputs([rule], inputs, output.path, partial(output.wrote, names))
    # A row for a whole document needs all of it at once.
    may_cut = not output or output.records
    if may_cut and isinstance(typed.engine, SlicingEngine) and not typed.flags:
        from suchas.inputs.large import Slicer

        reading = reading._replace(slicer=Slicer(typed.engine))
    of_lines = all(profile.of_lines for profile in map(saved.profiles.__getitem__, typed.engine.fields))
    by_line = of_lines and not reading.input_format
    # A flag is of a whole document.
    if typed.engine.is_of_rows and not nests and (by_line or not typed.flags):
        from suchas.inputs.passages import Cutter

        reading = reading._replace(cutter=Cutter(typed.engine.rule, of_lines, by_line, may_cut))
    reading = reading._replace(is_of_json=typed.format.name == "json")
    batches = read_batches(inputs, reading, ours)
    if STANDARD_INPUT in inputs:
        # Workers would hold back rows that a live pipe's reader is waiting for.
        workers = workers or 1
    with ExitStack() as stack:
        stack.enter_context(as_batch_process())
        executor = stack.enter_context(cluster_executor(scheduler))
        write = stack.enter_context(output.writing(job.columns)) if output else None
        size = sum(status.st_size for each in inputs if (status := status_of(Path(each))))
        compiling = Compiling(job, output and output.format, size)
        outcomes = stack.enter_context(closing(run_batches(compiling, batches, workers, executor)))
        shares_screen = bool(output and not output.path and sys.stdout.isatty())
        totals = _collect(outcomes, write, shares_screen)
        if totals.failed == totals.documents and (totals.failed or output is None):
            raise SuchasError("No document could be read." if totals.failed else "There is nothing to check.")
    verdict = _conclude(saved, totals, is_new)
    if output and not (reading.lines or output.records) and _looks_like_logs(saved, totals.tally):
        Progress().say("The examples were single lines. For a row from each line of a file, add --lines.")
    return verdict


def or_standard_input(inputs: Sequence[str]) -> Sequence[str]:
    if not inputs and sys.stdin.isatty():
        raise SuchasError("Name the files or folders to read, or pipe a document in.")
    return inputs or [STANDARD_INPUT]


def own_files(*paths: Path | None) -> list[os.stat_result]:
    """The rule and the output, which a folder or a glob must not offer as documents."""
    files = *paths, sys.stdout, sys.stderr
    return [status for file in files if file and (status := status_of(file))]


@contextmanager
def as_batch_process() -> Iterator[None]:
    """Memory is managed for large batches, and `kill` unwinds like Ctrl-C, so that it leaves no draft."""
    # Once glibc has freed a block this large, it keeps smaller ones for reuse and does not map each anew.
    bytes(2**24)
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, previous)
        yield


def _collect(outcomes: Iterable[Outcome], write: Write | None, shares_screen: bool) -> Totals:
    documents, failed, tally, unconverted, unit = Totals()
    progress = Progress()
    try:
        for outcome in outcomes:
            if shares_screen:
                progress.clear()
            if write and outcome.output is not None:
                write(outcome.output)
            for failure in outcome.failures:
                progress.say(f"Not read: {failure}")
            for cause in outcome.unconverted[: max(_UNCONVERTED_NAMED - unconverted, 0)]:
                progress.say(f"Not converted: {cause}")
            unconverted += len(outcome.unconverted)
            documents += outcome.documents
            failed += len(outcome.failures)
            tally += outcome.tally
            unit = unit if outcome.unit == "document" else outcome.unit
            progress.show(documents)
    finally:
        progress.clear()
    return Totals(documents, failed, tally, unconverted, unit)


def _looks_like_logs(saved: SavedRule[Any], tally: Tally) -> bool:
    """Whether the documents hold far more values than the single lines that the rule was learned from."""
    return any(
        tally[name].values > _LINES_OF_A_LOG * field.profile.values_a_document[1] * tally[name].present
        for name, field in saved.fields.items()
        if field.profile.of_lines
    )


def _conclude(saved: SavedRule[Any], totals: Totals, is_new: bool) -> Verdict:
    found = review(
        saved.profiles, totals.tally, lines=totals.unit != "document", unit=totals.unit, is_new=is_new
    )
    messages = [*found.summary, *(f"Warning: {warning}" for warning in found.warnings)]
    if totals.failed:
        messages.append(f"{totals.failed:,} of {totals.documents:,} documents could not be read.")
    if totals.unconverted:
        messages.append(
            f"Rows with a value that would not convert: {totals.unconverted:,}. `error` quotes each."
        )
    for message in messages:
        Progress().say(message)
    return Verdict(bool(totals.failed or totals.unconverted), bool(found.warnings))
