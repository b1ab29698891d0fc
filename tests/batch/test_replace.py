"""Replacing values, and keeping every other byte."""

import codecs
import gzip
import json
import re
from pathlib import Path
from random import Random

import msgspec
import pytest

from suchas import Example, SuchasError, learn
from suchas.inputs import streams
from suchas.records.rule import RecordRule
from suchas.regex.rule import RegexRule
from suchas.replacement.edits import Replacer
from suchas.text.rows.template import Cell, Option, Slot, Template
from tests.batch.rules import extractor_of, ports


def replaced(suchas, content, *options, name="in.txt"):
    Path(name).write_bytes(content)
    result = suchas("replace", "rule.json", name, *options)
    assert Path(name).read_bytes() == content
    assert result.exit_code == 0, result.stderr
    return result.stdout_bytes


def test_a_template_or_a_function_gives_the_new_text():
    assert ports().replace("port 22 for ann") == "port [port] for [user]"
    assert ports().replace(b"port 22.", "{{{field}={value}}}\\1") == "port {port=22}\\1."
    assert ports().replace("port 22 for ann", lambda match: "*" * len(match.value)) == "port ** for ***"


@pytest.mark.parametrize("template", ["{name}", "{}", "{", "{value.upper}", "{value:d}"])
def test_a_wrong_template_is_refused(template):
    with pytest.raises(SuchasError, match="A template may hold"):
        ports().replace("nothing", template)


def test_values_that_overlap_are_replaced_as_one():
    extractor = extractor_of({"a": "12", "b": "1234", "c": "3456", "d": "4", "e": "7"})
    assert extractor.replace("0123456789") == "0[b][e]89"


def test_a_rule_for_markup_is_refused():
    extractor = learn([Example(f"<html><b>{name}</b>x", {"name": name}) for name in ("Ann", "Bob")])
    with pytest.raises(SuchasError, match="Only a rule for text"):
        extractor.replace("<html><b>Eve</b>")


@pytest.mark.parametrize("block_size", [7, 2**20])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_encodings_and_line_ends_stay(suchas, monkeypatch, mark, encoding, block_size):
    monkeypatch.setattr(streams, "_BLOCK_SIZE", block_size)
    text = "\u0a05\u0100\u0a05😀 port {} é\r\n\n for {}\rport {}"
    expected = mark + text.format("[port]", "[user]", "[port]").encode(encoding)
    assert replaced(suchas, mark + text.format(22, "José", 1).encode(encoding)) == expected


def test_stray_bytes_and_holes_stay(suchas):
    text = b"caf\xc3\xa9 \x81\xff port %s\n\0\0\0\0\0port %s for %s.\n"
    assert replaced(suchas, text % (b"1", b"2", b"Jos\xe9"), "--with", "x") == text % (b"x", b"x", b"x")


def test_a_character_with_two_spellings_keeps_its_own(suchas):
    text = b"\xfb\xfc\xee\xe0 for %s \xfb\xfc\xee\xe0\n"
    assert replaced(suchas, text % b"\xfb\xfc", "--encoding", "shift_jis") == text % b"[user]"
    assert (
        "has no '😀'"
        in suchas("replace", "rule.json", "in.txt", "--encoding", "cp932", "--with", "😀").stderr
    )


def test_in_csv_only_the_column_changes(suchas):
    table = 'Title\r\n\r\nnote;Body\r\n"port 1;";"""port {}\r\nport {}"\r\n\r\nport 4;{}\r\nshort\r\n"";none'
    result = replaced(
        suchas, table.format(2, 3, "port 5").encode(), "--column", "body", "--with", 'a;"', name="a.csv"
    )
    assert result.decode() == table.format('a;""', 'a;""', '"port a;"""')


def test_in_json_lines_only_the_values_change(suchas, caplog):
    lines = '{"x":1}\n{ "a" : 1.50, "b":[{"c":"\\ud83d\\ude00\\/\\n port %s for %s"}], "c":"port 3"}\r\n\n'
    content = (lines % (22, "Jos\\u00e9")).encode()
    result = replaced(suchas, content, "--column", "b[0].c", "--with", '"', name="a.jsonl")
    assert result.decode() == lines % ('\\"', '\\"')
    assert "stay as they were: 1" in caplog.text
    assert json.loads(result.splitlines()[1])["b"][0]["c"].endswith('port " for "')


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "body\nport 1\n", "no column named 'text'"),
        ("a.csv", "id,text\n1,hello, port 1\n", "more cells than the header"),
        ("a.jsonl", '{"body": "port 1"}\n', "no column named 'text'"),
        ("a.jsonl", '{"text": "port 1", "text": "port 2"}\n', "given twice"),
        ("a.eml", "Content-Transfer-Encoding: base64\n\ncG9ydCAx\n", "--as-text"),
        ("a.eml", "Subject: port\n 1\n\nHello\n", "--as-text"),
        ("mail", "To: a\nContent-Transfer-Encoding: base64\n\ncG9ydCAx\n", "encoded mail"),
        ("a.pdf", "%PDF-1.4 port 1", "--as-text"),
        ("a.xlsx", "PK", "only in text"),
        ("a.bin", "\0\1\0\2\0\3 port 1", "binary"),
    ],
)
def test_what_could_leak_gets_no_copy(suchas, name, content, cause):
    Path("d/e").mkdir(parents=True)
    Path("d", name).write_text(content)
    Path("d/e/good.log.gz").write_bytes(gzip.compress(b"port 7\n"))
    result = suchas("replace", "rule.json", "d", "-o", "clean")
    assert (result.exit_code, cause in result.stderr) == (1, True)
    assert sorted(map(str, Path("clean").rglob("*"))) == ["clean/e", "clean/e/good.log.gz"]
    assert gzip.decompress(Path("clean/e/good.log.gz").read_bytes()) == b"port [port]\n"


