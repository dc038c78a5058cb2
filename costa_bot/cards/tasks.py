"""A task as the owner is shown it: a line, or a card with Done and Snooze."""

from collections.abc import Iterator
from datetime import date

from costa_bot.dates.clock import say_time
from costa_bot.dates.spelling import say_day
from costa_bot.engine.links import as_words
from costa_bot.engine.outcome import Button, Card
from costa_bot.notes.tasks import Task
from costa_bot.notes.tasks.finding import reference
from costa_bot.notes.tasks.priorities import HIGH_PRIORITY
from costa_bot.root.folder import Root
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line

_WITH = {"owe": "you owe {}", "waiting": "waiting on {}", "raise": "raise with {}", None: "{}"}


def task_line(task: Task, today: date, *, with_person: bool = True) -> str:
    """As in "Send the plan (you owe Priya, due Fri 15 Jan, 4 days old)"."""
    facts = []
    if task.person and with_person:
        facts.append(_WITH[task.promise].format(literal(task.person)))
    if task.due and task.is_open and task.due < today:
        facts.append(f"{count((today - task.due).days, 'day')} overdue")
    elif task.due:
        facts.append(f"due {'today' if task.due == today else say_day(task.due, today)}")
    elif task.bad_due:
        facts.append(f"its due date, {literal(one_line(task.bad_due, 30))}, is not a clear date")
    facts += _other_dates(task, today)
    if task.created and task.created < today and (task.person or not task.day):
        facts.append(f"{count((today - task.created).days, 'day')} old")
    text = literal(one_line(task.text, 300))
    return f"{text} ({', '.join(facts)})" if facts else text


def file_suffix(task: Task, root: Root) -> str:
    """The task's file, to put after its line. Empty for the task file."""
    return "" if task.path == root.tasks else f" · {as_words(task.path, 1_000)}"


def task_card(task: Task, today: date, snooze_to: date | None = None) -> Card:
    return Card(task_line(task, today), (done_button(task), snooze_button(task, snooze_to)))


def done_button(task: Task) -> Button:
    return Button("Done", "done", one_line(task.text, 60), {"at": reference(task)})


def snooze_button(task: Task, to: date | None = None) -> Button:
    until = {"until": str(to)} if to else {}
    return Button("Snooze", "snooze", one_line(task.text, 60), {"at": reference(task)} | until)


def task_data(task: Task) -> dict[str, object]:
    """As `--json` gives it."""
    return {
        "text": task.text,
        "path": task.path,
        "line": task.line,
        "due": str(task.due) if task.due else None,
        "person": task.person,
        "promise": task.promise,
        "created": str(task.created) if task.created else None,
        "source": task.source or None,
        "first_due": str(task.first_due) if task.first_due else None,
        "snoozes": task.snoozes,
        "scheduled": str(task.scheduled) if task.scheduled else None,
        "starts": str(task.starts) if task.starts else None,
        "priority": task.priority,
        "at": task.at.isoformat(timespec="minutes") if task.at else None,
        "every": task.every or None,
    }


def _other_dates(task: Task, today: date) -> Iterator[str]:
    if task.first_due:
        yield f"first due {say_day(task.first_due, today)}"
    if task.snoozes > 1:
        yield f"snoozed {task.snoozes} times"
    if task.starts and task.starts > today:
        yield f"starts {say_day(task.starts, today)}"
    if task.scheduled and task.scheduled != task.due:
        yield f"scheduled for {say_day(task.scheduled, today)}"
    if task.at:
        yield f"reminder {say_time(task.at, today)}"
    if task.every:
        yield literal(one_line(task.every, 60))
    if task.priority >= HIGH_PRIORITY:
        yield "high priority"
