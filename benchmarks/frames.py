"""`extractor.table` beside each library's own `str.extract`, with the exported regex."""

import re
import time
from collections.abc import Callable
from random import Random
from timeit import repeat

import pandas
import polars
import pyarrow as arrow
from pyarrow import compute

import suchas
from benchmarks.protocol import Setting, table

ROWS = 1_000_000
NAMES = ("Ann", "Bob", "Carla", "Zoë")
# Each field's word in a text, and its type.
TASKS = {
    "A name": {"who": (3, "text")},
    "A code": {"order": (1, "text")},
    "An amount, as a number": {"total": (5, "number")},
    "Three fields": {"order": (1, "text"), "who": (3, "text"), "total": (5, "text")},
}


def tables(setting: Setting) -> str:
    draw = Random(0).randrange
    texts = [
        f"Order INV-{draw(10**5)} for {NAMES[draw(4)]} total {draw(10**6) / 100:.2f} paid"
        for _ in range(ROWS)
    ]
    columns = {"python": pandas.Series(texts), "rust": polars.Series(texts), "re2": arrow.array(texts)}
    rows = []
    for name, fields in TASKS.items():
        labels = [{field: text.split()[word] for field, (word, _) in fields.items()} for text in texts[:3]]
        types = {field: type for field, (_, type) in fields.items()}
        # The libraries convert nothing, and so have the regex for text.
        extractor, as_text = (
            suchas.learn(map(suchas.Example, texts, labels), documents=texts, types=each, workers=1)
            for each in (types, dict.fromkeys(types, "text"))
        )
        rows.append([name, *(_compared(extractor, as_text, *each) for each in columns.items())])
    return table(("CPU seconds, suchas / the library", "pandas", "Polars", "Arrow"), rows)


def _compared(extractor: suchas.Extractor, as_text: suchas.Extractor, dialect: str, column: object) -> str:
    ours = _seconds(lambda: extractor.table(column))
    try:
        patterns = [_with_named_groups(str(each)) for each in as_text.export(dialect).values()]
    except suchas.SuchasError:
        return f"{ours:.2f} / no export"
    extract = (
        (lambda pattern: compute.extract_regex(column, pattern)) if dialect == "re2" else column.str.extract
    )
    return f"{ours:.2f} / {_seconds(lambda: list(map(extract, patterns))):.2f}"


def _with_named_groups(pattern: str) -> str:
    named, count = re.subn(r"(?<!\\)\((?!\?)", lambda found: f"(?P<at{found.start()}>", pattern)
    return (
        named
        if count or "(?P<" in pattern
        else re.sub(r"(?s)\A(\(\?[a-z]+\)|)(.*)", r"\1(?P<value>\2)", pattern)
    )


def _seconds(work: Callable[[], object]) -> float:
    return min(repeat(work, timer=time.process_time, number=1, repeat=2))
