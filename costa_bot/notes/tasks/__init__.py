"""Tasks and promises: reading their lines, finding one, and changing it."""

from costa_bot.notes.checkboxes import PROMISES, Promise, Task, parse_tasks
from costa_bot.notes.tasks.adding import add_task
from costa_bot.notes.tasks.edits import close_task, snooze_task

__all__ = [
    "PROMISES",
    "Promise",
    "Task",
    "add_task",
    "close_task",
    "parse_tasks",
    "snooze_task",
]
