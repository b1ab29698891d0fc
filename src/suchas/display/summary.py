"""What an evaluation says, in plain strings that the terminal and the notebook both lay out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from suchas.comparison import Mistake, Score

HEADER = ("field", "precision", "recall", "F1", "right", "missed", "extra")
MISTAKES_SHOWN = 20


class Summary(NamedTuple):
    """`remarks` are sentences that qualify the scores, and `figures` further measures."""

    scores: Sequence[Sequence[str]]
    mistakes: Sequence[Mistake]
    remarks: Sequence[str]
    figures: Sequence[str] = ()


def score_rows(fields: Mapping[str, Score], rows: Score | None = None) -> list[tuple[str, ...]]:
    """A row under `HEADER` for each field, for their total if there are several, and for whole rows."""
    scores = list(fields.items())
    if len(scores) > 1:
        scores.append(("all fields", sum(fields.values(), Score())))
    if rows is not None:
        scores.append(("whole rows", rows))
    return [(name, *_measures(s), str(s.right), str(s.missed), str(s.extra)) for name, s in scores]


def place_of(mistake: Mistake) -> str:
    return f"{mistake.origin}, at {mistake.xpath}" if mistake.xpath else mistake.origin


def _measures(score: Score) -> list[str]:
    # Only a flawless score may read as 1.
    return [f"{1 if m == 1 else min(m, 0.999):.3f}" for m in (score.precision, score.recall, score.f1)]
