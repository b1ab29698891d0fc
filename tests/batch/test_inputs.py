import bz2
import gzip
import lzma
import random
from io import BytesIO
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from suchas import SuchasError
from suchas.inputs import streams
from suchas.inputs.sources import Reading, read_batches
from suchas.io.documents import read_text

pytestmark = pytest.mark.usefixtures("folder")


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def read(*inputs, **reading):
    return [
        (source, f"! {document}" if isinstance(document, SuchasError) else read_text(document))
        for batch in read_batches(inputs, Reading(**reading))
        for source, document in zip(*batch.opened(), strict=True)
    ]


def test_folders_and_globs_are_read_in_order_without_hidden_files():
    for name in ["in/b.txt", "in/a/z.txt", "in/.DS_Store", "in/c[1].txt"]:
        write(name, name)
    Path("in/a/loop").symlink_to("..")
    expected = [(name, name) for name in ["in/a/z.txt", "in/b.txt", "in/c[1].txt"]]
    assert read("in") == read("in/") == expected
    Path("in/a/loop").unlink()
    assert read("in/**/*.txt") == read("in/**") == read("in/*") == expected
    assert read("in/c[1].txt") == expected[2:]


def test_what_is_missing_is_reported_in_its_place():
    write("in/a.txt", "a")
    Path("in/b.txt").symlink_to("gone")
    Path("empty").mkdir()
    assert read("no.txt", "in", "empty", "*.log") == [
        ("no.txt", "! There is no such file."),
        ("in/a.txt", "a"),
        ("in/b.txt", "! No such file or directory."),
        ("empty", "! The folder holds no files."),
        ("*.log", "! There is no such file."),
    ]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(suffix, module):
    write(f"a.csv.{suffix}", module.compress(b"text\none\n"))
    write(f"a.txt.{suffix}", module.compress(b"one\ntwo"))
    assert read(f"a.csv.{suffix}") == [(f"a.csv.{suffix}:2", "one")]
    assert read(f"a.txt.{suffix}") == [(f"a.txt.{suffix}", "one\ntwo")]


def test_the_lines_before_damage_are_kept_and_the_damage_is_reported():
    lines = [f"line {number}" for number in range(5000)]
    write("a.gz", gzip.compress("\n".join(lines).encode())[:-500])
    *kept, failure = [text for _, text in read("a.gz", lines=True)]
    assert len(kept) > 4000
    assert kept == lines[: len(kept)]
    assert "cut short" in failure


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_the_same_wherever_blocks_are_cut(monkeypatch, encoding, line_end):
    rng = random.Random(0)
    monkeypatch.setattr(streams, "_MOST_LINES", 2)
    for size in range(4, 20):
        monkeypatch.setattr(streams, "_BLOCK_SIZE", size)
        lines = [*("".join(rng.choices("a é中😀\u2028\x0b", k=rng.randint(0, 9))) for _ in range(20)), "end"]
        write("a", (line_end.join(lines) + rng.choice(["", line_end])).encode(encoding))
        assert read("a", lines=True) == [(f"a:{number}", line) for number, line in enumerate(lines, 1)]


def test_a_stray_byte_spoils_no_line_and_a_binary_file_is_refused():
    write("a.log", "é\n".encode() + b"caf\xe9\n")
    write("b.log", bytes(100))
    first, second, (_, binary) = read("a.log", "b.log", lines=True)
    assert [first, second] == [("a.log:1", "é"), ("a.log:2", "café")]
    assert "binary" in binary


@pytest.mark.parametrize(
    "content",
    [
        'id,body\n7,"café, one\ntwo"\n8,\n',
        'id;body\r\n7;"café, one\ntwo"\r\n8;\r\n'.encode("cp1252"),
        'ID\t Body \n7\t"café, one\ntwo"\n8\n'.encode("utf-16"),
        'Mail, March\n\nid,body\n,\n7,"café, one\ntwo"\n \n8,\n'.encode("utf-8-sig"),
    ],
)
def test_csv_as_people_save_it(content):
    write("a.csv", content)
    assert read("a.csv", column="body", id_column="id") == [("7", "café, one\ntwo"), ("8", "")]


