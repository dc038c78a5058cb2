"""Finding a date in a name or a heading, and saying one."""

import re
from datetime import date

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:([-._/ ])(\d\d?)\2(\d\d?)|(\d\d)(\d\d))(?!\d)")


def date_in(text: str) -> date | None:
    """The first real year-month-day. Other orders are ambiguous, so they are not guessed at."""
    for year, _, month, day, packed_month, packed_day in _DATE.findall(text):
        try:
            return date(int(year), int(month or packed_month), int(day or packed_day))
        except ValueError:
            continue
    return None


def say_day(day: date, today: date | None = None) -> str:
    """ "Fri 8 Jan", with the year unless it is today's."""
    year = "" if today and today.year == day.year else f" {day.year}"
    return f"{day:%a} {day.day} {day:%b}{year}"
