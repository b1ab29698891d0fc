"""From the examples to each field's rule with its rivals, and to the records that hold them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log
from typing import Any

from msgspec.structs import replace

from suchas.labels import Labelled, Value
from suchas.records.learner import in_one_region
from suchas.run import Run
from suchas.spellings import occurrences
from suchas.text.index import labelled_text
from suchas.training import Learned, Solution, TrainingSet
from suchas.tree.json.jq import is_respelt
from suchas.tree.json.page import JsonNode, JsonPage, is_item
from suchas.tree.json.parser import Number
from suchas.tree.json.rule import JsonRule
from suchas.tree.learn.features import chances_of, price_of
from suchas.tree.learn.json.choices import MISSED, Choice, Sheet, choices
from suchas.tree.learn.json.homes import MOST_LABELS, Label, labels_of, lineage
from suchas.tree.learn.json.maps import with_maps
from suchas.tree.learn.json.nester import Nester
from suchas.tree.learn.json.threads import threaded, with_replies
from suchas.tree.learn.parts import learn_pattern
from suchas.tree.learn.remarks import doubts_of_cuts, without_remarks
from suchas.tree.nodes import collapsed

REPLIES = "json: replies that no label shows"
_MOST_PATHS = 6
_MOST_RIVALS = 5
_MARGIN = 4.0
_MOST_TEXTS = 1000
_TAG = re.compile(r"</\w+>")


def learn(training: TrainingSet[JsonPage], run: Run) -> Solution:
    return learn_paths(training, [example.index.document for example in training.examples], run)


def learn_paths(
    training: TrainingSet[Any], pages: Sequence[JsonPage], run: Run, in_script: bool = False
) -> Solution:
    """From the examples' labels, in a page for each."""
    sheets, ranked = ranked_paths(training, pages)
    learned = {}
    for done, (field, own) in enumerate(sheets.items()):
        run.on_progress(f"Learning {field}", done, len(sheets))
        learned[field] = learned_from(field, ranked[field], own, in_script, run)
    if training.by_field or len(learned) == 1:
        return in_one_region(training, learned)
    rows = {frozenset(f for f, v in row.items() if v) for each in training.examples for row in each.records}
    lists = (
        _with_lists(training) if rows else in_one_region(training, learned).rule.layout.fields_with("list")
    )
    nester = Nester([page.tree for page in pages], rows, lists)
    return Solution(nester.record_rule({field: each.rule for field, each in learned.items()}), learned)


def ranked_paths(
    training: TrainingSet[Any], pages: Sequence[JsonPage]
) -> tuple[dict[str, list[Sheet]], dict[str, list[list[Choice]]]]:
    """By field: what the examples say of it, and the choices for each of its layouts."""
    sheets: defaultdict[str, list[Sheet]] = defaultdict(list)
    for example, page in zip(training.examples, with_maps(training, pages), strict=True):
        labels = labels_of(example, page)
        shared = _shared_items(labels)
        for field, labelled in example.labels.items():
            sheets[field].append(Sheet(page, labelled, labels.get(field, ()), shared))
    data = Counter(
        text
        for example in training.examples
        for text in {value.text for labelled in example.labels.values() for value in labelled.wanted}
    )
    return sheets, {field: _covers(field, own, data) for field, own in sheets.items()}


def _with_lists(training: TrainingSet[Any]) -> set[str]:
    """The fields of which some record has several values."""
    return {
        field
        for example in training.examples
        for field, labelled in example.labels.items()
        if len(labelled.wanted) > sum(bool(row.get(field)) for row in example.records) > 0
    }


def _shared_items(labels: Mapping[str, Sequence[Label]]) -> set[JsonNode]:
    held = (
        {n for label in some[-1:] for node in label.sightings for n in lineage(node)}
        for some in labels.values()
    )
    return {
        node
        for node, fields in Counter(n for nodes in held for n in nodes).items()
        if fields > 1 and is_item(node)
    }


def _covers(field: str, sheets: Sequence[Sheet], data: Counter[str]) -> list[list[Choice]]:
    """The choices for each layout, by separate-and-conquer."""
    sought = {(s, n) for s, sheet in enumerate(sheets) for n, label in enumerate(sheet.labels) if label.value}
    covers: list[list[Choice]] = []
    while sought and len(covers) < _MOST_PATHS and (ranked := choices(field, sheets, sorted(sought), data)):
        if covers and ranked[0].loss > price_of(MISSED) * len(sought):
            break
        covers.append(ranked)
        sought -= ranked[0].places.keys()
    return covers


