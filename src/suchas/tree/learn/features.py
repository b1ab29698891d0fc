"""What a careful scraper looks at in a test: whether it will last, and whether it singles a node out.

Each is a named feature. A query's cost is minus their weighted sum, by the table that
benchmarks/page_prior.py fits. A test of an ordinary class name costs about 1.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from math import exp
from operator import mul
from pathlib import Path
from typing import NamedTuple

from suchas.tree.conditions import Attribute, Class
from suchas.tree.learn.traits import COLONS, DOUBTFUL, Label
from suchas.tree.nodes import Node, is_element
from suchas.tree.syntax import local_name
from suchas.weights import read_weights

TABLE = Path(__file__).with_name("weights.tsv")
Features = Mapping[str, float]
Risks = frozenset[str]
"""Features of a query that lacks some test against strays which are common, though the examples have none."""

LOOSE, FAR, UNNAMED = "cost: no anchor", "cost: no anchor nearby", "cost: no anchor that names the value"
ANY_DEPTH = "cost: an XML name at any depth"
"""XML uses one name at many depths: a dependency has a <groupId>, and so have its exclusions."""
BLANK_ROW = "cost: a blank row would pass for the label"
IN_DRAWING = "cost: a tag that SVG has too"
_NEARBY = 2


def cost_of(features: Features) -> float:
    weights = read_weights(TABLE)
    return -sum(map(mul, map(weights.get, features, repeat(0.0)), features.values()))


def price_of(feature: str) -> float:
    return -read_weights(TABLE)[feature]


def chances_of(losses: Sequence[float], kind: str) -> tuple[float, ...]:
    """Of the rivals in one kind of choice. The first is the chosen one, which is never the less likely."""
    odds = [exp(price_of(f"log odds: {kind}") * min(losses[0] - loss, 0)) for loss in losses]
    return tuple(each / sum(odds) for each in odds)


@lru_cache(maxsize=256)
def cost_of_risks(risks: Risks) -> float:
    return cost_of(dict.fromkeys(sorted(risks), 1))


class Worth(NamedTuple):
    """A test that `is_sound` is taken to belong to the template."""

    features: Features
    is_sound: bool = False
    names_value: bool = False

    def plus(self, features: Features, is_sound: bool = True) -> Worth:
        return Worth({**self.features, **features}, self.is_sound and is_sound, self.names_value)

    def averts(self, level: int) -> set[str]:
        if not self.is_sound:
            return set()
        return {LOOSE, *[FAR] * (level <= _NEARBY), *[UNNAMED] * (self.names_value and level <= 2 * _NEARBY)}


_TELLING_TAGS = re.compile(r"title|main|article|address|time|caption|head")
_PLAIN_TAGS = re.compile(r"div|span|tr|td|a|p|font|center|body")
_NAMING = re.compile(
    r"id|item(?:prop|type)|property|name|for|headers|data-(?:test|qa|cy|auto|stat|field|label|th).*"
)
_CONTENT = re.compile(r"href|src.*|alt|title|content|value|datetime|on\w+|aria-label|.*(?:url|id|index)")
_LOOKS = re.compile(
    r"style|v?align|width|height|\w*color\w*|size|face|border|cell\w+|\w+span|nowrap|target|tabindex"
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
    r"(?!col)(?:.*[-_])?(?:first|last|alt|active|selected|current|open|on|off)|(?:is|has)-.*"
    r"|(?:.*[-_]|row)?(?:odd|even)(?:[-_].*|row)?|featured|highlight(?:ed)?|sticky|pinned|new"
)
_HASHED = re.compile(r"(?:css|sc|jsx|svelte)-.*|.*(?:\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]|-sc-).*")
_SHORT_MIXED_CASE = re.compile(r"[a-zA-Z]+[A-Z][a-zA-Z]*")
_SYLLABLE = re.compile(r"(?i)id|url|btn|(?=.*[aeiouy])[a-z]{3,}")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
_NUMBERED = re.compile(r"\d|\b[IVX]+\b")
_FILLERS = frozenset({"of", "the", "in", "to", "by", "at", "on", "is"})


def of_sign(sign: str) -> Worth:
    is_currency = unicodedata.category(sign) == "Sc"
    return Worth({"cost: currency" if is_currency else "cost: sign": 1}, is_currency)


def of_attribute(name: str, is_html: bool, field: str) -> Features:
    """Of reading the value from an attribute. In HTML, people mostly mean what they can see."""
    return {
        "cost: value in an attribute": is_html,
        "value's name echoes the field": echoes(local_name(name), field),
    }


def of_position(number: int, tag: str = "") -> Worth:
    return Worth(
        {
            "cost: position": 1,
            "cost: position, how far": min(abs(number) - 1, 8) / 8,
            "from the end": number < 0,
            "position of a cell": tag in ("td", "th"),
        }
    )


@lru_cache(maxsize=4096)
def of_tag(tag: str, is_html: bool, field: str) -> Worth:
    if not is_html:
        return _for_field(Worth({}, True), local_name(tag), field)
    if tag == "h1":
        return _for_field(Worth({"cost: telling tag": 1}, True), "title name heading headline", field)
    if _TELLING_TAGS.fullmatch(tag):
        return Worth({"cost: telling tag": 1}, True)
    return Worth({"cost: plain tag" if _PLAIN_TAGS.fullmatch(tag) else "cost: other tag": 1})


@lru_cache(maxsize=4096)
def of_mark(mark: Class | Attribute, field: str, is_confirmed: bool) -> Worth:
    """A test `is_confirmed` if it holds on several example pages."""
    if isinstance(mark, Class):
        is_utility = bool(_UTILITY.fullmatch(mark.word))
        worth = Worth({"cost: class": 1, "cost: utility class": is_utility}, not is_utility)
        # The number in `col-4` is a width.
        return worth if is_utility else _for_field(_of_name(mark.word, worth, is_confirmed), mark.word, field)
    name = local_name(mark.name)
    if mark.value is None:
        return _for_field(Worth({"cost: attribute is there": 1}), name, field)
    if mark.operator != "=":
        kind = "stem of a name" if names(mark) else "kind of file" if mark.value[0] == "." else "folder"
        worth = Worth({f"cost: {kind}": 1}, True)
    elif _NAMING.fullmatch(name):
        worth = _of_name(mark.value, Worth({"cost: naming attribute": 1}, True, True), is_confirmed)
    elif _LOOKS.fullmatch(name):
        worth = Worth({"cost: looks": 1, "cost: length": len(mark.value) / 20})
    elif _CONTENT.fullmatch(name) or not _IDENTIFIER.fullmatch(mark.value):
        is_meant = is_confirmed or echoes(mark.value, field) > 0
        content = {
            "cost: content": 1,
            "cost: content seen once": not is_meant,
            "cost: length": len(mark.value) / 20,
        }
        worth = Worth(content, is_meant and len(mark.value) < 20)
    else:
        worth = _of_name(mark.value, Worth({"cost: other attribute": 1}, True), is_confirmed)
    return _for_field(worth, mark.value, field)


def _of_name(name: str, plain: Worth, is_confirmed: bool) -> Worth:
    if _is_hashed(name):
        return plain.plus({"cost: hashed name": 1}, is_sound=False)
    if _STATE.fullmatch(name.lower()):
        return plain.plus({"cost: name of a state": 1}, is_sound=False)
    if not (digits := sum(map(str.isdigit, name))):
        return plain
    own = {"cost: numbered name": 1, "cost: long number": digits > 2 and not is_confirmed}
    return plain.plus(own, is_sound=is_confirmed)


def _is_hashed(name: str) -> bool:
    """Build tools make names such as `css-1x2y` and `gyngDD`, and others at each release."""
    if 4 <= len(name) <= 8 and _SHORT_MIXED_CASE.fullmatch(name):
        return not all(_SYLLABLE.fullmatch(word) and not word[1:].isupper() for word in _WORD.findall(name))
    return _HASHED.fullmatch(name) is not None


def of_label(label: Label, field: str, is_confirmed: bool) -> Worth:
    """A text near the value is a label, which stays, or data, which changes with the page."""
    text = label.text
    own = dict.fromkeys((trait if trait == "column" else f"cost: {trait}" for trait in label.traits), 1.0)
    if not any(map(str.isalpha, text)):
        return Worth(own | {"cost: label without letters": 1})
    is_echo = echoes(text, field) > 0 and len(_stems(text)) <= len(_stems(field)) + 1
    has_colon, is_meant = text.endswith(COLONS), is_confirmed or is_echo
    has_number = is_numbered(text) and not is_echo
    features = own | {
        "cost: label": 1,
        "cost: label without a colon": not has_colon,
        "cost: label seen once": not (has_colon or is_meant),
        "cost: plain label seen once": not (has_colon or is_meant or label.looks_like_one),
        "cost: label with a number": has_number,
        "cost: digits of a label seen once": 0 if is_meant else min(sum(map(str.isdigit, text)), 8) / 2,
    }
    is_sound = (has_colon or is_meant or label.looks_like_one) and not has_number
    worth = Worth(features, is_sound and (is_echo or DOUBTFUL.isdisjoint(label.traits)), names_value=True)
    return _for_field(worth, text, field if is_echo else "")


def is_numbered(text: str) -> bool:
    return _NUMBERED.search(text) is not None


def echoes(text: str, field: str) -> float:
    """The share of the field name's words that the text repeats, or spells out."""
    stems, words = _stems(field), _stems(text)
    found = (
        stem in words or (len(stem) > 2 and any(word.startswith(stem) for word in words)) for stem in stems
    )
    return sum(found) / len(stems) if stems else 0.0


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s")[:5] for word in _WORD.findall(text)) - _FILLERS


def _for_field(worth: Worth, text: str, field: str) -> Worth:
    """People name a field as the page does, so a test that repeats the name is likely the meant one."""
    if not (echo := echoes(text, field)):
        return worth
    return Worth({**worth.features, "test echoes the field": echo**0.5}, worth.is_sound, names_value=True)


def names(mark: object) -> bool:
    """Whether it says what a node is, where an address or a state says which one."""
    if isinstance(mark, Attribute):
        name = local_name(mark.name)
        return bool(_NAMING.fullmatch(name) or not _CONTENT.fullmatch(name))
    return isinstance(mark, Class)


def is_role(mark: object, node: Node, worth: Worth) -> bool:
    if isinstance(mark, Class):
        return role(node) == mark.word
    return isinstance(mark, Attribute) and mark.name != "id" and worth.names_value


def role(node: Node) -> str:
    """An element's first class says what it is; the others, and its id, say which one it is."""
    return _role(node.attributes.get("class") or "") if is_element(node) else ""


@lru_cache(maxsize=4096)
def _role(classes: str) -> str:
    return next((word for word in classes.split() if not _STATE.fullmatch(word.lower())), "")
