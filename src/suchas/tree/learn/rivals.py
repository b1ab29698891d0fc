"""Other queries that fit the examples as well, on other evidence. Where they disagree, a label helps most."""

from collections.abc import Iterator

from suchas.tree.learn.alternatives import Fit
from suchas.tree.learn.beam import Choice
from suchas.tree.learn.branches import Branch, branch_of
from suchas.tree.learn.clues import Clue
from suchas.tree.query import Query

_MOST_RIVALS = 6
_EVIDENCE = (("tag", "mark"), ("tag", "label", "content"), ("tag", "position"))
_MARGIN = 8.0
_FAIR_COST = 2.0


def rivals_of(fit: Fit) -> list[tuple[Query, ...]]:
    """Best first. Each differs from `fit` in the query for its commonest layout."""
    if not fit.branches:
        return []
    best = fit.branches[0]
    others = [
        *fit.others,
        *(branch_of(choice, best.clues, best.search) for choice in _choices(best)),
    ]
    mistakes = best.loss - best.choice.price
    fitting = [other for other in others if other.loss - other.choice.price <= mistakes + 1e-9]
    queries = dict.fromkeys(other.query for other in sorted(fitting, key=lambda other: other.loss))
    return [(query, *fit.queries[1:]) for query in queries if query != best.query][:_MOST_RIVALS]


def _choices(best: Branch) -> Iterator[Choice]:
    chosen, start = best.choice, best.search.start
    for evidence in _EVIDENCE:
        unused = [clue for clue in best.clues.all if clue.evidence in evidence and not _is_used(clue, chosen)]
        yield best.search.best(unused, best.loss + _MARGIN, width=2)
    for dropped in chosen.clues:
        looser = start
        for clue in chosen.clues:
            looser = looser if clue is dropped else looser.plus(clue)
        yield looser._replace(only=chosen.only)
    stricter = chosen
    for clue in best.clues.all:
        if clue.cost < _FAIR_COST and not chosen.nodes & ~clue.nodes:
            stricter = stricter.plus(clue)
    yield stricter._replace(only=chosen.only)


def _is_used(clue: Clue, choice: Choice) -> bool:
    return clue.evidence != "tag" and any(clue.tests == used.tests for used in choice.clues)
