"""Refusing, before it is parsed, HTML that would take the parser minutes or gigabytes.

Two things in the HTML Standard are quadratic: each tag searches the elements that are still open, and each
new paragraph gets a copy of every formatting element (`<b>`, `<font>`) that was left unclosed. A count clears
almost every page. Only the rest have their tags followed one by one.
"""

import re
from collections import defaultdict

from suchas.errors import SuchasError
from suchas.io.tags import TagPattern, Tags
from suchas.tree.nodes import BLOCKS

MAX_HTML_DEPTH = 30_000
MAX_COPIES = 500_000
"""Elements that the parser may make by reopening unclosed ones, beyond `_COPIES_A_TAG` for each tag."""

_COPIES_A_TAG = 4
_LOOKS_A_COPY = 100
# A long start tag weighs as several elements, since its attributes are copied too.
_CHARACTERS_AN_ELEMENT = 400
_LONG = 2000
_NAME_ENDS = " \t\n\r\f\v/"

# The parser keeps one `<a>` and three identical copies of the others, so only attributes make them pile up.
# For speed, this pattern takes any name that begins as a formatting element's does.
_MAY_PILE_UP = TagPattern(
    r"<([bcefinstuBCEFINSTU](?:[iomtIOMT][a-zA-Z]{0,4}+(?<!img))?)([\s/][^>]*+)(?!>[^<]*+</\1>)",
    ("bi", "co", "em", "fo", "no", "sm", "st", "tt", *(tag + end for tag in "bisu" for end in _NAME_ENDS)),
)
_LEAF = re.compile(rb"<(?:([a-z][a-z\d]*+)(?:\s[^<>]*+)?>[^<]*+</\1|(?:br|hr|img|input)\b[^<>]*+)>")
_MOST_PEELS = 5
_LONG_LINK = TagPattern(rf"<[aA][\s/][^>]{{{_LONG},}}+", (f"a{end}" for end in _NAME_ENDS))
# Comments, raw text and elements that hold only text change nothing, and match without a `tag`.
_TAG = re.compile(
    r"""<(?:!--.*?(?:-->|\Z)
    |(script|style|textarea|title|xmp|iframe|noscript|noembed|noframes)[\s/>].*?(?:</\1|\Z)
    |(a|span)(?:\s[^<>]*+)?>[^<]*+</\2>
    |(?P<slash>/?)(?P<tag>[a-z][^\s/>]*+)(?P<attributes>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+))""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
_NEVER_NESTED = _names("area base basefont bgsound body br col embed form frame head hr html image img input")
_NEVER_NESTED |= _names("keygen link meta param source track wbr")
_CELLS = ("td", "th", "caption")
_ENDED_BY_START = {
    **{tag: (tag,) for tag in ("a", "li", "button", "nobr", "option")},
    **{tag: group for group in (("dd", "dt"), ("rt", "rp"), _CELLS) for tag in group},
    **dict.fromkeys(("tbody", "thead", "tfoot"), ("tbody", "thead", "tfoot", "tr", *_CELLS)),
    "tr": ("tr", *_CELLS),
    "optgroup": ("option", "optgroup"),
}
_ENDS_PARENT_ONLY = ("option", "optgroup", "rt", "rp")
_ENDS_DRAWING = (_FORMATTING - {"a", "font"}) | _names("br dd div dl dt h1 img li ol p span table ul")
_HTML_IN_DRAWING = ("foreignobject", "desc", "mi", "mo", "mn", "ms", "mtext")
# Besides its own name, an open element goes by those of its groups.
_BLOCK, _WALL = "any block", "any block that a new list item does not end"
_GROUPS = {tag: (_BLOCK,) if tag in ("div", "p", "address") else (_BLOCK, _WALL) for tag in BLOCKS}
_HEADINGS = {f"h{level}": "h1" for level in range(2, 7)}


def check_html(tags: Tags, name: str) -> None:
    """Raise if the page nests deeper than `MAX_HTML_DEPTH` or would need over `MAX_COPIES` copies."""
    count = tags.count
    most_copies = MAX_COPIES + _COPIES_A_TAG * count
    if (count <= MAX_HTML_DEPTH or _is_shallow(tags.content)) and _worst_copies(tags) <= most_copies:
        return
    text = tags.content.decode()
    elements = _OpenElements()
    for _, _, slash, tag, attributes in map(re.Match.groups, _TAG.finditer(text)):
        if tag is None:
            continue
        tag = _HEADINGS.get(lower := tag.lower(), lower)
        if slash:
            elements.end(tag)
        else:
            elements.start(tag, attributes)
        if len(elements.stack) > MAX_HTML_DEPTH:
            raise SuchasError(
                f"{name} nests elements deeper than the limit of {MAX_HTML_DEPTH:,} levels. "
                f"Look for a <{lower}> that is never closed."
            )
        if elements.copies > most_copies:
            raise SuchasError(
                f"{name} leaves so many formatting tags such as <font> unclosed that parsing would copy "
                f"them more than the limit of {MAX_COPIES:,} times. Close or remove those tags."
            )


def _is_shallow(text: bytes) -> bool:
    """Whether few start tags are left once the elements that are closed at once are taken out."""
    for _ in range(_MOST_PEELS):
        if text.count(b"<") - text.count(b"</") <= MAX_HTML_DEPTH:
            return True
        text = _LEAF.sub(b"", text)
    return False


def _worst_copies(tags: Tags) -> int:
    """As if every tag reopened every formatting element that is not closed at once."""
    # Half of a page can open elements, and the other half reopen them.
    count, weight = tags.count, _weight(tags.content)
    if (by_size := count * (count + 4 * weight) // 4) <= MAX_COPIES:
        return by_size
    if (by_names := count * (tags.most(_MAY_PILE_UP) + weight)) <= MAX_COPIES:
        return by_names
    unclosed = [tag[2] for tag in tags.matching(_MAY_PILE_UP) if tag[1].decode().lower() in _FORMATTING]
    if count * weight > 4 * MAX_COPIES:
        unclosed += (link[0] for link in tags.matching(_LONG_LINK, _LONG))
    return count * sum(map(_weight, unclosed))


def _weight(start_tag: str | bytes) -> int:
    return 1 + len(start_tag) // _CHARACTERS_AN_ELEMENT


class _OpenElements:
    """The parser's stack of open elements, near enough to bound its depth and its copies."""

    def __init__(self) -> None:
        self.stack: list[str] = []
        self.copies = 0
        self._depths: dict[str, list[int]] = defaultdict(list)
        # The unclosed formatting tags outside all table cells, then those in each open cell.
        self._unclosed: list[list[tuple[str, str]]] = [[]]

    def start(self, tag: str, attributes: str) -> None:
        drawing = self._nearest("svg", "math")
        is_foreign = drawing and drawing > self._nearest(*_HTML_IN_DRAWING)
        if is_foreign and tag in _ENDS_DRAWING:
            self._pop_to(drawing)
            is_foreign = False
        if attributes.endswith("/") and (is_foreign or tag in ("svg", "math")):
            return
        if not is_foreign:
            if tag in _NEVER_NESTED:
                return
            self._end_implied(tag)
        if tag in _FORMATTING:
            # The parser looks through these too, and that work counts as copying does.
            self.copies += len(self._unclosed[-1]) // _LOOKS_A_COPY
            if self._unclosed[-1].count((tag, attributes)) < 3:
                self._unclosed[-1].append((tag, attributes))
        elif tag in _CELLS:
            self._unclosed.append([])
        self.stack.append(tag)
        for group in (tag, *_GROUPS.get(tag, ())):
            self._depths[group].append(len(self.stack))

    def end(self, tag: str) -> None:
        unclosed = self._unclosed[-1]
        if tag in _FORMATTING:
            self.copies += len(unclosed) // _LOOKS_A_COPY
            if found := next((one for one in reversed(unclosed) if one[0] == tag), None):
                unclosed.remove(found)
        depth = self._nearest(tag)
        if depth and depth >= self._nearest("table" if tag in BLOCKS else _BLOCK):
            self._pop_to(depth)
            if tag not in _CELLS:
                self.copies += sum(_weight(attributes) for _, attributes in self._unclosed[-1])

    def _end_implied(self, tag: str) -> None:
        reach = self._nearest(_WALL) if tag in ("li", "dd", "dt") else 1
        for earlier in _ENDED_BY_START.get(tag, ()):
            if self._nearest(earlier) >= (len(self.stack) if tag in _ENDS_PARENT_ONLY else reach):
                self.end(earlier)
        if tag in BLOCKS and self._nearest("p") > self._nearest("object", "button", "marquee", "applet"):
            self.end("p")

    def _pop_to(self, depth: int) -> None:
        while len(self.stack) >= depth:
            tag = self.stack.pop()
            for group in (tag, *_GROUPS.get(tag, ())):
                self._depths[group].pop()
            if tag in _CELLS:
                self._unclosed.pop()

    def _nearest(self, *tags: str) -> int:
        """The depth of the innermost open element with one of the tags, or 0."""
        return max([depths[-1] for tag in tags if (depths := self._depths.get(tag))], default=0)
