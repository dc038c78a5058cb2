"""Which scheduled jobs are due now. Each has a key, and whoever runs them runs a key once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from costa_bot.assistant.request import Request
from costa_bot.assistant.run import Run
from costa_bot.root.config import Schedule
from costa_bot.root.config_values import DAYS
from costa_bot.sources import meetings
from costa_bot.sources.calendar import Agenda, Event
from costa_bot.sources.confidential import people_with_all_notes
from costa_bot.sources.day_shape import WORKING_HOURS
from costa_bot.sources.people import load_people, one_on_ones
from costa_bot.sources.tasks import open_with

BRIEF_STAYS_USEFUL = timedelta(hours=4)
FOLLOW_UP_STAYS_USEFUL = timedelta(hours=2)

# The whole title, since "Sam: holiday" is somebody else's.
_AWAY = re.compile(
    r"(?i)\W*(on )?(ooo|oof|out of (the )?office|pto|vacation|(day )?off|sick( day)?"
    r"|((bank|public|company) )?holidays?|((annual|sick|parental) )?leave)\W*"
)


@dataclass(frozen=True)
class Job:
    key: str
    request: Request
    stale_at: datetime


def due_jobs(run: Run) -> list[Job]:
    """The briefs, preps and follow-ups that are due now. Reads files, so call it from a thread."""
    schedule = run.root.config.schedule
    if schedule is None or not run.trusted:
        return []
    # Late in the evening or early in the morning, a job's day may not be today.
    days = [run.today + timedelta(days=offset) for offset in (-1, 0, 1)]
    calendar = run.agenda(days[0], len(days))
    jobs: list[Job] = []
    for day in days:
        if _is_working_day(schedule, calendar, day):
            jobs += _briefs(run, schedule, day)
            for event in calendar.on(day) if schedule.prep_minutes else ():
                if event.takes_time and event.start.date() == day:
                    jobs += _around(run, event, timedelta(minutes=schedule.prep_minutes))
    return jobs


def _is_working_day(schedule: Schedule, calendar: Agenda, day: date) -> bool:
    away = any(_fills(event, day) and _AWAY.fullmatch(event.title) for event in calendar.on(day))
    return DAYS[day.weekday()] in schedule.days and not away


def _fills(event: Event, day: date) -> bool:
    """Whether the event covers the day's working hours."""
    opens, closes = (datetime.combine(day, hour, event.start.tzinfo) for hour in WORKING_HOURS)
    return event.all_day or (event.start <= opens and closes <= event.end)


def _briefs(run: Run, schedule: Schedule, day: date) -> Iterator[Job]:
    for verb, at in (("brief", schedule.brief), ("eod", schedule.eod)):
        if at is not None:
            # In UTC, where an hour is an hour on the nights that the clocks change.
            due = datetime.combine(day, at, run.root.config.zone).astimezone(UTC)
            if due <= run.now < due + BRIEF_STAYS_USEFUL:
                request = Request(verb=verb, options={"date": str(day)})
                yield Job(f"{verb} {day}", request, due + BRIEF_STAYS_USEFUL)


def _around(run: Run, event: Event, lead: timedelta) -> Iterator[Job]:
    """The prep before a meeting, or the request for a note after a 1-on-1, if one is due."""
    start, end = event.start.astimezone(UTC), event.end.astimezone(UTC)
    is_near = start - lead <= run.now < start
    is_just_over = end <= run.now < end + FOLLOW_UP_STAYS_USEFUL
    if not (is_near or is_just_over):
        return
    person, day = load_people(run.view).met_in(event), event.start.date()
    # A meeting moved within its day is the same job. Moved to another day, it is prepared afresh.
    meeting = f"{event.uid} {event.occurrence} {day}"
    if person and is_just_over:
        request = Request(person.name, verb="ask-for-note", options={"date": str(day)})
        yield Job(f"follow-up {meeting}", request, end + FOLLOW_UP_STAYS_USEFUL)
    elif person and _has_history(run, event):
        yield Job(f"prep {meeting}", Request(person.name, verb="prep", options={}), start)
    elif is_near and not person and any(meetings.notes_of(run.view, event.title)):
        yield Job(f"prep {meeting}", Request(event.title, verb="meeting", options={}), start)


def _has_history(run: Run, one_on_one: Event) -> bool:
    view, people = run.view, people_with_all_notes(run.view)
    person = people.met_in(one_on_one)
    return bool(person and (any(one_on_ones(view, person)) or open_with(view, people, person)))
