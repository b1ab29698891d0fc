"""What a document is, and how its bytes become text."""

import re
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, TypeGuard

from suchas.errors import SuchasError
from suchas.io.charsets import codec_of, decoded, is_utf_8_page, say_encoding
from suchas.io.responses import is_response, parts_of_response

Document = str | bytes | Path
FormatName = Literal["text", "html", "xml", "json"]

MAX_DOCUMENT_SIZE = 256 * 2**20

ZSTD = "compression.zstd"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": ZSTD}
MAIL_SUFFIXES = (".eml", ".mbox")
CONVERTED_SUFFIXES = (*MAIL_SUFFIXES, ".pdf")
"""Files whose text is made from their bytes, and is not a stretch of them."""
_LEAST_COST = {".eml": 2**13, ".mbox": 2**13, ".pdf": 2**15}
_PDF_MARK = b"%PDF-"
_OPENING_SIZE = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
HOLE = re.compile(r"\0\0\0\0+")
_NULS = re.compile(r"\0\0*")


class _EncodedPath(type(Path())):  # type: ignore[misc]
    encoding: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return in_encoding, (Path(self), self.encoding)


def in_encoding(path: Path, encoding: str | None) -> Path:
    """The same path, which is read in that encoding wherever it goes."""
    if encoding is None:
        return path
    encoded = _EncodedPath(path)
    encoded.encoding = codec_of(encoding)
    return encoded


class _FetchedText(str):
    address: str
    content_type: str


class _FetchedBytes(bytes):
    address: str
    content_type: str


def fetched(body: bytes, address: str, content_type: str, encoding: str | None = None) -> str | bytes:
    """A page that knows its address. `encoding` outranks the server's word, and that the page's."""
    from w3lib.encoding import http_content_type_encoding

    label = encoding or http_content_type_encoding(content_type)
    suffix = ".xhtml" if "xhtml+xml" in content_type.lower() else ""
    content = content_of(body, "The document", suffix, codec_of(label) if label else None)
    page = _FetchedText(content) if isinstance(content, str) else _FetchedBytes(content)
    page.address, page.content_type = address, content_type.lower()
    return page


def address_of(document: object) -> str | None:
    """Where a response or a WARC record came from."""
    return (document.address or None) if isinstance(document, _FetchedText | _FetchedBytes) else None


def is_document(given: object) -> bool:
    return isinstance(given, Document) or is_response(given)


def document_of(given: object) -> Document:
    """What a program passed as a document, which may be a response of Scrapy, requests or httpx."""
    if isinstance(given, Document):
        return given
    if is_response(given):
        return fetched(*parts_of_response(given))
    raise SuchasError(
        f"A document is a str, bytes or a Path, not {type(given).__name__}. "
        "A response of Scrapy, requests or httpx will do too."
    )


def plain_suffix(path: Path) -> str:
    """`.csv` for both a.csv and a.csv.gz."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSIONS else suffix


def cost_of(size: int, suffix: str) -> int:
    """The size of a plain text that takes as long to read. Mail and PDF are slow however short they are."""
    return max(size, _LEAST_COST.get(suffix, 0))


def opening_of(document: Document) -> str:
    """The first few thousand characters."""
    content = read_content(document)
    return (content if isinstance(content, str) else decoded(content[: 4 * _OPENING_SIZE])[0])[:_OPENING_SIZE]


def source_of(document: Document, number: int) -> str:
    """The name of one of the documents that a program passed, which count from 0."""
    return str(document) if isinstance(document, Path) else address_of(document) or f"document {number + 1}"


def size_of(document: Document) -> int:
    """In bytes or characters, without reading a file."""
    if isinstance(document, (str, bytes)):
        return len(document)
    if not isinstance(document, Path):
        raise SuchasError(f"A document is a str, bytes or a Path, not {type(document).__name__}.")
    try:
        return document.stat().st_size
    except OSError as error:
        raise _unreadable(document, error) from error


def read_content(document: Document) -> str | bytes:
    """The document as it was given, or what `content_of` makes of its file."""
    _check_size(size_of(document), document)
    if isinstance(document, bytes) and document.startswith(_PDF_MARK):
        return content_of(document[:], name_of(document), ".pdf", None)
    if not isinstance(document, Path):
        # The slice of a fetched page is a plain str or bytes, as compiled parsers require.
        return document[:]
    try:
        content = document.read_bytes()
    except OSError as error:
        raise _unreadable(document, error) from error
    if module := COMPRESSIONS.get(document.suffix.lower()):
        try:
            content = import_module(module).open(BytesIO(content)).read(MAX_DOCUMENT_SIZE + 1)
        # Each decompressor has its own errors.
        except Exception as error:
            raise SuchasError(f"{document} is damaged or cut short: {error}.") from error
    return content_of(content, str(document), plain_suffix(document), getattr(document, "encoding", None))


def content_of(content: bytes, name: str, suffix: str, encoding: str | None) -> str | bytes:
    """A file's bytes, or its text where the bytes alone would not say how to read them."""
    _check_size(len(content), content)
    if content.startswith(_PDF_MARK) or suffix == ".pdf":
        from suchas.io.pdf import pdf_text

        return pdf_text(content, name)
    if suffix in MAIL_SUFFIXES:
        from suchas.io.mail import mail_text, messages_in

        messages = messages_in(BytesIO(content)) if suffix == ".mbox" else [content]
        return checked_text("\n".join(mail_text(message, encoding) for message in messages), name)
    if suffix == ".xhtml":
        from suchas.io.xhtml import as_html

        return as_html(_text_of(content, name, encoding, is_page=True))
    return _text_of(content, name, encoding) if encoding else content


