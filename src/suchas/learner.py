"""From examples to an extractor, whatever the format and the method."""

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import msgspec

from suchas import rule_file
from suchas.comparison import Score
from suchas.datatypes.engine import TypedEngine
from suchas.datatypes.flags import ANSWERS, Flag
from suchas.datatypes.settlement import learn_flags, settled_types, signed_notations
from suchas.datatypes.signs import with_signs
from suchas.doubts.first_rows import learned_as_meant
from suchas.doubts.review import review_of
from suchas.drift.profile import profile_of, shapes_of
from suchas.errors import SuchasError
from suchas.evaluation import evaluation_of
from suchas.examples.checks import named
from suchas.examples.example import Example
from suchas.examples.resolution import training_set
from suchas.examples.unlabelled import sample_of
from suchas.excerpts import learned_on_excerpts
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.io.documents import Document
from suchas.matches import Trace
from suchas.mending import solved
from suchas.methods import learner_for
from suchas.regex.rule import RegexRule
from suchas.report import Doubt, Report
from suchas.run import Run, watched
from suchas.spellings import cuts_of
from suchas.start import Start, StartingRule, flags_kept, starting_rule, types_of
from suchas.text.engine import TextRegion
from suchas.text.rows.learn.openings import solved_on_openings
from suchas.training import Learned, Solution, TrainingSet, Unlabelled

_SAMPLES_A_BRANCH = 3


def learn(
    examples: Iterable[Example],
    *,
    documents: Iterable[Document | Unlabelled] | None = None,
    start: Start | None = None,
    types: Mapping[str, str] | None = None,
    method: str = "auto",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    progress: bool | None = None,
    **parameters: Any,
) -> Extractor:
    """Learn a rule for each field that the examples label.

    `documents` are unlabelled ones that the rule will meet, of which a bounded sample is read.
    `start` is the last extractor, or {field: regex}: what fits the examples stays, and the rest is mended.
    `types` makes fields a `number`, `date`, `datetime`, `url` or `flag`, or keeps them `text`.
    The result depends on `seed`, and not on `workers` (all cores by default) or `executor`. Ctrl-C, or
    `time_limit` in seconds, ends with the best rule so far. `progress` shows a bar; by default, on a
    terminal. Other keywords set a published method's parameters.
    """
    examples, sample = named(examples), sample_of(documents)

    def resolved(examples: Sequence[Example]) -> TrainingSet[Any]:
        return replace(training_set(examples, types, types_of(start)), documents=sample)

    def learned(training: TrainingSet[Any]) -> Extractor:
        return learn_from(
            training,
            start=start,
            method=method,
            seed=seed,
            workers=workers,
            executor=executor,
            time_limit=time_limit,
            progress=progress,
            **parameters,
        )

    if method != "auto":
        return learned(resolved(examples))
    return learned_on_excerpts(examples, lambda some: learned_as_meant(resolved(some), learned))


def learn_from(
    training: TrainingSet[Any],
    *,
    start: Start | None = None,
    on_rule: Callable[[Extractor], None] = lambda _: None,
    method: str = "auto",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    progress: bool | None = None,
    **parameters: Any,
) -> Extractor:
    """`learn`, for examples that are resolved already. `on_rule` gets the rule ahead of its doubts."""
    if workers is not None and workers < 1:
        raise SuchasError(f"workers is {workers}. Give 1 or more, or leave it out to use all cores.")
    learner = learner_for(method, FORMATS[training.format], parameters)
    deadline = math.inf if time_limit is None else time.time() + time_limit
    run = Run(seed, workers or os.cpu_count() or 1, executor, deadline)
    starting = starting_rule(start, training)
    training = replace(training, start=starting.rule)
    with watched(run, progress):
        flags = learn_flags(training) | flags_kept(starting, training)
        solution, training = solved_on_openings(training, lambda some: solved(some, learner, run))
        extractor = _extractor_of(solution, flags, training, starting, method)
        on_rule(extractor)
        is_quick = method == "auto" and not run.stopped
        doubts, findings = review_of(
            extractor, training, (lambda each: learner(each, run)) if is_quick else None
        )
    by_field = {field: list(own) for field, own in extractor.report.doubts.items()}
    for field in (field for field in starting.fields if field not in extractor.fields):
        doubts.append(
            Doubt("The start's rows had to change, and no example labels this field. Label it.", field)
        )
    for doubt in doubts:
        by_field.setdefault(doubt.field, []).append(doubt)
    extractor.report = msgspec.structs.replace(
        extractor.report,
        doubts={field: tuple(own) for field, own in by_field.items()},
        findings=findings,
        stopped=run.stopped,
    )
    return extractor


