"""What an artefact needs of the calendar besides its own meeting or day."""

from collections import Counter
from datetime import date, timedelta
from pathlib import PurePosixPath

from costa_bot.assembly.parts import Part, words_in
from costa_bot.calendars import Event
from costa_bot.calendars.day_shape import USABLE_GAP, say_when
from costa_bot.cards.events import say_event
from costa_bot.dates.spelling import say_day
from costa_bot.engine.snapshot import Snapshot
from costa_bot.notes.attendance import ONE_ON_ONE, SKIP_LEVEL
from costa_bot.notes.meetings import title_words
from costa_bot.notes.people import People
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, folded_words

DAYS_AHEAD = 14
MOST_NAMED = 5


def around(snapshot: Snapshot, people: People, event: Event | None) -> dict[str, list[str]]:
    """Groups for what overlaps a meeting, and for what leaves no usable time before or after."""
    if event is None or event.fills_days:
        return {}
    overlapping, before, after = [], [], []
    for other in snapshot.agenda(event.start.date()).events:
        if other == event or not other.takes_time:
            continue
        # Even the title of somebody else's 1-on-1 may tell what it is about.
        said = _untitled(people, other) if _is_one_on_one(people, other) else say_event(other)
        if other.start < event.end and event.start < other.end:
            overlapping.append(said)
        elif timedelta() <= event.start - other.end < USABLE_GAP:
            before.append(said)
        elif timedelta() <= other.start - event.end < USABLE_GAP:
            after.append(said)
    return {"Clashes with": overlapping, "Just before": before, "Just after": after}


def named_ahead(
    snapshot: Snapshot, people: People, notes: Part, today: date, *, with_today: bool
) -> dict[str, list[str]]:
    """A group that dates the coming events which the notes name, as in "before the board meets"."""
    events = [
        event
        for event in snapshot.agenda(today, DAYS_AHEAD + 1).events
        if event.end > snapshot.now and event.kind == "event" and not event.is_a_break
    ]
    titles = (PurePosixPath(path).stem for path in notes.sources)
    lines = [set(folded_words(line)) for line in (*titles, *words_in(notes).splitlines())]
    soonest = {event.title: event for event in reversed(events)}
    named = [
        event
        for event in soonest.values()
        if (with_today or event.start.date() > today)
        and (wanted := title_words(event.title))
        and any(wanted <= line for line in lines)
        and not _is_one_on_one(people, event)
    ]
    # A deadline hangs on the board meeting, and seldom on the stand-up.
    times = Counter(event.title for event in events)
    rarest = sorted(named, key=lambda event: (times[event.title], event))[:MOST_NAMED]
    return {"Coming up, and named in the notes": [_dated(event, today) for event in sorted(rarest)]}


def _untitled(people: People, event: Event) -> str:
    person = people.met_in(event)
    return f"{say_when(event)} a 1-on-1" + (f" with {literal(person.name)}" if person else "")


def _dated(event: Event, today: date) -> str:
    day = max(event.start.date(), today)
    when = f"in {count((day - today).days, 'day')}" if day > today else "today"
    return f"{say_day(day, today)} ({when}), {say_event(event)}"


def _is_one_on_one(people: People, event: Event) -> bool:
    return bool(
        people.met_in(event) or ONE_ON_ONE.search(event.title) or SKIP_LEVEL.search(event.title)
    )
