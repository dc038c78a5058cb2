"""Moments as people say them: "at 3", "in two hours", "tomorrow morning".

Each is given as the owner's clock will show it, with no zone, as the task file holds it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from costa_bot.dates.clock import MORNING, NUMBERS, Clock, instant, say_time, split_clock, wall_time
from costa_bot.dates.phrases import day_from
from costa_bot.dates.spelling import UNCLEAR_DATE, WEEKDAY
from costa_bot.errors import UsageError
from costa_bot.root.text import one_line

EXAMPLES = "Say when, as in `at 3pm`, `in two hours`, `tomorrow morning` or `2027-01-04 15:00`."

_LONGEST_PHRASE = 9
_MOST_WORDS = 500
_AMOUNTS: dict[str, float] = {
    **NUMBERS,
    "a": 1,
    "an": 1,
    "a couple of": 2,
    "a few": 3,
    "half an": 0.5,
    "a quarter of an": 0.25,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "forty-five": 45,
    "ninety": 90,
}
_AMOUNT = rf"\d{{1,4}}(?:\.\d+)?|{'|'.join(_AMOUNTS)}"
_SPAN = re.compile(
    rf"(?:(?P<hours>{_AMOUNT})(?P<half> and a half)? ?(?:hours?|hrs?|h)(?P<more> and a half)?)?"
    rf"(?: and)? ?(?:(?P<minutes>{_AMOUNT}) ?(?:minutes?|mins?|m|(?<=h\d\d)))?"
)
_IN = re.compile(r"in (?:about )?(.+?)(?:['’]s?)?(?: time)?|(.+) from now")
_BEFORE = re.compile(rf"(?:(?P<days>the|{_AMOUNT}) (?P<unit>day|week)s?|(?P<span>.+?)) (before .+)")
_WITH_OFFSET = re.compile(r"[\d-]{10}[T ][\d:]+(?:Z|[+-]\d\d:\d\d)")
_ZONES = {
    name: zone
    for names, zone in (
        ("utc gmt", "UTC"),
        ("bst", "Europe/London"),
        ("cet cest", "Europe/Paris"),
        ("et est edt eastern", "America/New_York"),
        ("ct cst cdt", "America/Chicago"),
        ("mt mst mdt", "America/Denver"),
        ("pt pst pdt pacific", "America/Los_Angeles"),
        ("ist", "Asia/Kolkata"),
        ("jst", "Asia/Tokyo"),
        ("aest aedt", "Australia/Sydney"),
    )
    for name in names.split()
}
_DAY_LEAD_IN = re.compile(r"(?:on|by|due(?: by| on)?|before) ")
_SURELY_A_DAY = re.compile(r"today|tomorrow|[a-z]{3,6}day|(?:next|this|in|end of) .+|\d{4}-.+")
# "The 3rd" and "3 days" are a day only in the right company.
_ONLY_A_NUMBER = re.compile(
    r"(?:the )?\d+(?:st|nd|rd|th)|\w+ ?(?:days?|weeks?|months?|d|w)|\d+/\d+"
)
# "Move standup to 9:30" and "slides for tomorrow" say what it is about, and not when.
_ABOUT = re.compile(
    r"for|from|of|about|re:?|since|after|with|to|until|till|the|a|an|my|our|last|every|each|and|or"
)
_GAPS = ",;:-–— "


@dataclass(frozen=True)
class _Parts:
    """The parts of a moment that some words give."""

    day: date | None = None
    clock: Clock | None = None
    span: timedelta | None = None
    zone: str = ""
    is_weekday: bool = False
    earlier: timedelta = timedelta()
    """As in "two days before"."""

    @property
    def is_timed(self) -> bool:
        return bool(self.span or (self.clock and not self.clock.is_vague))


@dataclass(frozen=True)
class _Phrase:
    places: range
    """Its words' positions in the sentence."""
    said: _Parts


def split_time(text: str, now: datetime) -> tuple[str, datetime | None]:
    """A task's words, and the time to come that they name. A day alone is no time.

    Words that may be part of the task are kept, as are those of a time that has passed.
    """
    words = text.split()
    found = _time_phrases(words, now.date())
    if not (found and found[0].said.is_timed):
        return text, None
    first, at = found[0], _moment(_joined(found), now, MORNING)
    rest = _words_outside(words, found)
    if not rest or _has_passed(at, now):
        return text, None
    is_at_an_end = first.places.start == 0 or first.places.stop == len(words)
    is_plain = not first.said.clock or first.said.clock.is_plain or first.said.day
    return rest if is_at_an_end and is_plain else " ".join(words), at


