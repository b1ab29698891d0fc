"""The fitness of section 3.1: precision, then character accuracy, then shortness.

Most offspring are no better than the worst survivor. `assess` leaves each as soon as that is certain,
so the search takes the course that it would take if every individual were run over all the text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from suchas.papers.separate_and_conquer.genes import Genome
from suchas.papers.separate_and_conquer.screen import Screen, mark_starts, next_start
from suchas.papers.separate_and_conquer.translation import Translation
from suchas.regex.jit import subroutine
from suchas.regex.matcher import Ints, Symbols, match, new_stack
from suchas.spellings import Span

Fitness = tuple[float, float, float]
"""Precision, accuracy and minus the length, so that the greater tuple is the better."""

UNFIT = (-1.0, 0.0, 0.0)
_TRAPS = 8
_ROUNDING = 1e-6  # So that a precision equal to the floor's is never taken for a lower one.


class Target(NamedTuple):
    """The training set. `desired` and `undesired` count such characters before each position.

    `slice_ends` has, at the start of a desired slice, its end. `traps` are undesired positions
    where other individuals have lately matched, the latest first; 0 is none.
    """

    text: Symbols
    slices: Ints
    slice_ends: Ints
    desired: Ints
    undesired: Ints
    traps: Ints
    stack: Ints


def new_target(text: Symbols, desired: Sequence[Span], undesired: NDArray[np.bool_]) -> Target:
    slice_ends, inside = np.zeros(len(text), np.int32), np.zeros(len(text), bool)
    for start, end in desired:
        slice_ends[start], inside[start:end] = end, True
    counts = [np.pad(mask, (1, 0)).cumsum(dtype=np.int32) for mask in (inside, undesired)]
    slices, traps = np.array(desired, np.int32), np.zeros(_TRAPS, np.int32)
    return Target(text, slices, slice_ends, counts[0], counts[1], traps, new_stack())


@subroutine
def assess(
    genome: Genome,
    translation: Translation,
    rows: int,
    classes: int,
    length: int,
    target: Target,
    screen: Screen,
    floor: Fitness,
) -> Fitness:
    """The fitness of the translated genome if that is above `floor`, and else no more than `floor`."""
    shortness = -float(length)
    most_hits = _possible_hits(translation, target, shortness, floor)
    if most_hits == 0 and floor[0] > 0:
        return UNFIT
    if floor[0] == 1 and _falls_in_trap(translation, target):
        return UNFIT
    mark_starts(screen, genome, translation, rows, classes)
    hits = misses = desired = undesired = 0
    at = next_start(screen, 1)
    while at < screen.last_position:
        end = _end_from(translation, target, at)
        if end > at:
            good, bad = target.desired[end] - target.desired[at], target.undesired[end] - target.undesired[at]
            desired, undesired = desired + good, undesired + bad
            if end == target.slice_ends[at]:
                hits += 1
            elif good or bad:
                misses += 1
                if most_hits < floor[0] * (most_hits + misses) - _ROUNDING:
                    _set_trap(target, at)
                    return UNFIT
        at = next_start(screen, max(end, at + 1))
    return hits / max(hits + misses, 1), _accuracy(target, desired, undesired), shortness


@subroutine
def _possible_hits(translation: Translation, target: Target, shortness: float, floor: Fitness) -> int:
    """How many desired slices match from their own starts, or 0 once a perfectly precise `floor` is safe.

    Perfect precision extracts whole desired slices and nothing else that is annotated, so those slices settle
    its accuracy. It also rules out any other match from a slice's start, since either that match or an
    earlier one that covers its start would be a wrong extraction.
    """
    hits, characters = 0, np.int64(target.desired[-1])
    if (1.0, 1.0, shortness) <= floor:
        return 0
    for number in range(len(target.slices)):
        start, end = target.slices[number, 0], target.slices[number, 1]
        found = _end_from(translation, target, start)
        if found == end:
            hits += 1
        elif floor[0] == 1:
            characters -= end - start
            if found > start or (1.0, _accuracy(target, characters, 0), shortness) <= floor:
                return 0
    return hits


@subroutine
def _falls_in_trap(translation: Translation, target: Target) -> bool:
    """A match from an undesired position is a wrong extraction, unless an earlier wrong one covers it."""
    for trap in target.traps:  # noqa: SIM110
        if trap and _end_from(translation, target, trap) > trap:
            return True
    return False


@subroutine
def _set_trap(target: Target, at: int) -> None:
    if target.undesired[at + 1] > target.undesired[at]:
        for number in range(_TRAPS - 1, 0, -1):
            target.traps[number] = target.traps[number - 1]
        target.traps[0] = at


@subroutine
def _accuracy(target: Target, desired: int, undesired: int) -> float:
    """The mean of formulas 4 and 5, given how many characters of each kind are extracted."""
    return float((desired / target.desired[-1] + 1 - undesired / max(target.undesired[-1], 1)) / 2)


@subroutine
def _end_from(translation: Translation, target: Target, start: int) -> int:
    return match(translation.program, 0, translation.sets, target.text, start, target.stack)
