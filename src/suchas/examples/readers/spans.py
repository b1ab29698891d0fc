"""Values given by position, in code points."""

from collections.abc import Iterable
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.examples.example import field_name
from suchas.labels import Value
from suchas.spellings import is_same_value


class LabelledSpan(NamedTuple):
    """`text` is what the file says stands there, where it says."""

    start: int
    end: int
    field: str
    text: str | None = None


def pinned_fields(text: str, spans: Iterable[LabelledSpan]) -> dict[str, list[Value]]:
    """Each field's values, in order. A span that is given twice counts once."""
    fields: dict[str, dict[Value, None]] = {}
    for span in sorted(spans, key=lambda span: span[:2]):
        fields.setdefault(field_name(span.field), {})[Value(_covered(text, span), span.start)] = None
    return {name: list(values) for name, values in fields.items()}


def trimmed(fields: dict[str, list[Value]]) -> dict[str, list[Value]]:
    """Without the spaces that a mouse or a typist takes in at either end of a value."""
    return {
        name: [
            Value(text.strip(), (start or 0) + len(text) - len(text.lstrip())) for text, start, _ in values
        ]
        for name, values in fields.items()
    }


def _covered(text: str, span: LabelledSpan) -> str:
    name = f"The {span.field!r} span from {span.start} to {span.end}"
    if not 0 <= span.start <= span.end <= len(text):
        raise SuchasError(
            f"{name} is outside the text, which has {len(text)} characters. "
            "Count offsets from 0, with the end after the start."
        )
    covered = text[span.start : span.end]
    if not covered.strip():
        raise SuchasError(f"{name} is empty. Correct its offsets, or remove it.")
    if span.text is not None and not is_same_value(span.text, covered):
        raise SuchasError(
            f"{name} should be {span.text!r:.80}, but the text there is {covered!r:.80}. "
            "If the text or its line ends changed after labelling, restore it or export the labels again."
        )
    return covered
