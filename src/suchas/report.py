"""How a rule does on labelled documents, and what learning found."""

from typing import Any

import msgspec

from suchas.comparison import Mistake, Score
from suchas.display.summary import Summary, score_rows
from suchas.io.documents import Document
from suchas.matches import Match

Readings = tuple[tuple[Match, ...], tuple[Match, ...]]


class Doubt(str):
    """A question that the examples leave open, as sentences for the user.

    Where one `document` shows it, `readings` are what the rule takes at that `place` and what may be meant.
    """

    field: str
    question: str
    source: str | None = None
    document: Document | None = None
    readings: Readings = (), ()
    place: Match | None = None

    def __new__(cls, text: str, field: str = "") -> Doubt:
        doubt = super().__new__(cls, text)
        doubt.field, doubt.question = field, text
        return doubt

    @classmethod
    def about(
        cls,
        field: str,
        question: str,
        source: str,
        document: Document,
        readings: Readings = ((), ()),
        place: Match | None = None,
        advice: str = "Add it to the examples, with the values that you want.",
        line: int | None = None,
    ) -> Doubt:
        doubt = cls(f"{source}{f', line {line}' if line else ''}: {question} {advice}", field)
        doubt.question, doubt.source, doubt.document = question, source, document
        doubt.readings, doubt.place = readings, place
        return doubt


class Evaluation(msgspec.Struct, frozen=True):
    """A score for each field, every mistake, and `notes` on what the scores leave out."""

    fields: dict[str, Score]
    mistakes: tuple[Mistake, ...] = ()
    notes: tuple[str, ...] = ()
    rows: Score | None = None
    """Of whole rows, where the examples say which values belong together."""

    @property
    def total(self) -> Score:
        return sum(self.fields.values(), Score())

    def as_dict(self) -> dict[str, Any]:
        """Plain data, with the measures beside the counts: what `--format json` prints."""
        scores = {name: score.as_dict() for name, score in self.fields.items()}
        totals = {"total": self.total.as_dict(), "rows": self.rows and self.rows.as_dict()}
        return {**msgspec.to_builtins(self, enc_hook=str), "fields": scores, **totals}

    def summary(self) -> Summary:
        return Summary(score_rows(self.fields, self.rows), self.mistakes, list(self.notes))

    def __str__(self) -> str:
        from suchas.display.terminal import plain_text

        return plain_text(self.summary())

    def _repr_html_(self) -> str:
        from suchas.display.notebook import evaluation_html

        return evaluation_html(self.summary())


class Report(Evaluation, frozen=True):
    """The evaluation on the rule's own examples, with the doubts by field.

    `findings` say what the rule finds in the unlabelled documents, and `stopped` why learning ended early.
    A rule loaded from a file has its scores only.
    """

    doubts: dict[str, tuple[Doubt, ...]] = {}
    effort: dict[str, int] = {}
    stopped: str | None = None
    findings: tuple[str, ...] = ()

    def summary(self) -> Summary:
        remarks = [
            *self.notes,
            *(f"{name}: {doubt}" for name, doubts in self.doubts.items() for doubt in doubts),
        ]
        if self.stopped:
            remarks.append(f"Learning was stopped early by {self.stopped}: this is the best rule so far.")
        efforts = [
            f"{name}: an effort of {count:,} character evaluations" for name, count in self.effort.items()
        ]
        return Summary(score_rows(self.fields, self.rows), self.mistakes, remarks, [*efforts, *self.findings])
