"""Scoring a rule on labelled documents, with each mistake in its context."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import msgspec

from suchas.beginnings import are_beginnings, as_partial
from suchas.comparison import Mistake, Score, compare, compare_rows
from suchas.datatypes.comparison import as_labelled, compare_flag
from suchas.datatypes.engine import TypedEngine
from suchas.datatypes.notation import Notation
from suchas.errors import SuchasError, at, unknown_name
from suchas.examples.checks import completed, named
from suchas.examples.example import Example
from suchas.examples.resolution import resolve
from suchas.extractor import Extractor
from suchas.formats import FORMATS
from suchas.labels import Index, Value
from suchas.matches import Trace
from suchas.records.engine import Engine
from suchas.records.rows import texts_of
from suchas.report import Evaluation
from suchas.text.index import TextIndex
from suchas.training import ResolvedExample

Traced = tuple[ResolvedExample[Any], Sequence[Trace]]

_CONTEXT = 40
# Looking for a value takes a pass over its document, so only the first mistakes in each are looked for.
_VALUES_SHOWN = 3
_SEARCHES_A_DOCUMENT = 50


def evaluate(extractor: Extractor, examples: Iterable[Example]) -> Evaluation:
    """Precision, recall and F1 for each of the rule's fields that the examples label, and the mistakes."""
    if not isinstance(extractor, Extractor):
        raise SuchasError("evaluate takes an extractor, from `learn` or `load`, and then the examples.")
    examples = [_fitted(example, extractor) for example in named(examples)]
    others = _fields_beyond(extractor, examples)
    examples = [example.without(others) for example in completed(examples, extractor.fields)]
    resolved = (resolve(each, extractor.types) for each in examples)
    if are_beginnings(extractor, (resolve(each, extractor.types) for each in examples)):
        resolved = (as_partial(each) for each in resolved)
    evaluation = evaluation_of(extractor.typed, traced(extractor.engine, resolved))
    labelled = {field for example in examples for field in example.labelled_fields}
    notes = [
        *evaluation.notes,
        *(f"The rule has no field {field!r}, so its labels are not scored." for field in others),
        *(
            f"No example labels {field!r}, so it has no score."
            for field in extractor.fields
            if field not in labelled
        ),
    ]
    scores = {field: score for field, score in evaluation.fields.items() if field in labelled}
    return Evaluation(scores, evaluation.mistakes, tuple(notes), evaluation.rows)


def traced(engine: Engine, examples: Iterable[ResolvedExample[Any]]) -> Iterator[Traced]:
    return ((example, engine.traces_in_rows(example.index.region)) for example in examples)


def evaluation_of(typed: TypedEngine, examples: Iterable[Traced]) -> Evaluation:
    """It holds one example at a time."""
    scores = dict.fromkeys(typed.fields, Score())
    mistakes: list[Mistake] = []
    repeats: Counter[str] = Counter()
    unlabelled: dict[str, list[str]] = defaultdict(list)
    rows: list[Score] = []
    more_rows = 0
    for example, traces in examples:
        if records := _records_of(example, typed.engine):
            made = list(map(texts_of, typed.engine.rows(example.index.region)))
            more_rows += (
                max(len(made) - len(example.records), 0) if example.records and example.is_partial else 0
            )
            rows.append(compare_rows(records, made, example.is_partial))
        by_field = defaultdict(list)
        for trace in traces:
            by_field[trace.match.field].append(trace.match)
        own: list[Mistake] = []
        for field, labelled in example.labels.items():
            if isinstance(type := typed.types.get(field), Notation):
                by_field[field] = list(as_labelled(by_field[field], type, example.meanings.get(field, {})))
            found = compare(labelled, by_field[field])
            if records and not rows[-1].missed:
                found = found.given_right_rows()
            scores[field] = scores.get(field, Score()) + found.score
            repeats[field] += len(found.repeats)
            if not example.records:
                unlabelled[field] += (match.value for match in found.unlabelled)
            own += (
                Mistake("missed", field, v.text, labelled.origin_of(v), v.start, v.xpath)
                for v in found.missed
            )
            own += (Mistake("extra", field, m.value, example.origin, m.start, m.xpath) for m in found.extra)
        mistakes += _in_context(own, example.index, traces)
        for field in (field for field in example.flags if field in typed.flags):
            score, wrong = compare_flag(
                field, typed.flags[field], example.index.shown, example.flags[field], example.origin
            )
            scores[field] += score
            mistakes += wrong
    notes = [
        f"The rule also takes listed {field!r} values at {count} more of their places than "
        "they are listed. Those count as neither right nor wrong; pin a value to say which place is meant."
        for field, count in repeats.items()
        if count
    ]
    notes += [
        f"Beyond the partial labels, the rule takes {len(values)} more for {field!r}, such as "
        f"{', '.join(map(repr, values[:_VALUES_SHOWN]))}."
        for field, values in unlabelled.items()
        if values
    ]
    if more_rows:
        notes.append(
            f"Beyond the partial labels, the rule takes {more_rows:,} more row{'s' * (more_rows > 1)}."
        )
    return Evaluation(scores, tuple(mistakes), tuple(notes), sum(rows, Score()) if rows else None)


