"""The named features that the prior weighs: of a body, of a context, of their conjunctions, and of a fit.

A feature whose name starts with `cost` can only count against a rule, so that evolution gains nothing by
piling up pieces.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from math import inf, log, sqrt
from string import ascii_letters
from typing import NamedTuple

from suchas.spellings import is_whole_token
from suchas.text.kinds import is_suggested
from suchas.text.learn.bodies import NUMBER
from suchas.text.learn.branch import Branch, Rule, overlaps, properties
from suchas.text.learn.contexts import FILLERS, LEFT, PREPOSITIONS, RIGHT, Context, Side
from suchas.text.learn.evidence import Evidence
from suchas.text.learn.excerpts import Place
from suchas.text.learn.habits import grip_of
from suchas.text.learn.pieces import (
    KIND_ROLES,
    LITERAL_ROLES,
    TOKEN,
    Body,
    Piece,
    compiled,
    regex_of,
    script_of,
    within,
)
from suchas.text.learn.start import change

Features = dict[str, float]

_SIDES = ("left", "right")
_FEW, _MANY = 3, 100
_VALUES_LOOKED_AT = 8
_MARGIN = 400
_NEAR = 20
_LABEL_REACH = 60
_KIND_LENGTH = 8
_SHORT = 25
_MANY_DIGITS = 4
_PLAIN = 8
_STEM = 5
_LONG_LINE = 300
_LOOSE = ("token", "token up to", "up to", "trimmed up to", "words", "line", "lazy", "spaced set")
_WIDE = frozenset(_LOOSE) - {"token", "token up to"}
_KINDS_OF_TYPE = {"date": ("date", "timestamp"), "datetime": ("date", "time"), "url": ("",)}
_SPELT_WORD = re.compile(r"(?<!\\)[^\W\d]{2,}|\\b")
_KEY = re.compile(r" *[^\W\d][\w -]*[:=] *")
_SIGNED_NAMES = {"-", "°", "temp", "temperature", "balance", "change", "lat", "lon", "offset"}
_COUNTERS = {"id", "port", "pid", "code", "no", "line", "page", "status", "ticket", "order", "year", "age"}
_LETTERED = {"house", "street", "building", "apt", "apartment", "flat", "room", "platform"}
_FORMS = {
    "digits": r"\d+",
    "numbers": r"[-+]?\d+(?:[.,]\d+)*",
    "capitals": r"[A-Z]+",
    "lower-case words": r"[a-z]+",
    "capitalised words": r"[^\Wa-z\d][^\W\d]*[a-z]",
    "words": r"[^\W\d]+",
    "codes": r"\w+",
    "figures": r"[\d\W]+",
    "tokens": r"\S+",
    "names": r"[^\Wa-z\d]\S*(?: [^\Wa-z\d]\S*)*",
    "phrases": r"\D+",
}
_AFTERS = {"a delimiter": r" *(?:[,;|&\t]| - |  |$)", "a space": r" \S|$", "a bracket": r" *[])(\"'<>]"}
_NEXT_LETTER = str.maketrans(ascii_letters, "badcfehgjilknmporqtsvuxwzyBADCFEHGJILKNMPORQTSVUXWZY")
# What a later value might be like. Which of these a body takes says how general it is, however it is written.
_VARIANTS: dict[str, Callable[[str], str]] = {
    "letters before": lambda value: "aZ1" + value,
    "letters after": lambda value: value + "aZ1",
    "digits before": lambda value: "11111" + value,
    "digits after": lambda value: value + "11111",
    "longer tokens": lambda value: re.sub(r"(\w)\b", r"\1\1", value) if re.search(r"\w", value) else "",
    "shorter tokens": lambda value: shorter if (shorter := re.sub(r"\B\w\b", "", value)) != value else "",
    "one digit": lambda value: short if (short := re.sub(r"\d+", "7", value)) != value else "",
    "other letters": lambda value: other if (other := value.translate(_NEXT_LETTER)) != value else "",
    "the other case": lambda value: value.swapcase() if value.swapcase() != value else "",
    "an accent": lambda value: value + "é",
    "a minus": lambda value: "-" + value,
    "a hyphen": lambda value: f"{value}-{value}",
    "a dot": lambda value: f"{value}.{value}",
    "a slash": lambda value: f"{value}/{value}",
    "a space": lambda value: f"{value} {value}",
    "a comma": lambda value: f"{value}, {value}",
    "a full stop": lambda value: value + ".",
}
# Ordinary text of several sorts. How often a part matches here is how little it says.
_BACKGROUND = """\
Hi Sam, we met at the Old Mill on Friday and I said it's fine (see below). Can you send me 2 or 3 of them?
The shop opened in 1998 with 45 staff; by then it was selling "half-price" goods for 12.50 to 1,200 people.
2021-03-04 10:15:32 INFO [worker-7] app.jobs: run 88213 took 340 ms, queue=low path=/var/tmp/a_1.log
Name: Jo Park | Ref: AB1234 | Room 7B | 15% | OK
- [x] Moved to Done by Pat (not urgent), waiting for input from 3/12 to 5 May {later}, 9-5 in lot A-12.
The CEO got $40, or 1/2 of it, out of 10 at 9:30; see v2.1 (2019) and #4 via 'NASA' *now*: 2 of 7 <new>.
red,14,North Road,X-200,0.75,n/a
"""


class Profile(NamedTuple):
    """A part's own features, and the `keys` that are crossed with those of the other parts."""

    features: Features
    keys: tuple[str, ...]


