from pathlib import Path

import pytest

from suchas import SuchasError
from tests.batch.rules import log_of, ports


def test_a_rule_fits_more_of_the_same():
    review = ports().check(iter(log_of(50).splitlines()))
    assert review.fits
    assert review.summary[0] == "port: 50 values in 50 of 50 documents"


def test_a_changed_format_and_an_unreadable_document_are_named():
    review = ports().check([*log_of(50).replace("port ", "port=").splitlines(), Path("missing.log")])
    assert [(warning.field, warning.sources[0]) for warning in review.warnings] == [("port", "document 1")]
    assert "missing.log" in review.unreadable[0]
    assert not review.fits


@pytest.mark.parametrize("documents", [[], "port 22"])
def test_no_list_of_documents_is_refused(documents):
    with pytest.raises(SuchasError):
        ports().check(documents)
