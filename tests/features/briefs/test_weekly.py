"""A review in the middle of the week tells what has happened from what is to come."""

from tests.features.briefs.conftest import OMAR, PRIYA
from tests.harness.calendars import event, ics


async def test_the_hours_stop_now_and_what_is_ahead_starts_now(ask_without_model, clock):
    clock.advance(hours=3)
    week = (await ask_without_model("!weekly")).text
    assert "30 min in the calendar so far, with 2 h still to come this week." in week
    assert "**Hours so far**\n- 1-on-1s: 30 min\n\n" in week
    assert "**Ahead, to Sun 24 Jan**\n- Tue 12 Jan: 1 h 30 min in the calendar, the most" in week
    assert "- Wed 13 Jan, 09:30–10:00 Roadmap" in week


async def test_a_weekly_meeting_later_in_the_week_is_not_new(ask_without_model, root):
    series = event("Triage", "20270114T0900", "20270114T1000", PRIYA, OMAR, "RRULE:FREQ=WEEKLY")
    root.write("calendar/more.ics", ics(series))
    assert "Triage" not in (await ask_without_model("!weekly")).text


async def test_a_week_that_is_over_is_whole_and_looks_to_the_next(ask_without_model, clock):
    clock.advance(hours=3)
    week = (await ask_without_model("!weekly --date 2027-01-06")).text
    assert "so far" not in week and "**Ahead, to Sun 17 Jan**\n- Tue 12 Jan: 2 h in" in week


async def test_a_1_on_1_that_is_still_to_come_is_not_one_that_was_held(ask_without_model, clock):
    before = (await ask_without_model("!weekly")).text
    assert "- Priya Nair: last note Tue 5 Jan (7 days ago), next on Tue 12 Jan" in before
    clock.advance(hours=3)
    assert "- Priya Nair:" not in (await ask_without_model("!weekly")).text


async def test_a_calendar_entry_does_not_hide_weeks_with_no_note(ask_without_model, root):
    root.write("1-1s/zed-amari.md", "## 2026-11-13\nQuiet.\n")
    root.write("calendar/more.ics", ics(event("Zed 1:1", "20270111T0900", "20270111T0930")))
    week = (await ask_without_model("!weekly")).text
    assert "Zed Amari: in the calendar on Mon 11 Jan, but no note since Fri 13 Nov" in week
