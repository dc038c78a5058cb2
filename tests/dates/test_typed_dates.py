from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from costa_bot.dates.phrases import split_due, split_leading_day, unread_date
from costa_bot.errors import UsageError, WhichError

FRIDAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    ("typed", "kept", "due"),
    [
        ("a week tomorrow", "", "2027-01-02"),
        ("a week on Monday", "", "2027-01-04"),
        ("two weeks from now", "", "2027-01-08"),
        ("the day after tomorrow", "", "2026-12-27"),
        ("in two weeks", "", "2027-01-08"),
        ("in two weeks' time", "", "2027-01-08"),
        ("in seven days", "", "2027-01-01"),
        ("in a fortnight", "", "2027-01-08"),
        ("within 3 working days", "", "2026-12-30"),
        ("by Monday please", " please", "2026-12-28"),
        ("by Monday #urgent", " #urgent", "2026-12-28"),
        ("by Monday at the latest", "", "2026-12-28"),
        ("no later than Monday", "", "2026-12-28"),
        ("on or before 5 Jan", "", "2027-01-05"),
        ("by COB Monday", "", "2026-12-28"),
        ("by end of May", "", "2027-05-31"),
        ("by the end of December", "", "2026-12-31"),
        ("by the end of the year", "", "2026-12-31"),
        ("by Tue, Jan 5", "", "2027-01-05"),
        ("by 20 Dec 2026", "", "2026-12-20"),
        ("by 25 Oct", "", "2027-10-25"),
    ],
)
def test_a_whole_phrase_is_understood_and_leaves_the_text(typed, kept, due):
    expected = (f"Send the plan{kept}", date.fromisoformat(due))
    assert split_due(f"Send the plan {typed}", FRIDAY) == expected


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("Write up the outage on Dec 20", "Dec 20"),
        ("Write up the outage on Sunday 20 Dec", "Sunday 20 Dec"),
        ("Send the plan by 26 Oct", "26 Oct"),
        ("Send the plan by end of November", "end of November"),
        ("Send the offer not before Monday", "before Monday"),
        ("Don't send the offer until Monday", "until Monday"),
        ("Send the offer Monday or Tuesday", "Monday"),
        ("Send the offer two days before Friday", "before Friday"),
        ("Send the offer early next week", "next week"),
        ("By Friday send the offer", "By Friday"),
        ("Send the offer by end of Q1", "end of Q1"),
        ("Send the offer in a few days", "in a few days"),
        ("Tell Helen about Jan 29", "Jan 29"),
        ("Cancel USA Today", "Today"),
        ("Get slides for Demo Friday", "Friday"),
        ("Book Ruby Tuesday", ""),
        ("Renew monday.com", ""),
        ("Read Monday's notes", ""),
        ("Ask May about the holiday", ""),
    ],
)
def test_what_is_not_understood_stays_and_is_pointed_out(text, unread):
    assert split_due(text, FRIDAY) == (text, None)
    assert unread_date(text, FRIDAY) == unread


def test_a_weekday_and_a_date_that_disagree_get_a_question():
    with pytest.raises(WhichError, match="5 Jan is a Tuesday") as asked:
        split_due("Send the deck by Mon, 5 Jan", FRIDAY)
    assert asked.value.typed == "Mon, 5 Jan"
    assert asked.value.choices == ("Mon 4 Jan 2027", "Tue 5 Jan 2027")
    assert split_leading_day("Tue 5 Jan and so on") == ("Tue 5 Jan", " and so on")


async def test_an_answer_to_that_question_adds_the_task(ask, root):
    asked = await ask("!todo Send the deck by Mon 2 Feb")
    await ask(verb="todo", text=asked.choices[0].text)
    assert "2027-02-01" in root.read("tasks.md")


days = st.dates(date(2024, 1, 1), date(2032, 12, 31))
tasks = st.sampled_from(["Send the plan", "Ask May", "Book Ruby Tuesday", "Plan the team day"])
endings = st.sampled_from(["", " please", " #urgent", " #q1 @dana"])


@given(days, st.integers(-60, 290), tasks, endings, st.data())
def test_a_date_is_the_day_meant_or_is_left_and_pointed_out(today, ahead, task, ending, data):
    day = today + timedelta(days=ahead)
    forms = [f"{day.day} {day:%b}", f"{day:%B} {day.day}", f"{day:%a} {day.day} {day:%b}"]
    text = f"{task} by {data.draw(st.sampled_from(forms))}{ending}"
    if ahead >= 0:
        assert split_due(text, today) == (task + ending, day)
    else:
        assert split_due(text, today) == (text, None)
        assert str(day.day) in unread_date(text, today)


LOOSE_WORDS = "by on not before a two week days from in next Monday tomorrow 5 Jan end of or please"


@given(days, st.lists(st.sampled_from(LOOSE_WORDS.split()), max_size=5))
def test_no_words_are_dropped_or_left_dangling_in_silence(today, words):
    text = " ".join(["Send it", *words])
    try:
        kept, due = split_due(text, today)
    except UsageError:
        return
    if due is None:
        assert kept == text
        assert unread_date(text, today) or not {"Monday", "tomorrow"} & set(words)
    else:
        assert due >= today
        while kept.endswith(" please") and text.endswith(" please"):
            kept, text = kept.removesuffix(" please"), text.removesuffix(" please")
        assert text.startswith(kept) and kept.split()[-1] not in ("not", "or")
        assert split_due(f"Send it{text[len(kept) :]}", today) == ("Send it", due)
