"""The briefs, preps and follow-ups that the schedule has made due."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from costa_bot.calendars import Event
from costa_bot.calendars.day_shape import is_working_day
from costa_bot.engine.registry import Job
from costa_bot.engine.request import Request
from costa_bot.engine.snapshot import Snapshot
from costa_bot.notes import meetings
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import load_people, one_on_ones
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.config import Schedule
from costa_bot.root.config_values import DAYS

BRIEF_STAYS_USEFUL = timedelta(hours=4)
FOLLOW_UP_STAYS_USEFUL = timedelta(hours=2)


def due_jobs(snapshot: Snapshot) -> list[Job]:
    """The briefs, preps and follow-ups that are due now. Reads files, so call it from a thread."""
    schedule = snapshot.root.config.schedule
    if schedule is None:
        return []
    # Late in the evening or early in the morning, a job's day may not be today.
    days = [snapshot.today + timedelta(days=offset) for offset in (-1, 0, 1)]
    calendar = snapshot.agenda(days[0], len(days))
    jobs: list[Job] = []
    for day in days:
        is_working = is_working_day(calendar.on(day), day, snapshot.root.config)
        # The week's review has a day of its own, which may be a Sunday.
        jobs += (
            j for j in _briefs(snapshot, schedule, day) if is_working or j.request.verb == "weekly"
        )
        if is_working:
            for event in calendar.on(day) if schedule.prep_minutes else ():
                if event.takes_time and event.start.date() == day:
                    jobs += _around(snapshot, event, timedelta(minutes=schedule.prep_minutes))
    return jobs


def _briefs(snapshot: Snapshot, schedule: Schedule, day: date) -> Iterator[Job]:
    weekday, weekly = schedule.weekly or (None, None)
    times = {
        "brief": schedule.brief,
        "eod": schedule.eod,
        "weekly": weekly if weekday == DAYS[day.weekday()] else None,
    }
    for verb, at in times.items():
        if at is not None:
            # In UTC, where an hour is an hour on the nights that the clocks change.
            due = datetime.combine(day, at, snapshot.root.config.zone).astimezone(UTC)
            if due <= snapshot.now < due + BRIEF_STAYS_USEFUL:
                request = Request(verb=verb, options={"date": str(day)}, builtin=True)
                yield Job(f"{verb} {day}", request, due + BRIEF_STAYS_USEFUL)


def _around(snapshot: Snapshot, event: Event, lead: timedelta) -> Iterator[Job]:
    """The prep before a meeting, or the request for a note after a 1-on-1, if one is due."""
    start, end = event.start.astimezone(UTC), event.end.astimezone(UTC)
    is_near = start - lead <= snapshot.now < start
    is_just_over = end <= snapshot.now < end + FOLLOW_UP_STAYS_USEFUL
    if not (is_near or is_just_over):
        return
    person, day = load_people(snapshot.view).met_in(event), event.start.date()
    # A meeting moved within its day is the same job. Moved to another day, it is prepared afresh.
    meeting = f"{event.uid} {event.occurrence} {day}"
    if person and is_just_over:
        request = Request(
            person.name, verb="ask-for-note", options={"date": str(day)}, builtin=True
        )
        yield Job(f"follow-up {meeting}", request, end + FOLLOW_UP_STAYS_USEFUL)
    elif person and _has_history(snapshot, event):
        yield Job(
            f"prep {meeting}", Request(person.name, verb="prep", options={}, builtin=True), start
        )
    elif is_near and not person and any(meetings.notes_of(snapshot.view, event.title)):
        yield Job(
            f"prep {meeting}", Request(event.title, verb="meeting", options={}, builtin=True), start
        )


def _has_history(snapshot: Snapshot, one_on_one: Event) -> bool:
    view, people = snapshot.view, people_with_all_notes(snapshot.view)
    person = people.met_in(one_on_one)
    return bool(
        person
        and (any(one_on_ones(view, person)) or ledger(view, snapshot.today).with_person(person))
    )
