import base64
import gzip
import json
import pickle
import subprocess
import sys
import tarfile
import zipfile
import zlib
from compression import zstd
from io import BytesIO
from pathlib import Path

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import suchas
from suchas import Example, learn
from suchas.inputs import streams
from suchas.io import charsets
from suchas.io.documents import in_encoding, read_text
from suchas.tree.page import parse_page
from tests.batch.test_inputs import read, write

pytestmark = pytest.mark.usefixtures("folder")

TEXTS = [
    ("shift_jis", "Shift-JIS", "ユーザー 田中 がログインしました"),
    ("gbk", "GBK", "用户 张伟 登录成功"),
    ("cp1251", "Windows-1251", "Пользователь Иванов вошёл в систему"),
    ("cp1250", "Windows-1250", "Użytkownik zalogował się, hasło wygaśnie wkrótce"),
    ("cp1252", "Windows-1252", "Price £9"),
    ("cp1252", "Windows-1252", "café"),
    ("cp1252", "Windows-1252", "It’s £9.50 or £12 – “paid” © Total £3, 25°C"),
    ("cp1250", "Windows-1250", "order 12 for Białystok"),
    ("cp1252", "Windows-1252", "Il a commandé «\xa0un café\xa0» à Genève"),
    ("utf-16", "UTF-16", "Café"),
]


def texts(*inputs, **reading):
    return [text for _, text in read(*inputs, **reading)]


@pytest.mark.parametrize("lines", [False, True])
@pytest.mark.parametrize(("encoding", "label", "text"), TEXTS)
def test_an_encoding_is_detected_and_named(caplog, encoding, label, text, lines):
    charsets._named.clear()
    write("a.log", text.encode(encoding))
    assert texts("a.log", lines=lines) == [text]
    assert caplog.messages == [f"a.log is read as {label}. If that is wrong, give --encoding."]


@pytest.mark.parametrize("format", ["text", "html"])
@pytest.mark.parametrize("word", ["Café", "Иванов", "田中"])
def test_stray_bytes_garble_nothing_else(word, format):
    assert read_text(f"<p>{word} ".encode() + b"\x93a\x94", format) == f"<p>{word} “a”"


def test_a_declaration_counts_and_a_given_encoding_outranks_it():
    write("a.html", '<meta charset="koi8-r">да'.encode("koi8-r"))
    assert read_text(Path("a.html"), "html").endswith("да")
    write("a.html", '<meta charset="koi8-r">да'.encode("cp866"))
    assert read_text(pickle.loads(pickle.dumps(in_encoding(Path("a.html"), "cp866"))), "html").endswith("да")


@pytest.mark.parametrize(("encoding", "_", "text"), TEXTS[:3])
def test_a_log_that_opens_with_ascii_has_one_encoding(monkeypatch, encoding, _, text):
    lines = [*["plain"] * 50, text[:2], *["plain"] * 50, text, text, text[:2]]
    write("a.log", "\n".join(lines).encode(encoding))
    for size in range(5, 40):
        monkeypatch.setattr(streams, "_BLOCK_SIZE", size)
        assert texts("a.log", lines=True) == lines


def test_an_early_stray_byte_spoils_no_utf_8_far_behind_it(monkeypatch):
    monkeypatch.setattr(streams, "_BLOCK_SIZE", 16)
    monkeypatch.setattr(streams, "_LOOK_AHEAD", 32)
    write("a.log", b"\xa39\n" + b"plain\n" * 50 + "Café".encode())
    assert texts("a.log", lines=True) == ["£9", *["plain"] * 50, "Café"]


@pytest.mark.parametrize("encoding", ["mac_roman", "utf-16-le"])
def test_a_given_encoding(encoding):
    write("a.csv", "text\né".encode(encoding))
    write("a.txt", "é".encode(encoding))
    assert texts("a.csv", "a.txt", encoding=encoding) == ["é", "é"]
    assert texts("a.txt", lines=True, encoding=encoding) == ["é"]
    write("b.txt", "by René".encode(encoding))
    for table in (encoding, "utf-8"):
        write("examples.csv", "file,name\nb.txt,René\n".encode(table))
        [example] = suchas.read_examples("examples.csv", encoding=encoding)
        assert (read_text(example.document), example.fields["name"][0].text) == ("by René", "René")


