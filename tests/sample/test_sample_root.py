import re
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from costa_bot.dates.spelling import date_in
from costa_bot.notes.tasks import parse_tasks
from costa_bot.sample.files import sample_files
from tests.servers.script import say

LONDON = ZoneInfo("Europe/London")
# Each day of a week that ends with a clock change, then a holiday and a leap day.
DAYS = [*(date(2027, 3, 22 + n) for n in range(7)), date(2026, 12, 25), date(2028, 2, 29)]


def made_on(day):
    return sample_files(datetime(day.year, day.month, day.day, 8, tzinfo=LONDON))


def under(files, folder):
    return sorted(path for path in files if path.startswith(f"{folder}/"))


def events(files, first, days):
    calendar = icalendar.Calendar.from_ical(files["calendar/work.ics"])
    found = recurring_ical_events.of(calendar).between(first, first + timedelta(days))
    return sorted(found, key=lambda event: event.start.isoformat())


@pytest.fixture
def files(clock):
    return sample_files(clock())


@pytest.fixture
def sample(root, files):
    for name, text in files.items():
        root.write(name, text)
    root.configure('timezone = "Pacific/Auckland"')
    root.commit()
    return root


@pytest.mark.parametrize("today", DAYS, ids=str)
def test_any_day_has_three_one_on_ones_a_clash_and_a_week_ahead(today):
    files = made_on(today)
    assert [f"{e.start:%H:%M}-{e.end:%H:%M} {e['SUMMARY']}" for e in events(files, today, 1)] == [
        "09:30-10:00 Priya / Robin 1:1",
        "10:30-11:15 Lantern sync",
        "11:30-12:00 Tomás / Robin 1:1",
        "12:30-13:30 Sales demo day",
        "14:00-14:45 Vendor review",
        "14:30-15:00 Mei / Robin 1:1",
    ]
    ahead = events(files, today + timedelta(1), 6)
    assert len(ahead) >= 18
    assert all(event.start.weekday() < 5 for event in ahead)
    assert sum(not isinstance(event.start, datetime) for event in ahead) == 1


@pytest.mark.parametrize("today", DAYS, ids=str)
def test_notes_are_from_the_past_half_year_and_saved_messages_are_recent(today):
    files = made_on(today)
    ages = {path: (today - day).days for path in files if (day := date_in(path))}
    assert (min(ages.values()), max(ages.values()) // 30) == (0, 6)
    assert [ages[path] < 14 for path in under(files, "saved")] == [True] * 10
    tasks = parse_tasks(files["tasks.md"], "tasks.md")
    assert len(tasks) == 25
    assert sum(bool(t.is_open and t.due and t.due < today) for t in tasks) == 3


@pytest.mark.parametrize("today", DAYS, ids=str)
def test_the_last_notes_of_a_series_fall_on_one_of_its_meetings(today):
    files = made_on(today)
    past = events(files, today - timedelta(21), 21)
    for title, pattern in [("Lantern sync", "lantern-sync"), ("Priya / Robin 1:1", "1-1s/priya")]:
        last_met = max(event.start.date() for event in past if event["SUMMARY"] == title)
        assert last_met == date_in(max(path for path in files if pattern in path))


def test_the_owner_declined_one_invitation(files, clock):
    [declined] = [
        (str(event["SUMMARY"]), attendee.email)
        for event in events(files, clock().date(), 7)
        for attendee in event.attendees
        if attendee.params["PARTSTAT"] == "DECLINED"
    ]
    assert declined == ("Sales demo day", "robin@example.com")
    assert 'emails = ["robin@example.com"]' in files["costa.toml"]


def test_no_prose_can_contradict_the_dates(files):
    months = "January|February|March|April|May|June|July|August|September|October|Novem|Decem"
    fixed = re.compile(rf"(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|{months}|[{{}}]")
    assert not [path for path, text in files.items() if fixed.search(path + text)]


def test_it_is_plainly_fictional(files):
    assert all("fictional" in files[name] for name in ("README.md", "Agent.md"))
    everything = "\n".join(files.values()).replace("\r\n ", "")
    hosts = set(re.findall(r"(?:@|https://)([\w.]+)", everything))
    assert hosts == {"example.com", "slack.example.com"}


def test_each_promise_is_with_someone_who_has_a_page_and_one_on_ones(files):
    promises = re.findall(r"\[\[(.+?)\]\] #(owe|waiting|raise) ➕ \d{4}-", files["tasks.md"])
    assert len(promises) == files["tasks.md"].count("[[")
    assert {kind for _, kind in promises} == {"owe", "waiting", "raise"}
    pages = under(files, "context/people")
    headings = {re.search("^# (.*)", files[page], re.MULTILINE)[1] for page in pages}
    assert {person for person, _ in promises} == headings
    met = {path.split("/")[1].removesuffix(".md") for path in under(files, "1-1s")}
    assert [f"context/people/{person}.md" for person in sorted(met)] == pages


async def test_hello_leaves_the_old_decision_to_be_found(sample, ask, model):
    model.will(say("Hello."))
    await ask("hello")
    [decision] = sample.files("meeting-notes/*vendor-review.md")
    assert "we chose Beaconly" in sample.read(decision)
    assert decision not in model.last.everything
    assert "Beaconly renewal is up 22%" in model.last.system
    assert "09:30" in model.last.system
