"""The end-of-day brief."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from costa_bot.calendars import Agenda, Event
from costa_bot.cards.events import say_event
from costa_bot.cards.tasks import task_line
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import Day, flag
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.brief import saved_briefs
from costa_bot.features.briefs.facts import facts
from costa_bot.features.briefs.material import brief_part, notes_between
from costa_bot.git_sync import status
from costa_bot.notes import meetings
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import one_on_ones
from costa_bot.notes.tasks import Task, all_tasks, parse_tasks, priorities
from costa_bot.root import layout
from costa_bot.root.text import count, literal

DAYS_AHEAD = 4
"""Far enough to find Monday's first meeting on a Friday, past a holiday too."""
NOTES_CHARS = 16_000


class Eod(Artefact):
    """What closed and what slipped today."""

    date_: Day | None = flag("DATE", "Another day than today.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, day = snapshot.view, self.date_ or snapshot.today
        calendar, tasks = snapshot.agenda(day, 1 + DAYS_AHEAD), all_tasks(view)
        closed = [task for task in tasks if not task.is_open and task.closed_on == day]
        since, ticked = _ticked_by_hand(snapshot, tasks, day)
        slipped = priorities.most_pressing((task for task in tasks if task.is_open), day)
        unnoted = list(_without_notes(snapshot, calendar, day))
        groups = {
            "Closed": (literal(task.text) for task in closed),
            f"Ticked off {since}": (literal(task.text) for task in ticked),
            "Slipped": (task_line(task, day) for task in slipped),
            "Meetings with no notes": map(say_event, unnoted),
            "Next meeting": _first_after(calendar, day),
            "Files changed": _named_or_counted(_changed(snapshot, day)),
        }
        headline = (
            f"{say_day(day, day)}: {len(closed) + len(ticked)} closed, {len(slipped)} slipped"
        )
        headline += f", {count(len(unnoted), 'meeting')} with no notes." if unnoted else "."
        morning = next((note for note in saved_briefs(view) if note.day == day), None)
        return Gathered(
            day,
            facts(headline, groups),
            material=(
                brief_part(view, morning, "the morning's brief"),
                notes_between(view, day, day, NOTES_CHARS),
            ),
            cautions=(*calendar.problems, *calendar.notes),
        )


def _ticked_by_hand(snapshot: Snapshot, tasks: list[Task], day: date) -> tuple[str, list[Task]]:
    """The tasks that were closed with no date, and since when. Only git can tell either."""
    undated = [task for task in tasks if not task.is_open and task.closed_on is None]
    if not (undated and snapshot.trusted and day == snapshot.today):
        return "", []
    found = status.as_committed_by(
        snapshot.repository, snapshot.root.tasks, _start_of(snapshot, day)
    )
    if found is None:
        return "", []
    at, content = found
    earlier = parse_tasks(content.decode("utf-8-sig", errors="replace"), snapshot.root.tasks)
    were_open = {task.text for task in earlier if task.is_open}
    since = f"since {say_day(at.astimezone(snapshot.now.tzinfo).date(), day)}"
    return since, [task for task in undated if task.text in were_open]


def _without_notes(snapshot: Snapshot, calendar: Agenda, day: date) -> Iterator[Event]:
    view = snapshot.view.unlogged()
    people = people_with_all_notes(view)
    for event in calendar.on(day):
        person = people.met_in(event)
        is_meeting = person or not calendar.is_own_time(event)
        if event.takes_time and event.end <= snapshot.now and is_meeting:
            notes = one_on_ones(view, person) if person else meetings.notes_of(view, event.title)
            if next((note.day for note in notes if note.day <= day), None) != day:
                yield event


def _first_after(calendar: Agenda, day: date) -> list[str]:
    later = (e for e in calendar.events if e.start.date() > day and e.takes_time)
    first = next(later, None)
    return [f"{say_day(first.start.date(), day)}, {say_event(first)}"] if first else []


def _changed(snapshot: Snapshot, day: date) -> list[str]:
    if not snapshot.trusted:
        return []
    start, end = _start_of(snapshot, day), _start_of(snapshot, day + timedelta(days=1))
    paths = status.changed_between(snapshot.repository, start, end)
    for path in status.uncommitted(snapshot.repository):
        file = snapshot.root.locate(path)
        if file.is_file() and start.timestamp() <= file.stat().st_mtime < end.timestamp():
            paths.add(path)
    return sorted(
        p for p in paths if not layout.is_under(p, layout.BRIEFS) and _is_shown(snapshot, p)
    )


def _named_or_counted(paths: list[str]) -> list[str]:
    return [f"`{path}`" for path in paths] if len(paths) <= 10 else [count(len(paths), "file")]


def _is_shown(snapshot: Snapshot, path: str) -> bool:
    # A deleted file can no longer say that it was private.
    return snapshot.root.locate(path).is_file() and snapshot.view.shows(path)


def _start_of(snapshot: Snapshot, day: date) -> datetime:
    return datetime.combine(day, time(), snapshot.root.config.zone)
