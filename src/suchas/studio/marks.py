"""What is highlighted in one document: its labels, and the rule's matches that have no verdict yet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

import msgspec

from suchas.comparison import compare
from suchas.labels import Labels, Value
from suchas.matches import Match
from suchas.studio.store import Label

MOST_GUESSES = 2000


class Mark(msgspec.Struct):
    """`verdict` is a label's, "guess" or "doubted". In markup, `node` and `attribute` are the outline's."""

    field: str
    verdict: str
    value: str
    start: int | None
    xpath: str | None
    node: int | None = None
    attribute: str | None = None

    @classmethod
    def at(cls, match: Match, verdict: str) -> "Mark":
        return cls(match.field, verdict, match.value, match.start, match.xpath)


def marks_of(labels: Iterable[Label], matches: Sequence[Match]) -> tuple[list[Mark], bool]:
    """The marks, and whether some guesses were left out for their number."""
    judged = [
        Mark(label.field, label.verdict, label.value, label.start, label.xpath)
        for label in labels
        if label.verdict and label.value
    ]
    unjudged: set[int] = set()
    for field in {match.field for match in matches}:
        marks = [(Value(mark.value, mark.start, mark.xpath), mark) for mark in judged if mark.field == field]
        values = Labels(tuple(value for value, _ in marks), partial=True)
        found = compare(values, (match for match in matches if match.field == field))
        unjudged.update(map(id, found.unlabelled))
        # A label without a place is shown at the match that it stands for.
        places = defaultdict(list)
        for value, match in reversed(found.right):
            places[value].append(match)
        for value, mark in marks:
            if value == Value(value.text) and places[value]:
                match = places[value].pop()
                mark.start, mark.xpath = match.start, match.xpath
    guesses = [
        Mark.at(match, "guess") for match in islice((m for m in matches if id(m) in unjudged), MOST_GUESSES)
    ]
    return judged + guesses, len(unjudged) > MOST_GUESSES
