"""An event, or what is wrong with a calendar, as one line of markdown."""

import re

from costa_bot.calendars import Event
from costa_bot.calendars.day_shape import say_when
from costa_bot.root.markdown import literal

_REMEDY = re.compile(r"(`costa connect [a-z]+`)")


def say_event(event: Event) -> str:
    when = say_when(event) + (":" if event.fills_days else "")
    return f"{when} {literal(event.title)}{' (tentative)' if event.tentative else ''}"


def say_problem(problem: str) -> str:
    """A calendar's problem, escaped as it may quote an invitation. Our own command stays code."""
    parts = _REMEDY.split(problem)
    return "".join(part if _REMEDY.fullmatch(part) else literal(part) for part in parts)
