from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.dates.times import moment_from, split_moment, split_time
from costa_bot.errors import UsageError

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2027, 1, 12, 10, 0, tzinfo=LONDON)  # A Tuesday.


def at(text):
    return text and datetime.fromisoformat(f"2027-{text}")


@pytest.mark.parametrize(
    ("phrase", "moment"),
    [
        ("at 3", "01-12 15:00"),
        ("3", "01-12 15:00"),
        ("at 9", "01-12 21:00"),
        ("9am", "01-13 09:00"),
        ("3:30", "01-12 15:30"),
        ("03:30", "01-13 03:30"),
        ("3.30 P.M.", "01-12 15:30"),
        ("15h30", "01-12 15:30"),
        ("at 1530", "01-12 15:30"),
        ("half past three", "01-12 15:30"),
        ("quarter to 4", "01-12 15:45"),
        ("noon", "01-12 12:00"),
        ("midnight", "01-13 00:00"),
        ("tonight at 8", "01-12 20:00"),
        ("this afternoon", "01-12 14:00"),
        ("in two hours", "01-12 12:00"),
        ("in half an hour", "01-12 10:30"),
        ("in an hour and a half", "01-12 11:30"),
        ("in 1h30", "01-12 11:30"),
        ("20 minutes", "01-12 10:20"),
        ("in 3 days", "01-15 09:00"),
        ("tomorrow", "01-13 09:00"),
        ("tomorrow 8", "01-13 08:00"),
        ("tomorrow morning at 6", "01-13 06:00"),
        ("Tuesday at 9am", "01-19 09:00"),
        ("4pm on Friday", "01-15 16:00"),
        ("Jan 20", "01-20 09:00"),
        ("20 Jan, 4pm", "01-20 16:00"),
        ("2027-02-01 05:00", "02-01 05:00"),
        ("2027-02-01T15:00:00", "02-01 15:00"),
        ("2027-02-01T15:00:00+02:00", "02-01 13:00"),
        ("a week from today at 3", "01-19 15:00"),
        ("this weekend", "01-16 09:00"),
        ("3pm ET", "01-12 20:00"),
        ("2027-03-28 01:30", "03-28 02:30"),
    ],
)
def test_a_phrase_names_the_next_such_moment(phrase, moment):
    assert moment_from(phrase, NOW) == at(moment)


@pytest.mark.parametrize(
    ("phrase", "fault"),
    [
        ("soonish", "is not a time"),
        ("today at 9am", "has passed"),
        ("at 25:00", "no time of day"),
        ("31 Feb at 3pm", "no such day"),
        ("01/02/2027 15:00", "no clear order"),
    ],
)
def test_what_names_no_moment_to_come_is_refused(phrase, fault):
    with pytest.raises(UsageError, match=fault):
        moment_from(phrase, NOW)


@pytest.mark.parametrize(
    ("typed", "words", "moment"),
    [
        ("call Owen at 3pm", "call Owen", "01-12 15:00"),
        ("call Owen tomorrow at 9", "call Owen", "01-13 09:00"),
        ("Tomorrow call Owen at 3pm", "call Owen", "01-13 15:00"),
        ("call Owen Fri 15:30", "call Owen", "01-15 15:30"),
        ("check the build in 20 minutes", "check the build", "01-12 10:20"),
        ("slides for tomorrow at 3pm", None, None),
        ("call Owen at 3pm about the plan", None, "01-12 15:00"),
        ("call Owen at 3", None, "01-12 15:00"),
        ("call Owen tomorrow morning", None, None),
        ("look at 3 options", None, None),
        ("cap the budget at 500", None, None),
        ("move standup to 9:30", None, None),
        ("prepare the 3pm call", None, None),
        ("book a 1:1 with Sam", None, None),
        ("write up the outage yesterday at 3pm", None, None),
    ],
)
def test_a_task_gives_its_time_and_keeps_words_that_may_be_its_own(typed, words, moment):
    assert split_time(typed, NOW) == (words or typed, at(moment))


@pytest.mark.parametrize(
    ("typed", "words", "moment"),
    [
        ("at 2 to prepare for the call at 3pm", "to prepare for the call at 3pm", "01-12 14:00"),
        ("to move the 3pm call at 2pm", "to move the 3pm call", "01-12 14:00"),
        ("tomorrow morning to send Friday's notes", "to send Friday's notes", "01-13 09:00"),
        ("to call Owen on Friday about the plan", "to call Owen about the plan", "01-15 09:00"),
        ("to split it 50/50 at 3", "to split it 50/50", "01-12 15:00"),
        ("later today to call Owen", "to call Owen", None),
        ("to follow up a week from today", "to follow up", "01-19 09:00"),
        ("to book lunch", "to book lunch", None),
        ("to order lunch at 11", "to order lunch", "01-12 11:00"),
        ("to book lunch tomorrow", "to book lunch", "01-13 09:00"),
    ],
)
def test_a_reminder_says_when_anywhere_in_its_words(typed, words, moment):
    assert split_moment(typed, NOW) == (words, at(moment))


def test_two_hours_are_two_hours_on_the_night_that_the_clocks_change():
    now = datetime(2027, 3, 28, 0, 30, tzinfo=LONDON)
    assert moment_from("in 2 hours", now) == at("03-28 03:30")


PIECES = "at in on every other 0 3 12 31 99 9999 3pm 00:30 24:00 9999-12-31 0001-01-01 hours half "
PIECES += "a month Friday Feb tonight noon quarter to ET last the of x"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=6).map(" ".join))
def test_any_words_give_a_time_or_a_clear_refusal(text):
    with suppress(UsageError):
        words, moment = split_time(text, NOW)
        assert moment >= NOW.replace(tzinfo=None) if moment else words == text
    with suppress(UsageError):
        assert moment_from(text, NOW) >= NOW.replace(tzinfo=None)
