"""The tests that a query makes of one node. Each says here how it is checked and how it is spelt."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Literal

import msgspec

from suchas.tree import surroundings
from suchas.tree.nodes import Node, ancestors, children, descendants, siblings
from suchas.tree.page import Page
from suchas.tree.surroundings import XPATH_TEXT, words
from suchas.tree.syntax import Names, css_name, css_string, literal, local_name, quoted
from suchas.tree.table_grid import grid_of

Name = Annotated[str, msgspec.Meta(min_length=1)]

MOST_GAP = 6
_RELATIONS = {
    "child": (":has(> {})", "holds"),
    "descendant": (":has({})", "holds, at any depth,"),
    "ancestor": (":is({} *)", "lies inside"),
    "previous": (":is({} + *)", "follows"),
    "label": (":after({})", "reads on from"),
    "since": (":first-after({})", "is the first of its kind after"),
}
_XPATH_LABEL = f"node()[self::* or self::text()][{XPATH_TEXT}]"
_XPATH_CELL = "parent::tr and (../*[2] or not(@colspan>1))"
_XPATH_COLUMN = "count({0}preceding-sibling::*[not(@colspan>1)])+sum({0}preceding-sibling::*/@colspan[.>1])"


class Test(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="test"):
    """`str()` is the notation that users read: CSS, with a pseudo-class for what CSS cannot say."""

    def holds(self, node: Node, page: Page) -> bool:
        raise NotImplementedError

    def xpath(self, names: Names, node_test: str) -> str:
        """A predicate, for a step that `node_test` begins."""
        raise NotImplementedError

    def css(self) -> str | None:
        return None

    def lexbor(self) -> str | None:
        """A selector that lexbor answers exactly as `holds` does, in linear time."""
        return None

    def meaning(self) -> str:
        """Words that follow "an element that"."""
        raise NotImplementedError


class Class(Test, frozen=True, tag="class"):
    word: Name

    def holds(self, node: Node, page: Page) -> bool:
        return self.word in (node.attributes.get("class") or "").split()

    def xpath(self, names: Names, node_test: str) -> str:
        return f'contains(concat(" ",normalize-space(@class)," "),{literal(f" {self.word} ")})'

    def css(self) -> str:
        return f".{css_name(self.word)}"

    def lexbor(self) -> str:
        # `.word` would ignore case on a page with no doctype.
        return f"[class~={css_string(self.word)}]"

    def meaning(self) -> str:
        return f"has the class {quoted(self.word)}"

    def __str__(self) -> str:
        return self.css()


class Attribute(Test, frozen=True, tag="attribute"):
    """The attribute equals, starts with or contains `value`; with no value, it only has to be there."""

    name: Name
    value: Name | None = None
    operator: Literal["=", "^=", "*="] = "="

    def holds(self, node: Node, page: Page) -> bool:
        attributes = node.attributes
        if self.value is None:
            return self.name in attributes
        found = attributes.get(self.name) or ""
        if self.operator == "=":
            return found == self.value
        return found.startswith(self.value) if self.operator == "^=" else self.value in found

    def xpath(self, names: Names, node_test: str) -> str:
        attribute = names.attribute(self.name)
        if self.value is None:
            return attribute
        form = {"=": "{}={}", "^=": "starts-with({},{})", "*=": "contains({},{})"}[self.operator]
        return form.format(attribute, literal(self.value))

    def css(self) -> str:
        if self.name == "id" and self.operator == "=" and self.value is not None:
            return f"#{css_name(self.value)}"
        return self._bracketed("")

    def lexbor(self) -> str:
        return self._bracketed(" s")

    def _bracketed(self, flag: str) -> str:
        comparison = "" if self.value is None else f"{self.operator}{css_string(self.value)}{flag}"
        return f"[{css_name(local_name(self.name))}{comparison}]"

    def meaning(self) -> str:
        if self.value is None:
            return f"has the attribute {local_name(self.name)}"
        verb = {"=": "is", "^=": "starts with", "*=": "contains"}[self.operator]
        return f"has an attribute {local_name(self.name)} that {verb} {quoted(self.value)}"

    def __str__(self) -> str:
        return self.css()


class Position(Test, frozen=True, tag="position"):
    """The node's place among the siblings with its tag: from 1, or from -1 for the last."""

    number: int

    def holds(self, node: Node, page: Page) -> bool:
        return surroundings.rank(node, abs(self.number), from_end=self.number < 0) == abs(self.number)

    def xpath(self, names: Names, node_test: str) -> str:
        siblings = f"{'following' if self.number < 0 else 'preceding'}-sibling::{node_test}"
        none_further = f"not({siblings}[{abs(self.number)}])"
        return (
            none_further
            if abs(self.number) == 1
            else f"{siblings}[{abs(self.number) - 1}] and {none_further}"
        )

    def index(self) -> str:
        """The shorter predicate, which serves where it is the first of its step."""
        return (
            str(self.number)
            if self.number > 0
            else "last()" + (str(self.number + 1) if self.number < -1 else "")
        )

    def css(self) -> str:
        return self.lexbor() or f":nth-{'last-' if self.number < 0 else ''}of-type({abs(self.number)})"

    def lexbor(self) -> str | None:
        return {1: ":first-of-type", -1: ":last-of-type"}.get(self.number)

    def meaning(self) -> str:
        return f"is number {abs(self.number)}{' from the end' * (self.number < 0)} among siblings of its kind"

    def __str__(self) -> str:
        return self.css()


