"""What the rule finds in the unlabelled documents, and which of them deserve a close look."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, zip_longest

from suchas.doubts.inspection import opening_lines
from suchas.doubts.values import outline_of
from suchas.doubts.wording import quoted
from suchas.errors import SuchasError
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.text.engine import TextEngine
from suchas.training import Unlabelled

_MOST_INSPECTED = 80
# In characters of text. Markup is mostly tags, which cost far less.
_BUDGET, _MARKUP_IS_CHEAPER = 40_000, 40
_VALUES_OUTLINED = 3


class Sample:
    """Unreadable documents are left out: the run itself reports them."""

    def __init__(self, extractor: Extractor, documents: Sequence[Unlabelled]) -> None:
        format, engine = FORMATS[extractor.format], extractor.engine
        self._is_text = format is TEXT
        self.documents: list[Unlabelled] = []
        self._texts: list[str] = []
        self._are_whole = True
        self._columns: dict[str, list[list[str]]] = {field: [] for field in engine.fields}
        for named in documents:
            with suppress(SuchasError, OSError):
                text = format.text(named.document)
                for field, values in {}.items() if self._is_text else engine.values(named.document).items():
                    self._columns[field].append(values)
                self.documents.append(named)
                self._texts.append(opening_lines(text) if self._is_text else text)
                self._are_whole &= len(self._texts[-1]) == len(text)
        self._are_lines = self._is_text and not any("\n" in text for text in self._texts)
        if isinstance(engine, TextEngine):
            self._columns = engine.values_of_each(self._texts, self._are_lines)

    def findings(self) -> Iterator[str]:
        """Such as "level: 1,994 of 2,000 lines", with one that has none."""
        unit = ("line" if self._are_lines else "document") + "s" * (len(self._texts) != 1)
        fields: dict[str, list[str]] = defaultdict(list)
        for field, column in self._columns.items() if self.documents else ():
            finding = f"{sum(map(bool, column)):,} of {len(column):,} {unit}"
            if self._are_whole and (total := sum(map(len, column))) > sum(map(bool, column)):
                finding += f", {total:,} values"
            if (lacking := next((n for n, values in enumerate(column) if not values), None)) is not None:
                finding += f". None in {self.documents[lacking].source}"
                if self._are_lines:
                    finding += f": {quoted(self._texts[lacking], 100)}"
            fields[finding].append(field)
        return (f"{', '.join(names)}: {finding}" for finding, names in fields.items())

    def varied(self) -> list[tuple[int, float]]:
        """Some of each kind of document, by number, each with how many it stands for."""
        outline = lru_cache(maxsize=None)(outline_of)
        groups: defaultdict[Hashable, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, (text, *found) in enumerate(zip(self._texts, *self._columns.values(), strict=True)):
            kind = tuple(outline(value)[:6] for values in found for value in (*values[:_VALUES_OUTLINED], ""))
            groups[kind][re.sub(r"\w+", "", text[:200])].append(number)
        turns = {kind: _in_turn(list(layouts.values())) for kind, layouts in groups.items()}
        # Of kinds that are equally rare, one with a value too few or too many is the likelier to be wrong.
        counts = [tuple(min(len(own), 2) for own in row) for row in zip(*self._columns.values(), strict=True)]
        alike = Counter(counts)
        by_size = sorted(turns.values(), key=lambda own: (len(own), alike[counts[own[0]]]), reverse=True)
        # The commonest kinds and the rarest, by turns.
        both_ends = _in_turn([by_size[: len(by_size) // 2], by_size[len(by_size) // 2 :][::-1]])
        group_of = {number: place for place, numbers in enumerate(both_ends) for number in numbers}
        chosen, room = [], _BUDGET * (1 if self._is_text else _MARKUP_IS_CHEAPER)
        for number in _in_turn(both_ends)[:_MOST_INSPECTED]:
            if room > 0:
                chosen.append(number)
                room -= len(self._texts[number])
        picks = Counter(group_of[number] for number in chosen)
        return [(n, len(both_ends[group_of[n]]) / picks[group_of[n]]) for n in sorted(chosen)]


def _in_turn[ItemT](lists: Sequence[Sequence[ItemT]]) -> list[ItemT]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]
