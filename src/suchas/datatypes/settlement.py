"""Settling how each typed field is written, from its labels and from what the rule finds in `documents`.

The labels count first, then the documents, then the other fields of the type: an invoice writes all its dates
one way. What none of them settles is a doubt, and an error in each row where it matters.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from suchas.comparison import Score, compare
from suchas.datatypes.addresses import Url
from suchas.datatypes.dates import Date, DateTime
from suchas.datatypes.engine import FieldType, base_in
from suchas.datatypes.flags import Answer
from suchas.datatypes.notation import AmbiguityError, ConversionError, Notation, Readings
from suchas.datatypes.numbers import Number, decimals_of
from suchas.datatypes.signs import SIGNS, TRIED_AS, with_signs
from suchas.errors import SuchasError
from suchas.formats import FORMATS
from suchas.records.engine import Engine
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule
from suchas.training import Learned, TrainingSet

NOTATIONS: dict[str, Number | Date] = {"number": Number(), "date": Date(), "datetime": DateTime()}

_MOST_TEXTS = 5000
_MOST_DOCUMENTS = 300
# The documents may hold a stray value, which is then an error in its row.
_STRAY_SHARE = 0.05
_ADVICE = {"number": "1204.5", "date": "2026-03-25", "datetime": "2026-03-25T14:30"}


class _Evidence(NamedTuple):
    said: dict[str, frozenset[Any]]
    """The labelled texts, each with the values that its label allows: none, if it only repeats the text."""
    origins: dict[str, str]
    """Where each text is, labelled or not."""


def signed_notations(training: TrainingSet[Any], rule: RecordRule[Any, Any]) -> dict[str, Number | Date]:
    """A blank for each such field, with all the signs that it can take in and still fit its labels."""

    def scores(notations: Mapping[str, Notation]) -> list[Score]:
        engine = FORMATS[training.format].engine(with_signs(rule, notations), training.labels)
        return [
            compare(labels, (match for match in matches if match.field == field)).score
            for example in training.examples
            for matches in [engine.matches_in(example.index.region)]
            for field, labels in example.labels.items()
        ]

    def fitting(field: str, kept: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
        tried = tuple(TRIED_AS.get(name, name) for name in kept + more)
        if scores({field: Number(signs=tried, decimals=1)}) == fit:
            return kept + more
        half = len(more) // 2
        return fitting(field, fitting(field, kept, more[:half]), more[half:]) if half else kept

    def is_needed(field: str, sign: str) -> bool:
        narrow, wide = (with_signs(rule, {field: Number(signs=("minus", each))}) for each in ("minus", sign))
        return narrow.fields != wide.fields

    blanks = {field: NOTATIONS[name] for field, name in training.types.items() if name in NOTATIONS}
    signed = {field: tuple(SIGNS[name]) for field, name in training.types.items() if name in SIGNS}
    fit = scores({}) if signed else []
    for field, names in signed.items():
        blanks[field] = blank = replace(blanks[field], signs=fitting(field, (), names))
        if isinstance(blank, Number):
            # A regex that has to be widened for `($4)` finds it in "the fee ($4) is due" too.
            in_prose = (sign for sign in ("brackets", "spaces") if is_needed(field, sign))
            blanks[field] = replace(blank, unsure=tuple(in_prose))
    return blanks


def settled_types(
    training: TrainingSet[Any], engine: Engine, blanks: Mapping[str, Number | Date]
) -> tuple[dict[str, FieldType], dict[str, tuple[str, ...]]]:
    """The types of the engine's fields that are not text, and the doubts about them."""
    names = {field: name for field in engine.fields if (name := training.types.get(field)) in NOTATIONS}
    evidence = _gathered(training, engine, names) if names else {}
    own = {field: _settled(blanks[field], evidence[field]) for field in names}
    types: dict[str, FieldType] = {}
    doubts = {}
    for field, notation in own.items():
        types[field] = final = _with_decimals(_with_siblings(notation, own.values()), evidence[field].said)
        doubts[field] = tuple(_doubts(final, names[field], evidence[field]))
    for field in engine.fields:
        if training.types.get(field) == "url":
            types[field], doubts[field] = Url(), tuple(_lacks_a_base(training, field))
        elif training.types.get(field) == "answer":
            types[field] = Answer()
        elif training.types.get(field, "text") == "text":
            doubts[field] = tuple(islice(_amounts_without_signs(training, engine, field), 1))
    return types, doubts


