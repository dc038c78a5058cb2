"""Finding a date in a name or a heading, and saying one."""

import re
from datetime import date

from costa_bot.root.text import count

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DAY_OF_MONTH = r"\d\d?(?:st|nd|rd|th)?"
FULL_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
WEEKDAY = rf"(?:{FULL_WEEKDAY}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
YEAR_LAST = r"\d\d?/\d\d?(?:/\d{2,4})?|\d\d?-\d\d?-\d{2,4}|\d\d?\.\d\d?\.\d{2,4}"

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:([-._/ ])(\d\d?)\2(\d\d?)|(\d\d)(\d\d))(?!\d)")
_GAP = r"(?:\.?[ \xa0]{1,2}|-)"
_NO_YEAR = rf"({DAY_OF_MONTH}){_GAP}(?:of )?({MONTH})|({MONTH}){_GAP}({DAY_OF_MONTH})"
_IN_WORDS = re.compile(
    rf"\b(?:{_NO_YEAR})(?:,?{_GAP}|,)((?:19|20)\d\d)\b", re.IGNORECASE | re.ASCII
)

UNCLEAR_DATE = re.compile(rf"\b(?:{YEAR_LAST}|{_NO_YEAR})\b", re.IGNORECASE | re.ASCII)
"""Where `date_in` finds none, this is one with no year, or no clear order of day and month."""


def date_in(text: str) -> date | None:
    """The first real year-month-day, else "5 Jan 2027". 01/02/2027 is not guessed at."""
    for year, _, month, day, packed_month, packed_day in _DATE.findall(text):
        try:
            return date(int(year), int(month or packed_month), int(day or packed_day))
        except ValueError:
            continue
    for day, month, month_first, day_second, year in _IN_WORDS.findall(text):
        try:
            return spelled_date(int(year), month or month_first, day or day_second)
        except ValueError:
            continue
    return None


def spelled_date(year: int, month: str, day: str) -> date:
    """From "January" and "5th"."""
    return date(year, MONTHS.index(month[:3].lower()) + 1, int(day.lower().rstrip("stndrh")))


def without_dates(text: str) -> str:
    return _IN_WORDS.sub(" ", _DATE.sub(" ", text))


def say_day(day: date, today: date | None = None) -> str:
    """As in "Fri 8 Jan", with the year unless it is today's."""
    year = "" if today and today.year == day.year else f" {day.year}"
    return f"{day:%a} {day.day} {day:%b}{year}"


def say_ago(day: date, today: date) -> str:
    days = (today - day).days
    return "today" if days <= 0 else "yesterday" if days == 1 else f"{count(days, 'day')} ago"
