"""A pipe can be read only once, so what a sample takes from it is kept and served again."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader, RawIOBase
from pathlib import Path
from select import select
from time import monotonic
from typing import Any

from suchas.inputs.paths import STANDARD_INPUT

_MOST_HELD = 2**22
# `tail -f` never ends, and its reader is waiting for rows.
_SECONDS_HELD = 1.0


class Pipe(RawIOBase):
    """A stream from its start, though its `opening` has been read. `is_whole` if there was no more."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.opening, self.is_whole = _opening_of(stream)
        self._unread = memoryview(self.opening)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = len(buffer)
        data = self._unread[:size] or (b"" if self.is_whole else self._stream.read1(size))
        self._unread = self._unread[size:]
        buffer[: len(data)] = data
        return len(data)

    def buffered(self) -> Any:
        """A file on standard input stays a file, since Parquet and workbooks are read from their ends."""
        if not self._stream.seekable():
            return BufferedReader(self)
        self._stream.seek(-len(self.opening), os.SEEK_CUR)
        return self._stream


def pipes_among(inputs: Sequence[str]) -> dict[str, Pipe]:
    """Standard input, and named pipes such as a shell's `<(zcat app.log.gz)`."""
    pipes = {}
    for given in dict.fromkeys(inputs):
        # What cannot be opened is reported when it is read.
        with suppress(OSError):
            if given == STANDARD_INPUT:
                pipes[given] = Pipe(sys.stdin.buffer)
            elif Path(given).is_fifo():
                pipes[given] = Pipe(Path(given).open("rb"))  # noqa: SIM115
    return pipes


def _opening_of(stream: Any) -> tuple[bytes, bool]:
    pieces = [stream.read1(_MOST_HELD)]
    size, deadline = len(pieces[0]), monotonic() + _SECONDS_HELD
    while pieces[-1] and size < _MOST_HELD and _is_ready(stream, deadline - monotonic()):
        pieces.append(stream.read1(_MOST_HELD))
        size += len(pieces[-1])
    return b"".join(pieces), not pieces[-1]


def _is_ready(stream: Any, seconds: float) -> bool:
    try:
        return seconds > 0 and bool(select([stream], [], [], seconds)[0])
    except OSError, ValueError:
        # Windows cannot wait for a pipe, so there the next read does.
        return True
