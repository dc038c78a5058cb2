"""`tasks`, and the Home tab's lists of them."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

from costa_bot.cards.tasks import task_card, task_data, task_line
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Card
from costa_bot.engine.registry import Panel
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, load_people
from costa_bot.notes.tasks import Task, all_tasks, open_with, priorities
from costa_bot.notes.tasks.task_file import people_of
from costa_bot.root.text import count, literal, one_line
from costa_bot.root.view import View

LINES_SHOWN = 40
"""Of each group. `data` has them all."""


_WITH_A_PERSON = {"owe": "You owe", "waiting": "They owe", "raise": "To raise", None: "Open"}


class ListTasks(Action, name="tasks"):
    """List open tasks, or all that is open with one person."""

    effect = "read"
    group = "The day"
    hint = "Open tasks and promises."
    text: str = free_text("[PERSON]")

    def run(self, work: Transaction) -> Result:
        view = work.view
        if self.text:
            return _tasks_with(work, view, self.text)
        people = load_people(view)
        tasks = [_named(people, task) for task in all_tasks(view) if task.is_open]
        groups: dict[str, list[str]] = defaultdict(list, {"Overdue": []})
        for task in tasks:
            title = "Overdue" if task.is_overdue(work.today) else task.section or "Tasks"
            groups[title].append(task_line(task, work.today, with_person=bool(task.promise)))
        first = f"{count(len(tasks), 'open task')}." if tasks else "No open tasks. `todo` adds one."
        return _listing(first, groups, tasks)


def _tasks_with(work: Transaction, view: View, name: str) -> Result:
    people = people_with_all_notes(view)
    person = people.find(name)
    tasks = open_with(view, people, person)
    groups: dict[str, list[str]] = {title: [] for title in _WITH_A_PERSON.values()}
    for task in tasks:
        line = task_line(task, work.today, with_person=task.person != person.name)
        where = "" if task.path == work.root.tasks else f" · {literal(task.path)}"
        groups[_WITH_A_PERSON[task.promise]].append(line + where)
    first = f"{len(tasks) or 'Nothing'} open with {literal(person.name)}."
    return _listing(first, groups, tasks)


def _listing(first: str, groups: dict[str, list[str]], tasks: list[Task]) -> Result:
    blocks = [first]
    for title, lines in groups.items():
        rest = [f"and {len(lines) - LINES_SHOWN:,} more"] if len(lines) > LINES_SHOWN else []
        if items := [f"- {line}" for line in (*lines[:LINES_SHOWN], *rest)]:
            blocks.append("\n".join([f"**{literal(one_line(title, 80))}**", *items]))
    data = list(map(task_data, tasks))
    return Result("\n\n".join(blocks), data=data)


def _named(people: People, task: Task) -> Task:
    """With the person's full name, however the line spells it."""
    found = people_of(people, task)
    return replace(task, person=found[0].name) if found else task


def _for_today(snapshot: Snapshot) -> list[Card]:
    tasks = [task for task in all_tasks(snapshot.view) if task.is_open and not task.promise]
    return [
        task_card(task, snapshot.today) for task in priorities.most_pressing(tasks, snapshot.today)
    ]


def _promises(snapshot: Snapshot) -> list[Card]:
    today = snapshot.today
    promises = [task for task in all_tasks(snapshot.view) if task.is_open and task.promise]
    promises.sort(key=lambda t: (not priorities.needs_chasing(t, today), t.due or date.max))
    return [task_card(task, today) for task in promises]


PANELS = (
    Panel("Tasks for today", _for_today, most=8, verb="tasks", place=20),
    Panel("Promises", _promises, most=6, verb="tasks", place=30),
)
