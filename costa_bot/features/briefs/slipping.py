"""When a task counts as closed on a day, and when as slipped."""

from collections.abc import Sequence
from datetime import date, datetime

from costa_bot.dates.spelling import say_day
from costa_bot.features.briefs.facts import task_lines
from costa_bot.notes.checkboxes import Task
from costa_bot.root.config import Config
from costa_bot.root.view import View


def closing_day(task: Task) -> date:
    """A box ticked with no date in a dated note, such as a day's plan, was closed that day."""
    return task.closed_on or task.created or date.min


def has_slipped(task: Task, day: date, now: datetime, config: Config) -> bool:
    """The day first set for it is over. Nothing slips while its working day still runs."""
    promised = task.first_due or task.due
    if promised is None or promised > day:
        return False
    return promised < now.date() or (promised == now.date() and now.time() >= config.hours[1])


def slipped_lines(view: View, tasks: Sequence[Task], day: date) -> list[str]:
    """Each with how often it has been put off."""
    lines = task_lines(view, tasks, day)
    for index, task in enumerate(tasks):
        if task.first_due and task.first_due != task.due:
            times = "once" if task.snoozes <= 1 else f"{task.snoozes} times"
            lines[index] += f", put off {times} since {say_day(task.first_due, day)}"
    return lines
