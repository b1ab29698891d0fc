"""The spots of many documents: which kinds are likely to be wrong, and which documents would settle most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappushpop, nlargest
from math import log, sqrt, sumprod
from pathlib import Path
from typing import Any, NamedTuple

from suchas.comparison import compare
from suchas.doubts.forms import Coverage, Form
from suchas.doubts.inspection import Inspector
from suchas.doubts.spot import Spot, chance_of
from suchas.doubts.wording import question_about
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.io.documents import Document, FormatName
from suchas.matches import Match
from suchas.report import Doubt
from suchas.text.rows.stream import is_of_rows
from suchas.training import ResolvedExample

# Only about so many candidates are held, however many documents go by.
_SHORTLIST = 1000
_LEFT_ONCE_SETTLED = 0.1
_COMMONNESS_POWER = 0.25
# A document is measured by the common forms of value that it adds, by those of its likely mistakes, and by
# its doubts. Each measure has a weight, and an amount that is too slight to choose by.
_MEASURES = (1, 0.005), (0.5, 0.002), (1, 0.1)
# A spot that is less likely to be a value adds no forms.
_FAINT = 0.02
# Lines that differ only in their digits raise the same doubts, so a few stand for all.
_DIGITS_ALIKE = str.maketrans("012345678", "9" * 9)
_INSPECTED_A_FORM, _MOST_FORMS, _LONGEST_FORM = 10, 50_000, 500
LEAST_CHANCE = 0.25
"""A spot that is less likely to be wrong is not worth the user's attention."""
_DOUBTS_A_FIELD = 2
# More than these say nothing of the rule, only of the size of the input.
_MANY_VALUES = 20
_MOST_DOUBTS = 5


@dataclass(frozen=True)
class Suggestion:
    """A `document` to label, with its `number` among those given (from 0), its name, and its chief doubt."""

    number: int
    source: str
    document: Document
    field: str
    place: Match | None
    reason: str


class Candidate(NamedTuple):
    number: int
    source: str
    document: Document
    spots: dict[Hashable, Spot]
    """One of each kind."""
    forms: dict[Hashable, Counter[Form]]
    """By the kind of spot. It is emptied once they are counted."""
    values: defaultdict[Form, float]
    mistakes: defaultdict[Form, float]
    """The expected counts of each form among its values, and among the rule's mistakes."""


def identity_of(document: Document, format: FormatName) -> Path | str:
    """What makes two documents the same one: their file, or else their text."""
    return document.resolve() if isinstance(document, Path) else FORMATS[format].text(document)


