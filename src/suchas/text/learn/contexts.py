"""Contexts read off the text beside a value: labels, delimiters, the line's edge, the number of its field."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from suchas.prefixes import shared_start
from suchas.spellings import Span
from suchas.text.kinds import UNITS
from suchas.text.learn.pieces import TOKEN, alphabet_of, compiled, escaped, is_word, script_of, set_of

LEFT, RIGHT = 0, 1
LONGEST_LINE = 2000
_REACH = 120
_MOST_TOKENS = 9
_MOST_WORDS = 3
_MOST_TOKENS_TO_A_LABEL = 24
# In longer prose, some word always happens to stand earlier in the line.
_LONG_TEXT = 400
_MOST_FIELDS = 60
_MOST_OPTIONS = 4
_NEARLY_ALL = 0.85
_FIELD_DELIMITERS = ",;|\t:/_-."
_LABEL_SIGNS = frozenset(':=>"#：')
_PAIRS = {"()", "[]", "{}", "<>", "><", '""', "''", "“”", "«»", "「」", "（）", "【】", "``", "**"}
_CURRENCIES = "$€£¥₹"
_END_OF_LINE = r"\s*$"
SENTENCE_END = r"(?<=\w\w[.!?])"
LOOSER = "looser"
"""The trait of a spelling that is only for values whose usual spellings differ."""
_PART = "part of a label"
_LABEL_STYLES = ("label", "word", "word and sign")
# Tokens from the value outwards: a word, and then something that no label holds.
_LABEL_PASSED = re.compile(r"[^\W\d].*?(?:\n|[^\w\s.-].*\w|\d)")
# Neither a space, the end of a sentence nor two signs apart say what comes next.
_ACCIDENT = re.compile(r" +|\. |[^\w\s]+ [^\w\s]+")
# The dots that lead from a label to its value are one token, of any length.
_LEADER = re.compile(r"\.(?: ?\.){3,}")
_TOKEN = re.compile(f"{_LEADER.pattern}|{TOKEN.pattern}", re.DOTALL)
_KEY_OF_WORDS = re.compile(r" *[^\W\d]+(?: [^\W\d]+){1,2} *: *")
_HOST = r"://[^/\s]+"
_NAME = r"[A-ZÀ-Þ].*"
# Well-known neighbours on the left, and on the right, each with the values that it marks.
_MARKERS = (
    {
        r"\b(?:Mrs?|Ms|Miss|Dr|Prof)\.? +": _NAME,
        r"\b(?:M\.|Mme|Herrn?|Frau|Sra?\.) +": _NAME,
        r"\b(?:Dear|Hello|Hi|Hey) +": _NAME,
        _HOST: "/.*",
        r"\b[A-Z]{2},? +": r"\d{5}(?:-\d{4})?",
    },
    {r", [A-Z]{2} \d{5}": _NAME, r",? +\d{5}\b": "[A-Z]{2}", r",? +(?:Inc|LLC|Ltd|Corp|GmbH)\b": _NAME},
)
_DASHES = "-–—/>"
_UNIT_SIGNS = "%°" + _CURRENCIES
PREPOSITIONS = frozenset(
    TOKEN.findall("from to by for via per de du des del von vom bis für an aus par pour por para")
)
FILLERS = frozenset(
    TOKEN.findall(
        "a an the and or of out in on at is was are were be been has have had it its this that with as but "
        "so we you i your our my he she they will der die das und ist ein eine den dem im am le la les et "
        "un une est el los y en het een"
    )
)


class Context(NamedTuple):
    """What stands on one side of a value. The prior knows it by its `style`, `traits` and `words`."""

    regex: str
    style: str
    traits: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    marks: frozenset[str] | None = None
    """Tokens that the next match could need too, if this one consumed them. None stands for any."""

    @property
    def is_assertion(self) -> bool:
        is_bare = self.style in ("none", "word edge", "guard", "exception") and "padding" not in self.traits
        return is_bare or self.regex in ("^", r"\A")

    @property
    def depends_on_the_body(self) -> bool:
        """Whether it means the first or the last place where the body matches, and not every such place."""
        return self.style in ("first", "last") or "gap" in self.traits


NO_CONTEXT = Context("", "none")
WORD_EDGE = Context(r"\b", "word edge")


class Side:
    """The text on one side of a span. Its `tokens` run outwards, and `line` is in reading order."""

    def __init__(self, text: str, span: Span, side: int) -> None:
        start, end = span
        self.is_left, self._text, self._span = side == LEFT, text, span
        if self.is_left:
            found = list(_TOKEN.finditer(text, max(0, start - _REACH), start))[::-1]
            self.line = text[max(0, start - LONGEST_LINE) : start].rpartition("\n")[2]
        else:
            found = list(TOKEN.finditer(text, end, end + _REACH))
            self.line = text[end : end + LONGEST_LINE].partition("\n")[0]
        self.tokens = [token[0] for token in found]
        self._inner = text[start] if self.is_left else text[end - 1]
        self._neighbour = self.tokens[0][-self.is_left] if self.tokens else "\n"

    def contexts(self) -> list[Context]:
        """Those that hold here."""
        found = [*self._guards(), *self._labels(), *self._positions(), *self._kinds()]
        found += (
            [*self._shapes(), *self._distant_labels(), *self._lines_above()]
            if self.is_left
            else self._endings()
        )
        return list({context.regex: context for context in reversed(found)}.values())[::-1]

    def options(self) -> list[list[str]]:
        """For each of two ways to be one of several contexts: the regex, in parts, from the value out."""
        words = next((n + 1 for n, token in enumerate(self.tokens[:4]) if token[0].isalnum()), 0)
        sign = 1 + (len(self.tokens) > 1 and self.tokens[0].isspace() and not self.tokens[1][0].isalnum())
        edge = [] if self.line.strip() else ["^" if self.is_left and not self.line else self._edge()]
        return [
            edge or self._parts(words),
            edge or self._parts(min(sign, len(self.tokens))),
        ]

    def exceptions(self) -> Iterator[Context]:
        """Contexts that fail here."""
        if self.is_left:
            opening = TOKEN.findall(self._text, *self._span)
            for count in range(1, min(len(opening), 3)):
                edge = r"\b" * opening[count - 1].isalnum()
                yield Context(
                    f"(?!{escaped(''.join(opening[:count]))}{edge})",
                    "exception",
                    ("by the value",),
                    (opening[0],),
                )
        if not self.line:
            return
        look = "(?<!{})" if self.is_left else "(?!{})"
        for characters in (self._neighbour, self._neighbour + self._inner, self._neighbour + "aA0"):
            yield Context(look.format(alphabet_of([characters]).run(1, 1).regex), "exception")
        for count in (2, 3):
            tokens = self._in_order(self.tokens[:count])
            if "".join(tokens).isprintable():
                parts = (r"\d" if token.isdecimal() else escaped(token) for token in tokens)
                yield Context(look.format("".join(parts)), "exception", words=tuple(filter(is_word, tokens)))

    def word_edge(self) -> Context:
        is_in_word = self._neighbour.isalnum() or not self._inner.isalnum()
        return NO_CONTEXT if is_in_word or script_of(self._inner) else WORD_EDGE

    def _guards(self) -> Iterator[Context]:
        """Ways to say that the value's token ends here."""
        # Where words are not spaced, the next number may well touch a letter.
        is_unspaced = self._inner.isdecimal() and any(map(script_of, self.line[-9:] + self.line[:9]))
        at_edge = compiled(r"\b").match(self._text, self._span[not self.is_left])
        if at_edge and self._inner.isalnum() and not is_unspaced:
            yield WORD_EDGE
        guards = (
            (r"(?<!\d)", r"(?<![\w.-])") if self.is_left else (r"(?!\d)", r"(?![.,:/-]?\w)", SENTENCE_END)
        )
        for guard in guards:
            if compiled(guard).match(self._text, self._span[not self.is_left]):
                yield Context(guard, "guard", (guard,))

    def _labels(self) -> Iterator[Context]:
        """The nearest tokens, in the usual spelling and in looser ones."""
        if self.is_left and self._inner == "/" and self._holds(_HOST):
            # The `com` before a path is no label.
            return
        for count in range(1, min(len(self.tokens), _MOST_TOKENS) + 1):
            tokens = self.tokens[:count]
            words = tuple(filter(is_word, tokens))
            if len(words) > _MOST_WORDS and not script_of(words[-1][0]):
                return
            is_spaced_sign = count == 3 and tokens[0] == " " and tokens[1] in _DASHES
            if count > 1 and ((tokens[-1].isspace() and not is_spaced_sign) or self._cuts_a_word(count)):
                continue
            if _ACCIDENT.fullmatch("".join(self._in_order(tokens))) and (self.is_left or count == 1):
                continue
            style, traits = self._style(count), self._traits(count)
            marks = frozenset(tokens[-1:] if self.is_left else tokens)
            is_literal = "numbers" not in traits and "other line" not in traits
            plain = Context("", style, traits, words, marks if is_literal or self.is_left else None)
            for regex, more in self._spellings(count):
                yield plain._replace(regex=regex, traits=traits + more)
                if self._ends_line(count) and style != "space" and LOOSER not in more:
                    regex = self._joined([regex.removeprefix(r"\b"), self._edge()])
                    yield plain._replace(regex=regex, traits=(*traits, *more, "anchored"))

    def _spellings(self, count: int) -> Iterator[tuple[str, tuple[str, ...]]]:
        tokens, outermost = self.tokens[:count], self.tokens[count - 1]
        beyond = "".join(self.tokens[count : count + 1])
        closes = is_word(outermost) and not script_of(outermost[0]) and beyond != "_"
        edge = [r"\b"] * (closes and not beyond.isdecimal())
        usual, free = self._parts(count), self._parts(count, is_free=True)
        first = next((number for number, token in enumerate(tokens) if token[0].isalnum()), count)
        gap, label = "".join(self._in_order(tokens[:first])), self._joined(usual[first:])
        is_prose = re.fullmatch(r"[^\W\d]{3}[\w -]*", label) and not label.isupper()
        is_prose = is_prose and label.lower() != label.upper() and _is_telling(tokens)
        if self.is_left and is_prose and gap[:1] == " " and not {":", "="}.intersection(gap):
            # Prose: the word may open a sentence, or be followed by a colon.
            yield self._joined([*usual[:first], ":?", f"(?i:{label.lower()})", *edge]), ()
        elif self.is_left and tokens == ["@"] and not beyond.isalnum():
            yield r"\B@", ()
        elif self.is_left or not (is_prose and self._inner.isdecimal() and gap in ("", " ", "-")):
            yield self._joined(usual + edge), ()
        else:
            yield f"[ -]*(?i:{_stem(label)})" + r"\b" * (len(outermost) < 3), ()
        if self._has_digits_of_a_label(count):
            yield self._joined(self._parts(count, keeps_digits=True) + edge), ("literal digits",)
        yield self._joined(free + edge), (LOOSER,)
        if first == count or not is_word(tokens[first]):
            return
        if label.lower() != label.upper() and "\\" not in label:
            label = f"(?i:{label.lower()})"
        if self.is_left and not gap.strip(" :=#."):
            for times in "+*"[not gap :]:
                yield self._joined([f"[ :=#.]{times}", label, *edge]), (LOOSER,)
        elif self.is_left:
            yield self._joined([*free[:first], label, *edge]), (LOOSER,)
        elif first == count - 1 and not gap.strip(" +-"):
            # `2 bed`, `4-bedroom`, `3+ beds`.
            for stem in dict.fromkeys((_stem(outermost), outermost.lower()[:3], outermost.lower()[:2])):
                yield f"[ +-]*(?i:{stem})" + r"\b" * (len(outermost) < 3), (LOOSER, "stem")

    def _parts(self, count: int, is_free: bool = False, keeps_digits: bool = False) -> list[str]:
        """A regex for each of the nearest tokens. With `is_free`, any sign may have spaces around it."""
        tokens, parts = self.tokens[:count], list[str]()
        is_bare = not any(map(is_word, tokens))
        for number, token in enumerate(tokens):
            inner, outer = tokens[number - 1] if number else "", "".join(tokens[number + 1 : number + 2])
            if token.isspace():
                is_needed = (
                    outer[:1].isalnum() or not outer or (is_bare and outer not in ":=,;|") or ".." in outer
                )
                if not self.is_left and not number and self._inner.isdecimal() and is_word(outer or " "):
                    is_needed = False
                elif inner and not inner[0].isalnum():
                    is_needed = not outer
                if token == " " and inner[:1].isalnum() and outer[:1].isalnum() and not is_free:
                    parts.append(token)
                    continue
                parts.append(_space(token, is_needed and not (is_free and not outer[:1].isalnum())))
            elif _LEADER.match(token):
                parts.append(r"(?: ?\.)+" if " " in token else r"\.+")
            elif token.isdecimal():
                parts.append(token if keeps_digits else r"\d+")
            else:
                if number or not self.is_left:
                    is_unit = (
                        not number and self._inner.isdecimal() and (is_word(token) or token in _UNIT_SIGNS)
                    )
                    may_be_spaced = is_unit or (inner in ("", '"') and token == ":" and self.is_left)
                else:
                    is_range = token in "-–x×/" and "".join(self.tokens[1:2]).isdecimal()
                    may_be_spaced = is_range or token in _CURRENCIES or (token == ":" and not is_bare)
                is_sign = is_free and not token[0].isalnum()
                before = " *" * ((may_be_spaced or is_sign) and not inner.isspace())
                after = " *" * (is_sign and outer[:1].isalnum())
                parts.append(self._joined([before, escaped(token), after]))
        return parts

    def _style(self, count: int) -> str:
        tokens = [token for token in self.tokens[:count] if not token.isspace()]
        if not any(token[0].isalnum() for token in tokens):
            return "sign" if tokens else "space"
        if not any(map(is_word, tokens)):
            return "shape"
        if is_word(tokens[0]):
            return "word"
        return "label" if tokens[0] in _LABEL_SIGNS or _LEADER.match(tokens[0]) else "word and sign"

    def _traits(self, count: int) -> tuple[str, ...]:
        tokens, beyond = self.tokens[:count], self.tokens[count : count + 2]
        solid = [token for token in tokens if not token.isspace()]
        start, end = self._span
        pair = self._text[start - 1 : start] + self._text[end : end + 1]
        goes_on = len(beyond) == 2 and is_word(beyond[1])
        traits = {
            "numbers": any(map(str.isdecimal, tokens)),
            "digits in a word": any(self._cuts_a_word(n) for n in range(1, count)),
            "other line": "\n" in "".join(tokens),
            "paired": pair in _PAIRS,
            "a unit sign": len(solid) == 1 and solid[0] in _UNIT_SIGNS,
            "signs that touch": count == 2 == len(solid) and not any(map(str.isalnum, tokens)),
            "ends in a sign": len(solid) > 1 and not solid[-1][0].isalnum(),
            "in a phrase": is_word(tokens[-1]) and goes_on and beyond[0] == " ",
            _PART: self._is_part_of_a_label(count),
            "past the label": _is_telling(solid[:-1]) and _LABEL_PASSED.search("".join(tokens)) is not None,
            "past a delimiter": any(token in ",;|&" for token in solid[1:]),
            "the next key": not self.is_left and is_word(tokens[-1]) and beyond[:1] in (["="], [":"]),
            "touches": not tokens[0].isspace(),
        }
        nearest = [f"nearest {solid[0]}"] if solid and solid[0] in ",.:=/-(" else []
        return (*(trait for trait, holds in traits.items() if holds), *nearest)

    def _shapes(self) -> Iterator[Context]:
        """The tokens before the value by their classes, up to the line's edge if that is near."""
        parts: list[str] = []
        for count, token in enumerate(takewhile(lambda token: "\n" not in token, self.tokens[:16]), 1):
            if script_of(token[0]) or _LEADER.match(token):
                return
            if is_word(token):
                parts.append("[A-Z]+" if token.isupper() and token.isascii() else r"\w+")
            else:
                parts.append(
                    r"\d+" if token.isdecimal() else " +" if not token.strip(" ") else escaped(token)
                )
            if {" +", r"\w+"}.issuperset(parts):
                # Any text has words.
                continue
            if self._ends_line(count):
                yield Context(self._joined([*parts, self._edge()]), "shape", ("anchored",))
            if count <= 5 and token[0].isalnum():
                yield Context(
                    self._joined([*parts[:-1], parts[-1].rstrip("+")]), "shape", (f"{count} tokens",)
                )

    def _kinds(self) -> Iterator[Context]:
        """A currency, a unit or a title of any name."""
        solid = self.line.strip(" ")
        sign = solid[-self.is_left] if solid else ""
        for marker, values in _MARKERS[not self.is_left].items():
            if compiled(values).fullmatch(self._text, *self._span) and self._holds(marker):
                yield Context(marker, "marker", marks=frozenset())
        if sign and sign in _CURRENCIES:
            yield Context(self._joined([" ?", set_of(_CURRENCIES)]), "unit", marks=frozenset())
        if not self.is_left and self._inner.isdecimal():
            for name, unit in (UNITS | {"ordinal": "(?:st|nd|rd|th)"}).items():
                if self._holds(regex := rf" ?{unit}\b"):
                    yield Context(regex, "unit", (name,), marks=frozenset())

    def _holds(self, regex: str) -> bool:
        near, regex = (self.line[-_REACH:], regex + r"\Z") if self.is_left else (self.line, "^" + regex)
        return compiled(regex).search(near) is not None

    def _positions(self) -> Iterator[Context]:
        """The line's edge, the nth field from it, and the first or last of the line."""
        line, anchored = self.line, Context("", "edge", marks=frozenset())
        if not line.strip():
            yield anchored._replace(regex=self._edge(), traits=("indented",) * self.is_left)
            if self.is_left and not line:
                yield anchored._replace(regex="^")
        elif len(line) == LONGEST_LINE:
            return
        for regex, count, delimiter in self._fields():
            traits = (f"by {delimiter}", "next to the edge" if count == 1 else "far" if count > 4 else "near")
            yield anchored._replace(regex=regex, style="nth field", traits=traits)
        if not self.is_left:
            return
        if self._inner.isdecimal() and line.strip() and not any(map(str.isdecimal, line)):
            yield anchored._replace(regex=r"^[^\d\n]*?", style="first", traits=("number",))
        if self._inner.isalpha() and not any(map(str.isalpha, line)):
            yield anchored._replace(
                regex=r"^[^\w\n]*(?:\d+[^\w\n]+)?", style="edge", traits=("past any number",)
            )
        if line:
            yield anchored._replace(regex="^.*?", style="first")
            yield anchored._replace(regex=f"^.{{{len(line)}}}", style="column")
            if (sign := line.rstrip(" ")[-1:]) and not sign.isalnum():
                tail = escaped(sign) + " *" * line.endswith(" ")
                yield anchored._replace(regex=f"^.*{tail}", style="last")

    def _fields(self) -> Iterator[tuple[str, int, str]]:
        line, solid = self.line, self.line.strip(" ")
        if not solid:
            return
        sign = solid[-self.is_left]
        is_dash = sign == "-" and self._neighbour == " "
        if sign in _FIELD_DELIMITERS and not is_dash and (count := line.count(sign)) <= _MOST_FIELDS:
            other, spaces = set_of((sign, "\n"), True) + "*", " *" * (self._neighbour == " ")
            yield self._nth([escaped(sign), other], count, spaces), count, sign
            if sign in ",;":
                quoted = f'(?:"[^"\\n]*"|{set_of((sign, chr(34), chr(10)), True)})*'
                count = re.sub('"[^"]*"', "", line).count(sign)
                yield self._nth([sign, quoted], count, spaces), count, "a sign outside quotes"
        if self._neighbour in " \t" and (count := len(line.split())) <= _MOST_FIELDS:
            indent = " *" * (self.is_left and line[0] == " ")
            gap = r"[ \t]+" if "\t" in line else " +"
            yield self._nth([gap, r"\S+"], count, "", indent), count, "spaces"
            if "  " in (line[-2:] if self.is_left else line[:2]):
                count = len(re.split("  +", solid))
                yield self._nth(["  +", r"\S+(?: \S+)*"], count, "", indent), count, "wide spaces"

    def _nth(self, field: list[str], count: int, spaces: str, indent: str = "") -> str:
        fields = self._joined(field) if count == 1 else f"(?:{self._joined(field)}){{{count}}}"
        edge = (
            "^" if self.is_left else "$" if field[1].endswith("*") and field[1][0] != "\\" else _END_OF_LINE
        )
        return self._joined([spaces, fields, indent, edge])

    def _distant_labels(self) -> Iterator[Context]:
        """A word earlier in the line, then anything, and then perhaps the sign before the value."""
        tokens = TOKEN.findall(self.line)
        sign = tokens[-1] if tokens and not tokens[-1][0].isalnum() and not tokens[-1].isspace() else ""
        is_prose = not FILLERS.isdisjoint(tokens)
        for number, token in enumerate(tokens):
            is_near = number == 0 or len(tokens) - number <= _MOST_TOKENS_TO_A_LABEL
            if not (is_word(token) and is_near):
                continue
            before, after = tokens[number - 1] if number else "", "".join(tokens[number + 1 : number + 2])
            is_key = number == 0 or before == "<" or after in (":", "=")
            if len(self._text) > _LONG_TEXT and is_prose and not is_key:
                continue
            if before.isdecimal() or script_of(token[0]) or token in FILLERS:
                continue
            label = ("^" if number == 0 else "<" if before == "<" else r"\b") + escaped(token)
            label += after if after in (":", "=") else r"\d" if after.isdecimal() else r"\b"
            between = "".join(tokens[number + 1 :])
            traits = ("gap", *["opens the line"] * (number == 0), *["punctuated"] * (after in (":", "=")))
            if not any(map(str.isalnum, between)):
                continue
            plain = Context("", "distant label", traits, (token,), frozenset([token]))
            yield plain._replace(regex=label + ".*?")
            if sign and between.count(sign) == 1 and after != sign:
                regex = label + set_of((sign, "\n"), True) + "*" + escaped(sign)
                yield plain._replace(regex=regex, traits=(*traits[1:], "up to a sign"))

    def _lines_above(self) -> Iterator[Context]:
        """The value opens the nth line of its document, or the line after one that opens in some way."""
        start = self._span[0] - len(self.line)
        if self.line.strip() or "\n" not in self._text[:LONGEST_LINE].rstrip():
            return
        above, indent = (
            self._text[max(0, start - LONGEST_LINE) : start].split("\n")[:-1],
            " *" * bool(self.line),
        )
        if start < LONGEST_LINE:
            lines = "" if not above else r".*\n" if len(above) == 1 else rf"(?:.*\n){{{len(above)}}}"
            yield Context(rf"\A{lines}{indent}", "nth line", ("first",) * (not above), marks=frozenset())
        for distance, line in enumerate(above[:-4:-1], 1):
            opening = TOKEN.findall(line.strip())[:4]
            for count in range(1, len(opening) + 1):
                parts = (r"\d+" if token.isdecimal() else escaped(token) for token in opening[:count])
                regex = "^" + " *" * line.startswith(" ") + "".join(parts) + r".*\n" * distance + indent
                words = tuple(filter(is_word, opening[:count]))
                yield Context(regex, "line above", (f"{distance} up",), words, frozenset())

    def _endings(self) -> Iterator[Context]:
        """What ends a value that may run over several lines."""
        start, end = self._span
        if self.line.strip() or "\n" not in self._text[max(0, start - _REACH) : end + 2].strip():
            return
        for regex in (r"\s*\Z", r"(?:\n\n|\s*\Z)", r"(?:\n\S|\s*\Z)"):
            if compiled(regex).match(self._text, end):
                yield Context(regex, "block end", (regex,))

    def _edge(self) -> str:
        return (r"^[ \t]*" if self.line[:1] == "\t" else "^ *") if self.is_left else _END_OF_LINE

    def _has_digits_of_a_label(self, count: int) -> bool:
        """As in `p95=`, `m2`, `/100` and `Address line 2:`. One heading, `<h2>`, is like another."""
        text = "".join(self._in_order(self.tokens[:count]))
        return (
            compiled(r"(?!(?<=[</])h\d)[^\W\d]\d|[^\W\d] \d\d? ?[:=] *$|^ ?(?:/|out of) ?\d+$").search(text)
            is not None
        )

    def _is_part_of_a_label(self, count: int) -> bool:
        """As `id=` is of `user_id=`, `b>` of `<b>`, and `in` of `ending in`."""
        tokens, beyond = self.tokens[:count], "".join(token[0] for token in self.tokens[count : count + 2])
        if tokens[-1] in "_-/":
            return (beyond[:1].isupper() if tokens[-1] == "/" else beyond[:1].isalpha()) or beyond[:1] == "-"
        joiners = r"[_-][^\W\d]|--" + r'|[<"]' * self.is_left + r"|/[A-Z]" * tokens[-1].isupper()
        if self.is_left and _KEY_OF_WORDS.fullmatch(self.line):
            joiners += r"| [^\W\d]"
        is_filler = (FILLERS | {"to", "by", "via"}).issuperset("".join(tokens).split())
        return is_word(tokens[-1]) and (is_filler or compiled(joiners).match(beyond) is not None)

    def _cuts_a_word(self, count: int) -> bool:
        """As `95=` would in `p95=`."""
        pair = self.tokens[count - 1 : count + 1]
        return len(pair) == 2 and all(t.isalnum() and not script_of(t[0]) for t in pair)

    def _ends_line(self, count: int) -> bool:
        return len("".join(self.tokens[:count]).strip()) == len(self.line.strip()) > 0

    def _in_order(self, outwards: Sequence[str]) -> Sequence[str]:
        return outwards[::-1] if self.is_left else outwards

    def _joined(self, outwards: Sequence[str]) -> str:
        return "".join(self._in_order(outwards))


