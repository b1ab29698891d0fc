import random

import pytest

from suchas import Example, learn
from suchas.batch.compiled_job import CompiledJob
from suchas.batch.job import Job
from suchas.datatypes.dates import DAY_FIRST, Date, DateTime
from suchas.datatypes.engine import TypedEngine
from suchas.datatypes.flags import Flag
from suchas.datatypes.numbers import COMMA, POINT, Number
from suchas.formats import TEXT
from suchas.inputs.batches import Lines, Passage
from suchas.outputs.output import Output
from suchas.records.layout import Layout
from suchas.records.rule import RecordRule
from suchas.regex import native
from suchas.regex.rule import RegexRule
from suchas.text.engine import TextEngine
from suchas.text.rows.blocks import Blocks, Label
from suchas.text.rows.stream import is_by_line
from suchas.text.rows.template import Cell, Option, Slot, Template
from tests.batch.test_frames import regex, template

PIECES = [
    *'ab é\u0301 😀 日本 \0 k= 1 23 007 . , - --- = + ＝ " \\ \x01 \x7f : [ ]'.split(),  # noqa: SIM905
    *("$", "1,204", "12.50", "0.00000001"),
    *("25.03.2026", "31.02.2026", "2026-03-25T10:00:00", "2026-03-25 24:00:00", "\t", "\xa0", "\u2003", ": "),
    *[" "] * 10,
]
FIELDS = {"a": regex(r"\b[a-z]\w*"), 'b"': regex(r"(?<![\d.])-?\d+"), "source": regex(r"[=+＝]\S*", r"\s(-)")}
SYSLOG = template(
    Slot("a", r"\S+"),
    " +",
    Slot("b", r"\S.*?"),
    Option((r"\[", Slot("c", r"[^\]\n]*"), r"\]")),
    ":",
    Slot("d", r".*\S"),
)
NUMBERS = regex(r"^[-$]?\d[\d.,]*")


def rows(*templates, **fields):
    return RecordRule(fields=fields, children=templates)


