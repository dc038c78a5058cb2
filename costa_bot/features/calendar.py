"""`agenda` and `free`: the calendar over a day or a range. Also says when a sign-in lapses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import Field

from costa_bot.calendars import Agenda, Event
from costa_bot.calendars.day_shape import (
    MOST_CLASHES_EACH,
    Span,
    is_away,
    say_length,
    say_span,
    say_when,
    shape_of,
)
from costa_bot.cards.events import say_event, say_problem
from costa_bot.dates.phrases import days_from
from costa_bot.dates.spelling import WEEKDAY, say_day
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.outcome import Button, Card
from costa_bot.engine.registry import Feature, Job, Panel
from costa_bot.engine.request import Request
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.transaction import Transaction
from costa_bot.errors import UsageError
from costa_bot.notes.people import load_people
from costa_bot.root.config_values import DAYS
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line
from costa_bot.search.words import plain

MAX_DAYS = 366
MEETINGS_SHOWN = 20
ATTENDEES_FOR_A_DAY, ATTENDEES_FOR_A_RANGE = 30, 3
"""How many of an event's attendees are named to the model."""
LAPSE_STAYS_NEWS = timedelta(days=30)


class _DayRangeAction(Action):
    effect = "read"
    group = "The day"
    reads_calendar = True
    text: str = free_text("[DAY]")
    date_: str = flag("DATE", "Such as `tomorrow`, `next week` or 2027-01-15.", "")
    until: str = flag("DATE", "The last day of a range.", "")

    def days(self, work: Transaction) -> list[date]:
        said = f"{self.date_} {self.text}".strip()
        first, last = days_from(said, work.asked_at.date()) if said else (work.today, work.today)
        if self.until:
            # "Monday until Friday" is that Monday's Friday, and "tomorrow" is still today's.
            is_weekday = re.fullmatch(WEEKDAY, self.until.strip().lower())
            last = days_from(self.until, first if is_weekday else work.asked_at.date())[1]
        if last < first:
            raise UsageError(
                f"The last day, {say_day(last)}, is before {say_day(first)}. Swap them."
            )
        if (last - first).days >= MAX_DAYS:
            raise UsageError(f"That is over {MAX_DAYS} days. Ask for a shorter range.")
        return [first + timedelta(days=n) for n in range((last - first).days + 1)]


class ShowAgenda(_DayRangeAction, name="agenda"):
    """Show the calendar for a day, or a range such as `next week`."""

    hint = "The calendar, for any day or range."
    examples = ("next week", "Monday --until Wednesday", "--until 2027-06-30 --matching board")
    matching: str = flag(
        "WORDS", "Only events with these in their title or invitees.", "", phrase=True
    )

    def run(self, work: Transaction) -> Result:
        days = self.days(work)
        agenda = work.agenda(days[0], len(days))
        by_day = {day: list(filter(self._is_wanted, agenda.on(day))) for day in days}
        events = list(dict.fromkeys(event for day in days for event in by_day[day]))
        # The owner reads a short list on a phone. The model has questions to answer from it.
        named = ATTENDEES_FOR_A_DAY if len(days) == 1 else ATTENDEES_FOR_A_RANGE
        blocks = [
            block
            for day in days
            if by_day[day] or len(days) == 1
            for block in _day(work, agenda, day, by_day[day], named if work.by_model else 0)
        ]
        if len(days) > 1:
            blocks.insert(0, f"{_range(days, work.today)}: {_summary(agenda, events)}.")
        if work.by_model:
            blocks.append(_cancelled(filter(self._is_wanted, agenda.cancelled), days, work.today))
        if self.matching:
            blocks.insert(0, f"Only what matches “{literal(one_line(self.matching))}”.")
        data = [
            {
                "title": event.title,
                "start": event.start.isoformat(),
                "end": event.end.isoformat(),
                "all_day": event.all_day,
            }
            for event in events
        ]
        return Result("\n\n".join(filter(None, (*blocks, *_caveats(agenda)))), data=data)

    def _is_wanted(self, event: Event) -> bool:
        said = plain(" ".join((event.title, *(f"{a.name} {a.email}" for a in event.attendees))))
        return all(word in said for word in plain(self.matching).split())


class Free(_DayRangeAction):
    """Show the gaps in your working hours, for a day or a range."""

    hint = "Gaps in the working hours."
    examples = ("Thursday --minutes 60",)
    minutes: Annotated[int, Field(ge=1, le=24 * 60)] = flag(
        "N", "The shortest gap. Default 30.", 30
    )

    def run(self, work: Transaction) -> Result:
        days, config = self.days(work), work.root.config
        agenda, shortest = work.agenda(days[0], len(days)), timedelta(minutes=self.minutes)
        lines, gaps = [], list[Span]()
        for day in days:
            events = agenda.on(day)
            # A weekend is left out of a range, and answered for when it is all that was asked.
            if len(days) > 1 and DAYS[day.weekday()] not in config.working_days:
                continue
            away = is_away(events, day, config)
            spans = [] if away else shape_of(events, day, config, shortest).free
            spans = _still_ahead(spans, work.now, shortest) if day == work.today else spans
            said = ", ".join(say_span(*span) for span in spans) or ("away" if away else "nothing")
            lines.append(f"- {say_day(day, work.today)}: {said}")
            gaps += spans
        hours = "–".join(f"{hour:%H:%M}" for hour in config.hours)
        sure = "As far as I can tell, free" if agenda.problems else "Free"
        heading = f"{sure} for {say_length(shortest)} or more, within {hours}:"
        listed = "\n".join(lines) or "None of those days is a working day."
        data = [{"start": start.isoformat(), "end": end.isoformat()} for start, end in gaps]
        return Result("\n\n".join((heading, listed, *_caveats(agenda))), data=data)


