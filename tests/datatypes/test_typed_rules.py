import json
import re
import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import httpx
import openpyxl
import pyarrow as arrow
import pyarrow.parquet
import pytest
from click.testing import CliRunner

import suchas
from suchas import Example, SuchasError
from suchas.cli import main
from suchas.datatypes.numbers import Number
from suchas.datatypes.signs import SIGNS, with_signs
from suchas.outputs import parquet
from suchas.outputs.columns import Column, Rows
from suchas.records.rule import RecordRule
from suchas.text.rows.template import Slot, Template

INVOICES = """text;due;total;paid
Rechnung fällig 25.03.2026, Summe 1.204,50 EUR, bezahlt;2026-03-25;1204.5;yes
Rechnung fällig 02.11.2026, Summe 89,90 EUR, offen;2026-11-02;89.9;no
Rechnung fällig 14.01.2027, Summe 17.000,00 EUR, bezahlt;2027-01-14;17000;yes
"""
NEW = "Rechnung fällig 03.04.2028, Summe 2.500,10 EUR, offen"
BAD = "Rechnung fällig 31.02.2028, Summe 5,00 EUR, bezahlt"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invoices")
    (folder / "examples.csv").write_text(INVOICES)
    (folder / "new.log").write_text(f"{NEW}\n{BAD}\n")
    suchas.learn(suchas.read_examples(folder / "examples.csv")).save(folder / "rule.json")
    return folder


def extracted(folder, name, *options):
    call = ["extract", folder / "rule.json", folder / "new.log", "--lines", "-o", folder / name, *options]
    result = CliRunner().invoke(main, list(map(str, call)))
    assert result.exit_code == 1, result.output
    assert "new.log:2: The 'due' value '31.02.2028' is not a date." in result.stderr
    return folder / name


def learned(type, *texts, documents=None):
    examples = [Example(f"it is <{text}> now", {"v": text}) for text in texts]
    documents = documents and [f"it is <{text}> now" for text in documents]
    return suchas.learn(examples, types={"v": type}, documents=documents)


def test_a_rule_gives_back_what_its_examples_say(folder):
    extractor = suchas.load(folder / "rule.json")
    row = {"due": date(2028, 4, 3), "total": Decimal("2500.10"), "paid": False}
    assert extractor.records(NEW) == [row]
    assert extractor.values(NEW) == {field: [value] for field, value in row.items()}
    assert [match.value for match in extractor.extract(NEW)] == ["03.04.2028", "2.500,10"]
    assert extractor.records("") == [{"due": None, "total": None, "paid": False}]
    assert list(extractor.export("python")) == list(extractor.explain().fields) == list(row)
    with pytest.raises(SuchasError, match=r"'31\.02\.2028' is not a date"):
        extractor.values(BAD)


def test_the_rule_file_holds_no_value(folder):
    saved = (folder / "rule.json").read_text()
    assert not any(value in saved for value in ("25.03", "2026-", "1.204", "1204", "89,9"))


@pytest.mark.parametrize("options", [(), ("--records",)])
def test_every_output_has_the_types_and_an_error_stays_in_its_row(folder, options):
    def cell(value):
        return value if options else [value] * (value is not None)

    good, bad = pyarrow.parquet.read_table(extracted(folder, "o.parquet", *options)).to_pylist()
    assert [good[name] for name in ("due", "total", "paid", "error")] == [
        *map(cell, [date(2028, 4, 3), Decimal("2500.10"), False]),
        None,
    ]
    assert (bad["due"], bad["total"], "'31.02.2028'" in bad["error"]) == (cell(None), cell(5), True)
    rows = list(openpyxl.load_workbook(extracted(folder, "o.xlsx", *options)).active.values)
    assert rows[1][1:4] == (datetime(2028, 4, 3), 2500.1, False)
    assert ",2028-04-03,2500.10,false," in extracted(folder, "o.csv", *options).read_text()
    line = json.loads(extracted(folder, "o.jsonl", *options).read_text().splitlines()[0])
    assert list(line["record" if options else "fields"].values()) == list(
        map(cell, ["2028-04-03", 2500.1, False])
    )


