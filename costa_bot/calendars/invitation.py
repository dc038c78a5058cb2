"""Reading one occurrence: when it is, who is in it, and whether the owner is going."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

from costa_bot.calendars import wording
from costa_bot.calendars.events import Attendee, Event, Owner, Standing, in_zone, others_among
from costa_bot.calendars.properties import day_of, text_of, values_of
from costa_bot.root.text import one_line

_SHOWN_AS = "X-MICROSOFT-CDO-BUSYSTATUS"


def title_of(component: Any) -> str:
    return wording.title(text_of(component, "SUMMARY"))[0]


def standing_of(component: Any, owner: Owner) -> Standing:
    if _upper(component, "STATUS") == "CANCELLED":
        return "cancelled"
    _, marked = wording.title(text_of(component, "SUMMARY"))
    return "declined" if marked == "on" and _answers(component, owner) == {"DECLINED"} else marked


def event_of(component: Any, uid: str, occurrence: str, owner: Owner) -> Event:
    start, end = component["DTSTART"].dt, component["DTEND"].dt
    marked = _upper(component, "X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE"
    all_day = not isinstance(start, datetime) or (marked and start.time() == time())
    if all_day:
        start, end = day_of(start), max(day_of(end), day_of(start) + timedelta(days=1))
    shown_as = _upper(component, _SHOWN_AS)
    return Event(
        in_zone(start, owner.zone),
        in_zone(end, owner.zone),
        title_of(component),
        all_day,
        uid,
        occurrence,
        attendees=others_among(_invited(component), owner),
        description=wording.description(text_of(component, "DESCRIPTION")),
        location=wording.location(text_of(component, "LOCATION")),
        busy=_upper(component, "TRANSP") != "TRANSPARENT" and shown_as != "FREE",
        tentative="TENTATIVE" in {_upper(component, "STATUS"), shown_as}
        or "TENTATIVE" in _answers(component, owner),
    )


def _upper(component: Any, key: str) -> str:
    return text_of(component, key).upper()


def _answers(component: Any, owner: Owner) -> set[str]:
    return {
        str(line.params.get("PARTSTAT", "")).upper()
        for line in values_of(component.get("ATTENDEE"))
        if _email(line) in owner.emails
    }


def _invited(component: Any) -> Iterator[Attendee]:
    for line in (*values_of(component.get("ORGANIZER")), *values_of(component.get("ATTENDEE"))):
        if str(line.params.get("CUTYPE", "")).upper() not in ("ROOM", "RESOURCE"):
            # An unquoted "Shah, Priya" arrives as a list.
            yield Attendee(", ".join(values_of(line.params.get("CN"))), _email(line))


def _email(line: Any) -> str:
    """An attendee's e-mail. Apple puts it in a parameter, beside an account number."""
    for address in (str(line), str(line.params.get("EMAIL", ""))):
        if "@" in address:
            return one_line(address.lower().removeprefix("mailto:"))
    return ""
