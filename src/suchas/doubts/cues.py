"""Signs in a text, around the values: cut tokens, other labels, look-alikes and lines that give nothing."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from rapidfuzz.fuzz import ratio

from suchas.doubts.spot import Spot
from suchas.doubts.values import outline_of
from suchas.matches import Match
from suchas.spellings import Span, cuts_of

Shown = tuple[str, Sequence[Span]]
"""An example's text, with the places of one field's values."""

TOKEN = re.compile(r"\d+|[^\W\d\u2e80-\U0010ffff]+|\s+|.")
_BEFORE = re.compile(r"(?:([^\W\d]+\d*)|\d+|^)([^\w\n]*)\Z", re.MULTILINE)
_AFTER = re.compile(r"([^\w\n]*)(?:([^\W\d]+)|\d+|$)", re.MULTILINE)
# These two read `a` for a letter and `9` for a digit. The punctuation of prose marks nothing.
_CODE = re.compile(r"\b(?:a++9|9++a)[a9]*+")
_MARK = re.compile(r"(?=(9[^9\s.,;)]|[^\w\s.,;:()'\"’“”!?-]\S|[^\w\s.,;:)] ?9))")
_NUMBER_GOES_ON = re.compile(r"(?<=[-+−])(?<!\S[-+−])\W?\d|(?<=\d[ '\u00a0\u202f])\d{3}\b")
_MARKED = re.compile(r".\s?\S{0,12}")
_AFTER_A_LABEL = r"(?:[ \t]*+[:=]|\.{2,}+| )\s*+"
_REACH = 40
_MOST_CUES = 12
_MOST_LOOK_ALIKES = 50
_MOST_LINES = 300
_LINES_COMPARED = 8
_LEAST_PRECISION = 0.2


class Surroundings:
    """What stands around one field's labelled values. `complete` texts have no further values."""

    def __init__(self, field: str, shown: Sequence[Shown], complete: Sequence[Shown]) -> None:
        self._field = field
        places = [(text, span) for text, spans in shown for span in spans]
        self._cuts = {cut for text, span in places for cut in cuts_of(text, span)}
        self._parts_numbers = any(_NUMBER_GOES_ON.match(text, start) for text, (start, _) in places)
        sides = [_sides(text, span) for text, span in places]
        self._sides = {side: {each[side] for each in sides} for side in (sides[0] if sides else ())}
        self._cues = _cues(places, complete)
        inside = {mark for text, span in places for mark in _marks(text[slice(*span)])}
        self._marks = inside.union(*(_marks(text) for text, _ in complete))
        self._share_in_values = (len(inside) + 0.5) / (len(self._marks) + 1)

    def signs(self, text: str, span: Span) -> dict[str, float]:
        signs = {f"cut {_kind_of_cut(cut)}": 1.0 for cut in cuts_of(text, span) if cut not in self._cuts}
        if _NUMBER_GOES_ON.match(text, span[0]) and not self._parts_numbers:
            signs["part of a number"] = 1
        for side, found in _sides(text, span).items():
            if (known := self._sides.get(side)) and found not in known:
                signs[f"other {side}"] = 1 / len(known) ** 2
                if side == "symbol after" and known == {""}:
                    signs["its line goes on"] = 1
        return signs

    def look_alikes(self, text: str) -> Iterator[tuple[Match, str, float]]:
        """Each with the sign that it shows, and the share of its like in the examples that were values."""
        for regex, sign, precision in self._cues:
            for found in islice(regex.finditer(text), _MOST_LOOK_ALIKES):
                yield Match(self._field, found[1], *found.span(1)), sign, precision

    def novelties(self, text: str) -> Iterator[Spot]:
        """Numbers and symbols of a form that no example has, such as a first `#tag`: values of a new kind."""
        for mark, start in _marks(text).items():
            if mark not in self._marks and (found := _MARKED.match(text, start)):
                place = Match(self._field, found[0], *found.span())
                signs = {"of a new form": 1, "new forms are values": self._share_in_values}
                yield Spot(self._field, "untaken", place, signs, likeness=mark)


def names(label: str, field: str) -> bool:
    name, label = (re.sub(r"[\W_]", "", each.lower()) for each in (field, label))
    return len(name) > 2 and name.removesuffix("s") in label


def _marks(text: str) -> dict[str, int]:
    """The forms of codes, and of each number or symbol with what follows it, and where each stands."""
    classes = re.sub(r"\d", "9", re.sub(r"[^\W\d\u2e80-\U0010ffff]", "a", text))
    codes = {re.sub(r"(.)\1+", r"\1", found[0]): found.start() for found in _CODE.finditer(classes)}
    return {found[1]: found.start() for found in _MARK.finditer(classes)} | codes


def _kind_of_cut(cut: str) -> str:
    side, joint = cut.split(" ")
    return f"{side} {'in a word' if joint.isalpha() else 'at a joint'}"


