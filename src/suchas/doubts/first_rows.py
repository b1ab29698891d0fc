"""Whether the few rows listed for a document are all that is wanted from it, or only a beginning.

People type three rows of a thousand, and a table has no way to say `partial`. So the rule is first learned as
if the rows were partial, and what it then finds in their own documents decides.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any

import msgspec

from suchas.beginnings import Found, as_partial, found_in, may_be_partial
from suchas.extractor import Extractor
from suchas.text.rows.stream import is_of_rows
from suchas.training import TrainingSet


def learned_as_meant(
    training: TrainingSet[Any], learn: Callable[[TrainingSet[Any]], Extractor]
) -> tuple[Extractor, TrainingSet[Any]]:
    """The rule, and the examples as they were read for it."""
    if not may_be_partial(training):
        return learn(training), training
    partial = replace(training, examples=list(map(as_partial, training.examples)))
    extractor = copy(learn(partial))
    if extractor.report.stopped:
        return extractor, partial
    every = [found_in(extractor, each) for each in training.examples]
    has_remarks = extractor.report.doubts or extractor.report.notes
    if is_of_rows(extractor.saved.rule) and all(each.is_whole for each in every) and not has_remarks:
        # The labels, read as complete, could only rule out rivals, and none of those raised a doubt.
        return extractor, training
    found = [each for each in every if each.typed > 1 and not each.is_whole]
    if not found or not all(each.is_a_beginning or each.is_mended or each.is_a_small_part for each in found):
        return learn(training), training
    if _may_be_a_selection(found, extractor, training):
        complete = learn(training)
        if not _lists_its_examples(complete):
            return complete, training
    typed, rows = sum(each.typed for each in found), sum(each.rows for each in found)
    note = f"The {typed} typed rows are taken as examples of {rows:,} such rows."
    extractor.report = msgspec.structs.replace(extractor.report, notes=(note,))
    return extractor, partial


def _may_be_a_selection(found: list[Found], extractor: Extractor, training: TrainingSet[Any]) -> bool:
    """Such as the items on sale. A rule for rows of text keeps to a selection by itself."""
    are_first, is_of_text = all(each.is_a_beginning for each in found), is_of_rows(extractor.saved.rule)
    if all(each.is_from_a_table for each in training.examples):
        return not (are_first or is_of_text)
    # These could have said `partial`, and may be a correction that shows where the rows end.
    return not (are_first and is_of_text and all(each.is_a_small_part for each in found))


def _lists_its_examples(extractor: Extractor) -> bool:
    """Whether it found nothing that sets the rows apart, and so fails, or names them one by one."""
    fields = extractor.saved.fields.values()
    return bool(extractor.report.mistakes) or 2 * sum(len(each.coverage) > 1 for each in fields) > len(fields)
