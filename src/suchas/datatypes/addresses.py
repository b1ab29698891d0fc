"""Absolute addresses, from those that a document gives relative to its own."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import msgspec

from suchas.datatypes.notation import ConversionError
from suchas.errors import SuchasError

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# A comment or a script is matched so that it is passed over.
_BASE = (
    r"(?is)<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)"
    r"""|<base\s(?:[^<>]*?\s)?href\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
)
_QUOTED = r"""["']([^"'<>\s]+)["']|=([^"'<>\s]+)|(?<![^\s>(])([^"'<>\s()]*/[^"'<>\s()]*)"""


class Url(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag="url", tag_field="type"):
    def convert(self, text: str, base: str | None = None) -> str:
        address = text.strip()
        if _SCHEME.match(address):
            return address
        if base is None or not _SCHEME.match(base):
            raise ConversionError(
                text, "is a relative address, and its document's is not known. Give --base-url, or base_url"
            )
        try:
            return urljoin(base, address)
        except ValueError:
            raise ConversionError(text, "is not an address") from None


def checked_base(base_url: str | None) -> str | None:
    with suppress(ValueError):
        if base_url is None or (urlsplit(base_url).scheme and urlsplit(base_url).netloc):
            return base_url
    raise SuchasError(f"The base {base_url!r:.200} is not an absolute address, such as https://example.com/.")


def base_of(page: str, address: str | None) -> str | None:
    """What a page's links are relative to: its first `<base>`, which may be relative to its `address`."""
    if re.search(r"<[bB][aA][sS][eE]\s", page):
        for found in re.finditer(_BASE, page):
            if found.lastindex:
                with suppress(ValueError):
                    return urljoin(address or "", html.unescape(found[found.lastindex]).strip())
    return address


class AddressFinder:
    """The addresses in one document's source, filed by their last part."""

    def __init__(self, source: str, base: str | None) -> None:
        self._base = base
        self._links: dict[str, list[tuple[int, str]]] = {}
        for found in re.finditer(_QUOTED, source):
            group = found.lastindex or 0
            link = html.unescape(found[group]) if "&amp;" in found[group] else found[group]
            self._links.setdefault(_last_part(link), []).append((found.start(group), link))

    def spellings(self, values: frozenset[str]) -> Iterator[tuple[int, str]]:
        """Without a base, only the longest links that could lead to the address."""
        for address in values:
            links = [
                each for each in self._links.get(_last_part(address), ()) if self._leads(each[1], address)
            ]
            longest = max((len(link) for _, link in links), default=0)
            yield from (each for each in links if self._base or len(each[1]) == longest)

    def _leads(self, link: str, address: str) -> bool:
        try:
            if self._base:
                return urljoin(self._base, link) == address
            is_ending = address.endswith("/" + re.sub(r"^(?:\.\.?/)+", "", link))
            return is_ending or urljoin(address, link) == address
        except ValueError:
            return False


def _last_part(address: str) -> str:
    return re.split(r"[/?]", address.rstrip("/"))[-1]
