import random

import pytest

from suchas import SuchasError
from suchas.regex.parser import parse
from suchas.regex.printer import PYTHON
from tests.regex.random_patterns import random_pattern


def test_a_printed_pattern_parses_to_the_same_tree():
    rng = random.Random(2)
    for _ in range(1000):
        pattern = random_pattern(rng)
        assert parse(PYTHON.node(pattern)) == pattern, PYTHON.node(pattern)


@pytest.mark.parametrize("regex", ["(a)(b)", "(?:(a))+", r"(a)\1", "(?i)a", "a{,2}", "[a", "(?<=a+)b"])
def test_syntax_that_is_broken_or_unsupported_is_refused(regex):
    with pytest.raises(SuchasError):
        parse(regex)
