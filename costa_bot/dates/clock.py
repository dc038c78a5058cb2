"""Times of day as people say them, and the instant that a time on the wall stands for."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from costa_bot.dates.spelling import say_day
from costa_bot.errors import UsageError

MORNING = time(9)
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
# Nobody who says "at 3" means the night.
_LAST_AFTERNOON_HOUR = 6
_NAMED = {"noon": "12pm", "midday": "12pm", "midnight": "12am"}
_FRACTIONS = {"half past": 30, "half": 30, "quarter past": 15, "quarter to": -15}
_PARTS = {
    "morning": MORNING,
    "first thing": MORNING,
    "at lunch": time(12),
    "after lunch": time(14),
    "lunchtime": time(12),
    "afternoon": time(14),
    "eod": time(17),
    "end of day": time(17),
    "end of the day": time(17),
    "evening": time(18),
    "night": time(20),
}
_CLOCK = re.compile(
    r"(?<!\S)(?P<lead>(?:at|by|before|around|at about|at around) |@ ?)?"
    rf"(?:(?:a )?(?P<fraction>{'|'.join(_FRACTIONS)}) )?"
    rf"(?P<hour>\d\d?|{'|'.join(NUMBERS)})(?:(?P<mark>[:.h]?)(?P<minute>\d\d)(?::\d\d)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?|(?P<unit>h| o['’]?clock))?(?!\S)"
)
_PART = re.compile(
    rf"(?<!\S)(?:(?:in|at|by) (?:the )?)?({'|'.join(sorted(_PARTS, key=len, reverse=True))})(?!\S)"
)


@dataclass(frozen=True)
class Clock:
    readings: tuple[time, ...]
    """The likelier first: "at 9" is 09:00, or else 21:00."""
    is_plain: bool = True
    """It can only be a time, unlike the "at 5" of "cap hiring at 5"."""
    is_vague: bool = False
    """Only a part of the day."""


def split_clock(phrase: str, *, bare: bool = False) -> tuple[str, Clock | None]:
    """A lower-case phrase less its time of day. With `bare`, a last number alone is an hour."""
    phrase = re.sub(r"\b(?:12 )?(noon|midday|midnight)\b", lambda found: _NAMED[found[1]], phrase)
    phrase = re.sub(r"\btonight\b", "today night", phrase)
    phrase = re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", phrase)
    parts = _PART.findall(phrase)
    phrase = " ".join(_PART.sub(" ", phrase).split())
    for found in reversed(list(_CLOCK.finditer(phrase))):
        is_plain = bool(found["half"] or found["unit"] or found["fraction"] or found["mark"] == ":")
        is_led = found["lead"] and not found["lead"].startswith(("by", "before"))
        is_last = bare and found.end() == len(phrase)
        if (is_plain or is_led or is_last) and (readings := _readings(found, parts)):
            rest = f"{phrase[: found.start()]} {phrase[found.end() :]}"
            return " ".join(rest.split()), Clock(readings, is_plain or bool(parts))
    return phrase, Clock((_PARTS[parts[-1]],), is_vague=True) if parts else None


def instant(wall: datetime, zone: tzinfo | None) -> datetime:
    """In UTC, where an hour is an hour. A time that the clocks skip comes an hour later."""
    return wall.replace(tzinfo=zone).astimezone(UTC)


def wall_time(moment: datetime, zone: tzinfo | None) -> datetime:
    """What the owner's clock shows, to the minute."""
    return moment.astimezone(UTC).astimezone(zone).replace(tzinfo=None, second=0, microsecond=0)


def say_time(moment: datetime, today: date) -> str:
    """As in "today at 15:00" or "Fri 8 Jan at 09:00"."""
    day = "today" if moment.date() == today else say_day(moment.date(), today)
    is_tomorrow = moment.date() == today + timedelta(days=1)
    return f"{f'tomorrow, {day},' if is_tomorrow else day} at {moment:%H:%M}"


def _readings(found: re.Match[str], parts: list[str]) -> tuple[time, ...]:
    hour, minute = NUMBERS.get(found["hour"]) or int(found["hour"]), int(found["minute"] or 0)
    if hour > 23 or minute > 59 or (found["half"] == "a" and hour > 12):
        if found["lead"] and (found["half"] or found["mark"] == ":"):
            raise UsageError(f"“{found[0]}” is no time of day. Write one such as 15:00 or 3pm.")
        return ()
    if re.search(r"(?<!\d)\d{3}$", found[0]):  # "Cap it at 500"
        return ()
    is_24_hour = found["hour"].startswith("0") or "h" in (found["mark"], found["unit"])
    if found["half"]:
        hours = [hour % 12 + 12 * (found["half"] == "p")]
    elif hour > 12 or is_24_hour:
        hours = [hour]
    elif hour == 12:
        hours = [0 if "night" in parts else 12]
    elif parts:
        is_early = _PARTS[parts[-1]] == MORNING or ("night" in parts and hour < 5)
        hours = [hour if is_early else hour + 12]
    else:
        hours = [hour + 12] if hour <= _LAST_AFTERNOON_HOUR else [hour, hour + 12]
    minute += _FRACTIONS.get(found["fraction"], 0)
    return tuple(time(*divmod((each * 60 + minute) % (24 * 60), 60)) for each in hours)
