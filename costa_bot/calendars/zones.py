"""Giving a zone to each time that icalendar leaves without one."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from costa_bot.calendars.properties import values_of
from costa_bot.errors import CostaError
from costa_bot.root.text import fold, one_line

_OFFSET = re.compile(r"\(?(?:utc|gmt) ?(?:([+-])(\d\d?)(?:[:.]?(\d\d))?)?\)?(?![a-z])")

# Places in Outlook's display names that are not the city of a zone.
_PLACES = {
    "arizona": "America/Phoenix",
    "beijing": "Asia/Shanghai",
    "brasilia": "America/Sao_Paulo",
    "alaska": "America/Anchorage",
    "hawaii": "Pacific/Honolulu",
    "indiana": "America/Indiana/Indianapolis",
    "saskatchewan": "America/Regina",
    "osaka": "Asia/Tokyo",
    "abu dhabi": "Asia/Dubai",
    "coordinated universal time": "UTC",
    "eastern time": "America/New_York",
    "central time": "America/Chicago",
    "mountain time": "America/Denver",
    "pacific time": "America/Los_Angeles",
    "atlantic time": "America/Halifax",
}


def zone_named(name: str) -> tzinfo | None:
    """A zone from a name such as "(UTC+01:00) Amsterdam, Berlin", if its two halves agree."""
    return _zone_named(fold(one_line(name)))


def assign_zones(event: Any, declared: tzinfo | None, owners_zone: tzinfo) -> None:
    """Gives each of the event's times a zone. `declared` is its calendar's, if that has one."""
    floating = declared or owners_zone
    for key in ("DTSTART", "DTEND", "RECURRENCE-ID", "EXDATE", "RDATE"):
        for line in values_of(event.get(key)):
            named = line.params.get("TZID")
            for value in getattr(line, "dts", [line]):
                value.dt = _zoned(value.dt, named, floating)
        if key == "DTSTART":
            floating = getattr(event[key].dt, "tzinfo", floating)
    start = event["DTSTART"]
    # A series written in UTC still follows the clock changes of its calendar.
    is_series_without_zone = "RRULE" in event and "TZID" not in start.params
    if declared and is_series_without_zone and isinstance(start.dt, datetime):
        start.dt = start.dt.astimezone(declared)


def _zoned(moment: Any, named: str | None, floating: tzinfo) -> Any:
    if isinstance(moment, tuple):
        return tuple(_zoned(each, named, floating) for each in moment)
    if not isinstance(moment, datetime) or moment.tzinfo:
        return moment
    zone = zone_named(named) if named else floating
    if zone is None:
        raise CostaError(
            f'its time zone "{one_line(str(named), 80)}" is unknown. '
            "Give it a zone such as Europe/London"
        )
    return moment.replace(tzinfo=zone)


@lru_cache(maxsize=256)
def _zone_named(name: str) -> tzinfo | None:
    known, offset = _known_names(), None
    if name in known:
        return ZoneInfo(known[name])
    if found := _OFFSET.match(name):
        offset = timedelta(hours=int(found[2] or 0), minutes=int(found[3] or 0))
        offset = -offset if found[1] == "-" else offset
        if not (name := name[found.end() :].strip()):
            return timezone(offset)
    zones = [
        ZoneInfo(known[place])
        for place in map(str.strip, re.split(r"[,;:/()]", name))
        if place in known
    ]
    return next((zone for zone in zones if offset is None or offset in _offsets(zone)), None)


def _offsets(zone: ZoneInfo) -> list[timedelta | None]:
    year = datetime.now(zone).year
    return [datetime(year, month, 1, tzinfo=zone).utcoffset() for month in (1, 7)]


@lru_cache(maxsize=1)
def _known_names() -> dict[str, str]:
    keys = sorted(key for key in available_timezones() if "/" in key)
    cities = {key.rpartition("/")[2].replace("_", " "): key for key in keys if key[:4] != "Etc/"}
    names = cities | {key: key for key in keys} | WINDOWS_TO_OLSON | _PLACES
    return {name.lower(): key for name, key in names.items()}
