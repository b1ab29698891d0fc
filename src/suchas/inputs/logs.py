"""Whether the inputs are logs, which are read a line at a time although nobody gave `--lines`."""

import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from suchas.examples.sampling import spread
from suchas.inputs.batches import Lines, Named
from suchas.inputs.paths import find_files
from suchas.inputs.sample import front_of
from suchas.inputs.sources import Reading
from suchas.io.documents import CONVERTED_SUFFIXES, plain_suffix

_NAME_OF_A_LOG = re.compile(r"(?i)(?:^|[._-]|sys)log(?:[.-]\d+)*(?:\.(?:gz|bz2|xz|zst))?$")
_FILES_LISTED, _FILES_JUDGED = 200, 5
_LINES_OF_A_LOG = 200
_LEAST_LIKENESS = 60


def are_logs(
    inputs: Sequence[str], reading: Reading, own_files: Sequence[os.stat_result], lines: Sequence[str]
) -> bool:
    """Whether most inputs hold a document on each line, given that the examples are these `lines`.

    A log is named as one, is long, or has lines like the examples. A letter has only the odd such line.
    """
    if reading.column or reading.id_column or reading.input_format or reading.keep_columns:
        return False
    files = list(find_files(inputs, own_files, _FILES_LISTED))
    if not all(_holds_plain_text(file.source) for file in files):
        return False
    by_line = reading._replace(lines=True)
    votes = [_is_log(file, by_line, lines) for file in spread(files, _FILES_JUDGED)]
    return votes.count(True) > votes.count(False)


def _is_log(file: Named, reading: Reading, examples: Sequence[str]) -> bool | None:
    from rapidfuzz.fuzz import ratio

    first = next(front_of(file, reading), None)
    if not isinstance(first, Lines):
        return None
    if not _holds_plain_text(first.source):
        return False
    pipe = reading.pipes.get(file.source)
    if _NAME_OF_A_LOG.search(Path(first.source).name) or (pipe and not pipe.is_whole):
        return True
    lines = list(islice(filter(str.strip, first.text.split("\n")), _LINES_OF_A_LOG))
    shapes = list(map(_shape, spread(examples, _LINES_OF_A_LOG)))
    like = sum(any(ratio(_shape(line), shape) >= _LEAST_LIKENESS for shape in shapes) for line in lines)
    return len(lines) == _LINES_OF_A_LOG or (like > 1 and 2 * like >= len(lines))


def _holds_plain_text(source: str) -> bool:
    """Whether it is no table, mail or PDF, which are divided in ways of their own."""
    path = Path(re.sub(r":\d+$", "", source))
    return Reading().kind_of(path) == "document" and plain_suffix(path) not in CONVERTED_SUFFIXES


def _shape(line: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", lambda word: word[0][0], line[:300]))
