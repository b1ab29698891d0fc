import random

import numpy as np

from suchas.regex import matcher
from suchas.regex.assembler import Assembler
from suchas.regex.rule import RegexRule
from suchas.text.corpus import Corpus
from suchas.text.index import labelled_text
from tests.regex.compiled import find_all
from tests.regex.random_patterns import random_pattern, random_text


def test_the_matcher_extracts_what_re_does_with_the_printed_regex():
    rng = random.Random(1)
    texts = [random_text(rng) for _ in range(12)]
    corpus = Corpus("field", [labelled_text(text, ()) for text in texts])
    assembler, stack = Assembler(corpus.alphabet), matcher.new_stack()
    found = np.zeros((len(corpus.text), 2), np.int32)
    values = 0
    for _ in range(1000):
        pattern = random_pattern(rng)
        rule = RegexRule.of([pattern])
        expected = [
            [start + offset, end + offset]
            for text, offset in zip(texts, corpus.starts, strict=False)
            for start, end in rule.spans(text)
        ]
        program = assembler.program(pattern)
        count = find_all(program, assembler.sets, corpus.symbols, stack, found)
        assert found[:count].tolist() == expected, str(rule)
        values += count
    assert values > 15_000
