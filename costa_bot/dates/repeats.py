"""`Repeat`: the days on which something comes round, from words such as "every other Monday"."""

import re
from calendar import day_name, month_name, monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal, cast

from costa_bot.dates.clock import NUMBERS, instant, split_clock
from costa_bot.dates.spelling import DAY_OF_MONTH, MONTH, MONTHS, WEEKDAY
from costa_bot.errors import UsageError
from costa_bot.root.config_values import DAYS
from costa_bot.root.text import one_line

Unit = Literal["day", "week", "month", "year"]

LAST = -1
WEEKDAYS = (0, 1, 2, 3, 4)

_LONGEST_PHRASE = 14
_NEVER = datetime.combine(date.max, time())
_DAYS_IN: dict[Unit, int] = {"day": 1, "week": 7, "month": 31, "year": 366}
_SYNONYMS = {
    "daily|everyday": "day",
    "weekly": "week",
    "fortnight(?:ly)?|bi-?weekly": "2 weeks",
    "monthly": "month",
    "quarter(?:ly)?": "3 months",
    "yearly|annually": "year",
    "(?:week|work|working |business )days?": "mon-fri",
    "weekends?": "sat-sun",
}
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": LAST}
_DAY_RANGE = rf"{WEEKDAY}s?(?:(?: ?[-–] ?| to | through ){WEEKDAY}s?)?"
_ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{'|'.join(_PLACES)})"
_PLACE = re.compile(rf"({_ORDINAL}|\d\d?)([ -](?:to[ -])?last)?")
_RULE = re.compile(
    rf"(?:(?P<interval>other|[1-9]\d?|{'|'.join(NUMBERS)}) )?"
    r"(?:(?P<unit>day|week|month|year)s?\b ?)?(?:on )?(?:the )?"
    rf"(?:(?P<days>{_DAY_RANGE}(?:(?: and | ?[&/] ?| ){_DAY_RANGE})*)"
    rf"|(?:day )?(?P<places>{_PLACE.pattern}"
    rf"(?:(?: (?:and|&) (?:the )?| (?=\d\d?[a-z])){_PLACE.pattern}){{0,9}})"
    rf"(?: day| (?P<weekday>{WEEKDAY}|mon-fri))?)?"
)
# "April and December on the 1st", "year on March 3rd", "3rd of March"
_IN_MONTHS = re.compile(
    rf"(?:year (?:on |in )?)?(?:(?:the )?(?P<day>{DAY_OF_MONTH}) (?:of )?)?"
    rf"(?P<months>{MONTH}(?:(?: and)? {MONTH})*)(?P<rest>(?(day)|(?: .+)?))"
)
_OF_THE_MONTH = re.compile(r"(.+) of (?:the|every|each) month")
_TOO_OFTEN = re.compile(r"hourly|(?:\S+ ){0,2}(?:hours?|minutes?|mins?|seconds)")
_ADVERB = r"\b(?:daily|everyday|weekly|fortnightly|bi-?weekly|monthly|quarterly|yearly|annually)\b"
_PLURAL = r"\b(?:mon|tues|wednes|thurs|fri|satur|sun|week)days\b"
_ARTICLES = ("the", "a", "an", "my", "our")


@dataclass(frozen=True)
class Repeat:
    """What it leaves open, such as the day of "every week", is as in its first occurrence."""

    unit: Unit
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    """In a month: which of its days, or of its `weekdays`. `LAST` and below count from the end."""
    months: tuple[int, ...] = ()
    """The only ones in which a monthly rule holds."""

    def __str__(self) -> str:
        """As the Obsidian Tasks plug-in writes it."""
        every = f"every {self.interval} {self.unit}s" if self.interval > 1 else f"every {self.unit}"
        if self.months:
            every = f"every {' and '.join(month_name[each] for each in self.months)}"
        names = ", ".join(day_name[each] for each in self.weekdays)
        if self.places:
            names = "weekday" if self.weekdays == WEEKDAYS else names
            return f"{every} on the {' and '.join(map(_ordinal, self.places))} {names}".strip()
        if self.weekdays == WEEKDAYS and self.interval == 1:
            return "every weekday"
        return f"{every} on {names}" if names else every

    def pinned_to(self, day: date) -> "Repeat":
        """The same, with a week's or a month's day made explicit."""
        if self.weekdays or self.places or self.unit in ("day", "year"):
            return self
        if self.unit == "week":
            return replace(self, weekdays=(day.weekday(),))
        return replace(self, places=(day.day,))

    def first_from(self, start: datetime, now: datetime) -> datetime:
        """Where a new series begins: at `start`'s time, on the first day that fits from then."""
        unspaced = replace(self, interval=1) if self.weekdays or self.places else self
        is_to_come = instant(start, now.tzinfo) > now
        if is_to_come and unspaced._falls_on(start.date(), start.date()):
            return start
        return unspaced.next_after(
            start, max(now, instant(start, now.tzinfo).astimezone(now.tzinfo))
        )

    def next_after(self, first: datetime, now: datetime) -> datetime:
        """The next occurrence of the series that began at `first`, on the owner's clock."""
        each = self._occurrences(first, max(first.date(), now.date()), 1)
        return next((at for at in each if instant(at, now.tzinfo) > now), _NEVER)

    def latest_by(self, first: datetime, now: datetime) -> datetime | None:
        each = self._occurrences(first, now.date(), -1)
        return next((at for at in each if instant(at, now.tzinfo) <= now), None)

    def _occurrences(self, first: datetime, start: date, step: int) -> Iterator[datetime]:
        period = self.interval * _DAYS_IN["year" if self.months else self.unit]
        with suppress(OverflowError):
            for number in range(2 * period + 1):
                day = start + timedelta(days=number * step)
                if day == first.date() or (
                    day > first.date() and self._falls_on(day, first.date())
                ):
                    yield datetime.combine(day, first.time())

    def _falls_on(self, day: date, first: date) -> bool:
        days = (day - first).days
        if self.unit == "day":
            return days % self.interval == 0
        if self.unit == "week":
            is_the_week = (days + first.weekday()) // 7 % self.interval == 0
            return is_the_week and day.weekday() in (self.weekdays or (first.weekday(),))
        months = (day.year - first.year) * 12 + day.month - first.month
        if months % (self.interval * (12 if self.unit == "year" else 1)):
            return False
        if self.months and day.month not in self.months:
            return False
        opening, last = monthrange(day.year, day.month)
        weekdays = self.weekdays or range(7)
        among = [each + 1 for each in range(last) if (opening + each) % 7 in weekdays]
        # A short month has its last day in place of the 31st.
        return any(
            day.day == among[place if place < 0 else min(place, len(among)) - 1]
            for place in self.places or (first.day,)
        )


