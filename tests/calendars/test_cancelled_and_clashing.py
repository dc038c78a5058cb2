from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from costa_bot.calendars import Event
from costa_bot.calendars.day_shape import shape_of
from costa_bot.features.calendar import FEATURE
from costa_bot.root.config import Config
from tests.harness.calendars import attendee, event, ics

NINE = ("20270112T0900", "20270112T1000")
MARA = attendee("Mara Quill", "mara@example.com")


@pytest.fixture
def read(root, costa):
    root.configure('emails = ["robin@example.com"]')

    def agenda(*events, days=1):
        root.write("calendar/work.ics", ics(*events))
        return costa.snapshot().agenda(date(2027, 1, 12), days)

    return agenda


async def test_a_cancellation_is_hidden_in_the_organisers_language(read):
    marks = ("Abgesagt:", "Annulé\u00a0:", "Annule\u0301 :", "Cancelada:", "Cancelado:")
    marks += ("Annullato:", "Geannuleerd:", "已取消：", "ОТМЕНЕНО:")
    called_off = [event(f"{mark} Budget {n}", *NINE) for n, mark in enumerate(marks)]
    agenda = read(*called_off, event("Abgesagte Projekte: Review", *NINE))
    assert [each.title for each in agenda.events] == ["Abgesagte Projekte: Review"]
    assert [each.title for each in agenda.cancelled] == [f"Budget {n}" for n in range(len(marks))]


async def test_a_series_tells_its_cancelled_weeks_from_moved_and_declined_ones(read):
    def week(day, *lines, to=None):
        times = (f"2027{to or day}T0900", f"2027{to or day}T1000")
        return event("1:1", *times, f"RECURRENCE-ID:2027{day}T090000Z", *lines, uid="one")

    bare = [line for line in week("0126", "STATUS:CANCELLED") if "SUMMARY" not in line]
    agenda = read(
        event("1:1", *NINE, "RRULE:FREQ=WEEKLY", "EXDATE:20270119T090000Z", MARA, uid="one"),
        bare,
        week("0202", to="0203"),
        week("0209", attendee("Robin", "robin@example.com", "DECLINED")),
        days=30,
    )
    assert [f"{each.start:%m%d}" for each in agenda.events] == ["0112", "0203"]
    assert [(f"{e.start:%m%d}", e.title, e.attendees[0].name) for e in agenda.cancelled] == [
        ("0119", "1:1", "Mara Quill"),
        ("0126", "1:1", "Mara Quill"),
    ]


async def test_the_hour_that_repeats_holds_two_meetings_without_a_clash(ask, root):
    def at(title, start, end):
        return event(title, f"20271031T{start}", f"20271031T{end}", zone="UTC")

    meetings = at("First", "0010", "0040"), at("Second", "0110", "0140")
    root.write("calendar/work.ics", ics(*meetings))
    said = (await ask("!agenda 2027-10-31")).text
    assert said.count("01:10–01:40") == 2
    assert "clash" not in said
    root.write("calendar/work.ics", ics(*meetings, at("Across", "0050", "0120")))
    assert "Across (clashes with Second)" in (await ask("!agenda 2027-10-31")).text


def test_clashes_grow_no_faster_than_meetings_and_miss_no_meeting():
    nine, config = datetime(2027, 1, 12, 9, tzinfo=ZoneInfo("UTC")), Config(timezone="UTC")

    def clashes(*minutes):
        spans = ([nine + timedelta(minutes=n) for n in pair] for pair in minutes)
        events = [Event(*span, str(n), False) for n, span in enumerate(spans)]
        return shape_of(events, nine.date(), config).clashes

    assert len(clashes(*[(0, 60)] * 4)) == 6
    assert len(clashes((0, 480), *((n, n + 15) for n in range(0, 480, 15)))) == 32
    crowd = clashes(*[(0, 60)] * 2000)
    assert len(crowd) <= 20_000
    assert len({each.title for pair in crowd for each in pair}) == 2000


@pytest.mark.parametrize("attendees", [(), (MARA,)])
async def test_home_offers_no_prep_for_the_owners_own_time(read, costa, attendees):
    read(
        *(event(each, *NINE) for each in ("Lunch", "🎧 Focus time")),
        event("Focus group", *NINE, *attendees),
    )
    cards = FEATURE.panels[0].cards(costa.snapshot())
    assert len(cards) == 3
    assert ["Focus group" in card.text for card in cards if card.actions] == [True]
