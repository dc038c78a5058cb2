"""When a 🔁 series comes round next, and with which dates, as in Obsidian's Tasks plug-in."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from costa_bot.dates.repeats import Repeat, repeat_from
from costa_bot.errors import UsageError
from costa_bot.notes.checkboxes import Task


def next_day(every: str, first: date, after: date) -> date | None:
    """The next day after `after` in a series begun on `first`. None if its rule is unclear."""
    if not (rule := rule_of(every)):
        return None
    now = datetime.combine(max(first, after), time(), UTC)
    day = rule.next_after(datetime.combine(first, time()), now).date()
    return day if day < date.max else None


def as_it_rings_next(task: Task, today: date) -> Task:
    """The task with a past repeating reminder moved to its next day, since it rings done or not."""
    if not (task.at and task.every) or task.at.date() >= today:
        return task
    first = task.first_at or task.at
    day = next_day(task.every, first.date(), today - timedelta(days=1))
    return replace(task, at=datetime.combine(day, first.time()), first_at=first) if day else task


def next_dates(task: Task, today: date, clock: time = time.max) -> dict[str, date] | None:
    """The dates of the task that follows this one, by field. None if none follows.

    They keep their distances, and count from where the series was before any snooze.
    """
    at = task.first_at or task.at
    dates = {"due": task.due, "scheduled": task.scheduled, "start": task.starts}
    if task.first_due:
        dates["due" if task.due else "scheduled"] = task.first_due
    known = {name: day for name, day in (dates | {"at": at}).items() if day}
    first = next(map(_day_of, known.values()), today)
    # Skips the days that a snooze went past, and the reminders that have rung.
    snoozed_to = (task.due or task.scheduled) if task.first_due else None
    rung = at and today - timedelta(days=clock < at.time())
    after = max(filter(None, (first, snoozed_to, rung)))
    is_from_today = "when done" in task.every.lower()
    day = next_day(task.every, *((today, today) if is_from_today else (first, after)))
    return {name: each + (day - first) for name, each in known.items()} if day else None


def _day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


@lru_cache(maxsize=256)
def rule_of(every: str) -> Repeat | None:
    """The rule that a task's repeat spells out, or None if it is not understood."""
    try:
        return repeat_from(every)[0]
    except UsageError:
        return None