def learn_flags(training: TrainingSet[Any]) -> dict[str, Learned[RegexRule]]:
    """Each flag's rule, for the text that the documents show."""
    learned = {}
    for field in (field for field, name in training.types.items() if name == "flag"):
        from suchas.text.flags import learn_flag

        yeses, noes = (
            [example.index.shown for example in training.examples if example.flags.get(field) is answer]
            for answer in (True, False)
        )
        learned[field] = learn_flag(field, yeses, noes, _shown(training))
    return learned


def _shown(training: TrainingSet[Any]) -> Iterator[tuple[str, str]]:
    for source, document in training.documents:
        with suppress(SuchasError):
            yield source, FORMATS[training.format].shown(document)


def _gathered(training: TrainingSet[Any], engine: Engine, fields: Iterable[str]) -> dict[str, _Evidence]:
    evidence = {field: _Evidence({}, {}) for field in fields}
    for example in training.examples:
        for field in evidence.keys() & example.labels:
            said, origins = evidence[field]
            for value in example.labels[field].wanted:
                said[value.text] = said.get(value.text) or example.meanings.get(field, {}).get(
                    value.text, frozenset()
                )
                origins.setdefault(value.text, example.labels[field].origin_of(value))
    partial = [(example.origin, example.given) for example in training.examples if example.is_partial]
    for source, document in (*partial, *training.documents):
        with suppress(SuchasError):
            found = engine.values(document)
            for field, (_, origins) in evidence.items():
                for text in found[field][: max(_MOST_TEXTS - len(origins), 0)]:
                    origins.setdefault(text, source)
    return evidence


def _settled(blank: Number | Date, evidence: _Evidence) -> Number | Date:
    others = [text for text in evidence.origins if text not in evidence.said]
    notation = blank.fitted(evidence.said, others)
    words = {frozenset(notation.words_of(text)) for text in evidence.said if notation.meanings(text)}
    if len(words - {frozenset()}) < 2:
        notation = replace(notation, words=tuple(sorted(frozenset().union(*words))))
    labelled, unlabelled = (
        list(_readings(notation, texts, evidence.said)) for texts in (evidence.said, others)
    )
    if conventions := _conventions(notation, labelled, unlabelled, may_mix=True):
        return replace(notation, conventions=notation.in_order(conventions))
    shapes: dict[str, tuple[list[Readings], list[Readings]]] = defaultdict(lambda: ([], []))
    for kind, group in enumerate((labelled, unlabelled)):
        for readings in group:
            shapes[readings.shape][kind].append(readings)
    by_shape = {shape: notation.in_order(_conventions(notation, *each)) for shape, each in shapes.items()}
    return replace(notation, by_shape={shape: names for shape, names in by_shape.items() if names})


def _readings(
    notation: Notation, texts: Iterable[str], said: Mapping[str, frozenset[Any]]
) -> Iterator[Readings]:
    """Of each text that has any, those that its label allows."""
    for text in texts:
        with suppress(ConversionError):
            shape, values = notation.readings(text)
            allowed = {name: value for name, value in values.items() if value in said.get(text, ())}
            yield Readings(shape, allowed or values)


