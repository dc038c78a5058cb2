"""Which open tasks matter on a day."""

from collections.abc import Iterable
from datetime import date

from costa_bot.notes.checkboxes import plain_title
from costa_bot.notes.tasks import Task

OLD_PROMISE_DAYS = 14


def _is_for(task: Task, day: date) -> bool:
    """Whether it is due that day, or has no date and is listed under Today."""
    return task.due == day if task.due else plain_title(task.section).startswith("today")


def needs_chasing(task: Task, day: date) -> bool:
    """A promise that is due, or that is old and has no date. Snoozing gives it a date."""
    if task.promise is None:
        return False
    if task.due:
        return task.due <= day
    return task.created is not None and (day - task.created).days >= OLD_PROMISE_DAYS


def most_pressing(tasks: Iterable[Task], day: date) -> list[Task]:
    """The owner's own to-dos: broken promises, then what is due, then what is late."""

    def order(task: Task) -> tuple[bool, bool, date]:
        broken = task.promise == "owe" and task.is_overdue(day)
        return not broken, task.due != day, task.due or date.max

    own = (task for task in tasks if task.promise not in ("waiting", "raise"))
    return sorted((task for task in own if task.is_overdue(day) or _is_for(task, day)), key=order)
