import random
from datetime import date
from decimal import Decimal

import pandas
import polars
import pyarrow as arrow
import pyarrow.compute
import pytest

import suchas
from suchas import Extractor, SuchasError, rule_file
from suchas.batch import frames
from suchas.datatypes.addresses import Url
from suchas.datatypes.dates import DAY_FIRST, Date, DateTime
from suchas.datatypes.flags import Flag
from suchas.datatypes.numbers import COMMA, POINT, Number
from suchas.examples.unlabelled import sample_of
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule
from suchas.text.rows.template import Cell, Option, Slot, Template

FRAMES = {"pandas": pandas.DataFrame, "polars": polars.DataFrame, "arrow": arrow.table}
EXAMPLES = {
    "text": [
        "Rechnung fällig 25.03.2026, Summe 1.204,50 EUR, bezahlt",
        "Rechnung fällig 02.11.2026, Summe 89,90 EUR, offen",
        "Rechnung fällig 14.01.2027, Summe 17.000,00 EUR, bezahlt",
        "Mahnung folgt",
    ],
    "due": [date(2026, 3, 25), date(2026, 11, 2), date(2027, 1, 14), None],
    "total": [1204.5, 89.9, 17000.0, None],
    "paid": [1, 0, 1, 0],
}
NEW = "Rechnung fällig 03.04.2028, Summe 2.500,10 EUR, offen"
BAD = "Rechnung fällig 31.02.2028, Summe 5,00 EUR, bezahlt"


@pytest.fixture(scope="module")
def extractor():
    return suchas.learn(pandas.DataFrame(EXAMPLES))


def extractor_of(extractor, rule, types=None):
    statistics = extractor.saved.fields["due"]
    names = [*(name for _, each in rule.walk() for name in each.fields), *(types or {})]
    fields = dict.fromkeys(names, statistics)
    return Extractor(rule_file.SavedRule(rule_file.VERSION, "text", "auto", rule, fields, types or {}))


@pytest.mark.parametrize("library", FRAMES)
def test_a_frame_teaches_and_gets_typed_columns(library):
    frame = FRAMES[library]({"n": [1, 2, 3], "text": [NEW, None, "nichts"]})
    extractor = suchas.learn(FRAMES[library](EXAMPLES), documents=frame["text"])
    result = extractor.table(frame)
    assert type(result) is type(frame)
    assert arrow.table(result).to_pydict() == {
        "n": [1, 2, 3],
        "text": [NEW, None, "nichts"],
        "due": [date(2028, 4, 3), None, None],
        "total": [Decimal("2500.10"), None, None],
        "paid": [False, None, False],
    }
    assert arrow.table(extractor.table(frame[:0])).schema.types[2:] == arrow.table(result).schema.types[2:]


def test_the_index_stays_and_each_record_has_a_row(extractor):
    series = pandas.Series([NEW, float("nan"), f"{NEW}\n{NEW}"], index=["b", "a", "a"], name="total")
    result = extractor.table(series)
    assert list(result.index) == ["b", "a", "a", "a"]
    assert list(result.columns) == ["total_input", "due", "total", "paid"]
    assert result["total"].sum() == Decimal("7500.30")


