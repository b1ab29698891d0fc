"""A stream as text that can be edited and written back with all its other bytes."""

import codecs
import re
from collections.abc import Iterator, Sequence
from io import BufferedIOBase

from suchas.errors import SuchasError
from suchas.inputs.streams import chunks_with_encodings
from suchas.io.charsets import UTF_8, WESTERN, say_encoding
from suchas.io.documents import MAX_DOCUMENT_SIZE, checked_text
from suchas.replacement.edits import Edit, edited

_MARKS = {
    codecs.BOM_UTF8: UTF_8,
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WITHOUT_MARK = {"utf-8-sig": UTF_8, "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
_STRAY = re.compile("[\ud800-\udfff]")
_HOLE_BEFORE_A_LINE = re.compile(r"(?<![^\r\n])\0+")


class Tape:
    """`blocks` reads on, and `take` gives up what has been read. Both count the same characters."""

    def __init__(self, stream: BufferedIOBase, name: str) -> None:
        self._stream = stream
        self._name = name
        self._encoding = UTF_8
        self._mark = self._bytes = b""
        self._text = ""

    def blocks(self) -> Iterator[str]:
        """Whole lines, as `extract` sees them, but with a character for every stray byte and NUL."""
        is_checked = False
        for content in self._whole_lines():
            try:
                text = content.decode(self._encoding, self._errors)
            except UnicodeError as error:
                raise self._inexact() from error
            if not is_checked and text.strip("\0"):
                is_checked = bool(checked_text(text))
            self._bytes += content
            self._text += text
            if not text.isascii():
                text = _STRAY.sub(self._shown, text)
            yield _HOLE_BEFORE_A_LINE.sub(lambda hole: "\n" * len(hole[0]), text) if "\0" in text else text

    def take(self, length: int, edits: Sequence[Edit]) -> bytes:
        """The bytes of the next `length` characters, with the edits made."""
        text, self._text = self._text[:length], self._text[length:]
        again = self._encoded(text)
        size = len(again) if self._text else len(self._bytes)
        content, self._bytes = self._bytes[:size], self._bytes[size:]
        mark, self._mark = self._mark, b""
        if again == content:
            return mark + (self._encoded(edited(text, edits)) if edits else content)
        # Shift-JIS and Big5 spell some characters in two ways, so each stretch is copied, not encoded again.
        pieces, done, place = [mark], 0, 0
        for start, end, new in [*edits, (length, length, "")]:
            kept = content[place : place + len(self._encoded(text[done:start]))]
            if kept.decode(self._encoding, self._errors) != text[done:start] or len(again) != size:
                raise self._inexact()
            pieces += kept, self._encoded(new)
            done, place = end, place + len(kept) + len(self._encoded(text[start:end]))
        return b"".join(pieces)

    @property
    def _errors(self) -> str:
        return "surrogatepass" if self._encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"

    def _shown(self, stray: re.Match[str]) -> str:
        return self._encoded(stray[0]).decode(WESTERN, "replace") if self._encoding == UTF_8 else "\ufffd"

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(self._encoding, self._errors)
        except UnicodeEncodeError as error:
            raise SuchasError(
                f"It is in {self._encoding}, which has no {text[error.start]!r}. Use other characters."
            ) from error

    def _inexact(self) -> SuchasError:
        return SuchasError(f"Its bytes cannot be kept as they are in {self._encoding}. Add --as-text.")

    def _whole_lines(self) -> Iterator[bytes]:
        held = bytearray()
        found = None
        for chunk, encoding in chunks_with_encodings(self._stream):
            if found is None:
                self._mark = next((mark for mark in _MARKS if chunk.startswith(mark)), b"")
                chunk, marked = chunk[len(self._mark) :], _MARKS.get(self._mark)
            if (encoding := encoding or UTF_8) != found:
                found, self._encoding = encoding, marked or _WITHOUT_MARK.get(encoding, encoding)
                if encoding != getattr(self._stream, "encoding", None):
                    say_encoding(self._name, encoding)
            held += chunk
            if end := self._after_last_line(held, len(held) - len(chunk)):
                yield bytes(held[:end])
                del held[:end]
            if len(held) > MAX_DOCUMENT_SIZE:
                raise SuchasError(f"A line is over the limit of {MAX_DOCUMENT_SIZE // 2**20} MB.")
        yield bytes(held)

    def _after_last_line(self, content: bytearray, start: int) -> int:
        """A CR at the very end may be half of a CRLF. In UTF-16, a line end's bytes also occur by chance."""
        for ending, spared in ("\n", 0), ("\r", 1):
            unit = self._encoded(ending)
            place = len(content) - spared * len(unit)
            while (place := content.rfind(unit, start, max(place, 0))) >= 0:
                if place % len(unit) == 0:
                    return place + len(unit)
                place += len(unit) - 1
        return 0
