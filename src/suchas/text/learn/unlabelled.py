"""Features of what a rule takes from the unlabelled documents, set against what the examples have."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import sqrt

from suchas.spellings import Span
from suchas.text.learn.branch import Rule, regex_for
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.pieces import TOKEN, compiled
from suchas.text.learn.reading import Reading, as_written
from suchas.text.learn.trust import Trust

_LONGEST_DOCUMENT = 1000
_MOST_VALUES = 100
_ALIKE = 0.75
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">", '"': '"'}
_CUTS = {
    "cut in a token": r"(?<=[^\W_])[^\W_]",
    "cut in a number": r"(?<=\d)[.,:]\d|(?<=\d[.,:])\d",
    "cut at a joining sign": r"(?<=\w)[-./_'@]\w|(?<=\w[-./_'@])\w",
}


class Unlabelled:
    def __init__(self, evidence: Evidence, documents: Sequence[str], start: Rule) -> None:
        whole_lines = (
            d if len(d) <= _LONGEST_DOCUMENT else d[:_LONGEST_DOCUMENT].rpartition("\n")[0] for d in documents
        )
        self._texts = [Reading(text).text for text in whole_lines if text]
        places = evidence.places_in(~evidence.later & (1 << len(evidence.places)) - 1)[:_MOST_VALUES]
        values = list(map(evidence.value_at, places))
        self._longest = max(map(len, values))
        shared = set.intersection(
            *(_wording(evidence.texts[at]) for at in {place.document for place in places})
        )
        self._alike = {text for text in self._texts if len(shared & _wording(text)) >= _ALIKE * len(shared)}
        """Those with the examples' wording. The others may well be about something else."""
        self._trust = None
        if start and self._texts:
            self._trust = Trust(
                _finder(compiled(as_written(regex_for(start)))), evidence.examples, self._texts
            )
        self._has_blanks = not all(example.wanted for example in evidence.examples)
        self._usual = {trait for at, *span in places for trait in self._traits(evidence.texts[at], *span)}

    def features(self, regex: re.Pattern[str]) -> dict[str, float]:
        """The root of each share, since the first odd value says most."""
        counts, find = Counter[str](), _finder(regex)
        for text in self._texts:
            spans = find(text)
            counts.update({trait for span in spans for trait in self._traits(text, *span)} - self._usual)
            if not spans and text in self._alike:
                counts["no value, as in an example" if self._has_blanks else "no value"] += 1
        shares = {trait: sqrt(count / len(self._texts)) for trait, count in counts.items()}
        shares |= {"a lost value": self._trust.harm(find)} if self._trust else {}
        return {f"documents with {trait}": share for trait, share in shares.items()}

    def _traits(self, text: str, start: int, end: int) -> Iterator[str]:
        for name, cut in _CUTS.items():
            if compiled(cut).match(text, start) or compiled(cut).match(text, end):
                yield f"a value {name}"
        value = text[start:end]
        if text[start - 1 : start] in _CLOSERS and not text.startswith(_CLOSERS[text[start - 1]], end):
            yield "a value that stops inside its brackets"
        if len(value) > 2 * self._longest:
            yield "a far longer value"
        if value[:1] in " ,;:" or value[-1:] in " ,;:.":
            yield "a value with loose punctuation"
        if " " in value:
            yield "a value of several words"


def _finder(regex: re.Pattern[str]) -> Callable[[str], list[Span]]:
    return lambda text: [found.span(found.lastindex or 0) for found in regex.finditer(text)][:_MOST_VALUES]


def _wording(text: str) -> set[str]:
    return {token.lower() for token in TOKEN.findall(text, 0, _LONGEST_DOCUMENT) if not token.isdecimal()}
