"""Turning a label tool's offsets into code points.

Tools count in several ways, by version and by setting, and their exports do not say which. The ways differ
only after an emoji, a combining mark or a CRLF, and the right one is that whose spans fit the text.
"""

import logging
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from suchas.display.safe import for_terminal
from suchas.examples.readers.spans import LabelledSpan
from suchas.spellings import is_same_value, signature

CODE_POINTS = "code points"
UTF_16 = "UTF-16 units"
_GRAPHEMES = "grapheme clusters"
# A browser makes LF of CRLF.
_CRLF_AS_ONE = ", with CRLF as one"
COUNTINGS = (CODE_POINTS, UTF_16, _GRAPHEMES, CODE_POINTS + _CRLF_AS_ONE, UTF_16 + _CRLF_AS_ONE)
_LAST_SINGLE_UNIT = "\uffff"


class LabelledText(NamedTuple):
    text: str
    spans: list[LabelledSpan]
    origin: str


class _Misfit(NamedTuple):
    """Signs of shifted offsets, the surest first. `shapes` counts those of each field's values."""

    impossible: int
    cut_words: int
    shapes: int
    outer_spaces: int


def in_code_points(labelled: LabelledText, counting: str) -> LabelledText:
    text = labelled.text
    if counting == CODE_POINTS or (text.isascii() and "\r\n" not in text):
        return labelled
    units, places = _boundaries(text, counting)

    def place(offset: int) -> int:
        # An offset that is outside the text stays outside.
        index = max(bisect_right(units, offset) - 1, 0)
        return places[index] + offset - units[index]

    spans = [span._replace(start=place(span.start), end=place(span.end)) for span in labelled.spans]
    return labelled._replace(spans=spans)


def recounted(texts: Sequence[LabelledText], expected: str) -> list[LabelledText]:
    """One export's texts under the counting that fits best. `expected` wins a tie, and a doubt is logged."""
    readings = {
        counting: [in_code_points(text, counting) for text in texts]
        for counting in dict.fromkeys([expected, *COUNTINGS])
    }
    if all(reading == readings[expected] for reading in readings.values()):
        return readings[expected]
    misfits = {counting: _misfit(reading) for counting, reading in readings.items()}
    best = min(misfits, key=misfits.__getitem__)
    for other, misfit in misfits.items():
        is_ruled_out = misfit.impossible or (misfit.cut_words and not misfits[best].cut_words)
        # A label may cut a word on purpose, so overruling the expected counting is always told.
        is_rival = not is_ruled_out or (other == expected and not misfit.impossible)
        if is_rival and _say_doubt(readings[best], best, readings[other], other):
            break
    return readings[best]


def holds(text: str, span: LabelledSpan) -> bool:
    """Whether the span is in the text and, where the export repeats what stands there, covers that."""
    covered = text[span.start : span.end]
    if not (0 <= span.start < span.end <= len(text) and covered.strip()):
        return False
    # Label Studio writes a line end as a backslash and an n.
    return span.text is None or is_same_value(span.text.replace("\\n", "\n"), covered.replace("\\n", "\n"))


@lru_cache(len(COUNTINGS))
def _boundaries(text: str, counting: str) -> tuple[list[int], list[int]]:
    """The offset of each character's start, as the tool counts and in code points."""
    if counting == _GRAPHEMES:
        import regex  # type: ignore[import-untyped]

        characters = regex.findall(r"\X", text)
    else:
        characters = re.findall(r"(?s)\r\n|.", text) if counting.endswith(_CRLF_AS_ONE) else list(text)
    has_pairs = counting.startswith(UTF_16)
    sizes = (2 if has_pairs and character > _LAST_SINGLE_UNIT else 1 for character in characters)
    return list(accumulate(sizes, initial=0)), list(accumulate(map(len, characters), initial=0))


def _misfit(texts: Sequence[LabelledText]) -> _Misfit:
    spans = [(text, span) for text, own_spans, _ in texts for span in own_spans]
    values = [(span.field, text[span.start : span.end]) for text, span in spans]
    return _Misfit(
        impossible=sum(not holds(text, span) for text, span in spans),
        cut_words=sum(_cuts_a_word(text, span) for text, span in spans),
        shapes=len({(field, signature(value.strip())) for field, value in values}),
        outer_spaces=sum(value != value.strip() for _, value in values),
    )


def _cuts_a_word(text: str, span: LabelledSpan) -> bool:
    """Only letters that have case count, since Chinese or Thai has no spaces between words."""
    pairs = (text[cut - 1 : cut + 1] for cut in (span.start, span.end) if 0 < cut < len(text))
    return any(pair.isdigit() or all(each.lower() != each.upper() for each in pair) for pair in pairs)


def _say_doubt(
    chosen: Sequence[LabelledText], counting: str, rival: Sequence[LabelledText], other: str
) -> bool:
    """Log the first value that the two readings disagree on, if there is one."""
    for (text, spans, origin), (_, rival_spans, _) in zip(chosen, rival, strict=True):
        for pair in zip(spans, rival_spans, strict=True):
            value, rival_value = (text[span.start : span.end].strip() for span in pair)
            if value != rival_value:
                message = (
                    f"{origin}: The export does not say how its offsets count. They are read as {counting}, "
                    f"which gives {value!r:.80}; {other} would give {rival_value!r:.80}. "
                    "If that is wrong, list the values in a CSV."
                )
                logging.getLogger("suchas").warning(for_terminal(message))
                return True
    return False