def _conventions(
    notation: Notation, labelled: Sequence[Readings], unlabelled: Sequence[Readings], may_mix: bool = False
) -> set[str]:
    """Those that read all the labels and nearly all the other values. Empty if the values mix them."""
    left = set(notation.CONVENTIONS).intersection(*(values for _, values in labelled))
    votes = Counter(name for _, values in unlabelled for name in values)
    failures = {name: len(unlabelled) - votes[name] for name in notation.CONVENTIONS}
    telling = sum(0 < len(values) < len(notation.CONVENTIONS) for _, values in unlabelled)
    fewest = min((failures[name] for name in left), default=0)
    if fewest > _STRAY_SHARE * telling and (may_mix or len(left) > 1):
        return set()
    left = {name for name in left if failures[name] == fewest or (fewest and failures[name] < 10 * fewest)}
    return notation.likeliest(left, [*labelled, *unlabelled]) if len(left) > 1 else left


def _with_siblings(notation: Number | Date, all_fields: Iterable[Notation]) -> Number | Date:
    alike = [each for each in all_fields if each.CONVENTIONS == notation.CONVENTIONS]
    shared = set(notation.CONVENTIONS).intersection(*(each.conventions or each.CONVENTIONS for each in alike))
    if not shared or any(each.by_shape for each in alike):
        return notation
    return replace(notation, conventions=notation.in_order(shared))


def _with_decimals(notation: Number | Date, texts: Iterable[str]) -> Number | Date:
    if not isinstance(notation, Number):
        return notation
    decimals = 0
    for text in texts:
        with suppress(ConversionError):
            decimals = max(decimals, decimals_of(notation.convert(text)))
    return replace(notation, decimals=decimals)


def _doubts(notation: Notation, name: str, evidence: _Evidence) -> Iterator[str]:
    unsettled: list[str] = []
    wrong: list[str] = []
    for text, origin in evidence.origins.items():
        try:
            value = notation.convert(text)
            if evidence.said.get(text) and value not in evidence.said[text]:
                wrong.append(f"In {origin}, {text!r:.200} is read as {value}, and its label says otherwise.")
        except ConversionError as error:
            (unsettled if isinstance(error, AmbiguityError) else wrong).append(f"In {origin}, {error}")
    if unsettled:
        yield (
            f"{unsettled[0]} Nothing settles which, so such values are errors. Label one with the value that "
            f"it means, in the form {_ADVICE[name]}, or give more documents."
        )
    if wrong:
        more = f" {len(wrong) - 1:,} more values fail too." if len(wrong) > 1 else ""
        yield f"{wrong[0]}{more} Label it as an example, or make the field text."


def _amounts_without_signs(training: TrainingSet[Any], engine: Engine, field: str) -> Iterator[str]:
    """Amounts that are labelled as written are text, which takes in no sign."""
    own = (example.labels[field] for example in training.examples if field in example.labels)
    labels = [value.text for each in own for value in each.wanted]
    if not labels or not all(re.fullmatch(r"-?\d[\d.,]*[.,]\d\d", label) for label in labels):
        return
    signs = Number(signs=("minus", "brackets", "scale", "credit", "debit", "dash"))
    wider = FORMATS[training.format].engine(with_signs(engine.rule, {field: signs}))
    partial = [(example.origin, example.given) for example in training.examples if example.is_partial]
    for source, document in (*partial, *training.documents[:_MOST_DOCUMENTS]):
        with suppress(SuchasError):
            found = dict.fromkeys([*engine.values(document)[field], *labels])
            for text in (text for text in wider.values(document)[field] if text not in found):
                # The examples may leave such a sign out on purpose.
                if any(label in text for label in labels):
                    return
                advice = f"To read it, make the field a number: --type {field}=number."
                yield f"In {source}, the rule does not take all of {text!r:.80}. {advice}"


def _lacks_a_base(training: TrainingSet[Any], field: str) -> Iterator[str]:
    """The examples' own site is not kept in the rule: the next page may be from another."""
    for example in training.examples:
        for text, values in example.meanings.get(field, {}).items():
            if values - {text} and not base_in(FORMATS[training.format], example.given):
                yield (
                    f"{example.origin} has the relative address {text!r:.200}, and does not say its own. "
                    "For such documents, give --base-url, or base_url in Python."
                )
                return
