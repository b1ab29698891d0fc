"""What a branch is worth before it is tried: the one definition of "simpler", and of "specific"."""

from functools import lru_cache
from itertools import pairwise
from math import log2, sqrt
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
    character_of,
    items_of,
    walk,
)
from suchas.regex.charset import CharSet, charset_of
from suchas.regex.properties import properties_of
from suchas.text.learn.branch import Branch, Phenotype, is_assertion
from suchas.text.learn.classes import (
    ANY_LETTER,
    HEX,
    IN_LINE,
    LETTER,
    LOWER,
    UPPER,
    share_of,
)
from suchas.text.learn.items import Items, as_run, is_lazy, is_word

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
    first, second = properties_of(one), properties_of(other)
    shared = first.last & second.first
    return (
        bool(shared)
        and (first.loops or second.loops)
        and not (first.can_be_empty or second.can_be_empty)
        and " " not in first.consumed | second.consumed
    )


@lru_cache(maxsize=2**15)
def _words_and_blanks(item: Node) -> tuple[int, int]:
    """How many words of any spelling the item stands for, less its numbers; and how many spaces."""
    if isinstance(item, Repeat) and not isinstance(item.item, Chars):
        words, blanks = map(sum, zip(*map(_words_and_blanks, items_of(item.item)), strict=True))
        return words * max(item.low, 1), blanks * max(item.low, 1)
    facts = properties_of(item)
    is_any_word = facts.loops and bool(facts.consumed & charset_of(LOWER))
    return is_any_word - (facts.consumed == charset_of(DIGIT)), (" " in facts.consumed)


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
        0.45 + 0.25 * (" " in charset_of(chars)) + 0.3 * (chars in WILDCARDS) + 0.2 * (chars == ANYTHING)
    )
    return Price(PIECE * (1 + (len(chars.members) > 2)), slack=WILDCARD_SLACK * breadth, bits=bits)


def _listed_set(chars: Chars) -> Price:
    members, held = chars.members, charset_of(chars)
    singles = [member for member in members if len(member) == 1]
    digits, letters = sum(map(str.isdecimal, singles)), sum(map(str.isalpha, singles))
    kinds = len(members) - len(singles) + (r"\w" in members) + min(len(singles), 1 + len(singles) / 4)
    added = 0 if chars in (LETTER, HEX) else MEMBER * (len(members) - 1)
    spans_words = bool(held & charset_of(WORD) and held & charset_of(SPACE))
    narrow = NARROW_LETTERS * ("a-z" in members or "A-Z" in members) * (0.5 if chars == UPPER else 1)
    return Price(
        PIECE * (1 + 0.2 * (chars == SPACE)) + added / 2,
        LITERAL_WORD * 0.6 * letters,
        LITERAL_DIGIT * digits
        + narrow
        + added * (1 if spans_words else 0.4)
        + LISTED_PROSE * bool(spans_words and held & charset_of(LOWER)),
        log2(kinds)
        + 0.5 * spans_words
        + SCRIPT_SLACK * any(len(member) == 3 and member >= "ぁ" for member in members),
        min(-log2(share_of(chars)), 3.5 if digits else 8),
    )


def _run(run: Repeat, chars: Chars) -> Price:
    length, wording, accident, slack, bits = _set(chars)
    bits *= 1 + 0.5 * (min(run.low, 12) - 1)
    counting = LETTER_COUNT if charset_of(chars) & charset_of(LETTER) and chars != HEX else DIGIT_COUNT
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


BRANCH = 0.33
CONTEXT = 0.04
CONTEXT_PIECE = 0.04
CAPTURE = 0.05
BOUND = 0.2
OPEN_EDGE = 0.06
DELIMITED_BOUND = 0.4
LETTERS_IN_CONTEXT = 0.15
BOTH_GUARDS = 0.2
LOOSE_END = 0.3
NAMED_LABEL = 0.2
ADRIFT = 0.45
ALL_LITERAL = 0.6
LEFT_TRUST = 0.8
RIGHT_TRUST = 0.5
LABEL_TRUST = 1.45
WORDING_IN_VALUE = 0.7
BODY_POWER = 0.88
MOST_LABEL_BITS = 12.5
MOST_NEIGHBOUR_BITS = 8.0
LABEL_EXTENT = 0.25
ENOUGH_BITS = 18.0
CHANCE_RISK = 0.5
SHORT_TEXT_RISK = 0.25
SLACK_RISK = 0.02
LONE_WORDING = 2.5
FEW_ACCIDENTS = 2.6
FEW_VALUES_WEIGHT = 0.5
GROWTH = 0.15
_AMPLE_TEXT = 2000

_STOPS = CharSet.of(".,")
_ALPHANUMERIC = charset_of(LETTER) | charset_of(DIGIT)


class Hints(NamedTuple):
    padded: bool
    """Numbers in the values have leading zeros, so their widths are no accident."""
    names: frozenset[Node]
    """The words of the field's name, which are likely to be its label."""


class Prior:
    """Turns a price into a penalty, for examples of this size."""

    def __init__(self, values: int, characters: int) -> None:
        # Among more values, one hit matters less to the user, and a piece takes as long to read.
        self._length_weight = (values / 10) ** GROWTH
        # A few labels are surely right, so a rule should fit them all.
        self._weight = min(1.0, FEW_VALUES_WEIGHT + values / 25)
        # In a short text, a vague pattern has had no chance to go wrong.
        self._chance_risk = CHANCE_RISK * (1 + SHORT_TEXT_RISK * max(0.0, log2(_AMPLE_TEXT / characters)))

    def penalty(self, price: Price, hits: float) -> float:
        length, wording, accident, slack, bits = price
        hits = max(hits, 1.0)
        return self._weight * float(
            length * self._length_weight
            + wording * (1 + LONE_WORDING / hits**2)
            + accident * (1 + FEW_ACCIDENTS / hits)
            + slack * SLACK_RISK * hits**0.75
            + self._chance_risk * max(0.0, 1 - bits / ENOUGH_BITS) ** 2 * sqrt(hits)
        )


