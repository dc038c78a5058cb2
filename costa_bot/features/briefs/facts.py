"""Computed facts as markdown that reads well on a phone, with or without a model."""

from collections.abc import Iterable, Mapping
from datetime import date

from costa_bot.dates.spelling import say_ago, say_day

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


def say_past(day: date, today: date) -> str:
    return f"{say_day(day, today)} ({say_ago(day, today)})" if day < today else "today"
