"""Tasks and promises: reading their lines, finding one, and changing it."""

from costa_bot.notes.checkboxes import PROMISES, Promise, Task, parse_tasks
from costa_bot.notes.tasks.adding import add_task
from costa_bot.notes.tasks.edits import close_task, snooze_task
from costa_bot.notes.tasks.task_file import all_tasks, open_with

__all__ = [
    "PROMISES",
    "Promise",
    "Task",
    "add_task",
    "all_tasks",
    "close_task",
    "open_with",
    "parse_tasks",
    "snooze_task",
]
