"""All example pages under one numbering, so that a set of nodes is one integer with a bit for each."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from suchas.tree.conditions import After, Before, Column, Condition, Contains, Not, Position, Related, Starts
from suchas.tree.index import PageIndex, Place, index_of
from suchas.tree.nodes import ASIDES, BLOCKS, LINE, MAIN, TEXT, WRAPPERS, Node, is_aside
from suchas.tree.page import Page, remembered
from suchas.tree.preorder import squeeze
from suchas.tree.query import Query, Step

STRUCK_OUT = "del", "s", "strike"
ITSELF = "-itself"
"""In place of an attribute's name: the node is wanted as a record, and may be blank."""


def bits(numbers: Iterable[int]) -> int:
    numbers = list(numbers)
    flags = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        flags[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(flags, "little")


def members(nodes: int) -> Iterator[int]:
    digits = bin(nodes)[:1:-1]
    number = digits.find("1")
    while number >= 0:
        yield number
        number = digits.find("1", number + 1)


def lowest(nodes: int) -> int:
    return (nodes & -nodes).bit_length() - 1


def forest_of(pages: Sequence[Page]) -> Forest:
    """Pages that are kept from one run to the next keep their forest."""
    kept = _last_forest(pages[0])
    if not kept or [index.page for index in kept[0].indexes] != list(pages):
        kept[:] = [Forest(pages)]
    return kept[0]


@remembered
def _last_forest(page: Page) -> list[Forest]:
    return []


class Forest:
    """Nodes are numbered in document order, page after page. Every set is worked out once, on demand."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.indexes = list(map(index_of, pages))
        self.is_html = pages[0].format == "html"
        self.offsets = [0, *accumulate(len(index.nodes) for index in self.indexes)]
        self.pages = [(1 << end) - (1 << start) for start, end in pairwise(self.offsets)]
        self._with_offsets = list(zip(self.offsets, self.indexes, strict=False))
        self.everything = (1 << self.offsets[-1]) - 1
        self.nodes: list[Node] = [node for index in self.indexes for node in index.nodes]
        self.tags = [tag for index in self.indexes for tag in index.tags]
        self.parents = [
            parent + offset if parent >= 0 else -1
            for offset, index in self._with_offsets
            for parent in index.parents
        ]
        self.depths: list[int] = []
        self._by_tag: dict[str, list[int]] = {}
        self._by_depth: dict[int, list[int]] = {}
        for number, (parent, tag) in enumerate(zip(self.parents, self.tags, strict=True)):
            self.depths.append(depth := self.depths[parent] + 1 if parent >= 0 else 0)
            self._by_depth.setdefault(depth, []).append(number)
            self._by_tag.setdefault(tag, []).append(number)
        self._deeper = [self.everything]
        self._holders: dict[tuple[str | None, Condition | None], int] = {}
        self._below: dict[tuple[int, int | None], int] = {}
        self._filled: dict[tuple[str | None, str | None], int] = {}
        self._positions: dict[str, dict[int, list[int]]] = {}

    def page_number(self, number: int) -> int:
        return bisect_right(self.offsets, number) - 1

    def index_of(self, number: int) -> tuple[PageIndex, int]:
        """The node's page, and its number there."""
        page = self.page_number(number)
        return self.indexes[page], number - self.offsets[page]

    def place(self, number: int, attribute: str | None) -> tuple[PageIndex, Place]:
        index, number = self.index_of(number)
        return index, index.place(number, attribute)

    def path(self, number: int) -> list[int]:
        """The node and its ancestors, from it outwards."""
        path = [number]
        while (parent := self.parents[path[-1]]) >= 0:
            path.append(parent)
        return path

    @cached_property
    def ends(self) -> list[int]:
        """For each node, the number after those of all that it holds."""
        ends = list(range(1, len(self.parents) + 1))
        for number in reversed(range(len(ends))):
            if (parent := self.parents[number]) >= 0 and ends[parent] == parent + 1:
                ends[parent] = ends[number]
        return ends

    def around(self, numbers: Sequence[int]) -> int:
        """The smallest node that is or holds each of these, which are of one page."""
        number, last = min(numbers), max(numbers)
        while self.ends[number] <= last:
            number = self.parents[number]
        return number

    def above(self, number: int, depth: int) -> int:
        """The node or its ancestor at that depth."""
        for _ in range(self.depths[number] - depth):
            number = self.parents[number]
        return number

    def tag_path(self, number: int) -> int:
        """The same for nodes that have the same tags from the root down."""
        return self._tag_paths[number]

    @cached_property
    def _tag_paths(self) -> list[int]:
        known: dict[tuple[int, str], int] = {}
        paths: list[int] = []
        for parent, tag in zip(self.parents, self.tags, strict=True):
            paths.append(known.setdefault((paths[parent] if parent >= 0 else -1, tag), len(known)))
        return paths

    def is_only_text(self, number: int) -> bool:
        index, number = self.index_of(number)
        return index.tags[number] == TEXT and index.span(number) == index.span(index.parents[number])

    def text(self, number: int, attribute: str | None) -> str:
        """The node's value, without white space."""
        index, number = self.index_of(number)
        if attribute not in (None, LINE):
            return squeeze(index.text(index.place(number, attribute)))
        return index.squeezed[index.starts[number] : index.ends[number]]

    def select(self, query: Query) -> int:
        """What the engine's `Selector` would select on all pages."""
        nodes = self.everything
        for number, step in enumerate(query.steps):
            nodes = self.below(nodes, 1 if step.is_child else None) if number else nodes
            nodes &= self.meeting(step)
        nodes &= self.filled(query.steps[-1].tag, query.attribute)
        return self.only(nodes, query.only) if query.only else nodes

    def only(self, nodes: int, which: str) -> int:
        """The first or the last of the nodes on each page."""
        on_pages = [some for page in self.pages if (some := nodes & page)]
        return sum(some & -some if which == "first" else 1 << some.bit_length() - 1 for some in on_pages)

    def meeting(self, step: Step) -> int:
        nodes = self.holders(step.tag)
        for condition in step.conditions:
            nodes &= self.holders(step.tag, condition)
        return nodes

    def below(self, nodes: int, levels: int | None = None) -> int:
        """The descendants of the nodes: all, or those exactly `levels` down."""
        key = nodes, levels
        if key not in self._below:
            found = 0
            while nodes:
                depth = self.depths[lowest(nodes)]
                deeper = self._from_depth(depth + 1)
                level = nodes & self._from_depth(depth) & ~deeper
                # A subtree is a run of deeper nodes, which one carry of an addition runs through.
                inside = (((level << 1) & deeper) + deeper ^ deeper) & deeper
                if levels is None:
                    nodes &= ~inside
                else:
                    inside &= self._from_depth(depth + levels) ^ self._from_depth(depth + levels + 1)
                found |= inside
                nodes ^= level
            self._below[key] = found
        return self._below[key]

    def _from_depth(self, depth: int) -> int:
        while len(self._deeper) <= depth:
            self._deeper.append(self._deeper[-1] ^ bits(self._by_depth.get(len(self._deeper) - 1, ())))
        return self._deeper[depth]

    def candidates(self, number: int, attribute: str | None) -> int:
        """The nodes with this one's tag (for a text, also its parent's) that have a value to give."""
        if (tag := self.tags[number]) == TEXT:
            texts = self.filled(TEXT, LINE) if attribute == LINE else self.holders(TEXT)
            return texts & self.below(self.holders(self.tags[self.parents[number]]), 1)
        return self.holders(tag) & self.filled(tag, attribute)

    def filled(self, tag: str | None, attribute: str | None) -> int:
        """Among the nodes with the tag, those whose text or attribute is not blank."""
        if attribute == ITSELF:
            return self.everything
        if attribute == LINE:
            return self._line_openers
        attribute = None if attribute == MAIN else attribute
        key = (tag, attribute) if attribute else (None, None)
        if key not in self._filled:
            if attribute is None:
                spans = (
                    span for index in self.indexes for span in zip(index.starts, index.ends, strict=True)
                )
                numbers = [number for number, (start, end) in enumerate(spans) if start < end]
                for offset, index in self._with_offsets:
                    numbers += [offset + n for n in index.sources if index.nodes[n].first_child is not None]
            else:
                numbers = [
                    n for n in self._with_tag(tag) if (self.nodes[n].attributes.get(attribute) or "").strip()
                ]
            self._filled[key] = bits(numbers)
        return self._filled[key]

    @cached_property
    def _line_openers(self) -> int:
        """The texts before which their parent has no other since the last <br> or block."""
        openers = []
        is_open: dict[int, bool] = {}
        for number, (parent, tag) in enumerate(zip(self.parents, self.tags, strict=True)):
            if tag == TEXT and not is_open.get(parent):
                openers.append(number)
            if tag == TEXT or tag in BLOCKS:
                is_open[parent] = tag == TEXT
        return bits(openers)

    @cached_property
    def struck_out(self) -> int:
        struck = sum(map(self.holders, STRUCK_OUT)) if self.is_html else 0
        return struck | self.below(struck)

    @cached_property
    def with_remarks(self) -> int:
        """The elements just around an aside, a struck-out text, or a further line in other type."""
        lines = (n + 1 for n in self._with_tag("br") if not WRAPPERS.isdisjoint(self.tags[n + 1 : n + 2]))
        asides = (n for tag in ASIDES for n in self._with_tag(tag) if is_aside(self.nodes[n]))
        struck = (n for tag in STRUCK_OUT for n in self._with_tag(tag))
        remarks = (n for n in (*lines, *asides, *struck) if self.text(n, None))
        return bits(above for n in remarks for above in self.path(n)[1:4])

    def holders(self, tag: str | None, condition: Condition | None = None) -> int:
        """The nodes with the tag (None: all elements) that meet the condition."""
        key = tag, condition
        if key not in self._holders:
            self._holders[key] = self._find(tag, condition)
        return self._holders[key]

    def _find(self, tag: str | None, condition: Condition | None) -> int:
        if condition is None:
            return self.everything ^ self.holders(TEXT) if tag is None else bits(self._with_tag(tag))
        if isinstance(condition, Not):
            return self.holders(tag) & ~self.holders(tag, condition.other)
        if isinstance(condition, Position) and tag is not None:
            return bits(self.positions(tag).get(condition.number, ()))
        if isinstance(condition, Related) and condition.relation in ("child", "ancestor"):
            others = self.holders(condition.tag, condition.mark)
            if condition.relation == "ancestor":
                return self.holders(tag) & self.below(others)
            return self.holders(tag) & bits(max(self.parents[number], 0) for number in members(others))
        if self.is_html and (css := condition.lexbor()):
            if tag is not None:
                return self.holders(tag) & self.holders(None, condition)
            return bits(
                offset + index.numbers[node.mem_id]
                for offset, index in self._with_offsets
                for node in index.page.tree.css(css)
            )
        return bits(
            number
            for number in members(self._suspects(tag, condition))
            if condition.holds(self.nodes[number], self.index_of(number)[0].page)
        )

    def _suspects(self, tag: str | None, condition: Condition) -> int:
        """The nodes that may meet the condition, as far as the index can tell at little cost."""
        nodes = self.holders(tag)
        if isinstance(condition, Starts | Contains):
            return nodes & self._showing(condition)
        if isinstance(condition, Column):
            cells = self._reading(condition.header)
            tables = (next((n for n in self.path(cell) if self.tags[n] == "table"), cell) for cell in cells)
            return nodes & self.below(bits(tables))
        if isinstance(condition, After) and not condition.goes_on:
            siblings = [number for label in condition.labels for number in self._reading(label)]
        elif isinstance(condition, After | Before):
            siblings = list(members(self._showing(Starts(condition.label))))
        elif isinstance(condition, Related):
            siblings = list(members(self.holders(condition.tag, condition.mark)))
        else:
            return nodes
        return nodes & self.below(bits(max(self.parents[number], 0) for number in siblings), 1)

    def _reading(self, text: str) -> Iterator[int]:
        for offset, index in self._with_offsets:
            yield from (offset + number for number in index.with_text(squeeze(text)))

    def _showing(self, condition: Starts | Contains) -> int:
        text = squeeze(condition.text)
        numbers: set[int] = set()
        for offset, index in self._with_offsets:
            numbers.update(offset + number for number in index.sources)
            for start, number in index.find(text):
                while number >= 0 and offset + number not in numbers:
                    if isinstance(condition, Starts) and index.starts[number] != start:
                        break
                    numbers.add(offset + number)
                    number = index.parents[number]
        return bits(numbers)

    def positions(self, tag: str) -> dict[int, list[int]]:
        """The nodes with the tag by their `Position`, from both ends."""
        if tag not in self._positions:
            positions = self._positions[tag] = {}
            for direction in (1, -1):
                seen: dict[int, int] = {}
                for number in self._with_tag(tag)[::direction]:
                    if (parent := self.parents[number]) >= 0:
                        seen[parent] = count = seen.get(parent, 0) + direction
                        positions.setdefault(count, []).append(number)
        return self._positions[tag]

    def _with_tag(self, tag: str | None) -> list[int]:
        return list(members(self.holders(None))) if tag is None else self._by_tag.get(tag, [])
