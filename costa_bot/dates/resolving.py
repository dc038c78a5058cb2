"""The day that a phrase names. Few are known, as a general parser takes names for dates."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta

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
from costa_bot.errors import UsageError, WhichError
from costa_bot.root.config_values import DAYS

# The direction in which a phrase such as "Friday" is looked for.
AHEAD, BACK = 1, -1
EXAMPLES = "Write it as YYYY-MM-DD, or as in `tomorrow`, `Friday` or `5 Jan`."
JUST_PASSED = timedelta(days=60)
"""A date with no year that passed within this long means that day, and not next year's."""

_FRIDAY = 4
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
)
_NUMBERS = {word: number for number, word in enumerate(_COUNTING.split(), 1)}
_NUMBERS |= {"a": 1, "a couple of": 2, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90}
_NEAR = {
    **dict.fromkeys(("today", "tonight", "eod", "cob", "end of day", "close of business"), 0),
    "tomorrow": 1,
    "day after tomorrow": 2,
    "yesterday": -1,
    "day before yesterday": -2,
}

NUMBER = rf"\d{{1,4}}|{'|'.join(_NUMBERS)}"
_UNIT = r"(?:working |business )?days?|weeks?|fortnights?|months?|d|w"
SPAN = re.compile(
    rf"(?P<in>in |within )?(?P<number>{NUMBER}) ?(?P<unit>{_UNIT})(?:['’]s?)?(?: time)?"
    r"(?P<ago> ago)?"
)
ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th)")
SPELLED = re.compile(
    rf"(?:(?P<weekday>{WEEKDAY})\.? (?:the )?)?(?P<date>(?:(?P<day>{DAY_OF_MONTH}) (?:of )?"
    rf"(?P<month>{MONTH})|(?P<month_first>{MONTH})\.? (?:the )?(?P<day_second>{DAY_OF_MONTH}))"
    r"(?: (?P<year>(?:19|20)\d\d))?)"
)
# "A week tomorrow", "two weeks on Friday", "ten days from now"
COUNTED_FROM = re.compile(
    rf"(?:in )?(?P<span>(?:{NUMBER}) (?:{_UNIT})) (?:from |on )?"
    rf"(?P<start>now|today|tomorrow|(?:this |next )?{WEEKDAY})"
)
_ON_WEEKDAY = re.compile(rf"(?:(this|next|last) )?({WEEKDAY})(?: (this|next|last) week)?")
_WHOLE_MONTH = re.compile(rf"(end of )?({MONTH})(?: ((?:19|20)\d\d))?")
_YEAR_FIRST = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?|(?:19|20)\d{6}")
_TIME = re.compile(
    r" (?:morning|afternoon|evening|night|eod|cob"
    r"|(?:at )?(?:noon|\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d))$"
)


class TwoDaysError(WhichError, UsageError):
    """A weekday and a date that disagree, as in "Mon 5 Jan" when that is a Tuesday."""


def normalised(text: str) -> str:
    return " ".join(text.lower().replace(",", " ").split()).strip(".!?() ")


def day_words(phrase: str) -> str:
    """A normalised phrase, less a time of day and other words that do not change the day."""
    phrase = _TIME.sub("", phrase).removeprefix("the ").replace(" of the ", " of ")
    return re.sub(r"^(?:eod|cob|end of day|close of business) (?:on )?(?=.)", "", phrase)


def resolve(phrase: str, today: date, direction: int) -> date | None:
    """The day of a normalised phrase, or None. Raises for an impossible or unclear date."""
    phrase = day_words(phrase)
    if phrase in _NEAR:
        return today + timedelta(days=_NEAR[phrase])
    if found := _ON_WEEKDAY.fullmatch(phrase):
        return _weekday(found[1] or "", found[2], found[3] or "", today, direction)
    if found := SPAN.fullmatch(phrase):
        number = _NUMBERS.get(found["number"]) or int(found["number"])
        way = BACK if found["ago"] else AHEAD if found["in"] else direction
        return shifted(today, number * way, found["unit"])
    if found := COUNTED_FROM.fullmatch(phrase):
        return resolve(found["span"], resolve(found["start"], today, AHEAD) or today, AHEAD)
    if re.fullmatch(YEAR_LAST, phrase):
        raise UsageError(f"“{phrase}” has no clear order of day and month. {EXAMPLES}")
    if found := SPELLED.fullmatch(phrase):
        if day := _spelled(found, today, direction):
            _check_weekday(found, day)
    elif found := ORDINAL.fullmatch(phrase):
        days = (today + timedelta(days=direction * n) for n in range(62))
        day = next((each for each in days if each.day == int(found[1])), None)
    elif _YEAR_FIRST.fullmatch(phrase):
        day = date_in(phrase)
    else:
        return _period(phrase, today, direction)
    if day is None:
        raise UsageError(f"“{phrase}” is not a date: there is no such day. {EXAMPLES}")
    return day


