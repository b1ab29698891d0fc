"""One whole run of `suchas replace`: where each input's copy goes, and writing it whole or not at all."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from importlib import import_module
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

from suchas.errors import SuchasError
from suchas.inputs.batches import Named
from suchas.inputs.paths import STANDARD_INPUT, find_files
from suchas.inputs.sources import Reading, failure_of, opened
from suchas.inputs.streams import decompressed
from suchas.io.charsets import SAMPLE_SIZE, decoded
from suchas.io.documents import COMPRESSIONS, CONVERTED_SUFFIXES, plain_suffix
from suchas.io.files import replacing
from suchas.outputs.overwrites import protect_inputs, status_of
from suchas.replacement.content import replaced_content
from suchas.replacement.edits import Replacer


class Copy(NamedTuple):
    """No `target` is standard output."""

    file: Named
    target: Path | None


class InputError(SuchasError):
    """What is wrong with one input, which leaves the others to be done."""


def planned_copies(
    inputs: Sequence[str], output: Path | None, rule: Path, own_files: Sequence[os.stat_result], as_text: bool
) -> list[Copy]:
    """`output` is a file for one file, and else a folder. No copy may harm an input."""
    is_one = len(inputs) == 1 and (inputs[0] == STANDARD_INPUT or Path(inputs[0]).exists())
    if output is None or (is_one and not Path(inputs[0]).is_dir() and not output.is_dir()):
        protect_inputs([rule], inputs, output)
        return [Copy(file, output) for file in find_files(inputs, own_files)]
    if STANDARD_INPUT in inputs or output.is_file():
        cause = "is a file, and several inputs need a folder" if output.is_file() else "is a folder"
        raise SuchasError(f"{output} {cause}. Give -o a file for one input, or a folder for named files.")
    copies = []
    for given in inputs:
        base = _base(given)
        if Path(given).is_dir() and output.resolve().is_relative_to(base.resolve()):
            raise SuchasError(f"{output} is within the input {given}. Send the copies to another folder.")
        for file in find_files([given], own_files):
            path = file.document if isinstance(file.document, Path) else None
            inner = path and Path(os.path.relpath(path, base))
            if inner and as_text and plain_suffix(inner) in CONVERTED_SUFFIXES:
                inner = inner.with_name(f"{inner.name}.txt")
            copies.append(Copy(file, output / (inner or "")))
    _check_targets([copy for copy in copies if isinstance(copy.file.document, Path)], rule)
    return copies


def _base(given: str) -> Path:
    """The folder that the output stands for: the one given, a file's own, or a glob's fixed start."""
    path = Path(given)
    if path.exists():
        return path if path.is_dir() else path.parent
    return Path(*takewhile(lambda part: not set(part) & set("*?["), path.parent.parts))


def _check_targets(copies: Sequence[Copy], rule: Path) -> None:
    def identity(path: object) -> tuple[int, int] | None:
        status = status_of(path) if isinstance(path, Path) else None
        return status and (status.st_dev, status.st_ino)

    read = {identity(rule), *(identity(copy.file.document) for copy in copies)} - {None}
    sources: dict[Path | None, str] = {}
    for (source, _), target in copies:
        if identity(target) in read:
            raise SuchasError(f"{target} is an input, and would be lost. Send the copies to another folder.")
        if sources.setdefault(target, source) != source:
            raise SuchasError(
                f"{sources[target]} and {source} would both become {target}. Run each by itself."
            )


def write_copy(copy: Copy, reading: Reading, replacer: Replacer, as_text: bool) -> set[str]:
    """Returns the fields whose replaced values still occur near its start. An error leaves no copy."""
    replacer.reset()
    pieces = _pieces(copy.file, reading, replacer, as_text)
    # Most refusals come before the first piece, and then no folder is made.
    first = next(pieces, b"")
    left = replacer.left_in(decoded(first[:SAMPLE_SIZE], reading.encoding)[0])
    with ExitStack() as stack:
        stream = sys.stdout.buffer
        if target := copy.target:
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise SuchasError(f"Cannot write {target}: {error.strerror}.") from error
            stream = stack.enter_context(replacing(target))
            if module := COMPRESSIONS.get(target.suffix.lower()):
                stream = stack.enter_context(import_module(module).open(stream, "wb"))
        for piece in chain([first], pieces):
            stream.write(piece)
            if not target:
                # The reader of a live pipe is waiting.
                stream.flush()
    return left


def _pieces(file: Named, reading: Reading, replacer: Replacer, as_text: bool) -> Iterator[bytes]:
    source, path = file
    try:
        if not isinstance(path, Path):
            raise SuchasError(str(path))
        with opened(source, path, reading) as raw, decompressed(raw, source, reading.encoding) as stream:
            yield from replaced_content(stream, reading, replacer, as_text)
    except Exception as error:
        raise InputError(f"{source}: {failure_of(error)}") from error