@pytest.mark.parametrize("label", ["klingon", "base64"])
def test_an_unknown_encoding(label):
    with pytest.raises(suchas.SuchasError, match="is no encoding"):
        charsets.codec_of(label)


def test_runs_of_nuls_are_skipped():
    write("a.log", bytes(3 * 2**20) + b"one\n" + (bytes(99) + b"two\n") * 3 + b"1" + bytes(9) + b"2\n\0\0")
    assert texts("a.log", lines=True) == ["one", "two", "two", "two", "1\x002"]
    assert texts("a.log") == ["one\ntwo\ntwo\ntwo\n1\x002\n"]


PARTS = 'Content-Type: multipart/{}; boundary="b"\n\n--b\n{}\n--b\n{}\n--b--\n'
HTML = "Content-Type: text/html\n\n<style>p{}</style><p>Née\n<b>INV</b>-204177</p>"
BASE64 = base64.b64encode("Née INV-204177".encode()).decode()


@pytest.mark.parametrize(
    "rest",
    [
        "Content-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n\n"
        "N=E9e INV-2041=\n77",
        f"Content-Type: text/plain; charset=nonsense\nContent-Transfer-Encoding: base64\n\n{BASE64}",
        "Content-Type: text/plain; format=flowed\n\nNée \nINV-204177",
        HTML,
        PARTS.format("alternative", "\nNée INV-204177", HTML),
        PARTS.format("alternative", "\n", HTML),
        PARTS.format("mixed", HTML, "Content-Disposition: attachment\n\nINV-1"),
    ],
)
def test_mail(rest):
    mail = f"Subject: =?utf-8?q?Caf=C3=A9?=\n bill\nTo: Zoë <z@example.org>\n{rest}"
    write("a.eml", mail)
    text = read_text(Path("a.eml"))
    assert text.startswith("Subject: Café bill\nTo: Zoë <z@example.org>\n")
    assert text.partition("\n\n")[2].strip() == "Née INV-204177"
    write("b.eml.gz", gzip.compress(mail.replace("\n", "\r\n").encode()))
    assert texts("a.eml", "b.eml.gz") == [text, text.replace("\n", "\r\n")]
    assert texts("a.eml", lines=True) == text.splitlines()


def test_mbox():
    start = "From a@example.org Mon Jan  4 10:00:00 2027\n"
    write("a.mbox", f"{start}To: a\n\n>From here\nFrom there\n\n{start}To: =?utf-8?q?b?=\n\ntwo\n")
    first, second = "To: a\n\nFrom here\nFrom there\n", "To: b\n\ntwo\n"
    assert read("a.mbox") == [("a.mbox:1", first), ("a.mbox:2", second)]
    assert read_text(Path("a.mbox")) == f"{first}\n{second}"