def test_a_late_fraction_widens_a_parquet_column(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BYTES_A_ROW_GROUP", 1)
    column, values = Column("n", "number"), [1, None, Decimal("12.5"), 2, Decimal("0.125")]
    with (tmp_path / "n").open("wb") as stream, parquet.writer(stream, [column]) as write:
        for value in values:
            write(parquet.encode(Rows(["a"], {column: [value]}, {}, True)))
    found = pyarrow.parquet.read_table(tmp_path / "n")["n"]
    assert (found.to_pylist(), found.type) == (values, arrow.decimal128(38, 3))


def test_typed_labels_are_scored_and_written(folder, tmp_path):
    extractor = suchas.load(folder / "rule.json")
    right = Example(NEW, {"due": date(2028, 4, 3), "total": Decimal("2500.1"), "paid": False})
    wrong = Example(NEW + ".", {"due": date(2028, 3, 4), "paid": True})
    suchas.write_examples([right, wrong], tmp_path / "more.jsonl")
    again = suchas.read_examples(tmp_path / "more.jsonl")
    assert [example.types for example in again] == [right.types, wrong.types]
    assert suchas.evaluate(extractor, again[:1]).mistakes == ()
    scores = suchas.evaluate(extractor, again[1:]).fields
    assert (scores["due"].right, scores["due"].extra, scores["paid"].missed) == (0, 1, 1)


@pytest.mark.parametrize(
    ("type", "texts", "settling", "value"),
    [
        ("date", ["03/04/2026", "11/12/2026"], "03/25/2026", date(2026, 3, 4)),
        ("date", ["03/04/26", "11/12/26"], "25/03/26", date(2026, 4, 3)),
        ("number", ["1,204", "17,500"], "12,5", Decimal("1.204")),
    ],
)
def test_what_is_not_settled_is_a_doubt_until_documents_settle_it(type, texts, settling, value):
    unsure = learned(type, *texts)
    assert any(f"{texts[0]!r} could be" in doubt for doubt in unsure.report.doubts["v"])
    with pytest.raises(SuchasError, match="could be"):
        unsure.values(f"it is <{texts[0]}> now")
    assert learned(type, *texts, documents=[settling]).values(f"it is <{texts[0]}> now") == {"v": [value]}


def test_a_label_settles_the_order_for_the_other_dates_too():
    example = Example("from 03/04/2026 to 05/06/2026", {"from": "2026-04-03", "to": "05/06/2026"})
    extractor = suchas.learn([example], types={"to": "date"})
    assert extractor.values(example.document) == {"from": [date(2026, 4, 3)], "to": [date(2026, 6, 5)]}


def test_values_that_mix_conventions_are_read_by_their_shape():
    types = learned("date", "25.03.2026", "03/25/2026").saved.types
    assert [types["v"].convert(text).month for text in ("01.02.2026", "01/02/2026")] == [2, 1]


@pytest.mark.parametrize(
    ("text", "label", "value"),
    [
        ("3 listopada 2026", "2026-10-03", date(2026, 10, 3)),
        ("3 listopada 2026", "2026-11-03", date(2026, 11, 3)),
        ("25.03.55", "1955-03-25", date(1955, 3, 25)),
        ("7.5%", "0.075", Decimal("0.075")),
        ("(12.00)", "-12", Decimal(-12)),
        ("1.204", "1204", 1204),
        ("1,204", "1.204", Decimal("1.204")),
        ("25/Mar/2026:14:30:05 +0000", "2026-03-25T14:30:05Z", datetime(2026, 3, 25, 14, 30, 5, tzinfo=UTC)),
        ("1774449005", "2026-03-25 14:30:05", datetime(2026, 3, 25, 14, 30, 5)),
        ("1774449005000", "2026-03-25T14:30:05Z", datetime(2026, 3, 25, 14, 30, 5, tzinfo=UTC)),
        ("03-Jan-2027", "3 January 2027", date(2027, 1, 3)),
        ("2027-01-03 14:30", "Jan 3, 2027 2:30 PM", datetime(2027, 1, 3, 14, 30)),
        ("USD 2,577.10", "$2577.1", Decimal("2577.1")),
        ("3\xa0May 2027", "3 May 2027", "3\xa0May 2027"),
        ("$2.50", "$2.50", "$2.50"),
        ("2026-03-25", "2026-03-25", "2026-03-25"),
        ("2026-03-25", date(2026, 3, 25), date(2026, 3, 25)),
        ("12", 12, "12"),
        ("yes", "yes", "yes"),
    ],
)
def test_a_type_by_example(text, label, value):
    extractor = suchas.learn([Example(f"it is {text} now", {"v": label})])
    assert extractor.values(f"it is {text} now") == {"v": [value]}


def test_text_can_be_asked_for():
    extractor = suchas.learn([Example("ZIP 02134", {"zip": "2134"})], types={"zip": "text"})
    assert extractor.values("ZIP 02134") == {"zip": ["02134"]}


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ({"v": "int"}, "no type named 'int'"),
        ({"w": "date"}, "named 'w'"),
        ({"v": "date"}, "example 1: The 'v' value 'soon' is not a date"),
        ({"v": "flag"}, "one yes or no"),
    ],
)
def test_a_mistake_in_types(types, message):
    with pytest.raises(SuchasError, match=message):
        suchas.learn([Example("due soon", {"v": "soon"})], types=types)


