import pytest

from suchas.prefixes import shared_start


@pytest.mark.parametrize(
    ("rows", "shared"),
    [
        (["INV-20", "INV-21", "INV-3"], "INV-"),
        (["ab", "abc"], "ab"),
        (["ab", "cb"], ""),
        ([["a", "bc", "d"], ["a", "bd", "d"]], ["a"]),
        ([("a", "b")], ("a", "b")),
        ([], ""),
    ],
)
def test_rows_share_whole_items(rows, shared):
    assert shared_start(iter(rows)) == shared
