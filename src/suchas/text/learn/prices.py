"""What each piece of a pattern costs and tells. Costs are in hits: at 0.3, it must earn 0.3 of a value."""

from functools import lru_cache
from itertools import pairwise
from math import log2
from typing import NamedTuple

from suchas.regex.ast import (
    ANYTHING,
    DIGIT,
    DOT,
    SPACE,
    WORD,
    WORD_EDGE,
    Chars,
    Choice,
    Concat,
    Look,
    Node,
    Repeat,
    items_of,
    walk,
)
from suchas.text.learn.characters import (
    ANY_LETTER,
    BLANK_BIT,
    HEX,
    IN_LINE,
    LETTER,
    LOWER,
    UPPER,
    mask_of,
    share_of,
)
from suchas.text.learn.items import Items, is_lazy, is_word
from suchas.text.learn.reach import reach_of

PIECE = 0.02
RUN = 0.01
MEMBER = 0.08
NARROW_LETTERS = 0.04
FURTHER_WORD = 0.06
LITERAL_WORD = 0.1
LITERAL_DIGIT = 0.45
LISTED_WORD = 0.7
DIGIT_COUNT = 0.06
LETTER_COUNT = 0.25
COUNT_RANGE = 0.15
OPTION = 0.12
GROUP = 0.16
CHOICE = 0.2
EXCEPTION = 0.5
LINE_EDGE = 0.08
WILDCARD_SLACK = 3.0
LISTED_PROSE = 0.22
OVERLAP = 0.05
RARE_PART = 1.2
SCRIPT_SLACK = 1.0

WILDCARDS = (DOT, IN_LINE, ANYTHING)


class Price(NamedTuple):
    length: float = 0.0
    """For being longer to read."""
    wording: float = 0.0
    """For literal text, which one value is sure to fit and two seldom share by chance."""
    accident: float = 0.0
    """For counts and narrow sets, which a handful of values often share by chance."""
    slack: float = 0.0
    """Bits of choice that are left open. A pattern that blends two kinds of value has many."""
    bits: float = 0.0
    """How unlikely a match by chance is."""


_FREE = Price()


@lru_cache(maxsize=2**15)
def price_of_items(items: Items) -> Price:
    length, wording, accident, slack, bits = map(sum, zip(_FREE, *map(_price, items), strict=True))
    # How many words a phrase has is an accident, unless numbers show that it is a format.
    words, blanks = map(sum, zip((0, 0), *map(_words_and_blanks, items), strict=True))
    further = max(min(words - 1, blanks), 0)
    overlaps = sum(_overlap(one, other) for one, other in pairwise(items))
    return Price(
        length,
        wording,
        accident + FURTHER_WORD * further + OVERLAP * overlaps,
        slack,
        max(bits - 2.5 * further, 0),
    )


def _overlap(one: Node, other: Node) -> bool:
    r"""As in `\d+\d`: a count in disguise."""
    first, second = reach_of(one), reach_of(other)
    shared = first.last & second.first
    return (
        bool(shared)
        and (first.loops or second.loops)
        and not (first.can_be_empty or second.can_be_empty)
        and not (first.anywhere | second.anywhere) & BLANK_BIT
    )


@lru_cache(maxsize=2**15)
def _words_and_blanks(item: Node) -> tuple[int, int]:
    """How many words of any spelling the item stands for, less its numbers; and how many spaces."""
    if isinstance(item, Repeat) and not isinstance(item.item, Chars):
        words, blanks = map(sum, zip(*map(_words_and_blanks, items_of(item.item)), strict=True))
        return words * max(item.low, 1), blanks * max(item.low, 1)
    reach = reach_of(item)
    is_any_word = reach.loops and bool(reach.anywhere & mask_of(LOWER))
    return is_any_word - (reach.anywhere == mask_of(DIGIT)), bool(reach.anywhere & BLANK_BIT)


@lru_cache(maxsize=2**15)
def _price(node: Node) -> Price:
    if is_word(node):
        letters = len(items_of(node))
        return Price(PIECE, LITERAL_WORD * (0.6 if letters == 1 else 1), bits=min(12, 4 + 2 * letters))
    match node:
        case Chars():
            price = _set(node)
            # That a number or word has just one character is a count too.
            return price._replace(accident=price.accident + DIGIT_COUNT * _is_usually_a_run(node))
        case Repeat(Chars() as chars):
            return _run(node, chars)
        case Repeat():
            return _group(node)
        case Concat(items):
            return price_of_items(items)
        case Choice(options):
            return _choice(options)
        case Look():
            return _look(node)
    return Price(PIECE) if node == WORD_EDGE else Price(PIECE, accident=LINE_EDGE, bits=6)


def _set(chars: Chars) -> Price:
    return _wide_set(chars) if chars.negated or r"\S" in chars.members else _listed_set(chars)


def _is_usually_a_run(chars: Chars) -> bool:
    return chars != UPPER and (chars.negated or any(len(member) > 1 for member in chars.members))


