"""Days as people say them. The set is small, because a general parser takes names for dates."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta
from itertools import islice

from costa_bot.dates.spelling import (
    DAY_OF_MONTH,
    MONTH,
    MONTHS,
    WEEKDAY,
    YEAR_LAST,
    date_in,
    say_day,
    spelled_date,
)
from costa_bot.errors import UsageError
from costa_bot.root.config_values import DAYS
from costa_bot.root.text import one_line

# The direction in which a phrase such as "Friday" is looked for.
_AHEAD, _BACK = 1, -1
_FRIDAY = 4
_ANY_DAY = date(2000, 1, 1)
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_NEAR = {"today": 0, "tonight": 0, "eod": 0, "end of day": 0, "tomorrow": 1, "yesterday": -1}

_ON_WEEKDAY = re.compile(rf"(?:(this|next|last) )?({WEEKDAY})(?: (this|next|last) week)?")
_SPAN = re.compile(
    rf"(?P<in>in )?(?P<number>\d{{1,4}}|{'|'.join(_NUMBERS)}) ?"
    r"(?P<unit>days?|weeks?|months?|d|w)(?P<ago> ago)?"
)
_SPELLED = re.compile(
    rf"(?:{WEEKDAY} )?(?:({DAY_OF_MONTH}) (?:of )?({MONTH})|({MONTH})\.? ({DAY_OF_MONTH}))"
    r"(?: ((?:19|20)\d\d))?"
)
_ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th)")
_YEAR_FIRST = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?|(?:19|20)\d{6}")
_YEAR_LAST = re.compile(YEAR_LAST)
_TIME = re.compile(
    r" (?:morning|afternoon|evening|eod|(?:at )?(?:noon|\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d))$"
)
_LEAD_IN = re.compile(r"(?:due (?:by|on)|by|due:?|before|until|till|📅\ufe0f?) ?(?<![a-z])(.+)")
_SOFT_LEAD_IN = re.compile(r"(?:on|to|for) (.+)")
# With nothing before them, "Fri", "Sun" and "3 days" are more often part of the task.
_STANDS_ALONE = re.compile(r"(?:today|tonight|tomorrow|[a-z]{3,6}day)\b.*|(?:next|this|in) .+")
# "Prepare for tomorrow" and "Slides from Monday" say what the task is about, not when it is due.
_ABOUT = re.compile(
    r"for|from|of|on|about|re:?|since|after|with|to|the|last|this|next|every|each|other"
    r"|plan|black|cyber|good"
)
_NOT_AFTER_ON = re.compile(r"last|yesterday|today|(?:this|next) (?:week|month)")
_DATE_LIKE = re.compile(
    rf"\b(?:(?:by|before|until|due) {WEEKDAY}|{DAY_OF_MONTH} {MONTH}|{MONTH} {DAY_OF_MONTH}"
    r"|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|next (?:week|month))\b",
    re.IGNORECASE,
)
_LONGEST_PHRASE = 7

_EXAMPLES = "Write it as YYYY-MM-DD, or as in `tomorrow`, `Friday` or `5 Jan`."


def day_from(text: str, today: date) -> date:
    """The day that a phrase names, looking ahead: "Friday" is the next one, today included."""
    return _required(re.sub(r"(?i)^\s*by\s+", "", text), today, _AHEAD)


def past_day_from(text: str, today: date) -> date:
    """As `day_from`, looking back: "Friday" is the last before today, "November" its first day."""
    return _required(re.sub(r"(?i)^\s*since\s+", "", text), today, _BACK)


def last_day_from(text: str, today: date) -> date:
    """As `past_day_from`, but "November" and "last week" give their last day."""
    day, phrase = past_day_from(text, today), _plain(text)
    if re.fullmatch(rf"(?:{MONTH}|(?:last|this) month)(?: \d{{4}})?", phrase):
        return day.replace(day=monthrange(day.year, day.month)[1])
    return day + timedelta(days=6) if phrase in ("last week", "this week") else day


def days_from(text: str, today: date) -> tuple[date, date]:
    """The first and last day that a phrase names, looking ahead: "next week" is all of it."""
    phrase = re.sub(r"^(?:the )?rest of (?:the|this) ", "this ", _plain(text))
    if found := re.fullmatch(r"(?:the )?next (\w+ (?:days|weeks|months))", phrase):
        return today, day_from(f"in {found[1]}", today) - timedelta(days=1)
    if re.fullmatch(rf"{MONTH}(?: \d{{4}})?", phrase):
        first = past_day_from(phrase, _shifted(today, 11, "month"))
    elif re.fullmatch(r"(?:last|this|next) (?:week|month)", phrase):
        first = today if phrase.startswith("this") else day_from(phrase, today)
    else:
        return (day := day_from(text, today)), day
    if phrase.endswith("week"):
        return first, first + timedelta(days=6 - first.weekday())
    return first, first.replace(day=monthrange(first.year, first.month)[1])


def split_due(text: str, today: date, *, loosely: bool = False) -> tuple[str, date | None]:
    """A task's words, and the day that they end with, as in "by Friday".

    `loosely` is for `snooze`, where a day is expected, so "to Friday" and "3 days" count.
    """
    words = text.split()
    for start in range(max(1, len(words) - _LONGEST_PHRASE), len(words)):
        phrase = _plain(" ".join(words[start:]))
        said = _loose_day(phrase) if loosely else _deadline(phrase, words[start - 1].lower())
        if said and (day := _resolve(said, today, _AHEAD)):
            # A due date holds no time of day, so words that give one are kept.
            keep = not loosely and re.search(r"(?:[ap]m|:\d\d|noon)$", phrase)
            return " ".join(words if keep else words[:start]).rstrip(",;:-–— "), day
    return " ".join(words), None


def unread_date(text: str, today: date) -> str:
    """The words of a task that look like a date, for telling the owner that none was set."""
    found = _DATE_LIKE.search(text)
    return found[0] if found else ""


def split_leading_day(text: str) -> tuple[str, str] | None:
    """The longest run of first words that names a day, and the rest."""
    for word in reversed(list(islice(re.finditer(r"\S+", text), _LONGEST_PHRASE))):
        with suppress(UsageError):
            phrase = _plain(text[: word.end()])
            if any(_resolve(phrase, _ANY_DAY, direction) for direction in (_AHEAD, _BACK)):
                return text[: word.end()].strip(), text[word.end() :]
    return None


def still_to_come(day: date, today: date) -> date:
    if day < today:
        raise UsageError(f"{say_day(day, today)} has passed. Give a day that is to come.")
    return day


def next_working_day(day: date) -> date:
    return day + timedelta(days=1 if day.weekday() < _FRIDAY else 7 - day.weekday())


def _loose_day(phrase: str) -> str:
    """The phrase, less a lead-in such as "until" or "to"."""
    led = _LEAD_IN.fullmatch(phrase) or _SOFT_LEAD_IN.fullmatch(phrase)
    return led[1] if led else phrase


def _deadline(phrase: str, word_before: str) -> str:
    """The words of a task's last phrase that may give its due day. Empty if they are its topic."""
    if led := _LEAD_IN.fullmatch(phrase):
        span = _SPAN.fullmatch(led[1])
        return "" if span and not span["in"] else led[1]  # "Extend the trial by 2 weeks"
    if phrase.startswith("on "):
        # "Report on last week", "A desk on the 3rd"
        rest = phrase.removeprefix("on ")
        is_number = _YEAR_LAST.fullmatch(rest) or _ORDINAL.fullmatch(rest.removeprefix("the "))
        return "" if is_number or _SPAN.fullmatch(rest) or _NOT_AFTER_ON.match(rest) else rest
    is_topic = _ABOUT.fullmatch(word_before) or phrase == "yesterday"
    return phrase if _STANDS_ALONE.fullmatch(phrase) and not is_topic else ""


