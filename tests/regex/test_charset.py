import random
import sys

from suchas.regex.ast import WORD
from suchas.regex.charset import EVERYTHING, CharSet, as_chars, charset_of, partition, union
from suchas.regex.printer import compiled
from tests.regex.random_patterns import CHARACTERS, random_chars

PROBES = CHARACTERS + "\0\x7f\x80\xa0\ud800\uffff\U0010ffff"


def members(charset):
    return {character for character in PROBES if character in charset}


def test_arithmetic_agrees_with_re():
    rng = random.Random(1)
    for _ in range(150):
        spelt = random_chars(rng), random_chars(rng)
        one, other = map(charset_of, spelt)
        first, second = (set(compiled(chars).findall(PROBES)) for chars in spelt)
        assert members(one | other) == first | second
        assert members(one & other) == first & second
        assert members(one - other) == first - second
        assert members(~one) == set(PROBES) - first
        assert one.overlaps(other) == bool(one & other)
        assert CharSet.of_ranges(one.ranges()) == charset_of(as_chars(one)) == one
        assert union(partition([one, other])) == EVERYTHING


def test_the_planes_that_are_not_scanned_hold_no_word_character():
    size = sum(last + 1 - first for first, last in charset_of(WORD).ranges())
    assert size == 1 + sum(map(str.isalnum, map(chr, range(sys.maxunicode + 1))))
