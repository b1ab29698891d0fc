"""Whether a label is in its document as it is written, and how else the document spells it."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from suchas.datatypes.addresses import AddressFinder
from suchas.datatypes.dates import DateFinder, spellings_of_part
from suchas.datatypes.engine import base_in
from suchas.datatypes.numbers import Number, NumberFinder
from suchas.errors import at
from suchas.examples.example import Example
from suchas.formats import FORMATS
from suchas.labels import Index, Value
from suchas.text.index import TextIndex

_WORD_BEFORE = re.compile(r"([^\W\d_]+)[\W_]*\Z")
_PRINTED = {"'": "['’‘]", '"': '["“”„]', "-": "[-‐‑–—]", "...": r"(?:\.\.\.|…)", " ": r"\s+"}
_TYPED = re.compile(r"""['"]|\D-|\.\.\.""")
_CONTEXT = 30


class Spelling(NamedTuple):
    """A text that may mean a label. `start` is None where the text is not in what a reader sees."""

    text: str
    start: int | None
    before: str = ""


class Sheet:
    """One example while its labels are respelt. Its document is searched only if a label needs that."""

    def __init__(self, example: Example, index: Index[Any]) -> None:
        self.example = example
        self.index = index
        self.meanings: dict[str, dict[str, frozenset[Any]]] = defaultdict(dict)
        self.flags: dict[str, bool] = {}
        self._finders: dict[tuple[type, bool], Any] = {}

    @cached_property
    def _shown(self) -> TextIndex:
        return self.index if isinstance(self.index, TextIndex) else TextIndex(self.index.shown)

    @cached_property
    def _source(self) -> str:
        return FORMATS[self.example.format].text(self.example.document)

    def labels(self, field: str) -> list[Value]:
        return list(dict.fromkeys(self.example.fields.get(field, ())))

    def has_as_written(self, value: Value, alone: bool = False) -> bool:
        """`alone`, it must not be a part of a longer number, as 12 is of 12.00."""
        text, label = self._shown.document, value.text
        starts = self._shown.whole(label)
        if value != Value(label):
            with at(self.example.origin):
                return bool(self.index.places(value)) if value.xpath else text.startswith(label, value.start)
        for start in starts:
            around = text[max(start - 2, 0) : start] + "|" + text[start + len(label) : start + len(label) + 4]
            if not re.search(r"\d[.,]\||\|[.,]\d" if alone else r"\|[.,]00(?!\d)", around):
                return True
        if isinstance(self.index, TextIndex):
            return False
        return re.search(rf"""["'=:>]\s?{re.escape(label)}["',\s<>}}]""", self._source) is not None

    def has_inside(self, value: Value) -> bool:
        """Whether the label stands there, if only within a token. 12 in 12.00 is that number respelt."""
        return re.search(rf"{re.escape(value.text)}(?![.,]?\d)", self._shown.document) is not None

    def has_as_number(self, value: Value) -> bool:
        meant = Number().meanings(value.text)
        return self.has_as_written(value, alone=True) or bool(self.spellings(value, "number", meant))

    def lacks(self, value: Value) -> bool:
        """Whether it is not there, even with other spaces."""
        if self.index.count(value, 1):
            return False
        return value.text.replace(" ", "") not in self.index.shown.replace(" ", "")

    def restore_typography(self, field: str) -> None:
        """People type `'`, `-` and `...` for the document's `’`, `–` and `…`."""
        printed = {}
        for value in self.labels(field):
            if value == Value(value.text) and _TYPED.search(value.text) and self.lacks(value):
                pieces = re.findall(r"(?s)\.\.\.|.", value.text)
                pattern = "".join(_PRINTED.get(piece) or re.escape(piece) for piece in pieces)
                printed[value] = re.findall(pattern, self.index.shown)
        self.example = self.example.respelt(field, printed) if printed else self.example

    def has_as_json_number(self, label: str) -> bool:
        bare = rf"[:,\[]\s*{re.escape(label)}\s*[,\]}}]"
        return self.example.format == "json" and "," not in label and bool(re.search(bare, self._source))

    def places_of_answer(self, value: Value) -> set[tuple[object, ...]]:
        """The surroundings of each place where a yes or no is written, to compare between documents."""
        text, is_there = self._shown.document, self.has_as_written(value, alone=True)
        spans = [(start, start + len(value.text)) for start in self._shown.whole(value.text)]
        spans = [
            (a, b) for a, b in spans if not re.search(r"\d\.\||\|\.\d", f"{text[:a][-2:]}|{text[b : b + 2]}")
        ]
        spelt = []
        if value.text.isdigit():
            # `001` and `1.00` are numbers.
            spelt = self.spellings(value, "number", frozenset([int(value.text)]))
            spans += [(each.start or 0, (each.start or 0) + len(each.text)) for each in spelt]
        if not isinstance(self.index, TextIndex):
            return {()} if is_there or spelt else set()
        places: set[tuple[object, ...]] = set()
        for start, end in spans:
            before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
            before, after = (re.sub(" +", " ", each) for each in (before, after))
            places |= {
                ("left", before[-1:], before.count(before[-1:])),
                ("right", after[:1], after.count(after[:1])),
            }
            words = {"after": _word_before(text, start), "before": _word_before(after[::-1], len(after))}
            places |= {(side, word) for side, word in words.items() if word}
        return places

    def spellings(self, value: Value, kind: str, meant: frozenset[Any]) -> list[Spelling]:
        """In what a reader sees or, failing that, in attributes and scripts."""
        is_text = isinstance(self.index, TextIndex)
        for is_shown in (True,) if is_text else (False,) if kind == "url" else (True, False):
            text = self.index.shown if is_shown else self._source
            found = (
                spellings_of_part(value.text, text)
                if kind == "part"
                else self._finder(kind, is_shown, text).spellings(meant)
            )
            spellings = [
                Spelling(spelt, start if is_text else None, _word_before(text, start))
                for start, spelt in sorted(set(found))
                if value.start in (None, start) or not is_text
            ]
            if spellings:
                return spellings
        return []

    def _finder(self, kind: str, is_shown: bool, text: str) -> Any:
        finder = {"number": NumberFinder, "url": AddressFinder}.get(kind, DateFinder)
        if (finder, is_shown) not in self._finders:
            base = [base_in(FORMATS[self.example.format], self.example.document)] if kind == "url" else []
            self._finders[finder, is_shown] = finder(text, *base)
        return self._finders[finder, is_shown]


def _word_before(text: str, start: int) -> str:
    found = _WORD_BEFORE.search(text[max(start - _CONTEXT, 0) : start])
    return found[1] if found else ""
