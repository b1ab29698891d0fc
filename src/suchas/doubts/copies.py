"""Labels that have several places, which no example tells apart."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from suchas.comparison import compare
from suchas.doubts.committee import overlap
from suchas.doubts.cues import names
from suchas.doubts.wording import place_of, quoted
from suchas.errors import SuchasError
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.labels import Value
from suchas.matches import Match
from suchas.report import Doubt
from suchas.spellings import cuts_of
from suchas.training import ResolvedExample, Unlabelled

_MOST_LABELS = 30
_MOST_DOCUMENTS = 100
_LABEL, _LONGEST_LABEL = re.compile(r"[^\d\n]+\Z"), 40


def several_places(
    extractor: Extractor, examples: Sequence[ResolvedExample[Any]], documents: Sequence[Unlabelled]
) -> Iterator[Doubt]:
    """With documents, it is a doubt only once the places are seen to differ."""
    if sum(score.right for score in extractor.report.fields.values()) > _MOST_LABELS * len(extractor.fields):
        return
    taken = [extractor.engine.matches_in(each.index.region) for each in examples]
    for field in extractor.engine.fields:
        labelled = [
            (example, match, _copy_of(value, match, example, matches))
            for example, matches in zip(examples, taken, strict=True)
            if field in example.labels
            for value, match in compare(example.labels[field], [m for m in matches if m.field == field]).right
        ]
        if not labelled or not all(copy for _, _, copy in labelled):
            continue
        example, match, copy = labelled[0]
        assert copy
        text = example.index.shown
        if _is_named(match, text) and not _is_named(copy, text):
            continue
        advice = "Add an example in which they differ."
        if documents:
            if not (source := _where_they_differ(extractor, field, documents)):
                continue
            advice = f"They differ in {source}: add that as an example."
        question = (
            f"Which {quoted(match.value)} is {field}: the one {place_of(match, text)}, or the one "
            f"{place_of(copy, text)}? No example tells them apart, and the rule takes the first."
        )
        yield Doubt.about(field, question, example.origin, example.given, ((match,), (copy,)), match, advice)


def _is_named(match: Match, text: str) -> bool:
    """Whether the field's name is the label before it, as in `Size: 4096`."""
    label = _LABEL.search(text, max((match.start or 0) - _LONGEST_LABEL, 0), match.start or 0)
    return bool(label and names(label[0], match.field))


def _copy_of(
    value: Value, match: Match, example: ResolvedExample[Any], taken: Sequence[Match]
) -> Match | None:
    """Another place of the whole value, in the same record, that no field has."""
    if value != Value(value.text):
        return None
    is_alone = sum(other.field == match.field for other in taken) == 1
    if match.start is not None:
        for span in _spans(match, example.index.shown, is_alone):
            copy = Match(match.field, match.value, *span)
            if not any(overlap(copy, other) for other in taken):
                return copy
    elif is_alone:
        page = example.index.document
        paths = [other.xpath or "" for other in taken]
        for place in example.index.places(value):
            path = page.xpath(place.node, place.attribute)
            # A page's head repeats its title by design.
            is_shown = place.attribute is None and "/head[" not in path
            if is_shown and not any(
                f"{a}/".startswith(f"{b}/") for p in paths for a, b in ((p, path), (path, p))
            ):
                return Match(match.field, match.value, locator=path)
    return None


def _spans(match: Match, text: str, is_alone: bool) -> list[tuple[int, int]]:
    """The value's places as a whole token: anywhere if the document has one value, else on its line."""
    first, last = 0, len(text)
    if not is_alone and match.start is not None:
        first, last = text.rfind("\n", 0, match.start) + 1, f"{text}\n".find("\n", match.end)
    spans = (found.span() for found in re.compile(re.escape(match.value)).finditer(text, first, last))
    return [span for span in spans if span[0] == match.start or not any(cuts_of(text, span))]


def _where_they_differ(extractor: Extractor, field: str, documents: Sequence[Unlabelled]) -> str | None:
    format = FORMATS[extractor.format]
    for source, document in documents[:_MOST_DOCUMENTS]:
        with suppress(SuchasError):
            matches = [match for match in extractor.engine.matches(document) if match.field == field]
            text = format.shown(document) if matches else ""
            if any(len(_spans(match, text, len(matches) == 1)) < 2 for match in matches[:_MOST_DOCUMENTS]):
                return source
    return None