def _required(text: str, today: date, direction: int) -> date:
    if day := _resolve(_plain(text), today, direction):
        return day
    raise UsageError(f"“{one_line(text, 60)}” is not a date. {_EXAMPLES}")


def _plain(text: str) -> str:
    return " ".join(text.lower().replace(",", " ").split()).strip(".!?() ")


def _resolve(phrase: str, today: date, direction: int) -> date | None:
    """The day of a plain phrase, or None if it is no date. An impossible or unclear one raises."""
    phrase = _TIME.sub("", phrase).removeprefix("the ").replace(" of the ", " of ")
    phrase = re.sub(r"^eod (?=.)", "", phrase)
    if phrase in _NEAR:
        return today + timedelta(days=_NEAR[phrase])
    if found := _ON_WEEKDAY.fullmatch(phrase):
        return _weekday(found[1] or "", found[2], found[3] or "", today, direction)
    if found := _SPAN.fullmatch(phrase):
        number = _NUMBERS.get(found["number"]) or int(found["number"])
        way = _BACK if found["ago"] else _AHEAD if found["in"] else direction
        return _shifted(today, number * way, found["unit"])
    if _YEAR_LAST.fullmatch(phrase):
        raise UsageError(f"“{phrase}” has no clear order of day and month. {_EXAMPLES}")
    if found := _SPELLED.fullmatch(phrase):
        day = _spelled(found[1] or found[4], found[2] or found[3], found[5], today, direction)
    elif found := _ORDINAL.fullmatch(phrase):
        days = (today + timedelta(days=direction * n) for n in range(62))
        day = next((each for each in days if each.day == int(found[1])), None)
    elif _YEAR_FIRST.fullmatch(phrase):
        day = date_in(phrase)
    else:
        return _period(phrase, today, direction)
    if day is None:
        raise UsageError(f"“{phrase}” is not a date: there is no such day. {_EXAMPLES}")
    return day


