"""The default method on web pages: F1, whole rows, learning time and extraction time, beside the peers."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from statistics import mean, median

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

import suchas
from benchmarks.protocol import SPLITS, Setting, json_lines, scored_fields, site, sites, split_by_pages, table
from benchmarks.scrapers import PEERS, run_peers
from suchas import Example
from suchas.extractor import Extractor
from suchas.report import Score
from suchas.tree.page import parse_page
from suchas.tree.preorder import squeeze

PAGES = 3
FIRST_VALUES = 2
ROW_SITES = ("nba-mvp", "nfl-mvp", "mudah-cars", "books-toscrape")
TIMED_PAGES = 10
TIMINGS = 5

SiteRun = tuple[list[float], float, float]
"""Each field's F1, and the seconds to learn and to read a page."""


@dataclass(frozen=True)
class Trial:
    """One site on one split. A refusal leaves no extractor, and scores 0."""

    extractor: Extractor | None
    test: Sequence[Example]
    f1: Mapping[str, float]
    seconds: float


def tables(setting: Setting) -> str:
    data, names = setting.data, sites(setting.data)
    # The first call that needs a regex loads the compiled matcher.
    suchas.learn([Example("<p>Bay 12 is free</p>", {"bay": "12"}, format="html")], workers=1)
    return f"{_summary(data, names)}\n\n{_beside_peers(setting, names)}"


def _summary(data: Path, names: Sequence[str]) -> str:
    learning = [_learning_seconds(data, name) for name in names]
    values, matches = zip(*(_over_parsing(data, name) for name in names), strict=True)
    rows = [_whole_rows(data, name) for name in ROW_SITES if name in names]
    same, noted, silent = map(sum, zip(*(_xpath_in_lxml(data, name) for name in names), strict=True))
    figures = [
        (f"Mean F1 over fields, from {PAGES} pages", _mean_f1(data, names, PAGES)),
        ("From 1 page", _mean_f1(data, names, 1)),
        (
            f"Lists, from their first {FIRST_VALUES} values on {PAGES} pages",
            _mean_f1(data, names, PAGES, True),
        ),
        (f"Whole rows on {len(rows)} sites, F1", mean(rows) if rows else "none"),
        ("CPU seconds to learn, median site; slowest", f"{median(learning):.2f}; {max(learning):.2f}"),
        ("`values` over the bare parse, median site; slowest", f"{median(values):.1f}x; {max(values):.1f}x"),
        ("`extract`, with each XPath, the same", f"{median(matches):.1f}x; {max(matches):.1f}x"),
        (
            "Exported XPaths that select the same text in lxml on every test page",
            f"{same} of {same + noted + silent}" + f"; {silent} differ with no note" * (noted + silent > 0),
        ),
    ]
    return table([f"On {len(names)} sites", "suchas"], figures)


def _beside_peers(setting: Setting, names: Sequence[str]) -> str:
    """On the first split only, since mlscraper takes minutes for each."""
    runs = {"suchas": [_our_run(setting.data, name) for name in names]}
    for peer in PEERS:
        runs[peer] = (
            [_peer_run(setting, peer, name) for name in names] if setting.peers else _recorded(setting, peer)
        )
    rows = []
    for tool, of_sites in runs.items():
        scores, learning, extraction = zip(*of_sites, strict=True)
        rows.append(
            [tool, mean(chain(*scores)), f"{median(learning):.2f}", f"{1000 * median(extraction):.1f}"]
        )
    return table([f"From {PAGES} pages, first split", "Mean F1", "Learning, s", "A page, ms"], rows)


def _our_run(data: Path, name: str) -> SiteRun:
    trial = _trial(data, name, 0, PAGES, False)
    seconds = _seconds(trial.extractor.values, [example.document for example in trial.test])
    return list(trial.f1.values()), trial.seconds, seconds / len(trial.test)


def _peer_run(setting: Setting, peer: str, name: str) -> SiteRun:
    train, test = split_by_pages(site(setting.data, name), 0, PAGES)
    fields = list(scored_fields(train, test))
    run = run_peers(setting.peers, train, test, fields, [peer])[peer]
    scores = [_f1(field, test, run.values) for field in fields]
    return scores, run.learning_seconds, run.extraction_seconds / len(test)


def _recorded(setting: Setting, peer: str) -> list[SiteRun]:
    """autoscraper was recorded in three modes: its best counts, with a third of the time."""
    mode = "exact" if peer == "autoscraper" else "default"
    return [
        (list(run["f1"][mode].values()), run["learn_s"], run["extract_s"] / run["pages"] / len(run["f1"]))
        for run in json_lines(setting.data / "web-peers.jsonl")
        if run["peer"] == peer
    ]


