"""A day and a time as they are written in a file, where "tomorrow" would soon be wrong."""

import re
from datetime import date, time

from costa_bot.dates.clock import split_clock
from costa_bot.dates.spelling import WEEKDAY, date_in, without_dates
from costa_bot.errors import UsageError

_WORD = re.compile(r"[^\s\u231a-\U0010ffff]+")
"""Up to a space or an emoji."""
_FIRST_WORDS = re.compile(rf"(?:[ \xa0]{{0,2}}+{_WORD.pattern}+){{0,7}}")
_BESIDE_A_DATE = re.compile(rf"(?i)(?:\b(?:on|{WEEKDAY})\b|[ ,.-])*")
_EXACT = re.compile(r"(?i)(?:\d{4}-\d\d-\d\d[ t])?([01]?\d|2[0-3]):([0-5]\d)")
_MORE_WORDS = re.compile(r"\s*+(?!due\b)\w")
_ENDS_A_TIME = re.compile(r"(?i)\S*\d\S*|(?:[ap]\.?m|noon|midnight|o['’]?clock)\W*")
_GOES_ON = re.compile(r"(?i):\d| ?[ap]\.?m\b")


def day_and_time(written: str, *, bare: bool = True) -> tuple[date | None, time | None]:
    """From "Mon 4 Jan 2027, 3pm". Neither, unless all of the words are a date, a time or both.

    With `bare`, a number alone after a date is its hour.
    """
    phrase = " ".join(re.sub(r"(?<=\d)t(?=\d)|[,\[\]]", " ", written.lower()).split()).rstrip(".")
    day, undated = date_in(phrase), without_dates(phrase)
    if not day and undated != phrase:  # There is no such day.
        return None, None
    if exact := _EXACT.fullmatch(phrase):
        return day, time(int(exact[1]), int(exact[2]))
    try:
        rest, clock = split_clock(undated, bare=bare and bool(day))
    except UsageError:
        return None, None
    if not _BESIDE_A_DATE.fullmatch(rest):
        return None, None
    return day, clock.readings[0] if clock else None


def leading_moment(text: str, start: int) -> int:
    """Where the day or time that begins at `start` ends, which is `start` if there is none."""
    exact = _EXACT.match(text, start)
    if exact and date_in(exact[0]) and not _GOES_ON.match(text, exact.end()):
        return exact.end()
    first = _FIRST_WORDS.match(text, start)
    for word in reversed(list(_WORD.finditer(text, start, first.end() if first else start))):
        # An edit replaces these words, so "3 offers" and "morning run" must not be among them.
        is_last = not _MORE_WORDS.match(text, word.end())
        fits = not _BESIDE_A_DATE.fullmatch(word[0]) if is_last else _ENDS_A_TIME.fullmatch(word[0])
        if fits and any(day_and_time(text[start : word.end()], bare=is_last)):
            return word.start() + len(re.sub(r"(?i)(?<!\.m)[,.]$", "", word[0]))
    return start