def read_text(document: Document, is_page: bool = False) -> str:
    """The decoded document, whose lines end in LF or CRLF. A page may declare its encoding."""
    return with_lf_for_cr(decoded_text(document, is_page))


def decoded_text(document: Document, is_page: bool = False) -> str:
    """With its line ends as they are."""
    text = read_content(document)
    return text if isinstance(text, str) else _text_of(text, name_of(document), is_page=is_page)


def with_lf_for_cr(text: str) -> str:
    """Where all lines end in CR alone. It keeps every offset. A last CR may be half of a CRLF."""
    return text.replace("\r", "\n") if "\n" not in text and text.find("\r", 0, -1) >= 0 else text


def read_page(document: Document) -> str | bytes:
    """As `read_text`, but a page in sound UTF-8 stays bytes, which is what the parser wants."""
    content = read_content(document)
    if isinstance(content, str) or (0 not in content and is_utf_8_page(content)):
        return content
    return _text_of(content, name_of(document), is_page=True)


def is_mail(document: Document) -> TypeGuard[Path]:
    return isinstance(document, Path) and document.suffix.lower() in MAIL_SUFFIXES


def text_as_saved(document: Document) -> str:
    """As `decoded_text`, but mail keeps its transfer encodings."""
    return decoded_text(document.read_bytes() if is_mail(document) else document)


def _text_of(content: bytes, name: str, encoding: str | None = None, is_page: bool = False) -> str:
    text, found = decoded(content, encoding, is_page)
    text = checked_text(text, name)
    if found != encoding:
        say_encoding(name, found)
    return text


def checked_text(text: str, name: str = "The document") -> str:
    """The text `without_holes`, unless it is binary."""
    # Logs hold the odd NUL and long runs; images, archives and office files open with many short ones.
    has_nul = text.find("\0", 0, _OPENING_SIZE) >= 0
    rest = HOLE.sub("", text) if has_nul else text
    if text.startswith("%PDF-"):
        raise SuchasError(
            f"{name} is a PDF, which is read only whole, or from a file whose name ends in .pdf."
        )
    if has_nul and (not rest or len(_CONTROL.findall(rest, 0, _OPENING_SIZE)) > 2):
        raise SuchasError(
            f"{name} is binary, not text. Save it as UTF-8 text, HTML or XML first, "
            "or if it is UTF-16, give --encoding utf-16-le."
        )
    return without_holes(text)


def without_holes(text: str) -> str:
    """Rotation and crashes leave runs of NULs in logs. Within a line one stays, to keep its sides apart."""
    if "\0" not in text:
        return text
    return _NULS.sub(lambda run: "" if text[run.start() - 1 : run.start()] in "\r\n" else "\0", text)


def _check_size(size: int, document: Document) -> None:
    if size > MAX_DOCUMENT_SIZE:
        raise SuchasError(
            f"{name_of(document)} is over the limit of {MAX_DOCUMENT_SIZE // 2**20} MB for one document. "
            "Split it, read a log with --lines, or give a rule for rows --records."
        )


def _unreadable(path: Path, error: OSError) -> SuchasError:
    return SuchasError(f"Cannot read {path}: {error.strerror}. Check the path.")


def name_of(document: Document) -> str:
    return str(document) if isinstance(document, Path) else "The document"
