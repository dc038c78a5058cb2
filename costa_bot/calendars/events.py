"""What the rest of COSTA knows of a calendar: events in the owner's zone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Literal
from zoneinfo import ZoneInfo

from costa_bot.root.text import fold, one_line

MAX_ATTENDEES = 100

Kind = Literal["event", "focus", "away"]
Standing = Literal["on", "cancelled", "declined"]
"""Whether an event is going ahead with the owner in it."""

_NOT_PEOPLE = ("@resource.calendar.google.com", "@group.calendar.google.com")
# The whole title, since "Lunch and learn" and "Focus group" are meetings.
_OWN_TIME = re.compile(
    r"(?i)\W*(lunch( ?(break|time))?|break|focus( ?(time|block))?|deep work|heads down|no meetings"
    r"|busy|block(ed)?|hold|do not (book|schedule)|dnd|gym|commute|travel( time)?|school run"
    r"|private( appointment)?|ooo|out of (the )?office|mittag(spause|essen)|fokuszeit|déjeuner"
    r"|almuerzo|pranzo)\W*"
)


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
    kind: Kind = "event"
    """Focus time and out of office, where the calendar marks them as such."""

    @property
    def fills_days(self) -> bool:
        """Whether it is all-day, or runs from midnight to midnight like Google's out of office."""
        at_midnights = self.start.time() == self.end.time() == time()
        return self.all_day or (at_midnights and self.start < self.end)

    @property
    def is_a_break(self) -> bool:
        """Lunch and the like, going by its title."""
        return not self.attendees and _OWN_TIME.fullmatch(self.title) is not None

    @property
    def takes_time(self) -> bool:
        return self.busy and not self.fills_days

    @cached_property
    def last_day(self) -> date:
        """The last day that it touches. An end at midnight does not touch the next."""
        return max(self.start, self.end - timedelta(seconds=1)).date()


@dataclass(frozen=True)
class Agenda:
    events: tuple[Event, ...]
    problems: tuple[str, ...] = ()
    """What could not be read. With any, an empty day may still have meetings."""
    notes: tuple[str, ...] = ()
    """Worth saying beside the events, such as the age of a feed's copy."""
    cancelled: tuple[Event, ...] = ()
    """In order: what was called off, or taken out of its series. Not what the owner declined."""

    def on(self, day: date) -> list[Event]:
        return [event for event in self.events if event.start.date() <= day <= event.last_day]

    def is_own_time(self, event: Event) -> bool:
        """Lunch and the like. Where the calendar lists attendees at all, any event with none."""
        is_alone = self._lists_attendees and not event.attendees
        return event.kind != "event" or event.is_a_break or is_alone

    @cached_property
    def _lists_attendees(self) -> bool:
        return any(event.attendees for event in self.events)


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
    """The owner's settings that decide how a calendar is read."""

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
    cancelled: list[Event] = field(default_factory=list)

    def add(self, event: Event, sequence: int, standing: Standing) -> None:
        # Declining does not raise an event's sequence, yet it is the later news.
        if revision := 2 * sequence + (standing != "on"):
            self.revisions[revision_key(event)] = revision
        if standing != "declined":
            (self.events if standing == "on" else self.cancelled).append(event)


def in_zone(moment: date, zone: ZoneInfo) -> datetime:
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time(), zone)
    # Going through UTC moves a time that the clocks skip to one that exists.
    return moment.astimezone(UTC).astimezone(zone)


def others_among(invited: Iterable[Attendee], owner: Owner) -> tuple[Attendee, ...]:
    """Each person once, without the owner."""
    people: dict[str, Attendee] = {}
    for each in invited:
        name, email = one_line(each.name, 80), one_line(each.email.lower())
        if email in owner.emails or email.endswith(_NOT_PEOPLE):
            continue
        if (key := email or name) and (key not in people or not people[key].name):
            people[key] = Attendee("" if name.lower() == email else name, email)
        if len(people) == MAX_ATTENDEES:
            break
    return tuple(people.values())


def place_in_series(original: date) -> str:
    """An occurrence's original start, spelt alike for every source."""
    if isinstance(original, datetime):
        return f"{original.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return original.isoformat()


def revision_key(event: Event) -> str:
    # Simple tools number their events from 1, so an id alone may name two unrelated meetings.
    return f"{event.occurrence} {fold(event.title)}"
