"""Other queries that fit the examples as well, on other evidence. Where they disagree, a label helps most."""

from collections.abc import Iterator
from functools import reduce

from suchas.tree.learn.alternatives import Fit
from suchas.tree.learn.beam import Choice
from suchas.tree.learn.branches import Branch
from suchas.tree.query import Query

_MOST_RIVALS = 8
_MARGIN = 5.0


def rivals_of(fit: Fit) -> dict[tuple[Query, ...], float]:
    """With their losses, least first. Each differs from `fit` in the query for its commonest layout."""
    if not fit.branches:
        return {}
    best = fit.branches[0]
    found = [(one.loss, one.choice, one) for one in fit.others if _fits(one.choice.nodes, one, best)]
    found += [(best.search.loss(choice), choice, best) for choice in neighbours(best, best.loss + _MARGIN)]
    rivals: dict[tuple[Query, ...], float] = {}
    own = best.clues.query(best.choice.clues, best.choice.only)
    for loss, choice, branch in sorted(found, key=lambda rival: rival[0]):
        if len(rivals) < _MOST_RIVALS and loss < best.loss + _MARGIN:
            query = branch.clues.query(choice.clues, choice.only)
            if query != own:
                rivals.setdefault((query, *fit.queries[1:]), loss)
    return rivals


def _fits(nodes: int, branch: Branch, best: Branch) -> bool:
    """Whether the branch does as well on the labels with these nodes as the best does with its own."""
    goal, own, chosen = branch.search.goal, best.search.goal, best.choice.nodes
    return goal.hits(nodes) >= own.hits(chosen) and goal.cost_of_mistakes(nodes) <= own.cost_of_mistakes(
        chosen
    )


def neighbours(branch: Branch, bound: float) -> Iterator[Choice]:
    """The choices that fit with one clue alone, or with one fewer, or with another in its place."""
    chosen, search = branch.choice, branch.search
    fewer = [[clue for clue in chosen.clues if clue is not dropped] for dropped in chosen.clues]
    tested = {clue.tests for clue in chosen.clues}
    sparing = [c for c in branch.clues.all if search.goal.hits(c.nodes) >= search.goal.hits(chosen.nodes)]
    for kept in [*fewer, *[[]] * (len(fewer) != 1)]:
        base = reduce(Choice.plus, kept, search.start)
        others = (clue for clue in sparing if base.cost + clue.cost < bound and clue.tests not in tested)
        for choice in (base, *map(base.plus, others)):
            yield from (one for one in search.endings(choice, bound) if _fits(one.nodes, branch, branch))
