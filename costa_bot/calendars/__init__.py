"""Events from the .ics files in calendar/ and from ICS feeds, in the owner's time zone."""

from costa_bot.calendars.calendars import Calendars, check
from costa_bot.calendars.events import Agenda, Attendee, Event

__all__ = ["Agenda", "Attendee", "Calendars", "Event", "check"]