class Related(Test, frozen=True, tag="related"):
    """A relative has the tag, and the `mark` if there is one.

    It is a child, a descendant, an ancestor, the element just before, or the nearest earlier sibling that has
    any text. The last two pass over a `gap` of so many others. Or it is an earlier sibling, `since` which
    no other has had the node's own tag.
    """

    relation: Literal["child", "descendant", "ancestor", "previous", "label", "since"]
    tag: Name
    mark: Class | Attribute | Related | None = None
    gap: Annotated[int, msgspec.Meta(ge=0, le=MOST_GAP)] = 0

    def holds(self, node: Node, page: Page) -> bool:
        relatives = (one for one in self._relatives(node, page) if one.tag == self.tag)
        return any(self.mark is None or self.mark.holds(one, page) for one in relatives)

    def _relatives(self, node: Node, page: Page) -> Iterator[Node]:
        if self.relation in ("previous", "label"):
            return islice(surroundings.earlier(node, page, self.relation == "label"), self.gap, self.gap + 1)
        if self.relation == "since":
            return islice((one for one in siblings(node) if one.tag in (self.tag, node.tag)), 1)
        if self.relation == "ancestor":
            return ancestors(node)
        return children(node) if self.relation == "child" else islice(descendants(node), 1, None)

    def xpath(self, names: Names, node_test: str) -> str:
        either = f"*[self::{node_test} or self::{names.element(self.tag)}]"
        counted = {"label": _XPATH_LABEL, "since": either}.get(self.relation, "*")
        sibling = f"preceding-sibling::{counted}[{self.gap + 1}]/self::"
        axis = {"child": "", "descendant": "descendant::", "ancestor": "ancestor::"}.get(
            self.relation, sibling
        )
        predicate = "" if self.mark is None else f"[{self.mark.xpath(names, '*')}]"
        return f"{axis}{names.element(self.tag)}{predicate}"

    def css(self) -> str | None:
        return (
            None if self.relation in ("label", "since") or (self.mark and not self.mark.css()) else str(self)
        )

    def lexbor(self) -> str | None:
        # An ancestor would be sought anew from every node.
        form = None if self.relation in ("ancestor", "label", "since") else _RELATIONS[self.relation][0]
        mark = self.mark.lexbor() if self.mark else ""
        return None if mark is None else form and form.format(css_name(self.tag) + mark + " + *" * self.gap)

    def relative(self) -> str:
        return f"{css_name(local_name(self.tag))}{self.mark or ''}{' + *' * self.gap}"

    def meaning(self) -> str:
        verb = _RELATIONS[self.relation][1]
        detail = "" if self.mark is None else f" that {self.mark.meaning()}"
        return f"{verb} a <{local_name(self.tag)}>{detail}" + f", with {self.gap} between" * (self.gap > 0)

    def __str__(self) -> str:
        return _RELATIONS[self.relation][0].format(self.relative())


class After(Test, frozen=True, tag="after"):
    """The text just before the node is `label` or its `plural`; with a `heading`, the last such tag is.

    If it `goes_on`, that text only begins with the label.
    """

    label: Name
    heading: Name | None = None
    plural: Name | None = None
    goes_on: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,) if self.plural is None else (self.label, self.plural)

    def holds(self, node: Node, page: Page) -> bool:
        if not self.goes_on:
            return surroundings.is_after(node, page, self.labels, self.heading)
        label = surroundings.label_before(node, page, self.heading)
        return label is not None and surroundings.starts_with(label, self.label)

    def xpath(self, names: Names, node_test: str) -> str:
        sibling = _XPATH_LABEL if self.heading is None else names.element(self.heading)
        form = "starts-with({},{})" if self.goes_on else "{}={}"
        reads = " or ".join(form.format(XPATH_TEXT, literal(label)) for label in self.labels)
        return f"preceding-sibling::{sibling}[1][{reads}]"

    def meaning(self) -> str:
        if self.heading is None:
            return f"comes right after the text {self._quoted()}"
        return f"stands under the <{local_name(self.heading)}> {self._quoted()}"

    def __str__(self) -> str:
        if self.heading is None:
            return f":after({self._quoted()})"
        return f":under({local_name(self.heading)} {self._quoted()})"

    def _quoted(self) -> str:
        return " or ".join(map(quoted, self.labels)) + ("…" if self.goes_on else "")


