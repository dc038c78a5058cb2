"""When a task counts as slipped, and how that is said."""

from collections.abc import Sequence
from datetime import date, datetime

from costa_bot.dates.spelling import say_day
from costa_bot.features.briefs.facts import task_lines
from costa_bot.notes.checkboxes import Task
from costa_bot.root.config import Config
from costa_bot.root.view import View


def has_slipped(task: Task, day: date, now: datetime, config: Config) -> bool:
    """Whether the working day that was first set for it is over, however often it was snoozed."""
    promised = task.first_due or task.due
    if promised is None or promised > day:
        return False
    return promised < now.date() or (promised == now.date() and now.time() >= config.hours[1])


def slipped_lines(view: View, tasks: Sequence[Task], day: date) -> list[str]:
    """Each task's line, with how often it has been put off."""
    lines = task_lines(view, tasks, day)
    for index, task in enumerate(tasks):
        if task.first_due and task.first_due != task.due:
            times = "once" if task.snoozes <= 1 else f"{task.snoozes} times"
            lines[index] += f", put off {times} since {say_day(task.first_due, day)}"
    return lines
