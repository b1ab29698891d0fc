"""The default method for pages: a field is learned from the markup, or else from the data in the scripts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from suchas.labels import Labelled, Value
from suchas.records.learner import in_one_region
from suchas.records.rule import RecordRule
from suchas.run import Run
from suchas.training import ResolvedExample, Solution, TrainingSet
from suchas.tree.index import index_of
from suchas.tree.json.page import JsonPage
from suchas.tree.json.scripts import script_page
from suchas.tree.learn import learner
from suchas.tree.learn.json.learner import learn_paths
from suchas.tree.page import Page
from suchas.tree.rule import RegionRule

_VALUES_LOOKED_AT = 50


def learn(training: TrainingSet[Page], run: Run) -> Solution:
    fields = _fields_in_scripts(training.labels) if training.format == "html" else set()
    if not fields:
        return learner.learn(training, run)
    of_data = _with_fields(training, fields, are_pinned=False)
    pages = [script_page(example.index.document) for example in of_data.examples]
    data = learn_paths(of_data, pages, run, in_script=True)
    learned = dict(data.fields)
    if others := [field for field in training.labels if field not in fields]:
        markup = _with_fields(training, others, are_pinned=True)
        learned |= learner.learn(replace(markup, by_field=True), run).fields
    learned = {field: learned[field] for field in training.labels}
    if data.rule.is_flat or not all(_is_single(training.labels[field]) for field in others):
        return in_one_region(training, learned)
    rule = _in_page(data.rule)
    top = RecordRule(children=(rule,)) if rule.region and others else rule
    return Solution(structs.replace(top, fields=top.fields | {f: learned[f].rule for f in others}), learned)


def _in_page(rule: RecordRule[Any, Any]) -> RecordRule[Any, Any]:
    region = rule.region and RegionRule((), data=rule.region)
    return structs.replace(rule, region=region, children=tuple(map(_in_page, rule.children)))


def _fields_in_scripts(labels: Mapping[str, Sequence[Labelled[Page]]]) -> set[str]:
    """Those with a value that the page does not show, and with them the other columns of their rows."""
    unshown = {field for field, by_page in labels.items() if _needs_scripts(by_page) and _in_data(by_page)}
    if all(_is_single(labels[field]) for field in unshown):
        return unshown
    return unshown | {field for field, each in labels.items() if not _is_single(each) and _in_data(each)}


def _is_single(labels: Sequence[Labelled[Page]] | None) -> bool:
    return all(len(labelled.wanted) <= 1 and not labelled.partial for labelled in labels or ())


def _sample(labels: Sequence[Labelled[Page]]) -> list[tuple[Page, Value]]:
    values = [(labelled.document, value) for labelled in labels for value in labelled.wanted]
    return values[:: 1 + len(values) // _VALUES_LOOKED_AT]


def _needs_scripts(labels: Sequence[Labelled[Page]]) -> bool:
    indexes = ((index_of(page), value) for page, value in _sample(labels))
    return any(not (index.whole(value) or index.parts(value, in_list=True)) for index, value in indexes)


def _in_data(labels: Sequence[Labelled[Page]]) -> bool:
    pages: list[tuple[JsonPage, str]] = [(script_page(page), value.text) for page, value in _sample(labels)]
    return all(text in page.keys or index_of(page).places(Value(text)) for page, text in pages)


def _with_fields(training: TrainingSet[Page], fields: Collection[str], are_pinned: bool) -> TrainingSet[Page]:
    """A pin names a script, which says nothing of the place within its data."""

    def kept(value: Value) -> Value:
        return value if are_pinned else Value(value.text)

    def narrowed(example: ResolvedExample[Page]) -> ResolvedExample[Page]:
        labels = {
            field: replace(
                each, wanted=tuple(map(kept, each.wanted)), unwanted=tuple(map(kept, each.unwanted))
            )
            for field, each in example.labels.items()
            if field in fields
        }
        records = [{f: v and kept(v) for f, v in row.items() if f in fields} for row in example.records]
        return replace(example, labels=labels, records=[row for row in records if any(row.values())])

    return replace(training, examples=[narrowed(example) for example in training.examples], start=None)
