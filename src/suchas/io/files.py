"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedWriter, FileIO
from pathlib import Path
from stat import S_IMODE
from typing import Any, BinaryIO

from suchas.errors import SuchasError

_BYTES_A_HINT = 2**23


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends without an error."""
    try:
        if path.exists() and not path.is_file():
            # A pipe or device has no content to protect, and must not be renamed over.
            with path.open("wb") as stream:
                yield stream
        else:
            with _draft_of(path.resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SuchasError(f"Cannot write {path}: {error.strerror}.") from error


class _Draft(BufferedWriter):
    """The disk starts on a large file at once, so that the closing `fsync` has little to wait for."""

    _hinted = 0

    def write(self, data: Any) -> int:
        size = super().write(data)
        if hasattr(os, "posix_fadvise") and self.tell() > self._hinted + _BYTES_A_HINT:
            os.posix_fadvise(self.fileno(), self._hinted, 0, os.POSIX_FADV_DONTNEED)
            self._hinted = self.tell()
        return size


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with _Draft(FileIO(draft, "xb")) as stream:
            if target.exists():
                draft.chmod(S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
