"""A document marked up in place: `paid on {{date:3 May 2027}}`.

A backslash between two braces keeps them apart and is dropped, so `{\\{` stands for `{{`. Backslashes
anywhere else, as in a Windows path, mean nothing special.
"""

import html
import io
import re

from suchas.errors import SuchasError, at
from suchas.examples.example import Example, GivenFields, field_name
from suchas.examples.readers.source import Source
from suchas.examples.readers.spans import LabelledSpan, pinned_fields, trimmed
from suchas.formats import FORMATS, TEXT, Format, format_of
from suchas.io.documents import in_encoding

_OPENING = r"\{\{ ?(?P<field>\w[\w .-]{0,60}): ?"
_TOKEN = re.compile(rf"{_OPENING}|(?P<closing>\}}\}})|(?<=\{{)\\(?=\\*\{{)|(?<=\}})\\(?=\\*\}})")
# Noncharacters, which Unicode keeps for a program's own use, carry the marks through the parser.
_CARRIED = re.compile("\ufdd0([0-9]+)\ufdd1([^\ufdd0]*?)\ufdd2")


def is_marked(text: str) -> bool:
    return re.search(_OPENING, text) is not None


def read_marked(source: Source) -> list[Example]:
    """The file as one document, in which every value is marked."""
    format = format_of(source.path, source.format)
    marked = source.text if format is TEXT else format.text(in_encoding(source.path, source.encoding))
    text, spans = _unmarked(re.sub(r"\r\n?", "\n", marked), source)
    with at(str(source.path)):
        fields: GivenFields = (
            trimmed(pinned_fields(text, spans)) if format is TEXT else _shown(text, spans, format)
        )
    return [Example(text, fields, format=format.name, exhaustive=True, origin=str(source.path))]


def _shown(page: str, spans: list[LabelledSpan], format: Format) -> dict[str, list[str]]:
    """Each value as the parser reads it in its place in the page."""
    pieces: list[str] = []
    done = 0
    for number, (start, end, _, _) in enumerate(spans):
        pieces += page[done:start], f"\ufdd0{number}\ufdd1{page[start:end]}\ufdd2"
        done = end
    carried = dict(_CARRIED.findall(format.shown("".join(pieces) + page[done:])))
    fields: dict[str, list[str]] = {}
    for number, (start, end, field, _) in enumerate(spans):
        # A value that is not shown is in an attribute or a script, where `<` opens no tag.
        value = carried.get(str(number), html.unescape(page[start:end]))
        # The parser moves a mark that stands between a table's cells out of the table.
        value = value.strip() or FORMATS["html"].shown(page[start:end])
        fields.setdefault(field_name(field), []).append(" ".join(value.split()))
    return fields


def _unmarked(marked: str, source: Source) -> tuple[str, list[LabelledSpan]]:
    def mistake(mark: re.Match[str], what: str) -> SuchasError:
        line = source.line(marked.count("\n", 0, mark.start()) + 1)
        return SuchasError(f"{line}: The {mark['field']!r} mark {what}. Write it as {mark[0]}value}}}}.")

    text = io.StringIO()
    spans = []
    opened: re.Match[str] | None = None
    start = done = 0
    for token in _TOKEN.finditer(marked):
        text.write(marked[done : token.start()])
        done = token.end()
        if token["field"] and opened:
            raise mistake(opened, "is not closed before the next one opens")
        if token["field"]:
            opened, start = token, text.tell()
        elif token["closing"] and opened:
            if not marked[opened.end() : token.start()].strip():
                raise mistake(opened, "holds no value")
            spans.append(LabelledSpan(start, text.tell(), opened["field"]))
            opened = None
        elif token["closing"]:
            text.write(token[0])
    if opened:
        raise mistake(opened, "is not closed")
    return text.getvalue() + marked[done:], spans