def _extractor_of(
    solution: Solution,
    flags: Mapping[str, Learned[Any]],
    training: TrainingSet[Any],
    starting: StartingRule,
    method: str,
) -> Extractor:
    """What is reported and saved is what the finished rule really extracts from the examples."""
    blanks = signed_notations(training, solution.rule)
    engine = FORMATS[training.format].engine(with_signs(solution.rule, blanks), training.labels)
    traced = [(example, engine.traces_in_rows(example.index.region)) for example in training.examples]
    types, unsettled = settled_types(training, engine, blanks)
    types |= {name: Flag(found.rule) for name, found in flags.items()}
    unlabelled = engine.fields - training.labels.keys()
    types |= {name: type for name, type in starting.types.items() if name in unlabelled}
    ordered = dict.fromkeys([*starting.fields, *training.types, *training.labels])
    columns = [name for name in ordered if name in engine.fields or name in flags]
    typed = TypedEngine(engine, FORMATS[training.format], columns, types)
    evaluation = evaluation_of(typed, traced)
    of_lines = all(example.is_one_line for example in training.examples)
    fields = {}
    for name in typed.fields:
        if name in flags:
            fields[name] = _of_a_flag(flags[name].rule, training, evaluation.fields[name])
            continue
        by_example = [[trace for trace in traces if trace.match.field == name] for _, traces in traced]
        profile = profile_of([[trace.match.value for trace in traces] for traces in by_example], of_lines)
        if FORMATS[training.format] is TEXT:
            cuts = {
                cut
                for (example, _), traces in zip(traced, by_example, strict=True)
                for match, *_ in traces
                for cut in cuts_of(example.index.shown, (match.start or 0, match.end or 0))
            }
            profile = msgspec.structs.replace(profile, cuts=tuple(sorted(cuts)))
        coverage = _coverage([trace for traces in by_example for trace in traces])
        fields[name] = rule_file.Statistics(evaluation.fields[name], coverage, profile)
    learned = {**solution.fields, **flags}
    doubts = {
        name: tuple(
            Doubt(text, name)
            for text in (*(learned[name].doubts if name in learned else ()), *unsettled.get(name, ()))
        )
        for name in fields
    }
    report = Report(
        evaluation.fields,
        evaluation.mistakes,
        evaluation.notes,
        evaluation.rows,
        doubts={name: found for name, found in doubts.items() if found},
        effort={name: found.effort for name, found in learned.items() if found.effort is not None},
    )
    saved = rule_file.SavedRule(rule_file.VERSION, training.format, method, solution.rule, fields, types)
    return Extractor(saved, report, solution.options())


def _of_a_flag(rule: RegexRule, training: TrainingSet[Any], fit: Score) -> rule_file.Statistics:
    traces = [TextRegion(example.index.shown).traces({"": rule})[:1] for example in training.examples]
    profile = profile_of([[ANSWERS[bool(found)]] for found in traces])
    return rule_file.Statistics(fit, _coverage([trace for found in traces for trace in found]), profile)


def _coverage(traces: Sequence[Trace]) -> tuple[rule_file.Coverage, ...]:
    branches: list[list[str]] = [[] for _ in range(max((trace.branch + 1 for trace in traces), default=0))]
    for trace in traces:
        branches[trace.branch].append(trace.match.value)
    firsts = (tuple(dict.fromkeys(values))[:_SAMPLES_A_BRANCH] for values in branches)
    return tuple(
        rule_file.Coverage(len(values), shapes_of(samples), samples)
        for values, samples in zip(branches, firsts, strict=True)
    )
