import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import suchas
from suchas.display.safe import for_html, for_terminal
from suchas.display.terminal import print_evaluation, print_rules
from suchas.report import Evaluation, Mistake, Report, Score
from tests.examples.samples import SEEDED

LIVELY = '[/b][red]:smile:\x1b]0;x\x07\x9b\u202e"><img src=x>'
SPELT_OUT = r'[/b][red]:smile:\x1b]0;x\x07\x9b\u202e"><img src=x>'
REPORT = Report(
    {LIVELY: Score(1, 1, 0)},
    (Mistake("extra", LIVELY, LIVELY, LIVELY, None, LIVELY, LIVELY, LIVELY),),
    notes=(LIVELY,),
    doubts={LIVELY: (LIVELY,)},
    effort={LIVELY: 1},
)


def test_text_stays_text_in_a_terminal(capsys):
    print_rules({LIVELY: LIVELY})
    print_evaluation(REPORT.summary())
    printed = "".join(capsys.readouterr())
    assert printed.count(SPELT_OUT) == 13
    assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("no_colour", "shown"), [("", "a \x1b[31m\x1b[1m[7]\x1b[0m."), ("1", "a \x1b[1m[7]\x1b[0m.")]
)
def test_a_mistake_is_coloured_on_a_terminal(no_colour, shown, capsys, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_colour}.items():
        monkeypatch.setenv(name, value)
    if not no_colour:
        monkeypatch.delenv("NO_COLOR")
    print_evaluation(
        Evaluation({"n": Score(0, 1)}, (Mistake("extra", "n", "7", "x", before="a ", after="."),)).summary()
    )
    assert shown in capsys.readouterr().out


def test_only_a_flawless_score_reads_as_one():
    assert "1.000" not in str(Evaluation({"n": Score(99_999, 1, 1)}))


def test_text_stays_text_in_a_notebook():
    page = LexborHTMLParser(REPORT._repr_html_())
    assert not page.css("img")
    assert [mark.text() for mark in page.css("mark")] == [SPELT_OUT]


def test_an_extractor_shows_its_rules_and_the_values_that_they_find():
    extractor = suchas.learn([suchas.Example("<html><h1>&lt;i&gt;Ridge</h1><p>x", {"title": "<i>Ridge"})])
    page = LexborHTMLParser(extractor._repr_html_())
    assert page.css_first("code").text() == str(extractor.rules["title"])
    assert [mark.text() for mark in page.css("mark")] == ["<i>Ridge"]


@SEEDED
@given(st.text("a<>&\"'/ é;"))
def test_text_stays_text_in_an_element_and_in_an_attribute(text):
    box = LexborHTMLParser(f'<div title="{for_html(text)}">{for_html(text)}</div>').css_first("div")
    assert (box.text(), box.attributes["title"] or "", list(box.iter())) == (text, text, [])


def test_line_ends_can_be_kept():
    assert for_terminal("é\r\n", keep="\n") == "é\\r\n"
