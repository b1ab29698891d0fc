"""Cutting JSON of any size between the items of one list.

Python's parser reads each item, so a slice means what it means in the whole. Where the items are alike, the
last seam between two is found by its look, and msgspec confirms it far faster.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec

from suchas.errors import SuchasError
from suchas.io.charsets import UTF_8, decoder_for, marked_encoding
from suchas.io.documents import MAX_DOCUMENT_SIZE
from suchas.records import slices
from suchas.tree.json.parser import DECODER, after_space, not_json, too_deep

_OPENING_OF_AN_ITEM = re.compile(r'[\[{]\s*(?:"[^"]{0,40}")?|"?')
_SEAMS_TRIED = 4
_MOST_TOKENS_OF_THE_REST = 100_000
# A value that the end of the text cuts short fails within so many characters of it, unless it is a string.
_LONGEST_TOKEN = 16
_CHECKER = msgspec.json.Decoder(msgspec.Raw)


class JsonCutter:
    """Reads the source once, from its start. The list is the value under these `keys`, one within another."""

    def __init__(self, source: slices.Source, keys: Sequence[str]) -> None:
        self._source = source
        self._keys = keys
        source.file.seek(0)
        self._decoder = decoder_for(marked_encoding(source.file.read(4)) or source.encoding or UTF_8)
        source.file.seek(0)
        self._text = ""
        self._position = 0
        self._passed = 0
        """How many characters came before the text."""
        self._rest: list[str] = []
        self._seam = ""

    def has_list(self) -> bool:
        with suppress(SuchasError):
            fits = self._peek() == ("{" if self._keys else "[")
            return self._is_sequence() or (fits and next(self._runs(self._keys), None) is not None)
        return False

    def slices(self) -> Iterator[bytes]:
        head = "".join(f"{{{json.dumps(key)}:" for key in self._keys)
        for run in self._all_runs():
            self._rest.clear()
            yield f"{head}[{run}]{'}' * len(self._keys)}".encode()

    def rest(self) -> str | None:
        """The document with the list empty, unless that is long too."""
        if any(len(self._rest) > _MOST_TOKENS_OF_THE_REST for _ in self._all_runs()):
            return None
        return "".join(self._rest)

    def _all_runs(self) -> Iterator[str]:
        # Documents in a row are read as one list, so the same paths lead into each of them.
        is_sequence = self._is_sequence()
        while self._peek():
            yield from [self._documents()] if is_sequence else self._runs(self._keys)

    def _is_sequence(self) -> bool:
        """Whether the list is that of objects in a row, as JSON Lines under another name."""
        if not self._keys and self._peek() == "{":
            with suppress(ValueError, RecursionError):
                return self._text.startswith(
                    "{", after_space(self._text, DECODER.raw_decode(self._text, self._position)[1])
                )
        return False

    def _documents(self) -> str:
        texts, size = [], 0
        while size < slices.SLICE_SIZE and self._peek():
            texts.append(self._value())
            size += len(texts[-1])
        return ",".join(texts)

    def _runs(self, keys: Sequence[str]) -> Iterator[str]:
        """Passes over one value, and gives runs of the items of the list within it."""
        if self._peek() != ("{" if keys else "["):
            self._rest.append(self._value())
            return
        closing = "}" if self._take("[{") == "{" else "]"
        is_open = self._peek() != closing or not self._take(closing)
        while is_open and keys:
            if self._peek() != '"':
                raise self._fault("Expecting a key in double quotes", self._position)
            self._rest.append(key := self._value())
            self._take(":")
            if DECODER.decode(key) == keys[0]:
                yield from self._runs(keys[1:])
            else:
                self._rest.append(self._value())
            is_open = self._take(",}") == ","
        while is_open:
            yield self._guessed_run() or self._parsed_run()
            is_open = self._take(",]", is_kept=False) == ","
            self._rest += () if is_open else "]"

    def _guessed_run(self) -> str | None:
        if len(self._text) - self._position < slices.SLICE_SIZE:
            self._read()
        end = self._position + slices.SLICE_SIZE
        for _ in range(_SEAMS_TRIED if self._seam else 0):
            if (end := self._text.rfind(self._seam, self._position, end)) <= self._position:
                break
            run = self._text[self._position : end]
            with suppress(msgspec.DecodeError, RecursionError):
                _CHECKER.decode(f"[{run}]")
                self._position = end
                return run
        return None

    def _parsed_run(self) -> str:
        items = [self._value()]
        size = 0
        while size < slices.SLICE_SIZE // 8 and self._peek() == ",":
            if not items[1:] and (opening := _OPENING_OF_AN_ITEM.match(self._text, self._after(1))):
                self._seam = self._text[self._position : opening.end()]
            self._position += 1
            items.append(self._value())
            size += len(items[-1])
        return ",".join(items)

    def _after(self, count: int) -> int:
        return after_space(self._text, self._position + count)

    def _peek(self) -> str:
        """The next character that is no white space, or nothing at the end."""
        self._position = self._after(0)
        while self._position == len(self._text) and self._read():
            self._position = self._after(0)
        return self._text[self._position : self._position + 1]

    def _take(self, expected: str, is_kept: bool = True) -> str:
        if not (character := self._peek()) or character not in expected:
            raise self._fault(f"Expecting {' or '.join(map(repr, expected))}", self._position)
        self._position += 1
        self._rest += character * is_kept
        return character

    def _value(self) -> str:
        """The text of the next value."""
        self._peek()
        while True:
            try:
                _, end = DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
                if not (is_cut and self._read()):
                    raise self._fault(error.msg, error.pos) from error
            except RecursionError:
                raise too_deep(self._source.name) from None
            else:
                if end < len(self._text) - _LONGEST_TOKEN or not self._read():
                    start, self._position = self._position, end
                    return self._text[start:end]

    def _read(self) -> bool:
        """At least doubles what is in hand, so that a long value is parsed only a few times."""
        if (held := len(self._text) - self._position) > MAX_DOCUMENT_SIZE:
            raise SuchasError(
                f"{self._source.name} has one value over the limit of {MAX_DOCUMENT_SIZE // 2**20} MB."
            )
        if content := self._source.file.read(max(held, slices.SLICE_SIZE)):
            self._passed += self._position
            self._text, self._position = self._text[self._position :] + self._decoder.decode(content), 0
        return bool(content)

    def _fault(self, cause: str, position: int) -> SuchasError:
        return not_json(self._source.name, cause, f"character {self._passed + position + 1:,}")
