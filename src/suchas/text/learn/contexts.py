"""Contexts read off the text beside a span: to require at a wanted one, or to forbid at a false one."""

from suchas.regex.ast import (
    DIGIT,
    LINE_START,
    NOT_SPACE,
    TEXT_START,
    WORD,
    WORD_EDGE,
    Chars,
    Look,
    Node,
    Repeat,
    literal,
)
from suchas.regex.charset import CharSet
from suchas.spellings import Span
from suchas.text.learn.branch import END_OF_LINE
from suchas.text.learn.classes import class_of, join, script_of, up_to
from suchas.text.learn.items import Items, group, run_of, tidy
from suchas.text.learn.shapes import TOKEN, Level, shape

_REACH = 80
_LONGEST_ROW = 2000
_MOST_TOKENS = 7
_COLUMN_DELIMITERS = ",;|\t"


class Side:
    """The text on one side of a span, within its document. Its `tokens` run outwards from the span."""

    def __init__(self, text: str, span: Span, document: Span, is_left: bool) -> None:
        self.is_left = is_left
        self._text, self._span, self._document = text, span, document
        start, end = span
        if is_left:
            self._edge, self._inner = start, text[start]
            self.tokens: list[str] = TOKEN.findall(text, max(document[0], start - _REACH), start)[::-1]
        else:
            self._edge, self._inner = end, text[end - 1]
            self.tokens = TOKEN.findall(text, end, min(document[1], end + _REACH))
        self.neighbour = self._beyond(0)

    def span(self, tokens: int) -> Span:
        """Where the nearest tokens are."""
        size = sum(map(len, self.tokens[:tokens]))
        return (self._edge - size, self._edge) if self.is_left else (self._edge, self._edge + size)

    def tokens_in_line(self) -> int:
        """How many tokens lie between the span and the edge of its line; 0 if that is out of reach."""
        return next((count for count in range(len(self.tokens) + 1) if self._beyond(count) in "\r\n"), 0)

    def starts_of(self, held: CharSet) -> list[int]:
        """Where a left context that opens with one of these characters could start: at a token's end."""
        starts, at = [], self._edge
        for token in self.tokens:
            starts += [at - 1] * bool(len(token) > 1 and token[-1] in held)
            at -= len(token)
            starts += [at] * (token[0] in held)
        return starts

    def in_order(self, items: Items) -> Items:
        """From outward order to reading order, or back."""
        return items[::-1] if self.is_left else items

    def boundaries(self) -> list[Items]:
        """Ways to say that the value's token ends here."""
        inner, outer = self._inner, self.neighbour
        if not inner.isalnum() or script_of(inner):
            return [(self._not(WORD),)] if self.is_left and not outer.isalnum() else []
        found: list[Items] = [] if outer.isalnum() or outer == "_" else [(WORD_EDGE,)]
        return found + ([(self._not(DIGIT),)] if inner.isdecimal() and not outer.isdecimal() else [])

    def contexts(self) -> list[Items]:
        """Contexts that hold here, nearest first."""
        found: list[Items] = []
        for count in range(min(len(self.tokens), _MOST_TOKENS) + 1):
            text = self._nearest(count)
            shapes = [shape(text, level) for level in (Level.WORDS_KEPT, Level.COUNTED, Level.LOOSE)]
            found += shapes
            found += [self._closed(items, edge) for edge in self._line_edges(count) for items in shapes]
            if count and self.tokens[count - 1].isalpha() and not self._beyond(count).isalnum():
                found.append(self._closed(shapes[0], WORD_EDGE))
        if self.neighbour.isspace():
            found.append((self._not(NOT_SPACE),))
        return [items for items in dict.fromkeys(found + self._columns()) if items]

    def ending(self, length: int) -> Items:
        """A right context that looks back at how the value itself ends."""
        tail = self._text[slice(*self._span)][-length:]
        return (Look(group(tidy(map(class_of, tail))), behind=True),) if tail.isprintable() else ()

    def exceptions(self, present: Items) -> list[Items]:
        """Contexts that fail here, to take the place of a `present` one that requires no text."""
        if self.neighbour in "\r\n":
            return []
        chars = class_of(self.neighbour)
        match present:
            case (Look(Chars() as forbidden, _, True),):
                return [(self._not(join(forbidden, chars)),)]
            case _ if present not in ((), (WORD_EDGE,)):
                return []
        found: list[Node] = [chars]
        if self._inner.isalnum():
            found += [join(chars, class_of(self._inner)), join(chars, WORD)]
        found += [literal(self._nearest(count)) for count in (2, 3) if self._is_wording(count)]
        if not self.is_left:
            found.append(group(shape(self._nearest(2), Level.COUNTED)))
        return [(self._not(node),) for node in dict.fromkeys(found)]

    def _nearest(self, tokens: int) -> str:
        return self._text[slice(*self.span(tokens))]

    def _beyond(self, tokens: int) -> str:
        """The character past the nearest tokens; a line break where the document ends."""
        start, end = self.span(tokens)
        return self._text[start - 1 if self.is_left else end]

    def _closed(self, items: Items, edge: Node) -> Items:
        return (edge, *items) if self.is_left else (*items, edge)

    def _line_edges(self, tokens: int) -> list[Node]:
        if self._beyond(tokens) not in "\r\n":
            return []
        if not self.is_left:
            return [END_OF_LINE]
        opening, closing = self._document
        opens_many_lines = (
            self.span(tokens)[0] == opening and self._text.find("\n", self._edge, closing - 1) >= 0
        )
        return [LINE_START, TEXT_START] if opens_many_lines else [LINE_START]

    def _columns(self) -> list[Items]:
        """The value as the nth field of its line."""
        line_break = self._text.rfind("\n", max(0, self._edge - _LONGEST_ROW), self._edge)
        before, delimiter = self._text[line_break + 1 : self._edge], self.neighbour
        if not self.is_left or line_break < 0 or not before:
            return []
        if delimiter in _COLUMN_DELIMITERS:
            field, count = (run_of(up_to(delimiter), 0), literal(delimiter)), before.count(delimiter)
        elif delimiter == " " and not before[0].isspace():
            field, count = (run_of(NOT_SPACE), run_of(Chars((" ",)))), len(before.split())
        else:
            return []
        return [(LINE_START, Repeat(group(field), count, count)) if count > 1 else (LINE_START, *field)]

    def _is_wording(self, tokens: int) -> bool:
        text = self._nearest(tokens)
        ends_in_a_word = tokens <= len(self.tokens) and self.tokens[tokens - 1].isalpha()
        return ends_in_a_word and text.isprintable() and not any(map(str.isdecimal, text))

    def _not(self, node: Node) -> Node:
        return Look(node, behind=self.is_left, negated=True)
