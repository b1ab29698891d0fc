"""From examples to an extractor, whatever the format and the method."""

import math
import os
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

from suchas import storage
from suchas.documents import Format, read_text
from suchas.drift.profile import profile_of, shapes_of
from suchas.errors import SuchasError
from suchas.examples.checking import checked
from suchas.examples.model import Example
from suchas.examples.source import at
from suchas.extractor import Extractor, engine_for
from suchas.labels import Labelled, Learned
from suchas.matches import Trace
from suchas.methods import learner_for
from suchas.records.learning import learn_layout
from suchas.report import Report
from suchas.run import Run
from suchas.scoring import compare
from suchas.watching import watched

_SAMPLES_A_BRANCH = 3


def learn(
    examples: Iterable[Example],
    *,
    method: str = "auto",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    progress: bool | None = None,
    **parameters: Any,
) -> Extractor:
    """Learn a rule for each field that the examples label.

    The result depends on `seed`, and not on `workers` (all cores by default) or `executor`. Ctrl-C, or
    `time_limit` in seconds, ends with the best rule so far. `progress` shows a bar; by default, on a
    terminal. Other keywords set a published method's parameters.
    """
    if workers is not None and workers < 1:
        raise SuchasError(f"workers is {workers}. Give 1 or more, or leave it out to use all cores.")
    examples = checked(examples)
    format = examples[0].format
    learner = learner_for(method, format, parameters)
    deadline = math.inf if time_limit is None else time.time() + time_limit
    run = Run(seed, workers or os.cpu_count() or 1, executor, deadline)
    with watched(run, progress):
        learned = learner(_labels_by_field(examples, format), run)
    return _extractor_of(learned, examples, method, run.stopped)


def _labels_by_field(examples: Sequence[Example], format: Format) -> dict[str, list[Labelled[Any]]]:
    labels: dict[str, list[Labelled[Any]]] = {}
    for example in examples:
        with at(example.origin):
            document = _opened(example, format)
        for field in example.labelled_fields:
            labels.setdefault(field, []).append(example.labels(field, document))
    return labels


def _opened(example: Example, format: Format) -> object:
    if format == "text":
        return read_text(example.document)
    from suchas.tree.page import parse_page

    return parse_page(example.document, format)


def _extractor_of(
    learned: dict[str, Learned[Any]], examples: Sequence[Example], method: str, stopped: str | None
) -> Extractor:
    """What is reported and saved is what the finished rules really extract from the examples."""
    format = examples[0].format
    engine = engine_for(format, {name: found.rule for name, found in learned.items()})
    traced = [(example, engine.traces(example.document)) for example in examples]
    evaluation = compare(engine, [(example, [trace.match for trace in traces]) for example, traces in traced])
    of_lines = all(example.is_one_line for example in examples)
    fields = {}
    for name, found in learned.items():
        by_example = [[trace for trace in traces if trace.match.field == name] for _, traces in traced]
        profile = profile_of([[trace.match.value for trace in traces] for traces in by_example], of_lines)
        coverage = _coverage([trace for traces in by_example for trace in traces])
        fields[name] = storage.SavedField(found.rule, evaluation.fields[name], coverage, profile)
    report = Report(
        evaluation.fields,
        evaluation.mistakes,
        evaluation.notes,
        doubts={name: found.doubts for name, found in learned.items() if found.doubts},
        effort={name: found.effort for name, found in learned.items() if found.effort is not None},
        stopped=stopped,
    )
    saved = storage.SavedRule(storage.VERSION, format, method, fields, learn_layout(traced))
    return Extractor(saved, report, {name: found.rivals for name, found in learned.items()})


def _coverage(traces: Sequence[Trace]) -> tuple[storage.Coverage, ...]:
    branches: list[list[str]] = [[] for _ in range(max((trace.branch + 1 for trace in traces), default=0))]
    for trace in traces:
        branches[trace.branch].append(trace.match.value)
    firsts = (tuple(dict.fromkeys(values))[:_SAMPLES_A_BRANCH] for values in branches)
    return tuple(
        storage.Coverage(len(values), shapes_of(samples), samples)
        for values, samples in zip(branches, firsts, strict=True)
    )
