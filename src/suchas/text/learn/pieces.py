"""The pieces that a value's regex is made of: literal tokens, runs of characters, kinds and groups."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from suchas.regex.ast import Chars, literal
from suchas.regex.printer import PYTHON
from suchas.text.kinds import Kind

# Scripts without spaces between words. Each of their characters is a token.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ffぁ-ー一-鿿"
_SCRIPTS = ("\u0e00-\u0eff", "\u1000-\u109f", "\u1780-\u17ff", "ぁ-ゖ", "ァ-ー", "一-鿿")
LETTERS = rf"[^\W\d_{_UNSPACED}]+"
TOKEN = re.compile(rf"\d+|\s+|{LETTERS}|.", re.DOTALL)
_HEXADECIMAL = re.compile(r"(?=.*\d)(?=(?:.*[a-fA-F]){2})[\da-fA-F]{6,}")
_LONGEST_TOLD_COUNT = 5


class Piece(NamedTuple):
    """`role` and the finer `detail` are what the prior knows it by. A group has `parts`."""

    regex: str
    role: str
    detail: str = ""
    parts: tuple[Piece, ...] = ()


Body = tuple[Piece, ...]

LITERAL_ROLES = ("word", "figure", "sign", "space")
KIND_ROLES = ("kind", "number", "name", "identifier")


@lru_cache(maxsize=2**13)
def compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex, re.MULTILINE)


def regex_of(body: Iterable[Piece]) -> str:
    return "".join([piece.regex for piece in body])


@lru_cache(maxsize=2**13)
def escaped(text: str) -> str:
    return PYTHON.node(literal(text))


def set_of(members: Iterable[str], negated: bool = False) -> str:
    """Members are characters, ranges such as `a-z`, and shorthands."""
    return _printed_set(tuple(members), negated)


@lru_cache(maxsize=2**12)
def _printed_set(members: tuple[str, ...], negated: bool) -> str:
    return PYTHON.node(Chars(tuple(dict.fromkeys(members)), negated))


def is_word(token: str) -> bool:
    return token[0].isalpha()


@lru_cache(maxsize=2**10)
def script_of(character: str) -> str | None:
    return next((script for script in _SCRIPTS if script[0] <= character <= script[2]), None)


def case_of(text: str) -> str:
    return (
        "upper" if text.isupper() else "lower" if text.islower() else "title" if text.istitle() else "mixed"
    )


@lru_cache(maxsize=2**13)
def spelt_out(text: str) -> Body:
    """The text as literal pieces, a token each. White space with a line break is any white space."""
    return tuple(map(_literal, TOKEN.findall(text)))


def _literal(token: str) -> Piece:
    if token.isspace():
        return Piece(" " if token == " " else r"\s+" if token.strip(" ") else " +", "space")
    if token.isdecimal():
        return Piece(token, "figure")
    if is_word(token):
        return Piece(escaped(token), "word", case_of(token) if len(token) > 1 else "one letter")
    return Piece(escaped(token), "sign")


def of_kind(kind: Kind) -> Piece:
    role = kind.name if kind.name in KIND_ROLES else "kind"
    return Piece(kind.regex, role, f"{kind.name}, {kind.form}")


class Alphabet(NamedTuple):
    """The characters of some texts, as a person would name them."""

    classes: tuple[str, ...]
    signs: tuple[str, ...]

    @property
    def role(self) -> str:
        if not self.classes:
            return "signs"
        if " " in self.signs or r"\s" in self.signs:
            return "spaced figures" if self.classes == (r"\d",) else "spaced set"
        if self.signs:
            return "figures" if self.classes == (r"\d",) else "set"
        if self.classes == (r"\d",):
            return "digits"
        return "alphanumerics" if {r"\d", r"\w"}.intersection(self.classes) else "letters"

    def widened(self) -> Alphabet:
        return Alphabet((r"\w",), tuple(sign for sign in self.signs if sign != "_"))

    def runs(self) -> list[Piece]:
        """As it is, with any letter or digit, and with its brackets in pairs."""
        wide = self.widened()
        runs = [self.run(), wide.run()] if self.classes else [self.run()]
        if self.classes and {"(", ")"}.issubset(self.signs):
            plain = set_of(member for member in wide.classes + wide.signs if member not in "()")
            runs.append(Piece(rf"(?:{plain}|\({plain}+\))+", wide.role, "brackets in pairs"))
        return runs

    def run(self, low: int = 1, high: int | None = None) -> Piece:
        chars, classes = set_of(self.classes + self.signs), "".join(self.classes)
        if (low, high) == (1, None):
            return Piece(chars + "+", self.role, classes if classes.isascii() else "script")
        if low != high:
            return Piece(chars + PYTHON.quantifier(low, high), self.role, "range")
        count = str(low) if low < _LONGEST_TOLD_COUNT else "many"
        regex = chars if low == 1 else chars * 2 if low == 2 and len(chars) == 2 else f"{chars}{{{low}}}"
        return Piece(regex, self.role if self.role == "signs" else f"counted {self.role}", count)


def alphabet_of(texts: Sequence[str]) -> Alphabet:
    text = "".join(texts)
    members = set(map(_class_of, set(text)))
    lengths = set(map(len, texts))
    if _HEXADECIMAL.fullmatch(text) and (len(lengths) == 1 or min(lengths) > _LONGEST_TOLD_COUNT):
        return Alphabet((r"\d", *(["a-f"] * ("a-z" in members)), *(["A-F"] * ("A-Z" in members))), ())
    if r"\w" in members or members >= {"a-z", r"\d"}:
        members = members - {"A-Z", "a-z", r"\d", "_", *_SCRIPTS} | {r"\w"}
    if r"\s" in members:
        members.discard(" ")
    classes = sorted(member for member in members if len(member) > 1 and member != r"\s")
    return Alphabet(tuple(classes), tuple(sorted(members.difference(classes))))


@lru_cache(maxsize=2**12)
def _class_of(character: str) -> str:
    if character.isdecimal():
        return r"\d"
    if character.isascii() and character.isalpha():
        return "A-Z" if character.isupper() else "a-z"
    if character.isspace():
        return " " if character == " " else r"\s"
    return script_of(character) or (r"\w" if character.isalnum() else character)


def optional(body: Body) -> Body:
    if not body or compiled(regex_of(body)).fullmatch(""):
        return body
    regex = regex_of(body)
    if single := re.fullmatch(r"(\\?.|\[(?:\\.|[^\]\\])+\])(\+?)", regex):
        return (Piece(single[1] + ("*" if single[2] else "?"), "optional", "character", body),)
    return (Piece(f"(?:{regex})?", "optional", "group", body),)


def repeated(body: Body, low: int) -> Piece:
    return Piece(f"(?:{regex_of(body)}){'*+'[low]}", "repeat", parts=body)


def either(options: Iterable[Body]) -> Piece:
    """Longer options first, so that none cuts another short."""
    distinct = sorted(set(options), key=lambda option: (-len(regex_of(option)), option))
    parts = tuple(piece for option in distinct for piece in option)
    role = "list" if all(piece.role in LITERAL_ROLES for piece in parts) else "choice"
    if role == "list" and all(len(regex_of(option).lstrip("\\")) == 1 for option in distinct):
        return Piece(set_of(piece.regex[-1] for piece in parts), role, "characters", parts)
    return Piece(f"(?:{'|'.join(map(regex_of, distinct))})", role, parts=parts)


def within(body: Body) -> list[Piece]:
    """The pieces, and those inside their groups."""
    return [inner for piece in body for inner in (piece, *within(piece.parts))]
