"""One run of `suchas suggest`: suggestions to standard output, and failures to standard error."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from suchas.display.safe import for_terminal
from suchas.doubts.first_rows import learned_as_meant
from suchas.doubts.survey import Suggestion, Survey
from suchas.errors import SuchasError
from suchas.examples.readers import read_examples
from suchas.examples.resolution import training_set
from suchas.inputs.batches import Named
from suchas.inputs.sources import Reading, read_batches
from suchas.learner import learn_from


def list_suggestions(
    path: Path, inputs: Sequence[str], reading: Reading, count: int, format: str | None
) -> bool:
    """Returns whether some documents could not be read."""
    examples = read_examples(path, encoding=reading.encoding)
    extractor, training = learned_as_meant(training_set(examples), learn_from)
    survey = Survey(extractor, training.examples, count)
    reading = reading._replace(is_of_json=training.format == "json")
    batches = read_batches(inputs, reading, own_files=[path.stat()])
    read = failed = 0
    for source, document in (named for batch in batches for named in map(Named, *batch.opened())):
        try:
            if isinstance(document, SuchasError):
                raise document
            survey.add(read, document, source)
            read += 1
        except SuchasError as error:
            print(for_terminal(f"Not read: {source}: {error}"), file=sys.stderr)
            failed += 1
    if not read:
        raise SuchasError("No document could be read." if failed else "The input is empty.")
    suggestions = survey.best()
    as_table = format == "table" or (format is None and sys.stdout.isatty())
    width = max((len(suggestion.source) for suggestion in suggestions), default=0)
    for found in suggestions:
        print(for_terminal(f"{found.source:{width}}  {found.reason}") if as_table else _json_line(found))
    if not suggestions:
        print("Nothing is left to suggest: these documents are all labelled.", file=sys.stderr)
    return failed > 0


def _json_line(suggestion: Suggestion) -> str:
    """A document that is no file of its own comes with its text, to be labelled as it is."""
    line: dict[str, object] = {
        "source": suggestion.source,
        "field": suggestion.field,
        "reason": suggestion.reason,
    }
    if place := suggestion.place:
        line |= {"value": place.value, "start": place.start, "end": place.end, "xpath": place.xpath}
    if isinstance(suggestion.document, str):
        line["text"] = suggestion.document
    return json.dumps({key: value for key, value in line.items() if value is not None})
