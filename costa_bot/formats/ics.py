"""A calendar file as words to read and search. Days and clashes come from `calendars/`."""

import re

from costa_bot.errors import CostaError
from costa_bot.root.text import decode, lines_of

EVENT_START = "Event"
"""The line that opens each event."""

_LABELS = {
    "SUMMARY": "Title",
    "DTSTART": "Starts",
    "DTEND": "Ends",
    "DURATION": "Lasts",
    "RRULE": "Repeats",
    "RDATE": "Also on",
    "EXDATE": "Not on",
    "RECURRENCE-ID": "In place of",
    "STATUS": "Status",
    "LOCATION": "Where",
    "ORGANIZER": "Organiser",
    "ATTENDEE": "Invited",
    "DESCRIPTION": "Details",
}
_PROPERTY = re.compile(r'([\w-]++)((?:"[^"]*+"|[^:"])*+):(.*)')
_PARAMETER = re.compile(r';(?:TZID|CN|PARTSTAT)=(?:"([^"]*)"|([^;]*))', re.IGNORECASE)
_MOMENT = re.compile(r"(?<!\d)(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z?))?(?!\d)")


def text_of(data: bytes, name: str) -> str:
    """Each property in words, on its own line of the file, which icalendar cannot tell."""
    lines = _unfolded(lines_of(decode(data, name)))
    if not any(line.upper().startswith("BEGIN:VCALENDAR") for line in lines):
        raise CostaError(f"{name} is not a calendar. Export it again as .ics.")
    shown = [""] * len(lines)
    inside: list[str] = []
    for number, line in enumerate(lines):
        if not (found := _PROPERTY.match(line)):
            continue
        key, parameters, value = found[1].upper(), found[2], found[3].strip()
        if key == "BEGIN":
            inside.append(value.upper())
            shown[number] = EVENT_START if inside[-1] == "VEVENT" else ""
        elif key == "END":
            del inside[-1:]
        elif inside[-1:] == ["VEVENT"] and key in _LABELS and value:
            shown[number] = _said(key, parameters, value)
    return "\n".join(shown).rstrip() + "\n"


def _unfolded(lines: list[str]) -> list[str]:
    """A folded property joins its first line, and leaves the others empty."""
    pieces: list[list[str]] = [[] for _ in lines]
    start = 0
    for number, line in enumerate(lines):
        folded = line.startswith((" ", "\t"))
        start = start if folded else number
        pieces[start].append(line[folded:].rstrip("\r\n"))
    return ["".join(each) for each in pieces]


def _said(key: str, parameters: str, value: str) -> str:
    if key not in ("SUMMARY", "LOCATION", "DESCRIPTION", "ORGANIZER", "ATTENDEE"):
        value = _MOMENT.sub(_moment, value)
    value = re.sub(r"\\([nN,;\\])", lambda m: " " if m[1] in "nN" else m[1], value)
    about = ", ".join(quoted or bare for quoted, bare in _PARAMETER.findall(parameters))
    value = " ".join(re.sub(r"(?i)^mailto:", "", value).split())
    return f"{_LABELS[key]}: {value}{f' ({about})' if about else ''}"


def _moment(found: re.Match[str]) -> str:
    year, month, day, hour, minute, utc = found.groups()
    return f"{year}-{month}-{day}{f' {hour}:{minute}' if hour else ''}{' UTC' if utc else ''}"
