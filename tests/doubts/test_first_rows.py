"""A table's few rows for a document, without `--partial`."""

import csv
import json

import pytest

import suchas

NAMES = ["Ridge", "Dome", "Tarp", "Bivvy", "Tunnel", "Yurt", "Wedge", "Bell", "Tipi", "Pod", "Cabin", "Lodge"]
ROWS = [(name, str(37 * number % 101 + 100)) for number, name in enumerate(NAMES)]


def items(rows, sale=()):
    return "".join(
        f"<li class={'sale' if name in sale else 'full'}><b>{name}</b> <i>{price}</i></li>"
        for name, price in rows
    )


def lines(rows):
    return "".join(f"{name:10}{price}\n" for name, price in rows)


DOCUMENTS = {
    "tents.txt": f"NAME      PRICE\n{lines(ROWS)}",
    "tents.html": f"<!doctype html><ul>{items(ROWS)}</ul>",
    "tents.json": json.dumps({"tents": [{"name": name, "price": price} for name, price in ROWS]}),
}


def learned(folder, name, document, typed):
    (folder / name).write_text(document)
    with (folder / "examples.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "name", "price"), *((name, *row) for row in typed)])
    extractor = suchas.learn(suchas.read_examples(folder / "examples.csv"))
    return [(row["name"], row["price"]) for row in extractor.records(folder / name)], extractor.report


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize("typed", [ROWS[:3], ROWS[1:10:4]], ids=["the first", "from here and there"])
def test_three_rows_of_many_ask_for_them_all(tmp_path, name, typed):
    rows, report = learned(tmp_path, name, DOCUMENTS[name], typed)
    assert rows == ROWS
    assert not report.mistakes and "examples of 12 such rows" in report.notes[0]


@pytest.mark.parametrize(
    ("name", "document", "typed"),
    [
        ("a.html", f"<!doctype html><ul id=new>{items(ROWS[:3])}</ul><ul>{items(ROWS[3:])}</ul>", ROWS[:3]),
        ("a.html", f"<!doctype html><ul>{items(ROWS, NAMES[1:10:4])}</ul>", ROWS[1:10:4]),
        ("a.txt", f"NAME      PRICE\n{lines(ROWS[:3])}Total     411\n", ROWS[:3]),
    ],
    ids=["a whole list", "a selection", "all but the total"],
)
def test_rows_that_stand_apart_are_all_that_is_wanted(tmp_path, name, document, typed):
    assert learned(tmp_path, name, document, typed)[0] == typed


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_row_that_is_added_later_leaves_the_first_a_beginning(tmp_path, name):
    assert learned(tmp_path, name, DOCUMENTS[name], [*ROWS[:3], ROWS[9]])[0] == ROWS


def test_suggestions_are_for_the_rule_that_takes_every_row(tmp_path):
    learned(tmp_path, "tents.html", DOCUMENTS["tents.html"], ROWS[:3])
    other = f"<!doctype html><ul>{items(ROWS[::-1])}</ul>"
    unsaid, said = (
        suchas.suggest(suchas.read_examples(tmp_path / "examples.csv", partial=partial), [other])
        for partial in (False, True)
    )
    assert unsaid == said


@pytest.mark.parametrize("name", DOCUMENTS)
def test_first_rows_are_scored_as_a_beginning(tmp_path, name):
    learned(tmp_path, name, DOCUMENTS[name], ROWS[:3])
    examples = suchas.read_examples(tmp_path / "examples.csv")
    evaluation = suchas.evaluate(suchas.learn(examples), examples)
    assert evaluation.total.f1 == evaluation.rows.f1 == 1
    assert "9 more rows" in evaluation.notes[-1]


def test_a_rule_that_takes_more_than_a_selection_is_scored_as_wrong(tmp_path):
    learned(tmp_path, "a.html", f"<!doctype html><ul>{items(ROWS, NAMES[1:10:4])}</ul>", ROWS[1:10:4])
    selection = suchas.read_examples(tmp_path / "examples.csv")
    learned(tmp_path, "b.html", f"<!doctype html><ul>{items(ROWS, NAMES[1::2])}</ul>", ROWS)
    every_row = suchas.learn(suchas.read_examples(tmp_path / "examples.csv"))
    assert suchas.evaluate(every_row, selection).total.precision == 0.25


def test_cross_validation_takes_first_rows_as_a_beginning(tmp_path):
    table = ["file,name,price"]
    for name, rows in {"a.html": ROWS, "b.html": ROWS[::-1]}.items():
        (tmp_path / name).write_text(f"<!doctype html><ul>{items(rows)}</ul>")
        table += [",".join((name, *row)) for row in rows[: 3 if rows is ROWS else 4]]
    (tmp_path / "examples.csv").write_text("\n".join(table))
    evaluation = suchas.cross_validate(suchas.read_examples(tmp_path / "examples.csv"), workers=1)
    assert evaluation.total.f1 == 1 and "partial" in evaluation.notes[-1]


def as_records(rows):
    return [{"name": name, "price": price} for name, price in rows]


def test_first_records_of_a_text_ask_for_them_all():
    extractor = suchas.learn([suchas.Example(DOCUMENTS["tents.txt"], records=as_records(ROWS[:3]))])
    assert extractor.records(DOCUMENTS["tents.txt"]) == as_records(ROWS)


def test_first_records_of_a_page_are_all_that_is_wanted():
    extractor = suchas.learn([suchas.Example(DOCUMENTS["tents.html"], records=as_records(ROWS[:3]))])
    assert extractor.records(DOCUMENTS["tents.html"]) == as_records(ROWS[:3])


def test_a_whole_short_document_leaves_another_a_beginning(tmp_path):
    (tmp_path / "long.txt").write_text(DOCUMENTS["tents.txt"])
    (tmp_path / "short.txt").write_text(f"NAME      PRICE\n{lines(ROWS[5:8])}")
    rows = [*(("long.txt", *row) for row in ROWS[:3]), *(("short.txt", *row) for row in ROWS[5:8])]
    (tmp_path / "a.csv").write_text("\n".join(map(",".join, [("file", "name", "price"), *rows])))
    extractor = suchas.learn(suchas.read_examples(tmp_path / "a.csv"))
    assert extractor.records(tmp_path / "long.txt") == as_records(ROWS)