class Before(Test, frozen=True, tag="before"):
    """The text just after the node begins with `label`."""

    label: Name

    def holds(self, node: Node, page: Page) -> bool:
        label = surroundings.label_after(node, page)
        return label is not None and surroundings.starts_with(label, self.label)

    def xpath(self, names: Names, node_test: str) -> str:
        return f"following-sibling::{_XPATH_LABEL}[1][starts-with({XPATH_TEXT},{literal(self.label)})]"

    def meaning(self) -> str:
        return f"comes right before the text {quoted(self.label)}"

    def __str__(self) -> str:
        return f":before({quoted(self.label)})"


class Starts(Test, frozen=True, tag="starts"):
    text: Name

    def holds(self, node: Node, page: Page) -> bool:
        return surroundings.starts_with(node, self.text)

    def xpath(self, names: Names, node_test: str) -> str:
        return f"starts-with({XPATH_TEXT},{literal(self.text)})"

    def meaning(self) -> str:
        return f"starts with the text {quoted(self.text)}"

    def __str__(self) -> str:
        return f":starts({quoted(self.text)})"


class Contains(Test, frozen=True, tag="contains"):
    text: Name

    def holds(self, node: Node, page: Page) -> bool:
        return self.text in words(node)

    def xpath(self, names: Names, node_test: str) -> str:
        return f"contains({XPATH_TEXT},{literal(self.text)})"

    def meaning(self) -> str:
        return f"contains the text {quoted(self.text)}"

    def __str__(self) -> str:
        return f":contains({quoted(self.text)})"


class Column(Test, frozen=True, tag="column"):
    """The cell is in the column that row number `row` of its table heads with `header`."""

    header: Name
    row: int = 1

    def holds(self, node: Node, page: Page) -> bool:
        return grid_of(page).header(node, self.row) == self.header

    def xpath(self, names: Names, node_test: str) -> str:
        row = f"ancestor::table[1]/descendant::tr[{self.row}]"
        header = f"{row}/*[{XPATH_TEXT}={literal(self.header)}][1]"
        same_column = f"{_XPATH_COLUMN.format('')}={_XPATH_COLUMN.format(f'{header}/')}"
        return f"{_XPATH_CELL} and {header}[{_XPATH_CELL}] and count(..|{row})=2 and {same_column}"

    def meaning(self) -> str:
        return f"is in the column headed {quoted(self.header)}"

    def __str__(self) -> str:
        return f":column({quoted(self.header)}{f' in row {self.row}' * (self.row > 1)})"


class ColumnNumber(Test, frozen=True, tag="column number"):
    """The cell begins in that column of its table's grid, counting from 1."""

    number: int

    def holds(self, node: Node, page: Page) -> bool:
        cell = grid_of(page).cell(node)
        return cell is not None and cell.column == self.number

    def xpath(self, names: Names, node_test: str) -> str:
        return f"{_XPATH_CELL} and {_XPATH_COLUMN.format('')}={self.number - 1}"

    def meaning(self) -> str:
        return f"is in column {self.number}"

    def __str__(self) -> str:
        return f":column({self.number})"


class Not(Test, frozen=True, tag="not"):
    other: Class | Attribute | Position | After | Before | Starts | Contains | Column | Related

    def holds(self, node: Node, page: Page) -> bool:
        return not self.other.holds(node, page)

    def xpath(self, names: Names, node_test: str) -> str:
        return f"not({self.other.xpath(names, node_test)})"

    def css(self) -> str | None:
        return self.other.css() and str(self)

    def lexbor(self) -> str | None:
        return (selector := self.other.lexbor()) and f":not({selector})"

    def meaning(self) -> str:
        return f"is not one that {self.other.meaning()}"

    def __str__(self) -> str:
        other = str(self.other)
        return f":not{other.removeprefix(':is')}" if other.startswith(":is(") else f":not({other})"


Condition = (
    Class | Attribute | Position | After | Before | Starts | Contains | Column | ColumnNumber | Related | Not
)
