"""Which documents to label next: those that would correct the most of the rule's likely mistakes."""

from collections.abc import Iterable
from functools import partial
from logging import getLogger
from typing import Any

from suchas.doubts.first_rows import learned_as_meant
from suchas.doubts.survey import Suggestion, Survey
from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.examples.resolution import training_set
from suchas.extractor import Extractor
from suchas.io.documents import Document, source_of
from suchas.learner import learn_from
from suchas.training import TrainingSet


def suggest(
    examples: Iterable[Example],
    documents: Iterable[Document],
    *,
    count: int = 10,
    extractor: Extractor | None = None,
) -> list[Suggestion]:
    """Up to `count` of the documents that are most worth labelling next, the best first.

    Pass the `extractor` that `learn` made of these examples, if there is one, to save learning it again.
    Fully labelled documents are passed over. So are unreadable ones, with a logged warning.
    """
    if isinstance(examples, Extractor) or isinstance(documents, Document):
        raise SuchasError("Give the examples and a list of documents: suggest(examples, [document, ...]).")
    learned, training = learned_as_meant(training_set(examples), partial(_with_rivals, extractor))
    survey = Survey(learned, training.examples, count)
    for number, document in enumerate(documents):
        source = source_of(document, number)
        try:
            survey.add(number, document, source)
        except SuchasError as error:
            getLogger("suchas").warning("Not read: %s: %s", source, error)
    return survey.best()


def _with_rivals(extractor: Extractor | None, training: TrainingSet[Any]) -> Extractor:
    """A rule file keeps no rivals, and they are the best evidence of a mistake."""
    if extractor and extractor.rivals:
        return extractor
    learned = learn_from(training, start=extractor)
    return Extractor(extractor.saved, extractor.report, learned.rivals) if extractor else learned
