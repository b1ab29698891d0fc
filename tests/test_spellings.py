import pytest

from suchas.formats import FORMATS
from suchas.io.documents import read_text
from suchas.spellings import is_same_value, not_found, occurrences


@pytest.mark.parametrize(
    ("value", "spelling"),
    [
        ("3 May", "3\xa0May"),
        ("3\xa0May", "3\r\n  May"),
        ("3 May", "3&nbsp;May"),
        ("Café", "Cafe\u0301"),
        ("Cafe\u0301", "Café"),
        ("Café", "Caf&eacute;"),
        ("it's £4", "it&#039;s &#xA3;4"),
        ("a &amp; b", "a & b"),
        ("a & b", "a &amp; b"),
        ("5 \u2126", "5 \u2126"),
    ],
)
def test_a_pasted_value_is_found(value, spelling):
    assert occurrences(value, f"x {spelling}.") == [(2, 2 + len(spelling))]
    assert is_same_value(value, spelling)


@pytest.mark.parametrize(
    ("value", "text"), [("Jose", "Jose\u0301"), ("m2", "m²"), (" ", "a b"), ("a.c", "abc")]
)
def test_another_value_is_not_found(value, text):
    assert occurrences(value, text) == []


def test_the_nearest_text_may_be_a_word_that_also_ends_an_earlier_one():
    assert "The nearest text is 'ed'." in str(not_found("edd", ["installed ed:amd64"], "package", "a.csv"))


def test_one_stray_byte_garbles_nothing_else():
    assert read_text("é ".encode() + b"\xa3 \0" + "ü".encode()) == "é £ \0ü"


def test_the_shown_text_of_a_page():
    page = (
        "<head><title>T</title></head><header>a<b>b</b></header><script>1<2</script><!-- <p>x --><p>c &lt; d"
    )
    assert FORMATS["html"].shown(page) == "T ab c < d"
