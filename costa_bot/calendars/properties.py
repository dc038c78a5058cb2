"""Reading the properties of icalendar's components, whose types vary with the file."""

from datetime import date, datetime
from typing import Any


def values_of(value: Any) -> list[Any]:
    """A property's values. icalendar gives one that occurs once without a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def text_of(component: Any, key: str) -> str:
    return str(next(iter(values_of(component.get(key))), ""))


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