def repeat_from(text: str) -> tuple[Repeat, time | None]:
    """The rule that the whole of a phrase gives, and its time of day if it has one."""
    if found := _read(text):
        return found
    raise UsageError(
        f"“{one_line(text, 60)}” is no rule for repeating. Write one such as "
        "`daily 09:00`, `weekdays 09:00`, `mon,fri 15:00` or `monthly 1 09:00`."
    )


def split_repeat(text: str) -> tuple[str, Repeat | None, time | None]:
    """A sentence less its "every Monday at 9", with that rule and time."""
    words = text.split()
    for start in range(len(words)):
        for stop in range(min(len(words), start + _LONGEST_PHRASE), start, -1):
            phrase = " ".join(words[start:stop])
            if _says_it_repeats(words, start, stop) and (found := _read(phrase, in_sentence=True)):
                return " ".join(words[:start] + words[stop:]), *found
    return text, None, None


def _says_it_repeats(words: list[str], start: int, stop: int) -> bool:
    """Whether the words give a rule, unlike those in "send the weekly" or "monthly report"."""
    phrase = " ".join(words[start:stop]).lower()
    if re.search(r"\b(?:every|each) ", phrase):
        return True
    is_closed = stop == len(words) or words[stop].lower() in ("to", "that", "about", "starting")
    is_a_noun = start > 0 and words[start - 1].lower() in _ARTICLES
    is_set_off = is_closed or re.search(r"\d|[,:]$", phrase)
    return bool(is_set_off and not is_a_noun and re.search(f"{_ADVERB}|{_PLURAL}", phrase))


def _read(text: str, *, in_sentence: bool = False) -> tuple[Repeat, time | None] | None:
    phrase = " ".join(text.lower().replace(",", " ").split()).strip(".!:; \"'")
    # A line that the Tasks plug-in repeats "when done" still rings on its days.
    rest, clock = split_clock(
        re.sub(r"(?:(?<=ning)|(?<=noon)|(?<=night))s\b| when done$", "", phrase)
    )
    if clock and rest in ("every", "each"):  # "Every morning"
        rest = "day"
    repeat = _rule(rest)
    if not (repeat or in_sentence) and (not clock or clock.is_vague):  # "Fri 9"
        rest, clock = split_clock(phrase, bare=True)
        repeat = _rule(rest)
    return (repeat, clock.readings[0] if clock else None) if repeat else None


def _rule(phrase: str) -> Repeat | None:
    is_led = phrase.startswith(("every ", "each "))
    phrase = re.sub(r"^(?:every|each|on) ", "", phrase)
    if _TOO_OFTEN.fullmatch(phrase) and (is_led or phrase in ("hour", "hourly")):
        raise UsageError("Nothing repeats more than once a day. Use `every day`, or less often.")
    if monthly := _OF_THE_MONTH.fullmatch(phrase):
        phrase = f"month {monthly[1]}"
    for synonym, plain in _SYNONYMS.items():
        phrase = re.sub(rf"\b(?:{synonym})\b", plain, phrase)
    months: tuple[int, ...] = ()
    if named := _IN_MONTHS.fullmatch(phrase):
        names = re.findall(MONTH, named["months"])
        months = tuple(sorted({MONTHS.index(name[:3]) + 1 for name in names}))
        phrase = f"month {named['day'] or named['rest'].strip()}".strip()
    found = _RULE.fullmatch(phrase)
    if not (found and (found["unit"] or found["days"])):
        return None
    unit, said = cast(Unit, found["unit"] or "week"), found["interval"] or "1"
    interval = 2 if said == "other" else NUMBERS.get(said) or int(said)
    places = tuple(_place(*each) for each in _PLACE.findall(found["places"] or ""))
    weekdays = _weekdays(found["days"] or found["weekday"] or "")
    if (found["days"] and unit != "week") or (places and unit != "month"):
        return None
    # Not every month has a fifth Friday, or a day that is 30th from its end.
    least, most = (-4, 4) if weekdays else (-28, 31)
    if not all(place and least <= place <= most for place in places):
        return None
    return Repeat(unit, interval, weekdays, places, months)


def _place(ordinal: str, from_the_end: str) -> int:
    place = _PLACES.get(ordinal) or int(ordinal.rstrip("stndrh"))
    return -abs(place) if from_the_end else place


def _weekdays(phrase: str) -> tuple[int, ...]:
    days: set[int] = set()
    for span in re.findall(_DAY_RANGE, phrase):
        ends = [DAYS.index(name[:3]) for name in re.findall(WEEKDAY, span)]
        days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return tuple(sorted(days))


def _ordinal(place: int) -> str:
    if place < LAST:
        return f"{_ordinal(-place)} last"
    ending = "th" if 11 <= place <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return "last" if place in (LAST, 31) else f"{place}{ending}"