@pytest.mark.parametrize("library", FRAMES)
@pytest.mark.parametrize("fewest", [0, 100], ids=["compiled", "plain"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_of_several_lines_has_a_row_for_each_record(extractor, monkeypatch, library, fewest, end):
    monkeypatch.setattr(frames, "_FEWEST_COMPILED", fewest)
    named = extractor_of(extractor, RecordRule(fields={"name": regex(r"(?m)^Name: (.+)")}))
    frame = FRAMES[library]({"n": [1, 2], "text": [f"Name: Bo{end}Name: Cy{end}", "Name: Di"]})
    result = arrow.table(named.table(frame)).to_pydict()
    assert (result["n"], result["name"]) == ([1, 1, 2], ["Bo", "Cy", "Di"])


def test_a_value_that_will_not_convert_is_an_error_in_its_row(extractor, caplog):
    result = extractor.table(polars.Series([NEW, BAD]))
    assert result["total"].to_list() == [Decimal("2500.1"), 5]
    assert result["error"].to_list() == [None, "The 'due' value '31.02.2028' is not a date."]
    assert "row 1" in caplog.text


def test_documents_are_sampled_from_all_over_a_column():
    sample = sample_of(pandas.Series([None, *map(str, range(50_000))]))
    assert len(sample) == 2000
    assert int(sample[-1].document) > 49_000


def test_mistakes_name_the_columns(extractor):
    frame = pandas.DataFrame({"body": [NEW], "id": [1]})
    for call, message in (
        (lambda: extractor.table(frame), "body, id"),
        (lambda: extractor.table(frame, "bodi"), "Did you mean 'body'"),
        (lambda: extractor.table([NEW]), "not a list"),
        (lambda: suchas.learn(frame.assign(id="x-7")), "Name one column `text`"),
    ):
        with pytest.raises(SuchasError, match=message):
            call()


def regex(*patterns):
    return RegexRule(patterns, natural=True)


def template(*parts):
    return RecordRule(Template(parts), dict.fromkeys(Template(parts).fields, Cell()))


PIECES = [
    *"ab é\u0301 😀 日本 \0 k= 1 23 007 . , - $ 1,204 1.204,5 12.50 25.03.2026 31.02.2026 ( ) /p http://a.b/".split(),  # noqa: SIM905
    *[" "] * 8,
    *("\n", "\r\n", "\xa0", "2026-03-25T10:00:00", "2026-03-25 24:00:00", "x" * 5000),
]
NUMBERS = regex(r"[-$(]?\d[\d.,]*\)?")
RULES = [
    ({"a": regex(r"\b\w+\b")}, {}),
    ({"a": regex(r"k=(\S*)"), "b": regex(r"(?m)^\d+", r"(?<= )(\w+?) \d")}, {}),
    ({"a": regex(r"(?m)(?<!\w)[^\W\d].*$"), "b": regex(r"\A.(.)")}, {}),
    ({"a": regex(r"(a)|(\d)b?")}, {}),
    ({"a": regex(r"\d*")}, {}),
    ({"a": NUMBERS}, {"a": Number((POINT,))}),
    ({"a": NUMBERS}, {"a": Number((COMMA,))}),
    ({"a": regex(r"-?[\d.]{1,9}")}, {"a": Number((POINT,))}),
    ({"a": regex(r"[-\d]{1,9}")}, {"a": Number()}),
    ({"a": regex(r"\d\d\.\d\d\.\d{4}")}, {"a": Date((DAY_FIRST,)), "f": Flag(regex(r"\d", r"k=(\w*)"))}),
    ({"a": regex(r"2026-03-25.\d\d:00:00")}, {"a": DateTime(has_zone=False), "f": Flag(regex(r"\bab"))}),
    (template(Slot("a", r"\w+"), Option((" +", Slot("b", r"\d+"), r"\.")), Slot("c", ".*?"), r"\s*$"), {}),
    (
        RecordRule(children=(template("k=", Slot("a", r"\d*")), template(Slot("b", "."), Slot("a", r"\d+")))),
        {"a": Number(), "f": Flag(regex("ab"))},
    ),
    ({"a": regex(r"\S*/\S*")}, {"a": Url()}),
]


@pytest.mark.parametrize(("fields", "types"), RULES)
def test_the_compiled_way_gives_what_records_does(extractor, monkeypatch, fields, types):
    chance = random.Random(0)
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(6))) for _ in range(1500)]
    # A slice with nulls over text, as filters leave them.
    given = arrow.compute.if_else([chance.random() < 0.9 for _ in texts], arrow.array(texts), None)[7:]
    extractor = extractor_of(
        extractor, RecordRule(fields=fields) if isinstance(fields, dict) else fields, types
    )
    expected = extractor.table(given)
    monkeypatch.setattr(frames, "_FEWEST_COMPILED", 1)
    assert extractor.table(given).to_pylist() == expected.to_pylist()
    assert expected["a"].null_count < len(expected)
    if not types:
        blank = [dict.fromkeys(extractor.fields)]
        records = [row for text in given.to_pylist() for row in extractor.records(text or "") or blank]
        assert expected.select(extractor.fields).to_pylist() == records