def _weekday(which: str, name: str, week: str, today: date, direction: int) -> date:
    ahead = DAYS.index(name[:3]) - today.weekday()
    if week or which == "next":
        ahead += {"last": -7, "this": 0, "next": 7}[week or which]
    elif which == "last" or direction == _BACK:
        ahead = 0 if which == "this" and not ahead else ahead % 7 - 7
    else:
        ahead %= 7
    return today + timedelta(days=ahead)


def _spelled(day: str, month: str, year: str | None, today: date, direction: int) -> date | None:
    # 29 February can be four years off.
    for each in [int(year)] if year else range(today.year, today.year + 5 * direction, direction):
        with suppress(ValueError):
            found = spelled_date(each, month, day)
            if year or (found - today).days * direction >= 0:
                return found
    return None


def _period(phrase: str, today: date, direction: int) -> date | None:
    monday, first = today - timedelta(days=today.weekday()), today.replace(day=1)
    friday = max(today, monday + timedelta(days=_FRIDAY))
    last = _shifted(first, 1, "month") - timedelta(days=1)
    if direction == _BACK and (found := re.fullmatch(rf"({MONTH})(?: ((?:19|20)\d\d))?", phrase)):
        month = MONTHS.index(found[1][:3]) + 1
        return date(int(found[2] or today.year - (month > today.month)), month, 1)
    return {
        "last week": monday - timedelta(days=7),
        "this week": friday if direction == _AHEAD else monday,
        "next week": monday + timedelta(days=7),
        "end of next week": monday + timedelta(days=7 + _FRIDAY),
        "last month": _shifted(first, -1, "month"),
        "this month": last if direction == _AHEAD else first,
        "next month": _shifted(first, 1, "month"),
        "end of next month": _shifted(first, 2, "month") - timedelta(days=1),
        **dict.fromkeys(("end of week", "end of this week", "eow"), friday),
        **dict.fromkeys(("end of month", "end of this month", "eom"), last),
    }.get(phrase)


def _shifted(day: date, number: int, unit: str) -> date:
    if not unit.startswith("month"):
        return day + timedelta(days=number * (7 if unit.startswith("w") else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + number, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
