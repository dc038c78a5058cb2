"""Computed facts as markdown that reads well on a phone, with or without a model."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from costa_bot.cards.tasks import task_line
from costa_bot.dates.spelling import say_ago, say_day
from costa_bot.notes.checkboxes import Task
from costa_bot.notes.people import People
from costa_bot.notes.tasks.duplicates import likely_duplicates
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line
from costa_bot.root.view import View

MAX_ITEMS = 20


def facts(headline: str, groups: Mapping[str, Iterable[str]]) -> str:
    """A headline, which also serves as the notification, and a list for each group with items."""
    parts = [headline]
    for label, group in groups.items():
        items = list(group)
        if len(items) > MAX_ITEMS:
            items[MAX_ITEMS:] = [f"and {len(items) - MAX_ITEMS} more"]
        if items:
            parts.append("\n".join([f"**{label}**", *(f"- {item}" for item in items)]))
    return "\n\n".join(parts)


def say_past(day: date, today: date) -> str:
    return f"{say_day(day, today)} ({say_ago(day, today)})" if day < today else "today"


def task_lines(
    view: View, tasks: Iterable[Task], day: date, *, with_person: bool = True
) -> list[str]:
    return [task_line(task, day, with_person=with_person) for task in _used(view, tasks)]


def task_names(view: View, tasks: Iterable[Task]) -> list[str]:
    return [literal(one_line(task.text, 300)) for task in _used(view, tasks)]


def possible_duplicates(
    view: View, people: People, day: date, *lists: Sequence[Task]
) -> dict[str, list[str]]:
    """A group that names the tasks shown from these lists that may be one task in other words."""
    shown = dict.fromkeys(task for tasks in lists for task in tasks[:MAX_ITEMS])
    sets = likely_duplicates(list(shown), people, day)
    lines = [" and ".join(f"“{name}”" for name in task_names(view, each)) for each in sets]
    return {"May be one task, written more than once": lines}


def _used(view: View, tasks: Iterable[Task]) -> list[Task]:
    """Logs the files of the tasks that will be shown as sources, and returns all the tasks."""
    tasks = list(tasks)
    for task in tasks[:MAX_ITEMS]:
        view.uses(task.path)
    return tasks
