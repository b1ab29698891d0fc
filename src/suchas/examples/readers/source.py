"""What all readers share: the file being read, and messages that name a place in it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from suchas.display.safe import for_terminal
from suchas.errors import SuchasError, first_few
from suchas.io.charsets import UTF_8, guessed_encoding
from suchas.io.documents import FormatName, in_encoding, read_content, read_text


@dataclass(frozen=True)
class Source:
    """An examples file. `format` is that of its documents, where the user has said which."""

    path: Path
    format: FormatName | None = None
    encoding: str | None = None
    only_document: Path | None = None
    """That of a table which names none."""

    @cached_property
    def text(self) -> str:
        """`encoding` may be meant for the documents that the file names, so UTF-8 is still read as such."""
        content = read_content(self.path) if self.encoding else None
        is_utf_8 = isinstance(content, bytes) and b"\0" not in content and guessed_encoding(content) == UTF_8
        return read_text(in_encoding(self.path, None if is_utf_8 else self.encoding))

    def line(self, number: int) -> str:
        return f"{self.path}, line {number}"

    def document(self, name: str) -> Path:
        """The file that an example names, with either kind of slash."""
        path = self.path.parent / name.strip().replace("\\", "/")
        try:
            path.stat()
        except (OSError, ValueError) as error:
            raise SuchasError(
                f"There is no file {str(path)!r:.200}. Give its path from the folder of the examples file."
            ) from error
        return in_encoding(path, self.encoding)


def say_left_out(what: str, origins: Sequence[str]) -> None:
    """Nothing is dropped silently. Unless the program handles the log, this goes to standard error."""
    if origins:
        logging.getLogger("suchas").warning(for_terminal(f"Left out {what}: {first_few(origins)}."))
