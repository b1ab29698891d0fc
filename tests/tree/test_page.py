"""Parsing, a node's text, and the limits."""

import pytest

from suchas import SuchasError
from suchas.tree.html_limits import MAX_HTML_DEPTH
from suchas.tree.nodes import descendants, is_element
from suchas.tree.page import parse_page
from suchas.tree.pins import pinned_nodes


def text_of(document, format="html"):
    page = parse_page(document, format)
    return page.text(page.root)


@pytest.mark.parametrize(
    ("document", "text"),
    [
        ("<p>m<sup>2</sup> and m²</p>", "m2 and m²"),
        ("<p>one<br>two</p><p>three</p>", "one two three"),
        ("<p> 14&nbsp;km\n &amp; more </p>", "14 km & more"),
        ("<p>a<script>b</script><style>c</style><!-- d --><noscript>e</noscript>f</p>", "af"),
        ("<div><span><script>code</script></span></div>", ""),
        ("<table><tr><td>1<td>2</table>", "1 2"),
    ],
)
def test_html_text_is_what_a_reader_sees(document, text):
    assert text_of(document) == text


def test_a_fragment_keeps_its_table_cells():
    assert len(list(parse_page("<tr><td>1</td><td>2</td></tr>", "html").elements("td"))) == 2


@pytest.mark.parametrize(
    "document",
    [
        "<r><p>caf</p><p><![CDATA[é]]></p><!-- no --><?no no?></r>",
        '<?xml version="1.0" encoding="ISO-8859-1"?><r>café</r>'.encode("latin-1"),
        '<?xml version="1.0" encoding="ISO-8859-1"?><r>café</r>',
        '<?xml version="1.0" encoding="UTF-16"?><r>café</r>'.encode("utf-16"),
        '\ufeff\n <?xml version="1.0"?><r>café</r>',
        '\ufeff\n <?xml version="1.0"?><r>café</r>'.encode(),
        '<!DOCTYPE r [<!ENTITY drink "café">]><r>&drink;</r>',
        '<!DOCTYPE r SYSTEM "absent.dtd"><r>caf&eacute;</r>',
    ],
)
def test_xml_is_read_however_it_is_spelt(document):
    assert text_of(document, "xml") == "café"


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE r [<!ENTITY x SYSTEM "{text}">]>',
        '<!DOCTYPE r SYSTEM "{dtd}">',
        '<!DOCTYPE r [<!ENTITY % more SYSTEM "{dtd}"> %more;]>',
    ],
)
def test_xml_reads_no_other_file(doctype, tmp_path):
    (text := tmp_path / "note.txt").write_text("private")
    (dtd := tmp_path / "note.dtd").write_text('<!ENTITY x "private">')
    with pytest.raises(SuchasError, match="entity"):
        parse_page(doctype.format(text=text.as_uri(), dtd=dtd.as_uri()) + "<r>&x;</r>", "xml")


def test_entities_cannot_expand_without_bound():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(SuchasError, match="expand"):
        parse_page(f'<!DOCTYPE r [<!ENTITY e0 "ha">{entities}]><r>&e9;</r>', "xml")


def test_broken_xml_names_its_file_and_line(tmp_path):
    (path := tmp_path / "a.xml").write_text("<r>\n<a></r>")
    with pytest.raises(SuchasError, match=r"a\.xml is not well-formed.*line 2"):
        parse_page(path, "xml")


@pytest.mark.parametrize(
    ("document", "format", "cause"),
    [
        ("<div>" * 100_000, "html", "deeper"),
        ("<DIV class=a>" * 40_000 + "</DIV>" * 40_000, "html", "deeper"),
        ("<div></x>" * 40_000, "html", "deeper"),
        ("<span><div></span>" * 40_000, "html", "deeper"),
        ("<li><section>" * 40_000, "html", "deeper"),
        ("<option><div>" * 40_000, "html", "deeper"),
        ("<svg>" + "<td>" * 40_000, "html", "deeper"),
        ("<svg>" + "<div/>" * 40_000, "html", "deeper"),
        ("<ul><li>" * 40_000, "html", "deeper"),
        ("<table><tr><td>" * 40_000, "html", "deeper"),
        ("".join(f"<p><font id={n}>x" for n in range(2000)), "html", "formatting"),
        ("".join(f"<p><B id={n}>x</p>" for n in range(2000)), "html", "formatting"),
        ("<div>" + "".join(f"<i id={n}>" for n in range(2000)) + "</div><div>x" * 2000, "html", "formatting"),
        (f'<p><a href="{"x" * 500_000}">' + "<p>x" * 2000, "html", "formatting"),
        ("<a>" * 3000 + "</a>" * 3000, "xml", "deeper"),
    ],
    ids=lambda given: given[:16],
)
def test_a_page_past_a_limit_is_refused(document, format, cause):
    with pytest.raises(SuchasError, match=cause):
        parse_page(document, format)


@pytest.mark.parametrize(
    "document",
    [
        "<div>" * (MAX_HTML_DEPTH - 10),
        "<ul>" + "<li><a href=x>item" * 32_000,
        "<svg><path><ul>" + "<li><div>item" * 32_000,
        "<select>" + "<optgroup><option>one" * 16_000 + "</select>",
        "<p>text<br>" * 32_000,
        "<table>" + "<tr><td><div><font size=1>cell<td><b>cell" * 12_000,
        "<svg>" + "<path d='M0 0'/>" * 32_000 + "</svg>",
        "<script>" + "'<div>';" * 32_000 + "</script>",
        "<p><font size=2>text" * 4000,
        "".join(f"<p><em id={n}><span>x</span></em></p>" for n in range(4000)),
    ],
    ids=lambda given: given[:16],
)
def test_a_long_or_sloppy_page_below_the_limits_loses_nothing(document):
    assert text_of(document + "the end").count("the end") == 1


@pytest.mark.parametrize(
    ("document", "format"),
    [
        ("<p>a<b>b</b><!---->c<o:p>d</o:p><svg><text>e</text></svg><p>f", "html"),
        ('<r xmlns="u" xmlns:q="v">a<b/><q:b>c</q:b><!---->d<b>e</b></r>', "xml"),
    ],
)
def test_each_node_is_found_again_by_its_xpath(document, format):
    page = parse_page(document, format)
    for node in descendants(page.root):
        if is_element(node) or node.text():
            assert [found.mem_id for found in pinned_nodes(page, page.xpath(node))] == [node.mem_id]
