"""Files, folders and globs as a stream of files, in the same order on every machine."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from suchas.errors import SuchasError
from suchas.examples.sampling import spread
from suchas.inputs.batches import Named

STANDARD_INPUT = "-"
_MOST_LISTED_FOR_A_SAMPLE = 50_000
_FILES_SAMPLED_A_FOLDER = 10
# What Spark, Hadoop, macOS, Windows and Office leave beside the data.
_BOOKKEEPING = re.compile(
    r"_(?:SUCCESS|FAILURE|temporary|delta_log|(?:common_|spark_)?metadata|(?:started|committed)_\w+|_MACOSX)"
    r"|.*_\$folder\$|Thumbs\.db|desktop\.ini|~\$.*"
)


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name holds no documents, unless it is asked for by name."""
    return name.startswith(".") or _BOOKKEEPING.fullmatch(name) is not None


def find_files(
    inputs: Sequence[str], own_files: Sequence[os.stat_result] = (), about: int | None = None
) -> Iterator[Named]:
    """Each file as a `Path`, or `about` so many. Folders and globs leave out hidden ones and `own_files`."""
    inputs, about = _shared(inputs, about)
    for given in inputs:
        is_folder = _is_folder(given)
        if given == STANDARD_INPUT or (os.path.lexists(given) and not is_folder):
            yield _named(given, Path(given))
            continue
        names, share = _shared([given] if is_folder else _globbed(given, bool(about)), about)
        files = (file for name in names for file in _files_under(name, own_files, (), share))
        cause = "The folder holds no files." if is_folder else "There is no such file."
        yield next(files, _named(given, SuchasError(cause)))
        yield from files


def _shared(names: Sequence[str], about: int | None) -> tuple[Sequence[str], int | None]:
    """Which of the names to look at for about so many files, and how many to take from each."""
    if about is None:
        return names, None
    return spread(names, about), max(about // max(len(names), 1), 1)


def _is_folder(name: str) -> bool:
    """Unlike `Path.is_dir`, this never raises."""
    return os.path.isdir(name)  # noqa: PTH112


def _globbed(pattern: str, is_sample: bool) -> list[str]:
    from glob import iglob

    most = _MOST_LISTED_FOR_A_SAMPLE // 2 if is_sample else None
    spelt = Path(pattern).parts
    names = {
        name
        for name in islice(iglob(pattern, recursive=True), most)  # noqa: PTH207
        if not any(_BOOKKEEPING.fullmatch(part) and part not in spelt for part in Path(name).parts)
    }
    # `**` has been through the folders already.
    return sorted(name for name in names if "**" not in pattern or not _is_folder(name))


def _files_under(
    name: str, own_files: Sequence[os.stat_result], ancestors: tuple[os.stat_result, ...], about: int | None
) -> Iterator[Named]:
    """Links are followed, but not back into a folder that is being read."""
    path = Path(name)
    try:
        status = path.stat()
        if any(os.path.samestat(status, other) for other in (*own_files, *ancestors)):
            return
        children = _children(name, about) if S_ISDIR(status.st_mode) else None
    except OSError as error:
        yield _named(name, SuchasError(f"{error.strerror}."))
        return
    if children is None:
        yield _named(name, path if S_ISREG(status.st_mode) else SuchasError("It is not an ordinary file."))
    for child, share in children or ():
        yield from _files_under(os.path.join(name, child), own_files, (*ancestors, status), share)  # noqa: PTH118


def _children(folder: str, about: int | None) -> Iterator[tuple[str, int | None]]:
    """By name, each with its share of a sample. Listing is what costs, so a sample enters few folders."""
    if about is None:
        return ((name, None) for name in sorted(os.listdir(folder)) if not is_hidden(name))  # noqa: PTH208
    with os.scandir(folder) as listing:
        entries = list(islice(listing, min(_MOST_LISTED_FOR_A_SAMPLE, 100 * about)))
    shown = {entry.name: entry.is_dir() for entry in entries if not is_hidden(entry.name)}
    files = spread(sorted(name for name in shown if not shown[name]), about)
    folders = spread(sorted(name for name in shown if shown[name]), about // _FILES_SAMPLED_A_FOLDER or 1)
    return ((name, about // max(len(folders), 1)) for name in sorted(files + folders))


def _named(name: str, document: Path | SuchasError) -> Named:
    # A file's name need not be UTF-8, but our output is.
    return Named(os.fsencode(name).decode(errors="backslashreplace"), document)
