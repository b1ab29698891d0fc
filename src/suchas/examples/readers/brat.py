"""brat's standoff files: NAME.txt, and its labels in NAME.ann."""

import io
import re
from itertools import pairwise
from pathlib import Path

from suchas.errors import SuchasError, at
from suchas.examples.example import Example
from suchas.examples.readers.source import Source, say_left_out
from suchas.examples.readers.spans import LabelledSpan, pinned_fields, trimmed
from suchas.io.documents import in_encoding, read_text

_TEXT_BOUND = re.compile(
    r"T\S*\s+(?P<field>\S+) (?P<offsets>\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\t(?P<text>.*))?"
)
# Relations, events, attributes, normalisations, equivalences and notes label no text.
_OTHER_LINE = re.compile(r"[REAMN*#]\S*\t")


def read_brat(source: Source) -> list[Example]:
    """The document that either of its files names, or all those in a folder."""
    if not source.path.is_dir():
        named = source.path.with_suffix(".ann") if source.path.suffix == ".txt" else source.path
        return [_example(named, source.encoding)]
    labels = sorted(source.path.rglob("*.ann"))
    if not labels:
        raise SuchasError(
            f"{source.path} is a folder with no brat (.ann) files. Name the examples files in it."
        )
    unlabelled = [
        path for path in sorted(source.path.rglob("*.txt")) if not path.with_suffix(".ann").exists()
    ]
    say_left_out("texts with no .ann file", list(map(str, unlabelled)))
    return [_example(path, source.encoding) for path in labels]


def _example(labels: Path, encoding: str | None) -> Example:
    document = in_encoding(labels.with_suffix(".txt"), encoding)
    lines = io.StringIO(Source(labels, encoding=encoding).text, newline=None)
    with at(str(labels)):
        text = read_text(document)
    # brat counts a byte-order mark as a character, and decoding has dropped it.
    shift = int(document.read_bytes().startswith(b"\xef\xbb\xbf"))
    spans = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not _OTHER_LINE.match(line):
            with at(f"{labels}, line {number}"):
                spans.append(_span(line.strip(), text, shift))
    return Example(
        document, trimmed(pinned_fields(text, spans)), format="text", exhaustive=True, origin=str(labels)
    )


def _span(line: str, text: str, shift: int) -> LabelledSpan:
    found = _TEXT_BOUND.fullmatch(line)
    if found is None:
        raise SuchasError(
            "This is not a line of brat's. Write a label as T1, a tab, TYPE START END, a tab, its text."
        )
    parts = [[int(offset) for offset in part.split()] for part in found["offsets"].split(";")]
    start, end = parts[0][0], parts[-1][1]
    if shift and text[start:end].split() != (found["text"] or "").split():
        parts = [[max(offset - shift, 0) for offset in part] for part in parts]
    # brat splits a label at each line end, so parts with only white space between them are one value.
    if any(text[before[1] : after[0]].strip() for before, after in pairwise(parts)):
        raise SuchasError(
            f"The {found['field']!r} label is in separate parts, but a value is one stretch of text. "
            "Label each part, or the whole stretch."
        )
    span = LabelledSpan(parts[0][0], parts[-1][1], found["field"], found["text"])
    # Checked here as well as with the others, so that a mistake is told with its line.
    pinned_fields(text, [span])
    return span