def price_of(branch: Branch, grown: Phenotype, hints: Hints) -> Price:
    padded = hints.padded
    left, body, right = _context(branch.left), _body(branch.body, padded), _context(branch.right)
    open_edges = (not grown.before and _cuts(branch.body)) + (
        not (branch.right or (padded and _fixed_widths(branch.body))) and _cuts(branch.body[::-1])
    )
    form = (
        BRANCH
        + CAPTURE * grown.consumes
        + BOUND * grown.bounds * (DELIMITED_BOUND if left.bits and right.bits else 1)
        + OPEN_EDGE * open_edges
    )
    # An engine without lookaround cannot use one separator as the end of a value and the start of the next.
    form += BOTH_GUARDS * bool(
        grown.before and branch.right and branch.right != (WORD_EDGE,) and not right.bits
    )
    form += LOOSE_END * (not branch.right and _takes_a_trailing_space(branch.body[-1]))
    if not left.bits:
        # A wildcard that no context pins down is retried at every word, and starts where the line happens to.
        opening = as_run(branch.body[0])
        form += ADRIFT * bool(opening and (opening[0].negated or opening[0] == ANYTHING))
        # In running text, a run that takes signs would also take the comma after the value.
        closing = as_run(branch.body[-1])
        form += LOOSE_END * bool(
            closing and closing[2] is None and charset_of(closing[0]) & _STOPS and not branch.right
        )
        # Of two guards that do the same, `\b` is the plainer.
        form += 1.5 * PIECE * bool(grown.before and not branch.left)
    return Price(
        left.length + body.length + right.length + form,
        left.wording + body.wording + right.wording - NAMED_LABEL * (not hints.names.isdisjoint(branch.left)),
        left.accident + body.accident + right.accident,
        left.slack + body.slack + right.slack,
        body.bits**BODY_POWER + LEFT_TRUST * left.bits + RIGHT_TRUST * right.bits,
    )


def fewest_hits(branch: Branch) -> int:
    """With fewer hits than this, the branch has only learned values by heart: each word needs two."""
    nodes = [node for items in branch for item in items for node in walk(item)]
    if not any((character_of(node) or " ").isalnum() for node in nodes):
        return 1
    return 2 * max([1, *(sum(map(is_word, node.options)) for node in nodes if isinstance(node, Choice))])


def appeal_of(context: Items) -> float:
    """How well a context is worth trying."""
    return (1 + _context(context).bits) / (1 + len(context))


@lru_cache(maxsize=2**14)
def _body(items: Items, padded: bool) -> Price:
    price = price_of_items(items)
    # Values often share a word by chance: the same month, the same street.
    by_chance = WORDING_IN_VALUE * price.wording + ALL_LITERAL * all(map(is_word, items))
    widths = _fixed_widths(items) * padded
    return price._replace(accident=price.accident + by_chance - widths * (DIGIT_COUNT + RUN))


@lru_cache(maxsize=2**14)
def _fixed_widths(items: Items) -> int:
    """How many numbers the items have, if they are only numbers of one width each and signs."""
    runs = [as_run(item) for item in items if properties_of(item).consumed & _ALPHANUMERIC]
    return len(runs) if all(run and run[0] == DIGIT and run[1] == run[2] != 1 for run in runs) else 0


@lru_cache(maxsize=2**14)
def _context(items: Items) -> Price:
    """A word with its punctuation is a label, which is there for a reason. Other neighbours just happen."""
    length, wording, accident, slack, bits = price_of_items(items)
    pieces = [item for item in items if not is_assertion(item)]
    sets = [properties_of(piece).consumed for piece in pieces if not is_word(piece)]
    extent = CONTEXT * bool(pieces) + CONTEXT_PIECE * len(pieces)
    if len(sets) < len(pieces) and not any(held & _ALPHANUMERIC for held in sets):
        return Price(
            length, wording + LABEL_EXTENT * extent, accident, slack, LABEL_TRUST * min(bits, MOST_LABEL_BITS)
        )
    accident += extent + LETTERS_IN_CONTEXT * sum(bool(held & charset_of(LETTER)) for held in sets)
    if len(items) == len(sets) == 1 and " " in sets[0]:
        # A space says nothing, and asking for one misses the value at the edge of a line.
        return Price(length, wording, accident + extent, slack)
    return Price(length, wording, accident, slack, min(bits, MOST_NEIGHBOUR_BITS))


def _takes_a_trailing_space(last: Node) -> bool:
    r"""As `[\d ]+` does. A set that runs up to a delimiter is another matter."""
    run = as_run(last)
    return run is not None and not run[0].negated and (" " in charset_of(run[0]))


def _cuts(inwards: Items) -> bool:
    """Whether a body can stop, at this end, in the middle of a word or number."""
    for item in inwards:
        facts, run = properties_of(item), as_run(item)
        takes_the_rest = facts.loops and not (run and run[0] in (LOWER, UPPER, LETTER))
        if facts.first & _ALPHANUMERIC and not takes_the_rest:
            return True
        if not facts.can_be_empty:
            break
    return False
