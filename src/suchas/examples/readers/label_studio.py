"""Label Studio's exports: JSON, with an item a task, and JSON-MIN and CSV, with an item an annotation."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from suchas.errors import SuchasError, at
from suchas.examples.example import Example
from suchas.examples.readers.json_items import Entry, Item, say_unlabelled, shaped
from suchas.examples.readers.label_tools import example_of
from suchas.examples.readers.offsets import (
    CODE_POINTS,
    COUNTINGS,
    LabelledText,
    holds,
    in_code_points,
    recounted,
)
from suchas.examples.readers.source import Source, say_left_out
from suchas.examples.readers.spans import LabelledSpan

# What the short forms add to a task's data.
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_ADDRESS = re.compile(r"(?:[a-z][a-z0-9-]*://|/data/|/storage-data/|/tasks/)\S+")


class _Region(msgspec.Struct):
    start: int
    end: int
    labels: list[str] = []
    taxonomy: list[list[str]] = []
    text: str | None = None


class _Result(msgspec.Struct):
    to_name: str = ""
    value: dict[str, Any] = {}


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(msgspec.Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []


class _Finished(NamedTuple):
    """A task's texts by their keys, and its spans, each with the name of the tag that it was made in."""

    texts: dict[str, str]
    spans: list[tuple[str, LabelledSpan]]
    origin: str


def is_task(item: Item) -> bool:
    return isinstance(item.get("data"), dict) or "annotation_id" in item or bool(_short_form_results(item))


def is_header(names: Sequence[str]) -> bool:
    return "annotation_id" in names and "annotator" in names


def item_of_row(header: Sequence[str], cells: Sequence[str]) -> Item:
    """A row of the CSV export as JSON-MIN has it."""
    item: Item = dict(zip(header, cells, strict=False))
    for name, cell in item.items():
        if cell.startswith("[{"):
            with suppress(ValueError, RecursionError):
                regions = json.loads(cell)
                item[name] = regions if _short_form_results({name: regions}) else cell
    return item


def read_tasks(entries: Sequence[Entry], source: Source) -> list[Example]:
    """An example for each text that the project labels, in each task that was finished."""
    tasks, unlabelled = [], []
    for task, origin in _tasks(entries):
        if done := [each for each in task.annotations + task.completions if not each.was_cancelled]:
            tasks.append(_finished(task, done, origin))
        else:
            unlabelled.append(origin)
    say_unlabelled(unlabelled)
    texts = recounted(list(_labelled_texts(tasks)), CODE_POINTS)
    return [example_of(text._replace(spans=[_checked(text, span) for span in text.spans])) for text in texts]


def _tasks(entries: Sequence[Entry]) -> list[tuple[_Task, str]]:
    tasks: dict[object, tuple[_Task, str]] = {}
    for number, (item, origin) in enumerate(entries):
        if isinstance(item.get("data"), dict):
            with at(origin):
                tasks[number] = shaped(item, _Task), origin
            continue
        data = {key: value for key, value in item.items() if key not in _BOOKKEEPING}
        # Exports of two projects may be joined in one file, so an id alone does not name a task.
        identity = (str(item["id"]), _longest(data)) if item.get("id") not in (None, "") else number
        task, _ = tasks.setdefault(identity, (_Task(data), origin))
        results = _short_form_results(item)
        if results or item.get("annotation_id") not in (None, ""):
            task.annotations.append(_Annotation(results))
    return list(tasks.values())


def _longest(data: Item) -> str:
    return max((value for value in data.values() if isinstance(value, str)), key=len, default="")


def _short_form_results(item: Item) -> list[_Result]:
    lists = ((name, value) for name, value in item.items() if isinstance(value, list))
    return [_Result(name, entry) for name, entries in lists for entry in entries if _is_region(entry)]


def _is_region(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    return any(key.endswith("labels") for key in value) or ("taxonomy" in value and "start" in value)


def _finished(task: _Task, done: Sequence[_Annotation], origin: str) -> _Finished:
    chosen = max(reversed(done), key=lambda annotation: annotation.ground_truth)
    texts = {key: value for key, value in task.data.items() if isinstance(value, str)}
    with at(origin):
        spans = _spans(chosen)
        if not texts:
            raise SuchasError("The task has no text. Export a project that labels text.")
        if any(set(_spans(other)) != set(spans) for other in done):
            say_left_out("differing annotations, in favour of the ground truth or else the last", [origin])
    return _Finished(texts, spans, origin)


def _spans(annotation: _Annotation) -> list[tuple[str, LabelledSpan]]:
    results = [result for result in annotation.result if _is_region(result.value)]
    if any(
        "startOffset" in result.value or not {"labels", "taxonomy"} & result.value.keys()
        for result in results
    ):
        raise SuchasError(
            "These Label Studio labels are not on plain text, and only those of its <Text> tag can be read. "
            "For a page, list the values in a CSV with a `file` column."
        )
    regions = [(result.to_name, shaped(result.value, _Region)) for result in results]
    # A taxonomy on a region that has a label is a remark on that region.
    labelled = {(region.start, region.end) for _, region in regions if region.labels}
    return [
        (name, LabelledSpan(region.start, region.end, label, region.text))
        for name, region in regions
        for label in (
            region.labels if (region.start, region.end) in labelled else map(".".join, region.taxonomy)
        )
    ]


def _labelled_texts(tasks: Sequence[_Finished]) -> Iterator[LabelledText]:
    """The export does not say which key of the data a tag showed: it is the one that holds its spans."""
    held = Counter(
        (name, key) for texts, spans, _ in tasks for name, span in spans for key in _holders(texts, span)
    )

    def key_for(texts: dict[str, str], name: str, holders: Sequence[str]) -> str:
        return max(
            holders or texts, key=lambda key: (key == name, held[name, key], key == "text", len(texts[key]))
        )

    keyed = [
        [(key_for(texts, name, _holders(texts, span)), span) for name, span in spans]
        for texts, spans, _ in tasks
    ]
    labelled_keys = {key for spans in keyed for key, _ in spans}
    for (texts, _, origin), spans in zip(tasks, keyed, strict=True):
        keys = [key for key in texts if key in labelled_keys] or [key_for(texts, "", ())]
        for key in keys:
            own_spans = [span for own_key, span in spans if own_key == key]
            yield LabelledText(texts[key], own_spans, f"{origin}, {key}" if len(keys) > 1 else origin)


def _holders(texts: dict[str, str], span: LabelledSpan) -> list[str]:
    """The keys whose text has the span, under the first counting by which any has."""
    if span.text is not None:
        for counting in COUNTINGS:
            readings = {key: in_code_points(LabelledText(texts[key], [span], ""), counting) for key in texts}
            if keys := [key for key, reading in readings.items() if holds(reading.text, reading.spans[0])]:
                return keys
    return []


def _checked(labelled: LabelledText, span: LabelledSpan) -> LabelledSpan:
    """The span, without its own spelling of the text once that is known to agree."""
    if span.text is not None and holds(labelled.text, span):
        return span._replace(text=None)
    if _ADDRESS.fullmatch(labelled.text):
        raise SuchasError(
            f"{labelled.origin}: The task holds an address, {labelled.text!r:.80}, not the text that was "
            "labelled. Put each file's text in its task in place of the address."
        )
    return span
