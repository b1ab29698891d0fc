import csv
import io
import re
import unicodedata
import zipfile
from datetime import date, datetime, time

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import suchas
from suchas import SuchasError, read_examples
from tests.examples.samples import SEEDED, checked, labels, read, written

CLEAN = 'text,who,sum\n"Zoë paid €4.50\nin cash",Zoë,€4.50\nNobody paid,,\n'
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "decomposed accents": CLEAN.replace("Zoë paid", "Zoe\u0308 paid"),
    "CR": CLEAN.replace("\n", "\r"),
    "header case and spaces": CLEAN.replace("text,who,sum", " Text , WHO,Sum\xa0"),
    "empty rows": CLEAN.replace("Nobody", "\n,,\n  \nNobody") + ",,\n",
    "title": "Payments, May,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces after separators": CLEAN.replace(",", ", "),
    "trailing separators": CLEAN.replace("sum\n", "sum,\n").replace(",€4.50", ",€4.50,"),
    "short rows": CLEAN.replace(",,", ""),
    "code fence": f"```csv\n{CLEAN}```\n",
    "index column": ',text,who,sum\n0,"Zoë paid €4.50\nin cash",Zoë,€4.50\n1,Nobody paid,,\n',
    "notes column": CLEAN.replace("sum\n", "sum,Notes\n").replace(",€4.50", ",€4.50,checked"),
}


@pytest.mark.parametrize("name", ["a.csv", "a.CSV", "a.txt"])
@pytest.mark.parametrize("kind", SAVED)
def test_a_table_as_people_save_it_reads_like_a_clean_one(kind, name, tmp_path):
    examples = read(tmp_path / name, SAVED[kind])
    assert [example.document for example in examples] == ["Zoë paid €4.50\nin cash", "Nobody paid"]
    assert labels(examples) == [{"who": ["Zoë"], "sum": ["€4.50"]}, {"who": [], "sum": []}]


def test_capitals_are_kept_where_they_are_not_the_style_of_the_header(tmp_path):
    header = unicodedata.normalize("NFD", "text,ISBN,café")
    assert labels(read(tmp_path / "a.csv", f"{header}\nx y,x,y")) == [{"ISBN": ["x"], "café": ["y"]}]


def test_rows_of_one_document_add_up_and_a_value_that_they_share_counts_once(tmp_path):
    written(tmp_path / "list.html", "<title>Tents</title><h1>Tents</h1><p>Ridge 2.50<p>Dome<p>Tarp 2.50")
    rows = (
        "file,kind,name,fee\nlist.html,Tents,Ridge,2.50\nlist.html,Tents,Dome,\n.\\list.html,Tents,Tarp,2.50"
    )
    [example] = read(tmp_path / "a.csv", rows)
    assert (example.document, example.format) == (tmp_path / "list.html", "html")
    assert labels([example]) == [
        {"kind": ["Tents"], "name": ["Ridge", "Dome", "Tarp"], "fee": ["2.50", "2.50"]}
    ]
    assert [record["fee"] is None for record in example.records] == [False, True, False]


def test_a_row_that_is_there_twice_is_one_value(tmp_path):
    assert labels(read(tmp_path / "a.csv", "text,n\nbay 4,4\nbay 4,4\n")) == [{"n": ["4"]}]


def test_a_format_column_is_a_field_unless_it_holds_formats(tmp_path):
    assert read(tmp_path / "a.csv", "text,format,n\n<b>4</b>,HTML,4")[0].format == "html"
    assert labels(read(tmp_path / "a.csv", "text,format\nin paperback,paperback")) == [
        {"format": ["paperback"]}
    ]


def test_a_quote_in_a_typed_tsv_is_a_quote(tmp_path):
    assert read(tmp_path / "a.tsv", 'text\tcode\n"GET /" 200\t200\n')[0].document == '"GET /" 200'


