"""Learning from the labels again and again, each time from an earlier rule."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from suchas import Example, Extractor, SuchasError, load
from suchas.doubts.first_rows import learned_as_meant
from suchas.examples.resolution import training_set
from suchas.examples.unlabelled import sample_of
from suchas.learner import learn_from
from suchas.records.rule import NestedRule
from suchas.start import Start
from suchas.studio.collection import Collection
from suchas.studio.labelling import Labelling
from suchas.training import Unlabelled

_RULES_KEPT = 200
_MENDED = "Your regex did not fit the labels, so it was changed. Take back any label that is wrong."


@dataclass(frozen=True)
class Lesson:
    labelling: Labelling
    starts: Mapping[str, str | None] = field(default_factory=dict)
    """A regex that the user has typed for a field, or None to have the field learned afresh."""
    number: int = 0


class _Outcome(NamedTuple):
    """A rule, and what had been said of each field that may start from it."""

    extractor: Extractor
    said: dict[str, frozenset[object]]


class Lessons:
    """The last rule is kept at `rule_path`, where the next run and `suchas extract` find it."""

    def __init__(self, collection: Collection, labelling: Labelling, rule_path: Path) -> None:
        self._collection = collection
        self._rule_path = rule_path
        self._outcomes: deque[_Outcome] = deque(maxlen=_RULES_KEPT)
        self._written: dict[str, str] = {}
        with suppress(SuchasError):
            if (last := load(rule_path)).format == collection.format:
                self._remember(last, labelling)

    def warm_up(self) -> None:
        document = {"text": "a 1 b", "json": '{"a": 1}'}.get(self._collection.format, "<p>a 1 b</p>")
        example = Example(document, {"field": "1"}, format=self._collection.format)
        learn_from(replace(training_set([example]), documents=self._sample[:1]), progress=False)

    def learn(
        self, lesson: Lesson, on_rule: Callable[[Extractor], None]
    ) -> tuple[Extractor, dict[str, list[str]]]:
        """The rule with its doubts, and remarks by field. `on_rule` is given the rule before its doubts."""
        labelling = lesson.labelling
        for outcome in self._outcomes if lesson.starts else ():
            # A name that is gone may be the field's earlier one.
            for name in (*lesson.starts, *outcome.said.keys() - labelling.fields.keys()):
                outcome.said.pop(name, None)
        written = {**self._written, **lesson.starts}
        self._written = {name: regex for name, regex in written.items() if regex and name in labelling.fields}

        def keep(extractor: Extractor) -> None:
            extractor.save(self._rule_path)
            self._remember(extractor, labelling)
            on_rule(extractor)

        training = replace(training_set(labelling.examples()), documents=self._sample)
        learn = partial(learn_from, start=self._start(labelling), on_rule=keep, progress=False)
        extractor, _ = learned_as_meant(training, learn)
        mended = (name for name, regex in self._written.items() if str(extractor.rules.get(name)) != regex)
        return extractor, {name: [_MENDED] for name in mended}

    def _remember(self, extractor: Extractor, labelling: Labelling) -> None:
        said = {name: labelling.said_of(name) for name in extractor.fields if name in labelling.fields}
        self._outcomes.appendleft(_Outcome(extractor, said))

    def _start(self, labelling: Labelling) -> Start | None:
        origins = {name: origin for name in labelling.fields if (origin := self._origin(name, labelling))}
        written = {name: regex for name, regex in self._written.items() if name not in origins}
        for extractor, _ in list(origins.values())[:1]:
            whole = {name: (extractor, name) for name in extractor.fields}
            is_in_order = extractor.fields == list(labelling.fields)[: len(whole)]
            if is_in_order and whole == origins and not written:
                return extractor
            if is_in_order and whole == origins | {name: (extractor, name) for name in written}:
                return [extractor, written]
        rules = {name: extractor.rules[old] for name, (extractor, old) in origins.items()}
        # A field of a row has no rule that stands alone.
        return {name: rule for name, rule in rules.items() if not isinstance(rule, NestedRule)} | written

    def _origin(self, name: str, labelling: Labelling) -> tuple[Extractor, str] | None:
        """The last rule that no label has shaped which is now taken back, and the field's name in it."""
        said = labelling.said_of(name)
        for extractor, by_field in self._outcomes:
            for old, then in by_field.items():
                if (old == name or old not in labelling.fields) and then <= said:
                    return extractor, old
        return None

    @cached_property
    def _sample(self) -> list[Unlabelled]:
        readable = (
            named for named in self._collection.numbered if not isinstance(named.document, SuchasError)
        )
        return sample_of([Unlabelled(*named) for named in readable])  # type: ignore[arg-type]
