"""`When`: the time that the owner asks for, by the clock, by a rule or by their calendar."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from costa_bot.calendars import Event
from costa_bot.dates.clock import say_time, wall_time
from costa_bot.dates.repeats import Repeat, repeat_from, split_repeat
from costa_bot.dates.spelling import WEEKDAY
from costa_bot.dates.times import moment_from, span_from, split_moment
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError
from costa_bot.notes.people import load_people
from costa_bot.root.markdown import literal
from costa_bot.root.text import folded_words, one_line

LEAD_MINUTES = 10
DAYS_AHEAD = 62

_MEETING = re.compile(
    r"(?:(?P<lead>(?:half an|\S+) ?(?:minutes?|mins?|hours?)) |just |right )?before "
    r"(?:(?:my|our|the) (?:next )?(?P<kind>meeting|call|catch-?up|1[:-]1|1-on-1|one-on-one) with"
    r"|I (?:next )?(?:see|meet(?: with)?)) "
    r"(?P<who>[^,:]+?)(?=[,:]| (?:to|that|about) |[.!]?$)",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?i)\b(?:until|till|for (?:the next )?\w+ (?:day|week|month)s?)\b")
_ANOTHER_TIME = re.compile(
    rf"(?i)\b(?:and|or) (?:at |on )?(?:\d\d?(?::\d\d)? ?[ap]m\b|\d\d?:\d\d|(?:\d\d?|{WEEKDAY})$)"
)
_NO_END = "It has no last day, and goes on until you press Stop repeating."


@dataclass(frozen=True)
class When:
    at: datetime
    repeat: Repeat | None = None
    remark: str = ""
    """For the reply, such as what the time was worked out from."""


def split_when(snapshot: Snapshot, text: str, at: str, every: str) -> tuple[str, When | None]:
    """The words less those that say when. With `at`, they are all taken as they are."""
    now, opens = snapshot.asked_at, snapshot.root.config.hours[0]
    if meeting := _MEETING.search(at or text):
        if every:
            raise CostaError("A reminder before a meeting cannot repeat. Give it a time of day.")
        who, rest = meeting["who"], ""
        if not (at or meeting.start()):
            who, rest = _split_name(snapshot, who)
        words = text if at else f"{text[: meeting.start()]} {rest}{text[meeting.end() :]}"
        return words, _before_meeting(snapshot, meeting, who)
    repeat, rules_time = repeat_from(every) if every else (None, None)
    if at and not every:
        at, repeat, rules_time = split_repeat(at)
    elif not every:
        text, repeat, rules_time = split_repeat(text)
    if repeat is None:
        text, moment = (text, moment_from(at, now, opens)) if at else split_moment(text, now, opens)
        remark = "" if at else _second_time_remark(text)
        return text, When(moment, remark=remark) if moment else None

    start, usual = None, rules_time or opens
    if at:
        start = moment_from(_starting_as_on(at), now, usual, begins_series=True)
    elif not rules_time or _starting_as_on(text) != text:
        words, start = split_moment(_starting_as_on(text), now, usual, begins_series=True)
        text = words if start else text
    first = repeat.first_from(start or datetime.combine(now.date(), usual), now)
    # Each new line of a series counts from the last, so a 31st would stay a 28th after February.
    repeat = repeat.pinned_to(first.date()) if first.day > 28 and repeat.unit == "month" else repeat
    if _ENDING.search(text):
        return text, When(first, repeat, _NO_END)
    return text, When(first, repeat, "" if at else _second_time_remark(text))


def _second_time_remark(text: str) -> str:
    """Warns of a second time in the words, since "at 9am and 5pm" sets only the first."""
    found = _ANOTHER_TIME.search(text)
    return f"“{literal(found[0])}” is not set. Give it a reminder of its own." if found else ""


def _split_name(snapshot: Snapshot, said: str) -> tuple[str, str]:
    """The name and the words after it, where nothing parts them: "Priya ask about on-call"."""
    people, words = load_people(snapshot.view), said.split()
    sizes = (size for size in (3, 2, 1) if people.matching(" ".join(words[:size])))
    size = next(sizes, len(words))
    # "With Priya Shah" may be a customer, and "with Priya and Owen" is another meeting.
    if not all(word.islower() and word != "and" for word in words[size : size + 1]):
        return said, ""
    return " ".join(words[:size]), " ".join(words[size:])


def _starting_as_on(text: str) -> str:
    """Turns "starting Monday" into "on Monday", which is read as a day."""
    return re.sub(r"(?i)\bstarting(?: from| on)?\b", "on", text)


def _before_meeting(snapshot: Snapshot, said: re.Match[str], who: str) -> When:
    now, schedule = snapshot.now, snapshot.root.config.schedule
    usual = timedelta(minutes=(schedule and schedule.prep_minutes) or LEAD_MINUTES)
    lead = span_from((said["lead"] or "").lower()) or usual
    is_one_on_one = re.match(r"1|one", (said["kind"] or "").lower())
    event = _next_with(snapshot, who, only_one_on_ones=bool(is_one_on_one))
    at = max(event.start.astimezone(UTC) - lead, now.astimezone(UTC))
    title = literal(one_line(event.title, 80))
    remark = f"That is before “{title}”, which is {say_time(event.start, snapshot.today)}."
    return When(wall_time(at, now.tzinfo), remark=remark)


def _next_with(snapshot: Snapshot, who: str, *, only_one_on_ones: bool) -> Event:
    people, agenda = load_people(snapshot.view), snapshot.agenda(snapshot.today, DAYS_AHEAD)
    person = people.find(who) if people.matching(who) else None
    words = set(folded_words(who)) - {"the"}

    def is_with_them(event: Event) -> bool:
        if person is None:  # Such as a customer, who has no page.
            names = (event.title, *(f"{each.name} {each.email}" for each in event.attendees))
            return bool(words) and any(words <= set(folded_words(name)) for name in names)
        if only_one_on_ones or people.met_in(event) == person:
            return people.met_in(event) == person
        named = people.attending(event) if event.attendees else people.named_in(event.title)
        return person in named

    coming = (each for each in agenda.events if each.takes_time and each.start > snapshot.now)
    if event := next(filter(is_with_them, coming), None):
        return event
    name = person.name if person else one_line(who, 60)
    none = f"I see no meeting with {name} in the next two months, so no reminder is set."
    raise CostaError(" ".join((none, *agenda.problems, "Give a time instead.")))