def _wide_set(chars: Chars) -> Price:
    bits = -log2(share_of(chars))
    if chars == ANY_LETTER:
        return Price(PIECE + 2 * MEMBER, accident=NARROW_LETTERS, slack=1, bits=bits)
    breadth = (
        0.45
        + 0.25 * bool(mask_of(chars) & BLANK_BIT)
        + 0.3 * (chars in WILDCARDS)
        + 0.2 * (chars == ANYTHING)
    )
    return Price(PIECE * (1 + (len(chars.members) > 2)), slack=WILDCARD_SLACK * breadth, bits=bits)


def _listed_set(chars: Chars) -> Price:
    members, mask = chars.members, mask_of(chars)
    singles = [member for member in members if len(member) == 1]
    digits, letters = sum(map(str.isdecimal, singles)), sum(map(str.isalpha, singles))
    kinds = len(members) - len(singles) + (r"\w" in members) + min(len(singles), 1 + len(singles) / 4)
    added = 0 if chars in (LETTER, HEX) else MEMBER * (len(members) - 1)
    spans_words = bool(mask & mask_of(WORD) and mask & mask_of(SPACE))
    narrow = NARROW_LETTERS * ("a-z" in members or "A-Z" in members) * (0.5 if chars == UPPER else 1)
    return Price(
        PIECE * (1 + 0.2 * (chars == SPACE)) + added / 2,
        LITERAL_WORD * 0.6 * letters,
        LITERAL_DIGIT * digits
        + narrow
        + added * (1 if spans_words else 0.4)
        + LISTED_PROSE * bool(spans_words and mask & mask_of(LOWER)),
        log2(kinds)
        + 0.5 * spans_words
        + SCRIPT_SLACK * any(len(member) == 3 and member >= "ぁ" for member in members),
        min(-log2(share_of(chars)), 3.5 if digits else 8),
    )


def _run(run: Repeat, chars: Chars) -> Price:
    length, wording, accident, slack, bits = _set(chars)
    bits *= 1 + 0.5 * (min(run.low, 12) - 1)
    counting = LETTER_COUNT if mask_of(chars) & mask_of(LETTER) and chars != HEX else DIGIT_COUNT
    if run.high is None and len(chars.members) > 2:
        counting = 0
    if run.low == run.high:
        return Price(length, wording, accident + counting, slack, bits + 1)
    if run.low > 1 or (run.high or 0) > 1:
        return Price(length + COUNT_RANGE / 2, wording, accident + counting + COUNT_RANGE / 2, slack, bits)
    is_usual = _is_usually_a_run(chars) and chars != SPACE
    length += PIECE * ((-0.5 if is_usual else 1.5) + (is_lazy(run) != (chars in WILDCARDS)))
    if run.low == 0:
        return Price(length + OPTION, wording, accident, slack + 0.7)
    return Price(length, wording, accident + RUN, slack, bits)


def _group(group: Repeat) -> Price:
    length, wording, accident, slack, bits = _price(group.item)
    if group.low == group.high:
        # Two rounds read better written out, and three or more folded.
        rounds = min(group.low, 4)
        return Price(
            length * 2.5 + 0.001, wording, accident * min(rounds, 3), slack * min(rounds, 3), bits * rounds
        )
    if group.low == 0:
        return Price(length + GROUP / 2, wording, OPTION + _as_rare(group.item), slack + 1)
    return Price(length + GROUP, wording, accident, slack + 0.5, bits)


def _choice(options: Items) -> Price:
    lengths, wordings, _, slacks, bits = zip(*map(_price, options), strict=True)
    words, spread = sum(map(is_word, options)), log2(len(options))
    length = sum(lengths) + CHOICE * (len(options) - 1) + GROUP * (len(options) - words)
    accident = sum(map(_as_rare, options)) - LISTED_WORD * all(map(_has_a_word, options))
    return Price(length, sum(wordings), accident, sum(slacks) + spread, min(bits) - spread)


def _as_rare(part: Node) -> float:
    """The accidents of a part that only some values have. A word that one has must not pay its way."""
    price = _price(part)
    return RARE_PART * price.accident + price.length / 2 + LISTED_WORD * _has_a_word(part)


def _has_a_word(part: Node) -> bool:
    return any(isinstance(node, Concat) and is_word(node) for node in walk(part))


def _look(look: Look) -> Price:
    inner = _set(look.item) if isinstance(look.item, Chars) else _price(look.item)
    if not look.negated:
        return (
            inner._replace(length=inner.length + GROUP) if look.behind else Price(PIECE, 0, LINE_EDGE, 0, 6)
        )
    if isinstance(look.item, Chars) and not is_word(look.item):
        signs = sum(len(member) == 1 for member in look.item.members)
        return Price(inner.length + PIECE, accident=inner.accident + MEMBER * bool(signs))
    return Price(inner.length + EXCEPTION, accident=inner.accident + 3 * inner.wording)
