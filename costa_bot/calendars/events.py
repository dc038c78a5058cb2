"""What the rest of COSTA knows of a calendar: events in the owner's zone."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from costa_bot.root.text import fold


@dataclass(frozen=True, order=True)
class Attendee:
    name: str
    """Empty when the invitation gives only an address."""
    email: str
    """In lower case. Empty when the invitation gives only a name."""


@dataclass(frozen=True, order=True)
class Event:
    start: datetime
    end: datetime
    title: str
    all_day: bool
    uid: str = ""
    """Shared by every occurrence of a series."""
    occurrence: str = ""
    """Names this one occurrence, wherever it is moved to."""
    attendees: tuple[Attendee, ...] = ()
    """The other people, organiser first."""
    description: str = ""
    location: str = ""
    busy: bool = True
    tentative: bool = False

    @property
    def fills_days(self) -> bool:
        """Google's out-of-office events are not all-day ones, but run from midnight to midnight."""
        at_midnights = self.start.time() == self.end.time() == time()
        return self.all_day or (at_midnights and self.start < self.end)

    @property
    def takes_time(self) -> bool:
        return self.busy and not self.fills_days

    @cached_property
    def last_day(self) -> date:
        """An event that ends at midnight does not touch the next day."""
        return max(self.start, self.end - timedelta(seconds=1)).date()


@dataclass(frozen=True)
class Agenda:
    events: tuple[Event, ...]
    problems: tuple[str, ...] = ()
    """With any of these, no events does not mean no meetings."""
    notes: tuple[str, ...] = ()
    """Worth saying beside the events, such as the age of a feed's copy."""

    def on(self, day: date) -> list[Event]:
        return [event for event in self.events if event.start.date() <= day <= event.last_day]

    def is_own_time(self, event: Event) -> bool:
        """Where the calendar lists attendees at all, an event with none is no meeting."""
        return not event.attendees and any(each.attendees for each in self.events)


@dataclass(frozen=True)
class Window:
    """From one day to another, both included."""

    first: date = date.min
    last: date = date.max

    def covers(self, other: "Window") -> bool:
        return self.first <= other.first and other.last <= self.last

    def touches(self, other: "Window") -> bool:
        return self.first <= other.last and other.first <= self.last

    def widened(self, before: int, after: int) -> "Window":
        first = max(self.first.toordinal() - before, 1)
        last = min(self.last.toordinal() + after, date.max.toordinal())
        return Window(date.fromordinal(first), date.fromordinal(last))


@dataclass(frozen=True)
class Owner:
    """All that, besides its bytes, decides how a calendar reads."""

    zone: ZoneInfo
    emails: tuple[str, ...]
    """In lower case."""


@dataclass(frozen=True)
class Expansion:
    """What one calendar holds for some days."""

    events: list[Event] = field(default_factory=list)
    problems: list[tuple[Window, str]] = field(default_factory=list)
    """Each with the days that it puts in doubt."""
    revisions: dict[str, int] = field(default_factory=dict)
    """By `revision_key`. Cancelled and declined events have one too, to outrank a stale copy."""


def revision_key(event: Event) -> str:
    # Simple tools number their events from 1, so an id alone may name two unrelated meetings.
    return f"{event.occurrence} {fold(event.title)}"
