"""What a careful scraper knows before seeing a second page: which tests last, and which single a node out.

A cost of 1 is that of an ordinary class name.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from suchas.tree.conditions import Attribute, Class
from suchas.tree.learn.traits import COLONS, Label
from suchas.tree.nodes import Node, is_element
from suchas.tree.query import Only
from suchas.tree.syntax import local_name


class Worth(NamedTuple):
    """`cost` grows with the chance that a test fails on the wanted node of another page.

    `leak` is the share of that page's stray nodes that would pass it.
    """

    cost: float
    leak: float

    def plus(self, cost: float) -> "Worth":
        return Worth(self.cost + cost, self.leak)


POSITION = Worth(2.2, 0.8)
IMPLIED_TAG = Worth(3.5, 1.0)
WORDING = Worth(2.8, 0.4)
RELATED = 1.2
EXCEPTION = 1.3
LINK = 0.2
ONLY: dict[Only, float] = {"first": 1.4, "last": 3.0}

_TELLING_TAGS = re.compile(r"title|main|article|address|time|caption|head")
_PLAIN_TAGS = re.compile(r"div|span|tr|td|a|p|font|center|body")
_NAMING = re.compile(
    r"id|item(?:prop|type)|property|name|for|headers|data-(?:test|qa|cy|auto|stat|field|label|th).*"
)
_ROLES = re.compile(r"rel|role|type|slot")
_CONTENT = re.compile(r"href|src.*|alt|title|content|value|datetime|on\w+|aria-label|.*(?:url|id|index)")
_LOOKS = re.compile(
    r"style|v?align|width|height|(?:bg)?color|size|face|border|cell\w+|\w+span|nowrap|target|tabindex"
)
_IDENTIFIER = re.compile(r"[\w:./+-]+")
_UTILITY = re.compile(
    r"""-?(?:[mp][trblxyse]?|[wh]|min|max|gap|col|row|span|grid|flex|d|text|font|bg|border|rounded|shadow
    |items|justify|align|float|pull|leading|tracking|space|overflow|z|order|fs|fw|u)(?:-.*|\d+)
    |clear(?:fix)?|cf|left|right|center|block|inline.*|relative|absolute|bold|small|large|hidden|truncate
    |container|wrapper|row|col|flex|grid|border|rounded|shadow|.*[:\[/].*""",
    re.VERBOSE | re.IGNORECASE,
)
_STATE = re.compile(
    r"(?:.*[-_])?(?:first|last|odd|even|alt|active|selected|current|open|on|off)|(?:is|has)-.*"
)
_HASHED = re.compile(r"(?:css|sc|jsx|svelte)-.*|.*(?:\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]|-sc-).*")
_SHORT_MIXED_CASE = re.compile(r"[a-zA-Z]+[A-Z][a-zA-Z]*")
_SYLLABLE = re.compile(r"(?i)id|url|btn|(?=.*[aeiouy])[a-z]{3,}")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_NUMBERED = re.compile(r"\d|\b[IVX]+\b")
_FILLERS = frozenset({"of", "the", "in", "to", "by", "at", "on", "is"})


def at_level(worth: Worth, level: int) -> Worth:
    """The further a test is from the value, the more can change in between, and the more lies under it."""
    return Worth(worth.cost + 0.04 * level, 1 - (1 - worth.leak) * 0.88**level)


def of_sign(sign: str) -> Worth:
    return Worth(1.4, 0.25) if unicodedata.category(sign) == "Sc" else Worth(2.0, 0.4)


def of_attribute(name: str, is_html: bool, field: str) -> float:
    """The cost of reading a value from the attribute. In HTML, people mostly mean what they can see."""
    name = local_name(name)
    return is_html * (5.0 if _LOOKS.fullmatch(name) else 1.5) - 0.5 * echoes(name, field)


def of_position(number: int) -> Worth:
    return POSITION.plus(0.12 * min(abs(number) - 1, 8) + 0.5 * (number < 0))


@lru_cache(maxsize=4096)
def of_tag(tag: str, is_html: bool, field: str) -> Worth:
    if not is_html:
        return _for_field(Worth(0.6, 0.3), local_name(tag), field)
    if tag == "h1":
        return _for_field(Worth(0.9, 0.25), "title name heading headline", field)
    if _TELLING_TAGS.fullmatch(tag):
        return Worth(0.9, 0.3)
    return Worth(1.5, 0.95) if _PLAIN_TAGS.fullmatch(tag) else Worth(1.2, 0.75)


@lru_cache(maxsize=4096)
def of_mark(mark: Class | Attribute, field: str, is_confirmed: bool) -> Worth:
    if isinstance(mark, Class):
        worth = Worth(2.0, 0.75) if _UTILITY.fullmatch(mark.word) else Worth(1.0, 0.35)
        return _for_field(_of_name(mark.word, worth, is_confirmed), mark.word, field)
    name = local_name(mark.name)
    if mark.value is None:
        return _for_field(Worth(2.0, 0.6), name, field)
    if mark.operator != "=":
        worth = Worth(1.4 if is_confirmed else 1.8, 0.35)
    elif _NAMING.fullmatch(name):
        worth = _of_name(mark.value, Worth(0.8, 0.15), is_confirmed)
    elif _LOOKS.fullmatch(name):
        worth = Worth(2.1 + len(mark.value) / 50, 0.6)
    elif _CONTENT.fullmatch(name) or not _IDENTIFIER.fullmatch(mark.value):
        worth = Worth((1.8 if is_confirmed or echoes(mark.value, field) else 3.5) + len(mark.value) / 20, 0.3)
    else:
        worth = _of_name(mark.value, Worth(1.3 if _ROLES.fullmatch(name) else 1.6, 0.4), is_confirmed)
    return _for_field(worth, mark.value, field)


def _of_name(name: str, plain: Worth, is_confirmed: bool) -> Worth:
    if _is_hashed(name):
        return Worth(4.2, 0.5)
    if _STATE.fullmatch(name.lower()):
        return Worth(2.4, 0.8)
    digits = sum(map(str.isdigit, name))
    numbering = 0 if not digits else 0.7 if is_confirmed else 1.2 if digits < 3 else 3.0
    return plain.plus(numbering + len(name) / 300)


def _is_hashed(name: str) -> bool:
    """Build tools make names such as `css-1x2y` and `gyngDD`, and others at each release."""
    if 4 <= len(name) <= 8 and _SHORT_MIXED_CASE.fullmatch(name):
        return not all(_SYLLABLE.fullmatch(word) and not word[1:].isupper() for word in _WORD.findall(name))
    return _HASHED.fullmatch(name) is not None


def of_label(label: Label, level: int, field: str, is_confirmed: bool) -> Worth:
    """A text near the value is a label, which stays, or data, which changes with the page."""
    text = label.text
    if not any(map(str.isalpha, text)):
        return Worth(label.surcharge + (5.0 if any(map(str.isdigit, text)) else 2.4), 0.7)
    is_echo = echoes(text, field) > 0 and len(_stems(text)) <= len(_stems(field)) + 1
    if text.endswith(COLONS):
        cost = 0.6
    elif is_confirmed or is_echo:
        cost = 0.8 if label.looks_like_one else 1.5
    else:
        cost = 1.3 if label.looks_like_one else 4.2
    cost += max(0, sum(map(str.isalpha, text)) - 18) / 22 + level * (0.1 if is_echo or is_confirmed else 0.3)
    if is_numbered(text) and not is_echo:
        cost += 1.0 if is_confirmed else 1.5 + sum(map(str.isdigit, text))
    return _for_field(Worth(cost, 0.12), text, field if is_echo else "").plus(label.surcharge)


def is_numbered(text: str) -> bool:
    return _NUMBERED.search(text) is not None


def echoes(text: str, field: str) -> float:
    """The share of the field name's words that the text repeats."""
    stems = _stems(field)
    return len(stems & _stems(text)) / len(stems) if stems else 0.0


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s")[:5] for word in _WORD.findall(text)) - _FILLERS


def _for_field(worth: Worth, text: str, field: str) -> Worth:
    """People name a field as the page does, so a test that repeats the name is likely the meant one."""
    echo = echoes(text, field) ** 0.5
    return Worth(worth.cost - echo * min(0.5, worth.cost * 0.6), worth.leak * (1 - 0.7 * echo))


def names(mark: object) -> bool:
    """Whether it says what a node is, where an address or a state says which one."""
    if isinstance(mark, Attribute):
        return _CONTENT.fullmatch(local_name(mark.name)) is None
    return isinstance(mark, Class)


def role(node: Node) -> str:
    """An element's first class says what it is; the others, and its id, say which one it is."""
    return _role(node.attributes.get("class") or "") if is_element(node) else ""


@lru_cache(maxsize=4096)
def _role(classes: str) -> str:
    return next((word for word in classes.split() if not _STATE.fullmatch(word.lower())), "")
