"""When a typed task is for: a day, a time or a repeat, and which such words were not understood."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from costa_bot.dates.clock import split_clock
from costa_bot.dates.phrases import day_from, split_due, still_to_come, unread_date
from costa_bot.dates.repeats import split_repeat
from costa_bot.dates.spelling import date_in
from costa_bot.dates.times import moment_from, span_from, split_time
from costa_bot.errors import UsageError
from costa_bot.notes.checkboxes import Task
from costa_bot.notes.task_fields import fields_in
from costa_bot.notes.tasks.deadlines import split_deadline
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line

_TIME_LIKE = re.compile(
    r"(?i)(?<![\w:/.])(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d\b|noon\b|midnight\b"
    r"|(?:at|by) \d\d?(?: o['’]?clock|$)|in (?:half )?\w+ (?:hours?|min(?:ute)?s?)\b"
    r"|(?:this|tomorrow|\w+day) (?:morning|afternoon|evening)\b|(?:after|before|at) lunch\b)"
)
_PART_OF_A_DAY = re.compile(r"(?i)\b(?:morning|afternoon|evening)\b")
# "Move standup to every Monday"
_ABOUT = re.compile(r"(?i)\b(?:to|for|from|of|about|is|are|meets?|not|than)$")
_UNTIL = re.compile(r"(?i) (?:until|till|to|for|by|in|at) ")


@dataclass(frozen=True)
class When:
    text: str
    """The task's other words."""
    day: date | None = None
    at: datetime | None = None
    every: str = ""


def when_added(text: str, due: str, now: datetime) -> When:
    """When a new task is for. `due` is a day or a moment that was given apart from the text."""
    if not date_in(text):  # "⏰ 3pm" needs its day to ring.
        text = re.sub(r"\s*⏰\ufe0f?\s*", " ", text).strip()
    if any(field.name in ("at", "repeat") for field in fields_in(text)):
        return When(text, day_from(due, now.date()) if due else None)
    if due:
        return _given_apart(text, due, now)
    if repeating := _repeating(text, now):
        return repeating
    rest, at = split_time(text, now)
    if at:
        # "By Friday at 3pm" is a deadline too.
        rest, day = split_deadline(rest, now.date()) if rest != text else (rest, None)
        day = day or split_deadline(text, now.date())[1]
        # On a Friday evening, "by Friday 3pm" is next week's.
        is_next_weeks = day == now.date() == at.date() - timedelta(days=7)
        return When(rest, at.date() if is_next_weeks else day, at)
    rest, day = split_deadline(text, now.date())
    loses_words = len(_PART_OF_A_DAY.findall(rest)) < len(_PART_OF_A_DAY.findall(text))
    return When(text if loses_words else rest, day)


def when_snoozed(text: str, until: str, now: datetime) -> When:
    today = now.date()
    if until and not _is_timed(until):
        return When(text, still_to_come(day_from(until, today), today))
    if until:
        return When(text, (at := moment_from(until, now)).date(), at)
    for lead in list(_UNTIL.finditer(text))[-3:]:
        if _is_timed(phrase := text[lead.end() :]):
            with suppress(UsageError):  # They may be the task's own words.
                return When(text[: lead.start()], (at := moment_from(phrase, now)).date(), at)
    said, day = split_due(text, today, loosely=True)
    # On a Friday, nobody snoozes "until Friday" and means today.
    if day == today and f"{today:%a}".lower() in text[len(said) :].lower():
        return When(said, today + timedelta(days=7))
    return When(said, day)


def unset_warning(task: Task, today: date) -> str:
    """What to tell the owner if the task's words hold a date, time or repeat that was not set."""
    day = "" if task.day else unread_date(task.text, today)
    clock = "" if task.at else "".join(_TIME_LIKE.findall(task.text)[:1])
    repeats = not task.every and _has_a_rule(task.text)
    told = (
        day and f"No date was set: “{literal(one_line(day, 40))}” stays in the text.",
        "It does not repeat. For that, end it as in `every Friday at 9`." * repeats,
        clock and f"No reminder was set for “{literal(clock)}”.",
    )
    return " ".join(filter(None, told))


def _has_a_rule(text: str) -> bool:
    try:
        return split_repeat(text)[1] is not None
    except UsageError:  # "Every hour"
        return True


def _repeating(text: str, now: datetime) -> When | None:
    """A task that ends as in "every Friday at 9". With no time, the rule may be its topic."""
    try:
        rest, repeat, clock = split_repeat(text)
    except UsageError:
        return None
    if not (repeat and rest and text.startswith(rest)) or _ABOUT.search(rest):
        return None
    if clock is None:
        rest, at = split_time(rest, now)
        clock = at.time() if at else None
    if clock is None:
        return None
    first = repeat.first_from(datetime.combine(now.date(), clock), now)
    return When(rest, None, first, str(repeat.pinned_to(first.date())))


def _given_apart(text: str, due: str, now: datetime) -> When:
    if _is_timed(due):
        return When(text, (moment := moment_from(due, now)).date(), moment)
    day = day_from(due, now.date())
    # "Call Owen at 3pm", due on Friday, is for Friday at 3.
    rest, at = split_time(text, max(now, datetime.combine(day, time(), now.tzinfo)))
    return When(rest, day, at) if at and at.date() == day else When(text, day)


def _is_timed(phrase: str) -> bool:
    plain = re.sub(r"(?<=\d)t(?=\d\d:)", " ", phrase.lower().strip(". "))
    clock = split_clock(plain)[1]
    return bool((clock and not clock.is_vague) or span_from(plain.removeprefix("in ")))
