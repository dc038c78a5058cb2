"""Counting in the owner's working days."""

from datetime import date, timedelta

from costa_bot.root.config import Config
from costa_bot.root.config_values import DAYS


def working_days_from(day: date, number: int, config: Config) -> date:
    """The day that many working days later, or earlier for a negative number."""
    step, working = timedelta(days=1 if number > 0 else -1), config.working_days or DAYS
    for _ in range(abs(number)):
        day += step
        while DAYS[day.weekday()] not in working:
            day += step
    return day
