import pytest

import suchas
from suchas import Example

ADDRESSES = {
    "from 10.0.0.1 port 22": "10.0.0.1",
    "to 192.168.10.200 ok": "192.168.10.200",
    "at=172.16.5.4": "172.16.5.4",
}
ADDRESS = r"\b\d+(?:\.\d+){3}"

# A start, the examples, and a text with the values that the start was right about or should now find.
MENDS = {
    "a false hit by its context": (
        ADDRESS,
        ADDRESSES | {"kernel version 5.4.0.1 up": []},
        "via 8.8.8.8, 5.6.7.8",
        ["8.8.8.8", "5.6.7.8"],
    ),
    "a false hit by its value": (
        ADDRESS,
        ADDRESSES | {"from 127.0.0.1 port 22": []},
        "via 8.8.8.8, 203.100.113.200",
        ["8.8.8.8", "203.100.113.200"],
    ),
    "a count": (
        r"\b[A-Z]{2}-\d{3}\b",
        {"Ref AB-123": "AB-123", "see XYZ-4567": "XYZ-4567"},
        "QRS-100 or a-1, B-22",
        ["QRS-100"],
    ),
    "an optional part": (
        r"\d{3}-\d{4}",
        {"call 555-0132": "555-0132", "or 5550199 in 2020": "5550199"},
        "5550100, 555-0111, 12345",
        ["5550100", "555-0111"],
    ),
    "a flag and a named group": (
        r"(?i)total:\s*(?P<v>\d+\.\d{2})",
        {"TOTAL: 12.50": "12.50", "total: 1,200.00 x 3": "1,200.00"},
        "Total:3,100.25 tax: 2.00",
        ["3,100.25"],
    ),
    "an option": (
        r"\b(red|green|blue)\b",
        {"a red car": "red", "the teal one is big": "teal"},
        "blue or teal or big",
        ["blue", "teal"],
    ),
}


@pytest.mark.parametrize(("start", "labels", "text", "expected"), MENDS.values(), ids=MENDS)
def test_a_start_that_nearly_fits_gets_a_small_change(start, labels, text, expected):
    examples = [Example(document, {"v": values}) for document, values in labels.items()]
    extractor = suchas.learn(examples, start={"v": start})
    assert extractor.report.total.f1 == 1, extractor
    assert extractor.values(text)["v"] == expected, extractor


def test_a_mend_keeps_what_the_start_took_in_other_documents():
    totals = {"Total: 12.50": "12.50", "Total: 3.99": "3.99", "Total: free": "free"}
    examples = [Example(text, {"v": value}) for text, value in totals.items()]
    documents = ["Sum 4.20", "Paid 1.00 now", "Total: 8.00"]
    mended = suchas.learn(examples, start={"v": r"\d+\.\d\d"}, documents=documents)
    assert [mended.values(text)["v"] for text in documents] == [["4.20"], ["1.00"], ["8.00"]]