def alternatives(sides: Sequence[Side]) -> Iterator[Context]:
    r"""Contexts such as `\b(?:Apt|Unit) `, for values that have no one context in common."""
    yield from _with_any_sign(sides)
    for way, rows in zip(("words", "signs"), zip(*(s.options() for s in sides), strict=True), strict=True):
        votes = Counter(tuple(row) for row in rows if row)
        least = 1 if len(votes) <= _MOST_OPTIONS else 2
        options = [row for row, count in votes.most_common(_MOST_OPTIONS) if count >= least]
        if len(options) > 1 and (way == "signs" or sides[0].is_left or len(votes) < votes.total()):
            shared = min(len(shared_start(options)), min(map(len, options)) - 1)
            side = sides[0]
            choice = f"(?:{'|'.join(side._joined(row[shared:]) for row in options)})"
            words = tuple(row[-1] for row in options if row[-1].isalpha())
            edge = r"\b" * (len(words) == len(options) and not script_of(words[0][0]))
            traits = (way, "each once" if max(votes.values()) == 1 else "some again")
            yield Context(side._joined([*options[0][:shared], choice, edge]), "either", traits, words)


def _with_any_sign(sides: Sequence[Side]) -> Iterator[Context]:
    """Contexts that differ in a sign alone: `p *[=<] *`."""
    rows = [[token for token in side.tokens if not token.isspace()][:_MOST_OPTIONS] for side in sides]
    parts, varies, spaces = list[str](), False, " *" if any(s.tokens[:1] == [" "] for s in sides) else ""
    for column in zip(*filter(None, rows), strict=False):
        signs = [token for token in column if not token[0].isalnum()]
        (word, count), *_ = Counter(column).most_common(1)
        if len(signs) >= _NEARLY_ALL * len(column) and len(set(signs)) <= _MOST_OPTIONS:
            parts, varies = [*parts, spaces, set_of(sorted(signs))], varies or len(set(signs)) > 1
            spaces = r"\s*" if sides[0].is_left else ""
            if varies:
                yield Context(sides[0]._joined(parts), "sign", ("any sign",))
            continue
        if varies and is_word(word) and count >= _NEARLY_ALL * len(column):
            regex = sides[0]._joined([*parts, spaces, escaped(word), r"\b"])
            yield Context(regex, "label", ("any sign",), (word,), frozenset([word]))
        return


