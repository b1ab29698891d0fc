"""What a branch is worth before it is tried: the one definition of "simpler", and of "specific"."""

from functools import lru_cache
from math import log2, sqrt
from typing import NamedTuple

from suchas.regex.ast import ANYTHING, DIGIT, WORD_EDGE, Choice, Node, character_of, walk
from suchas.text.learn import prices
from suchas.text.learn.branch import Branch, Phenotype, is_assertion
from suchas.text.learn.characters import BLANK_BIT, LETTER, LOWER, UPPER, bit_of, mask_of
from suchas.text.learn.items import Items, as_run, is_word
from suchas.text.learn.prices import Price, price_of_items
from suchas.text.learn.reach import reach_of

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

_STOPS = bit_of(".") | bit_of(",")
_ALPHANUMERIC = mask_of(LETTER) | mask_of(DIGIT)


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
            closing and closing[2] is None and mask_of(closing[0]) & _STOPS and not branch.right
        )
        # Of two guards that do the same, `\b` is the plainer.
        form += 1.5 * prices.PIECE * bool(grown.before and not branch.left)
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
    return price._replace(accident=price.accident + by_chance - widths * (prices.DIGIT_COUNT + prices.RUN))


@lru_cache(maxsize=2**14)
def _fixed_widths(items: Items) -> int:
    """How many numbers the items have, if they are only numbers of one width each and signs."""
    runs = [as_run(item) for item in items if reach_of(item).anywhere & _ALPHANUMERIC]
    return len(runs) if all(run and run[0] == DIGIT and run[1] == run[2] != 1 for run in runs) else 0


@lru_cache(maxsize=2**14)
def _context(items: Items) -> Price:
    """A word with its punctuation is a label, which is there for a reason. Other neighbours just happen."""
    length, wording, accident, slack, bits = price_of_items(items)
    pieces = [item for item in items if not is_assertion(item)]
    masks = [reach_of(piece).anywhere for piece in pieces if not is_word(piece)]
    extent = CONTEXT * bool(pieces) + CONTEXT_PIECE * len(pieces)
    if len(masks) < len(pieces) and not any(mask & _ALPHANUMERIC for mask in masks):
        return Price(
            length, wording + LABEL_EXTENT * extent, accident, slack, LABEL_TRUST * min(bits, MOST_LABEL_BITS)
        )
    accident += extent + LETTERS_IN_CONTEXT * sum(bool(mask & mask_of(LETTER)) for mask in masks)
    if len(items) == len(masks) == 1 and masks[0] & BLANK_BIT:
        # A space says nothing, and asking for one misses the value at the edge of a line.
        return Price(length, wording, accident + extent, slack)
    return Price(length, wording, accident, slack, min(bits, MOST_NEIGHBOUR_BITS))


def _takes_a_trailing_space(last: Node) -> bool:
    r"""As `[\d ]+` does. A set that runs up to a delimiter is another matter."""
    run = as_run(last)
    return run is not None and not run[0].negated and bool(mask_of(run[0]) & BLANK_BIT)


def _cuts(inwards: Items) -> bool:
    """Whether a body can stop, at this end, in the middle of a word or number."""
    for item in inwards:
        reach, run = reach_of(item), as_run(item)
        takes_the_rest = reach.loops and not (run and run[0] in (LOWER, UPPER, LETTER))
        if reach.first & _ALPHANUMERIC and not takes_the_rest:
            return True
        if not reach.can_be_empty:
            break
    return False
