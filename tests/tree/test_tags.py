"""The quick ways of reading a page agree with the plain ones."""

import random
import weakref

import numpy  # noqa: F401  # With it loaded, `Tags` uses it.
import pytest

from suchas.io.documents import read_page, read_text
from suchas.io.tags import Tags
from suchas.io.xhtml import _EMPTY_RAW_TEXT
from suchas.tree.html_limits import _FORMATTING, _LONG, _LONG_LINK, _MAY_PILE_UP
from suchas.tree.page import parse_page
from suchas.tree.table_grid import grid_of

PIECES = [f"<{tag}{end}" for tag in (*_FORMATTING, "FONT", "Em", "title", "xmp") for end in " \n/>"]
PIECES += [">", "/>", "<", "</b>", "é", "x" * 700, "x" * 1990] * 12


@pytest.mark.parametrize("seed", range(20))
def test_numpy_finds_the_tags_that_the_regex_does(seed):
    content = "".join(random.Random(seed).choices(PIECES, k=600)).encode()
    tags = Tags(content)
    assert tags.count == content.count(b"<")
    for pattern, shortest in ((_LONG_LINK, _LONG), (_EMPTY_RAW_TEXT, 0)):
        assert [tag[0] for tag in tags.matching(pattern, shortest)] == pattern.regex.findall(content)
    wanted = {tag.end() for tag in _MAY_PILE_UP.regex.finditer(content) if tag[1].decode() in _FORMATTING}
    assert wanted <= {tag.end() for tag in tags.matching(_MAY_PILE_UP)}


@pytest.mark.parametrize("opening", [b"", b"\xef\xbb\xbf", b"<meta charset=latin1>", b"<meta charset=utf-8>"])
@pytest.mark.parametrize("word", [b"plain", "€é".encode(), b"caf\xe9", b"\xe2\x82", b"a\0\0\0\0b"])
def test_a_page_in_bytes_reads_as_its_text(opening, word):
    for length in range(8165, 8195):
        content = opening + b"<p>" + b"x" * length + word
        assert parse_page(content, "html").tree.html == parse_page(read_text(content, True), "html").tree.html


def test_sound_utf_8_is_not_decoded():
    assert read_page("<p>€".encode() * 9000) == "<p>€".encode() * 9000


def test_a_page_with_a_grid_is_freed_at_once():
    page = parse_page("<table><tr><td>1", "html")
    grid_of(page)
    alive = weakref.ref(page)
    del page
    assert alive() is None
