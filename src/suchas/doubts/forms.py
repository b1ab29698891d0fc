"""The forms that values take in text, and what a document adds to those that the examples show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from suchas.doubts.cues import TOKEN
from suchas.spellings import Span

Form = tuple[str, ...]
"""A field, and three tokens in a row of one of its values, or the two on one side, by their classes."""

_REACH, _LONGEST_VALUE = 12, 200
_MOST_FORMS = 50_000
_ENOUGH_LABELS = 3


def forms_at(field: str, text: str, span: Span) -> list[Form]:
    start, end = span
    value = ("^", *_classes(text[start : min(end, start + _LONGEST_VALUE)]), "$")
    before, after = _classes(text[max(0, start - _REACH) : start]), _classes(text[end : end + _REACH])
    inside = dict.fromkeys(zip(value, value[1:], value[2:], strict=False))
    sides = ("before", *before[-2:]), ("after", value[-2], *after[:2])
    return [(field, *form) for form in (*inside, *sides)]


@lru_cache(maxsize=2**12)
def _classes(text: str) -> tuple[str, ...]:
    return tuple(map(_class_of, TOKEN.findall(text)))


@lru_cache(maxsize=2**12)
def _class_of(token: str) -> str:
    if token.isdecimal():
        return "9"
    if token.isspace():
        return " "
    if token.lower() == token.upper():
        return token
    return "A" if token.isupper() else "a" if token.islower() else "Aa" if token.istitle() else "aA"


class Coverage:
    """How many documents have each form, and how often the labelled ones have it.

    A document is given by its expected count of each form.
    """

    def __init__(self, shown: Iterable[Form]) -> None:
        self._shown: defaultdict[Form, float] = defaultdict(float, Counter(shown))
        self._documents: dict[Form, float] = {}
        self.total = 0.0

    def add(self, counts: Mapping[Form, float]) -> None:
        for form, count in counts.items():
            self.total += (share := _learned(count))
            if form in self._documents or len(self._documents) < _MOST_FORMS:
                self._documents[form] = self._documents.get(form, 0) + share

    def gain(self, counts: Mapping[Form, float]) -> float:
        """What labelling an added document teaches about the others. A form of its own teaches nothing."""
        gain = 0.0
        for form, count in counts.items():
            if (shown := self._shown.get(form, 0)) < _ENOUGH_LABELS:
                others = max(0, self._documents.get(form, 0) - _learned(count))
                gain += others * (_learned(shown + count) - _learned(shown))
        return gain

    def show(self, counts: Mapping[Form, float]) -> None:
        for form, count in counts.items():
            self._shown[form] += count


def _learned(count: float) -> float:
    """The share of what there is to learn about a form that so many labels teach."""
    return 1 - max(0, 1 - count / _ENOUGH_LABELS) ** 2
