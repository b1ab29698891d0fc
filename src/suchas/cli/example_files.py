"""The files that `learn`, `evaluate` and `extract` read, and so must not write."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from suchas.errors import SuchasError
from suchas.examples.example import Example
from suchas.io.documents import read_content
from suchas.outputs.overwrites import protect_inputs
from suchas.rule_file import Header


def protect_examples(
    paths: Sequence[Path], examples: Sequence[Example], output: Path | None = None, inputs: Sequence[str] = ()
) -> None:
    documents = [example.document for example in examples if isinstance(example.document, Path)]
    # In brat's format, either file of a pair brings in the other.
    pairs = [path for path in paths if path.suffix in (".ann", ".txt") and path.with_suffix(".ann").exists()]
    partners = [path.with_suffix(suffix) for path in pairs for suffix in (".ann", ".txt")]
    protect_inputs([*documents, *partners], [*map(str, paths), *inputs], output, is_rule)


def is_rule(path: Path) -> bool:
    try:
        return path.is_file() and bool(msgspec.json.decode(read_content(path), type=Header))
    except msgspec.MsgspecError, UnicodeError, RecursionError, SuchasError:
        return False
