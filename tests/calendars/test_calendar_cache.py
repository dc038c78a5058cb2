import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from costa_bot.calendars import Calendars, expansion
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from tests.harness.calendars import attendee, event, ics

DAY = date(2027, 1, 12)


@pytest.fixture
def folder(root, tmp_path):
    declined = attendee("Robin", "robin@example.com", "DECLINED")
    root.write(
        "calendar/a.ics", ics(event("Sync", "20200101T0900", None, "RRULE:FREQ=DAILY", declined))
    )
    return tmp_path / "calendars"


@pytest.fixture
def events(root, folder):
    def on(day=DAY, calendars=None):
        calendars = calendars or Calendars(folder, [])
        return calendars.agenda(View(Root.open(root.path)), day, 1).events

    return on


@pytest.fixture
def parses(monkeypatch):
    calls, real = [], expansion.parse
    monkeypatch.setattr(expansion, "parse", lambda *given: calls.append(given) or real(*given))
    return calls


def test_one_parse_serves_the_weeks_around_and_every_thread(events, parses, folder):
    calendars = Calendars(folder, [])
    days = [DAY + timedelta(days=offset) for offset in range(-7, 21)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda day: events(day, calendars), days))
    assert [each.start.date() for [each] in found] == days
    assert len(parses) == 1


def test_a_new_process_does_not_import_the_parser(events, root, folder):
    events()
    script = f"""
import datetime, pathlib, sys
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.calendars import Calendars
folder, root = map(pathlib.Path, sys.argv[1:])
agenda = Calendars(folder, []).agenda(View(Root.open(root)), {DAY!r}, 7)
print(len(agenda.events), "icalendar" in sys.modules)
"""
    said = subprocess.check_output([sys.executable, "-c", script, folder, root.path], text=True)
    assert said.split() == ["7", "False"]


def test_a_changed_file_zone_or_address_is_seen_at_once(events, root, folder):
    calendars = Calendars(folder, [])
    assert events(DAY, calendars)[0].title == "Sync"
    root.edit("calendar/a.ics", "Sync", "Sink")
    assert events(DAY, calendars)[0].title == "Sink"
    root.edit("costa.toml", "Europe/London", "Asia/Tokyo")
    assert events(DAY, calendars)[0].start.hour == 18
    root.configure('emails = ["robin@example.com"]')
    assert events(DAY, calendars) == ()


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:900], lambda data: data.replace(b"Sync", b"Sunk")],
)
def test_a_damaged_cache_is_rebuilt(events, parses, folder, damage):
    before = events()
    [file] = folder.glob("*.events")
    file.write_bytes(damage(file.read_bytes()))
    assert events() == before == events()
    assert len(parses) == 2


def test_a_cache_that_cannot_be_written_costs_only_speed(events, folder):
    folder.write_text("in the way")
    assert events()[0].title == "Sync"


def test_the_cache_does_not_grow_without_end(events, folder):
    for year in range(2020, 2027):
        assert events(date(year, 6, 1))
    assert len(list(folder.glob("*.events"))) == 4
