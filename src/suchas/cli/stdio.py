"""The standard streams of every command, which may be full, closed or in a legacy encoding."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from stat import S_ISREG
from typing import Any, TextIO

from suchas.errors import SuchasError


@contextmanager
def standard_streams() -> Iterator[None]:
    """Output is UTF-8, since a rule must be printed exactly. A run goes on when nobody reads its messages."""
    with ExitStack() as stack:
        if sys.stdin is None:
            sys.stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO()))
        stack.enter_context(redirect_stdout(_guarded(sys.stdout, "utf-8", is_needed=True)))
        encoding = getattr(sys.stderr, "encoding", None)
        stack.enter_context(redirect_stderr(_guarded(sys.stderr, encoding, is_needed=False)))
        yield


def refuse_messages_to_inputs(arguments: Sequence[str]) -> None:
    """As `2>> input` would send them. The refusal must not go there either, so it takes standard output."""
    if not _appends_to(2, 2):
        return
    files: list[str | int] = [*arguments, *(each.partition("=")[2] for each in arguments), 0]
    for file in files:
        if _appends_to(2, file):
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno() if _appends_to(1, file) else 1, 2)
            name = file or "The file on standard input"
            raise SuchasError(f"{name} is in use, and must not be written to. Send messages to another file.")


def _appends_to(descriptor: int, file: str | int) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(descriptor)
        return S_ISREG(status.st_mode) and status.st_size > 0 and os.path.samestat(status, os.stat(file))  # noqa: PTH116
    return False


def _guarded(stream: TextIO | None, encoding: str | None, is_needed: bool) -> TextIO:
    if stream is not None and not hasattr(stream, "buffer"):
        # A notebook's stream, or a `StringIO`, has neither an encoding nor a disk.
        return stream
    outlet: Any = _Outlet(stream, is_needed)
    return io.TextIOWrapper(outlet, encoding, "backslashreplace", write_through=True)


class _Outlet(io.BufferedIOBase):
    """Passes bytes on at once, so that a live pipe is answered and a failure shows where it happens."""

    def __init__(self, stream: TextIO | None, is_needed: bool) -> None:
        self._stream = stream
        self._is_needed = is_needed

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno() if self._stream else super().fileno()

    def write(self, data: Any) -> int:
        # Click writes an empty str to learn whether a stream is binary, and expects this `TypeError`.
        size = memoryview(data).nbytes
        try:
            if size:
                self._pass_on(data)
        except OSError as error:
            self._discard_the_rest()
            if self._is_needed and isinstance(error, BrokenPipeError):
                raise
            if self._is_needed:
                raise SuchasError(
                    f"Cannot write the output, so it is incomplete: {error.strerror}."
                ) from error
        return size

    def _pass_on(self, data: Any) -> None:
        if self._stream is None:
            raise OSError(0, "Standard output is closed")
        # Under `python -u` the buffer is a raw file, which may take only a part.
        rest = memoryview(data)
        while rest:
            rest = rest[self._stream.buffer.write(rest) :]
        self._stream.buffer.flush()

    def _discard_the_rest(self) -> None:
        """What is still buffered would fail again, noisily, as Python exits."""
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self.fileno())