class Survey:
    """Of the documents that are added, `count` will be chosen."""

    def __init__(
        self, extractor: Extractor, examples: Sequence[ResolvedExample[Any]], count: int = 0
    ) -> None:
        self._inspector = Inspector(extractor, examples)
        self._format = FORMATS[extractor.format]
        self.domain = _domain_of(extractor, examples)
        self._count = count
        self._examples = {identity_of(example.given, extractor.format): example for example in examples}
        self._of_the_rule = {field: _features_of_rule(extractor, field) for field in extractor.fields}
        self._blanks = {name: p.documents - p.present for name, p in extractor.saved.profiles.items()}
        self.candidates: dict[Path | str, Candidate] = {}
        self._spots: defaultdict[Hashable, float] = defaultdict(float)
        self._forms: dict[str | None, tuple[int, list[Hashable]]] = {}
        self._settled: Counter[Hashable] = Counter()
        self._chances: dict[Spot, float] = {}
        self._values, self._mistakes = (Coverage(self._inspector.labelled_forms) for _ in range(2))

    def add(self, number: int, document: Document, source: str, stands_for: float = 1) -> None:
        identity = identity_of(document, self._format.name)
        example = self._examples.get(identity)
        is_line = isinstance(identity, str) and len(identity) < _LONGEST_FORM and not example
        form = str(identity).translate(_DIGITS_ALIKE) if is_line and self._format is TEXT else None
        inspected, keys = self._forms.get(form, (0, []))
        if inspected < max(self._count, _INSPECTED_A_FORM):
            spots = self._inspector.spots(document)
            spots = [spot for spot in spots if not (example and _is_answered(spot, example))]
            keys = [key for spot in spots for key in (spot.kind, (spot.field, spot.standing))]
            if spots and identity not in self.candidates:
                by_kind = {spot.kind: spot for spot in spots[::-1]}
                forms = self._inspector.forms(document, spots) if self._count else {}
                counts = defaultdict[Form, float](float), defaultdict[Form, float](float)
                self.candidates[identity] = Candidate(number, source, document, by_kind, forms, *counts)
            if form and len(self._forms) < _MOST_FORMS:
                self._forms[form] = inspected + 1, keys
        for key in keys:
            self._spots[key] += stands_for
        self._chances.clear()
        if len(self.candidates) > 2 * (size := max(self._count, _SHORTLIST)):
            kept = nlargest(size, self.candidates, self._ranking())
            self.candidates = {key: self.candidates[key] for key in kept}

    def features(self, spot: Spot) -> dict[str, float]:
        """The spot's signs, and what all the documents say of its kind."""
        taken = self._spots[spot.field, "taken"]
        share = self._spots[spot.field, spot.standing] / (taken + self._spots[spot.field, spot.standing])
        general = {
            "": 1,
            "share of its kind": self._share(spot),
            "share of its standing": share * (spot.standing != "taken"),
            **self._of_the_rule[spot.field],
            "blank examples": log(1 + self._blanks[spot.field]),
            "values found": log(1 + min(taken, _MANY_VALUES)) / 5,
            "no sign": not spot.signs,
        }
        return general | spot.signs

    def doubts(self) -> Iterator[Doubt]:
        """The likeliest mistakes that are common, each shown in one document, and none twice."""
        likely = [
            (candidate, spot)
            for candidate in self.candidates.values()
            for spot in candidate.spots.values()
            if self.chance(spot) >= LEAST_CHANCE
        ]
        asked: list[tuple[str, str, int]] = []
        for candidate, spot in sorted(likely, key=lambda pair: -self._weight(pair[1])):
            subject = "" if "no field is here" in spot.signs else spot.field
            is_new = all(
                number != candidate.number and (field, standing) != (subject, spot.standing)
                for field, standing, number in asked
            )
            of_field = sum(field == subject for field, _, _ in asked)
            if is_new and of_field < _DOUBTS_A_FIELD and len(asked) < _MOST_DOUBTS:
                asked.append((subject, spot.standing, candidate.number))
                yield self._doubt(candidate, spot)

    def best(self) -> list[Suggestion]:
        """Each choice settles its spots for those after it, so that a batch is varied."""
        suggestions: list[Suggestion] = []
        worth = self._ranking()
        queue = [(-worth(key), candidate.number, key) for key, candidate in self.candidates.items()]
        heapify(queue)
        while queue and len(suggestions) < self._count:
            # A worth only falls, so only the leader's needs working out again.
            _, number, key = heappop(queue)
            while (leader := heappushpop(queue, (-worth(key), number, key)))[1] != number:
                _, number, key = leader
            candidate = self.candidates.pop(key)
            chief = max(candidate.spots.values(), key=self.chance)
            reason = self._doubt(candidate, chief).question
            suggestions.append(Suggestion(*candidate[:3], chief.field, chief.place, reason))
            self._settled.update(candidate.spots.keys())
            self._values.show(candidate.values)
            self._mistakes.show(candidate.values)
            self._mistakes.show(candidate.mistakes)
        return suggestions

    def chance(self, spot: Spot) -> float:
        if spot not in self._chances:
            self._chances[spot] = chance_of(self.domain, spot.standing, self.features(spot))
        return self._chances[spot]

    def _doubt(self, candidate: Candidate, spot: Spot) -> Doubt:
        text = self._format.text(candidate.document) if self._format is TEXT else None
        return question_about(spot, candidate.source, candidate.document, text)

    def _share(self, spot: Spot) -> float:
        """Of the field's values, if all spots of this kind are values."""
        alike = self._spots[spot.kind]
        return alike / (self._spots[spot.field, "taken"] + (0 if spot.standing == "taken" else alike))

    def _weight(self, spot: Spot) -> float:
        """A label mends all spots of its kind, so a common one counts for more."""
        commonness: float = self._share(spot) ** _COMMONNESS_POWER
        if spot.place is None:
            # Each example without a value has answered this question once already.
            commonness /= 1 + self._blanks[spot.field]
        return self.chance(spot) * commonness * _LEFT_ONCE_SETTLED ** self._settled[spot.kind]

    def _ranking(self) -> Callable[[Path | str], float]:
        """A document's worth: by each measure, its share of the most that any document offers."""
        for candidate in self.candidates.values():
            self._count_forms(candidate)
        columns = zip(*map(self._measures, self.candidates.values()), strict=True)
        scales = [w / (max(each) + slight) for each, (w, slight) in zip(columns, _MEASURES, strict=False)]
        return lambda identity: sumprod(scales, self._measures(self.candidates[identity]))

    def _count_forms(self, candidate: Candidate) -> None:
        if not candidate.forms:
            return
        for kind, forms in candidate.forms.items():
            chance = self.chance(spot := candidate.spots[kind])
            # Where every example has a value, a document without a match is taken to have one too.
            of_a_value = chance if spot.standing == "untaken" else 1
            for form, count in forms.items() if of_a_value >= _FAINT else ():
                candidate.values[form] += count * of_a_value
                candidate.mistakes[form] += count * chance
        self._values.add(candidate.values)
        self._mistakes.add(candidate.mistakes)
        candidate.forms.clear()

    def _measures(self, candidate: Candidate) -> tuple[float, float, float]:
        total = self._values.total or 1
        values, mistakes = self._values.gain(candidate.values), self._mistakes.gain(candidate.mistakes)
        return values / total, mistakes / total, self._doubtfulness(candidate)

    def _doubtfulness(self, candidate: Candidate) -> float:
        """One likely mistake is worth more than many faint ones, and so are doubts about several fields."""
        by_field: defaultdict[str, float] = defaultdict(float)
        spots = candidate.spots.values()
        for spot in spots:
            by_field[spot.field] += self._weight(spot) * self.chance(spot)
        # Each example without a value makes it likelier that this is one more, which teaches little.
        has_value = any(spot.standing == "taken" for spot in spots)
        return sum(map(sqrt, by_field.values())) / (1 if has_value else 2.0 ** max(self._blanks.values()))


