"""PDFs as documents."""

import sys
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from suchas import SuchasError
from suchas.io.documents import read_text
from tests.batch.rules import ports, ports_in

ROWS = [("Item", "Amount", "State"), ("WWW MEMORY", "1,204.50", "Open"), ("little lift kit", "7.00", "Paid")]


def pdf_of(*pages, **options):
    canvas = Canvas(file := BytesIO(), **options)
    for page in pages:
        canvas.drawString(50, 700, page) if isinstance(page, str) else page(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def scan(canvas):
    canvas.drawInlineImage(Image.new("L", (9, 9)), 0, 0)


@pytest.mark.parametrize("font", ["Helvetica", "Times-Italic", "Courier"])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_columns_stay_aligned_though_they_are_drawn_one_by_one(font, turn):
    def table(canvas):
        canvas.translate(300, 400)
        canvas.rotate(turn)
        canvas.setFont(font, 10)
        for column, draw in enumerate([canvas.drawString, canvas.drawRightString, canvas.drawString]):
            for number, row in enumerate(ROWS):
                draw((0, 160, 175)[column], -13 * number, row[column])

    lines = read_text(pdf_of(table)).splitlines()
    assert [tuple(filter(None, map(str.strip, line.split("  ")))) for line in lines] == ROWS
    edges = {
        (line.index(row[1]) + len(row[1]), line.index(row[2])) for line, row in zip(lines, ROWS, strict=True)
    }
    assert len(edges) == 1


def test_forms_and_embedded_pages_are_read():
    def page(canvas):
        canvas.beginForm("inner")
        canvas.drawString(50, 700, "port 1")
        canvas.endForm()
        canvas.doForm("inner")
        canvas.acroForm.textfield(name="n", value="port 2", x=50, y=600)

    assert ports().values(pdf_of(page))["port"] == ["1", "2"]


def test_a_pdf_is_an_input_an_example_and_a_path(suchas):
    for port in 22, 443, 8080:
        Path(f"{port}.pdf").write_bytes(pdf_of("Dear Ann, in 2027", f"open port {port} for us"))
    Path("ports.csv").write_text("file,port\n22.pdf,22\n443.pdf,443\n")
    assert ports_in(suchas("extract", "ports.csv", "8080.pdf").stdout) == [["8080"]]
    assert ports_in(suchas("extract", "rule.json", "22.pdf", "--lines").stdout) == [[], [], ["22"]]
    assert ports().values(Path("443.pdf"))["port"] == ["443"]


def test_what_cannot_be_read_says_why(monkeypatch, caplog):
    for content, cause in [
        (pdf_of(scan), "as a scan is"),
        (pdf_of("port 1", encrypt="secret"), "needs a password"),
        (pdf_of("port 1")[:200], "damaged"),
    ]:
        with pytest.raises(SuchasError, match=cause):
            ports().values(content)
    assert ports().values(pdf_of("port 1", scan))["port"] == ["1"]
    assert "scanned pages, which are not read: 2" in caplog.text
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(SuchasError, match=r"suchas\[pdf\]"):
        ports().values(pdf_of("port 1"))
