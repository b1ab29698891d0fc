"""Learning an automaton for each field, with k and l as given or by cross-validation."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import msgspec

from suchas.comparison import Score
from suchas.errors import SuchasError
from suchas.papers.tree_automata.context import distinguishing_context
from suchas.papers.tree_automata.inference import Fragments, fragments_of
from suchas.papers.tree_automata.marked_pages import MarkedPage, marked_pages
from suchas.records.learner import in_one_region
from suchas.run import Run
from suchas.training import Learned, Solution, TrainingSet
from suchas.tree.automaton.acceptor import accepted_marks
from suchas.tree.automaton.rule import AutomatonRule, Levels, WildDepth
from suchas.tree.automaton.terms import spelt
from suchas.tree.page import Page

_LARGEST_TRIED_K = 6
_FOLDS = 5
_RIVALS = 2
# Where every setting rejects the held-out pages, one that takes all texts must not win by a hair.
_NOISE = 0.05


class Parameters(msgspec.Struct, frozen=True):
    """Forks have `k` levels, and g-testable keeps the top `l` of them. None leaves it to cross-validation."""

    k: Levels | None = None
    l: WildDepth | None = None  # noqa: E741


class _Setting(NamedTuple):
    k: int
    depth: int | None


def learn_k_testable(training: TrainingSet[Page], run: Run, parameters: Parameters) -> Solution:
    if parameters.l is not None:
        raise SuchasError("k-testable has no wildcards, so leave out l, or use g-testable.")
    return _learn(training, run, [_Setting(k, None) for k in _values_of_k(parameters)])


def learn_g_testable(training: TrainingSet[Page], run: Run, parameters: Parameters) -> Solution:
    settings = [
        _Setting(k, depth)
        for k in _values_of_k(parameters)
        for depth in range(1, k)
        if parameters.l in (None, depth)
    ]
    if not settings:
        raise SuchasError(
            f"l={parameters.l} leaves no wildcard in a fork of k={parameters.k} levels. Lower l."
        )
    return _learn(training, run, settings)


def _values_of_k(parameters: Parameters) -> Sequence[int]:
    if parameters.k is not None:
        return [parameters.k]
    return range(2, max(_LARGEST_TRIED_K, (parameters.l or 0) + 1) + 1)


def _learn(training: TrainingSet[Page], run: Run, settings: Sequence[_Setting]) -> Solution:
    learned: dict[str, Learned[AutomatonRule]] = {}
    for field, labelled in training.labels.items():
        run.on_progress(field, len(learned), len(training.labels))
        pages, doubts = marked_pages(labelled)
        inference = _Inference(pages)
        best, *rivals = map(inference.rule, inference.ranked(settings, run)[: 1 + _RIVALS])
        learned[field] = Learned(best, tuple(rivals), tuple(doubts))
    return in_one_region(training, learned)


class _Inference:
    """One field's pages. Each is taken apart once for each k, whatever the folds."""

    def __init__(self, pages: Sequence[MarkedPage]) -> None:
        self._pages = pages
        self._context = distinguishing_context([(page.encoded, page.marks) for page in pages])
        self._trees = [page.encoded.with_context(self._context) for page in pages]
        self._fragments: dict[int, list[Fragments]] = {}

    def ranked(self, settings: Sequence[_Setting], run: Run) -> list[_Setting]:
        """The settings that do best on held-out pages, by their fit to the examples and then simplest first.

        A single page can't be held out, so there the fit decides alone.
        """
        if len(settings) == 1:
            return list(settings)
        held_out = {}
        for setting in settings:
            held_out[setting] = self._cross_validated(setting).f1
            if run.should_stop():
                break
        fits = {}
        everything = range(len(self._pages))
        close = [setting for setting, f1 in held_out.items() if f1 >= max(held_out.values()) - _NOISE]
        for setting in sorted(close, key=lambda setting: -held_out[setting]):
            fits[setting] = self._score(setting, everything, everything).f1
            if fits[setting] == 1 or run.should_stop():
                break
        return sorted(fits, key=lambda setting: -fits[setting])

    def rule(self, setting: _Setting) -> AutomatonRule:
        found = self._fragments_of(range(len(self._pages)), setting.k).generalised(setting.depth)
        # The forks that say where the value is come first, for whoever opens the file.
        forks = [*sorted(map(spelt, found.important)), *sorted(map(spelt, found.forks - found.important))]
        return AutomatonRule(
            *setting,
            context=self._context,
            roots=tuple(sorted(map(spelt, found.roots))),
            forks=tuple(forks),
            subtrees=tuple(sorted(map(spelt, found.subtrees))),
        )

    def _cross_validated(self, setting: _Setting) -> Score:
        everything = range(len(self._pages))
        folds = [everything[first::_FOLDS] for first in everything[:_FOLDS]]
        return sum(
            (self._score(setting, [n for n in everything if n not in fold], fold) for fold in folds), Score()
        )

    def _score(self, setting: _Setting, train: Sequence[int], test: Sequence[int]) -> Score:
        automaton = self._fragments_of(train, setting.k).automaton(*setting)
        total = Score()
        for number in test:
            page = self._pages[number]
            total += page.score(
                accepted_marks(automaton, setting.k, self._trees[number], list(page.encoded.texts))
            )
        return total

    def _fragments_of(self, numbers: Sequence[int], k: int) -> Fragments:
        if k not in self._fragments:
            pairs = zip(self._trees, self._pages, strict=True)
            self._fragments[k] = [fragments_of(tree, page.marks, k) for tree, page in pairs]
        return reduce(or_, (self._fragments[k][number] for number in numbers), Fragments())
