"""`weekly`: the week added up so far, and the crunch from now to the end of the next."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta

from costa_bot.calendars import Agenda, Event
from costa_bot.calendars.day_shape import DayShape, say_length, shape_of
from costa_bot.cards.events import say_event
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import PastDay, flag
from costa_bot.engine.outcome import Button
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.background import is_a_meeting
from costa_bot.features.briefs.closed_tasks import closed_between
from costa_bot.features.briefs.facts import facts, possible_duplicates, say_past, task_lines
from costa_bot.features.briefs.news import decisions, entries_between, quoted
from costa_bot.features.briefs.slipping import has_slipped, slipped_lines
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes.checkboxes import Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, Person, last_one_on_one
from costa_bot.notes.tasks import priorities
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.markdown import literal
from costa_bot.root.view import View

WEEK = timedelta(days=7)
NOTES_CHARS = 20_000
LONGEST_MEETINGS = 4
NOTES_OVERDUE = timedelta(weeks=6)
"""After so long with no note, an entry in the calendar no longer shows that they met."""

_OTHER_MEETINGS = "Other meetings"


class Weekly(Artefact):
    """The week: what closed and slipped, where the hours went, and what is coming."""

    hint = "The week's review."
    date_: PastDay | None = flag("DATE", "A day of another week.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, today, config = snapshot.view, snapshot.today, snapshot.root.config
        asked, now = self.date_ or today, snapshot.now
        monday = asked - timedelta(days=asked.weekday())
        last = min(monday + timedelta(days=6), max(today, monday))
        week = _days(monday, last)
        coming = _days(min(today, monday + WEEK), monday + WEEK + timedelta(days=6))
        calendar, people = snapshot.agenda(monday, 14), people_with_all_notes(view)
        items, written = ledger(view, today).unlogged, entries_between(view, monday, last)

        closed = closed_between(snapshot, items.closed, monday, last)
        slipped = [task for task in items.live if has_slipped(task, last, now, config)]
        listed = set(slipped)
        stale = [task for task in items.live if task not in listed and _is_stale(task, last)]
        due = [task for task in items.live if task.due and last < task.due <= coming[-1]]
        due.sort(key=lambda task: task.due or last)
        past = {d: shape_of([e for e in calendar.on(d) if e.start < now], d, config) for d in week}
        ahead = {
            # What is under way is in today's hours already.
            d: shape_of([e for e in calendar.on(d) if d not in past or e.start >= now], d, config)
            for d in coming
        }
        taken = sum((shape.taken for shape in past.values()), timedelta())
        left = sum((ahead[day].taken for day in coming if day < monday + WEEK), timedelta())
        groups = {
            **closed.groups(view),
            "Slipped": slipped_lines(view, slipped, last),
            "Decided": decisions(view, written, today),
            "Hours so far" if left else "Hours": _hours(view, calendar, people, past),
            "Not seen": _not_seen(view, calendar, people, week, now),
            "Promises going stale": task_lines(view, stale, last),
            f"Ahead, to {say_day(coming[-1], today)}": _crunch(ahead, due, today),
            "New in the calendar": (
                f"{say_day(event.start.date(), today)}, {say_event(event)}"
                for event in _unusual(past, ahead, monday + WEEK)
                if not people.met_in(event)
            ),
            "Due by the end of next week": task_lines(view, due, last),
            **possible_duplicates(view, people, today, slipped, stale, due),
        }
        so_far = f" so far, with {say_length(left)} still to come this week" if left else ""
        headline = (
            f"Week of {say_day(monday, today)}: {closed.number_done} closed, "
            f"{len(slipped)} slipped, {say_length(taken)} in the calendar{so_far}."
        )
        return Gathered(
            last,
            facts(headline, groups),
            material=(quoted("The week's notes", written, NOTES_CHARS),),
            task_cards=TaskCards({"Promises going stale": stale}),
            buttons=(Button("Draft my update", "update", once=False),),
            cautions=(*calendar.problems, *calendar.notes, *items.problems),
        )


def _days(first: date, last: date) -> list[date]:
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]


def _is_stale(task: Task, day: date) -> bool:
    return task.due is None and priorities.needs_chasing(task, day)


def _hours(
    view: View, calendar: Agenda, people: People, week: Mapping[date, DayShape]
) -> Iterator[str]:
    """Where the time went, by kind of event. The lines add up to the headline's total."""
    kinds, meetings = Counter[str](), Counter[str]()
    for day, shape in week.items():
        for event in shape.meetings:
            # Only the part of it that falls on this day.
            minutes = _minutes(shape_of([event], day, view.root.config).taken)
            if people.met_in(event):
                kinds["1-on-1s"] += minutes
            elif is_a_meeting(view, calendar, people, event):
                kinds[_OTHER_MEETINGS] += minutes
                meetings[event.title] += minutes
            else:
                kinds["Your own blocks"] += minutes
    for kind, minutes in kinds.most_common():
        detail = f" ({_longest(meetings)})" if kind == _OTHER_MEETINGS else ""
        yield f"{kind}: {_length(minutes)}{detail}"
    overlap = kinds.total() - sum(_minutes(shape.taken) for shape in week.values())
    if overlap > 0:
        yield f"Less {_length(overlap)} double-booked, which the total counts once"