def _sides(text: str, span: Span) -> dict[str, str | None]:
    before = _BEFORE.search(text, max(span[0] - _REACH, 0), span[0])
    after = _AFTER.match(text, span[1])
    word_before, gap_before = before.groups() if before else (None, "")
    gap_after, word_after = after.groups() if after else ("", None)
    return {
        "word before": word_before and word_before.lower(),
        "symbol before": gap_before.strip()[-1:] or " " * bool(gap_before),
        "symbol after": gap_after.strip()[:1] or " " * bool(gap_after),
        "word after": word_after and word_after.lower(),
    }


def _cues(
    places: Sequence[tuple[str, Span]], complete: Sequence[Shown]
) -> list[tuple[re.Pattern[str], str, float]]:
    """Regexes for what is shaped like a value, holds a part of one, or follows a value's label."""
    counts: Counter[tuple[str, str]] = Counter()
    for text, (start, end) in places:
        tokens = TOKEN.findall(text[start:end][:_REACH])
        shapes = list(map(_shape, tokens))
        own = {(rf"(?<!\w)({''.join(shapes)})(?!\w)", "shaped like a value")}
        for number, token in enumerate(tokens if len(tokens) > 1 else ()):
            if not (token.isspace() or token.isdigit()):
                part = "".join(
                    [*shapes[max(number - 1, 0) : number], re.escape(token), *shapes[number + 1 :][:2]]
                )
                own.add((rf"(?<!\w)({part}\w*)", "part of a value"))
        if (label := _BEFORE.search(text, max(start - _REACH, 0), start)) and label[1]:
            gap = r"\s+".join(map(re.escape, re.split(r"\s+", label[2])))
            own.add(
                (rf"(?i)(?<!\w){re.escape(label[1])}(?:{gap}|{_AFTER_A_LABEL})(\S*\w)", "after the label")
            )
        counts.update(sorted(own))
    cues = []
    for (pattern, sign), count in counts.most_common(4 * _MOST_CUES):
        regex = re.compile(pattern)
        spare = sum(
            not any(start < found.end(1) and found.start(1) < end for start, end in spans)
            for text, spans in complete
            for found in islice(regex.finditer(text), _MOST_LOOK_ALIKES)
        )
        if (precision := count / (count + spare + 1)) >= _LEAST_PRECISION:
            cues.append((regex, sign, precision))
    return sorted(cues, key=lambda cue: -cue[2])[:_MOST_CUES]


def _shape(token: str) -> str:
    if token.isdigit():
        return r"\d{3,}" if len(token) > 3 else r"\d+"
    if token.isalpha() and token.upper() != token.lower():
        return "[A-Z]+" if token.isupper() else "[A-Z][a-z]+" if token.istitle() else r"[^\W\d]+"
    return r"\s+" if token.isspace() else re.escape(token)


class Lines:
    """The examples' lines that hold values, and those that are known to hold none."""

    def __init__(self, shown: Sequence[Shown], complete: Sequence[Shown]) -> None:
        self._with = _outlines(
            line for text, spans in shown for line, _, is_held in _lines(text, spans) if is_held
        )
        self._without = _outlines(
            line for text, spans in complete for line, _, is_held in _lines(text, spans) if not is_held
        )

    def likeness(self, line: str) -> dict[str, float]:
        outline = _line_outline(line)
        near, far = (
            max((ratio(outline, other) for other in known), default=0) / 100
            for known in (self._with, self._without)
        )
        signs = {"like a line with values": near**4}
        if far > near:
            signs["like a line without"] = far**4
        return signs

    def empty(self, field: str, text: str, spans: Sequence[Span]) -> Iterator[Spot]:
        """The lines that give nothing, each with how much it looks as if it should."""
        lines = list(islice(_lines(text, spans), _MOST_LINES))
        for number, (line, start, is_held) in enumerate(lines):
            if not is_held and any(map(str.isalnum, line)):
                signs = self.likeness(line)
                around = [held for _, _, held in lines[max(number - 1, 0) : number + 2]]
                signs["between lines with values"] = (sum(around) / 2) ** 2
                place = Match(field, line, start, start + len(line))
                yield Spot(field, "gap", place, signs | {"a line": 1}, likeness=outline_of(line)[:8])


def _lines(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, int, bool]]:
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    held = {
        number
        for start, end in spans
        for number in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
    }
    return ((line, starts[number], number in held) for number, line in enumerate(lines) if line.strip())


def _outlines(lines: Iterator[str]) -> list[str]:
    return list(dict.fromkeys(map(_line_outline, islice(lines, _MOST_LINES))))[:_LINES_COMPARED]


def _line_outline(line: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"([^\W\d])[^\W\d]*", r"\1", re.sub(r"\s{2,}", "  ", line[:200])))
