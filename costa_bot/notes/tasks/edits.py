"""Changing a task where it is written. Every other byte of its file is kept."""

import re
from collections.abc import Callable
from datetime import date, datetime, time

from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import CHECKBOX, Task, end_of_task, task_at
from costa_bot.notes.prose import prose_lines
from costa_bot.notes.task_fields import BLOCK_ID, FieldStyle, TaskLine
from costa_bot.notes.tasks.repeats import next_dates
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of

_NOT_REPEATED = ("completion", "first_due", "first_at", "snoozes", "kept", "id", "⛔")


def close_task(overlay: Overlay, task: Task, today: date, clock: time = time.max) -> Task:
    """Ticks it. The next of a series goes on the line above, as the Tasks plug-in puts it."""

    def ticked(line: TaskLine) -> list[TaskLine]:
        closed = _marked(line.with_field("completion", today), "x", "DONE")
        dates = next_dates(task, today, clock)
        return [closed] if dates is None else [_next_of(line, dates, today), closed]

    return _edit(overlay, task, ticked)


def drop_task(overlay: Overlay, task: Task, today: date) -> Task:
    """Cancels it, and so ends any series."""
    return _edit(
        overlay, task, lambda line: [_marked(line.with_field("cancelled", today), "-", "CANCELED")]
    )


def keep_task(overlay: Overlay, task: Task, today: date) -> Task:
    return _edit(overlay, task, lambda line: [line.with_field("kept", today)])


def snooze_task(overlay: Overlay, task: Task, until: date, at: datetime | None = None) -> Task:
    """Moves its dates to that day, and notes what they were. A reminder keeps its time of day."""
    at = at or (datetime.combine(until, task.at.time()) if task.at else None)
    # An hour's snooze of a reminder leaves a later deadline alone.
    moves_due = not (task.at and task.due and task.due > max(task.at.date(), until))
    was = task.due or task.scheduled

    def moved(line: TaskLine) -> list[TaskLine]:
        slips = bool(was and was < until)
        if slips:
            line = line.with_field("first_due", task.first_due or was)
        if task.at and at and task.at < at:
            line, slips = line.with_field("first_at", _as_field(task.first_at or task.at)), True
        if slips:
            line = line.with_field("snoozes", task.snoozes + 1)
        if task.scheduled and (task.scheduled < until or not task.due):
            line = line.with_field("scheduled", until)
        if moves_due and (task.due or task.bad_due or not (at or task.scheduled)):
            # An alarm with no time of day stands for a due date.
            is_alarm = not at and line.field("at") and not line.field("due")
            line = line.with_field("at" if is_alarm else "due", until)
        return [line.with_field("at", _as_field(at)) if at else line]

    return _edit(overlay, task, moved)


def _as_field(at: datetime) -> str:
    return f"{at:%F %H:%M}"


def _marked(line: TaskLine, in_a_box: str, as_a_word: str) -> TaskLine:
    box = CHECKBOX.match(line.prose)
    return line.replacing(*box.span("mark"), in_a_box if box["box"] else as_a_word) if box else line


def _next_of(line: TaskLine, dates: dict[str, date], today: date) -> TaskLine:
    line = _marked(line.without(*_NOT_REPEATED), " ", "TODO")
    if block_id := BLOCK_ID.search(line.prose):
        line = line.replacing(block_id.start() - 1, block_id.start() + len(block_id[0].strip()), "")
    if line.field("created"):
        line = line.with_field("created", today)
    for name, day in dates.items():
        line = line.with_field(name, _as_field(day) if isinstance(day, datetime) else day)
    # A comment that runs on to the next lines must not swallow the ticked task.
    words, end = len(line.prose.rstrip()), len(line.text.rstrip("\r\n"))
    return line.replacing(words, end, "")


def _edit(overlay: Overlay, task: Task, change: Callable[[TaskLine], list[TaskLine]]) -> Task:
    """Puts the lines of `change` in the task's place, and returns the last of them."""
    text = overlay.read(task.path) or ""
    current = task_at(text, task.path, task.line)
    if current and current.fingerprint == task.fingerprint:
        lines, prose = lines_of(text), prose_lines(text)
        place = slice(task.line - 1, end_of_task(prose, task.line - 1))
        style = FieldStyle.of(overlay.read_bytes(task.path), "".join(prose))
        *above, last = change(TaskLine("".join(lines[place]), "".join(prose[place]), style))
        end = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
        new = "".join(each.text.rstrip("\r\n") + end for each in above)
        lines[place] = [new, last.text]
        if edited := task_at("".join(lines), task.path, task.line + len(lines_of(new))):
            overlay.write(task.path, "".join(lines))
            return edited
    raise CostaError(f"{task.path} has just changed. Try again.")
