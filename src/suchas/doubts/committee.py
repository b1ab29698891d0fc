"""A rule and its rivals on one document: the values on which they differ."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from suchas.datatypes.signs import with_signs
from suchas.doubts.spot import Spot
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.matches import Match, Region, Trace
from suchas.records.engine import Engine
from suchas.training import ResolvedExample

_MOST_DISPUTES = 500
_MOST_RIVALS = 12
_LEAST_CHANCE = 0.002


class Committee:
    def __init__(self, extractor: Extractor, partial: Sequence[ResolvedExample[Any]]) -> None:
        """Where the rule goes on beyond `partial` labels, one that stops at them is no rival."""
        self._engine = extractor.engine
        partial = [example for example in partial if not _stops_at_labels(self._engine, example)]
        self._rivals: list[tuple[Any, float]] = []
        seats: Counter[frozenset[str]] = Counter()
        for rule, chance in sorted(extractor.rivals, key=lambda rival: -rival.chance):
            engine = FORMATS[extractor.format].engine(with_signs(rule, extractor.saved.types))
            is_new = any(self._engine.rules.get(field) != engine.rules[field] for field in engine.fields)
            if (
                is_new
                and chance >= _LEAST_CHANCE
                and seats[fields := frozenset(engine.fields)] < _MOST_RIVALS
            ):
                seats[fields] += 1
                if not any(_stops_at_labels(engine, example) for example in partial):
                    self._rivals.append((engine, chance))

    def spots(self, whole: Region, text: str | None) -> list[Spot]:
        """One for each value that the rule takes, and for each other value that only rivals take."""
        own = dict(_keyed(self._engine.traces(whole), text))
        against: defaultdict[Hashable, float] = defaultdict(float)
        ranks: defaultdict[Hashable, set[int]] = defaultdict(set)
        others: dict[Hashable, Match] = {}
        instead: dict[Hashable, Match] = {}
        # In markup, values are far cheaper than their places, and most rivals take the same ones.
        values = {} if text is not None else whole.values(self._engine.rules)
        for rank, (engine, chance) in enumerate(self._rivals):
            if values and whole.values(engine.rules).items() <= values.items():
                continue
            theirs = dict(_keyed(engine.traces(whole), text))
            added = {key: match for key, match in theirs.items() if key not in own}
            dropped = [
                key for key, match in own.items() if key not in theirs and match.field in engine.fields
            ]
            for key in dropped:
                if len(dropped) <= _MOST_DISPUTES and (found := _counterpart(own[key], added, len(dropped))):
                    instead.setdefault(key, added.pop(found))
            for key in (*dropped, *added):
                against[key] += chance
                ranks[key].add(rank)
            others |= added
        spots = []
        for key, match in (*own.items(), *others.items()):
            spot = Spot(match.field, "taken" if key in own else "untaken", match)
            if key in against:
                sign = "rivals take another" if key in instead else "rivals differ"
                share = min(against[key], 1)
                spot.signs |= {sign: share**0.5, "any rival differs": share**0.1}
                spot.likeness = frozenset(ranks[key])
                spot.other = instead.get(key)
            spots.append(spot)
        return spots


def _stops_at_labels(engine: Engine, example: ResolvedExample[Any]) -> bool:
    labels = [example.labels[field] for field in engine.fields if field in example.labels]
    found = len(engine.traces(example.index.region))
    return all(each.partial for each in labels) and found <= sum(len(each.wanted) for each in labels)


def _keyed(traces: Iterable[Trace], text: str | None) -> Iterator[tuple[Hashable, Match]]:
    """Two rules agree if they take the same value from the same line, or in markup from any node."""
    repeats: Counter[Hashable] = Counter()
    for match, *_ in traces:
        line = (text or "").rfind("\n", 0, match.start or 0)
        repeats[place := (match.field, match.value.strip(), line)] += 1
        yield (place, repeats[place]), match


def _counterpart(match: Match, added: dict[Hashable, Match], dropped: int) -> Hashable | None:
    """What a rival takes in place of the match: a value that overlaps it, or else its only other one."""
    same_field = [(key, other) for key, other in added.items() if other.field == match.field]
    for key, other in same_field:
        if overlap(match, other):
            return key
    return same_field[0][0] if len(same_field) == dropped == 1 else None


def overlap(one: Match, other: Match) -> bool:
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return one.value in other.value or other.value in one.value
    return one.start < other.end and other.start < one.end
