"""The two inference algorithms, of slides 17 and 19. Both learn from positive examples only."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from suchas.tree.automaton.acceptor import Automaton, Views
from suchas.tree.automaton.ranked_tree import CONTEXT, MARK, RankedTree, name_of
from suchas.tree.automaton.terms import Term, gen, height, labels_in


class Fragments(NamedTuple):
    """The (k-1)-roots, k-forks and (k-1)-subtrees of some trees.

    `important` are those of the forks that hold the mark or the context.
    """

    roots: frozenset[Term] = frozenset()
    forks: frozenset[Term] = frozenset()
    subtrees: frozenset[Term] = frozenset()
    important: frozenset[Term] = frozenset()

    @classmethod
    def of(cls, roots: Iterable[Term], views: Iterable[Term], k: int) -> Fragments:
        views = frozenset(views)
        forks = frozenset(view for view in views if height(view) == k)
        return cls(frozenset(roots), forks, views - forks, frozenset(filter(_is_important, forks)))

    def __or__(self, other: Fragments) -> Fragments:
        return Fragments(*map(frozenset.union, self, other))

    def generalised(self, depth: int | None) -> Fragments:
        """A fork gets wildcards from `depth` down, unless it would then cover an important one."""
        if depth is None:
            return self
        covering = {gen(fork, depth) for fork in self.important}
        others = (fork if gen(fork, depth) in covering else gen(fork, depth) for fork in self.forks)
        return self._replace(forks=frozenset(others))

    def automaton(self, k: int, depth: int | None) -> Automaton:
        """The k-testable automaton or, with a `depth`, the g-testable one."""
        return Automaton.testing(k, self.roots, self.generalised(depth).forks | self.subtrees, depth)


def fragments_of(tree: RankedTree, marks: Sequence[int], k: int) -> Fragments:
    """The fragments of one copy of the tree for each mark, without making the copies."""
    if not marks:
        return Fragments()
    views = Views(tree, k)
    unmarked = dict(views.unmarked())
    copies = [dict(views.marked(mark)) for mark in marks]
    changes = Counter(node for changed in copies for node in changed)
    kept = {view for node, view in unmarked.items() if changes[node] < len(copies)}
    return Fragments.of(map(views.root_state, copies), kept.union(*map(dict.values, copies)), k)


def _is_important(fork: Term) -> bool:
    return any(name_of(label) in (MARK, CONTEXT) for label in labels_in(fork))
