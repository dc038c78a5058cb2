"""A day's meetings added up: time taken, time free, and clashes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import combinations

from costa_bot.calendars import Event
from costa_bot.root.config import Config
from costa_bot.root.config_values import DAYS

USABLE_GAP = timedelta(minutes=30)

# The whole title, since "Sam: holiday" is somebody else's.
_AWAY = re.compile(
    r"(?i)\W*(on )?(ooo|oof|out of (the )?office|pto|vacation|(day )?off|sick( day)?"
    r"|((bank|public|company) )?holidays?|((annual|sick|parental) )?leave)\W*"
)


Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class DayShape:
    meetings: list[Event]
    """The timed events that make the owner busy."""
    taken: timedelta
    """An overlap counts once."""
    free: list[Span]
    clashes: list[tuple[Event, Event]]


def shape_of(
    events: Sequence[Event], day: date, config: Config, shortest: timedelta = USABLE_GAP
) -> DayShape:
    zone = config.zone
    meetings = sorted(event for event in events if event.takes_time)
    midnight = datetime.combine(day, time(), zone)
    busy = _merged(
        [(max(e.start, midnight), min(e.end, midnight + timedelta(days=1))) for e in meetings]
    )
    opens, closes = (datetime.combine(day, hour, zone) for hour in config.hours)
    starts = [opens, *(max(end, opens) for _, end in busy)]
    ends = [*(min(start, closes) for start, _ in busy), closes]
    return DayShape(
        meetings,
        # Subtracting local times would be an hour out when the clocks change.
        taken=timedelta(seconds=sum(end.timestamp() - start.timestamp() for start, end in busy)),
        free=[
            (start, end) for start, end in zip(starts, ends, strict=True) if end - start >= shortest
        ],
        clashes=[
            (a, b) for a, b in combinations(meetings, 2) if b.start < a.end and b.start < b.end
        ],
    )


def is_away(events: Sequence[Event], day: date, config: Config) -> bool:
    """Whether a holiday or the like covers the day's working hours."""
    opens, closes = (datetime.combine(day, hour, config.zone) for hour in config.hours)
    filling = (e for e in events if e.all_day or (e.start <= opens and closes <= e.end))
    return any(_AWAY.fullmatch(event.title) for event in filling)


def is_working_day(events: Sequence[Event], day: date, config: Config) -> bool:
    return DAYS[day.weekday()] in config.working_days and not is_away(events, day, config)


def say_span(start: datetime, end: datetime) -> str:
    return f"{start:%H:%M}–{end:%H:%M}"


def say_when(event: Event) -> str:
    if event.fills_days:
        return "All day"
    if event.last_day > event.start.date():
        return f"{event.start:%a %H:%M}–{event.end:%a %H:%M}"
    return say_span(event.start, event.end)


def say_length(length: timedelta) -> str:
    hours, minutes = divmod(round(length.total_seconds() / 60), 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes} min" if minutes else f"{hours} h"


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
