"""What a recurrence rule would cost to expand, worked out without expanding it."""

import calendar
import math
from datetime import UTC, date, datetime, time
from typing import Any

from dateutil.rrule import rrulestr  # type: ignore[import-untyped]
from icalendar import vRecur

from costa_bot.calendars.properties import day_of
from costa_bot.errors import CostaError

MAX_A_DAY = 24
MAX_REPEATS = 20_000

_PERIOD_DAYS = {"HOURLY": 1 / 24, "DAILY": 1, "WEEKLY": 7, "MONTHLY": 30, "YEARLY": 365}
_TOO_OFTEN = f"it repeats more than {MAX_A_DAY} times a day. Make it repeat less often"


def last_start(rule: Any) -> date:
    return day_of(rule["UNTIL"][0]) if "UNTIL" in rule else date.max


def estimate_repeats(rule: Any, start: date, last: date) -> int:
    """About how often the rule falls up to `last`. It is always expanded from its start."""
    frequency, interval = str(rule["FREQ"][0]).upper(), rule.get("INTERVAL", [1])[0]
    if interval < 1:
        raise ValueError("a rule that never advances")
    times = math.prod(len(rule.get(part, [0])) for part in ("BYMINUTE", "BYSECOND"))
    hours = len(rule.get("BYHOUR", [0])) if frequency != "HOURLY" else math.ceil(24 / interval)
    if frequency not in _PERIOD_DAYS or times * hours > MAX_A_DAY:
        raise CostaError(_TOO_OFTEN)
    period = _PERIOD_DAYS[frequency]
    days = max((min(last, last_start(rule)) - day_of(start)).days, 0) + 1
    share = _days_in_a_period(rule, period) / (period * interval) if period >= 1 else 1
    total = math.ceil(days * share * times * hours)
    if (stated := rule.get("COUNT", [0])[0]) > 0:
        total = min(total, stated)
    if total > MAX_REPEATS:
        raise CostaError(
            f"it repeats over {MAX_REPEATS:,} times since {start.year}. Give it a later start"
        )
    if not _has_any_date(rule, day_of(start)):
        raise CostaError("its rule never falls on a real date. Correct how it repeats")
    return total


def include_last_day(rule: Any, start: date) -> None:
    """Puts a bare UNTIL in the start's zone. Read as UTC, it can lose the last meeting."""
    if "UNTIL" not in rule or not isinstance(start, datetime):
        return
    until = rule["UNTIL"][0]
    if not isinstance(until, datetime):
        until = datetime.combine(until, time(23, 59, 59))
    if until.tzinfo is None and until.year < date.max.year:
        rule["UNTIL"] = [until.replace(tzinfo=start.tzinfo).astimezone(UTC)]


def _days_in_a_period(rule: Any, period: float) -> float:
    months = len(rule.get("BYMONTH", range(12))) if period > 30 else 1
    weeks = 1 if period <= 7 else 5 * months
    weekdays = sum(weeks if str(day).isalpha() else months for day in rule.get("BYDAY", []))
    dates = len(rule.get("BYMONTHDAY", [])) * months + len(rule.get("BYYEARDAY", []))
    most = weekdays or dates or 7 * len(rule.get("BYWEEKNO", [])) or len(rule.get("BYMONTH", [0]))
    return float(min(period, most))


def _has_any_date(rule: Any, start: date) -> bool:
    """Whether the rule has any date at all.

    dateutil seeks 30 February until the year 9999, so it is asked about a year close to that,
    in which every date falls on the same weekday.
    """
    if not any(part.startswith("BY") for part in rule):
        return True
    year = next(
        year for year in range(9970, 0, -1) if _year_pattern(year) == _year_pattern(start.year)
    )
    endless: Any = vRecur({part: rule[part] for part in rule if part not in ("UNTIL", "COUNT")})
    since = datetime.combine(start.replace(year=year), time())
    return next(iter(rrulestr(endless.to_ical().decode(), dtstart=since)), None) is not None


def _year_pattern(year: int) -> tuple[bool, int]:
    return calendar.isleap(year), date(year, 1, 1).weekday()