class SayLapse(Action, name="calendar-lapsed"):
    """Say that a calendar's sign-in no longer works, and what to do."""

    harmless_twice = True
    text: str = free_text("LAPSE")

    def run(self, work: Transaction) -> Result:
        for lapse in work.services.calendars.lapses():
            if lapse.key == self.text:
                work.store.marks.set(_lapse_mark(lapse.key), work.run.id)
                return Result(f"⚠️ {say_problem(lapse.message)} Until then I may miss meetings.")
        return Result("A calendar's sign-in had lapsed, and has been put right.")


def _lapse_jobs(snapshot: Snapshot) -> Iterator[Job]:
    for lapse in snapshot.services.calendars.lapses():
        # A job's key is forgotten in time, and a lapse may outlast it.
        if not snapshot.store.marks.get(_lapse_mark(lapse.key)):
            request = Request(lapse.key, verb=SayLapse.name, options={}, builtin=True)
            yield Job(_lapse_mark(lapse.key), request, snapshot.now + LAPSE_STAYS_NEWS)


def _lapse_mark(key: str) -> str:
    return f"lapse {key}"


def _still_ahead(spans: list[Span], now: datetime, shortest: timedelta) -> list[Span]:
    now = now.replace(second=0, microsecond=0)
    return [(max(start, now), end) for start, end in spans if end - max(start, now) >= shortest]


def _day(
    snapshot: Snapshot, agenda: Agenda, day: date, events: list[Event], attendees_named: int
) -> tuple[str, str]:
    """A day's heading, and its list of events."""
    clashes = defaultdict(list)
    for one, other in shape_of(agenda.on(day), day, snapshot.root.config).clashes:
        clashes[id(one)].append(other)
        clashes[id(other)].append(one)
    lines = (f"- {_event_line(event, clashes[id(event)], attendees_named)}" for event in events)
    return f"**{say_day(day, snapshot.today)}**: {_summary(agenda, events)}.", "\n".join(lines)


def _cancelled(events: Iterable[Event], days: list[date], today: date) -> str:
    lines = [
        f"- {say_day(event.start.date(), today)} {say_event(event)}"
        for event in events
        if event.start.date() <= days[-1] and days[0] <= event.last_day
    ]
    return "\n".join(["Cancelled, and not counted above:", *lines]) if lines else ""


def _range(days: list[date], today: date) -> str:
    return f"{say_day(days[0], today)} to {say_day(days[-1], today)}"


def _summary(agenda: Agenda, events: list[Event]) -> str:
    if agenda.problems:
        return "this may not be everything" if events else "I cannot tell what is on"
    return count(len(events), "event") if events else "nothing in the calendar"


def _caveats(agenda: Agenda) -> list[str]:
    problems = (f"⚠️ {say_problem(each)}" for each in agenda.problems)
    return [*problems, *map(say_problem, agenda.notes)]


def _event_line(event: Event, clashes: list[Event], attendees_named: int) -> str:
    facts = ["tentative"] if event.tentative else []
    if clashes:
        more = f" and {len(clashes) - 1} more" if len(clashes) > 1 else ""
        more = " and many more" if len(clashes) >= MOST_CLASHES_EACH else more
        facts.append(f"clashes with {literal(one_line(clashes[0].title, 40))}{more}")
    if names := [each.name or each.email for each in event.attendees[:attendees_named]]:
        others = len(event.attendees) - len(names)
        facts.append(f"with {literal('; '.join(names))}{f' and {others} more' if others else ''}")
    line = f"{say_when(event)} {literal(event.title)}"
    return f"{line} ({', '.join(facts)})" if facts else line


def _meetings(snapshot: Snapshot) -> list[Card]:
    # A prep knows only the people whom the model may see.
    agenda, people = snapshot.agenda(snapshot.today), load_people(snapshot.view.public)
    cards = [Card(f"⚠️ {say_problem(each)}") for each in (*agenda.problems, *agenda.notes)]
    for event in agenda.on(snapshot.today):
        person = people.met_in(event)
        prep = Button("Prep", *(("prep", person.name) if person else ("meeting", event.title)))
        is_ahead = not event.fills_days and event.end.timestamp() > snapshot.now.timestamp()
        # A 1-on-1 may name its person in the title alone.
        is_meeting = (person and event.kind == "event") or not agenda.is_own_time(event)
        cards.append(Card(say_event(event), (prep,) if is_ahead and is_meeting else ()))
    return cards or [Card("No meetings today.")]


FEATURE = Feature(
    (ShowAgenda, Free, SayLapse),
    jobs=_lapse_jobs,
    panels=(Panel("Meetings", _meetings, MEETINGS_SHOWN, "agenda", place=10),),
)
