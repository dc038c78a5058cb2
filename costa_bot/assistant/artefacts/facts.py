"""Computed facts as markdown that reads well on a phone, with or without a model."""

from collections.abc import Iterable, Mapping
from datetime import date

from costa_bot.root.text import literal
from costa_bot.sources.calendar import Event
from costa_bot.sources.dates import say_ago, say_day
from costa_bot.sources.day_shape import say_when

MAX_ITEMS = 20


def facts(headline: str, groups: Mapping[str, Iterable[str]]) -> str:
    """A headline, which also serves as the notification, and a list for each group with items."""
    parts = [headline]
    for label, group in groups.items():
        items = list(group)
        if len(items) > MAX_ITEMS:
            items[MAX_ITEMS:] = [f"and {len(items) - MAX_ITEMS} more"]
        if items:
            parts.append("\n".join([f"**{label}**", *(f"- {item}" for item in items)]))
    return "\n\n".join(parts)


def say_event(event: Event) -> str:
    when = say_when(event) + (":" if event.fills_days else "")
    return f"{when} {literal(event.title)}{' (tentative)' if event.tentative else ''}"


def say_past(day: date, today: date) -> str:
    return f"{say_day(day, today)} ({say_ago(day, today)})" if day < today else "today"
