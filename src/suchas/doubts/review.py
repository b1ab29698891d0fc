"""The last step of learning: the rule on the unlabelled documents, and every doubt about it."""

from collections.abc import Callable, Iterator
from typing import Any

from suchas.doubts.copies import several_places
from suchas.doubts.misfits import poor_fit, untyped_cells
from suchas.doubts.sample import Sample
from suchas.doubts.survey import Survey
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.io.documents import size_of
from suchas.regex.rule import RegexRule
from suchas.report import Doubt
from suchas.training import Solution, TrainingSet, Unlabelled

_MOST_PARTIAL = 3
_LONGEST_INSPECTED = 400_000


def review_of(
    extractor: Extractor, training: TrainingSet[Any], learn: Callable[[TrainingSet[Any]], Solution] | None
) -> tuple[list[Doubt], tuple[str, ...]]:
    """The doubts and the findings. Without `learn`, no doubt is looked for that takes learning again."""
    sample = Sample(extractor, training.documents)
    partial = [Unlabelled(each.origin, each.given) for each in training.examples if each.is_partial]
    doubts = [
        *poor_fit(extractor),
        *_cautions(extractor),
        *(untyped_cells(training, learn) if learn else ()),
        *several_places(
            extractor, training.examples, [*sample.documents, *(partial if sample.documents else ())]
        ),
    ]
    if extractor.engine.fields and (sample.documents or partial):
        doubts += survey_of(extractor, training, sample, partial).doubts()
    return doubts, tuple(sample.findings())


def survey_of(
    extractor: Extractor, training: TrainingSet[Any], sample: Sample, partial: list[Unlabelled]
) -> Survey:
    """The rest of a partly labelled document is unlabelled too."""
    survey = Survey(extractor, training.examples)
    for number, stands_for in sample.varied():
        source, document = sample.documents[number]
        excerpt = size_of(document) > _LONGEST_INSPECTED and FORMATS[extractor.format].excerpt(document)
        survey.add(number, excerpt or document, source, stands_for)
    given = {named.document for named in sample.documents}
    for number, (source, document) in enumerate(partial[:_MOST_PARTIAL], len(sample.documents)):
        if document not in given:
            survey.add(number, document, source)
    return survey


def _cautions(extractor: Extractor) -> Iterator[Doubt]:
    for field, rule in extractor.rules.items():
        if isinstance(rule, RegexRule) and not rule.natural and rule.caution:
            yield Doubt(rule.caution, field)
