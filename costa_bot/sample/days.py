"""The sample's dates, which count working days from today."""

import re
from datetime import date, timedelta

WEEK = 5


def usual_day(today: date, offset: int) -> date:
    """Always Monday to Friday, so that notes fall on the day of their weekly meeting."""
    weeks, weekday = divmod(min(today.weekday(), WEEK - 1) + offset, WEEK)
    return today + timedelta(weeks=weeks, days=weekday - today.weekday())


def day(today: date, offset: int) -> date:
    """At a weekend Friday's work moves to today, so that the first brief is never empty."""
    return usual_day(today, offset) if offset else today


def dated(text: str, today: date) -> str:
    """`{-5}` becomes the date a week ago, `{0}` today and `{+1}` the next working day."""
    return re.sub(r"\{([+-]?\d+)\}", lambda found: str(day(today, int(found[1]))), text)
