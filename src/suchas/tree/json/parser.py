"""JSON text as Python values, within stated limits. Numbers stay as they are written."""

import json
import re
from contextlib import suppress
from typing import Any

from suchas.errors import SuchasError
from suchas.io.documents import Document, name_of, read_text

MAX_JSON_DEPTH = 500
"""Well within what Python's own parser can do."""

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_OPENING = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{"])')
_SURROGATE = re.compile("[\ud800-\udfff]")
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NO_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class Number(str):
    """A number, in the document's spelling."""

    __slots__ = ()


# Sites put raw line ends in strings, and Python writes NaN for a missing number.
DECODER = json.JSONDecoder(parse_float=Number, parse_int=Number, parse_constant=lambda _: None, strict=False)


def parse_json(text: str, name: str) -> Any:
    """The document's value. Several in a row, as JSON Lines has them, are read as a list."""
    values: list[Any] = []
    position = after_space(text, 0)
    try:
        while position < len(text):
            value, end = DECODER.raw_decode(text, position)
            values.append(value)
            position = after_space(text, end)
    except json.JSONDecodeError as error:
        raise not_json(name, error.msg, f"line {error.lineno:,}, column {error.colno:,}") from error
    except RecursionError:
        raise too_deep(name) from None
    check_depth(values, text, name)
    return values[0] if len(values) == 1 else values


def read_json(document: Document) -> Any:
    """A blank line or cell has no value, but an empty file is what a failed export leaves."""
    text, name = read_text(document), name_of(document)
    if not isinstance(document, str) and after_space(text, 0) == len(text):
        raise SuchasError(f"{name} is empty, so it is not valid JSON.")
    return parse_json(text, name)


def embedded_in(value: Any) -> Any:
    """The object or list that a string holds as JSON, as logs and ASP.NET services write it; or None."""
    if isinstance(value, str) and _OPENING.match(value):
        with suppress(SuchasError):
            return parse_json(value, "")
    return None


def after_space(text: str, position: int) -> int:
    return _SPACE.match(text, position).end()  # type: ignore[union-attr]


def not_json(name: str, cause: str, place: str) -> SuchasError:
    return SuchasError(
        f"{name} is not valid JSON: {cause.removesuffix(' at')} at {place}. "
        "Mend it, or learn with the format text."
    )


def too_deep(name: str) -> SuchasError:
    return SuchasError(f"{name} nests deeper than the limit of {MAX_JSON_DEPTH} levels for JSON. Split it.")


def check_depth(values: list[Any], text: str, name: str) -> None:
    """`values` were parsed from `text`."""
    if not may_be_too_deep(text):
        return
    depth = 0
    while values := [value for value in values if isinstance(value, dict | list)]:
        if (depth := depth + 1) > MAX_JSON_DEPTH:
            raise too_deep(name)
        values = [inner for value in values for inner in (value.values() if type(value) is dict else value)]


def may_be_too_deep(text: str | bytes) -> bool:
    """An estimate that counts the brackets in strings too, and takes a tenth of the time of parsing."""
    if len(text) <= 2 * MAX_JSON_DEPTH:
        return False
    content = text.encode(errors="ignore") if isinstance(text, str) else text
    brackets = content.translate(_BRACES_AS_BRACKETS, _NO_BRACKETS)
    depth = 0
    while depth <= MAX_JSON_DEPTH < depth + len(brackets) and b"[]" in brackets:
        brackets, depth = brackets.replace(b"[]", b""), depth + 1
    return depth + brackets.count(b"[") > MAX_JSON_DEPTH


def text_of(value: Any) -> str:
    """What a string, number or boolean says. `null`, an object and a list say nothing."""
    if isinstance(value, str):
        # An escape can name half of a surrogate pair, which no output can hold.
        return str(value) if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if type(value) is bool:
        return "true" if value else "false"
    return str(value) if type(value) is int else ""


def texts_of(values: list[Any]) -> list[str]:
    kinds = set(map(type, values))
    if kinds == {int}:
        return list(map(str, values))
    if kinds == {str} and not _SURROGATE.search("" if (joined := "".join(values)).isascii() else joined):
        return values
    return [value if type(value) is str and value.isascii() else text_of(value) for value in values]
