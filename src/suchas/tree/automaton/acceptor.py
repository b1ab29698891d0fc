"""Bottom-up tree automata, and how to run a k-testable one for every possible mark at once.

In a k-testable automaton a node's state is its (k-1)-root, and the transition that it needs is its k-root,
here called its view. Marking a node changes the views of k nodes only, so all marks together take O(kn).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from suchas.tree.automaton.ranked_tree import MARK, NO_PARENT, RankedTree
from suchas.tree.automaton.terms import Term, filled, gen, root


class Automaton(NamedTuple):
    """`transitions` lead from `label(state, ...)` to a state. Some have wildcards from `wild_depth` down."""

    transitions: Mapping[Term, Term]
    finals: Set[Term]
    wild_depth: int | None = None

    @classmethod
    def testing(
        cls, k: int, roots: Iterable[Term], views: Iterable[Term], wild_depth: int | None = None
    ) -> Automaton:
        """The automaton of the trees with one of these (k-1)-roots, and only these forks and subtrees."""
        return cls({view: root(view, k - 1) for view in views}, frozenset(roots), wild_depth)

    def step(self, view: Term) -> Term | None:
        state = self.transitions.get(view)
        if state is None and self.wild_depth is not None:
            pattern = self.transitions.get(gen(view, self.wild_depth))
            return pattern and filled(pattern, view)
        return state

    def accepts(self, tree: RankedTree) -> bool:
        """The plain run, which defines what `accepted_marks` must answer."""
        states: dict[int, Term] = {}
        for node in reversed(range(len(tree.labels))):
            state = self.step((tree.labels[node], *[states[child] for child in tree.children[node]]))
            if state is None:
                return False
            states[node] = state
        return states[0] in self.finals


class Views:
    """A tree, seen k levels at a time. A view is a k-fork or, where it is lower, a whole (k-1)-subtree."""

    def __init__(self, tree: RankedTree, k: int) -> None:
        self._tree = tree
        self._k = k
        self._states: list[Term] = [()] * len(tree.labels)

    def unmarked(self) -> Iterator[tuple[int, Term]]:
        """Each node and its view, bottom-up. Run this to its end before asking for `marked`."""
        (labels, children, _), states, levels = self._tree, self._states, self._k - 1
        for node in reversed(range(len(labels))):
            view = (labels[node], *[states[child] for child in children[node]])
            states[node] = root(view, levels)
            yield node, view

    def marked(self, text: int) -> Iterator[tuple[int, Term]]:
        """The nodes whose views change when `text` is marked, and their new views, bottom-up."""
        labels, children, parents = self._tree
        node, label = text, self._tree.text_label(text, MARK)
        changed: dict[int, Term] = {}
        for _ in range(self._k):
            view = (label, *[changed.get(child) or self._states[child] for child in children[node]])
            yield node, view
            changed[node] = root(view, self._k - 1)
            node = parents[node]
            if node == NO_PARENT:
                return
            label = labels[node]

    def root_state(self, changed: Mapping[int, Term]) -> Term:
        """The tree's (k-1)-root, given what `marked` changed."""
        return root(changed[0], self._k - 1) if 0 in changed else self._states[0]


def accepted_marks(automaton: Automaton, k: int, tree: RankedTree, texts: Sequence[int]) -> list[int]:
    """Those of the `texts` for which the k-testable automaton accepts the tree with that text marked."""
    views = Views(tree, k)
    allowed = _Allowed(automaton)
    refused = set()
    for node, view in views.unmarked():
        if not allowed[view]:
            refused.add(node)
            if len(refused) > k:
                return []

    def is_accepted(text: int) -> bool:
        changed = {}
        for node, view in views.marked(text):
            if not allowed[view]:
                return False
            changed[node] = view
        return refused <= changed.keys() and views.root_state(changed) in automaton.finals

    return list(filter(is_accepted, texts))


class _Allowed(dict[Term, bool]):
    """Whether a view has a transition. A page repeats few views many times."""

    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton

    def __missing__(self, view: Term) -> bool:
        self[view] = is_allowed = self._automaton.step(view) is not None
        return is_allowed
