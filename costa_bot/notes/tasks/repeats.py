"""When a 🔁 series comes round next, by the rules of Obsidian's Tasks plug-in."""

import re
from datetime import date, datetime, time, timedelta
from typing import cast

from dateutil import rrule  # type: ignore[import-untyped]
from dateutil.relativedelta import relativedelta  # type: ignore[import-untyped]

from costa_bot.dates.spelling import MONTH, MONTHS, WEEKDAY
from costa_bot.notes.checkboxes import Task
from costa_bot.root.config_values import DAYS

_SYNONYMS = {
    "daily": "day",
    "weekly": "week",
    "fortnightly|fortnight": "2 weeks",
    "monthly": "month",
    "quarterly|quarter": "3 months",
    "yearly|annually": "year",
    "weekdays?": "mon tue wed thu fri",
    "weekends?": "sat sun",
    "other|two": "2",
    "three": "3",
    "four": "4",
    "six": "6",
    "first": "1st",
    "second": "2nd",
    "third": "3rd",
    "fourth": "4th",
    "every|each|on|the|and|of|in|when done": "",
}
_PART = re.compile(
    r"(?:(?P<interval>[1-9]\d{0,2}) )?(?P<unit>day|week|month|year)s? "
    rf"|(?P<month>{MONTH}) "
    r"|(?=\S)(?:(?P<nth>[1-9]|[12]\d|3[01])(?P<th>st|nd|rd|th)? )?(?P<last>last (?:day )?)?"
    rf"(?:(?P<weekday>{WEEKDAY})s? )?"
)
_FREQUENCIES = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY}


def next_day(every: str, after: date) -> date | None:
    """The series' first day after this one of its days. None if the rule is not understood."""
    parts = _parts(every)
    if not parts:
        return None
    unit = next((part["unit"] for part in parts if part["unit"]), "")
    interval = next((int(part["interval"]) for part in parts if part["interval"]), 1)
    months = [MONTHS.index(part["month"][:3]) + 1 for part in parts if part["month"]]
    weekdays, days = [], []
    for part in parts:
        nth = -int(part["nth"] or 1) if part["last"] else int(part["nth"] or 0)
        if part["weekday"] and part["nth"] and not part["th"]:  # "every other Friday"
            interval, nth = nth, 0
        if part["weekday"]:
            weekdays.append(rrule.weekday(DAYS.index(part["weekday"][:3]), nth or None))
        elif nth:
            days.append(nth)
    is_monthly = days or months or any(each.n for each in weekdays)
    if (unit in ("day", "week") and is_monthly) or any(abs(each.n or 0) > 5 for each in weekdays):
        return None
    try:
        if not (weekdays or days or months):
            # The month after 31 January ends on the 28th, where a recurrence rule would skip it.
            return cast(date, after + relativedelta(**{f"{unit}s": interval}))
        start = datetime.combine(after, time())
        found = rrule.rrule(
            _FREQUENCIES.get(unit or ("month" if is_monthly else "week"), rrule.YEARLY),
            start,
            interval,
            wkst=rrule.MO,
            bymonth=months or None,
            bymonthday=days or None,
            byweekday=weekdays or None,
        ).after(start)
    except (ValueError, OverflowError):
        return None
    return found.date() if found else None


def next_dates(task: Task, today: date) -> dict[str, date] | None:
    """The dates of the task that follows this one, by field. None if none follows.

    They keep their distances, and count from where the series was before any snooze.
    """
    at = task.first_at or task.at
    dates = {"due": task.due, "scheduled": task.scheduled, "start": task.starts}
    if task.first_due:
        dates["due" if task.due else "scheduled"] = task.first_due
    known = {name: day for name, day in (dates | {"at": at}).items() if day}
    first = next(map(_day_of, known.values()), today)
    day = next_day(task.every, today if "when done" in task.every.lower() else first)
    # Skips the days that a snooze went past, and reminders whose day has gone.
    passed = max(
        task.due or task.scheduled or date.min if task.first_due else date.min,
        today - timedelta(days=1) if at else date.min,
    )
    while day and day <= passed:
        day = next_day(task.every, day)
    return {name: each + (day - first) for name, each in known.items()} if day else None


def _day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _parts(every: str) -> list[re.Match[str]]:
    """Its phrases, or none if any word is left over."""
    words = re.sub(r"[,!]", " ", every.lower())
    for written, meant in _SYNONYMS.items():
        words = re.sub(rf"\b(?:{written})\b", meant, words)
    words = "".join(f"{word} " for word in words.split())
    parts = [part for part in _PART.finditer(words) if part[0]]
    return parts if "".join(part[0] for part in parts) == words else []
