"""XHTML respelt so that an HTML parser builds the tree that a browser shows."""

import html
import re

from suchas.io.tags import TagPattern, Tags

_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_RAW_TEXT = re.compile(r"title|script|style|textarea|iframe|noscript|noframes|noembed|xmp")
_ATTRIBUTES = r"""(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+"""
_TOKEN = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|(?P<raw>script|style)\b{_ATTRIBUTES}>.*?(?:</(?P=raw)|\Z)"
    rf"|!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|(?P<tag>[a-z][\w:.-]*+){_ATTRIBUTES}/>)",
    re.DOTALL,
)
_EMPTY_RAW_TEXT = TagPattern(
    rf"<(?:{_RAW_TEXT.pattern})\b{_ATTRIBUTES}/>", (name[:2] for name in _RAW_TEXT.pattern.split("|"))
)
_OPENING_SIZE = 1024


def as_html(xhtml: str) -> str:
    """With an end tag for each `<title/>`, and CDATA as text."""
    return _TOKEN.sub(_respelt, xhtml)


def has_empty_raw_text(tags: Tags) -> bool:
    """Whether the page looks like XHTML, and has an empty tag that as HTML would swallow the rest of it."""
    opening = tags.content[:_OPENING_SIZE]
    return (b"<?xml" in opening or b"/1999/xhtml" in opening) and any(tags.matching(_EMPTY_RAW_TEXT))


def with_raw_text_closed(page: str) -> str:
    """A page that only looks like XHTML is HTML, but for those tags."""
    return _TOKEN.sub(lambda it: _respelt(it) if _RAW_TEXT.fullmatch(it["tag"] or "") else it[0], page)


def _respelt(token: re.Match[str]) -> str:
    if token["data"] is not None:
        return html.escape(token["data"], quote=False)
    tag = token["tag"]
    return f"{token[0][:-2]}></{tag}>" if tag and not _VOID.fullmatch(tag) else token[0]
