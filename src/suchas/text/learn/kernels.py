"""The compiled loops that run one candidate over the examples and weigh what it extracts."""

import numpy as np
from numpy.typing import NDArray

from suchas.regex.jit import kernel
from suchas.regex.matcher import NO_MATCH, Ints, Program, Sets, Symbols, match

Floats = NDArray[np.float64]

# Columns of `places`: spans that a label names. Those with one start are linked by NEXT.
START, END, DEMAND, NEXT = range(4)
NO_PLACE = -1
# Columns of `ground`, a row a character: the first place that starts here, and these flags.
FIRST_PLACE, FLAGS = range(2)
UNLABELLED, WANTED, CLAIMED = 1, 2, 4
# Columns of `demands`: how many places are still needed, and how many this scan has filled.
NEEDED, FILLED = range(2)
# Entries of `totals`.
GAIN, LOSS, UNKNOWN, STRAYS = range(4)

SURPLUS_LOSS = 0.15
HOPELESS = -1


@kernel()
def reachable(program: Program, body: int, sets: Sets, text: Symbols, stack: Ints, spans: Ints) -> int:
    """How many of the spans the program takes from row `body` on: no left context can make it take more."""
    count = 0
    for number in range(len(spans)):
        if match(program, body, sets, text, spans[number, START], stack) != NO_MATCH:
            count += stack[-1, 1] == spans[number, END]
    return count


@kernel(inline=True)
def _place_of(ground: Ints, places: Ints, start: int, end: int) -> int:
    place = ground[start, FIRST_PLACE]
    while place != NO_PLACE and places[place, END] != end:
        place = places[place, NEXT]
    return int(place)


@kernel(inline=True)
def _stray_loss(ground: Ints, start: int, end: int, near_miss: float) -> float:
    """What a match that is no labelled value loses; nothing where nobody has looked."""
    flags = 0
    for at in range(start, end):
        flags |= ground[at, FLAGS]
    if flags & CLAIMED:
        return 2.0
    return near_miss if flags & WANTED else 0.0 if flags & UNLABELLED else 1.0


@kernel()
def scan(
    program: Program,
    sets: Sets,
    text: Symbols,
    stack: Ints,
    filters: Sets,
    regions: Ints,
    ground: Ints,
    places: Ints,
    gains: Floats,
    demands: Ints,
    near_miss: float,
    most_loss: float,
    hits: Ints,
    strays: Ints,
    totals: Floats,
) -> int:
    """Try the program at each start in `regions`, as `finditer` would, skipping what is claimed.

    A match can only start at a symbol in `filters[0]`, behind one in `filters[1]`. Returns the number of
    places in `hits`, or HOPELESS as soon as the loss passes `most_loss`. `strays` gets some other matches.
    """
    count = stray_count = at = 0
    gain = loss = unknown = 0.0
    for region in range(len(regions)):
        at = max(at, regions[region, START])
        stop = regions[region, END]
        while at < stop and loss <= most_loss:
            if not (filters[0, text[at]] & filters[1, text[at - 1]]) or ground[at, FLAGS] & CLAIMED:
                at += 1
                continue
            resume = match(program, 0, sets, text, at, stack)
            start, end = stack[-1, 0], stack[-1, 1]
            if resume != NO_MATCH and start < end:
                place = _place_of(ground, places, start, end)
                if place == NO_PLACE:
                    lost = _stray_loss(ground, start, end, near_miss)
                    loss += lost
                    unknown += lost == 0
                    if stray_count < len(strays):
                        strays[stray_count, START], strays[stray_count, END] = start, end
                        stray_count += 1
                elif gains[place] <= 0:
                    loss -= gains[place]
                elif demands[places[place, DEMAND], FILLED] < demands[places[place, DEMAND], NEEDED]:
                    demands[places[place, DEMAND], FILLED] += 1
                    gain += gains[place]
                    hits[count] = place
                    count += 1
                elif not ground[start, FLAGS] & UNLABELLED:
                    loss += SURPLUS_LOSS
            at = max(resume, at + 1)
    for number in range(count):
        demands[places[hits[number], DEMAND], FILLED] = 0
    totals[GAIN], totals[LOSS], totals[UNKNOWN], totals[STRAYS] = gain, loss, unknown, stray_count
    return count if loss <= most_loss else HOPELESS
