"""What the rest of COSTA knows of a calendar: events in the owner's zone."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta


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
