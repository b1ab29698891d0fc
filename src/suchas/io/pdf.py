"""The text layer of a PDF. PDFium finds the words and their places; `page_layout` sets them in columns."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import accumulate, repeat
from math import pi
from struct import iter_unpack
from threading import Lock
from typing import Any

from suchas.errors import SuchasError, first_few
from suchas.io.page_layout import GAP_AT_A_COLUMN, SPACE, Word, laid_out

_PAGE_BREAK = "\f\n"
# PDFium gives U+0002 for a hyphen at a line's end, and no line break after it.
_WORD = re.compile(r"([^\s\0\x02]+\x02?|\x02)")
_SPELLINGS = str.maketrans({"\x02": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# In quarter turns. Italics that are made by slanting stay within it.
_MOST_SLANT = 0.25
_ASKEW = 4
_ONE_AT_A_TIME = Lock()
"""PDFium is not safe in threads, even on different files."""


def pdf_text(content: bytes, name: str) -> str:
    try:
        import pypdfium2
    except ImportError as error:
        raise SuchasError(f"{name} is a PDF. To read those, install the extra: suchas[pdf].") from error
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as document:
            document.init_forms()
            pages = [_page_text(document, number) for number in range(len(document))]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise SuchasError(f"{name} is a PDF that needs a password. Save a copy without one.") from error
        raise SuchasError(f"{name} is a damaged PDF, or none at all.") from error
    if not any(pages):
        raise SuchasError(
            f"{name} is a PDF without a text layer, as a scan is. Add one first, with OCR such as OCRmyPDF."
        )
    if scans := [str(number) for number, text in enumerate(pages, 1) if text is None]:
        from logging import getLogger

        getLogger("suchas").warning(f"{name!r} has scanned pages, which are not read: {first_few(scans)}.")
    return _PAGE_BREAK.join(text or "" for text in pages)


def _page_text(document: Any, number: int) -> str | None:
    """None for a scan. Text that runs in another direction, such as a stamp, follows the rest."""
    from pypdfium2 import raw

    if document.formenv:
        # What is typed into a form becomes a part of its page.
        with closing(document[number]) as page:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(document[number]) as page, closing(page.get_textpage()) as layer:
        by_direction: dict[int, list[Word]] = {}
        for direction, word in _words(layer):
            by_direction.setdefault(direction, []).append(word)
        if not by_direction and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
            return None
    askew = " ".join(word.text for word in by_direction.pop(_ASKEW, ()))
    parts = map(laid_out, sorted(by_direction.values(), key=len, reverse=True))
    text = "\n".join([*parts, f"{askew}\n"] if askew else parts)
    return text.translate(_SPELLINGS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _words(layer: Any) -> Iterator[tuple[int, Word]]:
    """Each with the quarter turns of its direction, and its box as a reader who turns the page sees it."""
    from pypdfium2 import raw

    # One call gives the text, but leaves out characters that have boxes where a font is faulty.
    count, text, handle = layer.count_chars(), layer.get_text_range().replace("\ufffe", "\x02"), layer.raw
    if len(text) != count:
        text = "".join(chr(raw.FPDFText_GetUnicode(handle, index)) for index in range(count))
    parts = _WORD.split(text)
    words, edges = parts[1::2], list(accumulate(map(len, parts)))[:-1]
    edges[1::2] = [end - 1 for end in edges[1::2]]
    direction, band, first = 0, None, 0
    left = right = top = bottom = 0.0

    def joined(end: int) -> Iterator[tuple[int, Word]]:
        """Words of a sentence are joined here, so that the layout has far fewer to sort."""
        sides = left, right, top, bottom
        for _ in range(direction):
            sides = sides[2], sides[3], -sides[1], -sides[0]
        return iter([(direction, Word(" ".join(words[first:end]), *sides))] if end else [])

    for number, boxes in enumerate(iter_unpack("8f", _boxes(handle, edges))):
        first_left, high, first_right, low, last_left, last_high, last_right, last_low = boxes
        # A word that is level with the one before it runs the same way.
        is_level = band == (band := boxes[1::2])
        if (
            is_level
            and not direction
            and SPACE <= (first_left - right) / (bottom - top or 1) <= GAP_AT_A_COLUMN
        ):
            right = last_right if last_right > first_right else first_right
            continue
        yield from joined(number)
        if not is_level:
            turns = raw.FPDFText_GetCharAngle(handle, edges[2 * number]) * 2 / pi
            direction = round(turns) % 4 if abs(turns - round(turns)) < _MOST_SLANT else _ASKEW
            top, bottom = -max(high, last_high), -min(low, last_low)
        first, left, right = number, min(first_left, last_left), max(first_right, last_right)
    yield from joined(len(words))


def _boxes(handle: Any, characters: Sequence[int]) -> bytes:
    """Four floats for each. A call takes half the time if ctypes checks no argument and keeps the GIL."""
    from pypdfium2 import raw

    measure = ctypes.cast(raw.FPDFText_GetLooseCharBox, ctypes.PYFUNCTYPE(None))
    size = ctypes.sizeof(raw.FS_RECTF)
    boxes = ctypes.create_string_buffer(size * len(characters))
    places = map(ctypes.byref, repeat(boxes), range(0, len(boxes), size))
    list(map(measure, repeat(ctypes.byref(handle.contents)), characters, places))
    return boxes.raw
