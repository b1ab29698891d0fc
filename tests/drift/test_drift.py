import pickle
import random

import msgspec
import pytest

from suchas.drift import Profile, Tally, profile_of, review
from suchas.drift.profile import shape_of

PRICES = [["$12.50"], ["$7.99"], ["$149.00"]]
NAMES = [["Ridge tent"], ["Bothy tarp"], ["Fell dome"]]


def prices(count):
    return [[f"${n * 37 % 2000:,}.{n % 100:02}"] for n in range(count)]


def names(count):
    words = ["Moor", "Crag", "Tarn", "Scree", "Beck", "Gill", "Knoll"]
    return [[f"{words[n % 7]} {['stove', 'pack 40', 'lamp (red)', 'mat'][n % 4]}"] for n in range(count)]


def tally_of(column, batch=64):
    total = Tally()
    for first in range(0, len(column), batch):
        total += Tally.of({"f": column[first : first + batch]}, lambda n, first=first: f"doc {first + n}")
    return total


def warnings(examples, column, lines=False, of_lines=False):
    saved = msgspec.json.encode(profile_of(examples, of_lines))
    return review({"f": msgspec.json.decode(saved, type=Profile)}, tally_of(column), lines=lines).warnings


@pytest.mark.parametrize("examples", [1, 2, 3])
@pytest.mark.parametrize("size", [1, 5, 50, 5000])
def test_more_of_the_same_is_no_drift(examples, size):
    assert not warnings(PRICES[:examples], prices(size))
    assert not warnings(NAMES[:examples], names(size))


@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize("size", [1, 40])
def test_a_field_that_is_gone(examples, size):
    (warning,) = warnings(PRICES[:examples], [[]] * size)
    assert (warning.field, warning.sources) == ("f", ("doc 0", "doc 1", "doc 2")[:size])
    assert str(warning).startswith(
        f"f: no value in any document, though the examples had one in {examples} of"
    )


def test_a_field_that_is_gone_from_half_of_the_documents():
    (warning,) = warnings(PRICES, [values if n % 2 else [] for n, values in enumerate(prices(40))])
    assert "no value in 20 of 40 documents" in warning.problem
    assert warning.sources == ("doc 0", "doc 2", "doc 4")


def test_gaps_that_the_examples_allow_for():
    assert not warnings(PRICES, [values if n % 10 else [] for n, values in enumerate(prices(5000))])
    assert not warnings(
        [*PRICES[:1], [], []], [[] if n % 5 else values for n, values in enumerate(prices(50))]
    )
    assert not warnings([*PRICES[:1], [], []], [[], []])
    assert not warnings([[], []], prices(20))


def test_most_lines_of_a_log_may_have_no_value():
    log = [[] if n % 500 else values for n, values in enumerate(prices(20_000))]
    assert not warnings(PRICES, log, lines=True, of_lines=True)
    assert "no value in any line" in warnings(PRICES, [[]] * 500, lines=True, of_lines=True)[0].problem


def test_a_log_that_stops_having_values_names_the_place():
    log = [[] if n % 10 else values for n, values in enumerate(prices(1000))] + [[]] * 700
    (warning,) = warnings(PRICES, log, lines=True, of_lines=True)
    assert warning.problem == "no value in the last 709 lines, after 100 that had one"
    assert warning.sources[0] == "doc 991"


@pytest.mark.parametrize(
    ("examples", "column"),
    [
        (PRICES[:1], names(10)),
        (PRICES, [["Sold out"]]),
        (PRICES, prices(10) + names(10)),
        (PRICES, [[f"{n}-{n + 3}"] for n in range(20)]),
        (NAMES, prices(10)),
        (NAMES, [["Name:"]] * 10),
        (NAMES, [["Sign in"]] * 10),
        (NAMES, names(10) + [["Loading…"]] * 8),
        (NAMES, [[f"{name} is made of the best cloth that we could find"] for (name,) in names(20)]),
        ([["東京都"], ["大阪府"], ["北海道"]], [[f"{n}"] for n in range(10)]),
    ],
)
def test_values_of_another_shape(examples, column):
    (warning,) = warnings(examples, column)
    first = int(warning.sources[0].split()[1])
    assert column[first][0][:30] in warning.problem
    assert shape_of(examples[0][0]) in warning.problem


def test_one_value_everywhere_is_no_drift_if_it_is_like_the_examples():
    assert not warnings(NAMES[:1], [["Moor stove"]] * 30)
    assert not warnings(NAMES, [["Moor stove"]] * 30, lines=True, of_lines=True)


def test_more_or_fewer_values_at_a_time():
    lists = [[price for (price,) in prices(size)] for size in (18, 20, 24)]
    assert "more values at a time" in warnings(PRICES, lists * 4)[0].problem
    assert "fewer values at a time" in warnings(lists, prices(12))[0].problem
    assert not warnings(lists, lists * 4 + prices(1))


def test_lines_and_whole_files_are_not_compared_by_their_number_of_values():
    lists = [[price for (price,) in prices(20)]] * 12
    assert not warnings(PRICES, lists, of_lines=True)
    assert not warnings(lists, prices(50), lines=True)


def test_the_summary_counts_everything():
    assert review({"f": profile_of(PRICES)}, tally_of([["$1", "$2"], [], ["$3"]] * 1000)).summary == (
        "f: 3,000 values in 2,000 of 3,000 documents",
    )
    assert review({"f": profile_of(PRICES)}, Tally()).warnings == ()


def test_counts_and_names_do_not_depend_on_the_batches():
    chance = random.Random(0)
    for _ in range(50):
        column = [["v"] * chance.choice([0, 0, 0, 1, 2]) for _ in range(chance.randrange(1, 30))]
        tallies = [tally_of(column, batch)["f"] for batch in (1, 4, 30)]
        assert tallies[0] == tallies[1] == tallies[2]


def test_a_tally_stays_small_and_samples_all_parts_of_a_run():
    total = Tally.of({"f": [["a" * 10_000] * 50] * 30_000}, str)
    for batch in range(30):
        total += Tally.of({"f": [["b"]] * 1000}, lambda n, batch=batch: f"{batch}:{n}")
    assert len(pickle.dumps(total)) < 50_000
    assert {seen.values[0][0] for seen in total["f"].sample} == {"a", "b"}


@pytest.mark.parametrize("saved", ['{"documents": 1, "present": 2}', '{"documents": 2, "present": 2}'])
def test_a_damaged_profile_is_refused(saved):
    with pytest.raises(msgspec.ValidationError, match="contradicts"):
        msgspec.json.decode(saved, type=Profile)
