"""Reminders: the lines of the task file that have an ⏰, and when each rings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache

from costa_bot.dates.clock import instant
from costa_bot.dates.repeats import Repeat
from costa_bot.dates.spelling import date_in
from costa_bot.notes.checkboxes import Task, parse_tasks, sections_of, with_finished
from costa_bot.notes.prose import prose_lines
from costa_bot.notes.task_fields import fields_in
from costa_bot.notes.tasks.repeats import rule_of
from costa_bot.root.text import one_line
from costa_bot.root.view import View

ALARM = "⏰"

_UNCLEAR = f"will not ring. It has no clear day and time. Write it as `{ALARM} 2027-01-04 15:00`."


@dataclass(frozen=True)
class Reminder:
    task: Task
    text: str
    at: datetime
    """On the owner's clock, as are all its times."""
    repeat: Repeat | None

    def latest_by(self, now: datetime) -> datetime | None:
        """When it should last have rung."""
        if instant(self.at, now.tzinfo) > now:
            return None
        latest = self.repeat.latest_by(self._first, now) if self.repeat else None
        if latest is None or latest <= self.at:
            latest = self.at
        # A series that was written today has not missed last Monday.
        return None if self.repeat and latest.date() < (self.task.created or date.min) else latest

    def next_after(self, now: datetime) -> datetime | None:
        if instant(self.at, now.tzinfo) > now:
            return self.at
        return self.repeat.next_after(self._first, now) if self.repeat else None

    @property
    def _first(self) -> datetime:
        """When the series began. A snooze moves one occurrence, and not this."""
        return self.task.first_at or self.at


@dataclass(frozen=True)
class Reminders:
    all: tuple[Reminder, ...] = ()
    problems: tuple[str, ...] = ()
    """The lines that will not ring as they were meant to, each with its remedy."""


def read_reminders(view: View) -> Reminders:
    """Reads the task file and no other, and parses it only when it has changed."""
    path = view.root.tasks
    text = view.read(path) or ""
    has_some = ALARM in text or "at::" in text
    return _parsed(text, path, view.root.config.hours[0]) if has_some else Reminders()


@lru_cache(maxsize=2)
def _parsed(text: str, path: str, opens: time) -> Reminders:
    tasks, lines = parse_tasks(text, path), prose_lines(text)
    reminders, faults = [], dict(_alarms_with_no_box(lines, tasks))
    for task in _still_ringing([each for each in tasks if each.at or ALARM in each.written], lines):
        at, repeat = task.at or _on_its_day(task, opens), rule_of(task.every)
        if at is None:
            faults[task.line] = _UNCLEAR
            continue
        if not repeat and (task.every or "🔁" in task.written):
            faults[task.line] = "will ring only once. Write its rule as `🔁 every week on Monday`."
        if task.is_open or repeat:
            reminders.append(Reminder(task, task.text, at, repeat))
    problems = (
        f"Line {line}, “{one_line(lines[line - 1], 80)}”, {fault}"
        for line, fault in sorted(faults.items())
    )
    return Reminders(tuple(reminders), tuple(problems))


def _alarms_with_no_box(lines: list[str], tasks: list[Task]) -> Iterator[tuple[int, str]]:
    with_a_box = {task.line for task in tasks}
    for number, line in enumerate(lines, 1):
        if number not in with_a_box and re.search(rf"{ALARM}\W*\d", line):
            yield number, "will not ring. Start it with `- [ ]`."


def _still_ringing(tasks: list[Task], lines: list[str]) -> Iterator[Task]:
    """The tasks that still ring: the open ones, and a repeating one that was ticked by hand.

    A tick with a date comes from COSTA or the Tasks plug-in, which also write the next line.
    """
    finished = {heading.title for heading, is_done in with_finished(sections_of(lines)) if is_done}
    carried_on = {task.fingerprint for task in tasks if task.is_open or task.is_dropped}
    for task in tasks:
        has_ended = task.closed_on or task.section in finished or task.fingerprint in carried_on
        if task.is_open or (task.every and not has_ended):
            carried_on.add(task.fingerprint)
            yield task


def _on_its_day(task: Task, opens: time) -> datetime | None:
    """When an alarm with only a day rings, which is when work starts."""
    alarm = next((f for f in reversed(fields_in(task.written)) if f.name == "at"), None)
    # A number after the day is a time that could not be read, and not one that was left out.
    if not alarm or re.match(r"[ ,T]*(?:at |@ ?)?\d", task.written[alarm.span[1] :]):
        return None
    day = date_in(alarm.value)
    return datetime.combine(day, opens) if day else None