def test_a_row_of_data_that_holds_the_word_text_is_no_header(tmp_path):
    rows = [["id", "type", "body"], [1, "text", "INV-1"], [2, "pay INV-2", "INV-2"]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    written(tmp_path / "a.csv", "\n".join(",".join(map(str, row)) for row in rows))
    for name in ("a.xlsx", "a.csv"):
        with pytest.raises(SuchasError, match="no header row"):
            read_examples(tmp_path / name)


def test_a_rewritten_number_is_found_in_one_element_of_xml(tmp_path):
    written(tmp_path / "a.xml", "<r><qty>3</qty><fee>12<sup>.50</sup></fee></r>")
    assert labels(read(tmp_path / "a.csv", "file,fee\na.xml,12.5")) == [{"fee": ["12.50"]}]


def test_a_cell_may_be_a_long_document(tmp_path):
    assert len(read(tmp_path / "a.csv", f"text,n\n{'x' * 500_000} 4,4")[0].document) == 500_002


@pytest.mark.parametrize(
    ("text", "cell", "value"),
    [
        ("pay 89.90 now", "89.9", "89.90"),
        ("pay 89.90 now", "89,9", "89.90"),
        ("agent 007", "7", "007"),
        ("pay 1,250.00", "1250", "1,250.00"),
        ("due 3 May 2027", "03-May-27", "3 May 2027"),
        ("due 2027-05-17", "5/17/2027", "2027-05-17"),
        ("version 3.0", "3", "3"),
        ("code A12B", "12", "12"),
    ],
)
def test_a_value_that_a_spreadsheet_rewrote_is_found(text, cell, value, tmp_path):
    assert labels(read(tmp_path / "a.csv", f"text;v\n{text};{cell}")) == [{"v": [value]}]


def test_a_whole_number_among_fractions_gets_its_zeros_back(tmp_path):
    examples = read(tmp_path / "a.csv", "text,v\npay 12.00,12\npay 4.25,4.25")
    assert labels(examples) == [{"v": ["12.00"]}, {"v": ["4.25"]}]


def workbook(path, text, value, style):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in (["Payments"], [], ["Text", "V"], [text, value]):
        sheet.append(row)
    sheet["B4"].number_format = style
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("text", "cell", "style", "value"),
    [
        ("port 48289 of 148289", 48289, "General", "48289"),
        ("pay $1,250.00 now", 1250, '"$"#,##0.00', "1,250.00"),
        ("pay $1,250.00 now", 1250, "#,##0.00", "1,250.00"),
        ("zahle 1.250,50 € jetzt", 1250.5, "#,##0.00\\ [$€-407]", "1.250,50"),
        ("pay 5.00", 5, "0.00", "5.00"),
        ("ZIP 02134", 2134, "00000", "02134"),
        ("5 of 5,000 on 2027-05-01", 5, "General", "5"),
        ("ZIP 02134", 2134, "General", "02134"),
        ("up 7% today", 0.07, "0%", "7%"),
        ("at -0.30 or 0.3", -(0.1 + 0.2), "General", "-0.30"),
        ("on 3 May 2027, not 13 May 2027", date(2027, 5, 3), "dd-mmm-yy", "3 May 2027"),
        ("on May 3rd, 2027", date(2027, 5, 3), "mm-dd-yy", "May 3rd, 2027"),
        ("on 03/05/27.", date(2027, 5, 3), "mm-dd-yy", "03/05/27"),
        ("on 3 May", date(2031, 5, 3), "d-mmm", "3 May"),
        ("at 2027-05-03T08:01:00Z", datetime(2027, 5, 3, 8, 1), "m/d/yy h:mm", "2027-05-03T08:01:00"),
        ("at 2:30 pm", time(14, 30), "h:mm AM/PM", "2:30 pm"),
        ("in May 2027", date(2027, 5, 1), "mmm-yy", "May 2027"),
    ],
)
def test_a_typed_cell_is_read_as_its_document_spells_it(text, cell, style, value, tmp_path, caplog):
    examples = checked(read_examples(workbook(tmp_path / "a.xlsx", text, cell, style)))
    assert labels(examples) == [{"v": [value]}]
    assert "sheet 'Sheet'" in caplog.text


def test_of_two_spellings_the_one_like_the_other_labels_is_meant(tmp_path):
    rows = "text,v\nSent 3 May 2027. Due 03.05.2027,2027-05-03\nDue 17.06.2027,2027-06-17\n"
    assert labels(read(tmp_path / "a.csv", rows)) == [{"v": ["03.05.2027"]}, {"v": ["17.06.2027"]}]


