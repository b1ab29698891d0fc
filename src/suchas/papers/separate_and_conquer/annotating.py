"""Users' labels as the paper's annotated strings: desired slices, undesired text, and the rest."""

import re
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from suchas.labels import Labelled
from suchas.regex.rule import RegexRule
from suchas.spellings import Span, is_whole_token
from suchas.text.corpus import Corpus


class AnnotatedCorpus:
    """A corpus with its `desired` slices, in order and apart, and a mask of its `undesired` characters.

    Text that may be wanted although it is not labelled is left unannotated: further occurrences of a value
    that is given as a string, and whatever has a value's shape in a partly labelled example.
    """

    def __init__(self, field: str, examples: Sequence[Labelled[str]]) -> None:
        self.corpus = corpus = Corpus(field, examples)
        self.desired = _placed(corpus)
        self.undesired = corpus.symbols != 0
        for start, end in _lookalikes(corpus):
            self.undesired[start:end] = False
        for demands, undesired in ((corpus.demands, False), (corpus.refusals, True)):
            for demand in demands:
                whole = [place for place in demand.places if is_whole_token(corpus.text, place)]
                for start, end in whole or demand.places:
                    self.undesired[start:end] = undesired
        for start, end in self.desired:
            self.undesired[start:end] = False

    def extractions(self, rule: RegexRule) -> set[Span]:
        return {
            (offset + start, offset + end)
            for example, offset in zip(self.corpus.examples, self.corpus.starts, strict=False)
            for start, end in rule.spans(example.document)
        }

    def f_measure(self, rule: RegexRule) -> float:
        """Formulas 1 and 2, on what the rule really extracts. Extractions of unannotated text don't count."""
        annotated = self.undesired.copy()
        for start, end in self.desired:
            annotated[start:end] = True
        counted = {(start, end) for start, end in self.extractions(rule) if annotated[start:end].any()}
        hits = len(counted.intersection(self.desired))
        return 2 * hits / (len(counted) + len(self.desired)) if hits else 0.0


def training_half(examples: Sequence[Labelled[str]], random: Random) -> list[Labelled[str]]:
    """Random examples that hold about half of the slices, and half of the examples that have none."""
    shuffled = random.sample(examples, len(examples))
    training = [example for example in shuffled if not example.wanted][::2]
    surplus = 0
    for example in (example for example in shuffled if example.wanted):
        if surplus <= 0:
            training.append(example)
        surplus += len(example.wanted) if surplus <= 0 else -len(example.wanted)
    return training


def _placed(corpus: Corpus) -> list[Span]:
    """Values with no choice of place go first, and then long ones, which may have short ones inside."""
    taken = np.zeros(len(corpus.text), bool)
    slices = []
    for demand in sorted(corpus.demands, key=lambda d: (d.needed < len(d.places), -len(d.value))):
        needed = demand.needed
        for start, end in demand.places:
            if needed and start < end and not taken[start:end].any():
                taken[start:end] = True
                slices.append((start, end))
                needed -= 1
    return sorted(slices)


def _lookalikes(corpus: Corpus) -> Iterable[Span]:
    for shape in {_shape(demand.value) for demand in corpus.demands}:
        for example, offset in zip(corpus.examples, corpus.starts, strict=False):
            if example.partial:
                for found in re.finditer(shape, example.document):
                    yield offset + found.start(), offset + found.end()


def _shape(value: str) -> str:
    """A regex for the value with any numbers and words in place of its own."""
    parts = []
    for word, other in re.findall(r"(?s)(\w+)|(.)", value):
        kind = r"\d" if word.isdecimal() else r"\w"
        parts.append(f"(?<!{kind}){kind}++" if word else re.escape(other))
    return "".join(parts)
