"""Runs RegexGenerator, the Java program of the regex paper's authors, from a jar that you supply."""

import json
import resource
import subprocess
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from suchas import Example
from suchas.io.documents import read_text
from suchas.spellings import Span

# Above this many characters it rarely finishes without its "striping" of the text.
_STRIPING_FROM = 25_000


@dataclass(frozen=True)
class Outcome:
    """`cpu_seconds` is that of the whole Java process; `effort` is its count of character evaluations."""

    regex: str
    cpu_seconds: float
    effort: int

    def spans(self, examples: Sequence[Example]) -> list[list[Span]]:
        """What Java's own engine extracts from each example's document, in code points."""
        texts = [self.regex, *(read_text(example.document) for example in examples)]
        printed = subprocess.run(
            ["java", "-Xss256m", Path(__file__).with_name("FindSpans.java")],
            input=b"".join(b64encode(text.encode()) + b"\n" for text in texts),
            capture_output=True,
            check=True,
        )
        return [list(map(tuple, json.loads(line))) for line in printed.stdout.splitlines()]


def learn(jar: Path, examples: Sequence[Example], jobs: int, timeout: float | None = None) -> Outcome:
    """Learn from one field's pinned values, on one thread. Raises `subprocess.TimeoutExpired`.

    The population is 500, and a search takes up to 1,000 generations and stops after 200 without progress.
    """
    dataset = [_annotated(example) for example in examples]
    striping = sum(len(example["string"]) for example in dataset) > _STRIPING_FROM
    options = f"-t 1 -j {jobs} -p 500 -g 1000 -e 20.0 -d dataset.json -o ." + " -s true" * striping
    with TemporaryDirectory() as folder:
        Path(folder, "dataset.json").write_text(json.dumps({"name": "task", "examples": dataset}))
        before = _children_cpu_seconds()
        command = ["java", "-Dfile.encoding=UTF-8", "-jar", jar.resolve(), *options.split()]
        subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=timeout)
        seconds = _children_cpu_seconds() - before
        [results] = [json.loads(path.read_bytes()) for path in Path(folder).glob("results*.json")]
    return Outcome(results["bestSolution"]["solution"], seconds, results["characterEvaluations"])


def _annotated(example: Example) -> dict:
    """The example in the program's form, which counts in UTF-16."""
    text = read_text(example.document)
    spans = sorted((v.start, v.start + len(v.text)) for values in example.fields.values() for v in values)
    cuts = [0, *(cut for span in spans for cut in span), len(text)]
    pieces = [
        {"start": start, "end": end}
        for start, end in pairwise(len(text[:cut].encode("utf-16-le")) // 2 for cut in cuts)
    ]
    return {
        "string": text,
        "match": pieces[1::2],
        "unmatch": [p for p in pieces[::2] if p["start"] < p["end"]],
    }


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
