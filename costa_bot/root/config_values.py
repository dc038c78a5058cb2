"""The values in costa.toml, as people type them. What is ambiguous is refused, with the remedy."""

import re
from contextlib import suppress
from datetime import time
from functools import cache
from pathlib import PurePosixPath
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Weekday, ...] = get_args(Weekday)

_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_GROUPS = {
    "weekday": DAYS[:5],
    "workday": DAYS[:5],
    "weekend": DAYS[5:],
    "daily": DAYS,
    "everyday": DAYS,
}
# Hour, minutes and half of the day, as in 07:30, 7.30, 7h30, 0730 and 7 p.m.
_TIME = re.compile(r"(\d\d?)(?:[:.h]?(\d\d)(?::00)?)? ?(?:([ap])\.? ?m\.?)?")
# These two are real zones, but keep winter time all year.
_NO_SUMMER_TIME = {"est": "America/New_York", "mst": "America/Denver"}


def plain_spaces(text: str) -> str:
    """Text copied from a web page has spaces that do not break, and some that cannot be seen."""
    return re.sub(r"\s", " ", re.sub(r"[\u200b\ufeff]", "", text)).strip()


def inside_root(folder: str) -> str:
    path = PurePosixPath(plain_spaces(folder).replace("\\", "/"))
    if path.is_absolute() or any(part.startswith(".") for part in path.parts) or not path.parts:
        raise ValueError('name a folder inside the root, such as "Notes/Daily"')
    return str(path)


def _no_lost_backslash(text: str) -> str:
    r"""Between double quotes, TOML reads the \t of "hr\team" as a tab."""
    if re.search(r"[\x00-\x1f]", text.strip(" ")):
        raise ValueError(f"{text!r} has a backslash or a line break. Write paths with /")
    return text


def _time_of_day(typed: object) -> time | None:
    if isinstance(typed, time):
        return typed
    text = " ".join(typed.lower().split()) if isinstance(typed, str) else None
    if typed is None or typed is False or text in ("", "off"):
        return None
    found = _TIME.fullmatch(text or "")
    if found and (found[2] or found[3]):
        hour, half = int(found[1]), found[3]
        if half and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (half == "p")
        if not half or (hour >= 12) == (half == "p"):
            with suppress(ValueError):
                return time(hour, int(found[2] or 0))
    raise ValueError(f'"{typed}" is no time of day. Write one in quotes: "07:30" or "5:30 pm"')


def _end_of_day(typed: object) -> time | None:
    if isinstance(typed, str) and re.fullmatch(r"[1-7][:.]\d\d", short := typed.strip()):
        raise ValueError(f'"{short}" may be morning or evening. Write "{short} pm" or "0{short}"')
    return _time_of_day(typed)


def _weekly_time(typed: object) -> tuple[Weekday, time] | None:
    """As in "fri 16:00", "Fridays at 4pm" or "4 pm on Friday"."""
    text = " ".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    if typed is None or typed is False or text.strip().lower() in ("", "off"):
        return None
    rest = re.sub(r"\b(?:every|each|on|at)\b|[,@]", " ", plain_spaces(text).lower())
    day = re.search(r"\b(?![ap]m\b)[a-z]{2,}\b\.?", rest)
    if day and (at := _end_of_day(rest[: day.start()] + rest[day.end() :])):
        with suppress(ValueError):
            return DAYS[_weekday(day[0])], at
    raise ValueError(f'"{text}" is no day and time. Write one of each: "fri 16:00"')


def _hours(typed: object) -> tuple[time, time]:
    """As in "09:00-17:30", "9am to 5pm" or "9-5", whose end can only be in the afternoon."""
    text = "-".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    ends = re.split(r"\s*(?:[-\u2013\u2014]|\bto\b)\s*", plain_spaces(text).lower())
    with suppress(ValueError):
        opens, closes = (_time_of_day(f"{e}:00" if re.fullmatch(r"\d\d?", e) else e) for e in ends)
        if opens and closes and closes <= opens and re.fullmatch(r"[1-9]([:.]\d\d)?", ends[1]):
            closes = closes.replace(hour=closes.hour + 12)
        if opens and closes and opens < closes:
            return opens, closes
    raise ValueError(f'"{text}" is no working day. Write its start and end: "09:00-17:30"')


def _note_file(path: str) -> str:
    with suppress(ValueError):
        if (inside := inside_root(path)).casefold().endswith((".md", ".txt")):
            return inside
    raise ValueError('name a markdown file inside the root, such as "TODO.md"')


def _emoji(typed: object) -> str:
    name = "" if typed is False else str(typed).strip().strip(":").lower()
    if not re.fullmatch(r"[\w+'-]*", name):
        raise ValueError('write the name that Slack gives it, such as "bookmark"')
    return "" if name == "off" else name


def _days(typed: object) -> tuple[Weekday, ...]:
    """Names, ranges such as "Sun-Thu", and "weekdays", in a list or in one string."""
    text = " ".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    text = " ".join(text.lower().split()).replace("every day", "daily")
    text = re.sub(r" ?[-\u2013\u2014] ?| to | through ", "-", text)
    days: set[Weekday] = set()
    for word in re.findall(r"[^ ,;/&]+", text):
        if group := _DAY_GROUPS.get(word.removesuffix("s")):
            days.update(group)
        elif word != "and":
            first, _, last = word.partition("-")
            start, end = _weekday(first), _weekday(last or first)
            days.update(DAYS[(start + step) % 7] for step in range((end - start) % 7 + 1))
    return tuple(day for day in DAYS if day in days)


def _weekday(word: str) -> int:
    stem = word.rstrip(".").removesuffix("s")
    for number, name in enumerate(_DAY_NAMES):
        if len(stem) > 1 and name.startswith(stem):
            return number
    raise ValueError(f'"{word}" is no day. Write days such as ["mon", "wed"] or "mon-fri"')


def _zone(typed: object) -> ZoneInfo | None:
    if typed is None or isinstance(typed, ZoneInfo):
        return typed
    name = "_".join(str(typed).split())
    if meant := _NO_SUMMER_TIME.get(name.lower()):
        raise ValueError(f'"{typed}" has no summer time. Name a place, such as "{meant}"')
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    if known := _zones_in_lower_case().get(name.lower()):
        return ZoneInfo(known)
    raise ValueError(f'"{typed}" is no time zone. Name a region and city, such as "Europe/London"')


@cache
def _zones_in_lower_case() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _listed(typed: object) -> object:
    if not isinstance(typed, str | list | tuple):
        raise ValueError('write a list, such as ["one", "two"]')
    return [typed] if isinstance(typed, str) else typed


def _addresses(typed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;<>]+", " ".join(typed)))


Name = Annotated[str, AfterValidator(_no_lost_backslash), AfterValidator(str.strip)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Addresses = Annotated[Names, AfterValidator(_addresses)]
Folder = Annotated[Name, AfterValidator(inside_root)]
TimeOfDay = Annotated[time | None, BeforeValidator(_time_of_day)]
EndOfDay = Annotated[time | None, BeforeValidator(_end_of_day)]
WeeklyTime = Annotated[tuple[Weekday, time] | None, BeforeValidator(_weekly_time)]
Days = Annotated[tuple[Weekday, ...], BeforeValidator(_days)]
TimeZone = Annotated[ZoneInfo | None, BeforeValidator(_zone)]
NoteFile = Annotated[Name, AfterValidator(_note_file)]
Hours = Annotated[tuple[time, time], BeforeValidator(_hours)]
Emoji = Annotated[str, BeforeValidator(_emoji)]