def split_moment(
    text: str, now: datetime, opens: time = MORNING, *, begins_series: bool = False
) -> tuple[str, datetime | None]:
    """As `split_time`, where a moment is expected. A day alone is that day when work `opens`.

    One that `begins_series` may have passed, so "at 9" is the morning whenever it is said.
    """
    words = text.split()
    if not (found := _time_phrases(words, now.date())):
        return text, None
    said = _joined(found)
    if said.day == now.date() and not (said.clock or begins_series) and now.time() >= opens:
        return _words_outside(words, found), None  # "Later today" leaves the time open.
    return _words_outside(words, found), _checked_moment(said, now, opens, begins_series)


def moment_from(
    text: str, now: datetime, opens: time = MORNING, *, begins_series: bool = False
) -> datetime:
    """The moment to come that the whole of a phrase names."""
    if _WITH_OFFSET.fullmatch(text):
        with suppress(ValueError, OverflowError):
            text = f"{wall_time(datetime.fromisoformat(text), now.tzinfo):%Y-%m-%d %H:%M}"
    phrase = _plain(text)
    said = _read(phrase, now.date(), alone=True) or _read(f"in {phrase}", now.date(), alone=True)
    if said is None:
        raise UsageError(f"“{one_line(text, 60)}” is not a time. {EXAMPLES}")
    return _checked_moment(said, now, opens, begins_series)


def move_time_into_flag(text: str, value: str) -> tuple[str, str]:
    """Text and a flag's value, with the time that a shell split off `--at Friday 3pm` put back."""
    day = r"(?:\d\d? )?" if value.lower() == "monthly" else ""
    stray = re.search(rf"(?i) ({day}(?:at )?\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m))$", text)
    is_whole = split_clock(_plain(value))[1] or re.search(r"(?i)hour|min|before", value)
    if stray and value and not is_whole:
        return text[: stray.start()], f"{value} {stray[1]}"
    return text, value


def span_from(phrase: str) -> timedelta | None:
    """As in "two hours" or "1h30"."""
    if not (found := _SPAN.fullmatch(phrase)):
        return None
    hours, minutes = (_AMOUNTS.get(n) or float(n or 0) for n in found.group("hours", "minutes"))
    hours += 0.5 * bool(found["half"] or found["more"])
    return timedelta(hours=hours, minutes=minutes) or None


def _time_phrases(words: list[str], today: date) -> list[_Phrase]:
    """The phrase that says when, and any that completes it, as in "Tomorrow call Owen at 3"."""

    def rank(phrase: _Phrase) -> tuple[bool, bool, bool]:
        return phrase.said.is_timed, phrase.places.start == 0, phrase.places.stop == len(words)

    phrases = sorted(_phrases(words, today), key=rank, reverse=True)
    if phrases and not (phrases[0].said.day or phrases[0].said.span):
        return [phrases[0], *[p for p in phrases if p.said.day and not p.said.is_timed][:1]]
    return phrases[:1]


def _phrases(words: list[str], today: date) -> Iterator[_Phrase]:
    start = 0
    while start < len(words) <= _MOST_WORDS:
        stops = range(min(len(words), start + _LONGEST_PHRASE), start, -1)
        read = ((stop, _read(_plain(" ".join(words[start:stop])), today)) for stop in stops)
        stop, said = next((each for each in read if each[1]), (start + 1, None))
        if said and _says_when(words, range(start, stop), said):
            yield _Phrase(range(start, stop), said)
        start = stop


def _says_when(words: list[str], places: range, said: _Parts) -> bool:
    """Whether the words say when, unlike those in "the 3pm call" or "look at 3 options"."""
    if places.start and _ABOUT.fullmatch(words[places.start - 1].lower()):
        return False
    last = words[places.stop - 1]
    following = words[places.stop].lower() if places.stop < len(words) else ""
    if following in ("", "to", "that", "about", "-", "–", "—") or last.endswith((",", ":")):
        return not (said.clock and said.clock.is_vague and not said.day and len(places) == 1)
    is_led = re.match(r"(?i)(?:at|by|in|on|next|this|tomorrow|today|tonight)\b|@", words[places[0]])
    is_unsure = said.clock and not (said.clock.is_plain or said.day) and places.start
    return bool(is_led or (said.day and said.is_timed)) and not is_unsure


