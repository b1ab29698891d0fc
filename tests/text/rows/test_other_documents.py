"""Three rows typed in a table, and what only the later rows or other documents show."""

import csv

import pytest

import suchas

FIELDS = ("version", "author", "date")


def learned(tmp_path, text, rows, others=()):
    (tmp_path / "first.txt").write_text(text)
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, ["file", *rows[0]])
        table.writeheader()
        table.writerows({"file": "first.txt", **row} for row in rows[:3])
    extractor = suchas.learn(suchas.read_examples(tmp_path / "rows.csv"), documents=others)
    extractor.save(tmp_path / "rule.json")
    return suchas.load(tmp_path / "rule.json")


def changelog(package, authors, suites):
    text, rows = "", []
    for number, (author, suite) in enumerate(zip(authors, suites, strict=True)):
        rows.append(
            {"version": f"1.{90 - number}-2", "author": author, "date": f"Mon, 0{1 + number % 9} May 2023"}
        )
        changes = "".join(f"  * Mend {'the ' * n}part {'.' * number}{n}, as was asked.\n" for n in range(6))
        text += f"{package} ({rows[-1]['version']}) {suite}; urgency=low\n\n{changes}\n"
        text += f" -- {author} <team@example.org>  {rows[-1]['date']}\n\n"
    return text, rows


@pytest.mark.parametrize("author", ["Ann Reed", "Mononym"])
@pytest.mark.parametrize("fields", [FIELDS, ("version", "date")], ids="+".join)
def test_words_that_a_long_example_never_varies_are_no_labels_if_other_documents_do(tmp_path, author, fields):
    first = changelog("kettle", [author] * 60, ["unstable"] * 60)
    second = changelog("teapot", ["Bo Li", "Jan van der Berg"] * 2, ["unstable"] * 3 + ["experimental"])
    typed, wanted = ([{name: row[name] for name in fields} for row in rows] for _, rows in (first, second))
    assert learned(tmp_path, first[0], typed, [second[0]]).records(second[0]) == wanted


def test_one_row_far_below_shows_that_two_words_are_no_label(tmp_path):
    rows = [{"size": str(1000 + 7 * n), "name": f"tool{n}"} for n in range(400)]
    lines = (
        f"-rwxr-xr-x 1 ann {'wheel' if n == 390 else 'staff'} {row['size']} May 12 2023 {row['name']}\n"
        for n, row in enumerate(rows)
    )
    assert learned(tmp_path, text := "".join(lines), rows).records(text) == rows


def test_a_line_whose_word_lacks_the_values_sigil_is_no_row(tmp_path):
    text = (
        "  -a, --all        show all\n  -b, --brief      say less\n      --colour     use colour, if the\n"
        "                   terminal has it\n  -d, --deep       go down\n                   then further\n"
    )
    pairs = ("-a", "--all"), ("-b", "--brief"), (None, "--colour"), ("-d", "--deep")
    rows = [{"short": short, "long": long} for short, long in pairs]
    assert learned(tmp_path, text, rows).records(text) == rows


def test_a_longer_sigil_is_not_the_fields(tmp_path):
    pairs = ("-a", "--all"), ("-b", "--brief"), ("-c", "--count"), (None, "--dry"), ("-e", "--each")
    text = "".join(f"{short + ', ' if short else ''}{long} do so\n" for short, long in pairs)
    rows = [{"short": short, "long": long} for short, long in pairs]
    assert learned(tmp_path, text, rows).values(text)["short"] == ["-a", "-b", "-c", "-e"]


def test_a_value_that_two_headings_share_by_chance_is_in_each(tmp_path):
    commits = [("9fa01be", 5, 2), ("1e97cc3", 5, 1), ("dc48a72", 4, 3), ("77b0e1f", 2, 2)]
    text, rows = "", []
    for commit, day, files in commits:
        text += f"{commit} 2027-01-0{day} Mend {'one more ' * files}thing\n\n"
        for _ in range(files):
            rows.append({"commit": commit, "date": f"2027-01-0{day}", "path": f"src/part{len(rows)}.py"})
            text += f"{len(rows)}\t0\t{rows[-1]['path']}\n"
    assert learned(tmp_path, text, rows).records(text) == rows


@pytest.mark.parametrize(
    ("last", "is_a_row"), [("Link: Source, https://d.example", True), ("Total: 3, all checked", False)]
)
def test_three_typed_rows_of_four_are_a_beginning(tmp_path, last, is_a_row):
    kinds = {"a": "Home", "b": "Bug Tracker", "c": "Changes", "d": "Source"}
    rows = [{"kind": kind, "url": f"https://{host}.example"} for host, kind in kinds.items()]
    text = "".join(f"Link: {row['kind']}, {row['url']}\n" for row in rows[:3]) + last
    assert learned(tmp_path, text, rows).records(text) == rows[: 3 + is_a_row]


BLANK_AT_FIRST = {
    "last in its line": ("", "text/{name}\t{port}\n", "text/{name}\t{port}\t{state}\n"),
    "in blocks": ("", "Name: {name}\nPort: {port}\n\n", "Name: {name}\nState: {state}\nPort: {port}\n\n"),
    "among keys": ("", "name={name} port={port}\n", 'name={name} state="{state}" port={port}\n'),
    "in a table": ("NAME     STATE       PORT\n", "{name:20} {port}\n", "{name:8} {state:11} {port}\n"),
}


@pytest.mark.parametrize("layout", BLANK_AT_FIRST)
def test_a_field_that_is_blank_in_all_typed_rows_is_found_by_its_name_or_place(tmp_path, layout):
    header, plain, full = BLANK_AT_FIRST[layout]
    states = {"ash": None, "birch": None, "cedar": None, "elm": "on loan", "fir": None, "oak": "spare"}
    rows = [{"name": name, "port": str(8000 + n), "state": states[name]} for n, name in enumerate(states)]
    text = header + "".join((full if row["state"] else plain).format(**row) for row in rows)
    assert learned(tmp_path, text, rows).records(text) == rows


def test_a_remark_before_a_colon_is_no_part_of_the_values_before_it():
    rows = [
        {"program": name, "pid": str(40 + n), "user": None}
        for n, name in enumerate(["cron", "ssh", "at"] * 3)
    ]
    lines = [f"10:00:0{n} {row['program']}[{row['pid']}]: ran job {n}" for n, row in enumerate(rows)]
    lines[5:] = [line.replace("]:", "] (#root):") for line in lines[5:]]
    rows = [row | {"job": str(n)} for n, row in enumerate(rows)]
    extractor = suchas.learn(list(map(suchas.Example, lines[:3], rows)), documents=lines)
    assert [extractor.records(line)[0] for line in lines] == rows
