"""The separate-and-conquer strategy (section 3.2): independent jobs, of which the best is kept."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from suchas.cover import cover
from suchas.papers.separate_and_conquer.annotating import AnnotatedCorpus, training_half
from suchas.papers.separate_and_conquer.search import Parameters, Search
from suchas.records.learner import in_one_region
from suchas.regex.ast import Node
from suchas.regex.parser import parse
from suchas.regex.rule import RegexRule
from suchas.run import Run
from suchas.training import Learned, Solution, TrainingSet

__all__ = ["Parameters", "learn"]

_RIVALS = 4
_NOTHING_PRECISE = (
    "No pattern was found that takes some of the values and nothing else. This method can't look at "
    "the text around a value; the method 'auto' can."
)


class _Job(NamedTuple):
    training: AnnotatedCorpus
    parameters: Parameters
    number: int


class _Outcome(NamedTuple):
    rule: RegexRule
    effort: int


def learn(training: TrainingSet[str], run: Run, parameters: Parameters) -> Solution:
    labels = training.labels
    everything = {field: AnnotatedCorpus(field, examples) for field, examples in labels.items()}
    halves = [AnnotatedCorpus(field, training_half(labels[field], Random(run.seed))) for field in labels]
    # Fields take turns, so that an early stop leaves each with its share of the jobs.
    jobs = [_Job(half, parameters, number) for number in range(parameters.jobs) for half in halves]
    outcomes = run.map("Evolving patterns", _do_job, jobs)
    learned = {
        field: _best_of(outcomes[turn :: len(labels)], annotated)
        for turn, (field, annotated) in enumerate(everything.items())
    }
    return in_one_region(training, learned)


def _do_job(job: _Job, run: Run) -> _Outcome:
    """Steps 1 to 4. A field's first search always starts, so that even the earliest stop has a rule."""
    training, random = job.training, Random(f"{run.seed} {job.number}")
    efforts: list[int] = []

    def conquer(unsolved: int) -> tuple[Node, int] | None:
        if run.should_stop() and (job.number or efforts):
            return None
        desired = [span for bit, span in enumerate(training.desired) if unsolved >> bit & 1]
        best = Search(training, desired, job.parameters, random).finish(run)
        efforts.append(best.effort)
        if best.precision < 1:
            return None
        pattern = parse(best.regex)
        extracted = training.extractions(RegexRule.of([pattern]))
        return pattern, sum(1 << bit for bit, span in enumerate(training.desired) if span in extracted)

    # In the order found, no pattern takes the start of a slice that another was learned for.
    patterns = cover((1 << len(training.desired)) - 1, conquer)
    return _Outcome(RegexRule.of(patterns), sum(efforts))


def _best_of(outcomes: Sequence[_Outcome], examples: AnnotatedCorpus) -> Learned[RegexRule]:
    """By F-measure on training and validation examples together, and then by shortness."""
    rules = dict.fromkeys(outcome.rule for outcome in outcomes if outcome.rule.patterns)
    ranked = sorted(rules, key=lambda rule: (-examples.f_measure(rule), sum(map(len, rule.patterns))))
    effort = sum(outcome.effort for outcome in outcomes)
    if not ranked:
        doubt = _NOTHING_PRECISE if examples.desired else "No example has a value to learn from."
        return Learned(RegexRule(()), doubts=(doubt,), effort=effort)
    return Learned(ranked[0], tuple(ranked[1 : 1 + _RIVALS]), effort=effort)
