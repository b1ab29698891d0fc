"""Users' text, made safe to show: whatever it holds, it stays text."""

import re
from collections.abc import Iterable
from html import escape

# Control characters, those that reorder or break a line, and halves of a surrogate pair.
_UNPRINTABLE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def for_terminal(text: str, *, keep: str = "") -> str:
    """The text with its control characters spelt out, as in `\\x1b`, but for those in `keep`.

    Give the result to Rich as a `rich.text.Text`, since Rich reads markup in a plain string.
    """
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def highlighted(text: str, spans: Iterable[tuple[int, int, str]] = ()) -> str:
    """The text as HTML, with a `<mark>` around each (start, end, title).

    Marks do not nest: a span is marked from where the one before it ends.
    """
    parts = []
    done = 0
    for start, end, title in sorted(spans):
        start = max(start, done)
        if start < end:
            parts += [
                _html(text[done:start]),
                f'<mark title="{_html(title)}">{_html(text[start:end])}</mark>',
            ]
            done = end
    return "".join(parts) + _html(text[done:])


def _html(text: str) -> str:
    return escape(for_terminal(text, keep="\t\r\n"))
