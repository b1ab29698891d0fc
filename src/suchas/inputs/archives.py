"""The files in a zip or tar archive, in its own order. Nothing is unpacked to the disk."""

import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO, Any

from suchas.errors import SuchasError
from suchas.inputs.paths import is_hidden

Member = tuple[str, IO[bytes] | SuchasError]


def members(stream: Any, is_zip: bool) -> Iterator[Member]:
    """Without those that a folder would leave out."""
    is_empty = True
    for name, member in _zipped(stream) if is_zip else _tarred(stream):
        path = PurePosixPath(name.encode(errors="surrogateescape").decode(errors="backslashreplace"))
        if not any(is_hidden(part) for part in path.parts if part != ".."):
            is_empty = False
            yield str(path).lstrip("/"), member
    if is_empty:
        raise SuchasError("The archive holds no files.")


def _zipped(stream: Any) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if entry.is_dir():
                continue
            try:
                member = archive.open(entry)
            except (RuntimeError, zipfile.BadZipFile) as error:
                cause = "It needs a password" if entry.flag_bits & 1 else error
                yield entry.filename, SuchasError(f"{cause}. Unpack the archive first.")
                continue
            with member:
                yield entry.filename, member


def _tarred(stream: Any) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member
    # tarfile takes a cut or damaged header for the end, where a whole archive has only NULs left.
    if (rest := stream.read(2**20)).strip(b"\0") or not rest:
        raise SuchasError("The archive is damaged or cut short.")
