"""Some documents from all over the command line's inputs, at a cost that does not grow with them.

The choice depends on the inputs alone, so the same call learns the same rule. What cannot be read is left
out here, and reported by the run itself.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import BufferedReader, BytesIO
from pathlib import Path

from suchas.errors import SuchasError
from suchas.examples.sampling import spread
from suchas.inputs.batches import Lines, Named, Part, Passage, TableRows
from suchas.inputs.paths import find_files
from suchas.inputs.sources import Reading, is_bundle, is_one_plain_document, parts_of, parts_of_stream
from suchas.io.charsets import marked_encoding
from suchas.io.documents import COMPRESSIONS, CONVERTED_SUFFIXES, cost_of

Sampled = Named | Lines | Passage

_MOST_DOCUMENTS = 2000
# Of those that must be opened here, since they hold many documents or are compressed.
_MOST_OPENED = 200
# In the units of `cost_of`: lines are divided far faster than rows or mail are parsed.
_MOST_COST = 2**23
_LINES_ARE_CHEAPER = 4
_COST_OF_A_ROW = 2**8
_WINDOWS = 64
_WINDOW_SIZE = 2**16


def sample_inputs(
    inputs: Sequence[str], reading: Reading, own_files: Sequence[os.stat_result]
) -> list[Named]:
    reading.check()
    files = spread(list(find_files(inputs, own_files, _MOST_DOCUMENTS)), _MOST_DOCUMENTS)
    to_open = [file for file in files if not _is_left_closed(file, reading)]
    left_out = set(to_open) - set(opened := spread(to_open, _MOST_OPENED))
    shares = len(opened) or 1
    sample: list[Named] = []
    faults: list[Named] = []
    for file in files:
        if file not in left_out:
            for named in _sample_of_file(file, reading, shares):
                (faults if isinstance(named.document, SuchasError) else sample).append(named)
    return sample or faults[:1]


def _is_left_closed(file: Named, reading: Reading) -> bool:
    source, path = file
    return not isinstance(path, Path) or is_one_plain_document(source, path, reading)


def _sample_of_file(file: Named, reading: Reading, shares: int) -> list[Named]:
    count, budget = _MOST_DOCUMENTS // shares, _MOST_COST // shares
    parts, is_whole = _within(front_of(file, reading), budget)
    if is_whole or not (later := _from_windows(file, reading, max(_WINDOWS // shares, 1))):
        return _chosen(parts, count)
    return [*_chosen(parts, count // 8), *spread(later, count - count // 8)]


def front_of(file: Named, reading: Reading) -> Iterator[Part]:
    """The file's parts, as far as they can be read without being lost to the run."""
    pipe = reading.pipes.get(file.source)
    if pipe is None:
        is_device = isinstance(file.document, Path) and not file.document.is_file()
        return iter(()) if is_device else parts_of(file, reading)
    opening = pipe.opening
    if not pipe.is_whole and reading.kind_of(Path(file.source)) != "document":
        opening = opening[: opening.rfind(b"\n") + 1]
    return parts_of_stream(file.source, BufferedReader(BytesIO(opening)), reading)


def _singly(parts: Iterable[Part]) -> Iterator[Sampled]:
    for part in parts:
        yield from map(Named, *part) if isinstance(part, TableRows) else [part]


def _within(parts: Iterable[Part], budget: int) -> tuple[list[Sampled], bool]:
    """The first parts, and whether they are all."""
    taken = []
    for part in _singly(parts):
        taken.append(part)
        if not isinstance(part, Named):
            budget -= len(part.text) // _LINES_ARE_CHEAPER
        elif isinstance(part.document, str | bytes):
            suffix = Path(part.source.rstrip("0123456789").rstrip(":")).suffix.lower()
            budget -= _COST_OF_A_ROW + cost_of(len(part.document), suffix)
        else:
            budget -= _COST_OF_A_ROW
        if budget <= 0:
            return taken, False
    return taken, True


def _chosen(parts: Sequence[Sampled], count: int) -> list[Named]:
    size = sum(len(part.text) for part in parts if not isinstance(part, Named))
    found: list[Named] = []
    for part in parts:
        if not isinstance(part, Named):
            lines = part.text.split("\n")[:-1]
            numbers = spread(
                range(len(lines)), len(lines) if size < 2**20 else count * len(part.text) // size + 1
            )
            found += (Named(f"{part.source}:{part.first_number + n}", lines[n]) for n in numbers)
        else:
            found.append(part)
    return spread([named for named in found if named.document != ""], count)


def _from_windows(file: Named, reading: Reading, windows: int) -> list[Named]:
    """Stretches all over a file of lines. Each line is named by its byte, as counting lines reads all."""
    source, path = file
    if (
        not isinstance(path, Path)
        or source in reading.pipes
        or reading.kind_of(path) not in ("lines", "jsonl")
    ):
        return []
    if path.suffix.lower() in (*COMPRESSIONS, *CONVERTED_SUFFIXES) or is_bundle(path):
        return []
    found: list[Named] = []
    with suppress(OSError), path.open("rb") as stream:
        if (marked_encoding(stream.read(4)) or reading.encoding or "").startswith(("utf-16", "utf-32")):
            return []
        last = max(path.stat().st_size - _WINDOW_SIZE, 0)
        for window in range(1, windows + 1):
            stream.seek(last * window // windows)
            stream.readline(_WINDOW_SIZE)
            start, content = stream.tell(), stream.read(_WINDOW_SIZE)
            lines = content[: content.rfind(b"\n") + 1].splitlines(keepends=True)
            parts = list(_singly(parts_of_stream(source, BufferedReader(BytesIO(b"".join(lines))), reading)))
            for name, document in _chosen(parts, _MOST_DOCUMENTS // _WINDOWS):
                if (number := name.removeprefix(f"{source}:")) != name:
                    name = f"{source}, byte {start + sum(map(len, lines[: int(number) - 1]))}"
                found.append(Named(name, document))
    return found
