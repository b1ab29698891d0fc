"""Keeping the rule, its results and its questions in step with the labels, on a thread of their own."""

import logging
import math
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from suchas import Extractor, SuchasError
from suchas.studio.census import Census
from suchas.studio.collection import Collection
from suchas.studio.labelling import Labelling
from suchas.studio.lessons import Lesson, Lessons
from suchas.studio.overview import Summary, summary_of
from suchas.studio.questions import Question, questions_of
from suchas.tree.page import keep_large_pages

_KEPT_PAGES = 4
_PROGRESS_SECONDS = 0.5
_FIRST_COUNT_SECONDS = 1


class _OutdatedError(Exception):
    """Newer labels are waiting, so the doubts about these are of no use."""


@dataclass(frozen=True)
class Findings:
    """What is known so far for a `lesson`. `revision` counts all changes, and `rule` those of the rule."""

    lesson: Lesson
    activity: Literal["learning", "counting", "idle"] = "learning"
    extractor: Extractor | None = None
    problem: str | None = None
    census: Census | None = None
    summaries: Mapping[str, Summary] = field(default_factory=dict)
    is_unchanged: bool = False
    """Whether the last lesson left the rule as it was."""
    questions: Sequence[Question] = ()
    remarks: Mapping[str, Sequence[str]] = field(default_factory=dict)
    revision: int = 0
    rule: int = 0


class Relearner:
    """Learns from the latest labels only: changes made while it works are taken together."""

    def __init__(self, collection: Collection, labelling: Labelling, rule_path: Path) -> None:
        self.findings = Findings(Lesson(labelling))
        self._collection = collection
        self._lessons = Lessons(collection, labelling, rule_path)
        self._changed = threading.Condition()
        self.is_page_open = threading.Event()
        self._summarised: Census | None = None
        threading.Thread(target=self._work, daemon=True).start()

    def follow(self, labelling: Labelling, starts: Mapping[str, str | None] | None = None) -> Findings:
        """Have these labels learned from, unless they are the very ones that it has. See `Lesson.starts`."""
        with self._changed:
            old = self.findings
            if labelling is not old.lesson.labelling or starts:
                self.is_page_open.set()
                waiting = old.lesson.starts if old.activity == "learning" else {}
                lesson = Lesson(labelling, {**waiting, **(starts or {})}, old.lesson.number + 1)
                self._publish(lesson=lesson, activity="learning")
            return self.findings

    def news(self, since: int, seconds: float) -> Findings:
        """Waits a little for a later revision, if one is on its way."""
        with self._changed:
            self._changed.wait_for(lambda: self.findings.revision != since or self._is_idle(), seconds)
            return self.findings

    def settled(self) -> Census:
        """The results for the labels as they are now, once they are all there."""
        with self._changed:
            self._changed.wait_for(self._is_idle)
            if self.findings.census is None:
                raise SuchasError(self.findings.problem or "There is no rule yet. Label a value first.")
            return self.findings.census

    def _is_idle(self) -> bool:
        return self.findings.activity == "idle"

    def _work(self) -> None:
        keep_large_pages(_KEPT_PAGES)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.findings.activity == "learning")
                lesson = self.findings.lesson
            try:
                with suppress(_OutdatedError):
                    self._study(lesson)
            except Exception as error:
                # The thread has to outlive any fault, or the page would wait for ever.
                self._drop_rule(lesson, _problem_of(error))

    def _study(self, lesson: Lesson) -> None:
        if not lesson.labelling.entries:
            self._drop_rule(lesson, None)
            # Loading the learner takes longer than learning, so do it while the user reads the first screen.
            self.is_page_open.wait()
            with suppress(Exception):
                self._lessons.warm_up()
            return
        extractor, remarks = self._lessons.learn(lesson, partial(self._show_rule, lesson))
        self._report(lesson, "counting", questions=questions_of(extractor, self._collection), remarks=remarks)
        self._count(lesson)
        self._report(lesson, "idle")

    def _show_rule(self, lesson: Lesson, extractor: Extractor) -> None:
        """Looking for doubts takes longer than learning, so the rule is shown and counted first."""
        old = self.findings
        census = old.census
        is_unchanged = census is not None and _is_same_rule(census.extractor, extractor)
        if census is None or not is_unchanged:
            census = Census(self._collection, extractor, census)
        news = {"extractor": extractor, "census": census, "rule": old.rule + (not is_unchanged)}
        self._report(lesson, "counting", problem=None, is_unchanged=is_unchanged, **news)
        self._count(lesson, _FIRST_COUNT_SECONDS)
        if lesson is not self.findings.lesson:
            raise _OutdatedError

    def _count(self, lesson: Lesson, seconds: float = math.inf) -> None:
        census, began = self.findings.census, time.monotonic()
        reported = began
        while census and census is not self._summarised and lesson is self.findings.lesson:
            if census.is_whole:
                summaries = {name: summary_of(census, name) for name in census.fields}
                self._summarised = census
                self._report(lesson, "counting", summaries=summaries, is_unchanged=False)
                return
            census.advance()
            if (now := time.monotonic()) > min(began + seconds, reported + _PROGRESS_SECONDS):
                self._report(lesson, "counting")
                reported = now
            if now > began + seconds:
                return

    def _drop_rule(self, lesson: Lesson, problem: str | None) -> None:
        nothing: dict[str, Any] = {"extractor": None, "census": None, "summaries": {}, "questions": ()}
        self._report(lesson, "idle", problem=problem, rule=self.findings.rule + 1, **nothing)

    def _report(self, lesson: Lesson, activity: str, **news: Any) -> None:
        """News from older labels is better than none, but leaves the work on the latest to be done."""
        with self._changed:
            self._publish(activity=activity if lesson is self.findings.lesson else "learning", **news)

    def _publish(self, **news: Any) -> None:
        self.findings = replace(self.findings, revision=self.findings.revision + 1, **news)
        self._changed.notify_all()


def _is_same_rule(one: Extractor, other: Extractor) -> bool:
    first, second = ((each.saved.rule, each.saved.types, each.fields) for each in (one, other))
    return first == second


def _problem_of(error: Exception) -> str:
    if isinstance(error, SuchasError):
        return str(error)
    logging.getLogger("suchas").error("Learning failed.", exc_info=error)
    return f"Learning failed with {error!r}. Your labels are saved."