@cache
def _trial(data: Path, name: str, split: int, pages: int, is_partial: bool) -> Trial:
    train, test = split_by_pages(site(data, name), split, pages)
    fields = list(scored_fields(train, test))
    if is_partial:
        fields = [
            field for field in fields if any(len(one.fields.get(field, ())) > 2 for one in site(data, name))
        ]
        train = [first_values(example, fields) for example in train]
    started = time.process_time()
    try:
        extractor = suchas.learn(train, workers=1) if fields else None
    except suchas.SuchasError:
        extractor = None
    seconds = time.process_time() - started
    values = [extractor.values(example.document) if extractor else {} for example in test]
    return Trial(extractor, test, {field: _f1(field, test, values) for field in fields}, seconds)


def first_values(example: Example, fields: Sequence[str]) -> Example:
    first = {field: example.fields[field][:FIRST_VALUES] for field in fields if field in example.fields}
    return Example(example.document, first, partial=True, format=example.format)


def _trials(data: Path, name: str, pages: int = PAGES, is_partial: bool = False) -> list[Trial]:
    return [_trial(data, name, split, pages, is_partial) for split in range(SPLITS)]


def _f1(field: str, test: Sequence[Example], values: Sequence[Mapping[str, Sequence[str]]]) -> float:
    """Over each page's set of distinct values."""
    score = Score()
    for example, found in zip(test, values, strict=True):
        if field in example.fields:
            score += _score(
                Counter({value.text for value in example.fields[field]}), Counter({*found.get(field, ())})
            )
    return score.f1


def _score(wanted: Counter, found: Counter) -> Score:
    return Score((wanted & found).total(), (found - wanted).total(), (wanted - found).total())


def _mean_f1(data: Path, names: Sequence[str], pages: int, is_partial: bool = False) -> float | str:
    by_site = [_trials(data, name, pages, is_partial) for name in names]
    by_split = [[f1 for trial in trials for f1 in trial.f1.values()] for trials in zip(*by_site, strict=True)]
    return mean(map(mean, filter(None, by_split))) if any(by_split) else ""


def _learning_seconds(data: Path, name: str) -> float:
    return mean(trial.seconds for trial in _trials(data, name))


@cache
def _whole_rows(data: Path, name: str) -> float:
    """F1 with repeats counted, on the pages whose lists are equally long."""
    scores = []
    for trial in _trials(data, name):
        score = Score()
        for example in trial.test:
            columns = [[value.text for value in example.fields[field]] for field in trial.f1]
            if len(set(map(len, columns))) == 1:
                records = trial.extractor.records(example.document) if trial.extractor else []
                found = Counter(tuple(record[field] for field in trial.f1) for record in records)
                score += _score(Counter(zip(*columns, strict=True)), found)
        scores.append(score.f1)
    return mean(scores)


@cache
def _over_parsing(data: Path, name: str) -> tuple[float, float]:
    """The times of `values` and of `extract` from files, over that of the bare parser on the same files."""
    trial = _trial(data, name, 0, PAGES, False)
    if trial.extractor is None:
        return float("inf"), float("inf")
    paths = [example.document for example in trial.test[:TIMED_PAGES]]
    works = (partial(_parse, format=trial.extractor.format), trial.extractor.values, trial.extractor.extract)
    rounds = [[_seconds(work, paths) for work in works] for _ in range(TIMINGS)]
    parsing, values, matches = map(min, zip(*rounds, strict=True))
    return values / parsing, matches / parsing


def _parse(path: Path, format: str) -> object:
    return (etree.fromstring if format == "xml" else LexborHTMLParser)(path.read_bytes())


def _seconds(work: Callable[[Path], object], paths: Sequence[Path]) -> float:
    started = time.process_time()
    for path in paths:
        work(path)
    return time.process_time() - started


def _xpath_in_lxml(data: Path, name: str) -> tuple[int, int, int]:
    """How many fields' exports agree on all test pages, differ with a note, and differ without one."""
    trial = _trial(data, name, 0, PAGES, False)
    if trial.extractor is None:
        return 0, 0, 0
    exports = trial.extractor.export("xpath")
    differing = {field for example in trial.test for field in _differing(trial.extractor, example)}
    # A value that runs on past its first text is one that XPath cannot select whole.
    notes = [" ".join(exports[field].notes) for field in differing]
    noted = sum("lxml" in note or "runs on" in note for note in notes)
    return len(exports) - len(differing), noted, len(differing) - noted


def _differing(extractor: Extractor, example: Example) -> Iterator[str]:
    page = parse_page(example.document, example.format)
    tree = (
        page.tree
        if page.format == "xml"
        else etree.HTML(page.tree.raw_html, etree.HTMLParser(encoding="utf-8"))
    )
    for field, export in extractor.export("xpath").items():
        nodes = tree.xpath(export.xpath, namespaces=export.namespaces)
        theirs = [squeeze(node if isinstance(node, str) else "".join(node.itertext())) for node in nodes]
        hits = extractor.rules[field].nodes(page)
        if theirs != [squeeze(hit.value if hit.attribute else hit.node.text()) for hit in hits]:
            yield field
