"""XHTML respelt so that an HTML parser builds the tree that a browser shows."""

import html
import re

_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_RAW_TEXT = re.compile(r"title|script|style|textarea|iframe|noscript|noframes|noembed|xmp")
_ATTRIBUTES = r"""(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+"""
_TOKEN = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|(?P<raw>script|style)\b{_ATTRIBUTES}>.*?(?:</(?P=raw)|\Z)"
    rf"|!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|(?P<tag>[a-z][\w:.-]*+){_ATTRIBUTES}/>)",
    re.DOTALL,
)
_EMPTY_RAW_TEXT = re.compile(rf"<(?:{_RAW_TEXT.pattern})\b{_ATTRIBUTES}/>")
_OPENING_SIZE = 1024


def as_html(xhtml: str) -> str:
    """With an end tag for each `<title/>`, and CDATA as text."""
    return _TOKEN.sub(_respelt, xhtml)


def with_raw_text_closed(page: str) -> str:
    """A page that only looks like XHTML is HTML, but for the empty tags that would swallow the rest of it."""
    opening = page[:_OPENING_SIZE]
    if ("<?xml" in opening or "/1999/xhtml" in opening) and _EMPTY_RAW_TEXT.search(page):
        return _TOKEN.sub(lambda it: _respelt(it) if _RAW_TEXT.fullmatch(it["tag"] or "") else it[0], page)
    return page


def _respelt(token: re.Match[str]) -> str:
    if token["data"] is not None:
        return html.escape(token["data"], quote=False)
    tag = token["tag"]
    return f"{token[0][:-2]}></{tag}>" if tag and not _VOID.fullmatch(tag) else token[0]
