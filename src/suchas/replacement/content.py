"""One input's bytes with its values replaced, or the reason why that cannot be done safely."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from operator import itemgetter
from pathlib import Path

from suchas.errors import SuchasError
from suchas.inputs.batches import gathered
from suchas.inputs.sources import Reading, is_bundle
from suchas.inputs.streams import Input
from suchas.io.documents import (
    CONVERTED_SUFFIXES,
    MAX_DOCUMENT_SIZE,
    content_of,
    decoded_text,
    plain_suffix,
    read_text,
)
from suchas.replacement.cells import Stretch, csv_stretches, json_stretches
from suchas.replacement.edits import Edit, Replacer, edited
from suchas.replacement.tape import Tape

_OPENING_SIZE = 2**16
_ENCODED_PART = re.compile(r"(?im)^content-transfer-encoding:\s*(?:base64|quoted-printable)")
_AS_TEXT = "To write its text with the values replaced, add --as-text."


def replaced_content(stream: Input, reading: Reading, replacer: Replacer, as_text: bool) -> Iterator[bytes]:
    path = Path(stream.name)
    kind = reading.kind_of(path)
    suffix = f".{kind}" if kind in ("eml", "mbox") else plain_suffix(path)
    if is_bundle(path) or kind in ("parquet", "xlsx", "warc"):
        raise SuchasError(
            "Values are replaced only in text, CSV and JSON Lines. Unpack it, or save it as such."
        )
    tape = Tape(stream, stream.name)
    if kind in ("csv", "jsonl"):
        stretches = csv_stretches if kind == "csv" else json_stretches
        rows = stretches(tape.blocks(), reading.column or "text")
        yield from _replaced_rows(rows, tape, replacer, is_live=not stream.seekable())
    elif reading.column:
        raise SuchasError("Its name does not say what kind of table it is. Add --input-format.")
    elif as_text:
        text = decoded_text(content_of(stream.read(MAX_DOCUMENT_SIZE + 1), "It", suffix, stream.encoding))
        if suffix not in CONVERTED_SUFFIXES:
            _refuse_mail(text, reading)
        yield replacer.edited(text).encode(errors="replace")
    elif suffix == ".eml":
        yield _replaced_mail(stream, replacer)
    elif suffix in CONVERTED_SUFFIXES:
        raise SuchasError(f"Values could stay hidden in the encoded parts of such a file. {_AS_TEXT}")
    else:
        for text in tape.blocks() if replacer.by_line else [_whole(tape.blocks())]:
            _refuse_mail(text, reading)
            yield tape.take(len(text), replacer.edits(text))


def _refuse_mail(text: str, reading: Reading) -> None:
    """Mail in a Maildir or a pipe has no suffix, and its encoded values would pass unseen."""
    if reading.input_format != "document" and _ENCODED_PART.search(text, 0, _OPENING_SIZE):
        raise SuchasError("It looks like encoded mail. Give --input-format: eml, mbox or document.")


def _whole(blocks: Iterable[str]) -> str:
    held, size = [], 0
    for block in blocks:
        held.append(block)
        if (size := size + len(block)) > MAX_DOCUMENT_SIZE:
            raise SuchasError(f"It is over {MAX_DOCUMENT_SIZE // 2**20} MB. Replace in a log with --lines.")
    return "".join(held)


def _replaced_rows(rows: Iterator[Stretch], tape: Tape, replacer: Replacer, is_live: bool) -> Iterator[bytes]:
    for batch in ([row] for row in rows) if is_live else gathered(rows, itemgetter(0), is_eager=False):
        size = 0
        edits: list[Edit] = []
        for (length, _, in_row), found in zip(
            batch, replacer.edits_of_each([row[1] for row in batch]), strict=True
        ):
            for start, end, new in found and in_row(found):
                edits.append((size + start, size + end, new))
            size += length
        yield tape.take(size, edits)


def _replaced_mail(stream: Input, replacer: Replacer) -> bytes:
    """Only a mail that is saved as it reads: one with no encoded header, second body or attached file."""
    content = stream.read(MAX_DOCUMENT_SIZE + 1)
    shown = read_text(content_of(content, "It", ".eml", stream.encoding))
    tape = Tape(Input(BytesIO(content), stream.name, stream.encoding), stream.name)
    saved = _whole(tape.blocks())
    wanted = replacer.edited(shown)
    replacer.reset()
    edits = replacer.edits(saved)
    if saved.split() != shown.split() or edited(saved, edits).split() != wanted.split():
        raise SuchasError(f"Values could stay hidden in this mail's encoded or attached parts. {_AS_TEXT}")
    return tape.take(len(saved), edits)
