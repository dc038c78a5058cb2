"""`Listing`: a service's events in one form, as its copy holds them and in no one's time zone."""

from dataclasses import replace
from datetime import MAXYEAR, MINYEAR, date, datetime, timedelta
from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, Field, Strict, ValidationError, model_validator

from costa_bot.calendars import wording
from costa_bot.calendars.events import (
    Attendee,
    Event,
    Expansion,
    Kind,
    Owner,
    Standing,
    Window,
    in_zone,
    others_among,
)
from costa_bot.errors import CostaError
from costa_bot.root.text import count

# Lax parsing would take a date for a time at midnight, or the reverse.
Moment = Annotated[
    Annotated[date, Strict()] | Annotated[AwareDatetime, Strict()],
    Field(union_mode="left_to_right"),
]


class Occurrence(BaseModel):
    uid: str
    occurrence: str
    start: Moment
    """A date if it takes all day."""
    end: Moment
    title: str = ""
    sequence: int = 0
    standing: Standing = "on"
    attendees: list[Attendee] = []
    """Organiser first, without rooms or the account's own address."""
    description: str = ""
    location: str = ""
    busy: bool = True
    tentative: bool = False
    kind: Kind = "event"

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        """Refuses an end before the start, and years in which a change of zone could overflow."""
        if not (self.start <= self.end and MINYEAR < self.start.year <= self.end.year < MAXYEAR):
            raise ValueError("no span of time")
        return self


class Listing(BaseModel):
    first: date
    last: date
    occurrences: list[Occurrence]
    unread: int = 0
    """How many events made no sense."""


def expand(data: bytes, name: str, owner: Owner, window: Window) -> Expansion:
    try:
        listing = Listing.model_validate_json(data)
    except ValidationError:
        raise CostaError(f"The copy of {name} is damaged. It will be fetched again.") from None
    found, day = Expansion(), timedelta(days=1)
    partly = f"{name} is read only from {listing.first} to {listing.last}."
    for unknown in (Window(last=listing.first - day), Window(first=listing.last + day)):
        found.problems.append((unknown, f"{partly} For other days, export an .ics file."))
    if listing.unread:
        unread = f"{name}: {count(listing.unread, 'event')} could not be read."
        found.problems.append((Window(), unread))
    for each in listing.occurrences:
        title, marked = wording.title(each.title)
        start, end = in_zone(each.start, owner.zone), in_zone(each.end, owner.zone)
        event = Event(start, end, title, not isinstance(each.start, datetime))
        if Window(start.date(), event.last_day).touches(window):
            standing = marked if each.standing == "on" else each.standing
            found.add(_with_details(event, each, owner), each.sequence, standing)
    return found


def _with_details(event: Event, listed: Occurrence, owner: Owner) -> Event:
    return replace(
        event,
        uid=listed.uid,
        occurrence=listed.occurrence,
        attendees=others_among(listed.attendees, owner),
        description=listed.description,
        location=listed.location,
        busy=listed.busy,
        tentative=listed.tentative,
        kind=listed.kind,
    )
