"""When a 🔁 series comes round next, by the rules of Obsidian's Tasks plug-in."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from costa_bot.dates.repeats import Repeat, repeat_from
from costa_bot.dates.spelling import MONTH, MONTHS
from costa_bot.errors import UsageError
from costa_bot.notes.checkboxes import Task

# "Every April and December on the 1st and 24th" is a monthly rule for each of its days.
_IN_MONTHS = re.compile(rf"every ((?:{MONTH}(?:,| and|, and)? ?)+)(?<! )(?= on|$)")
_MOST_MONTHS_AHEAD = 13


def next_day(every: str, first: date, after: date) -> date | None:
    """Of the series that began on `first`. None if its rule is not understood."""
    rules, months = _rules(every)
    start = datetime.combine(first, time())
    for _ in range(_MOST_MONTHS_AHEAD * len(rules)):
        now = datetime.combine(max(first, after), time(), UTC)
        after = min(rule.next_after(start, now) for rule in rules).date()
        if not months or after.month in months:
            return after if after < date.max else None
    return None


def as_it_rings_next(task: Task, today: date) -> Task:
    """A repeating reminder rings on, done or not, so it is listed for its next day."""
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
def _rules(every: str) -> tuple[list[Repeat], set[int]]:
    """Any of which gives a day, and the months that they are confined to."""
    words, months = every.lower().removesuffix(" when done"), set[int]()
    if named := _IN_MONTHS.match(words):
        months = {MONTHS.index(name[:3]) + 1 for name in re.findall(MONTH, named[1])}
        words = f"every month{words[named.end() :]}"
    period, on_the, places = words.partition(" on the ")
    days = re.split(r",? and (?:the )?|, ", places)
    try:
        return [repeat_from(period + on_the + day)[0] for day in days], months
    except UsageError:
        return [], months
