from datetime import date

import pytest

from costa_bot.dates.phrases import day_from, past_day_from, split_due
from costa_bot.dates.spelling import date_in
from costa_bot.errors import UsageError

TUESDAY = date(2027, 1, 12)


@pytest.mark.parametrize(
    ("text", "ahead", "back"),
    [
        ("2027-03-04", "2027-03-04", "2027-03-04"),
        ("Tomorrow", "2027-01-13", "2027-01-13"),
        ("yesterday", "2027-01-11", "2027-01-11"),
        ("Friday", "2027-01-15", "2027-01-08"),
        ("tue", "2027-01-12", "2027-01-05"),
        ("next Friday", "2027-01-22", "2027-01-22"),
        ("last monday", "2027-01-11", "2027-01-11"),
        ("2 weeks ago", "2026-12-29", "2026-12-29"),
        ("3 days", "2027-01-15", "2027-01-09"),
        ("Oct 5", "2027-10-05", "2026-10-05"),
        ("Jan 5", "2027-01-05", "2027-01-05"),
        ("21st of December", "2026-12-21", "2026-12-21"),
        ("August 1st, 2026", "2026-08-01", "2026-08-01"),
        ("29 Feb", "2028-02-29", "2024-02-29"),
        ("the 5th", "2027-02-05", "2027-01-05"),
        ("31st", "2027-01-31", "2026-12-31"),
        ("this week", "2027-01-15", "2027-01-11"),
    ],
)
def test_a_day_is_found_looking_ahead_or_back(text, ahead, back):
    assert str(day_from(text, TUESDAY)) == ahead
    assert str(past_day_from(text, TUESDAY)) == back


def test_since_a_month_starts_on_its_first_day():
    assert past_day_from("since November", TUESDAY) == date(2026, 11, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02", "order of day and month"),
        ("1.2.2027", "order of day and month"),
        ("2026-13-01", "no such day"),
        ("31 Feb", "no such day"),
        ("April", "not a date"),
    ],
)
def test_an_unclear_date_is_never_guessed(text, cause):
    with pytest.raises(UsageError, match=cause):
        day_from(text, TUESDAY)


@pytest.mark.parametrize(
    ("text", "words", "due"),
    [
        ("Send the plan by Friday.", "Send the plan", "2027-01-15"),
        ("Send the plan, due on 3 Feb", "Send the plan", "2027-02-03"),
        ("Send the plan (by EOD Thursday)", "Send the plan", "2027-01-14"),
        ("Send the plan 📅 2027-01-20", "Send the plan", "2027-01-20"),
        ("Call Dana tomorrow morning", "Call Dana", "2027-01-13"),
        ("Call Dana Thursday", "Call Dana", "2027-01-14"),
        ("Call Dana in two weeks", "Call Dana", "2027-01-26"),
        ("Close the books by the end of the month", "Close the books", "2027-01-31"),
        ("Close the books by the 30th", "Close the books", "2027-01-30"),
        ("Close the books by end of next month", "Close the books", "2027-02-28"),
        ("Send the plan by Friday at 3pm", "Send the plan by Friday at 3pm", "2027-01-15"),
    ],
)
def test_a_closing_phrase_is_the_due_date(text, words, due):
    assert split_due(text, TUESDAY) == (words, date.fromisoformat(due))


@pytest.mark.parametrize(
    "text",
    [
        "Read the review by April",
        "Talk to Sun",
        "Book the room on the 3rd",
        "Plan Ana's 40th",
        "Extend the trial by 2 weeks",
        "Move standup to next Friday",
        "Send the slides from Monday",
        "Report on last week",
        "Plan next week",
        "Staff Black Friday",
        "Write up notes on 1/1",
    ],
)
def test_words_that_only_look_like_a_deadline_stay_in_the_task(text):
    assert split_due(text, TUESDAY) == (text, None)


def test_a_heading_may_spell_its_month():
    assert date_in("## Tue, January 5th, 2027") == date_in("5 Jan 2027") == date(2027, 1, 5)
