"""What a corrected rule took from other texts, and how much of that the correction leaves unquestioned."""

import re
from collections.abc import Callable, Iterable, Sequence

from rapidfuzz.fuzz import ratio

from suchas.comparison import compare
from suchas.labels import Labelled
from suchas.matches import Match
from suchas.spellings import Span

Finder = Callable[[str], Iterable[Span]]

_REACH, _LONGEST_VALUE = 10, 100
_MOST_COMPARED = 30
# The lead in likeness, of 100 in each of three parts, that settles which side a value is on.
_CLEAR_LEAD = 30


class Trust:
    """A value is trusted as far as it is more like the start's right hits than its false ones."""

    def __init__(self, start: Finder, examples: Sequence[Labelled[str]], texts: Iterable[str]) -> None:
        self._right: list[tuple[str, ...]] = []
        self._wrong: list[tuple[str, ...]] = []
        for example in examples:
            text = example.document
            found = compare(example, [Match("", text[a:b], a, b) for a, b in start(text)])
            for known, matches in (self._right, [m for _, m in found.right]), (self._wrong, found.extra):
                known += (_looks(text, (m.start or 0, m.end or 0)) for m in matches[:_MOST_COMPARED])
        self._taken = {text: {span: self._of(text, span) for span in start(text)} for text in texts}
        self._has_one = all(len(example.wanted) <= 1 and not example.partial for example in examples)

    def harm(self, rule: Finder) -> float:
        """The share of values that the rule drops or gives a needless second. Suspect ones count back."""
        changed, total = 0.0, 0
        for text, old in self._taken.items():
            new = set(rule(text)) if old else set()
            changed += sum(trust - (1 - trust) / 2 for span, trust in old.items() if span not in new)
            changed += sum(old.values()) * (self._has_one and len(new) > len(old))
            total += len(old)
        return changed / max(total, 1)

    def _of(self, text: str, span: Span) -> float:
        looks = _looks(text, span)
        right, wrong = (
            max((sum(map(ratio, looks, other)) for other in known[-_MOST_COMPARED:]), default=0)
            for known in (self._right, self._wrong)
        )
        return min(1, max(0, 1 + (right - wrong) / _CLEAR_LEAD) / 2)


def _looks(text: str, span: Span) -> tuple[str, ...]:
    """What stands before the value, its shape, and what follows it."""
    start, end = span
    parts = text[max(0, start - _REACH) : start], text[start:end][:_LONGEST_VALUE], text[end : end + _REACH]
    before, value, after = (re.sub(r"\d", "9", part) for part in parts)
    return before, re.sub("[a-z]+", "a", re.sub("[A-Z]", "A", value)), after
