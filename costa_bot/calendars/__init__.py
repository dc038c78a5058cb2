"""Events from .ics files, ICS feeds and signed-in accounts, in the owner's time zone."""

from costa_bot.calendars.calendars import Calendars
from costa_bot.calendars.events import Agenda, Attendee, Event
from costa_bot.calendars.ics import check

__all__ = ["Agenda", "Attendee", "Calendars", "Event", "check"]
