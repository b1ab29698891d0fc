import pytest

from suchas import Example, learn

TEMPLATES = {
    "text": "Dear Ann,\nYour invoice {} is due.\n",
    "html": "<html><body><p>Invoice <b>{}</b></p></body></html>",
    "xml": "<invoice><number>{}</number></invoice>",
    "json": '{{"number": "{}"}}',
}


@pytest.mark.parametrize("format", TEMPLATES)
def test_unreadable_unlabelled_documents_do_not_stop_learning(tmp_path, format):
    (tmp_path / "binary").write_bytes(bytes(100))
    first, second, other = map(TEMPLATES[format].format, ["INV-2041", "INV-1177", "INV-3006"])
    examples = [
        Example(first, {"number": "INV-2041"}, format=format),
        Example(second, {"number": "INV-1177"}, format=format),
    ]
    extractor = learn(examples, documents=[tmp_path / "binary", tmp_path / "missing", "<a {", other])
    assert extractor.values(other) == {"number": ["INV-3006"]}
