"""Finding a labelled value in a text, however it was pasted or typed."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from html.entities import codepoint2name

from suchas.errors import SuchasError

Span = tuple[int, int]

_GAP = r"(?:\s|&nbsp;|&#160;|&#[xX][aA]0;)+"
_ACCENT = "[\u0300-\u036f\u3099\u309a]"
# Scripts without spaces have no words to cut.
_SPACED = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff\uf900-\uffef]"
_JOINT = r"(?P<joint>[-._/:@+'’]|(?<=\d),(?=\d))"
_TOKEN_START = r"(?:{letter}{joint}?){{0,60}}\Z"
_TOKEN_END = r"(?:{joint}?{letter}){{0,60}}"
_CUT_START = r"(?:(?<={letter})|(?<={letter}{joint})){letter}"
_CUT_END = r"(?<={letter}){joint}?{letter}"
_LONGEST_COMPARED = 200
_LONGEST_WORD = 20


def occurrences(value: str, text: str) -> list[Span]:
    """Where `value` stands in `text`, whatever its white space, accents' composition and entities."""
    spans = [found.span() for found in _spellings(value).finditer(text)] if value.strip() else []
    if not spans and html.unescape(value) != value:
        return occurrences(html.unescape(value), text)
    return spans


def spelling_at(value: str, text: str, start: int) -> str | None:
    """The text's own spelling of `value`, if that stands at `start`."""
    found = _spellings(value).match(text, start) if start < len(text) else None
    return found[0] if found else None


def is_same_value(labelled: str, extracted: str) -> bool:
    """Whether an extracted value is a spelling of the labelled one."""
    return labelled == extracted or plain(labelled) == plain(extracted)


def plain(value: str) -> str:
    """The one spelling that stands for all spellings of a value."""
    return " ".join(unicodedata.normalize("NFC", html.unescape(value)).split())


def signature(text: str) -> str:
    """The text's shape: `a 9 9:9:9` for `Jul  4 06:53:43`."""
    return re.sub(" +", " ", re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text)))


def is_whole_token(text: str, span: Span) -> bool:
    """Whether the span cuts through no word or number."""
    return not any(0 < cut < len(text) and text[cut - 1 : cut + 1].isalnum() for cut in span)


def cuts_of(text: str, span: Span) -> Iterator[str]:
    """Where the span parts a token, as "start ." or "end word": at a symbol between words, or in one."""
    for side, pattern, position in ("start", _CUT_START, span[0]), ("end", _CUT_END, span[1]):
        is_spaced = max(text[max(position - 3, 0) : position + 2], default="") < "\u0e00"
        if found := _compiled(pattern, is_spaced).match(text, position):
            yield f"{side} {found['joint'] or 'word'}"


def whole_tokens(text: str, span: Span, sides: Collection[str]) -> Span:
    """The span, widened at its "start" or "end" to the rest of the token that it parts."""
    start, end = span
    to_start, to_end = (_compiled(each, text.isascii()) for each in (_TOKEN_START, _TOKEN_END))
    before = to_start.search(text, max(start - 60, 0), start + 1) if "start" in sides else None
    after = to_end.match(text, end) if "end" in sides else None
    return min(before.start(), start) if before else start, after.end() if after else end


@cache
def _compiled(pattern: str, is_spaced: bool) -> re.Pattern[str]:
    """`re` takes milliseconds to compile `_SPACED`, which text in scripts with spaces can do without."""
    return re.compile(pattern.format(letter=r"[^\W_]" if is_spaced else _SPACED, joint=_JOINT))


def not_found(value: str, texts: Iterable[str], field: str, origin: str) -> SuchasError:
    """The error for a value that none of a document's `texts` holds, showing the nearest text."""
    text = "\n".join(texts)
    if nearest := _nearest(value[:_LONGEST_COMPARED], text):
        advice = f"The nearest text is {nearest!r}. Copy the value as the document has it."
    elif re.fullmatch(r"\S{1,200}\.[A-Za-z]{2,5}", text):
        advice = f"The document is just the text {text!r}. To name a file, use `file`, or a Path in Python."
    else:
        advice = (
            "Nothing there is like it. Copy the value from the document, "
            f"or remove {field!r} if it is no field."
        )
    return SuchasError(f"{origin}: The {field!r} value {value!r:.200} is not in its document. {advice}")


def _nearest(value: str, text: str) -> str:
    """The stretch that is most like the value, widened to whole words, or a word that is more like it."""
    from rapidfuzz import fuzz

    # Lowering İ makes two characters of one, which would shift the places.
    best = fuzz.partial_ratio_alignment(value.lower(), text.replace("İ", "I").lower(), score_cutoff=50)
    if best is None:
        return ""
    start, end = best.dest_start, best.dest_end
    while not is_whole_token(text, (start, start)) and best.dest_start - start < _LONGEST_WORD:
        start -= 1
    while not is_whole_token(text, (end, end)) and end - best.dest_end < _LONGEST_WORD:
        end += 1
    choices = [text[start:end].strip(), *dict.fromkeys(re.findall(r"\w+", text))]
    return max(choices, key=lambda choice: fuzz.ratio(value.lower(), choice.lower()))


@lru_cache(maxsize=4096)
def _spellings(value: str) -> re.Pattern[str]:
    # Composing also replaces a few characters, such as the ohm sign, so the value is tried as given too.
    forms = dict.fromkeys([unicodedata.normalize("NFC", value), value])
    patterns = (
        _GAP.join("".join(map(_character_spellings, word)) for word in form.split()) for form in forms
    )
    # A letter that an accent follows is another letter.
    return re.compile(f"(?:{'|'.join(patterns)})(?!{_ACCENT})")


@cache
def _character_spellings(character: str) -> str:
    if character.isascii() and character not in "&<>\"'":
        return re.escape(character)
    code = ord(character)
    name = "apos" if character == "'" else codepoint2name.get(code)
    entities = [f"&#0*{code};", f"&#(?i:x0*{code:x});", *([f"&{name};"] if name else [])]
    forms = dict.fromkeys([unicodedata.normalize("NFD", character), character])
    return f"(?:{'|'.join([*entities, *map(re.escape, forms)])})"
