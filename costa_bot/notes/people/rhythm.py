"""When the owner last met each person, and how often they usually do."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from statistics import median_low

from costa_bot.calendars import Event
from costa_bot.notes.people.meetings import day_met
from costa_bot.notes.people.roster import People, Person
from costa_bot.notes.reading import reading_of
from costa_bot.root.view import View

GAPS_COUNTED = 6
SHORTEST_RHYTHM = 7
SAME_MEETING_DAYS = 2
"""A note may be dated a little after the meeting that it tells of."""


@dataclass(frozen=True)
class Rhythm:
    last_note: date | None
    last_on_calendar: date | None
    every: int | None
    """The usual number of days between two 1-on-1s."""

    @property
    def last_met(self) -> date | None:
        return max(filter(None, (self.last_note, self.last_on_calendar)), default=None)

    def is_overdue(self, today: date) -> bool:
        """Half as long again as usual, so that one meeting moved by a day or two is not."""
        last = self.last_met
        return bool(last and self.every and (today - last).days > 1.5 * self.every)


def on_calendar(people: People, events: Iterable[Event], now: datetime) -> dict[Person, list[date]]:
    """The days of each person's 1-on-1s that are over."""
    days, known = defaultdict(list), dict[object, Person | None]()
    for event in events:
        series = (event.title, event.attendees, event.all_day)
        if series not in known:
            known[series] = people.met_in(event)
        if (person := known[series]) and event.end <= now:
            days[person].append(event.start.date())
    return dict(days)


def rhythm_of(view: View, person: Person, today: date, scheduled: Iterable[date] = ()) -> Rhythm:
    """`scheduled` are the days of their 1-on-1s by the calendar. No note is opened."""
    noted = _days_noted(view, person)
    past = ((day, path) for day, path in noted if day <= today and view.reach(path))
    last, days = None, list(scheduled)
    last_scheduled = max(days, default=None)
    for number, (day, path) in enumerate(past):
        if last is None and not view.uses(path):
            continue
        last = last or day
        days.append(day)
        if number > GAPS_COUNTED:
            break
    gaps = [(later - earlier).days for later, earlier in pairwise(sorted(days, reverse=True))]
    usual = [gap for gap in gaps if gap > SAME_MEETING_DAYS][:GAPS_COUNTED]
    return Rhythm(last, last_scheduled, max(median_low(usual), SHORTEST_RHYTHM) if usual else None)


def _days_noted(view: View, person: Person) -> list[tuple[date, str]]:
    """Newest first."""
    reading = reading_of(view)

    def gather() -> list[tuple[date, str]]:
        notes = (reading.notes[path] for path in person.files if path in reading.notes)
        days = ((day, n.path) for n in notes for day in n.meetings or (day_met(n),) if day)
        return sorted(days, reverse=True)

    return reading.once(("days noted", person.files), gather)
