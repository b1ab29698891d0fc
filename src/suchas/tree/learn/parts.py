"""Values that are part of a node: the queries find the nodes, and the text learner the part."""

import codecs
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from math import log2

from suchas.labels import Labelled, Value
from suchas.regex.rule import RegexRule
from suchas.run import Run
from suchas.spellings import occurrences
from suchas.text.index import labelled_text
from suchas.training import Learned
from suchas.tree.index import PageIndex, Place
from suchas.tree.learn.bounds import bounded_parts, have_no_shape, mistakes
from suchas.tree.learn.cuts import Cuts
from suchas.tree.learn.features import Features, cost_of
from suchas.tree.learn.forest import bits, members
from suchas.tree.learn.goal import Task
from suchas.tree.page import Page
from suchas.tree.query import Query
from suchas.tree.rule import QueryRule

_MOST_TEXTS = 60
_MOST_BOUNDED = 12
_REST_OF_CODE = re.compile(r"-[A-Z][A-Z\d-]*\b")


def learn_part(
    task: Task, queries: tuple[Query, ...], labels: Sequence[Labelled[Page]], run: Run
) -> Learned[QueryRule]:
    """The rule that runs a regex on the nodes that the queries select."""
    learned = learn_pattern(task.field, list(labelled_texts(task, queries, labels)), run)
    rule, *rivals = (QueryRule(queries, part) for part in (learned.rule, *learned.rivals))
    return Learned(rule, tuple(rivals), learned.doubts)


def learn_pattern(field: str, texts: Sequence[Labelled[str]], run: Run) -> Learned[RegexRule]:
    candidates, doubts = patterns_for(field, texts, run)
    costs = {pattern: cost_of(features) for pattern, features in candidates.items()}
    best, *others = sorted(costs, key=costs.__getitem__)
    return Learned(best, tuple(others), doubts)


def patterns_for(
    field: str, texts: Sequence[Labelled[str]], run: Run
) -> tuple[dict[RegexRule, Features], tuple[str, ...]]:
    """Those that fit the labels, with their features; and the text learner's doubts."""
    with_values = _spread([text for text in texts if text.wanted])
    without = _spread([text for text in texts if not text.wanted and (text.unwanted or not text.partial)])
    # The further items of a list that is labelled in part presumably hold a value each.
    items = [
        text.document
        for text in _spread([one for one in texts if one.partial and not one.wanted + one.unwanted])
    ]
    cuts = Cuts(with_values, items)
    is_shapeless = have_no_shape(with_values)
    bounded = list(islice(bounded_parts(with_values + without), _MOST_BOUNDED if items else is_shapeless))
    faults_of_cuts = cache(cuts.features)
    candidates: dict[RegexRule, Features] = {
        one: {
            **faults_of_cuts(one),
            "part: rank by its bounds": log2(1 + rank),
            "part: has a shape": not is_shapeless,
        }
        for rank, one in enumerate(bounded)
    }
    if is_shapeless and not all(map(faults_of_cuts, bounded)):
        return candidates, ()
    from suchas.text.learn.learner import Hints, learn_field

    examples = with_values + _with_other_ending(with_values) + without
    learned = learn_field(field, examples, run, Hints(documents=items))
    faults = {one: sum(mistakes(one, text) for text in examples) for one in (learned.rule, *learned.rivals)}
    for rank, one in enumerate(one for one in faults if faults[one] <= faults[learned.rule]):
        candidates.setdefault(one, {**faults_of_cuts(one), "part: rank by its shape": log2(1 + rank)})
    return candidates, learned.doubts


def _with_other_ending(texts: Sequence[Labelled[str]]) -> list[Labelled[str]]:
    """One example makes the "-EU" of `2041-77-EU` look like context, but the rest of a code is data."""
    if len(texts) != 1 or len(texts[0].wanted) != 1:
        return []
    text, value = texts[0].document, texts[0].wanted[0]
    for start, end in occurrences(value.text, text)[:1]:
        if rest := _REST_OF_CODE.match(text, end):
            # Other letters in the value too, or its own would seem to be confirmed.
            other = codecs.encode(text[start:end], "rot13")
            document = f"{text[:start]}{other}-XQ{rest[0]}Z{text[rest.end() :]}"
            return [labelled_text(document, (Value(other, start),), (), partial=texts[0].partial)]
    return []


def labelled_texts(
    task: Task, queries: tuple[Query, ...], labels: Sequence[Labelled[Page]]
) -> Iterator[Labelled[str]]:
    """A node that only repeats a value is neither an example nor a counter-example."""
    forest = task.forest
    values: dict[tuple[int, str | None], list[Value]] = {
        (number, query.attribute): [] for query in queries for number in members(forest.select(query))
    }
    mentions = set()
    for value in task.sought:
        keys = [key for place in value.places if (key := place[:2]) in values]
        mentions.update(keys)
        for turn in range(value.listed if keys else 0):
            index, place = forest.place(*keys[turn % len(keys)])
            label = value.label or Value(value.text)
            for start, end in index.pinned_spans(place, label)[turn // len(keys) :][:1]:
                pin = None if label.start is None else start
                values[keys[turn % len(keys)]].append(Value(index.text(place)[start:end], pin))
    complete = set(members(task.complete & bits(number for number, _ in values)))
    for key, wanted in values.items():
        index, place = forest.place(*key)
        text = index.text(place)
        refused = tuple(_refused(labels, index, place))
        if wanted or refused or key not in mentions:
            yield labelled_text(text, tuple(wanted), refused, partial=key[0] not in complete)


def _refused(labels: Sequence[Labelled[Page]], index: PageIndex, place: Place) -> Iterator[Value]:
    """A value with a `start` is refused at that place only, since its twin in the node may be wanted."""
    for labelled in labels:
        for value in labelled.unwanted:
            if value.start is None:
                yield from [Value(value.text)] if occurrences(value.text, index.text(place)) else []
            elif labelled.document is index.page:
                start = labelled.offsets[value].get(index.page.xpath(place.node, place.attribute))
                yield from [] if start is None else [Value(value.text, start)]


def _spread(texts: list[Labelled[str]]) -> list[Labelled[str]]:
    return texts[:: 1 + len(texts) // _MOST_TEXTS]
