"""The sample's meetings as an iCalendar file."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta

import icalendar
from pydantic import BaseModel

from costa_bot.sample.days import WEEK, day, usual_day

OWNER = "robin"


class Meeting(BaseModel, frozen=True, extra="forbid"):
    title: str
    day: int
    at: time | None = None
    """All day when absent."""
    minutes: int = 30
    every_weeks: int = 0
    who: tuple[str, ...] = ()
    about: str = ""
    declined: bool = False


def calendar_file(meetings: list[Meeting], names: Mapping[str, str], now: datetime) -> str:
    calendar = icalendar.Calendar(version="2.0", prodid="-//COSTA//Fictional sample//EN")
    for number, meeting in enumerate(meetings, 1):
        event = icalendar.Event(uid=f"sample-{number}@example.com")
        event.add("dtstamp", now.astimezone(UTC))
        event.add("summary", meeting.title)
        if meeting.about:
            event.add("description", meeting.about)
        _schedule(event, meeting, now.date())
        for person in (OWNER, *meeting.who) if meeting.who else ():
            answer = "DECLINED" if meeting.declined and person == OWNER else "ACCEPTED"
            address = f"mailto:{person}@example.com"
            event.add("attendee", address, {"CN": names[person], "PARTSTAT": answer})
        calendar.add_component(event)
    return str(calendar.to_ical(), "utf-8")


def _schedule(event: icalendar.Event, meeting: Meeting, today: date) -> None:
    def start_on(when: date) -> date:
        # With no zone, a time is right wherever the root is read, and across clock changes.
        return datetime.combine(when, meeting.at) if meeting.at else when

    start = next_one = start_on(day(today, meeting.day))
    if meeting.every_weeks:
        start = start_on(usual_day(today, meeting.day - WEEK * meeting.every_weeks))
        event.add("rrule", {"freq": "weekly", "interval": meeting.every_weeks})
        if (usual := start_on(usual_day(today, meeting.day))) != next_one:
            event.add("exdate", usual)
            event.add("rdate", next_one)
    length = timedelta(minutes=meeting.minutes) if meeting.at else timedelta(days=1)
    event.add("dtstart", start)
    event.add("dtend", start + length)
