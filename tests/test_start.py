import re

import pytest
from click.testing import CliRunner

import suchas
from suchas import Example, SuchasError
from suchas.cli import main

NOTES = [
    Example("Order AB-12 came to $5.20 in all.", {"order": "AB-12", "total": "5.20"}),
    Example("We charged $17.00 for CD-977 today.", {"order": "CD-977", "total": "17.00"}),
    Example("EF-3 is on its way, at $120.99.", {"order": "EF-3", "total": "120.99"}),
]


@pytest.mark.parametrize(
    "regex",
    [
        r"[A-Z]{2}-\d+",
        r"(?i)\b(?P<order>[a-z]+-\d+)",
        r"(?x) ( [A-Z]+ - \d+ )  # code",
        r"(([A-Z])\w-\d+)\2?",
    ],
)
def test_a_regex_that_fits_is_kept_as_it_is(regex):
    extractor = suchas.learn(NOTES, start={"order": regex})
    assert str(extractor.rules["order"]) == regex
    assert extractor.records("GH-41 cost $3.10 here.") == [{"order": "GH-41", "total": "3.10"}]


def test_a_compiled_regex_keeps_its_flags():
    extractor = suchas.learn(NOTES, start={"order": re.compile(r"[a-z]{2}-\d+", re.IGNORECASE)})
    assert extractor.values("gh-41")["order"] == ["gh-41"]


def test_only_the_field_that_no_longer_fits_changes():
    first = suchas.learn(NOTES, start={"order": r"[A-Z]+-\d+", "total": r"\$(\d+\.\d\d)"})
    more = Example("For GH-8 you owe $1,204.50 now.", {"order": "GH-8", "total": "1,204.50"})
    second = suchas.learn([*NOTES, more], start=first)
    assert second.rules["order"] == first.rules["order"]
    assert second.report.total.f1 == 1


def test_a_rule_for_rows_that_fits_stays_whole():
    lines = [
        Example(f"{time} {level} {message}", {"time": time, "level": level, "message": message})
        for time, level, message in [
            ("10:00:01", "INFO", "started up"),
            ("10:00:07", "WARN", "disk 91% full"),
            ("10:02:30", "ERROR", "no route to host"),
            ("11:12:09", "DEBUG", "x"),
        ]
    ]
    first = suchas.learn(lines[:3])
    assert suchas.learn(lines, start=first).saved.rule == first.saved.rule


def test_a_field_that_no_example_labels_stays_with_its_type():
    first = suchas.learn(NOTES, types={"total": "number"}, start={"total": r"\$(\d+\.\d\d)"})
    orders = [Example(note.document, {"order": note.fields["order"]}) for note in NOTES]
    for examples in NOTES, orders:
        assert float(*suchas.learn(examples, start=first).values("GH-4 cost $3.50")["total"]) == 3.5
        assert suchas.learn(examples, start=first).types["total"] == "number"


def test_a_query_for_pages_is_a_start_too():
    pages = [Example(f"<html><h1>{name}</h1><p>x</p></html>", {"name": name}) for name in ("Tent", "Stove")]
    first = suchas.learn(pages[:1])
    for start in first, first.rules:
        assert suchas.learn(pages, start=start).rules == first.rules


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"order": "(AB"}, "The start for 'order'"),
        ({"ordre": "AB"}, "Did you mean 'order'"),
        ({"order": 5}, "Give a regex"),
        ("AB-12", "takes an extractor"),
    ],
)
def test_a_bad_start_is_named(start, message):
    with pytest.raises(SuchasError, match=message):
        suchas.learn(NOTES, start=start)


def test_a_start_of_another_format_is_refused():
    page = Example("<html><h1>Tent</h1></html>", {"name": "Tent"})
    with pytest.raises(SuchasError, match="the examples are text"):
        suchas.learn(NOTES, start=suchas.learn([page]))
    with pytest.raises(SuchasError, match="A regex is for plain text"):
        suchas.learn([page], start={"name": "Tent"})


def test_the_command_starts_from_a_rule_and_a_regex(tmp_path):
    examples, rule = tmp_path / "notes.jsonl", tmp_path / "rule.json"
    suchas.write_examples(NOTES, examples)
    for start in r"order=[A-Z]{2}-\d+", str(rule):
        result = CliRunner().invoke(main, ["learn", str(examples), "--start", start, "-o", str(rule)])
        assert result.exit_code == 0, result.output
        assert str(suchas.load(rule).rules["order"]) == r"[A-Z]{2}-\d+"


def test_a_correction_keeps_what_the_start_took_from_the_documents():
    names = ["backup/site.2024.tar.gz", "docs/Read Me.DOCX"]
    examples = [Example(name, {"ext": name.rpartition(".")[2]}) for name in names]
    examples += [Example(name, {"ext": []}) for name in ("Makefile", "conf.d/default")]
    documents = ["reports/summary.pdf", "img/logo.png", "a/b/notes.txt", "src/main.rs", "conf.d/default"]
    extractor = suchas.learn(examples, documents=documents, start={"ext": r"\.([^.]+)$"})
    assert [extractor.values(each)["ext"] for each in documents] == [["pdf"], ["png"], ["txt"], ["rs"], []]


def test_corrections_do_not_heap_branches_on_a_learned_regex():
    labels = {"GET /a.css 200 HIT 0.002": "HIT", "GET /b.js 200 HIT 0.004": "HIT"}
    later = {"PUT /c 201 MISS 0.310": "MISS", "GET /d.png 304 STALE 0.020": "STALE"}
    documents = [*later, "GET /e 200 HIT 0.100", "POST /f 500 BYPASS 1.200"]
    start = suchas.learn([Example(text, {"v": value}) for text, value in labels.items()])
    for text, value in later.items():
        labels[text] = value
        examples = [Example(text, {"v": value}) for text, value in labels.items()]
        start = suchas.learn(examples, documents=documents, start=start)
    assert [start.values(text)["v"] for text in documents] == [["MISS"], ["STALE"], ["HIT"], ["BYPASS"]]


@pytest.mark.parametrize(
    ("labels", "others"),
    [
        (
            {"Ed Lyle Stone IV": "IV", "Ray Neal Sr.": "Sr.", "Ivan Petrie": None},
            {"Walter Boyd Jr.": "Jr.", "Henry Alcott III": "III"},
        ),
        (
            {"Jo has 12 days annual leave left": "annual", "On parental leave now": "parental"}
            | {"Kai will leave early on Tuesday": None},
            {"Priya is on sick leave until Friday": "sick", "Two weeks unpaid leave for Max": "unpaid"},
        ),
        (
            {"10x5x2 cm": "5", "1200 x 1000 x 144 mm": "1000", "160 x 230 cm": "230"},
            {"120 x 60 x 75 cm": "60", "80 x 40 x 35 cm": "40"},
        ),
    ],
)
def test_a_correction_leaves_alone_the_values_that_it_says_nothing_against(labels, others):
    examples = [Example(text, {"v": value}) for text, value in labels.items()]
    start = suchas.learn(examples[:-1], documents=others)
    mended = suchas.learn(examples, documents=others, start=start)
    for text, value in (labels | others).items():
        assert mended.values(text)["v"] == [value] * bool(value), (start, mended)
