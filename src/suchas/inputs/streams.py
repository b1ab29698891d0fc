"""A file of any size as a stream of bytes, or of blocks of whole lines."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Any

from suchas.errors import SuchasError
from suchas.inputs.batches import Lines
from suchas.io.charsets import (
    SAMPLE_SIZE,
    UTF_8,
    WESTERN,
    decoder_for,
    guessed_encoding,
    marked_encoding,
    sample_of,
    say_encoding,
)
from suchas.io.documents import COMPRESSIONS, HOLE, MAX_DOCUMENT_SIZE, ZSTD, checked_text, without_holes

MAGIC = {"gzip": b"\x1f\x8b", ZSTD: b"\x28\xb5\x2f\xfd", "lzma": b"\xfd7zXZ"}
_LOOK_AHEAD = 2**23
_BLOCK_SIZE = 2**20
_MOST_LINES = 2**14
_LINES_WORTH_NUMPY = 2**17


class Input(BufferedIOBase):
    """Decompressed bytes, with their name for messages and the encoding that the user gave."""

    def __init__(self, stream: Any, name: str, encoding: str | None, is_live: bool = False) -> None:
        self.name = name
        self.encoding = encoding
        self._is_live = is_live
        vars(self).update(
            {name: getattr(stream, name) for name in ("read", "read1", "readline", "seek", "tell")}
        )

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return not self._is_live


@contextmanager
def decompressed(stream: Any, name: str, encoding: str | None) -> Iterator[Input]:
    """As its first bytes or else its suffix say."""
    opening = stream.peek(8) if hasattr(stream, "peek") else b""
    by_suffix = COMPRESSIONS.get(Path(name).suffix.lower())
    module = next((module for module, magic in MAGIC.items() if opening.startswith(magic)), by_suffix)
    with import_module(module).open(stream) if module else nullcontext(stream) as plain:
        yield Input(plain, name, encoding, is_live=not stream.seekable())


def utf_8_blocks(stream: BufferedIOBase) -> Iterator[bytes]:
    """The text in UTF-8, cut only at line ends."""
    unfinished: list[bytes] = []
    size = 0
    for text in _in_utf_8(stream):
        # A CR at the very end may be half of a CRLF.
        end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
        if end:
            yield _without_holes(b"".join([*unfinished, memoryview(text)[:end]]))
            unfinished, size = [], 0
        unfinished.append(text[end:])
        size += len(text) - end
        if size > MAX_DOCUMENT_SIZE:
            raise SuchasError(f"A line is over the limit of {MAX_DOCUMENT_SIZE // 2**20} MB.")
    if rest := _without_holes(b"".join(unfinished)):
        yield rest


def _without_holes(block: bytes) -> bytes:
    return without_holes(block.decode()).encode() if 0 in block else block


def _in_utf_8(stream: BufferedIOBase) -> Iterator[bytes]:
    """Runs of NULs are shortened, since one may be gigabytes long. A binary file is refused."""
    encoding, decoder = UTF_8, decoder_for(UTF_8)
    opening = ""
    for chunk, found in chunks_with_encodings(stream):
        if not found and opening.strip("\0") and 0 not in chunk:
            yield chunk
            continue
        if is_news := (found or UTF_8) != encoding:
            decoder = decoder_for(encoding := found or UTF_8)
        text = decoder.decode(chunk)
        text = HOLE.sub("\0" * 4, text) if "\0" in text else text
        if not opening.strip("\0") and (opening := text or opening).strip("\0"):
            checked_text(opening)
        if is_news and found != getattr(stream, "encoding", None):
            say_encoding(str(getattr(stream, "name", "The input")), encoding)
        yield text.encode(errors="replace")
    checked_text(opening)
    yield decoder.decode(b"", final=True).encode(errors="replace")


def chunks_with_encodings(stream: BufferedIOBase) -> Iterator[tuple[bytes, str | None]]:
    """ASCII is the same in any encoding, so the one choice waits for the first chunk that is not ASCII."""
    chunks = _chunks(stream)
    first = next(chunks)
    encoding = marked_encoding(first) or getattr(stream, "encoding", None)
    rest = chain([first], chunks)
    for chunk in rest:
        if encoding or chunk.isascii():
            yield chunk, encoding
            continue
        held = [chunk]
        try:
            is_enough = _look_ahead(held, rest, is_live=not stream.seekable())
        except Exception:
            yield b"".join(held), guessed_encoding(sample_of(b"".join(held)))
            raise
        sample = sample_of(b"".join(held))
        # The last line may be cut within a character.
        encoding = guessed_encoding(sample[: sample.rfind(b"\n") + 1] or sample)
        if encoding == WESTERN and not is_enough:
            # These may be strays before UTF-8 that is yet to come, and as strays they read the same.
            say_encoding(str(getattr(stream, "name", "The input")), WESTERN)
            encoding = UTF_8
        while held:
            yield held.pop(0), encoding


def _look_ahead(held: list[bytes], chunks: Iterator[bytes], is_live: bool) -> bool:
    """Adds to `held`, and says whether that now speaks for the whole. A pipe waits only for a line's end."""
    telling = size = 0
    while True:
        sample = sample_of(held[-1])
        telling += len(sample)
        size += len(held[-1])
        if telling >= SAMPLE_SIZE:
            return True
        if size >= _LOOK_AHEAD or (is_live and b"\n" in (sample or held[-1])):
            return False
        if (chunk := next(chunks, None)) is None:
            return True
        held.append(chunk)


def _chunks(stream: BufferedIOBase) -> Iterator[bytes]:
    """What a pipe holds is passed on at once, and what precedes damage in a file is not lost with it."""
    pieces: list[bytes] = []
    try:
        while piece := stream.read1(_BLOCK_SIZE):
            pieces.append(piece)
            if not stream.seekable() or sum(map(len, pieces)) >= _BLOCK_SIZE:
                yield b"".join(pieces)
                pieces.clear()
    except Exception:
        yield b"".join(pieces)
        raise
    yield b"".join(pieces)


def read_lines(source: str, stream: BufferedIOBase) -> Iterator[Lines]:
    return lines_in(source, map(with_line_feeds, utf_8_blocks(stream)))


def with_line_feeds(block: bytes) -> bytes:
    """A line ends with LF, CRLF or CR."""
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def lines_in(source: str, blocks: Iterable[bytes]) -> Iterator[Lines]:
    number = 1
    for block in blocks:
        for part, count in _not_too_many(block if block.endswith(b"\n") else block + b"\n", number):
            yield Lines(source, number, part)
            number += count


def _not_too_many(lines: bytes, number: int) -> Iterator[tuple[bytes, int]]:
    """Parts, with their numbers of lines. A short line's results take far more memory than the line."""
    if (count := _line_count(lines, number)) <= _MOST_LINES:
        yield lines, count
    else:
        middle = lines.rfind(b"\n", 0, len(lines) // 2) + 1 or lines.index(b"\n") + 1
        yield from _not_too_many(lines[:middle], number)
        yield from _not_too_many(lines[middle:], number)


def _line_count(lines: bytes, first_number: int) -> int:
    """NumPy counts five times as fast, and far into a file it is worth its import."""
    if first_number < _LINES_WORTH_NUMPY:
        return lines.count(b"\n")
    import numpy as np

    return int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n")))
