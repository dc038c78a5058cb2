"""`weekly`: the week added up, and the next one's crunch."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from costa_bot.calendars import Agenda
from costa_bot.calendars.day_shape import DayShape, say_length, shape_of
from costa_bot.cards.events import say_event
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import PastDay, flag
from costa_bot.engine.outcome import Button
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.background import is_a_meeting
from costa_bot.features.briefs.closed_tasks import closed_between
from costa_bot.features.briefs.facts import facts, possible_repeats, say_past, task_lines
from costa_bot.features.briefs.news import decisions, entries_between, quoted
from costa_bot.features.briefs.slipping import has_slipped, slipped_lines
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes.checkboxes import Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, last_one_on_one
from costa_bot.notes.tasks import priorities
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.text import literal
from costa_bot.root.view import View

WEEK = timedelta(days=7)
NOTES_CHARS = 20_000
LONGEST_MEETINGS = 4

_OTHER_MEETINGS = "Other meetings"


class Weekly(Artefact):
    """The week: what closed and slipped, where the hours went, and what is coming."""

    hint = "The week's review."
    date_: PastDay | None = flag("DATE", "A day of another week.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, today, config = snapshot.view, snapshot.today, snapshot.root.config
        asked = self.date_ or today
        monday = asked - timedelta(days=asked.weekday())
        last = min(monday + timedelta(days=6), max(today, monday))
        week, coming = _days(monday, last), _days(monday + WEEK, monday + WEEK + timedelta(days=6))
        calendar, people = snapshot.agenda(monday, 14), people_with_all_notes(view)
        items, written = ledger(view, today).unlogged, entries_between(view, monday, last)

        closed = closed_between(snapshot, items.closed, monday, last)
        slipped = [task for task in items.live if has_slipped(task, last, snapshot.now, config)]
        listed = set(slipped)
        stale = [task for task in items.live if task not in listed and _is_stale(task, last)]
        due = [task for task in items.live if task.due and last < task.due <= coming[-1]]
        due.sort(key=lambda task: task.due or last)
        shapes = {day: shape_of(calendar.on(day), day, config) for day in (*week, *coming)}
        taken = sum((shapes[day].taken for day in week), timedelta())
        usual = {event.title for event in calendar.events if event.start.date() < coming[0]}
        groups = {
            **closed.groups(view),
            "Slipped": slipped_lines(view, slipped, last),
            "Decided": decisions(view, written, today),
            "Hours": _hours(view, calendar, people, {day: shapes[day] for day in week}),
            "Not seen": _not_seen(view, calendar, people, week),
            "Promises going stale": task_lines(view, stale, last),
            "Next week": _crunch({day: shapes[day] for day in coming}, due, today),
            "New next week": (
                f"{say_day(day, today)}, {say_event(event)}"
                for day in coming
                for event in shapes[day].meetings
                if event.title not in usual and not people.met_in(event)
            ),
            "Due by the end of next week": task_lines(view, due, last),
            **possible_repeats(view, people, today, slipped, stale, due),
        }
        headline = (
            f"Week of {say_day(monday, today)}: {closed.number_done} closed, "
            f"{len(slipped)} slipped, {say_length(taken)} in the calendar."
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


def _not_seen(view: View, calendar: Agenda, people: People, week: list[date]) -> list[str]:
    """Those whom the owner meets, with no 1-on-1 this week in the calendar or the notes."""
    met = {people.met_in(event) for day in week for event in calendar.on(day)}
    unseen = []
    for person in people.all:
        if (
            person in met
            or not person.is_here(week[-1])
            or not (person.files or person.relation == "report")
        ):
            continue
        last = last_one_on_one(view.unlogged(), person, week[-1])
        if last is None or last.day < week[0]:
            unseen.append((last.day if last else date.max, person.name))
    return [
        f"{literal(name)}: "
        + ("no dated note" if day == date.max else f"last note {say_past(day, week[-1])}")
        for day, name in sorted(unseen)
    ]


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
