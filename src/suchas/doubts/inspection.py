"""All the spots in one document where a rule may be wrong, judged without the document's labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from suchas.comparison import compare
from suchas.doubts.committee import Committee, overlap
from suchas.doubts.cues import Lines, Shown, Surroundings, names
from suchas.doubts.forms import Form, forms_at
from suchas.doubts.spot import Spot
from suchas.doubts.values import Looks, outline_of
from suchas.drift.profile import DIGITS
from suchas.extractor import Extractor
from suchas.formats import FORMATS, TEXT
from suchas.io.documents import Document
from suchas.matches import Match, Region
from suchas.spellings import Span
from suchas.training import ResolvedExample

_LONGEST_TEXT = 30_000
_MOST_ROWS = 300
_MOST_SPOTS = 100
_OPENING = 0, 16
# A tag's name or an attribute, unless a number, a path or its length marks that as one page's own.
_MARKUP = re.compile(r"""<[A-Za-z][\w:-]*+| [\w:-]++=["'][^"'\d/]{1,40}+["']""")


class Inspector:
    def __init__(self, extractor: Extractor, examples: Sequence[ResolvedExample[Any]]) -> None:
        self._format, self._engine = FORMATS[extractor.format], extractor.engine
        self._committee = Committee(extractor, [each for each in examples if each.is_partial][:1])
        self._profiles = {field: extractor.saved.profiles[field] for field in self._engine.fields}
        self._looks = {
            field: Looks([value.text for example in examples for value in _wanted(example, field)])
            for field in self._profiles
        }
        self._has_lists = any(len(_wanted(each, field)) > 1 for each in examples for field in self._profiles)
        self._gaps = self._gaps_in(examples)
        self.labelled_forms: list[Form] = []
        if self._format is TEXT:
            places = [(example, self._places(example)) for example in examples]
            for example, own in places:
                for field, spans in own.items():
                    self.labelled_forms += (f for s in spans for f in forms_at(field, example.index.shown, s))
            self._surroundings = {
                field: Surroundings(field, *_texts(places, [field])) for field in self._profiles
            }
            self._line_counts = {_line_count(example.index.shown) for example in examples}
            self._lines = Lines(*_texts(places, list(self._profiles)))
            self._lines_of = {field: Lines(*_texts(places, [field])) for field in self._profiles}
        else:
            self._known_markup = set().union(*(self._markup_of(example.given) for example in examples))

    def spots(self, document: Document) -> list[Spot]:
        text = opening_lines(self._format.text(document)) if self._format is TEXT else None
        whole = self._engine.open(document if text is None else text)
        spots = self._committee.spots(whole, text)
        taken = [spot.place for spot in spots if spot.standing == "taken" and spot.place]
        counts = Counter(match.field for match in taken)
        if text is not None:
            spots += self._look_alikes(text, spots)
        for spot in spots:
            self._describe(spot, text, counts[spot.field])
        if text is not None:
            self._mark_second_values(spots)
        if len(self._profiles) > 1 and max(counts.values(), default=0) > 1:
            spots += self._partial_rows(whole)
        if text is not None and self._has_lists and taken and "\n" in text.strip():
            spots += self._lines.empty(taken[0].field, text, list(map(_span, taken)))
        spots += self._absences(document, text, counts)
        return spots

    def forms(self, document: Document, spots: Sequence[Spot]) -> dict[Hashable, Counter[Form]]:
        """Those of each kind of spot in a text. If the rule finds nothing, the text's opening stands in."""
        by_kind: defaultdict[Hashable, Counter[Form]] = defaultdict(Counter)
        text = self._format.text(document) if self._format is TEXT else ""
        for spot in spots[:_MOST_SPOTS] if text else ():
            profile = self._profiles[spot.field]
            if spot.place and spot.standing != "gap":
                by_kind[spot.kind].update(forms_at(spot.field, text, _span(spot.place)))
            elif not spot.place and profile.present == profile.documents:
                by_kind[spot.kind].update((*form, "gap") for form in forms_at(spot.field, text, _OPENING))
        return by_kind

    def _describe(self, spot: Spot, text: str | None, count: int) -> None:
        assert spot.place
        spot.signs |= self._looks[spot.field].signs(spot.place.value)
        if text is not None:
            spot.signs |= self._surroundings[spot.field].signs(text, _span(spot.place))
        most = self._profiles[spot.field].values_a_document[1]
        if most == 1 and count + (spot.standing == "untaken") > 1:
            spot.signs["a second value"] = 1
        elif not count:
            spot.signs["the only value"] = 1
            if "after the label" in spot.signs and self._is_form(spot.field):
                spot.signs["a form's only value"] = 1
        if "of a new form" not in spot.signs:
            spot.likeness = spot.likeness, outline_of(spot.place.value)[:8]

    def _mark_second_values(self, spots: Sequence[Spot]) -> None:
        """In a form the first value is the likelier, and a later one may be from a quoted message."""
        firsts: dict[str, str] = {}
        for spot in spots:
            is_one_of_several = spot.standing == "taken" and "a second value" in spot.signs
            if is_one_of_several and spot.place and self._is_form(spot.field):
                is_another = firsts.setdefault(spot.field, spot.place.value) != spot.place.value
                spot.signs |= {"a form's second value": 1} if is_another else {}

    def _look_alikes(self, text: str, spots: Sequence[Spot]) -> list[Spot]:
        """One that rivals take too adds its sign to their spot. One that any field takes is no spot."""
        is_taken = bytearray(len(text))
        for spot in spots:
            if spot.standing == "taken" and spot.place:
                start, end = _span(spot.place)
                is_taken[start:end] = b"\1" * (end - start)
        added: list[Spot] = []
        for field, surroundings in self._surroundings.items():
            untaken = [spot for spot in spots if spot.field == field and spot.standing == "untaken"]
            for match, sign, precision in surroundings.look_alikes(text):
                if 1 in is_taken[match.start : match.end]:
                    continue
                known = next((spot for spot in untaken if spot.place and overlap(spot.place, match)), None)
                if known is None:
                    untaken.append(known := Spot(field, "untaken", match))
                    added.append(known)
                known.signs[sign] = max(known.signs.get(sign, 0), precision)
            for spot in surroundings.novelties(text):
                if spot.place and not is_taken[_span(spot.place)[0]]:
                    added.append(spot)
        return added

    def _partial_rows(self, whole: Region) -> Iterator[Spot]:
        rows = self._engine.rows(whole)[:_MOST_ROWS]
        for field in self._profiles if rows else ():
            share = sum(field in row for row in rows) / len(rows)
            for row in rows if share else ():
                if field not in row:
                    first = next(iter(row.values()))[0].match
                    signs = {
                        "a row": 1,
                        "other rows have it": share,
                        "row lacks": 1 - len(row) / len(self._profiles),
                    }
                    signs["every labelled row has it"] = field not in self._gaps
                    place = Match(field, first.value, first.start, first.end, first.xpath)
                    yield Spot(field, "gap", place, signs, likeness=frozenset(row))

    def _absences(self, document: Document, text: str | None, counts: Counter[str]) -> Iterator[Spot]:
        absent = [field for field in self._profiles if not counts[field]]
        novel = self._markup_of(document) - self._known_markup if text is None and absent else set()
        for field in absent:
            profile = self._profiles[field]
            if text is not None and DIGITS in profile.usual_traits and not any(map(str.isnumeric, text)):
                continue
            signs: dict[str, float] = {"a document": 1}
            if profile.present < profile.documents:
                signs["an example lacks it"] = 1
            if counts:
                signs["other fields are here"] = len(counts) / len(self._profiles)
            elif len(self._profiles) > 1:
                signs["no field is here"] = 1
            if text is not None and "\n" not in text.strip():
                signs |= self._lines_of[field].likeness(text)
            elif text is not None:
                if profile.present < profile.documents:
                    # The examples allow it, and a missed value in a long text is a spot of its own.
                    continue
                signs["of several lines"] = 1
                if self._is_form(field) and _line_count(text) >= min(self._line_counts):
                    signs["no line is missing"] = 1 / len(self._line_counts)
            if any(names(markup, field) for markup in novel):
                signs["new markup names it"] = 1
            yield Spot(field, "gap", None, signs, likeness=text and outline_of(text)[:4])

    def _is_form(self, field: str) -> bool:
        """Whether every example has several lines, and the field among them."""
        profile = self._profiles[field]
        return profile.present == profile.documents and min(self._line_counts) > 1

    def _places(self, example: ResolvedExample[str]) -> dict[str, list[Span]]:
        """Of the labels: where the rule takes them, and else the likeliest."""
        matches = self._engine.matches_in(example.index.region)
        places = {}
        for field, labels in example.labels.items():
            found = compare(labels, [match for match in matches if match.field == field])
            places[field] = [_span(match) for _, match in found.right]
            places[field] += (span for value in found.missed for span in example.index.places(value)[:1])
        return places

    def _gaps_in(self, examples: Sequence[ResolvedExample[Any]]) -> set[str]:
        """The fields that some labelled row lacks."""
        rows = [row for example in examples for row in example.records]
        if rows:
            return {field for field in self._profiles if not all(row.get(field) for row in rows)}
        counts = {field: sum(len(_wanted(each, field)) for each in examples) for field in self._profiles}
        return {field for field, count in counts.items() if count < max(counts.values())}

    def _markup_of(self, document: Document) -> set[str]:
        return set(_MARKUP.findall(self._format.text(document)))


def opening_lines(text: str) -> str:
    """The beginning of a huge document says enough about it."""
    return text[: text.find("\n", _LONGEST_TEXT) + 1 or None][: 10 * _LONGEST_TEXT]


def _texts(
    places: Sequence[tuple[ResolvedExample[str], dict[str, list[Span]]]], fields: Sequence[str]
) -> tuple[list[Shown], list[Shown]]:
    """The examples, and as much of them as has no further values: partial labels are mostly the first."""
    shown: list[Shown] = []
    complete: list[Shown] = []
    for example, own in places:
        text = opening_lines(example.index.shown)
        spans = sorted(span for field in fields for span in own.get(field, ()) if span[1] <= len(text))
        shown.append((text, spans))
        is_complete = all(field in own and not example.labels[field].partial for field in fields)
        complete.append((text if is_complete else text[: max((end for _, end in spans), default=0)], spans))
    return shown, complete


def _line_count(text: str) -> int:
    return sum(bool(line.strip()) for line in opening_lines(text).split("\n"))


def _span(match: Match) -> Span:
    return match.start or 0, match.end or 0


def _wanted(example: ResolvedExample[Any], field: str) -> Sequence[Any]:
    return example.labels[field].wanted if field in example.labels else ()
