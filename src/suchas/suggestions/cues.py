"""Values that a rule misses in text, which none of its rivals need take either.

A cue is a short run of tokens, or of their shapes, that has stood mostly in labelled values: `§ 000`, or
`( 0000 )`. Where one turns up outside the rule's matches, a value of another form is likely to be.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count

from suchas.spellings import Span
from suchas.training import ResolvedExample

Cue = tuple[str, ...]

# Scripts without spaces have a token for each character.
_TOKEN = re.compile(r"(\d+|[^\W\d\u2e80-\U0010ffff]+|\S)")
_WORDS_IN_A_CUE = (1, 2)
_SHAPES_IN_A_CUE = (1, 2, 3)
_LEAST_PRECISION = 0.3
LONGEST_TEXT = 100_000
"""The beginning of a huge document says enough about it."""


class Tokens:
    def __init__(self, text: str) -> None:
        pieces = _TOKEN.split(text[:LONGEST_TEXT])
        edges = list(accumulate(map(len, pieces)))
        self._starts, self._ends = edges[0::2], edges[1::2]
        words, shapes = list(map(_word, pieces[1::2])), list(map(_shape, pieces[1::2]))
        self._runs = [_runs(words, size) for size in _WORDS_IN_A_CUE]
        self._runs += [_runs(shapes, size) for size in _SHAPES_IN_A_CUE]

    def places(self, cues: dict[Cue, float] | None = None) -> Iterator[tuple[Cue, Span]]:
        """Each run that is among `cues`, or else every run."""
        for runs in self._runs:
            for index in (
                range(len(runs)) if cues is None else compress(count(), map(cues.__contains__, runs))
            ):
                yield runs[index], (self._starts[index], self._ends[index + len(runs[index]) - 1])


def learn_cues(examples: Iterable[ResolvedExample[str]], field: str) -> dict[Cue, float]:
    """Each cue, with the share of its places in the examples that touch a value."""
    inside: Counter[Cue] = Counter()
    total: Counter[Cue] = Counter()
    for example in examples:
        if labelled := example.labels.get(field):
            text = labelled.document
            is_value = mask_of(
                text, (span for value in labelled.wanted for span in labelled.index.places(value))
            )
            for cue, (start, end) in Tokens(text).places():
                total[cue] += 1
                inside[cue] += 1 in is_value[start:end]
    precisions = {cue: times / (total[cue] + 1) for cue, times in inside.items()}
    return {cue: precision for cue, precision in precisions.items() if precision >= _LEAST_PRECISION}


def mask_of(text: str, spans: Iterable[Span]) -> bytearray:
    mask = bytearray(len(text))
    for start, end in spans:
        mask[start:end] = b"\1" * (end - start)
    return mask


def _runs(tokens: Sequence[str], size: int) -> list[Cue]:
    return list(zip(*(tokens[skip:] for skip in range(size)), strict=False))


@lru_cache(maxsize=2**16)
def _word(token: str) -> str:
    return "0" * len(token) if token.isdigit() else token.lower()


@lru_cache(maxsize=2**16)
def _shape(token: str) -> str:
    """With a space in front, so that no shape is a word too."""
    if token.isdigit():
        return " 0"
    if token.isupper():
        return " A" if len(token) == 1 else " AA"
    if token.islower():
        return " a"
    if token.istitle():
        return " Aa"
    return " x" if token.isalpha() else f" {token}"
