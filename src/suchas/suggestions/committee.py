"""The doubts about one document, judged without its labels."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from suchas.drift.profile import traits_of
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.io.documents import Document, read_text
from suchas.matches import Match
from suchas.records.rule import RecordRule
from suchas.suggestions.cues import LONGEST_TEXT, Tokens, learn_cues, mask_of
from suchas.suggestions.doubts import Cause, Doubt, Kind
from suchas.training import ResolvedExample
from suchas.tree.learn.costs import echoes

_MOST_VALUES = 500
_SHAPE_LENGTH = 8
# A tag's name or an attribute, unless a number, a path or its length marks that as one page's own.
_MARKUP = re.compile(r"""<[A-Za-z][\w:-]*+| [\w:-]++=["'][^"'\d/]{1,40}+["']""")


class _Strengths(NamedTuple):
    """Beside 1 for a wholly disputed value. A field's share of the examples has `missing_power`."""

    unconfirmed: float
    unusual: float
    missing: float
    missing_power: int


# A regex rests on what its values look like, and many texts have none. A query rests on the template.
_IN_TEXT = _Strengths(unconfirmed=0.1, unusual=0.6, missing=1, missing_power=4)
_IN_MARKUP = _Strengths(unconfirmed=0.02, unusual=0.05, missing=3, missing_power=1)
_CUE_STRENGTH = 0.3
_NOVELTY_STRENGTH = 0.1
_NOVELTY_STRENGTH_FOR_UNSEEN_FIELD = 1
# Without a single value, a field is wrong wherever it occurs.
_NAMED_STRENGTH = 40


class _Vote(NamedTuple):
    """A match and the rules that take it, by rank. The rule itself has rank 0."""

    match: Match
    ranks: list[int]


class Committee:
    """Each field's rule and its near-best rivals, run together so that a document is parsed once.

    It counts in `cleared` the signs that could have raised a doubt and did not.
    """

    def __init__(
        self, extractor: Extractor, examples: Sequence[ResolvedExample[Any]], cleared: Counter[Kind]
    ) -> None:
        self._format = FORMATS[extractor.format]
        self._cleared = cleared
        self._profiles = {field: saved.profile for field, saved in extractor.saved.fields.items()}
        rules = {field: [best, *extractor.rivals.get(field, ())] for field, best in extractor.rules.items()}
        self._sizes = {field: len(rules[field]) for field in rules}
        members = {f"{rank} {field}": rule for field in rules for rank, rule in enumerate(rules[field])}
        self._engine = self._format.engine(RecordRule(fields=members))
        if self._format is TEXT:
            self._strengths = _IN_TEXT
            self._cues = {field: learn_cues(examples, field) for field in rules}
        else:
            self._strengths = _IN_MARKUP
            self._known_markup = set().union(*(self._markup_of(example.given) for example in examples))

    def doubts(self, document: Document) -> list[Doubt]:
        text = read_text(document)[:LONGEST_TEXT] if self._format is TEXT else None
        votes = _votes(self._values(document) if text is None else self._engine.matches(text))
        taken = [match for match, ranks in votes if 0 in ranks]
        unseen = self._novelties(document) if text is None else self._oversights(text, taken)
        return [*map(self._dispute, votes), *self._gaps(taken), *self._oddities(taken), *unseen]

    def _values(self, document: Document) -> list[Match]:
        """Paths in markup are dear and few are ever asked for, so they are left until then."""
        xpath = cache(partial(self._xpath, document))
        return [
            Match(member, value, locator=partial(xpath, member, number))
            for member, values in self._engine.values(document).items()
            for number, value in enumerate(values[:_MOST_VALUES])
        ]

    def _xpath(self, document: Document, member: str, number: int) -> str:
        engine = self._format.engine(RecordRule(fields={member: self._engine.rules[member]}))
        return engine.matches(document)[number].xpath or ""

    def _dispute(self, vote: _Vote) -> Doubt:
        match, ranks = vote
        share = len(ranks) / self._sizes[match.field]
        likeness = frozenset(ranks), _shape_of(match.value)
        if share == 1:
            return Doubt(Kind(match.field, Cause.UNCONFIRMED, likeness), self._strengths.unconfirmed, match)
        return Doubt(Kind(match.field, Cause.DISPUTED, likeness), 1 - share if 0 in ranks else share, match)

    def _gaps(self, taken: Sequence[Match]) -> Iterator[Doubt]:
        found = {match.field for match in taken}
        for field, profile in self._profiles.items():
            kind = Kind(field, Cause.MISSING)
            if field in found:
                self._cleared[kind] += 1
            else:
                share = profile.present / (profile.documents + 1)
                yield Doubt(kind, self._strengths.missing * share**self._strengths.missing_power)

    def _oddities(self, taken: Sequence[Match]) -> Iterator[Doubt]:
        for match in taken:
            profile = self._profiles[match.field]
            if odd := (traits_of(match.value) ^ set(profile.usual_traits)).difference(profile.other_traits):
                yield Doubt(Kind(match.field, Cause.UNUSUAL, frozenset(odd)), self._strengths.unusual, match)

    def _oversights(self, text: str, taken: Sequence[Match]) -> Iterator[Doubt]:
        tokens = Tokens(text)
        for field, cues in self._cues.items():
            is_taken = mask_of(text, ((m.start or 0, m.end or 0) for m in taken if m.field == field))
            for cue, (start, end) in tokens.places(cues):
                kind = Kind(field, Cause.OVERLOOKED, cue)
                if 1 in is_taken[start:end]:
                    self._cleared[kind] += 1
                else:
                    yield Doubt(kind, _CUE_STRENGTH * cues[cue], Match(field, text[start:end], start, end))

    def _novelties(self, document: Document) -> Iterator[Doubt]:
        """They count for the field of which the examples have the least, and for any absent one they name."""
        novel = sorted(self._markup_of(document) - self._known_markup)
        field, profile = min(self._profiles.items(), key=lambda item: item[1].present)
        strength = _NOVELTY_STRENGTH if profile.present else _NOVELTY_STRENGTH_FOR_UNSEEN_FIELD
        for markup in novel:
            yield Doubt(Kind(field, Cause.NOVEL, markup), strength)
        for field, profile in self._profiles.items():
            if not profile.present and (echo := max((echoes(markup, field) for markup in novel), default=0)):
                yield Doubt(Kind(field, Cause.NAMED), _NAMED_STRENGTH * echo)

    def _markup_of(self, document: Document) -> set[str]:
        return set(_MARKUP.findall(self._format.text(document)))


def _votes(matches: Sequence[Match]) -> list[_Vote]:
    """In markup, two rules agree if they take the same value, from whichever node."""
    votes: dict[Hashable, _Vote] = {}
    repeats: Counter[Hashable] = Counter()
    for match in matches:
        rank, field = match.field.split(" ", 1)
        place = field, match.value, match.start
        repeats[rank, place] += 1
        vote = _Vote(Match(field, match.value, match.start, match.end, match.locator), [])
        votes.setdefault((place, repeats[rank, place]), vote).ranks.append(int(rank))
    return list(votes.values())


def _shape_of(value: str) -> str:
    """`12 May 2024` is `0 a 0`."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", " ".join(value[:100].split())))[:_SHAPE_LENGTH]
