"""An event as one line."""

from costa_bot.calendars import Event
from costa_bot.calendars.day_shape import say_when
from costa_bot.root.text import literal


def say_event(event: Event) -> str:
    when = say_when(event) + (":" if event.fills_days else "")
    return f"{when} {literal(event.title)}{' (tentative)' if event.tentative else ''}"