def _domain_of(extractor: Extractor, examples: Sequence[ResolvedExample[Any]]) -> str:
    """Signs mean different things in each: a gap in a row of JSON is seldom a mistake."""
    kind = FORMATS[extractor.format].kind
    if kind == "text":
        return "rows" if is_of_rows(extractor.saved.rule) else kind
    return "list" if kind == "tree" and any(each.is_partial and each.records for each in examples) else kind


def _features_of_rule(extractor: Extractor, field: str) -> dict[str, float]:
    """A rule that needs several branches, or fails on its own examples, is likelier to fail on others."""
    fit, coverage = extractor.saved.fields[field].fit, extractor.saved.fields[field].coverage
    return {
        "labels": log(1 + fit.right) / 3,
        "misfit": sqrt(1 - fit.f1),
        "branches": log(max(len(coverage), 1)),
    }


def _is_answered(spot: Spot, example: ResolvedExample[Any]) -> bool:
    """Whether the document's own labels settle it."""
    labels = example.labels.get(spot.field)
    if labels is None:
        return False
    if not labels.partial or spot.place is None:
        return not labels.partial or bool(labels.wanted)
    start = spot.place.start
    pinned = (label for label in (*labels.wanted, *labels.unwanted) if label.start is not None)
    is_in_label = any(
        start is not None and 0 <= start - (label.start or 0) < len(label.text) for label in pinned
    )
    return is_in_label or not compare(labels, [spot.place]).unlabelled
