"""Running a query on a page, in time linear in the page.

The parser's own search finds the candidates: lexbor by all that CSS can say quickly, lxml by the tag.
Only what is left is checked in Python, from each candidate upwards.
"""

from collections.abc import Hashable, Iterable, Sequence
from importlib import import_module
from time import perf_counter

import msgspec

from suchas.errors import SuchasError
from suchas.tree.conditions import Column, ColumnNumber, Condition
from suchas.tree.landmarks import Landmark
from suchas.tree.nodes import DOCUMENT, TEXT, Node, own_texts
from suchas.tree.page import Hit, Page
from suchas.tree.query import Query, Step
from suchas.tree.syntax import css_name
from suchas.tree.table_grid import grid_of

_TRIALS = 10


class Selector:
    """Runs the query that is number `branch` of its rule."""

    def __init__(self, query: Query, branch: int) -> None:
        self._query = query
        self._branch = branch
        self._key = msgspec.json.encode((query, branch))
        self._takes_text = query.steps[-1].tag == TEXT
        self._elements = (query.steps[:-1] if self._takes_text else query.steps) or (Step(),)
        self._css = list(map(css_of, self._elements))
        self._whole_css = "".join(self._css).lstrip(" >")
        self._columns = [
            (number, test)
            for number, step in enumerate(self._elements)
            for test in step.conditions
            if isinstance(test, Column | ColumnNumber)
        ]
        self._unchecked = _beyond_lexbor(self._elements)
        self._beyond_tag = (*self._elements[:-1], msgspec.structs.replace(self._elements[-1], tag=None))
        self._landmark = Landmark(query)
        self._looks_for_label = False
        self._trials: list[float] = []

    def select(self, page: Page) -> list[Hit]:
        """The nodes in document order, each with its text."""
        # Several fields may be parts of the same nodes.
        if (hits := page.selections.get(self._key)) is None:
            is_trial = len(self._trials) < _TRIALS and self._landmark.search
            hits = page.selections[self._key] = self._tried(page) if is_trial else self._search(page)
        return hits

    def _tried(self, page: Page) -> list[Hit]:
        """Both ways give the same. The first pages take them in turn, and the rest take the faster."""
        trials, started = self._trials, perf_counter()
        hits = self._search(page)
        trials.append((perf_counter() - started) / (1 + len(page.source)))
        self._looks_for_label = len(trials) % 2 == 1
        if len(trials) >= _TRIALS:
            plain, by_label = (sorted(trials[way::2])[_TRIALS // 4] for way in (0, 1))
            self._looks_for_label = by_label < plain
        return hits

    def nodes(self, page: Page) -> Iterable[Node]:
        """The nodes at the last step, blank or not."""
        nodes: Iterable[Node]
        if page.format == "html":
            nodes, steps = self._candidates(page), self._unchecked
        else:
            nodes, steps = page.elements(self._elements[-1].tag), self._beyond_tag
        if len(steps) == 1 and steps[0].tag is None:
            for condition in steps[0].conditions:
                nodes = [node for node in nodes if condition.holds(node, page)]
        elif steps:
            nodes = filter(_Path(steps, page).ends_at, nodes)
        return _texts_in(list(nodes), self._query.steps[-1].conditions, page) if self._takes_text else nodes

    def _search(self, page: Page) -> list[Hit]:
        query = self._query
        found = []
        nodes = self.nodes(page)
        for node in reversed(list(nodes)) if query.only == "last" else nodes:
            if text := page.text(node, query.attribute):
                found.append(Hit(node, text, self._branch, query.attribute))
                if query.only:
                    break
        return found

    def _candidates(self, page: Page) -> list[Node]:
        """What lexbor finds in an HTML page, before the rest of the query is checked."""
        css = self._sieved(page) if self._columns else self._whole_css
        try:
            regions = self._landmark.regions(page) if self._looks_for_label else None
            return list(page.tree.css(css) if regions is None else (n for r in regions for n in r.css(css)))
        except import_module("selectolax.lexbor").SelectolaxError as error:
            raise SuchasError(
                f"The rule {self._query} is damaged. `suchas learn` writes a new one."
            ) from error

    def _sieved(self, page: Page) -> str:
        """The CSS, narrowed to the cells that may be in the right columns."""
        steps, grid = list(self._css), grid_of(page)
        for number, test in self._columns:
            steps[number] += grid.sieve(
                (test.number,) if isinstance(test, ColumnNumber) else grid.headed(test.header, test.row)
            )
        return "".join(steps).lstrip(" >")


def css_of(step: Step) -> str:
    selectors = "".join(condition.lexbor() or "" for condition in step.conditions)
    compound = css_name(step.tag or "") + selectors
    return (" > " if step.is_child else " ") + (compound or "*")


def _beyond_lexbor(steps: Sequence[Step]) -> tuple[Step, ...]:
    """What is left to check of a node that the steps' CSS selects.

    Steps that hang on the last by parent links alone name definite nodes, which CSS has checked. Further up
    it may have found another ancestor than the one that meets the remaining conditions.
    """
    left = [tuple(c for c in step.conditions if c.lexbor() is None) for step in steps]
    definite = max(number for number, step in enumerate(steps) if number == 0 or not step.is_child)
    reduced = [Step(None, conditions, step.is_child) for step, conditions in zip(steps, left, strict=True)]
    if any(left[:definite]):
        return (*steps[:definite], *reduced[definite:])
    return tuple(reduced[next((number for number, some in enumerate(left) if some), len(steps)) :])


def _texts_in(parents: Sequence[Node], conditions: Sequence[Condition], page: Page) -> list[Node]:
    texts = [text for parent in parents for text in own_texts(parent)]
    for condition in conditions:
        texts = [text for text in texts if condition.holds(text, page)]
    # One parent may lie inside another.
    return (
        sorted(texts, key=lambda text: page.address(text).order) if len(texts) > 1 < len(parents) else texts
    )


class _Path:
    """Checks steps from the last to the first. No ancestor is asked the same question twice."""

    def __init__(self, steps: Sequence[Step], page: Page) -> None:
        self._steps = steps
        self._page = page
        self._answers: list[dict[Hashable, bool]] = [{} for _ in steps]

    def ends_at(self, node: Node, number: int = -1) -> bool:
        """Whether the steps up to `number`, which counts back from -1, lead to the node."""
        step = self._steps[number]
        if step.tag is not None and step.tag != node.tag:
            return False
        for condition in step.conditions:
            if not condition.holds(node, self._page):
                return False
        return -number == len(self._steps) or self._leads_above(node, number - 1, step.is_child)

    def _leads_above(self, node: Node, number: int, to_parent: bool) -> bool:
        answers = self._answers[number]
        asked = []
        answer = False
        above = node.parent
        while above is not None and above.tag != DOCUMENT:
            if (identity := above.mem_id) in answers:
                answer = answers[identity]
                break
            asked.append(identity)
            if (answer := self.ends_at(above, number)) or to_parent:
                break
            above = above.parent
        for identity in asked:
            answers[identity] = answer
        return answer
