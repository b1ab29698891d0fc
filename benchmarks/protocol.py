"""How the data is split and how a result is scored, for every benchmark alike."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import suchas
from suchas import Example

SPLITS = 5


@dataclass(frozen=True)
class Setting:
    """Where the data is, and the rivals that are at hand."""

    data: Path
    jar: Path | None = None
    peers: Path | None = None


def section(name: str, setting: Setting) -> str:
    return import_module(f"benchmarks.{name}").tables(setting)


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Markdown, with fractions to three places."""
    lines = [header, ["---"] * len(header), *rows]
    cells = [
        [f"{c:.3f}" if isinstance(c, float) else str(c).replace("|", "\\|") for c in line] for line in lines
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def text_tasks(data: Path) -> list[str]:
    return sorted(path.stem for path in (data / "text").glob("*.jsonl"))


def sites(data: Path) -> list[str]:
    return sorted(path.parent.name for path in (data / "web").glob("*/examples.jsonl"))


@cache
def text_task(data: Path, task: str) -> list[Example]:
    return suchas.read_examples(data / "text" / f"{task}.jsonl")


@cache
def site(data: Path, name: str) -> list[Example]:
    return suchas.read_examples(data / "web" / name / "examples.jsonl")


def rotated(examples: Sequence[Example], split: int) -> list[Example]:
    first = split * len(examples) // SPLITS
    return [*examples[first:], *examples[:first]]


def split_by_values(
    examples: Sequence[Example], split: int, values: int
) -> tuple[list[Example], list[Example]]:
    """Documents from the front until they hold `values` values, and all the rest."""
    ordered = rotated(examples, split)
    size = held = 0
    while held < values:
        held += sum(map(len, ordered[size].fields.values()))
        size += 1
    return ordered[:size], ordered[size:]


def split_by_pages(
    examples: Sequence[Example], split: int, pages: int
) -> tuple[list[Example], list[Example]]:
    ordered = rotated(examples, split)
    return ordered[:pages], ordered[pages:]


def scored_fields(train: Sequence[Example], test: Sequence[Example]) -> Iterator[str]:
    """The fields that have a value on both sides."""
    for field in dict.fromkeys(field for example in train for field in example.fields):
        if all(any(example.fields.get(field) for example in side) for side in (train, test)):
            yield field