def next_working_day(day: date) -> date:
    return day + timedelta(days=1 if day.weekday() < _FRIDAY else 7 - day.weekday())


def end_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def shifted(day: date, number: int, unit: str) -> date:
    if unit.startswith(("working", "business")):
        for _ in range(abs(number)):
            day = next_working_day(day) if number > 0 else _last_working_day(day)
        return day
    if not unit.startswith("month"):
        return day + timedelta(days=number * {"d": 1, "w": 7, "f": 14}[unit[0]])
    year, month = divmod(day.year * 12 + day.month - 1 + number, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _last_working_day(day: date) -> date:
    return day - timedelta(days={0: 3, 6: 2}.get(day.weekday(), 1))


def _weekday(which: str, name: str, week: str, today: date, direction: int) -> date:
    ahead = DAYS.index(name[:3]) - today.weekday()
    if week or which == "next":
        ahead += {"last": -7, "this": 0, "next": 7}[week or which]
    elif which == "last" or direction == BACK:
        ahead = 0 if which == "this" and not ahead else ahead % 7 - 7
    else:
        ahead %= 7
    return today + timedelta(days=ahead)


def _spelled(found: re.Match[str], today: date, direction: int) -> date | None:
    day, month = found["day"] or found["day_second"], found["month"] or found["month_first"]
    start, year = today - JUST_PASSED if direction == AHEAD else today, found["year"]
    # 29 February can be four years off.
    for each in [int(year)] if year else range(start.year, start.year + 5 * direction, direction):
        with suppress(ValueError):
            spelled = spelled_date(each, month, day)
            if year or (spelled - start).days * direction >= 0:
                return spelled
    return None


def _check_weekday(found: re.Match[str], day: date) -> None:
    if found["weekday"] and (off := (DAYS.index(found["weekday"][:3]) - day.weekday()) % 7):
        nearest = day + timedelta(days=off if off < 4 else off - 7)
        days = [say_day(each) for each in (nearest, day)]
        question = f"{found['date'].title()} is a {day:%A}. Do you mean {days[0]} or {days[1]}?"
        raise TwoDaysError(question, found[0], days)


def _period(phrase: str, today: date, direction: int) -> date | None:
    monday, first = today - timedelta(days=today.weekday()), today.replace(day=1)
    friday, last = max(today, monday + timedelta(days=_FRIDAY)), end_of_month(today)
    if found := _WHOLE_MONTH.fullmatch(phrase):
        month = MONTHS.index(found[2][:3]) + 1
        if not found[1]:
            year = int(found[3] or today.year - (month > today.month))
            return date(year, month, 1) if direction == BACK else None
        start = today - JUST_PASSED if direction == AHEAD else today
        year = start.year + direction * ((start.month - month) * direction > 0)
        return end_of_month(date(int(found[3] or year), month, 1))
    return {
        "last week": monday - timedelta(days=7),
        "this week": friday if direction == AHEAD else monday,
        "next week": monday + timedelta(days=7),
        "end of next week": monday + timedelta(days=7 + _FRIDAY),
        "last month": shifted(first, -1, "month"),
        "this month": last if direction == AHEAD else first,
        "next month": shifted(first, 1, "month"),
        "end of next month": shifted(first, 2, "month") - timedelta(days=1),
        **dict.fromkeys(("end of week", "end of this week", "eow"), friday),
        **dict.fromkeys(("end of month", "end of this month", "eom"), last),
        **dict.fromkeys(("end of year", "end of this year", "eoy"), date(today.year, 12, 31)),
    }.get(phrase)
