"""Character sets as people write them: which one a character suggests, and how two are joined or widened."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits

from suchas.regex.ast import ANYTHING, DIGIT, DOT, NOT_SPACE, SHORTHANDS, SPACE, WORD, Chars
from suchas.regex.charset import CharSet, charset_of

LOWER, UPPER = Chars(("a-z",)), Chars(("A-Z",))
LETTER = Chars(("A-Z", "a-z"))
HEX = Chars((r"\d", "a-f"))
ANY_LETTER = Chars((r"\W", r"\d", "_"), negated=True)
IN_LINE = Chars(("\r", "\n"), negated=True)

# Scripts that put no spaces between words, or whose vowel marks `\w` lacks, are named by their range.
_SCRIPTS = (
    "\u0300-\u036f",
    "\u0590-\u05ff",
    "\u0610-\u065f",
    *(f"{chr(first)}-{chr(first + 0x7F)}" for first in range(0x900, 0xF00, 0x80)),
    "\u1000-\u109f",
    "\u1780-\u17ff",
    "ぁ-ゖ",
    "ァ-ー",
    "一-鿿",
    "가-힣",
)

# One rare character stands for each family beyond ASCII: digits, spaces, letters, signs, and each script.
_OTHER_DIGIT, _OTHER_SPACE, _OTHER_LETTER, _OTHER_SIGN = "\U0001d7d8", "\u205f", "ȡ", "\u2bd1"
_STAND_INS = (
    "".join(map(chr, range(128)))
    + _OTHER_DIGIT
    + _OTHER_SPACE
    + _OTHER_LETTER
    + _OTHER_SIGN
    + "".join(script[2] for script in _SCRIPTS)
)


def script_of(character: str) -> str | None:
    """The range of a letter or mark whose script is named by one."""
    if character.isascii() or unicodedata.category(character)[0] not in "LM":
        return None
    return next((script for script in _SCRIPTS if script[0] <= character <= script[2]), None)


def _held(member: str) -> CharSet:
    return charset_of(Chars((member,)))


@lru_cache(maxsize=2**16)
def class_of(character: str) -> Chars:
    """The narrowest set that a person would write for characters such as this; for a sign, itself."""
    if character.isdecimal():
        return DIGIT
    if script := script_of(character):
        return Chars((script,))
    if character.isalnum():
        return WORD if not character.isascii() else UPPER if character.isupper() else LOWER
    return SPACE if character.isspace() and character != " " else Chars((character,))


@lru_cache(maxsize=2**16)
def _covers(member: str, other: str) -> bool:
    if len(member) == 1 or member == other:
        return member == other
    if len(other) == 1:
        return other in _held(member)
    if other in _SCRIPTS and member == r"\w":
        return other >= "ぁ"
    return other not in _SCRIPTS and member in SHORTHANDS and _held(other) <= _held(member)


def set_of(members: Iterable[str]) -> Chars:
    """The members in one order, without those that another covers."""
    distinct = set(members)
    if r"\S" in distinct and any(_held(member).overlaps(charset_of(SPACE)) for member in distinct):
        return IN_LINE if r"\s" not in distinct else ANYTHING
    if {"a-z", "A-Z", r"\d"} <= distinct:
        distinct.add(r"\w")
    kept = [m for m in distinct if not any(other != m and _covers(other, m) for other in distinct)]
    return Chars(tuple(sorted(kept, key=lambda m: (m == "-", len(m) == 1, m))))


def classes_of(text: str) -> Chars:
    return set_of(member for character in set(text) for member in class_of(character).members)


@lru_cache(maxsize=2**14)
def join(one: Chars, other: Chars) -> Chars:
    """A set that holds both."""
    if one.negated and other.negated:
        shared = tuple(member for member in one.members if member in other.members)
        return Chars(shared, negated=True) if shared else ANYTHING
    if one.negated or other.negated:
        wide, narrow = (one, other) if one.negated else (other, one)
        kept = tuple(member for member in wide.members if not _held(member).overlaps(charset_of(narrow)))
        return Chars(kept, negated=True) if kept and kept != ("\r",) else ANYTHING
    return set_of(one.members + other.members)


@lru_cache(maxsize=2**12)
def widenings(chars: Chars) -> tuple[Chars, ...]:
    """Wider sets, from a step wider to everything."""
    if chars.negated:
        return (ANYTHING,)
    held = charset_of(chars)
    by_class = set_of(
        m for old in chars.members for m in (class_of(old).members if len(old) == 1 else (old,))
    )
    steps = [by_class]
    if held & charset_of(LETTER):
        steps += [join(by_class, LETTER), join(by_class, DIGIT)]
    if held & charset_of(WORD):
        steps.append(join(chars, WORD))
    usual = (SPACE, ANY_LETTER, NOT_SPACE, DOT, ANYTHING)
    steps += [wide for wide in usual if held <= charset_of(wide)][:2]
    return tuple(dict.fromkeys(step for step in steps if step != chars))


def up_to(delimiter: str) -> Chars:
    """Anything but the delimiter. Only quotes and brackets are taken to span lines."""
    if delimiter.isspace():
        return (
            NOT_SPACE
            if delimiter == " "
            else Chars(("\t", "\r", "\n"), True)
            if delimiter == "\t"
            else IN_LINE
        )
    encloses = delimiter in "\"'<>" or unicodedata.category(delimiter) in ("Pe", "Pf")
    return Chars((delimiter,) if encloses else (delimiter, "\r", "\n"), negated=True)


def _stand_ins(member: str) -> str:
    """For the families beyond ASCII that a member touches."""
    if member in (r"\w", r"\W"):
        return _STAND_INS[-len(_SCRIPTS) :]
    if len(member) > 1 or member.isascii():
        return ""
    if script := script_of(member):
        return script[2]
    return _OTHER_LETTER if member.isalnum() else _OTHER_SIGN


def _usual_shares() -> dict[str, float]:
    shares = dict.fromkeys(_STAND_INS, 0.0005)
    shares |= dict.fromkeys(_STAND_INS[33:127], 0.004) | dict.fromkeys(_STAND_INS[-4:], 0.01)
    shares |= dict.fromkeys(ascii_lowercase, 0.018) | dict.fromkeys(ascii_uppercase, 0.003)
    shares |= dict.fromkeys(digits, 0.009) | {" ": 0.14, "\n": 0.015, ".": 0.03, ",": 0.02}
    shares |= dict.fromkeys('-:/"', 0.01)
    return {character: share / sum(shares.values()) for character, share in shares.items()}


_USUAL_SHARES = _usual_shares()


@lru_cache(maxsize=2**12)
def share_of(chars: Chars) -> float:
    """Roughly how much of an ordinary text the set matches."""
    held = charset_of(chars)
    if not chars.negated:
        held |= CharSet.of("".join(map(_stand_ins, chars.members)))
    share = sum(share for character, share in _USUAL_SHARES.items() if character in held)
    return (
        max(share, 0.2)
        if not chars.negated and any(member in _SCRIPTS for member in chars.members)
        else share
    )