TRACES = rows(template(Slot("a", r"\d\S*"), " +", Slot("b", r".*\S(?:\s*\n(?![\d=]).*\S)*"), r"\s*$"))
PAIRS = RecordRule(
    Blocks(Template((Slot("a", r"\d*"), ".*(?:k=|:)")), until=""),
    {
        "a": Cell(),
        "b": Label(r'(?<![\w-])k="?((?<=")[^"\n]*|[^\s"].*?(?= +\w+=|\s*$))'),
        "c": Label(r": *(\S*)"),
    },
)
LABELS = {"b": Label(r"k=(\S*)"), "c": Label(r"^[ \t]*: *(.*\S)")}
BLOCKS = [
    rows(RecordRule(Blocks(Template((Slot("a", r"\d+"), r"(?:\s|$|\.)")), until), {"a": Cell(), **LABELS}))
    for until in (None, r"[ \t]*$")
]
RULES = [
    *((each, {}) for each in BLOCKS),
    (rows(PAIRS, SYSLOG), {}),
    (TRACES, {}),
    (RecordRule(fields=FIELDS), {}),
    (
        RecordRule(
            fields=FIELDS, layout=Layout(tuple(FIELDS), roles={"a": "section", 'b"': "list"}, depth=2)
        ),
        {},
    ),
    (RecordRule(fields={"a": regex(r"(?<=[ =])(.+?)[.,]"), "none": RegexRule(()), "b": regex(r"\t.*")}), {}),
    (RecordRule(fields={"a": regex(r"(\S{2,})[ -]*\d\b"), "b": regex(r"\d*?(?<!3)[.,]")}), {}),
    (rows(SYSLOG), {}),
    (rows(template("k=", Slot("a", ".*?"), r"\s*$"), SYSLOG, none=RegexRule(())), {}),
    (rows(template("(?!ab)", Slot("a", r"[^,\n]*"), ",", Slot("b", ".*"))), {}),
    (RecordRule(fields={"a": NUMBERS, "b": regex(r"\d+$")}), {"b": Number(), "a": Number((POINT,))}),
    (RecordRule(fields={"a": NUMBERS}), {"a": Number((COMMA,))}),
    (rows(template(Slot("a", r"\d\S+"), " ", Slot("b", r"\S+"))), {"a": Date((DAY_FIRST,)), "b": Number()}),
    (RecordRule(fields={"a": regex(r"^2026-03-25.\d\d:00:00")}), {"a": DateTime(has_zone=False)}),
    (RecordRule(fields=FIELDS), {"f": Flag(regex(r"\d\.")), "g": Flag(regex("k="))}),
    (rows(SYSLOG), {"f": Flag(regex(r"\d \S")), "a": Number()}),
]


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", None])
@pytest.mark.parametrize(("rule", "types"), RULES)
def test_the_compiled_job_gives_the_outcome_of_the_engine(rule, types, format):
    chance = random.Random(0)
    lines = ["".join(chance.choices(PIECES, k=chance.randrange(9))) for _ in range(600)]
    if rule not in BLOCKS:
        lines.insert(200, "1 a" + "[" * 3000 + "[]" * 6000 + ":k")
        lines.insert(300, "1 ab[é]: k=" + "日" * 17_000 + ", 2")
    lines = [line.replace("\xa0", "") for line in lines] if "f" in types or rule in BLOCKS else lines
    batch = Lines('=a, "é".log', 99_901, ("\n".join(lines) + "\n").encode())
    batch = Passage(*batch[:2], batch.text, is_numbered=True) if rule in (TRACES, *BLOCKS) else batch
    engine = TextEngine(rule)
    typed = TypedEngine(engine, TEXT, {**dict.fromkeys(engine.fields), **types}, types)
    for in_records in (False, True) if format else (False,):
        job = Job(typed, in_records, format and Output(None, format).encode)
        expected, found = job(batch), CompiledJob.like(job, format, isinstance(batch, Lines))(batch)
        assert any(each.present for each in expected.tally.fields.values())
        if format == "parquet":
            assert found.output.schema == expected.output.schema
            assert found.output.to_pylist() == expected.output.to_pylist()
        elif format:
            assert bytes(found.output).split(b"\n") == expected.output.split(b"\n")
        assert found.tally.fields == expected.tally.fields
        assert found.tally.unfit == expected.tally.unfit
        assert found._replace(output=None) == expected._replace(output=None)


def test_a_time_at_the_end_of_a_template_keeps_it_to_its_line_and_compiled():
    lines = [(f"2026-03-1{n} 10:0{n}:00", f"u{n * 37}") for n in range(4)]
    examples = [Example(f"{user} left at {time}", {"user": user, "time": time}) for time, user in lines]
    typed = learn(examples, types={"time": "datetime"}).typed
    assert is_by_line(typed.engine.rule)
    assert CompiledJob.like(Job(typed), None, are_lines=True)


def test_a_lone_dash_is_no_formula_on_either_path():
    engine = TextEngine(RecordRule(fields={"a": regex(r"\S+")}))
    job = Job(TypedEngine(engine, TEXT, engine.fields, {}), False, Output(None, "csv").encode)
    batch = Lines("a", 1, b"-\n-A1\n--1\n- =1\n")
    for each in (job, CompiledJob.like(job, "csv", True)):
        assert bytes(each(batch).output) == b"a:1,-,\r\na:2,'-A1,\r\na:3,'--1,\r\na:4,\"'-\n=1\",\r\n"


def test_damaged_machine_code_is_not_loaded(tmp_path):
    file = tmp_path / "new" / "kernel.o"
    assert native._saved(file, b"code")
    assert native._read(file) == b"code"
    file.write_bytes(file.read_bytes()[:-1])
    assert native._read(file) is None


def test_a_costly_branch_that_is_tied_to_the_line_start_leaves_the_rule_compiled():
    engine = TextEngine(RecordRule(fields={"a": regex(r"^\w+\w*\w*\w*\w*:", r"#\d+")}))
    job = Job(TypedEngine(engine, TEXT, engine.fields, {}), False, Output(None, "csv").encode)
    batch = Lines("a", 1, b"ab: c\nd #12\n")
    assert bytes(CompiledJob.like(job, "csv", True)(batch).output) == b"a:1,ab:,\r\na:2,#12,\r\n"