def with_padding(left: Context) -> Context:
    """The context, and then any zeros that the value leaves out."""
    return left._replace(regex=left.regex + "0*", traits=(*left.traits, "padding"))


def either_context(contexts: Iterable[Context]) -> Context:
    one, other = contexts
    options = (c.regex[3:-1] if c.traits[-1:] == ("merged",) else c.regex for c in (one, other))
    traits = (*{"gap"}.intersection(one.traits + other.traits), "merged")
    return Context(f"(?:{'|'.join(options)})", "either", traits, one.words + other.words)


def preferred(votes: Counter[str], contexts: dict[str, Context]) -> Iterator[Context]:
    """The contexts by their votes, less those that a person would spell in a way with as many votes."""
    usual, whole, seen = Counter[object](), Counter[str](), set[object]()
    for regex, number in votes.items():
        context = contexts[regex]
        if LOOSER not in context.traits:
            usual[_gist(context)] = max(number, usual[_gist(context)])
        if context.style in _LABEL_STYLES and {_PART, "other line", "numbers"}.isdisjoint(context.traits):
            whole[context.words[0].lower()] = max(number, whole[context.words[0].lower()])
    for regex, number in votes.most_common():
        context = contexts[regex]
        if LOOSER in context.traits:
            if usual[_gist(context)] >= number or _gist(context) in seen:
                continue
            seen.add(_gist(context))
        if _PART in context.traits and context.words and whole[context.words[0].lower()] >= number:
            continue
        if not context.words and not context.is_assertion and max(whole.values(), default=0) >= number:
            context = context._replace(traits=(*context.traits, "in place of the label"))
        yield context


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w[hsx])es$|(?<=\w\w[^s])s$", "", word.lower())


def _gist(context: Context) -> object:
    return tuple(map(str.lower, context.words)), re.sub(r"[\w *+?():]|\\[bB]|\[.*?\]", "", context.regex)


def _is_telling(tokens: Sequence[str]) -> bool:
    """Whether they hold a word that says something. As a key, any word does."""
    words = {token.lower() for token in tokens if is_word(token)}
    return bool(words if {":", "="}.intersection(tokens) else words - FILLERS - PREPOSITIONS)


def _space(token: str, is_needed: bool) -> str:
    if "\n" in token:
        return r"\s+"
    if token == "\t":
        return r"\t"
    blank = r"[ \t]" if "\t" in token else " " if not token.strip(" ") else r"\s"
    return blank + ("+" if is_needed else "*")
