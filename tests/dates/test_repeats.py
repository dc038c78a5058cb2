from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from costa_bot.dates.repeats import repeat_from, split_repeat
from costa_bot.errors import UsageError

LONDON = ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    ("typed", "rule", "at"),
    [
        ("daily 09:00", "every day", time(9)),
        ("Weekdays 9am", "every weekday", time(9)),
        ("mon,fri 15:00", "every week on Monday, Friday", time(15)),
        ("mon-wed", "every week on Monday, Tuesday, Wednesday", None),
        ("fri 9", "every week on Friday", time(9)),
        ("monthly 1 09:00", "every month on the 1st", time(9)),
        ("monthly 15", "every month on the 15th", None),
        ("every Monday at 9", "every week on Monday", time(9)),
        ("Tuesdays and Thursdays at 4", "every week on Tuesday, Thursday", time(16)),
        ("every other Friday", "every 2 weeks on Friday", None),
        ("every morning", "every day", time(9)),
        ("Friday afternoons", "every week on Friday", time(14)),
        ("last Friday of the month", "every month on the last Friday", None),
        ("on the 3rd of every month", "every month on the 3rd", None),
        ("every 3 days when done", "every 3 days", None),
        ("quarterly", "every 3 months", None),
    ],
)
def test_a_rule_is_read_as_typed_and_as_it_is_then_written(typed, rule, at):
    repeat, found = repeat_from(typed)
    assert (str(repeat), found) == (rule, at)
    assert repeat_from(rule) == (repeat, None)


@pytest.mark.parametrize("typed", ["", "sometimes", "every hour", "monthly 32 09:00", "0 9 * * 1"])
def test_what_is_no_rule_is_refused(typed):
    with pytest.raises(UsageError):
        repeat_from(typed)


@pytest.mark.parametrize(
    "text", ["send the weekly", "monthly report at 3", "check every PR", "book a day off"]
)
def test_a_sentence_that_only_speaks_of_a_period_does_not_repeat(text):
    assert split_repeat(text) == (text, None, None)


@pytest.mark.parametrize(
    ("rule", "first", "following"),
    [
        ("every month", "2027-01-31", ["2027-02-28", "2027-03-31"]),
        ("every year", "2028-02-29", ["2029-02-28", "2030-02-28"]),
        ("every weekday", "2027-01-14", ["2027-01-15", "2027-01-18"]),
        ("every 2 weeks on Monday, Friday", "2027-01-15", ["2027-01-25", "2027-01-29"]),
        ("every month on the last Friday", "2027-01-29", ["2027-02-26", "2027-03-26"]),
        ("every week", "2027-03-22", ["2027-03-29", "2027-04-05"]),
    ],
)
def test_a_series_keeps_its_days_and_its_time_on_the_clock(rule, first, following):
    repeat = repeat_from(rule)[0]
    start = at = datetime.fromisoformat(f"{first} 09:00")
    for day in following:
        at = repeat.next_after(start, at.replace(tzinfo=LONDON))
        assert f"{at:%F %R}" == f"{day} 09:00"
        assert repeat.latest_by(start, at.replace(hour=23, tzinfo=LONDON)) == at