def learned_from(
    field: str, covers: Sequence[Sequence[Choice]], sheets: Sequence[Sheet], in_script: bool, run: Run
) -> Learned[JsonRule]:
    if not covers:
        return Learned(JsonRule((), in_script=in_script), doubts=("No example has a value for this field.",))
    chosen = [ranked[0] for ranked in covers]
    nodes = [node for choice in chosen for node in choice.places.values()]
    spaced = {v.text for sheet in sheets for v in sheet.labelled.wanted if v.text != collapsed(v.text)}
    given = {value.text for sheet in sheets for value in sheet.labelled.wanted}
    written = {label.value.text for sheet in sheets for label in sheet.labels if label.value}
    is_markup = chosen[0].is_part and all(_TAG.search(node.text()) for node in nodes)
    rule = JsonRule(
        threaded(list(dict.fromkeys(choice.steps for choice in chosen))),
        in_script=in_script,
        keeps_spaces=any(node.text() in spaced for node in nodes),
        is_html=not written <= given or (is_markup and not any("&" in text for text in given)),
        jq_differs=any(type(node.value) is Number and is_respelt(node.value) for node in nodes),
    )
    losses = {}
    doubts: tuple[str, ...] = ()
    if any(choice.is_part for choice in chosen):
        part = learn_pattern(field, list(_texts(chosen, sheets)), run)
        rule, doubts = replace(rule, part=part.rule, keeps_spaces=False), part.doubts
        first, *odds = part.odds()
        losses = {replace(rule, part=p): log(first / own) for p, own in zip(part.rivals, odds, strict=True)}
    else:
        trees = [sheet.page.tree for sheet in sheets if sheet.labelled.partial]
        if trimmed := without_remarks(given, wholes := rule.column(trees)[1]):
            rule = replace(rule, part=trimmed, keeps_spaces=False)
            doubts = doubts_of_cuts(wholes, rule.column(trees)[1])
    best, *others = covers[0]
    for other in others:
        if other.is_part == best.is_part and other.loss < best.loss + _MARGIN:
            losses.setdefault(
                replace(rule, paths=threaded([other.steps, *(each.steps for each in chosen[1:])])),
                other.loss - best.loss,
            )
    for path in (path for sheet in sheets for path in with_replies(rule.paths[0], sheet.page)):
        losses.setdefault(replace(rule, paths=(path, *rule.paths[1:])), price_of(REPLIES))
    rivals = sorted(losses.keys() - {rule}, key=lambda each: (losses[each], str(each)))[:_MOST_RIVALS]
    chances = chances_of([0, *(losses[each] for each in rivals)], "json")
    return Learned(rule, tuple(rivals), doubts, chances=chances)


def _texts(chosen: Sequence[Choice], sheets: Sequence[Sheet]) -> Iterator[Labelled[str]]:
    """The text of each node that is chosen, as an example for a regex."""
    for number, (page, labelled, labels, _) in enumerate(sheets):
        wanted: defaultdict[JsonNode, list[Value]] = defaultdict(list)
        for (sheet, place), node in (pair for choice in chosen for pair in choice.places.items()):
            if sheet == number and (value := labels[place].value):
                part = Value(value.text, value.start)
                wanted[node] += [] if part in wanted[node] else [part]
        sighted = {node for label in labels for node in label.sightings}
        homes = {label.home for label in labels if label.home.parent}
        is_whole = not labelled.partial and len(labelled.wanted) <= len(labels) < MOST_LABELS
        for choice in chosen:
            for node in filter(choice.takes, page.filled(choice.tag)[:_MOST_TEXTS]):
                text = collapsed(node.text())
                refused = tuple(Value(v.text) for v in labelled.unwanted if occurrences(v.text, text))
                is_known = is_whole or (
                    not homes.isdisjoint(lineage(node)) and len(labelled.wanted) <= len(labels)
                )
                is_known &= node in wanted or node not in sighted
                yield labelled_text(text, tuple(wanted.get(node, ())), refused, partial=not is_known)