def test_addresses_are_made_absolute():
    def page(link, head=""):
        return f'<html><head>{head}</head><a href="/">Home</a><a class="next" href="{link}">Next</a></html>'

    base = '<base href="https://a.test/x/">'
    pages = {f"https://a.test/x/p/{n}?a&b": page(f"p/{n}?a&amp;b", base) for n in (2, 3)}
    extractor = suchas.learn([Example(text, {"next": link}) for link, text in pages.items()])
    assert extractor.values(page("../9", '<base href="https://b.test/x/y/">')) == {
        "next": ["https://b.test/x/9"]
    }
    assert extractor.values(page("9"), base_url="https://c.test/x/") == {"next": ["https://c.test/x/9"]}
    response = httpx.Response(200, html=page("9"), request=httpx.Request("GET", "https://d.test/"))
    assert extractor.records(response, base_url="https://c.test/") == [{"next": "https://d.test/9"}]
    with pytest.raises(SuchasError, match="'9' is a relative address"):
        extractor.values(page("9"))


def test_a_column_of_ones_and_zeros_is_a_flag_unless_the_documents_say_them():
    lines = {
        "10.0.0.1 GET /a 503": 1,
        "10.0.0.7 GET /b 200": 0,
        "10.1.0.2 PUT /c 500": 1,
        "10.0.1.5 PUT /a 404": 0,
    }
    extractor = suchas.learn([Example(line, {"failed": label}) for line, label in lines.items()])
    assert [extractor.values(f"10.2.2.2 GET /z {code}")["failed"] for code in (502, 301)] == [[True], [False]]
    codes = suchas.learn([Example(f"exit {code}", {"code": code}) for code in (0, 1)])
    assert codes.types == {"code": "text"}


def test_a_flag_is_cross_validated():
    texts = {
        "Refund me": True,
        "I want a refund": True,
        "Not refunded": True,
        "Thanks": False,
        "I want more": False,
    }
    examples = [Example(text + end, {"refund": label}) for end in ".!" for text, label in texts.items()]
    assert suchas.cross_validate(examples, folds=2).fields["refund"].right == 6


