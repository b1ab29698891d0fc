"""A learned automaton as it is saved, applied and explained."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated

import msgspec

from suchas.renderings import ExplainedBranch, Piece
from suchas.tree.automaton.acceptor import Automaton, accepted_marks
from suchas.tree.automaton.ranked_tree import CDATA, CONTEXT, LEFT, MARK, encoded, name_of
from suchas.tree.automaton.terms import MOST_LEVELS, Term, labels_in, parsed, spelt
from suchas.tree.page import Hit, Page

Levels = Annotated[int, msgspec.Meta(ge=2, le=MOST_LEVELS)]
WildDepth = Annotated[int, msgspec.Meta(ge=1, lt=MOST_LEVELS)]

_EXPLAINED_FORKS = 5


class AutomatonRule(
    msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True, tag="automaton", tag_field="kind"
):
    """Takes each text that, renamed `x`, leaves the page with only known roots, forks and subtrees.

    With `l`, the automaton is g-testable: some forks have wildcards from that depth down.
    """

    k: Levels
    l: WildDepth | None  # noqa: E741
    context: str | None
    roots: tuple[str, ...]
    forks: tuple[str, ...]
    subtrees: tuple[str, ...]

    @cached_property
    def automaton(self) -> Automaton:
        views = map(parsed, self.forks + self.subtrees)
        return Automaton.testing(self.k, map(parsed, self.roots), views, self.l)

    def hits(self, page: Page) -> list[Hit]:
        seen = encoded(page)
        marks = accepted_marks(self.automaton, self.k, seen.with_context(self.context), list(seen.texts))
        return [Hit(seen.nodes[mark], seen.texts[mark]) for mark in marks]

    def explained(self) -> list[ExplainedBranch]:
        pieces = [Piece(f"k={self.k}", f"the page is checked in forks of {self.k} levels")]
        if self.l is not None:
            meaning = f"away from the value and the context, labels from depth {self.l} down may be anything"
            pieces.append(Piece(f"l={self.l}", meaning))
        if self.context is not None:
            pieces.append(Piece(CONTEXT, f"the text {self.context!r}; all other texts are alike"))
        places = self._places()
        pieces += [Piece(spelt(fork), words) for words, fork in list(places.items())[:_EXPLAINED_FORKS]]
        if len(places) > _EXPLAINED_FORKS:
            pieces.append(Piece("…", f"or in one of {len(places) - _EXPLAINED_FORKS} more places"))
        meaning = "the rest of the page is built of these alone; one unknown fork, and nothing is taken"
        pieces.append(Piece(f"{len(self.forks)} forks, {len(self.subtrees)} subtrees", meaning))
        return [ExplainedBranch(str(self), tuple(pieces))]

    def _places(self) -> dict[str, Term]:
        """The places of the value, in words, each with a view that looks down on it from furthest above."""
        paths = [path for view in self.automaton.transitions if (path := _path_to_mark(view))]
        longest = max(map(len, paths), default=0)
        return {_in_words(path): path[-1] for path in paths if len(path) == longest}

    def __str__(self) -> str:
        name = f"k-testable, k={self.k}" if self.l is None else f"g-testable, k={self.k}, l={self.l}"
        context = "" if self.context is None else f", context {self.context!r}"
        return f"{name}{context}, {len(self.automaton.transitions)} transitions"


def _path_to_mark(term: Term) -> list[Term]:
    """The subterms from the mark up to the term itself. Empty if it holds no mark."""
    if name_of(term[0]) == MARK:
        return [term]
    return next(([*path, term] for path in map(_path_to_mark, term[1:]) if path), [])


def _in_words(path: list[Term]) -> str:
    steps = []
    for below, above in pairwise(path):
        name = name_of(above[0])
        is_first_child = above[0].endswith(LEFT) or (len(above[1:]) == 2 and above[1] == below)
        thing = {CDATA: "a text", CONTEXT: "the context"}.get(name, f"<{name.strip('<>')}>")
        steps.append(f"{'comes first in' if is_first_child else 'follows'} {thing}")
    is_near = CONTEXT in map(name_of, labels_in(path[-1]))
    return f"the value {', which '.join(steps)}{', close to the context' if is_near else ''}"
