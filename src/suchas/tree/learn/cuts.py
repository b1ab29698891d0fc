"""Whether a regex cuts the unlabelled items of a list as the labelled ones are cut: its named features."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from suchas.labels import Labelled
from suchas.regex.rule import RegexRule
from suchas.spellings import is_whole_token
from suchas.tree.learn.features import Features
from suchas.tree.learn.traits import shape_of

_WORD_BEFORE, _WORD_AFTER = re.compile(r"[^\W\d]+\W*$"), re.compile(r"\W*[^\W\d]+")
_UNPAIRED = re.compile(r"^[^(]*\)|\([^)]*$")
_REACH, _SIGNS = 40, 3


class Cuts:
    def __init__(self, labelled: Sequence[Labelled[str]], items: Sequence[str]) -> None:
        self._items = items
        given = [
            _traits(text.document, *span)
            for text in labelled
            for value in text.wanted
            for span in text.index.places(value)[:1]
        ]
        seen = {name: {each[name] for each in given} for name in (given[0] if given else ())}
        self._usual = {name: some for name, some in seen.items() if len(some) == 1 and None not in some}
        """The traits that all labelled values share."""

    def features(self, pattern: RegexRule) -> Features:
        """The root of a share, so that one item that is cut badly counts for something."""
        faults: Counter[str] = Counter()
        for text in self._items:
            if len(spans := list(pattern.spans(text))) != 1:
                faults["several values" if spans else "no value"] += 1
                continue
            traits = _traits(text, *spans[0])
            faults.update(f"other {name}" for name, usual in self._usual.items() if traits[name] not in usual)
        return {f"part: {name}": sqrt(count / len(self._items)) for name, count in faults.items()}


def _traits(text: str, start: int, end: int) -> dict[str, object]:
    lead, value, tail = text[:start][-_REACH:], text[start:end], text[end:][:_REACH]
    before, after = _WORD_BEFORE.search(lead), _WORD_AFTER.match(tail)
    return {
        "word before": before and before[0],
        "word after": after and after[0],
        "signs after": shape_of(tail)[:_SIGNS],
        "shape": shape if "9" in (shape := shape_of(value)) else None,
        "opening": (value[:1].isdigit(), value[:1].islower()),
        "edges": (is_whole_token(text, (start, end)), not _UNPAIRED.search(value)),
    }
