"""No command writes over what it reads, or adds to it, by whatever name the file is reached."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from stat import S_ISREG
from typing import TextIO

from suchas.errors import SuchasError
from suchas.inputs.paths import STANDARD_INPUT, find_files


def protect_inputs(
    files: Iterable[Path],
    inputs: Sequence[str] = (),
    output: Path | None = None,
    is_ours: Callable[[Path], bool] = lambda file: False,
) -> None:
    """Refuse an `output`, by default standard output, that is one of the `files` or found by the `inputs`.

    A file that only a folder or a glob finds may be written if it is empty or `is_ours`: an earlier output.
    """
    written = status_of(output or sys.stdout)
    if written is None or not S_ISREG(written.st_mode):
        return

    def is_written(file: Path | TextIO) -> bool:
        status = status_of(file)
        return status is not None and os.path.samestat(status, written)

    def refusal(name: object, advice: str = "") -> SuchasError:
        harm = "would be lost" if output else "must not be written to"
        return SuchasError(f"{name} is an input, and {harm}. Send the output to another file.{advice}")

    if STANDARD_INPUT in inputs and is_written(sys.stdin):
        raise refusal(output or "The file on standard input")
    inputs = [given for given in inputs if given != STANDARD_INPUT]
    if named := next(filter(is_written, (*files, *map(Path, inputs))), None):
        raise refusal(named)
    # Listing a large folder is slow, so it comes last.
    if not written.st_size or (output and is_ours(output)):
        return
    for source, file in find_files(inputs):
        if isinstance(file, Path) and is_written(file) and not is_ours(file):
            raise refusal(source, " If this one is an old output, delete it first.")


def status_of(file: Path | TextIO) -> os.stat_result | None:
    try:
        return file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError, ValueError:
        return None
