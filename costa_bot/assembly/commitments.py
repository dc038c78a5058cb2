"""The ledger as the model is shown it. The same notes on the same day give the same text."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache

from costa_bot.assembly.parts import Part, capped, fence
from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import CHECKBOX, Task
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.text import count, one_line
from costa_bot.root.view import View

TASK_CHARS = 200
OTHER_LINES_CHARS = 1_500
PROBLEMS_CHARS = 800

_WITH = {"owe": "owed to", "waiting": "waiting on", "raise": "raise with", None: "with"}


def ledger_part(view: View, today: date, limit: int) -> Part:
    """The most pressing that fit in `limit` characters, each under the file that holds it."""
    book, task_file = ledger(view, today), view.root.tasks
    live, old = book.unlogged.by_urgency, len(book.unlogged.old)
    others = capped(_other_lines(view), OTHER_LINES_CHARS, f"read_file {task_file}")
    groups: dict[tuple[bool, str, str], list[str]] = defaultdict(list)
    shown, room = [], limit - len(others)
    for task in live:
        is_listed, line = task.path == task_file, _line(task, today)
        place = (not is_listed, task.path, one_line(task.section, 40) if is_listed else "")
        room -= len(line) + 1 + (0 if place in groups else len(place[1] + place[2]) + 4)
        if room < 0:
            break
        groups[place].append(line)
        shown.append(task)
    lines = [
        line
        for place in sorted(groups, key=lambda place: place[:2])
        for line in (f"{', '.join(filter(None, place[1:]))}:", *groups[place])
    ]
    if left := len(live) - len(shown):
        lines.append(f"[{count(left, 'more task')} not shown: run tasks]")
    problems = capped(book.problems, PROBLEMS_CHARS, "run tasks", "problem")
    body = (
        f"# Tasks ({len(live):,} open, from all notes{f'; {old:,} old, not shown' * bool(old)})",
        problems and f"Tasks may be missing: {fence('data', problems)}",
        fence("file", "\n".join(lines)) if lines else "",
        others and fence("file", others, path=task_file, about="its other lines"),
    )
    sources = [task.path for task in book.used(shown)] + [task_file] * bool(others)
    return Part("\n".join(filter(None, body)), tuple(dict.fromkeys(sources)))


@lru_cache(maxsize=512)  # More than fit in a prompt, and nearly the same in the next.
def _line(task: Task, today: date) -> str:
    facts = ", ".join(_facts(task, today))
    return f"- {one_line(task.text, TASK_CHARS)}" + (f" ({facts})" if facts else "")


def _facts(task: Task, today: date) -> Iterator[str]:
    if task.person:
        yield f"{_WITH[task.promise]} {task.person}"
    if task.due or task.bad_due:
        yield f"due {task.due or one_line(task.bad_due, 30)}"
    if task.due and task.due < today:
        yield f"{count((today - task.due).days, 'day')} overdue"
    others = {
        "first due": task.first_due,
        "snoozes": task.snoozes,
        "starts": None if task.has_started(today) else task.starts,
        "scheduled": task.scheduled,
        "reminder": task.at and f"{task.at:%F %H:%M}",
        "repeats": one_line(task.every, 60),
        "priority": task.priority and ("high" if task.priority > 0 else "low"),
        "since": None if task.day or str(task.created) in task.path else task.created,
    }
    yield from (f"{name} {value}" for name, value in others.items() if value)


def _other_lines(view: View) -> list[str]:
    """A task file may also hold remarks, and lists with no boxes."""
    with suppress(CostaError):  # The ledger names it.
        return _remarks(view.read(view.root.tasks) or "")
    return []


@lru_cache(maxsize=1)
def _remarks(text: str) -> list[str]:
    said = (line.rstrip() for line in text.splitlines() if line.strip() and line[0] != "#")
    return [line for line in said if not CHECKBOX.match(line)]
