"""The signs that a rule no longer fits. Each compares one field's tally with its profile.

Three examples say little about what is rare, so a sign asks how likely the run would be if nothing had
changed, given that few examples. It also needs a large change: in a million documents, any small one shows.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from suchas.drift.profile import DIGITS, LETTERS, Profile, shape_of, traits_of
from suchas.drift.slips import ABSENT, Slips
from suchas.drift.tally import FieldTally, Sighting


class Sign(NamedTuple):
    problem: str
    sources: Sequence[str]


class _Belief(NamedTuple):
    """A beta prior on how often something holds, and when a run departs from the examples enough to tell."""

    holds: float
    fails: float
    chance: float
    """The run must be less likely than this,"""
    share: float
    """and have at most this much of the examples' share."""

    def is_broken(self, shown: int, examples: int, found: int, among: int) -> bool:
        """Whether `found` of `among` are too few, where `shown` of the `examples` were."""
        if found * examples > self.share * shown * among:
            return False
        size = min(among, _LARGEST_TEST)
        a, b = self.holds + shown, self.fails + examples - shown
        ways = (
            math.comb(size, n) * math.exp(_log_beta(a + n, b + size - n) - _log_beta(a, b))
            for n in range(round(found * size / among) + 1)
        )
        return sum(ways) < self.chance


_LARGEST_TEST = 100
# Most fields are in every document, and most are always numbers or always words. Finer traits come and go.
_PRESENCE = _Belief(holds=0.5, fails=0.15, chance=0.03, share=0.85)
_EXISTENCE = _PRESENCE._replace(chance=0.05, share=0)
_KIND = _Belief(holds=0.5, fails=0.15, chance=0.05, share=0.7)
_TRAIT = _Belief(holds=1, fails=1, chance=0.01, share=0.25)
_COUNT = _Belief(holds=0.5, fails=0.3, chance=0.02, share=0.2)

_LENGTH_FACTOR = 1.5
_COUNT_FACTOR = 1.5
_TRAITS_AND_EXAMPLES = 4
# The shares of a run's values, and of its documents, from which one value counts as stuck.
_STUCK_VALUES = 1 / 3
_STUCK_DOCUMENTS = 0.8
# Four documents with two reasons for doubt, or three with all three.
_REPEATS_AND_REASONS = 6
_SILENT_SHARE = 0.2
_SLIPPING_SHARE = 0.005
_VALUES_DUE_IN_SILENCE = 20


def missing(profile: Profile, tally: FieldTally, lines: bool) -> Sign | None:
    """Lines are picked as examples because they have a value, so their share says nothing about a log."""
    unit = "line" if lines else "document"
    counts = f"the examples had one in {profile.present:,} of {profile.documents:,}"
    shares = profile.present, profile.documents, tally.present, tally.documents
    if _EXISTENCE.is_broken(*shares) or (not tally.present and profile.present == profile.documents):
        return Sign(f"no value in any {unit}, though {counts}", tally.lacking)
    before = tally.documents - tally.silence
    is_silent = tally.silence >= _SILENT_SHARE * tally.documents
    if tally.present and is_silent and tally.silence * tally.present >= _VALUES_DUE_IN_SILENCE * before:
        problem = f"no value in the last {tally.silence:,} {unit}s, after {tally.present:,} that had one"
        return Sign(problem, tally.silent)
    if not lines and _PRESENCE.is_broken(*shares):
        lacking = tally.documents - tally.present
        return Sign(f"no value in {lacking:,} of {tally.documents:,} {unit}s, though {counts}", tally.lacking)
    return None


def miscounted(profile: Profile, tally: FieldTally, lines: bool) -> Sign | None:
    if lines != profile.of_lines or not tally.sample:
        return None
    fewest, most = profile.values_a_document
    more = [seen for seen in tally.sample if seen.count > _COUNT_FACTOR * most]
    fewer = [seen for seen in tally.sample if seen.count * _COUNT_FACTOR**2 < fewest]
    for odd, word in (more, "more"), (fewer, "fewer"):
        alike = len(tally.sample) - len(odd)
        if _COUNT.is_broken(profile.present, profile.present, alike, len(tally.sample)):
            usual = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
            problem = f"{word} values at a time, such as {odd[0].count:,} where the examples had {usual}"
            return Sign(problem, [seen.source for seen in odd])
    return None


