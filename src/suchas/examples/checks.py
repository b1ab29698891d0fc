"""Whether a set of examples can be learned from, or scored against."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from suchas.errors import SuchasError, at, unknown_name
from suchas.examples.example import Example
from suchas.io.documents import size_of
from suchas.io.frames import frame_of
from suchas.records.nesting import STEP, groups_of

MAX_EXAMPLES = 100_000
MAX_TOTAL_SIZE = 128 * 2**20
MAX_FIELDS = 1_000


def checked(examples: Iterable[Example]) -> list[Example]:
    """Examples to learn from: all of one format, and each with an origin."""
    examples = named(examples)
    _check_volume(examples)
    _check_one_format(examples)
    if not any(any(example.fields.values()) for example in examples):
        raise SuchasError(f"{examples[0].origin}: No example has a value. Label at least one, to learn from.")
    return completed(examples)


def named(examples: Iterable[Example]) -> list[Example]:
    """The examples, each with an origin and some label."""
    if isinstance(examples, str | Path):
        raise SuchasError(
            f"Examples are not given by a file's name. Pass read_examples({str(examples)!r:.80})."
        )
    if frame := frame_of(examples):
        from suchas.examples.readers.frames import read_frame

        examples = read_frame(frame)
    examples = list(examples) if isinstance(examples, Iterable) else [examples]
    if not examples:
        raise SuchasError("There are no examples. Give at least one document, with the values that you want.")
    return [_named(example, number) for number, example in enumerate(examples, 1)]


def completed(examples: Sequence[Example], fields: Iterable[str] = ()) -> list[Example]:
    """The examples, in which the exhaustive ones say that they have no value of the others' fields."""
    examples = _with_empty_lists(examples, [*fields, *_field_names(examples)])
    none = dict.fromkeys([*fields, *_field_names(examples)], ())
    if len(none) > MAX_FIELDS:
        raise SuchasError(
            f"{examples[0].origin}: The examples name {len(none):,} fields, and the limit is {MAX_FIELDS:,}. "
            "Check that names and values have not changed places."
        )
    _check_spelling(examples)
    return [
        example.changed(fields=none | example.fields) if example.exhaustive else example
        for example in examples
    ]


def _with_empty_lists(examples: Sequence[Example], fields: Sequence[str]) -> Sequence[Example]:
    """An empty list says that there are no such records, which only a list with some can show."""
    if not (lists := [group.removesuffix(STEP) for group in groups_of(fields)[1:]]):
        return examples

    def mended(example: Example) -> Example:
        empty = [name for name in lists if name in example.fields]
        for name in filter(example.fields.get, empty):
            raise SuchasError(
                f"{example.origin}: {name!r} has a value here, but is a list of records elsewhere."
            )
        inner = [field for field in fields if field.startswith(tuple(name + STEP for name in empty))]
        none = dict.fromkeys((field for field in inner if field not in lists), ())
        partial = example.partial.union(none if example.partial.intersection(empty) else ()).difference(empty)
        example = example.without(empty)
        return example.changed(fields=example.fields | none | example.fields, partial=partial)

    return list(map(mended, examples))


def _field_names(examples: Iterable[Example]) -> Counter[str]:
    return Counter(name for example in examples for name in example.labelled_fields)


def _named(example: object, number: int) -> Example:
    if not isinstance(example, Example):
        raise SuchasError(
            f"Example {number} is a {type(example).__name__}. "
            "Give it as Example(document, {'name': 'value'})."
        )
    origin = example.origin or f"example {number}"
    with at(origin):
        if not (example.labelled_fields or example.exhaustive):
            raise SuchasError("The example labels nothing. Name a field, with [] if it has no value here.")
        for name in sorted(example.partial.difference(example.labelled_fields)):
            raise unknown_name("field for `partial`", name, example.labelled_fields)
    return example.changed(origin=origin)


def _check_volume(examples: Sequence[Example]) -> None:
    advice = "A few hundred varied examples are plenty: learn from some, and evaluate on the rest."
    if len(examples) > MAX_EXAMPLES:
        raise SuchasError(
            f"There are {len(examples):,} examples, and the limit is {MAX_EXAMPLES:,}. {advice}"
        )
    total = 0
    for example in examples:
        with at(example.origin):
            total += size_of(example.document)
            if total > MAX_TOTAL_SIZE:
                raise SuchasError(
                    f"The documents pass the limit of {MAX_TOTAL_SIZE // 2**20} MB in all. {advice}"
                )


def _check_one_format(examples: Sequence[Example]) -> None:
    first = examples[0]
    for example in examples:
        if example.format != first.format:
            raise SuchasError(
                f"{example.origin}: The document is {example.format}, but that of {first.origin} is "
                f"{first.format}, and a rule reads one format. "
                "Learn a rule for each, or set `format` (--input-format) on all."
            )


def _check_spelling(examples: Sequence[Example]) -> None:
    """A misspelt field is nearly another's name, and does not stand beside that other."""
    counts = _field_names(examples)
    cases = Counter(name.casefold() for name in counts)
    for example in reversed(examples):
        names = example.labelled_fields
        for name in names:
            is_suspect = counts[name] == 1 or cases[name.casefold()] > 1
            others = (other for other in counts if other not in names) if is_suspect else ()
            for meant in filter(partial(_is_slip, name), others):
                raise SuchasError(
                    f"{example.origin}: The field {name!r} looks like a misspelling of {meant!r}. "
                    "Correct it or, if they are two fields, name both in one example."
                )


def _is_slip(name: str, other: str) -> bool:
    """Another case, two letters swapped, or one lost. One changed (`min_x`, `min_y`) is often meant."""
    from rapidfuzz.distance import OSA

    name, other = name.casefold(), other.casefold()
    if name == other or min(len(name), len(other)) < 4:
        return name == other
    letters = Counter(name)
    letters.subtract(other)
    differing = [letter for letter, count in letters.items() if count]
    return len(differing) < 2 and all(map(str.isalpha, differing)) and OSA.distance(name, other) == 1
