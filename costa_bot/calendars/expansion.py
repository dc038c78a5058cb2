"""From a calendar's series to its occurrences on given days, one series at a time."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

import icalendar
import recurring_ical_events

from costa_bot.calendars import rules
from costa_bot.calendars.events import Event, Expansion, Owner, Standing, Window, place_in_series
from costa_bot.calendars.invitation import event_of, standing_of, title_of
from costa_bot.calendars.parsing import parse
from costa_bot.calendars.properties import day_of, text_of, values_of
from costa_bot.calendars.zones import assign_zones, zone_named
from costa_bot.errors import CostaError
from costa_bot.root.text import one_line

MAX_REPEATS_IN_ALL = 1_000_000
MAX_OCCURRENCES = 50_000

_DAMAGED = "its dates or its rule cannot be read. Correct it in your calendar"
_REPEATS = ("RRULE", "RDATE", "RECURRENCE-ID")
_WHAT_AND_WHO = ("SUMMARY", "ORGANIZER", "ATTENDEE")


@dataclass(frozen=True)
class _Series:
    uid: str
    components: list[Any]
    declared_zone: tzinfo | None
    withdrawn: bool


def expand(data: bytes, name: str, owner: Owner, window: Window) -> Expansion:
    """A calendar's events in the window. A series that cannot be read is named and left out."""
    found = Expansion()

    def leave_out(series: _Series, error: Exception) -> None:
        title = one_line(title_of(series.components[0]), 60)
        reason = error if isinstance(error, CostaError) else _DAMAGED
        problem = f'{name}: "{title}" is left out, as {reason}.'
        found.problems.append((_possible_days(series), problem))

    ready, repeats, occurrences = [], 0, 0
    for series in (each for calendar in parse(data, name) for each in _series_in(calendar)):
        try:
            if _possible_days(series).touches(window):
                repeats += _prepare(series, owner, window)
                ready.append(series)
        except Exception as error:  # On damaged input the libraries raise errors of many kinds.
            leave_out(series, error)
        if repeats > MAX_REPEATS_IN_ALL:
            raise _too_large(name, f"{MAX_REPEATS_IN_ALL:,} repeats")
    for series in ready:
        try:
            expanded = list(_occurrences(series, owner, window))
        except Exception as error:
            leave_out(series, error)
            continue
        if (occurrences := occurrences + len(expanded)) > MAX_OCCURRENCES:
            raise _too_large(name, f"{MAX_OCCURRENCES:,} events in these months")
        for occurrence in expanded:
            found.add(*occurrence)
    return found


def _too_large(name: str, what: str) -> CostaError:
    return CostaError(f"{name} has over {what}. Export a smaller calendar.")


def _series_in(calendar: Any) -> Iterator[_Series]:
    groups: dict[str, list[Any]] = defaultdict(list)
    seen: dict[tuple[str, str], str] = {}
    for component in calendar.walk("VEVENT"):
        uid = text_of(component, "UID")
        if "RECURRENCE-ID" not in component or not uid:
            # Files made by hand or by a script leave ids out, or use one for several events.
            content = f"{title_of(component)} {_moments(component, 'DTSTART')}"
            first = seen.setdefault((uid, text_of(component, "SEQUENCE")), content)
            if not uid or first != content:
                uid += f"#{hashlib.sha256(content.encode()).hexdigest()[:12]}"
        component["UID"] = uid
        groups[uid].append(component)
    declared = zone_named(name) if (name := text_of(calendar, "X-WR-TIMEZONE")) else None
    withdrawn = text_of(calendar, "METHOD").upper() == "CANCEL"
    return (_Series(uid, components, declared, withdrawn) for uid, components in groups.items())


def _moments(component: Any, key: str) -> list[str]:
    return [line.to_ical().decode() for line in values_of(component.get(key))]


def _possible_days(series: _Series) -> Window:
    """The days that it may touch in any zone. A fault in it is reported only on those days."""
    days = []
    try:
        for component in series.components:
            start = day_of(component["DTSTART"].dt)
            end = day_of(component["DTEND"].dt) if "DTEND" in component else start
            if "DURATION" in component:
                end += component["DURATION"].dt
            days += [start, end]
            if "RDATE" in component or "RANGE" in _params(component, "RECURRENCE-ID"):
                return Window()
            for rule in values_of(component.get("RRULE")):
                last = rules.last_start(rule) if isinstance(rule, icalendar.vRecur) else date.max
                days.append(Window(last, last).widened(0, abs((end - start).days)).last)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return Window()
    return Window(min(days), max(days)).widened(1, 1)


def _params(component: Any, key: str) -> Any:
    return component[key].params if key in component else {}


def _prepare(series: _Series, owner: Owner, window: Window) -> int:
    """Gives its times their zones, and returns how many repeats its expansion will go through."""
    repeats = 0
    for component in series.components:
        assign_zones(component, series.declared_zone, owner.zone)
        start = component["DTSTART"].dt
        for rule in values_of(component.get("RRULE")):
            rules.include_last_day(rule, start)
            repeats += rules.estimate_repeats(rule, start, window.last)
    return repeats


def _occurrences(
    series: _Series, owner: Owner, window: Window
) -> Iterator[tuple[Event, int, Standing]]:
    """Each with its sequence number. Those that EXDATE takes out are cancelled."""
    kept = set()
    for event, each in _expanded(series, owner, window):
        kept.add(event.occurrence)
        standing = "cancelled" if series.withdrawn else standing_of(each, owner)
        yield event, int(each.get("SEQUENCE", 0)), standing
    lines = [line for each in series.components for line in values_of(each.pop("EXDATE", None))]
    near = window.widened(1, 1)
    if any(near.first <= day_of(value.dt) <= near.last for line in lines for value in line.dts):
        for event, each in _expanded(series, owner, window):
            if event.occurrence not in kept:
                yield event, int(each.get("SEQUENCE", 0)), "cancelled"


def _expanded(series: _Series, owner: Owner, window: Window) -> Iterator[tuple[Event, Any]]:
    calendar = icalendar.Calendar()
    calendar.subcomponents = series.components
    since = datetime.combine(window.first, time(), owner.zone)
    until = datetime.combine(window.last, time(), owner.zone) + timedelta(days=1)
    recurs = any(key in component for component in series.components for key in _REPEATS)
    masters = [each for each in series.components if "RECURRENCE-ID" not in each]
    by_day = any(not isinstance(master["DTSTART"].dt, datetime) for master in masters)
    for each in recurring_ical_events.of(calendar).between(since, until):
        place = f"/{_place(each['RECURRENCE-ID'].dt, by_day)}" if recurs else ""
        # A cancelled occurrence may be no more than its date.
        if masters and "SUMMARY" not in each and standing_of(each, owner) == "cancelled":
            each.update({key: masters[0][key] for key in _WHAT_AND_WHO if key in masters[0]})
        yield event_of(each, series.uid, series.uid + place, owner), each


def _place(original: date, by_day: bool) -> str:
    """An occurrence's place in its series. Outlook gives a moved all-day one as a midnight."""
    return place_in_series(day_of(original) if by_day else original)
