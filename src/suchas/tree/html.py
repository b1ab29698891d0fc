"""HTML through lexbor, as a browser with scripting parses it."""

import re
from codecs import BOM_UTF8
from typing import Any

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from suchas.io.tags import Tags
from suchas.io.xhtml import has_empty_raw_text, with_raw_text_closed
from suchas.tree.html_limits import check_html

# A browser drops the tags of table rows that stand outside a table, as those of a fragment do.
_TABLE_FRAGMENT = re.compile(rb"\s*<(?:t[rdh]|tbody|thead|tfoot)[\s>]", re.IGNORECASE)
# They only copy an <option> into <selectedcontent>, and take a twentieth of the time.
_WITHOUT_EVENTS = LexborDocumentOptions.WO_EVENTS.value

# Once glibc has freed a block this large, it stops handing smaller trees' memory back to the system after
# each page, and fetching that again can take longer than the parse. The block itself is never touched.
bytes(2**23)


def parse_html(source: str | bytes, name: str) -> tuple[str | bytes, Any]:
    """The source, mended if need be, and its tree."""
    content = source.removeprefix(BOM_UTF8) if isinstance(source, bytes) else source.encode(errors="ignore")
    if has_empty_raw_text(tags := Tags(content)):
        source = with_raw_text_closed(content.decode())
        tags = Tags(source.encode())
    check_html(tags, name)
    markup = b"<table>" + tags.content if _TABLE_FRAGMENT.match(tags.content) else tags.content
    return source, LexborHTMLParser(markup, scripting=True, options=_WITHOUT_EVENTS)
