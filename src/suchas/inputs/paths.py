"""Files, folders and globs as a stream of files, in the same order on every machine."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from suchas.errors import SuchasError
from suchas.inputs.batches import Named

STANDARD_INPUT = "-"
# What Spark, Hadoop, macOS and Windows leave beside the data.
_BOOKKEEPING = re.compile(
    r"_(?:SUCCESS|FAILURE|temporary|delta_log|(?:common_|spark_)?metadata|(?:started|committed)_\w+|_MACOSX)"
    r"|.*_\$folder\$|Thumbs\.db|desktop\.ini"
)


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name holds no documents, unless it is asked for by name."""
    return name.startswith(".") or _BOOKKEEPING.fullmatch(name) is not None


def find_files(inputs: Sequence[str], own_files: Sequence[os.stat_result] = ()) -> Iterator[Named]:
    """Each file as a `Path`. Folders and globs leave out hidden files, and the run's `own_files`."""
    for given in inputs:
        is_folder = _is_folder(given)
        if given == STANDARD_INPUT or (os.path.lexists(given) and not is_folder):
            yield _named(given, Path(given))
            continue
        names = [given] if is_folder else _globbed(given)
        files = (file for name in names for file in _files_under(name, own_files, ()))
        cause = "The folder holds no files." if is_folder else "There is no such file."
        yield next(files, _named(given, SuchasError(cause)))
        yield from files


def _is_folder(name: str) -> bool:
    """Unlike `Path.is_dir`, this never raises."""
    return os.path.isdir(name)  # noqa: PTH112


def _globbed(pattern: str) -> list[str]:
    from glob import glob

    spelt = Path(pattern).parts
    names = {
        name
        for name in glob(pattern, recursive=True)  # noqa: PTH207
        if not any(_BOOKKEEPING.fullmatch(part) and part not in spelt for part in Path(name).parts)
    }
    # `**` has been through the folders already.
    return sorted(name for name in names if "**" not in pattern or not _is_folder(name))


def _files_under(
    name: str, own_files: Sequence[os.stat_result], ancestors: tuple[os.stat_result, ...]
) -> Iterator[Named]:
    """Links are followed, but not back into a folder that is being read."""
    path = Path(name)
    try:
        status = path.stat()
        if any(os.path.samestat(status, other) for other in (*own_files, *ancestors)):
            return
        children = sorted(os.listdir(name)) if S_ISDIR(status.st_mode) else None  # noqa: PTH208
    except OSError as error:
        yield _named(name, SuchasError(f"{error.strerror}."))
        return
    if children is None:
        yield _named(name, path if S_ISREG(status.st_mode) else SuchasError("It is not an ordinary file."))
    for child in children or ():
        if not is_hidden(child):
            yield from _files_under(os.path.join(name, child), own_files, (*ancestors, status))  # noqa: PTH118


def _named(name: str, document: Path | SuchasError) -> Named:
    # A file's name need not be UTF-8, but our output is.
    return Named(os.fsencode(name).decode(errors="backslashreplace"), document)