def test_plain_mail_stays_mail_and_other_mail_becomes_text(suchas):
    mail = b"Subject: about\r\n port %s\r\n\r\nport %s\r\n"
    assert replaced(suchas, mail % (b"1", b"2"), name="a.eml") == mail % (b"[port]", b"[port]")
    encoded = b"Content-Transfer-Encoding: base64\n\ncG9ydCAx\n"
    assert replaced(suchas, encoded, "--as-text", name="a.eml").endswith(b"\n\nport [port]")


@pytest.mark.parametrize(
    "line",
    [
        "d/a.txt -o d/a.txt",
        "d -o d",
        "d -o d/new",
        "d/a.txt -o d",
        "d/*.txt -o d",
        "d/a.txt -o rule.json",
        "d e -o new",
    ],
)
def test_no_input_is_written_over(suchas, line):
    for folder in "de":
        Path(folder).mkdir()
        Path(folder, "a.txt").write_text("port 1")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    assert suchas("replace", "rule.json", *line.split()).exit_code == 2
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_examples_serve_as_the_rule_for_standard_input(suchas):
    Path("ports.csv").write_text("text,port\nport 22 for root,22\nport 8080 for ann,8080\n")
    assert (
        suchas("replace", "ports.csv", input="port 1 for x\nport 2").stdout
        == "port [port] for x\nport [port]"
    )


@pytest.mark.parametrize(
    "pattern", [r"\A\w+", r"\w\Z", r"a([^,]+)", r"a\s+b", r"(?<=\W)\w", r"\w(?!\s)", r"(?s)a.*?b", r"b\n?a$"]
)
def test_many_lines_at_once_are_replaced_as_each_alone(pattern):
    extractor, random = extractor_of({"a": pattern}), Random(0)
    text = "".join(random.choices(["a", "b", " ", ",", "é", "\n", "\r\n", "\r"], k=2000))
    alone = re.sub(r"[^\r\n]+", lambda line: Replacer(extractor.saved, "#").edited(line[0]), text)
    assert Replacer(extractor.saved, "#", by_line=True).edited(text) == alone


def test_what_may_be_left_is_named(suchas):
    Path("a.txt").write_text("port 1 for ann\nThanks, ann\n")
    Path("b.txt").write_text("port: 2 for bob, not bobby\n")
    said = suchas("replace", "rule.json", "a.txt", "b.txt").stderr.splitlines()
    assert [line for line in said if "Warning" in line] == [
        "Warning: user: a replaced value also stands where the rule does not take it, in a.txt.",
        "Warning: port: no value, in b.txt.",
    ]


def test_a_rule_of_flags_alone_is_refused():
    examples = [Example(text, {"bad": "fail" in text}) for text in ("a failed", "b failed", "a ran", "b ran")]
    with pytest.raises(SuchasError, match="only flags"):
        learn(examples).replace("c failed")


def test_of_several_templates_the_first_that_fits_has_the_line():
    templates = [
        Template(("a ", Slot("x", r"\d+"), Option((" ", Slot("y", r"\d*"))))),
        Template((Slot("y", r"\w+"), " ")),
    ]
    children = tuple(RecordRule(region=each, fields=dict.fromkeys(each.fields, Cell())) for each in templates)
    saved = msgspec.structs.replace(
        extractor_of({"x": "1", "y": "2"}).saved, rule=RecordRule(children=children)
    )
    replacer = Replacer(saved, "<{field}>", by_line=True)
    assert replacer.edited("a 1 2\r\n\r\nb 3\n?\na 4 \na 5") == "a <x> <y>\r\n\r\n<y> 3\n?\na <x> \na <x>"
    assert (replacer.counts, replacer.untouched) == ({"x": 3, "y": 2}, 1)


@pytest.mark.parametrize(
    "rule", [RegexRule((r"for (\w+)",), natural=True), RegexRule((r"(?P<user>\S+l(l)\2?er)",), group="user")]
)
def test_by_line_a_regex_means_what_it_does_in_extract(rule):
    saved = msgspec.structs.replace(extractor_of({"user": "x"}).saved, rule=RecordRule(fields={"user": rule}))
    assert Replacer(saved, "#", by_line=True).edited("a\nfor Mu\u0308ller\n") == "a\nfor #\n"


@pytest.mark.parametrize("text", ["Dear Mr {}, thanks", "user={} ok", "17 items for {}."])
def test_a_learned_rule_leaves_nothing_of_a_name_with_a_decomposed_accent(text):
    extractor = learn([Example(text.format(name), {"name": name}) for name in ("Meyer", "Schmidt", "Braun")])
    for name in ("Mu\u0308ller", "Andre\u0301"):
        assert extractor.replace(text.format(name)) == text.format("[name]")


def test_a_row_with_no_break_spaces_is_replaced_as_it_is_extracted():
    rows = [("10:00:01", "ann", "/a"), ("10:07:30", "bob", "/b/c"), ("11:00:00", "cy", "/")]
    examples = [Example(f"{t} {u} GET {p}", {"time": t, "user": u, "path": p}) for t, u, p in rows]
    text = "12:00:00\xa0di\xa0GET /d\n12:00:01 ed GET /e\n"
    assert learn(examples, workers=1).replace(text, "x") == "x\xa0x\xa0GET x\nx x GET x\n"
