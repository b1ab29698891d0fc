"""Writing examples as JSON Lines, so that `read_examples` gives them back."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from suchas.examples.example import Example, Values
from suchas.formats import FORMATS
from suchas.io.files import replacing
from suchas.labels import Value


def write_examples(examples: Iterable[Example], path: str | Path) -> None:
    """Replace the file, whole or not at all. A `Path` stays a path; other documents are written out."""
    path = Path(path)
    with replacing(path) as stream:
        stream.writelines(encode_example(example, path.parent) for example in examples)


def encode_example(example: Example, folder: Path) -> bytes:
    """The example's line in a file that lies in `folder`."""
    line: dict[str, object] = {}
    if isinstance(example.document, Path):
        line["file"] = Path(os.path.relpath(example.document.resolve(), folder.resolve())).as_posix()
    else:
        given = example.document
        line["text"] = given if isinstance(given, str) else FORMATS[example.format].text(given)
    line["format"] = example.format
    labels = {
        "fields": _fields(example.fields),
        "records": [
            {name: value and _value(value) for name, value in row.items()} for row in example.records
        ],
        "partial": sorted(example.partial),
        "not": _fields(example.unwanted),
        "types": example.types,
    }
    line |= {key: content for key, content in labels.items() if content}
    if example.exhaustive:
        line["spans"] = []
    # Half a surrogate pair has no UTF-8, and its Python escape is its JSON escape too.
    return json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _fields(fields: Mapping[str, Values]) -> dict[str, list[object]]:
    return {name: [_value(value) for value in values] for name, values in fields.items()}


def _value(value: Value) -> object:
    pins = {name: pin for name, pin in (("xpath", value.xpath), ("start", value.start)) if pin is not None}
    return {"value": value.text, **pins} if pins else value.text
