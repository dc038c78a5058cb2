"""The stretch of the calendar that helps to tell whose 1-on-1 a note is."""

from collections.abc import Sequence
from datetime import timedelta

from costa_bot.calendars import Event
from costa_bot.engine.snapshot import Snapshot

CALENDAR_DAYS = 90


def recent_events(snapshot: Snapshot) -> Sequence[Event]:
    """The events up to today. Nothing of them is shown, so no calendar is logged as read."""
    first = snapshot.today - timedelta(days=CALENDAR_DAYS)
    calendars = snapshot.services.calendars
    return calendars.agenda(snapshot.view.unlogged(), first, CALENDAR_DAYS + 1).events
