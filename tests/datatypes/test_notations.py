import pickle
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from suchas import SuchasError
from suchas.datatypes.addresses import base_of
from suchas.datatypes.dates import DAY_FIRST, Date, DateFinder, DateTime
from suchas.datatypes.numbers import COMMA, POINT, Number, NumberFinder
from tests.examples.samples import SEEDED

LOCALES = "en_US en_GB en_IN de de_CH fr es it pt nl pl cs hr ru uk sv fi da tr hu el ja zh ko hi id ro ca"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("845", 845),
        ("007", 7),
        ("$1,250.00", Decimal("1250.00")),
        ("1.204,50 €", Decimal("1204.50")),
        ("1 204,5", Decimal("1204.5")),
        ("CHF 1'204.50", Decimal("1204.50")),
        ("Rs. 1,20,450", 120450),
        ("12,- €", 12),
        ("−3.5", Decimal("-3.5")),
        ("-$5.00", Decimal("-5.00")),
        ("($1,204.50)", Decimal("-1204.50")),
        ("12,50-", Decimal("-12.50")),
        ("0.125", Decimal("0.125")),
        (".5", Decimal("0.5")),
        ("1.5e3", Decimal("1.5e3")),
        ("12 ms", 12),
        ("5 kg", 5),
        ("5 Millard", 5),
        ("7%", 7),
        ("١٢٣٫٥", Decimal("123.5")),
    ],
)
def test_a_number_that_can_mean_only_one_thing(text, value):
    found = Number().converter()(text)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    "text", ["n/a", "", "1,204", "1.2.3", "3-5", "1.2k", "3 million", "INV-20", "1 2", "1½"]
)
def test_a_number_is_never_guessed(text):
    with pytest.raises(SuchasError) as raised:
        Number().converter()(text)
    assert repr(text) in str(raised.value)


@SEEDED
@given(st.text("0123456789.,-$ ", max_size=12), st.sampled_from([POINT, COMMA]))
def test_the_short_cut_for_numbers_changes_no_result(text, convention):
    def outcome(convert):
        try:
            return repr(convert(text))
        except SuchasError as error:
            return str(error)

    assert outcome(Number((convention,)).converter()) == outcome(Number((convention,)).convert)


@pytest.mark.parametrize("locale", LOCALES.split())
def test_numbers_and_dates_are_found_as_each_locale_writes_them(locale):
    for number in (Decimal("1234567.89"), Decimal("-12.5")):
        text = format_decimal(number, locale=locale)
        assert [found for _, found in NumberFinder(f"x: {text} y").spellings({number})] == [text]
    for day in (date(2026, month, 17) for month in range(1, 13)):
        for width in ("short", "medium", "long", "full"):
            text = format_date(day, width, locale=locale)
            assert list(DateFinder(f"No. 5: {text}; 7").spellings({day})), text


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-25",
        "25.03.2026",
        "3/25/2026",
        "20260325",
        "25-Mar-26",
        "Wednesday, March 25th, 2026",
        "25. MÄRZ 2026",
        "mar., 25 de marzo de 2026",
        "25 марта 2026 г.",
        "2026年3月25日",
        "2026-03-25T23:10:00-05:00",
    ],
)
def test_a_date_that_can_mean_only_one_thing(text):
    assert Date().convert(text) == date(2026, 3, 25)


@pytest.mark.parametrize(
    "text", ["03/04/2026", "31.02.2026", "25 March", "soon", "3 listopada 2026", "3 Foo 2026"]
)
def test_a_date_is_never_guessed(text):
    with pytest.raises(SuchasError, match=text):
        Date().convert(text)


@pytest.mark.parametrize(
    ("text", "time", "hours"),
    [
        ("2026-03-25 14:30:05,250", (14, 30, 5, 250_000), None),
        ("2026-03-25T14:30:05Z", (14, 30, 5), 0),
        ("25/Mar/2026:14:30:05 +0100", (14, 30, 5), 1),
        ("Wed, 25 Mar 2026 14:30:05 GMT", (14, 30, 5), 0),
        ("25 Mar 2026 14:30 GMT+5:30", (14, 30), 5.5),
        ("2026/3/25 下午2:30", (14, 30), None),
        ("2026년 3월 25일 오전 12:05", (0, 5), None),
        ("2026-03-25  2:30  PM", (14, 30), None),
        ("2026-03-25 2:30p", (14, 30), None),
        ("Wed Mar 25 14:30:05 2026", (14, 30, 5), None),
        ("Wed Mar 25 14:30:05 PDT 2026", (14, 30, 5), -7),
        ("March 25, 2026 at 12:05 AM", (0, 5), None),
        ("2 pm on 25 March 2026", (14,), None),
        ("25.03.2026 um 14:30 Uhr", (14, 30), None),
        ("1774449005", (14, 30, 5), 0),
    ],
)
def test_a_datetime_keeps_its_zone(text, time, hours):
    zone = None if hours is None else timezone(timedelta(hours=hours))
    notation = pickle.loads(pickle.dumps(DateTime(has_zone=hours is not None)))
    found = notation.converter()(text)
    assert (found, found.tzinfo) == (datetime(2026, 3, 25, *time, tzinfo=zone), zone)


@pytest.mark.parametrize(
    "text", ["2026-03-25 14:30 CST", "2026-03-25T14:30:00", "2026-03-25T25:30:00Z", "1774449005x"]
)
def test_a_time_zone_is_never_guessed(text):
    assert DateTime(has_zone=True).convert("2026-03-25 14:30 UTC").tzinfo == UTC
    with pytest.raises(SuchasError, match=text):
        DateTime(has_zone=True).converter()(text)


@pytest.mark.parametrize(
    ("page", "base"),
    [
        ("<p>", "https://a.test/x/y"),
        ("<BASE target=_top HREF='/shop/?a&amp;b'>", "https://a.test/shop/?a&b"),
        ('<!-- <base href="/old/"> --><base href="https://b.test/"><base href="/">', "https://b.test/"),
    ],
)
def test_the_base_of_a_page(page, base):
    assert base_of(page, "https://a.test/x/y") == base


@pytest.mark.parametrize("form", ["03/Mar/2026:{} +0100", "Mon Mar 3 {} UTC 2026", "3.4.2026 {} PM -05:30"])
def test_times_of_one_hour_are_converted_as_each_alone(form):
    type = DateTime((DAY_FIRST,), has_zone=True)
    texts = [form.format(clock) for clock in ("11:07:30", "11:59:59", "12:00:01", "09:30:00")]
    assert list(map(type.converter(), texts)) == list(map(type.convert, texts))


@pytest.mark.parametrize(
    "text", ["1.2T", "1.2tn", "3 mil", "2 млн", "5 tys.", "1만", "10²", "2 Milliarden", "3 millones"]
)
def test_no_multiplier_is_taken_for_a_unit(text):
    with pytest.raises(SuchasError, match="is not a number without"):
        Number().convert(text)


def test_a_minus_of_any_width():
    assert {Number().convert(f"{dash}5") for dash in "-−–‐‑‒－﹣"} == {-5}


def test_the_sign_for_a_year_settles_the_order_and_an_era_is_no_century():
    assert Date().convert("26年3月25日") == date(2026, 3, 25)
    for text in ("令和8年3月25日", "平成30年3月25日"):
        with pytest.raises(SuchasError):
            Date().convert(text)
