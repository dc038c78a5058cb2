"""Reminders: the lines of the task file that have an ⏰, and when each rings."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache

from costa_bot.dates.clock import instant, split_clock
from costa_bot.dates.repeats import Repeat, repeat_from
from costa_bot.dates.spelling import WEEKDAY, date_in, without_dates
from costa_bot.errors import UsageError
from costa_bot.notes.checkboxes import Task, parse_tasks, sections_of, with_finished
from costa_bot.notes.prose import prose_lines
from costa_bot.root.text import literal, one_line
from costa_bot.root.view import View

ALARM = "⏰"

_LONGEST_TIME = 7
_AFTER_ALARM = re.compile(rf"{ALARM}\ufe0f?[\s:@]*")
_BESIDE_A_DATE = re.compile(rf"(?:\b(?:on|{WEEKDAY})\b|\W)*")
_HOW = f"Write it as `{ALARM} 2027-01-04 15:00`."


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
        """A snooze moves one occurrence, and not the series."""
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
    return _parsed(text, path, view.root.config.hours[0]) if ALARM in text else Reminders()


@lru_cache(maxsize=2)
def _parsed(text: str, path: str, opens: time) -> Reminders:
    tasks, lines = parse_tasks(text, path), prose_lines(text)
    reminders, faults = [], dict(_not_tasks(lines, tasks))
    for task in _still_ringing([each for each in tasks if ALARM in each.written], lines):
        try:
            words, at = _read_alarm(task, opens)
        except UsageError as error:
            faults[task.line] = f"will not ring. {error}"
            continue
        repeat = None
        with suppress(UsageError):
            repeat = repeat_from(task.every)[0]
        if not repeat and (task.every or "🔁" in task.written):
            faults[task.line] = "will ring only once. Write its rule as `🔁 every week on Monday`."
        if task.is_open or repeat:
            reminders.append(Reminder(task, words, at, repeat))
    problems = (
        f"Line {line}, “{literal(one_line(lines[line - 1], 80))}”, {fault}"
        for line, fault in sorted(faults.items())
    )
    return Reminders(tuple(reminders), tuple(problems))


def _not_tasks(lines: list[str], tasks: list[Task]) -> Iterator[tuple[int, str]]:
    with_a_box = {task.line for task in tasks}
    for number, line in enumerate(lines, 1):
        if number not in with_a_box and re.search(rf"{ALARM}\W*\d", line):
            yield number, "will not ring. Start it with `- [ ]`."


def _still_ringing(tasks: list[Task], lines: list[str]) -> Iterator[Task]:
    """The open ones, and a series that was ticked by hand, since it rings done or not.

    Whatever dates its tick also writes the series' next line, which rings in its place.
    """
    finished = {heading.title for heading, is_done in with_finished(sections_of(lines)) if is_done}
    carried_on = {task.fingerprint for task in tasks if task.is_open or task.is_dropped}
    for task in tasks:
        has_ended = task.closed_on or task.section in finished or task.fingerprint in carried_on
        if task.is_open or (task.every and not has_ended):
            carried_on.add(task.fingerprint)
            yield task


def _read_alarm(task: Task, opens: time) -> tuple[str, datetime]:
    """Its words and its time, which may be typed loosely: "⏰ Mon 4 Jan 2027, 3pm"."""
    before, after = _AFTER_ALARM.split(task.written, maxsplit=1)
    words = after.replace("🔁", " 🔁").split()
    for size in range(min(len(words), _LONGEST_TIME), 0, -1):
        typed, rest = " ".join(words[:size]), " ".join(words[size:])
        day, at = _day_and_time(typed, task)
        # A number after the day is a time that could not be read, and not one that was left out.
        if day and (at or not re.match(r"(?:at |@ ?)?\d", rest)):
            moment = datetime.combine(day, at or opens)
            plain = parse_tasks(f"- [ ] {before} {ALARM} {moment:%F %H:%M} {rest}", task.path)[0]
            return plain.text, task.at if task.at and re.search(r":\d\d$", typed) else moment
    raise UsageError(f"It has no clear day and time. {_HOW}")


def _day_and_time(typed: str, task: Task) -> tuple[date | None, time | None]:
    """No day unless all of the words are a date, a time, or both."""
    phrase = re.sub(r"(?<=\d)t(?=\d)|[,\[\]]", " ", typed.lower()).rstrip(".")
    rest, clock = split_clock(without_dates(phrase), bare=bool(date_in(phrase)))
    if not _BESIDE_A_DATE.fullmatch(rest) or re.search(r"[^\x00-\u2319]", rest):
        return None, None
    day = date_in(phrase)
    # `without_dates` also takes out a day that does not exist.
    if not day and clock and without_dates(phrase) == phrase:
        day = task.due or task.scheduled
    is_likely = day and 1 < day.year < date.max.year
    return day if is_likely else None, clock.readings[0] if clock else None