def _longest(minutes_by_title: Counter[str]) -> str:
    """The longest meetings by name, and the rest together."""
    longest = minutes_by_title.most_common(LONGEST_MEETINGS)
    said = [f"{literal(title)} {_length(minutes)}" for title, minutes in longest]
    if rest := minutes_by_title.total() - sum(minutes for _, minutes in longest):
        said.append(f"the rest {_length(rest)}")
    return ", ".join(said)


def _minutes(length: timedelta) -> int:
    return round(length.total_seconds() / 60)


def _length(minutes: int) -> str:
    return say_length(timedelta(minutes=minutes))


def _not_seen(
    view: View, calendar: Agenda, people: People, week: list[date], now: datetime
) -> list[str]:
    """Those whom the owner meets, with no 1-on-1 this week, or none but a calendar's entry."""
    first, end = week[0], week[-1]
    met = _one_on_ones(people, (e for day in week for e in calendar.on(day) if e.start < now))
    booked = _one_on_ones(people, (e for e in reversed(calendar.events) if e.start >= now))
    unseen = []
    for person in people.all:
        if not person.is_here(end) or not (person.files or person.relation == "report"):
            continue
        last = last_one_on_one(view.unlogged(), person, end)
        if person in met:
            if last is None or end - last.day < NOTES_OVERDUE:
                continue
            said = (
                f"in the calendar on {say_day(met[person], end)}, "
                f"but no note since {say_past(last.day, end)}"
            )
        elif last is None or last.day < first:
            said = f"last note {say_past(last.day, end)}" if last else "no dated note"
        else:
            continue
        if person in booked:
            said += f", next on {say_day(booked[person], end)}"
        unseen.append((last.day if last else date.max, f"{literal(person.name)}: {said}"))
    return [line for _, line in sorted(unseen)]


def _one_on_ones(people: People, events: Iterable[Event]) -> dict[Person, date]:
    """The day of each person's last in the order given."""
    return {person: event.start.date() for event in events if (person := people.met_in(event))}


def _unusual(
    past: Mapping[date, DayShape], ahead: Mapping[date, DayShape], next_monday: date
) -> list[Event]:
    """The first of each coming meeting that has not been held this week, and is not in both."""
    held = {event.title for shape in past.values() for event in shape.meetings}
    coming = [event for shape in ahead.values() for event in shape.meetings]
    this_week = {event.title for event in coming if event.start.date() < next_monday}
    next_week = {event.title for event in coming if event.start.date() >= next_monday}
    usual = held | (this_week & next_week)
    return sorted({e.title: e for e in reversed(coming) if e.title not in usual}.values())


def _crunch(shapes: Mapping[date, DayShape], due: Sequence[Task], today: date) -> Iterator[str]:
    """The fullest day, and any on which meetings clash or several things fall due."""
    fullest = max(shapes, key=lambda day: shapes[day].taken)
    for day, shape in shapes.items():
        owed = sum(task.due == day for task in due)
        if shape.clashes or owed > 1 or (day == fullest and shape.meetings):
            said = [
                f"{say_length(shape.taken)} in the calendar"
                + (", the most" if day == fullest else "")
            ]
            said += [
                f"{literal(a.title)} clashes with {literal(b.title)}" for a, b in shape.clashes[:2]
            ]
            said += [f"{owed} due"] if owed else []
            yield f"{say_day(day, today)}: {'; '.join(said)}"
