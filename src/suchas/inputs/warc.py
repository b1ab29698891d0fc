"""The pages in a WARC archive, named by their addresses."""

import zlib
from collections.abc import Iterator
from importlib import import_module
from io import BufferedIOBase, BytesIO
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader

from suchas.errors import SuchasError
from suchas.inputs.batches import Content, Named
from suchas.inputs.streams import MAGIC, Input
from suchas.io.documents import MAX_DOCUMENT_SIZE, ZSTD, fetched

_RECORDS_WITH_CONTENT = ("response", "resource", "conversion")
_PAGE_PARTS = ("image/", "audio/", "video/", "font/", "text/css", "javascript", "text/dns")
_CRAWLER_NOTES = ("metadata:", "urn:pageinfo:")
_MODULE_OF_CODING = {"gzip": "gzip", "x-gzip": "gzip", "zstd": ZSTD}
_CUT_SHORT = "The archive is cut short in the middle of a record."


def read_warc(source: str, stream: Input) -> Iterator[Named]:
    """Requests, redirects, the crawler's notes, and a page's images, styles and scripts are not documents."""
    records = ArchiveIterator(_Strict(stream))
    for record in records:
        content_type = (record.http_headers or record.rec_headers).get_header("Content-Type", "")
        is_redirect = record.http_headers and record.http_headers.get_statuscode().startswith("3")
        is_part = any(part in content_type.lower() for part in _PAGE_PARTS)
        is_page = record.rec_type in _RECORDS_WITH_CONTENT and not is_redirect and not is_part
        address = record.rec_headers.get_header("WARC-Target-URI", source)
        is_page = is_page and not address.startswith(_CRAWLER_NOTES)
        body = _body(record) if is_page else b""
        _read_to_end(record)
        try:
            records.read_to_end(record)
        finally:
            # That reads on into the next record, whose damage must not cost this page.
            if is_page and not records.err_count:
                yield Named(address, _page(record, body, address, content_type, stream.encoding))
        if records.err_count:
            raise SuchasError(f"The record of {address} is not as long as it says.")
    if records.offset < records.fh.tell():
        raise SuchasError(_CUT_SHORT)


def _read_to_end(record: Any) -> None:
    while record.raw_stream.read(2**20):
        pass
    if record.length is None or record.raw_stream.limit:
        raise SuchasError(_CUT_SHORT)


def _codings(record: Any, header: str) -> list[str]:
    value: str = record.http_headers.get_header(header, "") if record.http_headers else ""
    return value.lower().replace(",", " ").split()


def _body(record: Any) -> bytes:
    is_chunked = "chunked" in _codings(record, "Transfer-Encoding")
    stream = ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream
    return bytes(stream.read(MAX_DOCUMENT_SIZE + 1))


def _page(record: Any, body: bytes, address: str, content_type: str, encoding: str | None) -> Content:
    if reason := record.rec_headers.get_header("WARC-Truncated"):
        return SuchasError(f"The crawler kept only the start of this page (WARC-Truncated: {reason}).")
    try:
        for coding in reversed(_codings(record, "Content-Encoding")):
            body = _unpacked(body, coding)
        return fetched(body, address, content_type, encoding)
    except SuchasError as error:
        return error


def _unpacked(body: bytes, coding: str) -> bytes:
    """warcio passes on a body that it cannot unpack, or the part that it can, without a word."""
    module = _MODULE_OF_CODING.get(coding)
    # Some crawlers store the body unpacked, and keep the header.
    if not body or (module and not body.startswith(MAGIC[module])):
        return body
    try:
        if module:
            return bytes(import_module(module).open(BytesIO(body)).read(MAX_DOCUMENT_SIZE + 1))
        return _inflated(body, coding) if coding in ("br", "deflate") else body
    except Exception as error:
        if body.lstrip().startswith((b"<", b"{")) or body.isascii():
            return body
        raise SuchasError(f"Its {coding} body is damaged or cut short.") from error


def _inflated(body: bytes, coding: str) -> bytes:
    if coding == "br":
        import brotli

        reader = brotli.Decompressor()
        content = reader.process(body, output_buffer_limit=MAX_DOCUMENT_SIZE + 1)
        is_whole = reader.is_finished()
    else:
        # Servers send deflate both with zlib's header and without.
        has_header = body[0] & 15 == 8 and int.from_bytes(body[:2]) % 31 == 0
        reader = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        content = reader.decompress(body, MAX_DOCUMENT_SIZE + 1)
        is_whole = reader.eof
    if not is_whole and len(content) <= MAX_DOCUMENT_SIZE:
        raise EOFError
    return bytes(content)


class _Strict:
    """warcio takes any end of the data for the archive's proper end, which would lose the rest unnoticed."""

    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self._may_end = True

    def read(self, size: int) -> bytes:
        try:
            data = self._stream.read1(size)
        except EOFError as error:
            raise SuchasError(_CUT_SHORT) from error
        if not data and not self._may_end:
            raise SuchasError(_CUT_SHORT)
        self._may_end = not data or data.endswith(b"\n")
        return data
