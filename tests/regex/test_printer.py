import random

from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON
from tests.regex.random_patterns import random_pattern


def test_a_printed_pattern_parses_to_the_same_tree():
    rng = random.Random(2)
    for _ in range(1000):
        pattern = random_pattern(rng)
        assert parse(PYTHON.regex([pattern])) == pattern, PYTHON.node(pattern)
