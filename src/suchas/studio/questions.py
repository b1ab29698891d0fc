"""The learner's doubts, as the page asks them."""

from itertools import count, zip_longest
from typing import NamedTuple

from suchas import Extractor
from suchas.report import Doubt
from suchas.studio.collection import Collection
from suchas.studio.marks import Mark, guess_at

# No two questions of a run share a number, so an answer cannot reach another question.
_numbers = count()


class Question(NamedTuple):
    number: int
    doubt: Doubt
    document: int | None

    @property
    def field(self) -> str:
        return self.doubt.field

    def listed(self, collection: Collection) -> dict[str, object]:
        is_placed = self.document is not None
        return {
            "number": self.number,
            "field": self.field,
            "document": self.document,
            "name": "" if self.document is None else collection.name_of(self.document),
            "text": self.doubt.question if is_placed else str(self.doubt),
            "readings": [[match.value for match in reading] for reading in self.doubt.readings if is_placed],
        }

    def marks(self, collection: Collection) -> list[list[Mark]]:
        if self.document is None:
            return []
        surface, doubt = collection.surface(self.document), self.doubt
        readings = (*doubt.readings, [doubt.place] if doubt.place else [])
        return [[guess_at(surface, match, self.field) for match in reading] for reading in readings]


def questions_of(extractor: Extractor, collection: Collection) -> list[Question]:
    """Each field's first doubt, then each one's second."""
    doubts = (doubt for rank in zip_longest(*extractor.report.doubts.values()) for doubt in rank if doubt)
    return [
        Question(
            next(_numbers), doubt, None if doubt.document is None else collection.number_of(doubt.document)
        )
        for doubt in doubts
    ]
