"""Ranking documents by the doubts that labelling them would settle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from logging import getLogger
from pathlib import Path
from typing import Any, NamedTuple

from suchas.comparison import compare
from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.examples.resolution import training_set
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.io.documents import Document, FormatName, source_of
from suchas.learner import learn_from
from suchas.matches import Match
from suchas.suggestions.committee import Committee
from suchas.suggestions.doubts import Doubt, Kind, Ledger
from suchas.training import ResolvedExample

# Only about so many candidates are held, however many documents go by.
_SHORTLIST = 1000


@dataclass(frozen=True)
class Suggestion:
    """A `document` to label, with its `number` among those given (from 0), its name, and its chief doubt."""

    number: int
    source: str
    document: Document
    field: str
    place: Match | None
    reason: str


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
    training = training_set(examples)
    survey = Survey(extractor or learn_from(training), training.examples, count)
    for number, document in enumerate(documents):
        source = source_of(document, number)
        try:
            survey.add(number, document, source)
        except SuchasError as error:
            getLogger("suchas").warning("Not read: %s: %s", source, error)
    return survey.best()


def identity_of(document: Document, format: FormatName) -> Path | str:
    """What makes two documents the same one: their file, or else their text."""
    return document.resolve() if isinstance(document, Path) else FORMATS[format].text(document)


class _Candidate(NamedTuple):
    number: int
    source: str
    document: Document
    doubts: dict[Kind, Doubt]


class Survey:
    """The doubts about some documents, of which `count` will be chosen."""

    def __init__(self, extractor: Extractor, examples: Sequence[ResolvedExample[Any]], count: int) -> None:
        self._ledger = Ledger()
        self._committee = Committee(extractor, examples, self._ledger.cleared)
        self._format = extractor.format
        self._count = count
        self._examples = {identity_of(example.given, self._format): example for example in examples}
        self._candidates: dict[Path | str, _Candidate] = {}

    def add(self, number: int, document: Document, source: str) -> None:
        identity = identity_of(document, self._format)
        doubts = self._committee.doubts(document)
        if example := self._examples.get(identity):
            doubts = [doubt for doubt in doubts if not _is_answered(doubt, example)]
        if doubts:
            first_of_kind = {doubt.kind: doubt for doubt in reversed(doubts)}
            self._ledger.enter(doubts)
            self._candidates.setdefault(identity, _Candidate(number, source, document, first_of_kind))
        if len(self._candidates) > 2 * (size := max(self._count, _SHORTLIST)):
            self._candidates = {
                key: self._candidates[key] for key in nlargest(size, self._candidates, self._worth)
            }

    def best(self) -> list[Suggestion]:
        """Each choice settles its doubts for those after it, so that a batch is varied."""
        suggestions: list[Suggestion] = []
        while self._candidates and len(suggestions) < self._count:
            number, source, document, doubts = self._candidates.pop(max(self._candidates, key=self._worth))
            chief = max(doubts.values(), key=self._ledger.weight)
            suggestions.append(
                Suggestion(number, source, document, chief.kind.field, chief.place, str(chief))
            )
            self._ledger.settled.update(doubts.keys())
        return suggestions

    def _worth(self, identity: Path | str) -> float:
        return self._ledger.worth(self._candidates[identity].doubts.values())


def _is_answered(doubt: Doubt, example: ResolvedExample[Any]) -> bool:
    """Whether the document's own labels settle the doubt."""
    labels = example.labels.get(doubt.kind.field)
    if labels is None:
        return False
    if not labels.partial or doubt.place is None:
        return not labels.partial or bool(labels.wanted)
    start = doubt.place.start
    pinned = (label for label in (*labels.wanted, *labels.unwanted) if label.start is not None)
    is_in_label = any(
        start is not None and 0 <= start - (label.start or 0) < len(label.text) for label in pinned
    )
    return is_in_label or not compare(labels, [doubt.place]).unlabelled