def _read(phrase: str, today: date, *, alone: bool = False) -> _Parts | None:
    """What a whole phrase says. `alone`, it was given as a time, so it can be nothing else."""
    if (led := _IN.fullmatch(phrase)) and (span := span_from(led[1] or led[2])):
        return _Parts(span=span)
    if (before := _BEFORE.fullmatch(phrase)) and (earlier := _how_long(before)):
        said = _read(before[4], today, alone=alone)
        return said and replace(said, earlier=earlier)
    zone = next((word for word in phrase.split()[1:] if word in _ZONES), "")
    rest, clock = split_clock(" ".join(word for word in phrase.split() if word != zone))
    day = _day(rest, today, is_expected=alone, has_clock=bool(clock)) if rest else None
    if rest and not day and not (clock and not clock.is_vague):
        # "Tomorrow 9"
        rest, clock = split_clock(phrase, bare=alone or bool(_SURELY_A_DAY.match(phrase)))
        day = _day(rest, today, is_expected=alone, has_clock=False) if rest and clock else None
    if (rest and not day) or not (day or clock) or (zone and not clock):
        return None
    return _Parts(day, clock, None, _ZONES.get(zone, ""), bool(re.search(rf"\b{WEEKDAY}$", rest)))


def _how_long(before: re.Match[str]) -> timedelta | None:
    if before["span"]:
        return span_from(before["span"])
    number = 1 if before["days"] == "the" else _AMOUNTS.get(before["days"]) or float(before["days"])
    return timedelta(days=number * (7 if before["unit"] == "week" else 1))


def _day(phrase: str, today: date, *, is_expected: bool, has_clock: bool) -> date | None:
    led = _DAY_LEAD_IN.match(phrase)
    phrase = phrase[led.end() :] if led else phrase
    if not (is_expected or _SURELY_A_DAY.fullmatch(phrase)):
        is_number = _ONLY_A_NUMBER.fullmatch(phrase)
        if not (led or has_clock) or (is_number and not (led and led[0] == "on ")):
            return None
    try:
        return None if split_clock(phrase)[1] else day_from(phrase, today)
    except UsageError:
        if UNCLEAR_DATE.fullmatch(phrase) or re.fullmatch(r"\d{4}-\d\d-\d\d", phrase):
            raise
        return None


def _joined(found: list[_Phrase]) -> _Parts:
    first, last = found[0].said, found[-1].said
    return replace(first, day=last.day, is_weekday=last.is_weekday)


def _moment(said: _Parts, now: datetime, opens: time) -> datetime:
    if said.span:
        return wall_time(now.astimezone(UTC) + said.span + timedelta(seconds=30), now.tzinfo)
    zone = ZoneInfo(said.zone) if said.zone else now.tzinfo
    readings = said.clock.readings if said.clock else (opens,)
    first = said.day or now.astimezone(zone).date()
    # "Tonight at midnight" is the end of the day.
    first += timedelta(days=readings == (time(),) and first == now.date())
    moments = [datetime.combine(first, each) - said.earlier for each in readings]
    if said.is_weekday or not said.day:
        moments.append(moments[0] + timedelta(days=7 if said.day else 1))
    walls = [wall_time(instant(each, zone), now.tzinfo) for each in moments]
    return next((each for each in walls if not _has_passed(each, now)), walls[-1])


def _has_passed(at: datetime, now: datetime) -> bool:
    return instant(at, now.tzinfo) + timedelta(minutes=1) <= now


def _checked_moment(said: _Parts, now: datetime, opens: time, begins_series: bool) -> datetime:
    """The moment. Raises for one that has passed, unless it begins a series."""
    if begins_series:
        return _moment(said, now if said.span else now.replace(hour=0, minute=0), opens)
    at = _moment(said, now, opens)
    if _has_passed(at, now):
        raise UsageError(
            f"That is {say_time(at, now.date())}, which has passed. Give a later time."
        )
    return at


def _words_outside(words: list[str], found: list[_Phrase]) -> str:
    kept = (word for at, word in enumerate(words) if not any(at in each.places for each in found))
    return " ".join(kept).strip(_GAPS)


def _plain(text: str) -> str:
    text = re.sub(r"(?<=\d)t(?=\d\d:)", " ", text.lower())
    text = re.sub(r"^(\w+ (?:day|week|month)s?) from (?:today|now)\b", r"in \1", text)
    text = re.sub(r"\b(?:this|at the) weekend\b", "saturday", text)
    text = re.sub(r"^later (?=today)", "", text)
    return " ".join(text.replace(",", " ").split()).strip(".!?():; ")
