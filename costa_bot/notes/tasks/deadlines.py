"""A deadline in a box's own words, as in "cut list by Jan 4"."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from costa_bot.dates.phrases import day_from, split_leading_day
from costa_bot.dates.spelling import MONTH, UNCLEAR_DATE, date_in
from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import Task

CARRIED_DAYS = 60
"""A box is copied from note to note, so "by Dec 23" in early January is late, and not early."""

_LEAD_IN = re.compile(
    r"(?i)(?<!\bnot )(?<!n['’]t )(?<!\bdue )\(?\b(?:due(?: by| on|:)?|by|before|until|till) +"
)
_NAMES_A_MONTH = re.compile(rf"(?i)\b{MONTH}\b")
# "Extend the trial by 2 weeks"
_AMOUNT = re.compile(
    r"(?i)(?:\d+|an?|one|two|three|four|five|six|ten) ?(?:[dw]|days?|weeks?|months?)"
)
# "Signed by Sun Li", "before the 2nd interview"
_ONLY_AT_THE_END = re.compile(r"(?i)[a-z]{3}|(?:the )?\d\d?(?:st|nd|rd|th)")
_WITH_A_TIME = re.compile(r"(?i)\d ?[ap]m|\d:\d\d|noon")


def with_deadline(task: Task, written_on: date | None) -> Task:
    """With the due date that its words give, unless it has one. A last phrase leaves the words."""
    if not _LEAD_IN.search(task.text):
        return task
    text, due, unclear = _deadline(task.text, written_on)
    if task.due or task.bad_due:
        return replace(task, text=text)
    return replace(task, text=text, due=due, bad_due=unclear)


@lru_cache(maxsize=16_384)
def _deadline(text: str, written_on: date | None) -> tuple[str, date | None, str]:
    for lead in reversed(list(_LEAD_IN.finditer(text))[-5:]):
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
            return text, None, phrase if re.search(r"\d", phrase) else ""
        before = text[: lead.start()].rstrip(",;:-–— ")
        return text if goes_on or not before or _WITH_A_TIME.search(phrase) else before, due, ""
    return text, None, ""


def _counted_from(phrase: str, day: date) -> date | None:
    try:
        carried = timedelta(days=CARRIED_DAYS if _NAMES_A_MONTH.search(phrase) else 0)
        return day_from(phrase, day - carried)
    except (CostaError, OverflowError):
        return None
