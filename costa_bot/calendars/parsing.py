"""From bytes to icalendar's components, or a message that says what the bytes are instead."""

import re
import threading
import warnings

import icalendar

from costa_bot.errors import CostaError
from costa_bot.root.folder import MAX_FILE_BYTES
from costa_bot.root.text import decode

_FOLD = re.compile(rb"\r?\n[ \t]")
_BEGIN = re.compile(r"^(?=BEGIN:VCALENDAR$)", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"^END:VCALENDAR$", re.IGNORECASE | re.MULTILINE)
# Reminders are of no use here, and one that is malformed would spoil its whole calendar.
_ALARM = re.compile(r"(?im)^BEGIN:VALARM\n(?:(?!BEGIN:|END:).*+\n)*+END:VALARM\n")
_WEB_PAGE = re.compile(rb"<(!doctype html|html|head|body|form|script)\b", re.IGNORECASE)
_YEARLY = re.compile(r"FREQ=YEARLY", re.IGNORECASE)

# icalendar keeps the zones that calendars define in one table for the whole process, by name.
_zone_table = threading.Lock()


def parse(data: bytes, name: str) -> list[icalendar.Component]:
    """The calendars in a file, which may hold several, one after another."""
    if len(data) > MAX_FILE_BYTES:
        raise CostaError(f"{name} is over {MAX_FILE_BYTES >> 20} MB. Export fewer years.")
    if b"BEGIN:VCALENDAR" not in data.upper() and _WEB_PAGE.search(data[:4096]):
        raise CostaError(
            f"{name} is a sign-in page or another web page, not a calendar. "
            "Export it again, or set COSTA_CALENDAR_URLS to its secret address."
        )
    # Exporters fold lines by bytes, even in the middle of a letter.
    unfolded = decode(_FOLD.sub(b"", data), name)
    text = "\n".join(line.strip() for line in re.split(r"[\r\n]+", unfolded))
    if not (calendars := _BEGIN.split(_ALARM.sub("", text))[1:]):
        raise CostaError(f"{name} is not a calendar. Export it again as an .ics file.")
    return [_calendar(each, name) for each in calendars]


def _calendar(text: str, name: str) -> icalendar.Component:
    if not (end := _END.search(text)):
        raise CostaError(f"{name} is cut short. Export it again.")
    _check_zone_rules(text, name)
    try:
        with _zone_table, warnings.catch_warnings():
            warnings.simplefilter("ignore", icalendar.error.GloballyUniqueTZIDGuessed)
            icalendar.timezone.tzp.use_default()
            return icalendar.Calendar.from_ical(text[: end.end()].encode())
    except Exception:  # On damaged input the library raises errors of many kinds.
        raise CostaError(f"{name} is not a readable calendar. Export it again.") from None


def _check_zone_rules(text: str, name: str) -> None:
    """Refuses a zone whose rule is not yearly: each look-up runs through it, often from 1601."""
    in_zone = False
    for line in text.upper().split("\n"):
        if line.endswith(":VTIMEZONE"):
            in_zone = line.startswith("BEGIN")
        elif in_zone and line.startswith("RRULE") and not _YEARLY.search(line):
            raise CostaError(f"{name} has a time zone whose rule is not yearly. Export it again.")