class Describer:
    """Features for one field's examples."""

    def __init__(self, evidence: Evidence, start: Rule = ()) -> None:
        self._evidence, self._start = evidence, start
        firsts = [evidence.places[(d.places & -d.places).bit_length() - 1] for d in evidence.demands]
        self._shown = firsts[:: 1 + (len(firsts) - 1) // _VALUES_LOOKED_AT]
        self._values = list(map(evidence.value_at, self._shown))
        self._name = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", evidence.field).lower())
        self._initials = "".join(word[0] for word in self._name) * (len(self._name) > 1)
        self._excerpts = list(self._cut_excerpts())
        self._in_excerpts = {
            place for place in evidence.places for number, start, end in self._excerpts
            if place.document == number and start <= place.start and place.end <= end
        }  # fmt: skip
        self._form = next((name for name, form in _FORMS.items() if self._all_match(form)), "texts")
        self.has_long_lines = any(compiled(f"^.{{{_LONG_LINE}}}").search(text) for text in evidence.texts)
        # A value that one document repeats says no more about the wording of others.
        distinct = {(place.document, evidence.value_at(place)): place for place in firsts[:_MANY]}.values()
        self._inside, self._beside = (
            Counter(
                token
                for document, start, end in places
                for token in set(TOKEN.findall(evidence.texts[document], max(0, start - reach), end + reach))
            )
            for reach, places in (
                (0, distinct if len(distinct) > _FEW else firsts),
                (_LABEL_REACH, firsts[:_MANY]),
            )
        )
        edge = compiled(r"\b|(?<=\d)(?!\d)|(?<!\d)(?=\d)").match
        self._at_edges = [
            all(value[-side].isalnum() for value in self._values)
            and all(edge(evidence.texts[place.document], place[1 + side]) for place in self._shown)
            for side in (LEFT, RIGHT)
        ]
        self._shared_words = {word.lower() for word, count in self._beside.items() if count > 1}
        self._may_be_negative = evidence.type == "number" or not _SIGNED_NAMES.isdisjoint(
            [*self._name, *self._shared_words, *self._inside]
        )
        at, front, _ = self._shown[0]
        label = re.findall(r"[^\W\d_]+", evidence.texts[at][max(0, front - _NEAR) : front].lower())[-1:]
        self.are_counters = self._all_match(r"\d+") and not _COUNTERS.isdisjoint([*self._name, *label])
        """Whether they are of a sort that is always whole and positive, such as ports."""
        self.may_gain_letters = self._all_match(r"\d+") and not _LETTERED.isdisjoint([*self._name, *label])
        """Whether they number places, of which the next may be `221B`."""
        self.may_be_measures = self._all_match(r"0|[1-9]\d{,2}") and not self.are_counters
        """Whether they are small whole numbers, of which the next may well have decimals or thousands."""
        self._setting = tuple(self._circumstances())
        self._all_values = list(dict.fromkeys(map(evidence.value_at, firsts[:_MANY])))
        self._regularity = _regularity_of(set(self._values))
        self._likeness = self._likeness_of(set(self._values))
        variety = sqrt(len(distinct) * min(evidence.values, _MANY))
        self.plenty = min(1.0, max(0.0, log(variety / _FEW) / log(_MANY / _FEW)))
        """From 0 with a few values to 1 with many, when what they share is seldom an accident."""
        self.body, self.context = cache(self._body), cache(self._context)

    def branch(self, branch: Branch) -> Features:
        left, right = self.context(branch.left, LEFT), self.context(branch.right, RIGHT)
        body = self.body(branch.body)
        features = Counter[str]()
        for part in (left, body, right):
            features.update(part.features)
        features.update(crossed(body.keys, left.keys) + crossed(body.keys, right.keys))
        features.update([f"{left.keys[0]} & {right.keys[0]}"])
        return dict(features)

    def by_heart(self, branch: Branch) -> float:
        """How much of it only repeats one example."""
        parts = self.context(branch.left, LEFT), self.body(branch.body), self.context(branch.right, RIGHT)
        names = "cost of words seen once", "cost of an ending that others lack"
        return sum(part.features.get(name, 0) for part in parts for name in names)

    def _body(self, body: Body) -> Profile:
        style, pieces, regex = _style_of(body), within(body), compiled(regex_of(body))
        takes = self._takes(regex)
        keys = (
            style,
            *self._behaviour(regex, pieces, takes),
            *self._looseness(pieces, takes),
            *dict.fromkeys(self._ends(regex, body, takes)),
        )
        # Only a plain body is weighed by what it takes, or else a piece would be worth adding just for that.
        is_plain = not any(piece.role in ("optional", "choice") for piece in pieces) and len(body) <= _PLAIN
        told = pieces if is_plain else [piece for piece in body if piece.role == "kind"][:1]
        takes = takes if is_plain else ["more than its values need"]
        names = [f"body {trait}" for trait in (*keys, *takes)]
        names += [f"body {trait} & {self._form}" for trait in keys]
        names += [f"body {style} & {fact}" for fact in (*keys[1:], self._likeness, *self._setting)]
        names += (name for piece in told for name in self._piece_traits(piece))
        features: Features = dict.fromkeys(names, 1.0)
        features |= Counter(f"cost of {piece.role}" for piece in pieces if len(pieces) > 1)
        spared = sum(max(0, len(piece.regex) - _KIND_LENGTH) for piece in pieces if piece.role in KIND_ROLES)
        if style.endswith("with counts") and is_plain and self._likeness != "one value":
            features["counts that agree"] = log(1 + sum(p.role.startswith("counted") for p in pieces))
        length = len(regex.pattern) - spared
        features["cost of length"] = min(length, _SHORT) / 10
        features["cost of further length"] = max(0, length - _SHORT) / 10
        features["words that agree"] = self.plenty * min(2, sum(piece.role == "word" for piece in body))
        features["cost of overlapping loops"] = overlaps(body) if len(body) > 1 else 0
        spelt = (piece.regex for piece in pieces if piece.role in ("word", "figure"))
        features["cost of words seen once"] = self._seen_once(spelt, self._inside)
        features["cost of an ending that others lack"] = self._ends_by_heart(body, regex)
        if self._start:
            given = min(
                (regex_of(old.body) for old in self._start), key=lambda old: change(old, regex.pattern)
            )
            features["cost of changing the body"] = change(given, regex.pattern)
            features["cost of narrowing the body"] = len(
                set(self._takes(compiled(given))) - set(self._takes(regex))
            )
        if self._evidence.type != "text":
            features["cost of falling short of the type"] = self._shortfall(regex, pieces)
        return Profile(features, keys)

    def _ends_by_heart(self, body: Body, regex: re.Pattern[str]) -> bool:
        """`§.+?BGB` would run on from a value that opens alike and has another last word."""
        ending = {piece.role for piece in within(body[-1:])}
        if len(body) < 3 or "word" not in ending or _WIDE.isdisjoint(piece.role for piece in within(body)):
            return False
        alike = list(filter(compiled(body[0].regex).match, self._all_values))
        return ending != {"word"} or 5 * sum(not regex.search(value) for value in alike) > len(alike)

    def _own_values(self, regex: re.Pattern[str]) -> list[str]:
        """A body for one form of value among several is judged by values of that form."""
        return list(islice(filter(regex.fullmatch, self._all_values), _FEW)) or self._values[:_FEW]

    def _takes(self, regex: re.Pattern[str]) -> list[str]:
        columns = zip(_VARIANTS, *map(_variants_of, self._own_values(regex)), strict=True)
        return [f"takes {name}" for name, *variants in columns if any(map(regex.fullmatch, variants))]

    def _behaviour(self, regex: re.Pattern[str], pieces: list[Piece], takes: list[str]) -> Iterator[str]:
        """What the body needs its contexts for."""
        if self._strays(regex):
            yield "takes other tokens too"
        else:
            yield f"takes only the values, and is {_commonness(regex.pattern)}"
        texts = self._evidence.texts
        ends = ((regex.match(texts[place.document], place.start), place.end) for place in self._shown)
        if any(found and found.end() > end for found, end in ends):
            yield "overruns"
        if pieces[0].role not in LITERAL_ROLES and not _WIDE.isdisjoint(piece.role for piece in pieces[:2]):
            yield "wide on long lines" if self.has_long_lines else "wide"
        elif self.has_long_lines and not _WIDE.isdisjoint(piece.role for piece in pieces):
            yield "wide within"
        if re.match(r"-\?|\[-\+|\(\?:\\B-", regex.pattern):
            yield "signed"
            if not self._may_be_negative and regex.pattern[0] != "(":
                yield "signed for no reason"
        elif regex.pattern == NUMBER.regex:
            yield "unsigned" if not self._may_be_negative else "unsigned for no reason"
        if pieces[0].role.endswith(("set", "figures")) and pieces[0].role != "word set":
            yield "a set with signs"
        if "takes longer tokens" not in takes:
            yield "of a fixed length"
        if any(script_of(value[0]) or script_of(value[-1]) for value in self._values):
            yield "unspaced"

    def _looseness(self, pieces: list[Piece], takes: list[str]) -> Iterator[str]:
        """What it takes that the values speak against."""
        if "takes a full stop" in takes:
            is_prose = "sentences" in self._setting and self._all_match(r".*\w")
            yield "punctuated in prose" if is_prose else "punctuated"
        if (
            self._regularity
            and pieces[0].role != "kind"
            and not {"takes digits before", "takes digits after"}.isdisjoint(takes)
        ):
            yield f"looser than {self._regularity}"
        if self._form in ("digits", "numbers") and "takes letters before" in takes:
            yield "more than a number"

    def _ends(self, regex: re.Pattern[str], pieces: Body, takes: list[str]) -> Iterator[str]:
        """How the body could stop short of a token's edge."""
        if regex.pattern.endswith((r"\d+", r"\d+)*", r"\d+)?", r"\d+)+")):
            yield "ends in any digits"
        for end in ("before", "after"):
            if f"takes letters {end}" not in takes:
                yield f"leaves {'letters' if f'takes digits {end}' in takes else 'digits'} {end}"
        is_iso = pieces[-1].detail == "date, ISO"
        # `\b` would leave out the bracket of a phone number, and lose `9 a.m.`.
        has_sign = [
            pieces[0].role == "kind" and any(sign in properties(pieces[0].regex).first for sign in "(+$"),
            pieces[-1].role == "kind" and "." in properties(pieces[-1].regex).last,
        ]
        values = self._own_values(regex)
        cuts_words = ["takes letters before" not in takes and values[0][0] in ascii_letters, False]
        for side, end in enumerate(("before", "after")):
            longer = (value + value[-1] * 9 if side else value[0] * 9 + value for value in values)
            if not values[0][-side].isdecimal():
                yield f"has no digit {end}"
            if has_sign[side]:
                yield f"may have a sign {end}"
            elif (
                self._at_edges[side]
                and not (side and is_iso)
                and (cuts_words[side] or not any(map(regex.fullmatch, longer)))
            ):
                yield f"needs an edge {end}"
        if pieces[0].role == "up to" and "a bracket after each" in self._setting:
            yield "needs an edge after"
        if is_iso:
            yield "runs on"
        is_spelt = pieces[-1].role == "word" or pieces[-1].detail.startswith("quantity")
        if is_spelt and not any(
            compiled(r"\w").match(self._evidence.texts[at], end) for at, _, end in self._shown
        ):
            # Or `5 m` would be taken from `5 miles`.
            yield from ("ends in a word", "needs an edge after")

    def _shortfall(self, regex: re.Pattern[str], pieces: list[Piece]) -> int:
        """A number that loses its sign or its thousands would be read as another number."""
        if self._evidence.type == "number":
            value = self._values[0]
            grouped = [re.sub(r"\d+", rf"1{sign}000{sign}000", value, count=1) for sign in ",."]
            # A number that fills a cell may be in brackets.
            texts = self._evidence.texts
            is_cell = all(texts[at][start - 1 : start] in (";", "|", "\t") for at, start, _ in self._shown)
            signed = [f"-{value.lstrip('-')}", *[f"({value})"] * is_cell]
            faults = [not regex.fullmatch(each) for each in signed] + [not any(map(regex.fullmatch, grouped))]
            return sum(faults) + (not is_cell and regex.fullmatch("abc") is not None)
        return not any(piece.detail.startswith(_KINDS_OF_TYPE[self._evidence.type]) for piece in pieces)

    def _piece_traits(self, piece: Piece) -> Iterator[str]:
        if piece.role in KIND_ROLES:
            kind = piece.detail.partition(",")[0]
            yield from (f"kind {kind}", f"kind {piece.detail}")
            if is_suggested(kind, self._name):
                yield f"{piece.role} that the field's name suggests"
            elif is_suggested(kind, self._shared_words):
                yield f"{piece.role} that a word nearby suggests"
        elif piece.detail:
            yield f"{piece.role} ({piece.detail})"
        if piece.role in ("word", "figure", "list") or piece.role.startswith("counted"):
            yield f"{piece.role} & {self._likeness}"
        if piece.role == "counted digits" and any(re.search(r"(?<![\d.,])0\d", v) for v in self._values):
            yield "counted digits & leading zeros"

    def _context(self, context: Context, side: int) -> Profile:
        where, style = _SIDES[side], context.style
        keys = [f"{where} {grip_of(context)}", f"{where} is {style}"]
        traits = [*context.traits, *self._wording(context.words)]
        if not context.is_assertion and not context.depends_on_the_body:
            is_unique = self._count(context.regex) <= len(self._in_excerpts)
            traits += ["unique" if is_unique else "also elsewhere", _commonness(context.regex)]
            keys.append(f"{where} {traits[-2]}")
        keys += [
            f"{where} {trait}"
            for trait in ("paired", "fillers", "echo", "prepositions", "anchored", "numbers")
            if trait in traits
        ]
        names = [*keys, *(f"{where} {trait}" for trait in traits)]
        names += [f"{where} is {style} & {fact}" for fact in (*traits, *self._setting, self._form)]
        names += [f"{where} anchored & {fact}" for fact in self._setting if "anchored" in traits]
        features: Features = dict.fromkeys(names, 1.0)
        if style not in ("edge", "marker"):
            features[f"cost of {where} length"] = len(_SPELT_WORD.sub("", context.regex)) / 10
        features[f"cost of {where} {'options' if style == 'either' else 'words'}"] = len(context.words)
        if "merged" in traits:
            features["cost of merged contexts"] = context.regex.count("|")
        if style == "exception" or "with an exception" in traits:
            features["cost of exceptions"] = len(re.findall(r"\(\?<?!", context.regex))
        if self._start:
            given = ((branch.left, branch.right)[side] for branch in self._start)
            features["cost of changing a context"] = min(change(old.regex, context.regex) for old in given)
        if style == "distant label":
            features["cost of words seen once"] = self._count(context.regex) < min(2, self._evidence.values)
        elif style not in ("line above", "exception") or "by the value" in traits:
            # A word before a value may be one of several labels. One after it is more likely data.
            features["cost of words seen once"] = (
                self._seen_once(context.words, self._beside) * (0.5, 1.5)[side]
            )
        return Profile(features, tuple(keys))

    def _seen_once(self, words: Iterable[str], seen: Counter[str]) -> int:
        """A word that only one value has, or has beside it, is learned by heart."""
        return sum(seen[word] < min(2, self._evidence.values) for word in words if word.isalnum())

    def _wording(self, words: tuple[str, ...]) -> Iterator[str]:
        if not words:
            return
        lowered = [word.lower() for word in words]
        yield "characters" if script_of(words[0][0]) else f"{min(len(words), 3)} words"
        if any(_is_echo(word, name) for word in lowered for name in (*self._name, self._initials)):
            yield "echo"
        elif FILLERS.issuperset(lowered):
            yield "fillers"
        elif (FILLERS | PREPOSITIONS).issuperset(lowered):
            yield "prepositions"
        elif max(map(len, words)) == 1:
            yield "single letters"
        else:
            yield f"a telling word, {'in lower case' if words[0].islower() else 'with a capital'}"
        if len(words) > 1 and lowered[-1] in FILLERS:
            yield "a filler outermost"

    def _likeness_of(self, distinct: set[str]) -> str:
        if len(distinct) == 1:
            return "one value"
        return "one length" if len(set(map(len, distinct))) == 1 else "several lengths"

    def _circumstances(self) -> Iterator[str]:
        evidence = self._evidence
        texts = [evidence.texts[place.document] for place in self._shown]
        if any("\n" in text.strip() for text in texts):
            yield "documents of several lines"
        elif all(len(re.findall(r"\b[a-z]{2,} ", text)) < 2 for text in texts):
            yield "cells"
        else:
            yield "sentences"
        skeletons = {
            re.sub(r"[\w ]+", "", evidence.texts[place.document][: place.start][-40:])
            for place in self._shown
        }
        yield "one layout" if len(skeletons) == 1 else "several layouts"
        for side, end in enumerate(("open", "end")):
            if not any(Side(evidence.texts[p.document], p[1:], side).line.strip() for p in self._shown):
                yield f"values that {end} their lines"
        lines = (Side(evidence.texts[place.document], place[1:], LEFT).line for place in self._shown)
        if all(map(_KEY.fullmatch, lines)) and self._form not in ("digits", "numbers"):
            yield "keys that open their lines"
        afters = [evidence.texts[at][end : end + _NEAR] for at, _, end in self._shown]
        yield from (
            f"{name} after each" for name, regex in _AFTERS.items() if all(map(compiled(regex).match, afters))
        )
        if any(compiled(r"\w[.!?,](?: |$)").search(text) for text in texts):
            yield "punctuation"
        if evidence.values == 1:
            yield "a single example"
        kinds = (kind for kind in evidence.kinds if kind.role == "kind")
        if self._form != "digits" and any(self._all_match(kind.regex) for kind in kinds):
            yield "values of a kind"
        if any(len(example.wanted) > 1 for example in evidence.examples):
            yield "several values a document"
        if not all(example.wanted for example in evidence.examples):
            yield "documents without a value"

    def _cut_excerpts(self) -> Iterator[Place]:
        """A bounded sample of the text: around some values, and from some documents that have none."""
        evidence, done = self._evidence, Place(-1, 0, 0)
        for document, start, end in sorted(self._shown):
            start = max(start - _MARGIN, done.end if done.document == document else 0)
            last = evidence.last_label[document] + _NEAR if evidence.examples[document].partial else inf
            yield (done := Place(document, start, int(min(end + _MARGIN, last))))
        without = [
            number
            for number, example in enumerate(evidence.examples)
            if not (example.wanted or example.partial)
        ]
        yield from (Place(number, 0, _MARGIN) for number in without[:_VALUES_LOOKED_AT])

    def _all_match(self, regex: str) -> bool:
        return all(map(compiled(regex).fullmatch, self._values))

    def _count(self, regex: str) -> int:
        texts, find = self._evidence.texts, compiled(regex).findall
        return sum(len(find(texts[document], start, end)) for document, start, end in self._excerpts)

    def _strays(self, regex: re.Pattern[str]) -> bool:
        return any(
            self._evidence.place_under(Place(document, *found.span())) is None
            and is_whole_token(found.string, found.span())
            for document, start, end in self._excerpts[:: 1 + len(self._excerpts) // _VALUES_LOOKED_AT]
            for found in regex.finditer(self._evidence.texts[document], start, end)
        )


def crossed(body_keys: tuple[str, ...], context_keys: tuple[str, ...]) -> list[str]:
    return [f"{context} & body {body}" for body in body_keys for context in context_keys]


@lru_cache(maxsize=2**10)
def _variants_of(value: str) -> list[str]:
    return [vary(value) for vary in _VARIANTS.values()]


@lru_cache(maxsize=2**12)
def _commonness(regex: str) -> str:
    count = len(compiled(regex).findall(_BACKGROUND))
    return "rare" if not count else "uncommon" if count < 4 else "common"


def _regularity_of(values: set[str]) -> str:
    """Whether the values' digits agree in their counts, which is seldom chance if there are many."""
    counts = {tuple(map(len, re.findall(r"\d+", value))) for value in values}
    if len(values) == 1 or len(counts) > 1 or sum(groups := counts.pop()) < _MANY_DIGITS:
        return ""
    return "a count" if len(groups) == 1 else "several counts"


def _style_of(body: Body) -> str:
    if len(body) == 1:
        return body[0].role
    roles = {piece.role for piece in within(body)}
    if roles.issubset(LITERAL_ROLES):
        return "literal"
    opening = "affixed" if "word" in roles or body[0].role == "sign" or body[-1].role == "sign" else "shaped"
    if not roles.isdisjoint(_LOOSE):
        return f"{opening} loosely"
    if not roles.isdisjoint(KIND_ROLES):
        return f"{opening} kind"
    if "repeat" in roles:
        return f"{opening} chain"
    return (
        f"{opening} with counts" if any(role.startswith("counted") for role in roles) else f"{opening} runs"
    )


def _is_echo(word: str, name: str) -> bool:
    short, long = sorted((word, name), key=len)
    return short == long or (len(short) >= 3 and short[:_STEM] in long)