def misshapen(profile: Profile, tally: FieldTally, lines: bool) -> Sign | None:
    traits = {value: traits_of(value) for seen in tally.sample for value in seen.values}
    for odd in _other_kinds(profile, traits):
        usual = sum(odd.isdisjoint(seen.values) for seen in tally.sample)
        if odd and _KIND.is_broken(profile.present, profile.present, usual, len(tally.sample)):
            return _unlike(profile, tally.sample, odd)
    # Repeats, and the values of one document, are much alike, so they add little evidence.
    examples = min(profile.different_values, 2 * profile.present)
    among = min(2 * len(traits), len(tally.sample))
    broken = [
        odd
        for odd in _departures(profile, traits)
        if odd and _TRAIT.is_broken(examples, examples, round(among * (1 - len(odd) / len(traits))), among)
    ]
    # Any one example has some rare trait, so the fewer there are, the more traits must differ.
    if broken and len(broken) + examples >= _TRAITS_AND_EXAMPLES:
        return _unlike(profile, tally.sample, broken[0])
    return None if lines else _stuck(profile, tally.sample)


SIGNS: tuple[Callable[[Profile, FieldTally, bool], Sign | None], ...] = (missing, miscounted, misshapen)


def _other_kinds(profile: Profile, traits: dict[str, set[str]]) -> Iterator[set[str]]:
    """The values that are words where the examples were numbers, and the reverse."""
    is_words = f"starts with {LETTERS}" in profile.usual_traits
    # Words stay words without their number, as an address does without its postcode.
    for kind in (LETTERS,) if is_words else (LETTERS, DIGITS):
        if kind in profile.usual_traits:
            yield {value for value in traits if kind not in traits[value]}
    if LETTERS not in profile.usual_traits + profile.other_traits:
        yield {value for value in traits if LETTERS in traits[value]}


def _departures(profile: Profile, traits: dict[str, set[str]]) -> Iterator[set[str]]:
    """For each thing that the examples have in common, the values that differ in it."""
    for trait in profile.usual_traits:
        yield {value for value in traits if trait not in traits[value]}
    for trait in sorted(set().union(*traits.values()).difference(profile.usual_traits, profile.other_traits)):
        yield {value for value in traits if trait in traits[value]}
    shortest, longest = profile.lengths
    yield {value for value in traits if len(value) > _LENGTH_FACTOR * longest}
    yield {value for value in traits if len(value) * _LENGTH_FACTOR < shortest}


def _stuck(profile: Profile, sample: Sequence[Sighting]) -> Sign | None:
    """A label or a placeholder is the same everywhere. So may a value be, if it is like the examples'."""
    counts = Counter(value for seen in sample for value in seen.values)
    for value, count in counts.most_common(1):
        if shape_of(value) in profile.shapes or count < _STUCK_VALUES * counts.total():
            return None
        sources = [seen.source for seen in sample if value in seen.values]
        is_everywhere = len(sources) >= _STUCK_DOCUMENTS * len(sample)
        is_odd = any(_departures(profile, {value: traits_of(value)}))
        reasons = is_everywhere + is_odd + (profile.different_values > 1)
        if reasons >= 2 and len(sources) + reasons >= _REPEATS_AND_REASONS:
            new, old = _quoted(value), _quoted(profile.shapes[0])
            return Sign(f"{new} comes again and again, unlike the examples, which look like {old}", sources)
    return None


def _unlike(profile: Profile, sample: Sequence[Sighting], odd: set[str]) -> Sign:
    found = [(value, seen.source) for seen in sample for value in seen.values if value in odd]
    new, old = _quoted(found[0][0]), _quoted(profile.shapes[0])
    sources = list(dict.fromkeys(source for _, source in found))
    return Sign(f"values such as {new} are unlike the examples, which look like {old}", sources)


def _quoted(value: str) -> str:
    return repr(value if len(value) <= 40 else f"{value[:39]}…")


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def slipping(field: str, profiles: Mapping[str, Profile], slips: Slips) -> Iterator[Sign]:
    profile, least = profiles[field], _SLIPPING_SHARE * slips.texts
    own = {kind: slip for (name, kind), slip in slips.found.items() if name == field}
    absent = own.pop(ABSENT, None)
    is_in_every_row = profile.of_lines and profile.present == max(each.present for each in profiles.values())
    if absent and absent.times >= least and is_in_every_row:
        share = f"{max(absent.times / slips.texts, 0.01):.0%}"
        yield Sign(f"no value in {share} of the lines that have other fields of the row", absent.sources)
    cuts = Counter({cut: slip.times for cut, slip in own.items() if _is_new(cut, profile)})
    if cuts and cuts.total() >= least:
        _, sources, value, token = own[cuts.most_common(1)[0][0]]
        yield Sign(f"values are cut inside a token, such as {_quoted(value)} of {_quoted(token)}", sources)


def _is_new(cut: str, profile: Profile) -> bool:
    """A slash or a colon parts tokens as often as it joins them, unless the values hold one."""
    joint = cut.split()[1]
    joins = joint not in "/:" or joint in profile.usual_traits + profile.other_traits
    return joins and profile.cuts is not None and cut not in profile.cuts
