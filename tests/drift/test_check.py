from pathlib import Path

import pytest

from suchas import Example, SuchasError, learn
from tests.batch.rules import log_of, ports


def test_a_rule_fits_more_of_the_same():
    review = ports().check(iter(log_of(50).splitlines()))
    assert review.fits
    assert review.summary[0] == "port, user: 50 values in 50 of 50 documents"


def test_a_changed_format_and_an_unreadable_document_are_named():
    review = ports().check([*log_of(50).replace("port ", "port=").splitlines(), Path("missing.log")])
    assert [(warning.field, warning.sources[0]) for warning in review.warnings] == [("port", "document 1")]
    assert "missing.log" in review.unreadable[0]
    assert not review.fits


@pytest.mark.parametrize("documents", [[], "port 22"])
def test_no_list_of_documents_is_refused(documents):
    with pytest.raises(SuchasError):
        ports().check(documents)


LOGINS = [
    Example(f"10:0{n} login for {user} ok", {"time": f"10:0{n}", "user": user})
    for n, user in enumerate(["root", "ann", "bob"])
]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("10:09 login for www-data ok", "cut inside a token, such as 'www' of 'www-data'"),
        ("10:09 login for 0day ok", "no value in 2% of the lines that have other fields"),
    ],
)
def test_a_few_cut_values_or_partial_rows_get_a_warning(line, problem):
    extractor = learn(LOGINS, start={"time": r"\d+:\d+", "user": "for ([a-z]+)"})
    usual = [example.document for example in LOGINS] * 16
    assert extractor.check([*usual, "a line of another kind"], lines=True).fits
    [warning] = extractor.check([*usual, line], lines=True).warnings
    assert (warning.field, warning.sources) == ("user", ("document 49",))
    assert problem in warning.problem


def test_values_that_part_tokens_as_the_examples_do_get_none():
    examples = [Example(f"got blk_{n}.tmp", {"block": n}) for n in ("12", "345", "6")]
    assert learn(examples).check([f"got blk_{n}.tmp" for n in range(50)], lines=True).fits
