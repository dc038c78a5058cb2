"""Reading iCalendar data. icalendar is slow to import, and a cached calendar does not need it."""

from costa_bot.calendars.events import Expansion, Owner, Window


def check(data: bytes, name: str) -> None:
    """Raises CostaError for bytes that are not a calendar. Blocks while it parses them."""
    from costa_bot.calendars.parsing import parse

    parse(data, name)


def expand(data: bytes, name: str, owner: Owner, window: Window) -> Expansion:
    from costa_bot.calendars import expansion

    return expansion.expand(data, name, owner, window)
