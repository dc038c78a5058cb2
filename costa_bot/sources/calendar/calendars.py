"""Events from the .ics files in calendar/, in the owner's time zone."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.text import one_line
from costa_bot.root.view import View
from costa_bot.sources.calendar.events import Agenda, Attendee, Event


class Calendars:
    def __init__(self, folder: Path, feeds: Sequence[str]) -> None:
        self._folder = folder
        self._feeds = feeds

    def agenda(self, view: View, first: date, days: int) -> Agenda:
        return _agenda(view, first, days)

    async def refresh(self, older_than: timedelta) -> list[str]:
        return ["Calendar feeds are not read yet."] if self._feeds else []


def check(data: bytes, name: str) -> None:
    if b"BEGIN:VCALENDAR" not in data[:1024]:
        raise CostaError(f"{name} is not a calendar. Export it again.")


def _agenda(view: View, first: date, days: int) -> Agenda:
    events: set[Event] = set()
    problems = []
    paths = [path for path in view.root.walk(layout.CALENDARS) if path.casefold().endswith(".ics")]
    for path in sorted(paths):
        try:
            events.update(_expand(view.read(path) or "", path, first, days, view.root.config.zone))
        except CostaError as error:
            problems.append(str(error))
    if not paths:
        problems.append(f"No calendar is connected. Put an .ics file in {layout.CALENDARS}/.")
    return Agenda(tuple(sorted(events)), tuple(problems))


@lru_cache(maxsize=32)
def _expand(text: str, name: str, first: date, days: int, zone: ZoneInfo) -> tuple[Event, ...]:
    import icalendar  # Slow to import, and many verbs need no calendar.
    import recurring_ical_events

    start = datetime.combine(first, time(), zone)
    try:
        query = recurring_ical_events.of(icalendar.Calendar.from_ical(text.encode()))
        found = query.between(start, start + timedelta(days=days))
    except ValueError:
        raise CostaError(f"{name} is not a readable calendar. Export it again.") from None
    return tuple(_event(each, zone) for each in found if each.get("STATUS") != "CANCELLED")


def _event(component: Any, zone: ZoneInfo) -> Event:
    start, end = component["DTSTART"].dt, component["DTEND"].dt
    title = one_line(str(component.get("SUMMARY", ""))) or "(no title)"
    uid = str(component.get("UID", ""))
    return Event(
        _local(start, zone),
        _local(end, zone),
        title,
        not isinstance(start, datetime),
        uid,
        f"{uid}/{component['RECURRENCE-ID'].dt}",
        tuple(Attendee(a.params.get("CN", ""), a.email.lower()) for a in component.attendees),
        str(component.get("DESCRIPTION", "")),
    )


def _local(moment: date, zone: ZoneInfo) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
