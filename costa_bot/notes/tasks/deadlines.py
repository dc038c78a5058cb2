"""A deadline in a box's own words, as in "cut list by Jan 4"."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from costa_bot.dates.phrases import day_from, split_due, split_leading_day
from costa_bot.dates.spelling import MONTH, UNCLEAR_DATE, date_in
from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import Task

CARRIED_DAYS = 60
"""A box is copied from note to note, so "by Dec 23" in early January is late, and not early."""

_LEAD_IN = re.compile(
    r"(?i)(?<!\bnot )(?<!n['’]t )(?<!\bdue )\(?\b(?:due(?: by| on|:)?|by|before|until|till) +"
)
_PARTICIPLE = (
    r"(?-i:[a-z]+[a-df-z]ed|sent|made|written|paid|built|bought|sold|held|taken|seen|left|begun)"
)
# The words before a date that says which things are meant: "logs from", "review PRs opened".
_DESCRIBES = re.compile(rf"(?i)(?:\b(?:from|since|dated|valid|on leave)|\w \S+ {_PARTICIPLE}) $")
# "Get the contract signed before Friday" is a deadline after all.
_WANTS_IT_DONE = re.compile(r"(?i)\b(?:get|have|needs?|wants?|ensure|sure|be)\b")
_NAMES_A_MONTH = re.compile(rf"(?i)\b{MONTH}\b")
# "Extend the trial by 2 weeks"
_AMOUNT = re.compile(
    r"(?i)(?:\d+|an?|one|two|three|four|five|six|ten) ?(?:[dw]|days?|weeks?|months?)"
)
# "Signed by Sun Li", "before the 2nd interview"
_ONLY_AT_THE_END = re.compile(r"(?i)[a-z]{3}|(?:the )?\d\d?(?:st|nd|rd|th)")
_WITH_A_TIME = re.compile(r"(?i)\d ?[ap]m|\d:\d\d|noon")


def with_deadline(task: Task, written_on: date | None) -> Task:
    """A note's task with the due date that its words give, unless it has one."""
    if not _LEAD_IN.search(task.text):
        return task
    text, due, phrase = _deadline(task.text, written_on)
    return _with_due(task, text, due, phrase if _has_a_number(phrase) else "")


def with_listed_deadline(task: Task, today: date) -> Task:
    """As `with_deadline`, for a line of the task file, which has no note's date to count from."""
    # A line that COSTA wrote has its date in a field. Only a snooze leaves one in the words too.
    if (task.created and task.day and not task.first_due) or not _LEAD_IN.search(task.text):
        return task
    text, due, phrase = _deadline(task.text, task.created or today)
    if due and _is_certain(task, phrase, due, today):
        return _with_due(task, text, due, "")
    is_worth_naming = not task.day and (_has_a_number(phrase) or (due and not task.created))
    return _with_due(task, task.text, None, phrase if is_worth_naming else "")


def split_deadline(text: str, today: date) -> tuple[str, date | None]:
    """As `split_due`, but a date that describes the task's object stays in its words."""
    rest, due = split_due(text, today)
    cut = (lead for lead in _LEAD_IN.finditer(text) if not rest.startswith(text[: lead.end()]))
    return (text, None) if due and any(map(_describes_the_object, cut)) else (rest, due)


def _describes_the_object(lead: re.Match[str]) -> bool:
    """As in "PRs opened before Dec 1". "Reviews submitted by Dec 1" is more often a deadline."""
    before = lead.string[max(0, lead.start() - 200) : lead.start()]
    return bool(
        _is_a_bound(lead) and _DESCRIBES.search(before) and not _WANTS_IT_DONE.search(before)
    )


def _is_a_bound(lead: re.Match[str]) -> bool:
    return lead[0].lower().strip() in ("before", "until", "till")


def _is_certain(task: Task, phrase: str, due: date, today: date) -> bool:
    if task.created:
        # Read as `todo` would have on that day, so that a date which it refused stays unset.
        return _due_as_typed(task.text, task.created) == due
    # "By Friday" depends on when it was typed. "By Jan 5" does not, while that day is near.
    is_near = abs((due - today).days) <= CARRIED_DAYS
    return bool(date_in(phrase) or (is_near and _NAMES_A_MONTH.search(phrase)))


@lru_cache(maxsize=4_096)
def _due_as_typed(text: str, typed_on: date) -> date | None:
    try:
        return split_due(text, typed_on)[1]
    except (CostaError, OverflowError):
        return None


def _with_due(task: Task, text: str, due: date | None, unclear: str) -> Task:
    if task.due or task.bad_due:
        return replace(task, text=text)
    return replace(task, text=text, due=due, bad_due="" if due else unclear)


def _has_a_number(phrase: str) -> bool:
    return any(map(str.isdigit, phrase))


@lru_cache(maxsize=16_384)
def _deadline(text: str, written_on: date | None) -> tuple[str, date | None, str]:
    """The text less a deadline at its end, the deadline's day if it is clear, and its words."""
    for lead in reversed(list(_LEAD_IN.finditer(text))[-5:]):
        if _describes_the_object(lead):
            continue
        said, after = split_leading_day(text[lead.end() :]) or ("", "")
        phrase, goes_on = said.strip(".,;!?() "), any(map(str.isalnum, after))
        if not phrase and (unclear := UNCLEAR_DATE.match(text, lead.end())):
            return text, None, unclear[0]
        if not phrase or _AMOUNT.fullmatch(phrase):
            continue
        if goes_on and phrase == said and _ONLY_AT_THE_END.fullmatch(phrase):
            continue
        due = date_in(phrase) or (_counted_from(phrase, written_on) if written_on else None)
        if not due:
            return text, None, phrase
        before = text[: lead.start()].rstrip(",;:-–— ")
        # "Delete logs before Jun 1" and "Count tickets closed by Jun 1" can be read both ways.
        may_describe = _has_a_number(phrase) and (
            _is_a_bound(lead) or re.search(rf"\b{_PARTICIPLE} by $", text[: lead.end()])
        )
        keeps_phrase = goes_on or not before or may_describe or _WITH_A_TIME.search(phrase)
        return text if keeps_phrase else before, due, phrase
    return text, None, ""


def _counted_from(phrase: str, day: date) -> date | None:
    try:
        carried = timedelta(days=CARRIED_DAYS if _NAMES_A_MONTH.search(phrase) else 0)
        return day_from(phrase, day - carried)
    except (CostaError, OverflowError):
        return None
