"""Yes and no: a flag says whether a regex is found in a document, and an answer is a value written there."""

from collections.abc import Sequence

import msgspec

from suchas.datatypes.notation import ConversionError
from suchas.regex.rule import RegexRule

ANSWERS = ("no", "yes")
"""A flag as text, by its truth value."""

_WORDS = (
    *(("false", "true"), ("no", "yes"), ("n", "y"), ("0", "1"), ("nein", "ja"), ("non", "oui")),
    *(("no", "sí"), ("falsch", "wahr"), ("faux", "vrai")),
)
_LABELS = {word: bool(answer) for pair in _WORDS for answer, word in enumerate(pair)}


class Flag(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="flag", tag_field="type"):
    rule: RegexRule

    def holds_for(self, text: str) -> bool:
        return next(self.rule.spans(text), None) is not None


class Answer(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="answer", tag_field="type"):
    def convert(self, text: str) -> bool:
        if (answer := answer_of(text)) is None:
            raise ConversionError(text, "is neither yes nor no")
        return answer


def answer_of(label: str) -> bool | None:
    """None for a label that is neither yes nor no."""
    return _LABELS.get(label.strip().casefold())


def words_like(labels: Sequence[str]) -> Sequence[str]:
    """No and yes, in the words and the case of the labels."""
    pair = max(_WORDS, key=lambda pair: sum(label.casefold() in pair for label in labels))
    case = str.upper if labels[0].isupper() else str.title if labels[0].istitle() else str.lower
    return list(map(case, pair))
