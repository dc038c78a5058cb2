"""Small calendars. Times are London's, as in the tests' root."""

import itertools

_uids = itertools.count(1)


def event(title, start, end, *lines):
    """Times are written as 20270112T0900."""
    times = (f"DTSTART;TZID=Europe/London:{start}00", f"DTEND;TZID=Europe/London:{end}00")
    return ["BEGIN:VEVENT", f"UID:{next(_uids)}", f"SUMMARY:{title}", *times, *lines, "END:VEVENT"]


def ics(*events):
    lines = itertools.chain(["BEGIN:VCALENDAR", "VERSION:2.0"], *events, ["END:VCALENDAR", ""])
    return "\r\n".join(lines)
