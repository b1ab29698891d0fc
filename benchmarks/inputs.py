"""Replacing, workbooks and PDF, beside a plain loop, sed and the bare libraries."""

import csv
import json
import sys
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import Workbook
from reportlab.pdfgen.canvas import Canvas

import suchas
from benchmarks.meter import Cost, Meter
from benchmarks.protocol import Setting, table

EXAMPLES = Path(__file__).parent.parent / "examples"
LINES_A_PAGE = 60
_REPLACED = """
import csv, json, re, sys
rules = [(re.compile(regex), f"[{field}]") for field, regex in json.loads(sys.argv[2]).items()]
def replaced(text):
    for regex, new in rules:
        text = regex.sub(new, text)
    return text
lines = open(sys.argv[1], newline="")
"""
_LOOPS = {
    "log": "sys.stdout.writelines(map(replaced, lines))",
    "csv": "csv.writer(sys.stdout).writerows((id, replaced(text)) for id, text in csv.reader(lines))",
    "jsonl": "for row in map(json.loads, lines): print(json.dumps(row | {'text': replaced(row['text'])}))",
}
_SED = r"s/for \w+/for [user]/g; s/\b[0-9]+(\.[0-9]+){3}/[address]/g; s/port [0-9]+/port [port]/g"
_PAGES = "import pypdfium2\nfor page in pypdfium2.PdfDocument(sys.argv[1]): text = page.get_textpage(); "
_READERS = {
    "calamine": "from python_calamine import load_workbook\n"
    "load_workbook(sys.argv[1]).get_sheet_by_index(0).to_python()",
    "PDFium, text alone": _PAGES + "text.get_text_range()",
    "PDFium, text and places": _PAGES
    + "[text.get_text_bounded(*text.get_rect(n)) for n in range(text.count_rects())]",
}
_READ = """from suchas.inputs import batches, sources
for batch in sources.read_batches(sys.argv[1:], sources.Reading()): batches.portable(batch)"""


def tables(setting: Setting | None) -> str:
    with TemporaryDirectory() as folder:
        meter = Meter(Path(folder))
        # The first round is not counted: it compiles the bytecode.
        _, rows = (list(_timed(meter, count)) for count in (LINES_A_PAGE, 200_000))
    return table(["200,000 lines (PDF: 20,000)", "Rival", "CPU seconds, ours / the rival's"], rows)


def _timed(meter: Meter, count: int) -> Iterator[list[str]]:
    folder = meter.folder
    _write_inputs(folder, list(islice(cycle((EXAMPLES / "server.log").read_text().splitlines()), count)))
    patterns = {"user": r"(?<=for )\w+", "address": r"\b\d+(?:\.\d+){3}", "port": r"(?<=port )\d+"}
    suchas.learn(suchas.read_examples(EXAMPLES / "server.jsonl")).save(folder / "rule.json")
    python = sys.executable, "-c"

    def row(job: str, peer: str, ours: Cost, *command: str | Path) -> list[str]:
        return [job, peer, f"{ours.cpu_seconds:.2f} / {meter.cost(*command).cpu_seconds:.2f}"]

    for kind, loop in _LOOPS.items():
        path = folder / f"in.{kind}"
        ours = meter.suchas("replace", folder / "rule.json", path)
        yield row(
            f"`replace`, {kind}", "`re.sub`", ours, *python, _REPLACED + loop, path, json.dumps(patterns)
        )
        if kind == "log":
            yield row("`replace`, log", "sed", ours, "sed", "-E", _SED, path)
    for peer, code in _READERS.items():
        path = folder / ("in.xlsx" if peer == "calamine" else "in.pdf")
        ours = meter.cost(*python, f"import sys\n{_READ}", path)
        yield row(f"Reading {path.suffix[1:]}", peer, ours, *python, f"import sys\n{code}", path)


def _write_inputs(folder: Path, lines: Sequence[str]) -> None:
    rows = [("id", "text"), *enumerate(lines)]
    (folder / "in.log").write_text("".join(f"{line}\n" for line in lines))
    (folder / "in.jsonl").write_text(
        "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in rows[1:])
    )
    with (folder / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(folder / "in.xlsx")
    canvas = Canvas(str(folder / "in.pdf"), initialFontSize=8)
    for number, line in enumerate(lines[:20_000]):
        if number and not number % LINES_A_PAGE:
            canvas.showPage()
        for left, cell in (30, line[:15]), (120, line[16:]):
            canvas.drawString(left, 800 - 12 * (number % LINES_A_PAGE), cell)
    canvas.save()