def _records_of(example: ResolvedExample[Any], engine: Engine) -> Sequence[Mapping[str, Value | None]]:
    """Single values of several fields on one line are a record, though they were not given as one."""
    if example.records or not example.is_one_line or len(engine.fields) < 2:
        return example.records
    wanted = {field: labelled.wanted for field, labelled in example.labels.items()}
    is_a_row = max(map(len, wanted.values()), default=0) == 1
    return [{field: next(iter(values), None) for field, values in wanted.items()}] if is_a_row else []


def _fitted(example: Example, extractor: Extractor) -> Example:
    """The example in the rule's format, and with the rule's letter case in its fields' names."""
    # A fragment of markup does not show its format, and a rule for text reads anything.
    if example.format != extractor.format and FORMATS[example.format].kind == FORMATS[extractor.format].kind:
        raise SuchasError(
            f"{example.origin}: The document is {example.format}, but the rule reads {extractor.format}. "
            "Use examples of that format, or set `format` (--input-format)."
        )
    known = {field.casefold(): field for field in extractor.fields}
    free = {key: field for key, field in known.items() if field not in example.labelled_fields}
    names = {name: free.get(name.casefold(), name) for name in example.labelled_fields}
    return example.changed(
        format=extractor.format,
        fields={names[name]: values for name, values in example.fields.items()},
        unwanted={names[name]: values for name, values in example.unwanted.items()},
        records=tuple({names[name]: value for name, value in row.items()} for row in example.records),
        value_origins={names[name]: origins for name, origins in example.value_origins.items()},
        types={names.get(name, name): type for name, type in example.types.items()},
        partial=frozenset(names[name] for name in example.partial),
    )


def _fields_beyond(extractor: Extractor, examples: Sequence[Example]) -> list[str]:
    """The fields that the examples label and the rule lacks. A rule may serve only some of them."""
    labelled = {field: example for example in reversed(examples) for field in example.labelled_fields}
    others = [field for field in labelled if field not in extractor.fields]
    for field in others:
        unlabelled = set(extractor.fields).difference(labelled[field].labelled_fields)
        if len(others) == len(labelled) or get_close_matches(field, unlabelled, cutoff=0.75):
            with at(labelled[field].origin):
                raise unknown_name("field in the rule", field, extractor.fields)
    return others


def _in_context(mistakes: Sequence[Mistake], index: Index[Any], traces: Sequence[Trace]) -> list[Mistake]:
    if not mistakes:
        return []
    has_offsets = isinstance(index, TextIndex)
    shown = index if isinstance(index, TextIndex) else TextIndex(index.shown)
    taken = {(trace.match.field, trace.match.start) for trace in traces}
    searches = 0
    in_context = []
    for mistake in mistakes:
        pin = mistake.start if has_offsets else None
        searches += pin is None
        may_look = pin is not None or searches <= _SEARCHES_A_DOCUMENT
        spans = shown.places(Value(mistake.value, pin)) if may_look else []
        if pin is None:
            spans = [span for span in spans if (mistake.field, span[0]) not in taken]
        # In markup, the text alone cannot tell which of several places is meant.
        if spans and (has_offsets or len(spans) == 1):
            start, end = spans[0]
            taken.add((mistake.field, start))
            mistake = msgspec.structs.replace(
                mistake,
                start=start if has_offsets else None,
                before=shown.document[max(start - _CONTEXT, 0) : start],
                after=shown.document[end : end + _CONTEXT],
            )
        in_context.append(mistake)
    return in_context
