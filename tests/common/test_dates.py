from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.errors import BadInput
from firsthand.text.dates import parse

NOW = datetime(2026, 3, 31, 15, 30, tzinfo=UTC)  # a Tuesday

SPELLINGS = {
    "2026-03-01T00:00": [
        *("2026-03-01", " 2026-3-1 ", "2026/03/01", "2026.03.01", "20260301", "2026-03"),
        *("1 March 2026", "March 1, 2026", "1st of March 2026", "01-Mar-2026", "March 2026"),
        *("Sunday, 1 March 2026", "2026年3月1日", "２０２６-０３-０１", "2026–03–01"),
    ],
    "2026-03-01T14:30": [
        *("2026-03-01T14:30:00Z", "2026-03-01 14:30", "2026-03-01T15:30+01:00"),
        *("2026-03-01 09:30 -0500", "1 March 2026 at 2:30 pm", "2026-03-01 15:30 CET"),
        *("2026-03-01 16:30 UTC+2", "Sun, 01 Mar 2026 14:30:00 GMT", "2026/3/1 14:30"),
        *("Sun Mar 1 15:30:00 2026 +0100", "2026-03-01 14:30:00 UTC"),
    ],
    "2026-04-13T00:00": ["13/04/2026", "04/13/2026", "13.04.2026", "13. 4. 2026"],
    "2026-04-04T00:00": ["04/04/2026"],
    "2026-01-01T00:00": ["2026"],
    "2026-03-31T15:30": ["now", "Today"],
    "2026-03-30T00:00": ["yesterday", "last Monday", "monday"],
    "2026-03-30T09:00": ["yesterday at 9am", "yesterday 09:00"],
    "2026-03-10T15:30": ["3 weeks ago", "three weeks ago", "21d ago"],
    "2026-02-28T15:30": ["a month ago", "last month"],
    "2026-04-02T15:30": ["in 2 days"],
}


@pytest.mark.parametrize(
    ("text", "moment"), [(text, moment) for moment, texts in SPELLINGS.items() for text in texts]
)
def test_reads(text, moment):
    assert parse(text, NOW) == datetime.fromisoformat(moment).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["03/04/2026", "3.4.2026", "03-04-2026 10:00", "13/04/26", "2026-03-01 10:00 IST"]
)
def test_ambiguous(text):
    with pytest.raises(BadInput) as caught:
        parse(text, NOW)
    assert caught.value.reason == "AMBIGUOUS_DATE"


@pytest.mark.parametrize(
    "text",
    ["", "soon", "5", "1 March", "2026-02-30", "2026-13-01", "9" * 30 + " years ago", "0001-01-01"],
)
def test_unreadable(text):
    with pytest.raises(BadInput, match="Write it like"):
        parse(text, NOW)


@given(st.text("0123456789-/:.+ TZMarchagoy", max_size=24))
def test_anything_is_a_date_in_utc_or_a_message(text):
    try:
        assert parse(text, NOW).tzinfo is UTC
    except BadInput as error:
        assert error.reason in ("BAD_DATE", "AMBIGUOUS_DATE")


def test_an_hour_with_too_many_digits_is_unreadable():
    with pytest.raises(BadInput, match="Write it like"):
        parse(f"2 Mar {'9' * 40}h 2026", NOW)
