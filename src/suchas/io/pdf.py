"""The text layer of a PDF. PDFium finds the words and their places; `page_layout` sets them in columns."""

import logging
import re
from collections.abc import Iterator
from contextlib import closing
from math import pi
from struct import Struct
from threading import Lock
from typing import Any

from suchas.errors import SuchasError, first_few
from suchas.io.page_layout import GAP_AT_A_COLUMN, SPACE, Word, laid_out

_PAGE_BREAK = "\f\n"
# PDFium gives U+0002 for a hyphen at a line's end, and no line break after it.
_WORD = re.compile(r"[^\s\0\x02]+\x02?|\x02")
_SPELLINGS = str.maketrans({"\x02": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# In quarter turns. Italics that are made by slanting stay within it.
_MOST_SLANT = 0.25
_ASKEW = 4
_SIDES = Struct("4f").unpack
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
        logging.getLogger("suchas").warning(
            f"{name!r} has scanned pages, which are not read: {first_few(scans)}."
        )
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
    box, measure = raw.FS_RECTF(), raw.FPDFText_GetLooseCharBox
    direction, band = 0, None
    # Words of a sentence are joined here, so that the layout has far fewer to sort.
    words: list[str] = []
    left = right = top = bottom = 0.0

    def joined() -> Iterator[tuple[int, Word]]:
        sides = left, right, top, bottom
        for _ in range(direction):
            sides = sides[2], sides[3], -sides[1], -sides[0]
        return iter([(direction, Word(" ".join(words), *sides))] if words else [])

    for word in _WORD.finditer(text):
        start, end = word.span()
        measure(handle, start, box)
        first_left, high, first_right, low = _SIDES(box)
        measure(handle, end - 1, box)
        last_left, last_high, last_right, last_low = _SIDES(box)
        # A word that is level with the one before it runs the same way.
        is_level = band == (band := (high, low, last_high, last_low))
        if (
            is_level
            and not direction
            and SPACE <= (first_left - right) / (bottom - top or 1) <= GAP_AT_A_COLUMN
        ):
            words.append(word[0])
            right = last_right if last_right > first_right else first_right
            continue
        yield from joined()
        if not is_level:
            turns = raw.FPDFText_GetCharAngle(handle, start) * 2 / pi
            direction = round(turns) % 4 if abs(turns - round(turns)) < _MOST_SLANT else _ASKEW
            top, bottom = -max(high, last_high), -min(low, last_low)
        words, left, right = [word[0]], min(first_left, last_left), max(first_right, last_right)
    yield from joined()