def test_a_formula_without_a_result_is_not_an_empty_cell(tmp_path):
    with pytest.raises(SuchasError, match="sheet 'Data', cell B4: The formula has no saved result"):
        read_examples(workbook(tmp_path / "a.xlsx", "port 22", "=RIGHT(A4,2)", "General"))


@pytest.mark.parametrize(("result", "values"), [("22", ["22"]), ("", [])])
def test_a_formula_is_read_as_its_saved_result(result, values, tmp_path):
    path = workbook(tmp_path / "a.xlsx", "port 22", "=C1", "General")
    cell = f'<c r="B4" t="str"><f>C1</f><v>{result}</v></c>'.encode()
    with zipfile.ZipFile(path) as unsaved, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as saved:
        for name in unsaved.namelist():
            saved.writestr(name, re.sub(rb'<c r="B4".*?</c>', cell, unsaved.read(name)))
    assert labels(read_examples(tmp_path / "b.xlsx")) == [{"v": values}]


def test_many_rewritten_numbers_are_found_in_one_document_in_any_order(tmp_path):
    amounts = [998 + 0.5 * number for number in range(500)]
    (tmp_path / "a.txt").write_text(" ".join(f"{amount:,.2f}" for amount in reversed(amounts)))
    (tmp_path / "a.csv").write_text("file,v\n" + "".join(f"a.txt,{amount:g}\n" for amount in amounts))
    examples = checked(read_examples(tmp_path / "a.csv"))
    assert labels(examples) == [{"v": [f"{amount:,.2f}" for amount in amounts]}]


WORDS = st.text("abé€ ,;|\t\"'\n\\", min_size=1).map(str.strip).filter(bool)


@SEEDED
@given(
    rows=st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_any_table_that_a_csv_writer_wrote_reads_back(rows, separator, encoding, line_end, tmp_path_factory):
    table = [(f"{number} {before} {value}", value) for number, (before, value) in enumerate(rows)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=line_end).writerows([("text", "v"), *table])
    examples = read(tmp_path_factory.getbasetemp() / "any.csv", stream.getvalue().encode(encoding))
    assert [(example.document, example.fields["v"][0].text) for example in examples] == table


def test_a_code_whose_zero_a_spreadsheet_dropped_stays_text(tmp_path):
    examples = read(tmp_path / "a.csv", "text,v\nZIP 02134,2134\nZIP 94110,94110\nZIP 10001,10001")
    assert suchas.learn(examples).values("ZIP 01002") == {"v": ["01002"]}


@pytest.mark.parametrize("page", ["{}", "<html><h1>{}</h1><p>Room 4</p></html>"])
def test_a_label_may_be_typed_with_plain_quotes_and_dashes(page):
    printed = "O’Brien’s “Lee–Park”…"
    extractor = suchas.learn([suchas.Example(page.format(printed), {"v": "O'Brien's \"Lee-Park\"..."})])
    assert extractor.values(page.format(printed)) == {"v": [printed]}


def test_the_cells_of_a_frame_are_labels():
    fields = {"n": np.int64(12), "p": np.nan, "q": pd.NA, "at": time(14, 30)}
    example = suchas.Example("n=12 at 2:30 pm", fields)
    found = suchas.learn([example]).values(example.document)
    assert found == {"n": ["12"], "p": [], "q": [], "at": ["2:30 pm"]}


def test_a_frame_needs_no_column_named_text():
    frame = pd.DataFrame({"memo": ["paid 12 to Al", "paid 7 to Bo"], "who": ["Al", "Bo"]})
    assert suchas.learn(frame).values("paid 3 to Cy") == {"who": ["Cy"]}


@pytest.mark.parametrize("word", ["n/a", "-", "None"])
def test_a_word_for_no_value_is_an_empty_cell_unless_the_document_has_it(word):
    frame = pd.DataFrame({"text": ["A-1 to Al", "B-2", f"C-3 to {word}"], "who": ["Al", word, word]})
    extractor = suchas.learn(frame)
    assert [extractor.values(text)["who"] for text in frame["text"]] == [["Al"], [], [word]]
