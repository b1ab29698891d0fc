"""Keeping the rule and the suggestions in step with the labels, on a thread of their own."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Literal

from suchas import Example, Extractor, SuchasError
from suchas.doubts.survey import Suggestion, Survey
from suchas.examples.resolution import training_set
from suchas.learner import learn_from
from suchas.studio.collection import Collection
from suchas.training import ResolvedExample
from suchas.tree.page import keep_large_pages

# A large collection is sampled afresh after each change, so that suggestions never keep the user waiting.
_SURVEY_SECONDS = 0.4
_LARGEST_SAMPLE = 1000
_SUGGESTIONS = 5
_KEPT_PAGES = 4
_FIRST_EXAMPLES = {"text": "a 1 b", "html": "<p>a 1 b</p>", "xml": "<p>a 1 b</p>"}


@dataclass(frozen=True)
class Findings:
    """What is known so far of `examples`. `revision` counts all changes, and `learned` those of the rule."""

    examples: Sequence[Example] = field(default_factory=list)
    activity: Literal["learning", "suggesting", "idle"] = "idle"
    extractor: Extractor | None = None
    problem: str | None = None
    suggestions: Sequence[Suggestion] = ()
    revision: int = 0
    learned: int = 0


class Relearner:
    """Learns from the latest examples only: changes made while it works are taken together."""

    def __init__(self, collection: Collection) -> None:
        self.findings = Findings()
        self._collection = collection
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def follow(self, examples: Sequence[Example]) -> Findings:
        """Have these examples learned from, unless they are the very ones that it has."""
        with self._changed:
            if examples is not self.findings.examples:
                revision = self.findings.revision + 1
                self.findings = replace(
                    self.findings, examples=examples, activity="learning", revision=revision
                )
                self._changed.notify_all()
            return self.findings

    def current_extractor(self) -> Extractor:
        """The rule for the labels as they are now, once it is learned."""
        with self._changed:
            self._changed.wait_for(lambda: self.findings.activity != "learning")
            if self.findings.extractor is None:
                raise SuchasError(self.findings.problem or "There is no rule yet. Label a value first.")
            return self.findings.extractor

    def _work(self) -> None:
        keep_large_pages(_KEPT_PAGES)
        # Loading the learner takes longer than learning, so do it while the user reads the first screen.
        format = self._collection.format
        with suppress(Exception):
            _learned([Example(_FIRST_EXAMPLES[format], {"field": "1"}, format=format)])
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.findings.activity == "learning")
                examples = self.findings.examples
            learned = self.findings.learned + 1
            try:
                extractor, resolved = _learned(examples)
                self._publish(examples, "suggesting", extractor=extractor, problem=None, learned=learned)
                self._publish(examples, "idle", suggestions=self._suggestions(examples, resolved, extractor))
            except Exception as error:
                # The thread has to outlive any fault, or the page would wait for ever.
                problem = _problem_of(error)
                self._publish(
                    examples, "idle", extractor=None, problem=problem, learned=learned + 1, suggestions=()
                )

    def _publish(self, examples: Sequence[Example], activity: str, **news: object) -> None:
        """News from older examples is better than none, but leaves the work on the latest to be done."""
        with self._changed:
            if examples is self.findings.examples:
                news["activity"] = activity
            self.findings = replace(self.findings, revision=self.findings.revision + 1, **news)  # type: ignore[arg-type]
            self._changed.notify_all()

    def _suggestions(
        self,
        examples: Sequence[Example],
        resolved: Sequence[ResolvedExample[Any]],
        extractor: Extractor | None,
    ) -> Sequence[Suggestion]:
        if extractor is None:
            return ()
        if examples is not self.findings.examples:
            return self.findings.suggestions
        due = time.monotonic() + _SURVEY_SECONDS
        survey = Survey(extractor, resolved, _SUGGESTIONS)
        numbers = range(len(self._collection))
        for number in Random(self.findings.learned).sample(numbers, min(len(numbers), _LARGEST_SAMPLE)):
            # The list of documents says why one cannot be read.
            with suppress(SuchasError):
                survey.add(number, self._collection[number], self._collection.name_of(number))
            if time.monotonic() > due or examples is not self.findings.examples:
                break
        return survey.best()


def _learned(examples: Sequence[Example]) -> tuple[Extractor | None, Sequence[ResolvedExample[Any]]]:
    if not examples:
        return None, ()
    training = training_set(examples)
    return learn_from(training, progress=False), training.examples


def _problem_of(error: Exception) -> str:
    if isinstance(error, SuchasError):
        return str(error)
    logging.getLogger("suchas").error("Learning failed.", exc_info=error)
    return f"Learning failed with {error!r}. Your labels are saved."
