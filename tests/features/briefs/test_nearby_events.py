"""An artefact knows what is next to its meeting, and when the events in its notes are."""

import pytest

from tests.features.briefs.conftest import OMAR, PRIYA
from tests.harness.calendars import event, ics

BOARD = event("Board meeting", "20270121T1700", "20270121T1900", PRIYA, OMAR)
NAMED = "**Coming up, and named in the notes**\n"


async def test_a_meeting_says_what_it_clashes_with(ask_without_model):
    prep = (await ask_without_model("!meeting budget")).text
    assert "**Clashes with**\n- 14:30–15:30 Hiring sync\n\n" in prep and "Just" not in prep


async def test_a_prep_says_what_leaves_no_time_before_or_after_it(ask_without_model, root):
    near = (
        event("Interview", "20270112T0900", "20270112T1000", PRIYA, OMAR),
        event("Demo", "20270112T1045", "20270112T1100", PRIYA, OMAR),
        event("Retro", "20270112T1100", "20270112T1130", PRIYA, OMAR),
    )
    root.write("calendar/more.ics", ics(*near))
    prep = (await ask_without_model("!prep priya")).text
    assert "**Just before**\n- 09:00–10:00 Interview\n\n" in prep
    assert "**Just after**\n- 10:45–11:00 Demo\n\n" in prep and "Clashes" not in prep


@pytest.mark.parametrize("guests", [(OMAR,), ()])
async def test_another_1_on_1_is_given_without_its_title(ask_without_model, root, guests):
    title = "Omar's warning" if guests else "Zed 1:1, warning"
    root.write("calendar/more.ics", ics(event(title, "20270112T1030", "20270112T1100", *guests)))
    prep = (await ask_without_model("!prep priya")).text
    assert "10:30–11:00 a 1-on-1" in prep and "warning" not in prep
    assert ("a 1-on-1 with Omar" in prep) == bool(guests)


@pytest.mark.parametrize("verb", ["brief", "update the team", "project options"])
async def test_a_coming_event_that_a_note_names_is_dated(ask_without_model, root, verb):
    others = (
        event("Audit", "20270120T0900", "20270120T1000", PRIYA, OMAR),
        event("Options", "20270120T1100", "20270120T1200", OMAR),
        event("Board", "20270127T0900", "20270127T1000", PRIYA, OMAR),
    )
    root.write("calendar/more.ics", ics(BOARD, *others))
    root.write("journal/2027-01-11.md", "Bo wants the options a week before the board meets.\n")
    group = (await ask_without_model(f"!{verb}")).text.partition(NAMED)[2].partition("\n\n")[0]
    assert group == "- Thu 21 Jan (in 9 days), 17:00–19:00 Board meeting"


async def test_daily_meetings_do_not_crowd_out_the_one_off(ask_without_model, root):
    titles = ("Ant", "Bee", "Cat", "Doe", "Elk")
    daily = (event(t, "20270113T0800", "20270113T0810", "RRULE:FREQ=DAILY") for t in titles)
    root.write("calendar/more.ics", ics(BOARD, *daily))
    root.write("journal/2027-01-11.md", f"{', '.join(titles)} and the board.\n")
    group = (await ask_without_model("!brief")).text.partition(NAMED)[2].partition("\n\n")[0]
    assert "Board meeting" in group and len(group.splitlines()) == len(titles)


async def test_the_next_meeting_of_a_series_whose_notes_are_quoted_is_dated(
    ask_without_model, root
):
    steering = event("Kite steering", "20270119T1100", "20270119T1200", PRIYA, OMAR)
    root.write("calendar/more.ics", ics(steering))
    root.write("meeting-notes/2027-01-05 Kite steering.md", "# Kite steering\nIt is late.\n")
    assert f"{NAMED}- Tue 19 Jan" in (await ask_without_model("!project kite")).text
