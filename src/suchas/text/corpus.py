"""One field's labelled texts as arrays for the compiled matcher, with every label resolved to places."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from suchas.labels import Labelled, Value
from suchas.spellings import Span


class Demand(NamedTuple):
    """A value of one example: `needed` of its `places` are wanted. A pinned value has one place."""

    value: str
    needed: int
    places: tuple[Span, ...]
    example: int


class Corpus:
    """The texts end to end, with a boundary before and after each. Places are offsets into `text`.

    `symbols` numbers each character by its index in `alphabet`, from 1; symbol 0 is the boundary.
    """

    def __init__(self, field: str, examples: Sequence[Labelled[str]]) -> None:
        self.field, self.examples = field, examples
        self.starts = list(accumulate((len(example.document) + 1 for example in examples), initial=1))
        self.text = "\n" + "\n".join(example.document for example in examples) + "\n"
        codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        used = np.flatnonzero(np.bincount(codes))
        self.alphabet = "".join(map(chr, used))
        numbers = np.zeros(used[-1] + 1, np.uint32)
        numbers[used] = np.arange(1, len(used) + 1)
        self.symbols = numbers[codes]
        self.symbols[np.array(self.starts) - 1] = 0
        self.demands = [d for n, e in enumerate(examples) for d in self._demands(n, e.wanted)]
        self.refusals = [d for n, e in enumerate(examples) for d in self._demands(n, e.unwanted)]

    def _demands(self, number: int, values: Sequence[Value]) -> list[Demand]:
        example, offset = self.examples[number], self.starts[number]
        demands = []
        for value, count in Counter(values).items():
            places = example.index.places(value)
            shifted = tuple((start + offset, end + offset) for start, end in places)
            demands.append(Demand(value.text, min(count, len(places)), shifted, number))
        return demands
