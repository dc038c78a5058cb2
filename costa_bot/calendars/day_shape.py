"""A day's meetings added up: time taken, time free, and clashes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from costa_bot.calendars import Event
from costa_bot.root.config import Config
from costa_bot.root.config_values import DAYS

USABLE_GAP = timedelta(minutes=30)
MOST_CLASHES_EACH = 10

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
    """Every pair, unless more than `MOST_CLASHES_EACH` are under way when a meeting starts."""


def shape_of(
    events: Sequence[Event], day: date, config: Config, shortest: timedelta = USABLE_GAP
) -> DayShape:
    # Times in one zone compare and subtract by the clock, which is wrong when the clocks change.
    zone = config.zone
    meetings = sorted(
        (e for e in events if e.takes_time), key=lambda e: (_in_utc(e.start, e.end), e)
    )
    spans = [_in_utc(event.start, event.end) for event in meetings]
    midnight = datetime.combine(day, time(), zone)
    first, last = _in_utc(midnight, midnight + timedelta(days=1))
    busy = _merged([(max(start, first), min(end, last)) for start, end in spans])
    opens, closes = _in_utc(*(datetime.combine(day, hour, zone) for hour in config.hours))
    starts = [opens, *(max(end, opens) for _, end in busy)]
    ends = [*(min(start, closes) for start, _ in busy), closes]
    return DayShape(
        meetings,
        taken=sum((end - start for start, end in busy), timedelta()),
        free=[
            (start.astimezone(zone), end.astimezone(zone))
            for start, end in zip(starts, ends, strict=True)
            if end - start >= shortest
        ],
        clashes=[(meetings[a], meetings[b]) for a, b in sorted(_overlaps(spans))],
    )


def is_away(events: Sequence[Event], day: date, config: Config) -> bool:
    """Whether a holiday or the like covers the day's working hours."""
    opens, closes = (datetime.combine(day, hour, config.zone) for hour in config.hours)
    filling = (e for e in events if e.all_day or (e.start <= opens and closes <= e.end))
    return any(event.kind == "away" or _AWAY.fullmatch(event.title) for event in filling)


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


def _in_utc(start: datetime, end: datetime) -> Span:
    return start.astimezone(UTC), end.astimezone(UTC)


def _overlaps(spans: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """Positions among sorted spans: each with the latest few that are under way at its start."""
    begun: list[int] = []
    for later, (start, end) in enumerate(spans):
        if start == end:
            continue
        under_way: list[int] = []
        while begun and len(under_way) < MOST_CLASHES_EACH:
            if spans[earlier := begun.pop()][1] > start:
                under_way.append(earlier)
        yield from ((earlier, later) for earlier in under_way)
        begun += [*reversed(under_way), later]


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
