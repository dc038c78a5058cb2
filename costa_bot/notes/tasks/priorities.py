"""Which open tasks matter on a day."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta

from costa_bot.notes.checkboxes import Task, plain_title
from costa_bot.root.config_values import DAYS

OLD_PROMISE_DAYS = 14
NEAR_WORKING_DAYS = 2
HIGH_PRIORITY = 2


def is_for(task: Task, day: date) -> bool:
    """Whether its day has come, or it has none and is urgent or listed under Today."""
    if not task.has_started(day):
        return False
    if first := task.day:
        return first <= day
    if task.priority >= HIGH_PRIORITY:
        return True
    # "Today" in a daily note meant that note's day.
    is_current = task.note_day in (None, day)
    return is_current and plain_title(task.section).partition(" ")[0] in ("today", "now")


def near_until(day: date, working_days: Collection[str]) -> date:
    """The last day that is near: Sunday, or later if the next working days are after it."""
    ahead = (day + timedelta(days=n) for n in range(1, 7 * NEAR_WORKING_DAYS + 1))
    working = [each for each in ahead if DAYS[each.weekday()] in working_days]
    return max([day + timedelta(days=6 - day.weekday()), *working[:NEAR_WORKING_DAYS]])


def needs_chasing(task: Task, day: date) -> bool:
    """A promise that is due, or that is old and has no date. Snoozing gives it a date."""
    if task.promise is None or not task.has_started(day):
        return False
    if first := task.day:
        return first <= day
    return task.created is not None and (day - task.created).days >= OLD_PROMISE_DAYS


def most_pressing(tasks: Iterable[Task], day: date) -> list[Task]:
    """The owner's own to-dos: broken promises, then by priority what is due and what is late."""

    def order(task: Task) -> tuple[bool, int, bool, date]:
        broken = task.promise == "owe" and task.is_overdue(day)
        return not broken, -task.priority, task.day != day, task.day or date.max

    own = (task for task in tasks if task.promise not in ("waiting", "raise"))
    return sorted((task for task in own if is_for(task, day)), key=order)


def by_urgency(tasks: Iterable[Task], day: date) -> list[Task]:
    """All of them: the pressing, then by date, then by priority and the newest first."""

    def order(task: Task) -> tuple[bool, bool, date, int, int]:
        newest = -(task.note_day or date.max).toordinal()
        waits = not task.has_started(day)
        return waits, not is_for(task, day), task.day or date.max, -task.priority, newest

    return sorted(tasks, key=order)