def test_an_empty_cell_of_the_only_column_is_a_document():
    write("a.csv", 'text\n""\n\nlast\n')
    assert read("a.csv") == [("a.csv:2", ""), ("a.csv:4", "last")]


def test_a_bad_csv_row_is_reported_and_the_others_are_read():
    write("a.csv", 'id,text\n1,one\n2,two, unquoted\n3,three\n4,"never closed\n')
    one, ragged, three, unclosed = read("a.csv")
    assert [one, three] == [("a.csv:2", "one"), ("a.csv:4", "three")]
    assert "more cells than the header" in ragged[1]
    assert "quotes" in unclosed[1]


def test_a_missing_column_names_the_choices():
    write("a.csv", "id;body\n1;one\n")
    assert "no column named 'text'. Choose with --column from: id, body." in read("a.csv")[0][1]


def test_json_lines():
    write("a.jsonl", '{"text": "one"}\n\n{"text": null}\n{"text": 5}\n{oops\n{"other": 1}\n{"text": []}')
    found = dict(read("a.jsonl"))
    assert [found.pop(f"a.jsonl:{number}") for number in (1, 3, 4)] == ["one", "", "5"]
    assert list(found) == ["a.jsonl:5", "a.jsonl:6", "a.jsonl:7"]
    assert all(cause.startswith("!") for cause in found.values())


def test_a_column_that_no_json_line_has_is_one_error():
    write("a.jsonl", '{"text": "one"}\n' * 5)
    [(source, cause)] = read("a.jsonl", column="txt")
    assert source == "a.jsonl"
    assert "no column named 'txt'. Choose with --column from: text." in cause


def test_a_column_may_be_missing_from_the_first_json_lines():
    write("a.jsonl", '{"id": 1}\n{"text": "two"}\n{"id": 3}\n')
    assert [document[:3] for _, document in read("a.jsonl")] == ["! I", "two", "! I"]


def test_parquet():
    texts = [str(number) for number in range(200)]
    pyarrow.parquet.write_table(pyarrow.table({"n": range(201), "page": [*texts, None]}), "a.parquet")
    assert read("a.parquet", column="page", id_column="n") == [*zip(texts, texts, strict=True), ("200", "")]
    write("b.parquet", Path("a.parquet").read_bytes()[:-20])
    assert "damaged" in read("b.parquet")[0][1]


def warc(compressed):
    stream = BytesIO()
    writer = WARCWriter(stream, gzip=compressed)
    for name, status, headers, body in [
        ("a", "200 OK", {"Content-Type": "text/html; charset=koi8-r"}, "да".encode("koi8-r")),
        ("moved", "301 Moved", {"Content-Type": "text/html"}, b"moved"),
        ("logo", "200 OK", {"Content-Type": "image/png"}, bytes(9)),
        ("b", "200 OK", {"Content-Type": "text/html", "Content-Encoding": "gzip"}, gzip.compress(b"packed")),
        ("c", "200 OK", {}, b"last" * 50),
    ]:
        http = StatusAndHeaders(status, list(headers.items()), protocol="HTTP/1.1")
        address = f"https://example.org/{name}"
        writer.write_record(writer.create_warc_record(address, "response", BytesIO(body), http_headers=http))
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_warc(name):
    pages = [(f"https://example.org/{page}", text) for page, text in [("a", "да"), ("b", "packed")]]
    archive = warc(name.endswith("gz"))
    write(name, archive)
    assert read(name) == [*pages, ("https://example.org/c", "last" * 50)]
    for lost in range(30, 300, 3):
        write(name, archive[:-lost])
        *kept, (source, cause) = read(name)
        assert (kept, source) == (pages, name)
        assert "cut short" in cause
