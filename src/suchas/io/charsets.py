"""Which encoding bytes are in. A page's declaration and the guess are w3lib's, which does as Firefox does."""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import filterfalse
from typing import Any

from suchas.errors import SuchasError

UTF_8 = "utf-8"
WESTERN = "cp1252"
SAMPLE_SIZE = 2**16

_ENCODING_OF_MARK = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_MARKS = tuple(_ENCODING_OF_MARK)
# Files that are said to be in the first are written in the second, which has more characters.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
# Other encodings form UTF-8 sequences by chance, but mostly beside bytes that form none.
_SOUND_CHARACTER = re.compile(r"[^\x00-\x7f\ufffd](?<!\ufffd.)(?!\ufffd)")
_STRAYS_A_CHARACTER = 2
_STRETCH = 2**13
_FEW_LETTERS = 3
_WESTERN_ALPHABETS = "àâçéèêëîïôùûü", "áàâãçéêíóôõú", "áéíóúñü", "äöüßåæøé"
# What Turkish and Polish letters become in Windows-1252.
_MISREAD = re.compile(r"[ýþðŸ\ufffd]|[a-z][³¹¿¾£¥]|[³¹¾£¥][a-z]", re.IGNORECASE)
_MOST_NAMED = 5
_named: defaultdict[str, set[str]] = defaultdict(set)


def _as_windows_1252(error: Any) -> tuple[str, int]:
    """Only the bytes that are not UTF-8 are read this way, so one stray byte garbles nothing else."""
    return error.object[error.start : error.end].decode(WESTERN, "replace"), error.end


codecs.register_error("suchas", _as_windows_1252)


def codec_of(label: str) -> str:
    """Python's name for the encoding that a user or a mail names."""
    try:
        b"\n".decode(label, "replace")
        name = codecs.lookup(label).name
    except LookupError, ValueError:
        from w3lib.encoding import resolve_encoding

        if not (name := resolve_encoding(label) or ""):
            raise SuchasError(f"{label!r} is no encoding. Try utf-8, windows-1252 or shift_jis.") from None
    return _SUPERSETS.get(name, name)


def marked_encoding(content: bytes) -> str | None:
    """What a byte-order mark says, which outranks everything else."""
    if not content.startswith(_MARKS):
        return None
    return next(name for mark, name in _ENCODING_OF_MARK.items() if content.startswith(mark))


def sample_of(content: bytes) -> bytes:
    """The lines that say anything about the encoding."""
    if content.isascii():
        return b""
    return b"".join(filterfalse(bytes.isascii, content.splitlines(keepends=True)))  # type: ignore[arg-type]


def guessed_encoding(sample: bytes) -> str:
    # No detector allows UTF-8 a single stray byte, so that much is settled first.
    text = sample.decode(errors="replace")
    strays = text.count("\ufffd") - sample.count("\ufffd".encode())
    if not strays or strays <= _STRAYS_A_CHARACTER * _SOUND_CHARACTER.subn("", text, count=strays)[1]:
        return UTF_8
    from w3lib.encoding import html_encoding

    # The detector would take a £ for a Polish Ł. A British address has it favour Windows-1252.
    address = "https://example.uk/" if _looks_western(sample.decode(WESTERN, "replace")) else None
    # Without "<", no tag that the text quotes is taken for a declaration.
    return codec_of(html_encoding(None, sample.replace(b"<", b" ") + b"\n", url=address))


def _looks_western(text: str) -> bool:
    letters = set(re.findall("[ß-ÿšž]", text.lower()))
    is_plausible = len(letters) <= _FEW_LETTERS or any(map(letters.issubset, _WESTERN_ALPHABETS))
    return is_plausible and not _MISREAD.search(text)


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)("suchas" if encoding.startswith(UTF_8) else "replace")


def decoded(content: bytes, encoding: str | None = None, is_page: bool = False) -> tuple[str, str]:
    """The text and its encoding: by its mark, as given, as a page declares, or else as guessed."""
    encoding = marked_encoding(content) or encoding
    if is_page and not encoding:
        from w3lib.encoding import to_unicode

        if (encoding := _declared_encoding()(content)) not in (None, UTF_8):
            return to_unicode(content, str(encoding)), str(encoding)
    if not encoding:
        try:
            return content.decode(), UTF_8
        except UnicodeDecodeError:
            encoding = guessed_encoding(sample_of(content))
    try:
        return decoder_for(encoding).decode(content, final=True), encoding
    except UnicodeError as error:
        raise SuchasError(f"The text cannot be read as {encoding}: {error}.") from error


def is_utf_8_page(content: bytes) -> bool:
    """Whether `decoded` would read the page as UTF-8 does, with nothing to mend."""
    encoding = marked_encoding(content) or _declared_encoding()(content) or UTF_8
    if not encoding.startswith(UTF_8):
        return encoding == WESTERN and content.isascii()
    # Decoding all at once is several times slower: one wide character has the whole text widened.
    start = 0
    try:
        while start < len(content):
            stretch = content[start : start + _STRETCH]
            is_last = start + _STRETCH >= len(content)
            start += len(stretch) if stretch.isascii() else codecs.utf_8_decode(stretch, None, is_last)[1]
    except UnicodeDecodeError:
        return False
    return True


@cache
def _declared_encoding() -> Callable[[bytes], str | None]:
    from w3lib.encoding import html_body_declared_encoding

    return html_body_declared_encoding


def say_encoding(name: str, encoding: str) -> None:
    """Of the first few files in each encoding. Unless the program handles the log, to standard error."""
    if encoding.startswith(UTF_8) or name in _named[encoding] or len(_named[encoding]) >= _MOST_NAMED:
        return
    _named[encoding].add(name)
    label = {"cp932": "Shift-JIS", "gb18030": "GBK", "cp949": "EUC-KR"}.get(encoding, encoding.upper())
    more = " Further files in it are not named." if len(_named[encoding]) == _MOST_NAMED else ""
    from logging import getLogger

    getLogger("suchas").warning(
        f"{name if name.isprintable() else repr(name)} is read as {label.replace('CP', 'Windows-')}. "
        f"If that is wrong, give --encoding.{more}"
    )
