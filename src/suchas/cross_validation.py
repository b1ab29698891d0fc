"""An honest estimate from the examples alone: each is scored by a rule that was learned without it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from suchas.beginnings import may_be_partial
from suchas.comparison import Mistake, Score
from suchas.datatypes.engine import TypedEngine
from suchas.doubts.first_rows import learned_as_meant
from suchas.errors import SuchasError
from suchas.evaluation import evaluation_of, traced
from suchas.examples.example import Example
from suchas.examples.resolution import training_set
from suchas.examples.unlabelled import sample_of
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.io.documents import read_content
from suchas.learner import learn_from
from suchas.records.rule import RecordRule
from suchas.report import Evaluation
from suchas.training import ResolvedExample, TrainingSet


def cross_validate(examples: Iterable[Example], *, folds: int = 5, **options: Any) -> Evaluation:
    """Deal the documents into `folds`, and score each by what the others teach. `options` go to `learn`."""
    everything = replace(
        training_set(examples, options.pop("types", None)),
        documents=sample_of(options.pop("documents", None)),
    )
    numbers, notes = _folds(everything.examples, folds), []
    if options.get("method", "auto") == "auto" and may_be_partial(everything):
        _, meant = learned_as_meant(everything, lambda training: _extractor(training, options))
        if meant is not everything:
            everything, notes = (
                meant,
                ["The typed rows are taken as partial, so further rows are no mistakes."],
            )
    dealt = list(zip(everything.examples, numbers, strict=True))
    count = max(fold for _, fold in dealt) + 1
    scores = dict.fromkeys(everything.types, Score())
    mistakes: list[Mistake] = []
    for fold in range(count):
        engine = _learned(replace(everything, examples=[each for each, own in dealt if own != fold]), options)
        evaluation = evaluation_of(
            engine, traced(engine.engine, (each for each, own in dealt if own == fold))
        )
        for field, score in evaluation.fields.items():
            scores[field] += score
        mistakes += evaluation.mistakes
    note = f"Cross-validated in {count} folds: each example is scored by a rule that never saw it."
    return Evaluation(scores, tuple(mistakes), (note, *notes))


def _folds(examples: Sequence[ResolvedExample[Any]], folds: int) -> list[int]:
    """Copies of one document share a fold, or the rule would have seen what it is scored on."""
    numbers: dict[str | bytes, int] = {}
    documents = [numbers.setdefault(read_content(example.given), len(numbers)) for example in examples]
    if min(len(numbers), folds) < 2:
        raise SuchasError(
            "Cross-validation needs two folds or more, and as many documents. Label another one."
        )
    return [document % folds for document in documents]


def _learned(training: TrainingSet[Any], options: dict[str, Any]) -> TypedEngine:
    has_values = any(labelled.wanted for labels in training.labels.values() for labelled in labels)
    if not (has_values or any(example.flags for example in training.examples)):
        return TypedEngine(FORMATS[training.format].engine(RecordRule()), FORMATS[training.format], (), {})
    return _extractor(training, options).typed


def _extractor(training: TrainingSet[Any], options: dict[str, Any]) -> Extractor:
    extractor = learn_from(training, **options)
    if extractor.report.stopped == "Ctrl-C":
        raise KeyboardInterrupt
    return extractor