def test_a_text_rule_does_not_import_babel():
    program = (
        "import sys, suchas;"
        "e = suchas.learn([suchas.Example('on 3 May 2027 at 5', {'d': '3 May 2027', 'n': 5})]);"
        "e.values('on 4 May 2027'); assert 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def taught(pairs, format=None, **keywords):
    return suchas.learn([Example(text, {"v": label}, format=format) for text, label in pairs], **keywords)


def test_ones_and_zeros_that_are_in_their_documents_by_chance_are_a_flag():
    lines = ["ERROR disk 1 of 0 full", "INFO 1 was disk 0 ok now", "ERROR 0 1", "INFO user 0 in 1"]
    assert taught(zip(lines, "1010", strict=True)).values("ERROR at 0") == {"v": [True]}
    lines = ["a,1,x y", "b c,0,1", "d,1,0"]
    assert taught(zip(lines, "101", strict=True)).types == {"v": "text"}


def test_true_and_false_that_json_holds_are_read_and_not_searched_for():
    pairs = [('{"ok": true, "n": 1}', True), ('{"ok": false, "n": 2}', False)]
    extractor = taught(pairs, "json")
    assert extractor.values('{"new": true, "ok": false}') == {"v": [False]}
    assert suchas.evaluate(extractor, [Example(pairs[0][0], {"v": True}, format="json")]).total.right == 1


def test_each_record_may_have_its_own_answer():
    records = [{"user": "ann", "admin": True}, {"user": "bob", "admin": False}]
    extractor = suchas.learn([Example("user=ann admin=true\nuser=bob admin=false\n", records=records)])
    assert extractor.records("user=eve admin=false\n") == [{"user": "eve", "admin": False}]


def test_a_number_of_json_has_a_decimal_point():
    extractor = taught([('{"p": 1.250}', "1.250"), ('{"p": 3}', "3")], "json", types={"v": "number"})
    assert extractor.values('{"p": 7.125}') == {"v": [Decimal("7.125")]}


def test_an_order_that_nothing_settles_is_the_only_doubt():
    days = ["03/04/2026", "05/06/2026", "01/02/2025"]
    [doubt] = taught([(f"due {day} x", day) for day in days], types={"v": "date"}).report.doubts["v"]
    assert "2026-03-04 or 2026-04-03" in doubt


def test_explain_says_how_a_field_is_read(folder):
    assert "Type: date, day first" in repr(suchas.load(folder / "rule.json").explain())


def test_a_number_that_would_lose_its_multiplier_is_never_taken_in_silence():
    pairs = [("Total: $1,204.50", "1204.5"), ("Total: $89.90", "89.9"), ("Total: $5.00", "5")]
    assert "'1.2M'" in " ".join(taught(pairs, documents=["Total: $1.2M"]).report.doubts["v"])
    assert not taught(pairs, documents=["Total: $1.20"]).report.doubts


def test_a_sum_keeps_a_minus_and_a_multiplier_that_no_example_has():
    pairs = [("Pay $1,204.50 now", "1204.5"), ("$89.90 is due", "89.9"), ("We sent $5.00.", "5")]
    extractor = taught(pairs)
    assert extractor.values("Back: -$4.00. From $5-$7 by Monday, $9 more")["v"] == [-4, 5, 7, 9]
    for text in ("$1.2M", "-$1.2m", "$3 billion"):
        with pytest.raises(SuchasError, match=r"is not a number without its|has 'm'"):
            extractor.values(text)


def test_a_number_is_printed_and_exported_as_learned_and_run_with_its_signs(tmp_path):
    extractor = taught([("Pay $1,204.50 now", "1204.5"), ("$89.90 is due", "89.9"), ("We sent $5.00.", "5")])
    assert len(str(extractor.rules["v"])) < 40
    assert "any sign" in extractor.explain().fields["v"].type
    extractor.save(tmp_path / "rule.json")
    loaded = suchas.load(tmp_path / "rule.json")
    assert loaded.values("-$4.00")["v"] == [-4]
    for target in ("python", "re2", "rust"):
        export = loaded.export(target)["v"]
        assert len(export.pattern) < 60
        assert "may give 4 for -$4" in export.notes[-1]
    assert re.findall(loaded.export("python")["v"].pattern, "$4.00 or $5") == ["4.00", "5"]
    assert taught(PRICES, start=loaded).values("-$4.00")["v"] == [-4]


@pytest.mark.parametrize("text", ["a;{};ok", "<html><p>Sum <b>{}</b></p></html>"])
def test_brackets_that_fill_a_cell_are_a_minus(text):
    extractor = taught([(text.format(v), v) for v in ("4.00", "12.50", "7.25")], types={"v": "number"})
    assert extractor.values(text.format("(4.00)"))["v"] == [-4]


def test_a_flag_may_be_a_kind_of_value():
    yeses = ["write to ann@example.com", "it is bob.lee@mail.org now", "cc: x@y.net", "z9@corp.de, thanks"]
    noes = ["write to Ann @ home", "it is example.com now", "cc: @team", "thanks, me@work"]
    extractor = taught([(text, text in yeses) for text in yeses + noes])
    assert [extractor.values(text)["v"] for text in ("or eve@shop.io", "or @eve")] == [[True], [False]]


PRICES = [("Paid $1,204.50 to Al", "1204.5"), ("A refund of $89.90", "89.9"), ("Total: $5.00.", "5")]


@pytest.mark.parametrize("page", ["{}", "<html><p class=sum>{}</p><p>Thanks</p></html>"])
def test_a_sign_or_multiplier_that_touches_a_number_is_never_dropped(page):
    extractor = taught([(page.format(text), label) for text, label in PRICES])
    for text, values in {"-$4.00": [-4], "−$4.00": [-4], "$-4.00": [-4], "$3.00-$5.00": [3, 5]}.items():
        assert extractor.values(page.format(f"Paid {text} to Bo"))["v"] == values
    for text in (
        "$1.2M",
        "$1.2m",
        "$3.50k",
        "$1.25bn",
        "$1.2b",
        "$1.20MM",
        "$1.2 million",
        "$2 bn",
        "$2 Mio.",
    ):
        with pytest.raises(suchas.SuchasError, match=r"is not a number without|has 'm'"):
            extractor.values(page.format(f"Paid {text} to Bo"))


@pytest.mark.parametrize("page", ["{}", "<html><p class=sum>{}</p><p>Thanks</p></html>"])
def test_an_accountants_negative_is_never_positive(page):
    extractor = taught([(page.format(text), label) for text, label in PRICES])
    right = {"$4.00-": [-4], "$4.00-, in all": [-4], "(only $4.00)": [4], "$4.00-5.00": [4], "$4.00--a": [4]}
    for text, values in right.items():
        assert extractor.values(page.format(f"Paid {text}"))["v"] == values
    for text, quoted in {"the fee ($4.00) today": r"'\(\$4.00\)' has brackets", "$4- $5": r"4- \$5"}.items():
        with pytest.raises(SuchasError, match=quoted):
            extractor.values(page.format(f"Paid {text}"))


@pytest.mark.parametrize("value", [-7, 7])
def test_an_example_says_what_brackets_mean(value):
    extractor = taught([*PRICES, ("Fee ($7.00) in May", str(value))])
    assert extractor.values("Sum ($7.00) in June")["v"] == [value]
    assert extractor.values("Paid -$4.00 to Bo")["v"] == [-4]


def test_brackets_around_an_amount_with_no_currency():
    extractor = taught([(text.replace("$", ""), label) for text, label in PRICES])
    assert extractor.values("The fee (USD 4.00) is due, less 2.50-")["v"] == [4, Decimal("-2.5")]
    with pytest.raises(SuchasError, match="has brackets"):
        extractor.values("Paid (4.00)")


@pytest.mark.parametrize("line", ["{d} {n} {v} by card", "{d} {v} {n}", "{d} {n} paid {v}", "{d};{n};{v};ok"])
def test_a_template_keeps_signs_and_multipliers(line):
    rows = [("2024-01-02", "Ann", "12.50"), ("2024-02-12", "Bob Ray", "7.25"), ("2024-03-22", "Cy", "130.00")]
    examples = [
        Example(line.format(d=d, n=n, v=f"${v}"), records=[{"d": d, "n": n, "v": v}]) for d, n, v in rows
    ]
    extractor = suchas.learn(examples, types={"v": "number"}, workers=1)
    for text, value in {"$4.00": 4, "$4.00-": -4, "$(4.00)": -4, "-$4.00": -4, "($4.00)": -4}.items():
        assert [row["v"] for row in extractor.records(line.format(d="2024-05-05", n="Di", v=text))] == [value]
    with pytest.raises(SuchasError, match=r"'1\.2 million' is not a number without"):
        extractor.records(line.format(d="2024-05-05", n="Di", v="$1.2 million"))
    assert not extractor.records(line.format(d="2024-05-05", n="Di", v="4.00"))


@pytest.mark.parametrize("line", ["{n} paid {v} today", "To {n}.\nYour total is {v}\nBye"])
@pytest.mark.parametrize("labels", [("4", "12", "725"), ("4.00", "12.50", "7.25")])
def test_a_number_after_a_label_keeps_signs_that_no_example_has(line, labels):
    rows = zip(("A-17", "A-204", "A-33"), labels, strict=True)
    examples = [Example(line.format(n=n, v=v), {"n": n, "v": v}) for n, v in rows]
    extractor = suchas.learn(examples, types={"v": "number"}, workers=1)
    for text, value in {"-4": -4, "−4": -4, "4-": -4, "1e3": 1000, "1'204": 1204}.items():
        assert extractor.values(line.format(n="A-5", v=text))["v"] == [value]


@pytest.mark.parametrize(
    ("header", "record"),
    [
        ("", "Invoice: A-{n}\nCustomer: Bo\nTotal: {v}\n\n"),
        ("", "id=A-{n} total={v} user=bo\n"),
        ("ID       NAME      TOTAL\n", "A-{n:<5}  Bo   {v:>10}\n"),
    ],
)
def test_a_refund_keeps_its_row_in_any_layout(header, record):
    sums = ["$4.00", "$12.50", "$7.25", "$3.00", "-$5.00", "($6.00)"]
    text = header + "".join(record.format(n=n, v=v) for n, v in enumerate(sums))
    first = [{"id": f"A-{n}", "v": v[1:]} for n, v in enumerate(sums[:3])]
    extractor = suchas.learn([Example(text, records=first, partial=True)], types={"v": "number"}, workers=1)
    assert [row["v"] for row in extractor.records(text)][3:] == [3, -5, -6]


def test_a_label_that_is_a_whole_text_node_is_as_written():
    page = "<html><h1>March 18, 2025</h1><p><span hidden>20251</span>03/18/2025</p></html>"
    assert taught([(page, "03/18/2025")]).values(page) == {"v": ["03/18/2025"]}


def test_a_unit_that_the_examples_leave_out_costs_no_minus():
    extractor = taught([(f"off by {n}ms ok", n) for n in ("12", "340", "7")], types={"v": "number"})
    assert extractor.values("off by -3ms ok") == {"v": [-3]}


def test_a_bare_number_keeps_a_minus_before_a_currency_and_is_never_part_of_a_code():
    extractor = taught(
        [("a 89.90", "89.90"), ("5.00 b", "5.00"), ("so 12.10 c", "12.10")], types={"v": "number"}
    )
    assert extractor.values("back -$5.10") == {"v": [Decimal("-5.10")]}
    with pytest.raises(SuchasError, match="is not a number"):
        extractor.values("took 1.5h30")


def test_a_hyphen_after_a_word_is_no_minus_in_a_row():
    row = Template((Slot("name", r"\S.*?"), " *", Slot("v", r"\d+"), "$"))
    wider = with_signs(RecordRule(region=row), {"v": Number(signs=tuple(SIGNS["number"]))}).region
    assert [wider.regex.match(line)[2] for line in ("Room-4", "Room -4")] == ["4", "-4"]


def test_a_number_does_not_take_in_the_next_one_where_columns_run_together():
    row = Template((Slot("v", r"[\d.]+"), " *", Slot("change", r"-?[\d.]+")))
    wider = with_signs(RecordRule(region=row), {"v": Number(signs=tuple(SIGNS["number"]))}).region
    assert wider.regex.match("85.7-5.3 61.1").groups() == ("85.7", "-5.3")


def test_a_label_that_stands_inside_a_token_is_text():
    assert taught([("0930", "930"), ("0815", "815"), ("1145", "1145")]).types == {"v": "text"}


def test_true_and_false_that_each_document_has_as_written_are_text():
    lines = {
        "audit_log: false  # until March": "false",
        "  cache.enabled: true": "true",
        "max_items: 20": None,
    }
    extractor = suchas.learn([suchas.Example(line, {"state": value}) for line, value in lines.items()])
    assert extractor.values("dark_mode: true") == {"state": ["true"]}


def test_a_minus_before_a_currency_code_counts():
    amounts = {"paid CHF 4.50 today": "4.50", "sum CHF 12.00": "12.00", "CHF 7.25 is due": "7.25"}
    extractor = suchas.learn([suchas.Example(t, {"v": v}) for t, v in amounts.items()], types={"v": "number"})
    assert extractor.values("refund -CHF 5.10")["v"] == [Decimal("-5.10")]


def test_a_long_export_names_the_short_regex():
    extractor = taught([("See INV-2041.", "INV-2041"), ("INV-77 is due", "INV-77"), ("(INV-310)", "INV-310")])
    assert f"{extractor.rules['v']} finds the same" in extractor.export("re2")["v"].notes[-1]


def outcome(extractor, text):
    try:
        return extractor.values(text)["v"]
    except SuchasError:
        return "an error"


@pytest.mark.parametrize("line", ["Total: {} in all", "We paid ${}.", "so {} it is", "A-1;{};ok"])
@pytest.mark.parametrize("labels", [("4", "12", "725"), ("4.00", "12.50", "7.25")])
def test_a_number_is_right_or_an_error_whatever_stands_beside_it(line, labels):
    extractor = taught([(line.format(label), label) for label in labels], types={"v": "number"})
    assert outcome(extractor, line.format("4.00")) == [4]
    for text in ("1 204.50", "1\xa0204.50", "1'204.50", "1,204.50"):
        assert outcome(extractor, line.format(text)) in ([Decimal("1204.5")], "an error", []), text
    for text in ("4.00 CR", "4.00DR", "4,00 S", "4.00 Million", "4.00 K", "1/2", "1 1/2", "2^10", "<4.00"):
        assert outcome(extractor, line.format(text)) in ("an error", []), text


def test_a_number_that_the_examples_have_beside_the_value_is_no_group_of_thousands():
    pairs = [("GET /a 200 5120", "200"), ("PUT /b/c 404 12", "404"), ("GET / 500 0", "500")]
    assert taught(pairs, types={"v": "number"}).values("GET /z 301 512") == {"v": [301]}


@pytest.mark.parametrize(
    ("written", "labels", "values"),
    [
        ("4.00 CR|12.50|7.25 CR", "4.00|12.50|7.25", {"3.00 CR": 3, "3.00 DR": -3}),
        ("4.00|12.50 CR|7.25", "4.00|-12.50|7.25", {"3.00 CR": -3, "3.00": 3, "3.00 DR": 3}),
        ("4,00 S|12,50|7,25 S", "-4.00|12.50|-7.25", {"3,00 S": -3, "3,00 H": 3}),
        ("1.2M|850k|3M", "1200000|850000|3000000", {"2.5k": 2500, "0.4M": 400_000, "7": 7}),
        ("1.2 million|40|3 million", "1200000|40|3000000", {"2.5 million": 2_500_000, "2bn": 2 * 10**9}),
    ],
)
def test_the_labels_say_what_a_suffix_means(written, labels, values, tmp_path):
    lines = ("Balance: {}", "On 3 May, Balance: {} (final)", "Balance: {}, thanks")
    texts = map(str.format, lines, written.split("|"))
    taught(zip(texts, labels.split("|"), strict=True), types={"v": "number"}).save(tmp_path / "rule.json")
    extractor = suchas.load(tmp_path / "rule.json")
    assert {text: extractor.values(f"Balance: {text}")["v"][0] for text in values} == values
    assert outcome(extractor, "Balance: 2 Mrd") in ("an error", [])


def test_a_regex_of_ones_own_takes_in_signs_too():
    extractor = taught(PRICES, start={"v": r"(?i)\$([\d,]+\.\d\d)"})
    assert str(extractor.rules["v"]) == r"(?i)\$([\d,]+\.\d\d)"
    assert extractor.values("-$4.00") == {"v": [-4]}


def test_a_datetime_takes_in_the_time_that_follows_it():
    extractor = taught(
        [(f"Due {day} May 2027, {word}", f"{day} May 2027") for day, word in ((3, "ok"), (17, "or so"))],
        types={"v": "datetime"},
    )
    times = {
        "at noon": (12,),
        "at 14:30": (14, 30),
        "2:30:05 PM": (14, 30, 5),
        "at 2 in the afternoon": (14,),
    }
    for text, time in (times | {"at Leeds": ()}).items():
        assert extractor.values(f"Due 9 June 2027 {text}.") == {"v": [datetime(2027, 6, 9, *time)]}
    for text in ("at midnight", "14:30 EST", "14:30 +0100"):
        assert outcome(extractor, f"Due 9 June 2027 {text}.") == "an error"


def test_a_time_takes_in_its_half_of_the_day():
    moments = ["2027-05-03 14:30", "2027-06-17 09:05"]
    extractor = taught([(f"seen {moment} GET /", moment) for moment in moments], types={"v": "datetime"})
    assert extractor.values("seen 2027-07-01 02:30 PM GET /") == {"v": [datetime(2027, 7, 1, 14, 30)]}


def test_a_label_without_its_zeros_is_not_another_number_that_looks_like_it():
    pairs = [
        (f"Glucose {text} mmol/L\nCRP 12 (<5)", text.removesuffix(".0")) for text in ("9.1", "10.7", "5.0")
    ]
    assert taught(pairs).values("Glucose 5.3 mmol/L\nCRP 3 (<5)") == {"v": [Decimal("5.3")]}


def test_thousands_before_a_decimal_comma_are_one_number():
    extractor = taught([("soit 89,90 €", "89.9"), ("5,00 € de port", "5"), ("à 12,10 €.", "12.1")])
    assert extractor.values("prix 1 603,45 €") == {"v": [Decimal("1603.45")]}


def test_amounts_that_are_text_raise_a_doubt_where_they_would_lose_a_sign():
    pairs = [(f"Total due ${text} {word}", text) for text, word in (("9.10", "now"), ("154.20", "by May"))]
    doubts = taught(pairs, documents=["Total due ($12.00) now"]).report.doubts["v"]
    assert any("'($12.00)'" in doubt and "v=number" in doubt for doubt in doubts)
    assert not taught(pairs, documents=["Total due $12.00 now"]).report.doubts


@pytest.mark.parametrize(
    ("labels", "others", "years"),
    [
        ({"25/03/75": "1975-03-25", "17/06/90": "1990-06-17"}, ["55", "38", "04"], [1955, 1938, 2004]),
        ({"25/03/75": "25/03/75", "17/06/62": "17/06/62"}, ["41", "99", "15"], [1941, 1999, 2015]),
        ({"25/03/26": "2026-03-25", "17/06/27": "2027-06-17"}, ["98", "45", "57"], [1998, 2045, 2057]),
        ({"25/03/61": "1861-03-25", "17/06/90": "1890-06-17"}, ["48", "05"], [1848, 1905]),
    ],
)
def test_the_century_turns_where_there_are_no_years(labels, others, years):
    documents = [f"born 14/02/{year} x" for year in others]
    pairs = [(f"born {text} x", label) for text, label in labels.items()]
    extractor = taught(pairs, types={"v": "date"}, documents=documents)
    assert [extractor.values(text)["v"][0].year for text in documents] == years


def test_a_value_in_another_unit_is_an_error():
    pairs = [(f"a;{text};ok", text) for text in ("12 kg", "1.5 kg", "7 KG")]
    extractor = taught(pairs, types={"v": "number"}, start={"v": ";(.+);"})
    assert [outcome(extractor, f"a;{text};ok") for text in ("3 kg", "3", "300 g")] == [[3], [3], "an error"]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_a_column_of_labels_has_one_order_of_day_and_month(form):
    days = [date(2027, month, day) for month in (1, 3, 6) for day in (1, 3, 6, 20)][1:]
    text = "".join(f"{day:%d %b %Y}  A-{n}\n" for n, day in enumerate(days))
    first = [{"v": day.strftime(form), "id": f"A-{n}"} for n, day in enumerate(days[:2])]
    extractor = suchas.learn([Example(text, records=first, partial=True)], workers=1)
    assert [row["v"] for row in extractor.records(text)] == days
    assert not extractor.report.mistakes


def test_labels_that_leave_out_the_cents_are_text():
    extractor = taught([("$1,204.00", "1,204"), ("$0.50", "0"), ("$45.10", "45")])
    assert extractor.values("$1,007.05") == {"v": ["1,007"]}


def test_a_column_of_paths_may_name_files_that_exist(tmp_path):
    (path := tmp_path / "notes.txt").touch()
    extractor = taught([("/etc/a.conf", "a.conf"), ("/home/bo/x/b.png", "b.png"), ("/srv/c d.md", "c d.md")])
    assert extractor.values(str(path)) == {"v": ["notes.txt"]}


def test_a_word_or_symbol_that_no_example_has_is_an_error():
    cells = {"start": {"v": ";(.+);"}}
    number = taught([(f"a;{text};", text) for text in ("$4.50", "7.25")], types={"v": "number"}, **cells)
    for text in ("DR 4.00", "4.00 (CR)", "4.00 debit", "minus 4", "▲4", "4 dozen", "TEUR 4", "4¢", "4.00)"):
        assert outcome(number, f"a;{text};") == "an error", text
    for text, value in {"USD 4": 4, "US$4": 4, "(€4)": -4, "4.00 € -": -4, "+4%": 4}.items():
        assert outcome(number, f"a;{text};") == [value], text
    moment = taught([("a;25.3.2027 14:30 Uhr;", "25.3.2027 14:30 Uhr")], types={"v": "datetime"}, **cells)
    assert outcome(moment, "a;26.3.2027 2:30 Uhr;") == [datetime(2027, 3, 26, 2, 30)]
    assert outcome(moment, "a;26.3.2027 2:30 nachmittags;") == "an error"