FILES = {"d/a.log": b"one\n", "d/b.log.zst": zstd.compress(b"two\n"), "d/_SUCCESS": b"x", "d/._a.log": b"x"}


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tgz"])
def test_the_files_in_an_archive_are_read_as_in_a_folder(name):
    for file, content in FILES.items():
        write(file, content)
    assert texts("d") == texts("d/*") == ["one\n", "two\n"]
    assert texts("d/_SUCCESS") == ["x"]
    is_zip = name == "a.zip"
    with zipfile.ZipFile(name, "w") if is_zip else tarfile.open(name, "w:gz" if "gz" in name else "w") as out:
        for file in FILES:
            (out.write if is_zip else out.add)(file)
    assert read(name, lines=True) == [(f"{name}/d/a.log:1", "one"), (f"{name}/d/b.log.zst:1", "two")]
    whole = Path(name).read_bytes()
    for size in (2048, 2100) if name == "a.tar" else (len(whole) // 2, len(whole) - 4):
        write(name, whole[:size])
        assert "cut short" in texts(name)[-1]


def write_warc(body, coding="identity", address="https://example.org/", **warc_headers):
    http = StatusAndHeaders("200 OK", [("Content-Encoding", coding)], protocol="HTTP/1.1")
    with Path("a.warc").open("wb") as stream:
        writer = WARCWriter(stream, gzip=False)
        writer.write_record(
            writer.create_warc_record(
                address, "response", BytesIO(body), http_headers=http, warc_headers_dict=warc_headers
            )
        )


@pytest.mark.parametrize(
    ("coding", "module"), [("br", brotli), ("zstd", zstd), ("gzip", gzip), ("deflate", zlib)]
)
def test_a_packed_body_is_whole_or_a_failure(coding, module):
    page = f"<p>{list(range(300))}"
    for body in (module.compress(page.encode()), page.encode()):
        write_warc(body, coding)
        assert texts("a.warc") == [page]
    write_warc(module.compress(page.encode())[:-20], coding)
    assert texts("a.warc") == [f"! Its {coding} body is damaged or cut short."]


def test_a_truncated_page_is_a_failure_and_a_crawlers_note_is_no_page():
    write_warc(b"INV-20", **{"WARC-Truncated": "length"})
    assert texts("a.warc")[0].startswith("! The crawler kept only the start")
    write_warc(b"log", address="metadata://gnu.org/software/wget/warc/wget.log")
    assert read("a.warc") == []


@pytest.mark.parametrize("empty", ["<title/>", '<script src="a/b.js" />', '<textarea title="a>b"/>'])
def test_xhtml_closes_its_empty_elements(empty):
    page = f'<html xmlns="http://www.w3.org/1999/xhtml">{empty}<p>£9</p></html>'
    write("a.xhtml", f"<html>{empty}<i/><p><![CDATA[£9]]><br/></p></html>")
    for document in (page, page.encode(), Path("a.xhtml")):
        parsed = parse_page(document, "html")
        [node] = parsed.elements("p")
        assert (parsed.text(node), parsed.xpath(node)) == ("£9", "/html[1]/body[1]/p[1]")


@pytest.mark.skipif(sys.platform != "linux", reason="It limits memory as Linux does.")
def test_xml_that_exhausts_memory_is_not_called_malformed():
    script = """
import psutil, resource
from suchas.tree.xml import parse_xml
content = b"<r>" + b"<a b='c'>d</a>" * 10**6 + b"</r>"
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**26,) * 2)
parse_xml(content, "a.xml")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "SuchasError: a.xml needs more memory" in run.stderr


def test_a_warc_record_gives_its_address_to_relative_links(suchas):
    page = '<html><a href="{}">Next</a>'.format
    learn(
        [Example(page(f"https://a.example/{n}"), {"next": f"https://a.example/{n}"}) for n in "12"],
        types={"next": "url"},
    ).save("links.json")
    write_warc(gzip.compress(page("../7").encode()), "gzip", "https://b.example/x/y/z")
    result = suchas("extract", "links.json", "a.warc", "--base-url", "https://c.example/")
    assert json.loads(result.stdout)["fields"] == {"next": ["https://b.example/x/7"]}


@pytest.mark.parametrize("ending", ["\r", "  \n", "\t\r\n"])
def test_mail_is_read_whatever_ends_its_lines(ending):
    mail = "From a 10:00{0}Content-Transfer-Encoding: quoted-printable \n\né Jos={0}=C3=A9"
    mbox = f"{mail}\n{mail}".format(ending)
    Path("a.mbox").write_bytes((mbox.replace("\n", "\r") if ending == "\r" else mbox).encode())
    assert [text.split()[-2:] for text in texts("a.mbox")] == [["é", "José"]] * 2


def test_a_warc_record_of_the_wrong_length_gives_no_cut_value():
    write_warc(b"INV-20")
    Path("a.warc").write_bytes(Path("a.warc").read_bytes().replace(b"INV-20", b"INV-2041"))
    assert ["not as long as it says" in text for text in texts("a.warc")] == [True]
