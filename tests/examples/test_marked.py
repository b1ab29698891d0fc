import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas import read_examples
from tests.examples.samples import SEEDED, checked, labels, pins, read, written


@pytest.mark.parametrize(
    ("marked", "text", "values"),
    [
        ("4 went to {{to:4}}\r\nthen {{to: 9 }}.", "4 went to 4\nthen 9 .", [("4", 10), ("9", 17)]),
        (r"C:\Users\{{to:ann}}\x", r"C:\Users\ann\x", [("ann", 9)]),
        ('x={"a":{"b":{{to:1}}}}', 'x={"a":{"b":1}}', [("1", 12)]),
        (r"{\{to:no}} {{to:f{x}\}}", "{{to:no}} f{x}", [("f{x}", 10)]),
        ("{{plain}} {{{to:1}}}", "{{plain}} {1}", [("1", 11)]),
    ],
)
def test_marks_pin_their_values(marked, text, values, tmp_path):
    [example] = read(tmp_path / "a.txt", marked)
    assert (example.document, pins(example)) == (text, {"to": values})


def test_a_field_that_one_file_does_not_mark_has_no_value_there(tmp_path):
    paths = written(tmp_path / "a.txt", "{{x:1}}"), written(tmp_path / "b.txt", "{{y:2}}")
    examples = checked(example for path in paths for example in read_examples(path))
    assert labels(examples) == [{"x": ["1"], "y": []}, {"x": [], "y": ["2"]}]


def test_a_page_can_be_marked(tmp_path):
    [example] = read(tmp_path / "a.html", "<h1>{{title:Fish &amp; <b>chip</b>s}}</h1>")
    assert (example.format, labels([example])) == ("html", [{"title": ["Fish & chips"]}])


@pytest.mark.parametrize(
    ("name", "page", "value"),
    [
        ("a.html", "<p>{{v:12<font>.50</font>}}", "12.50"),
        ("a.html", "<p>{{v:12<br>50<!-- > --><script>x</script>}}", "12 50"),
        ("a.html", "<p>{{v:<abbr title='a > b'>12</abbr>.50}}", "12.50"),
        ("a.html", "<title>{{v:a <b> c}}</title>", "a <b> c"),
        ("a.html", "<a href='{{v:/?a=1&amp;b=2}}'>x</a>", "/?a=1&b=2"),
        ("a.html", "<table><tr>{{v:<td>12</td>}}</table>", "12"),
        ("a.xml", "<r xmlns:m='m'><v>{{v:<m:a>12</m:a><m:b>.50</m:b>}}</v></r>", "12.50"),
        ("a.xml", "<r><![CDATA[{{v:a <b> c}}]]></r>", "a <b> c"),
    ],
)
def test_a_marked_value_is_the_text_that_the_parser_gives(name, page, value, tmp_path):
    assert labels(read(tmp_path / name, page)) == [{"v": [value]}]


def escaped(text):
    return re.sub(r"(?<=\{)(?=\\*\{)|(?<=\})(?=\\*\})", r"\\", text)


@SEEDED
@given(st.text("{}\\a:\né"), st.text("{}\\a:", min_size=1), st.text("{}\\a:\n"))
def test_any_text_can_be_escaped(tmp_path_factory, before, value, after):
    marked = escaped(before) + " {{v:" + escaped(value + "}")[:-1] + "}} " + escaped(after)
    [example] = read(tmp_path_factory.getbasetemp() / "any.txt", marked)
    assert (example.document, pins(example)) == (
        f"{before} {value} {after}",
        {"v": [(value, len(before) + 1)]},
    )
