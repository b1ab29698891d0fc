"""Doubts that the examples raise by themselves: a poor fit, and cells that look untyped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from suchas.doubts.values import Looks
from suchas.doubts.wording import place_of, quoted
from suchas.errors import first_few
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.matches import Match
from suchas.prefixes import shared_start
from suchas.report import Doubt
from suchas.training import ResolvedExample, Solution, TrainingSet

_POOR_F1 = 0.6
# With more examples than this, a blank is deliberate or does no harm, and learning again is slow.
_MOST_EXAMPLES = 12
_CONTEXT = 20


def poor_fit(extractor: Extractor) -> Iterator[Doubt]:
    for field, score in extractor.report.fields.items():
        if score.f1 < 1:
            origins = dict.fromkeys(each.origin for each in extractor.report.mistakes if each.field == field)
            poor = "No good rule was found: the values share no pattern or context that sets them apart. "
            yield Doubt(
                f"{poor if score.f1 < _POOR_F1 else ''}The rule finds {score.right} of "
                f"{score.right + score.missed}, and fails on {first_few(list(origins))}. "
                "Check those labels, or add examples.",
                field,
            )


def untyped_cells(
    training: TrainingSet[Any], learn: Callable[[TrainingSet[Any]], Solution]
) -> Iterator[Doubt]:
    """Where the rule of the typed cells finds a value like theirs, in a like place, for a blank one."""
    blanks = [(example, _blank_fields(example, training)) for example in training.examples]
    if len(blanks) > _MOST_EXAMPLES or not any(fields for _, fields in blanks):
        return
    others = [_without(example, fields) for example, fields in blanks]
    rule = learn(
        replace(training, examples=[each for each in others if each.labels], documents=(), start=None)
    ).rule
    engine = FORMATS[training.format].engine(rule)
    found = [(example, fields, engine.matches_in(example.index.region)) for example, fields in blanks]
    for field in dict.fromkeys(field for _, fields in blanks for field in fields):
        typed = [(e, m) for e, fields, own in found if field not in fields for m in own if m.field == field]
        looks = Looks([match.value for _, match in typed])
        shared = shared_start([_context(match, example) for example, match in typed])
        for example, match in ((e, m) for e, fields, own in found if field in fields for m in own):
            is_alike = match.field == field and _context(match, example).startswith(shared)
            if is_alike and "other outline" not in looks.signs(match.value):
                where = place_of(match, example.index.shown)
                question = f"{field} is blank. Should it be {quoted(match.value)}, {where}?"
                advice = "If so, fill it in: a blank says that there is no value."
                yield Doubt.about(
                    field, question, example.origin, example.given, ((), (match,)), match, advice
                )
                break


def _blank_fields(example: ResolvedExample[Any], training: TrainingSet[Any]) -> list[str]:
    """Those that most other examples have."""
    return [
        field
        for field, labels in example.labels.items()
        if not (labels.wanted or labels.unwanted or labels.partial)
        and 2 * sum(bool(each.wanted) for each in training.labels[field]) >= len(training.labels[field])
    ]


def _without(example: ResolvedExample[Any], fields: Sequence[str]) -> ResolvedExample[Any]:
    labels = {field: own for field, own in example.labels.items() if field not in fields}
    return replace(example, labels=labels, records=() if fields else example.records)


def _context(match: Match, example: ResolvedExample[Any]) -> str:
    """The text before the match, backwards, or its path without the numbers."""
    if match.start is None:
        return "".join(character for character in match.xpath or "" if not character.isdigit()) + "\n"
    return f"\n{example.index.shown[: match.start]}"[-_CONTEXT:][::-1].lower()
