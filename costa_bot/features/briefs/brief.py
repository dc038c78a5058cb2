"""The morning brief."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from costa_bot.assembly import sections
from costa_bot.calendars import Event
from costa_bot.calendars.day_shape import DayShape, say_length, say_span, shape_of
from costa_bot.cards.events import say_event
from costa_bot.cards.tasks import task_line
from costa_bot.dates.spelling import say_ago, say_day
from costa_bot.engine.arguments import Day, flag
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.facts import facts
from costa_bot.features.briefs.material import brief_part, invitation_part, one_on_one_part
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes.archive import Note, newest_first
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import OneOnOne, Person, last_one_on_one, one_on_ones
from costa_bot.notes.tasks import Task, all_tasks, open_with, priorities
from costa_bot.root import layout
from costa_bot.root.text import count
from costa_bot.root.view import View

NOTE_CHARS = 1_500
INVITATIONS = 8
INVITATION_CHARS = 600
CHASE = "Promises due or old"

_PROMISES = {"owe": "you owe", "waiting": "they owe", "raise": "to raise"}


class Brief(Artefact):
    """The day ahead."""

    date_: Day | None = flag("DATE", "Another day than today.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, day = snapshot.view, self.date_ or snapshot.today
        calendar, people = snapshot.agenda(day), people_with_all_notes(view)
        events = calendar.on(day)
        shape = shape_of(events, day, snapshot.root.config)
        met = {event: person for event in shape.meetings if (person := people.met_in(event))}
        last = {person: _last_note(view, person, day) for person in met.values()}
        between = {person: open_with(view, people, person) for person in last}
        tasks = [task for task in all_tasks(view) if task.is_open]
        overdue = [task for task in tasks if task.is_overdue(day)]
        pressing = priorities.most_pressing(tasks, day)
        first = pressing[:3]
        chase = [task for task in tasks if priorities.needs_chasing(task, day)]
        placed = {*first, *chase}
        rest = [task for task in dict.fromkeys([*overdue, *pressing]) if task not in placed]

        def line(event: Event) -> str:
            person = met.get(event)
            return say_event(event) + (
                _standing(last[person], between[person], day) if person else ""
            )

        groups = {
            "Meetings": map(line, events),
            "Clashes": (f"{say_event(a)} and {say_event(b)}" for a, b in shape.clashes),
            "Free": [", ".join(say_span(*span) for span in shape.free)]
            if _knows_free(shape)
            else [],
            "First": (task_line(task, day) for task in first),
            "Also due or overdue": (task_line(task, day) for task in rest),
            CHASE: (task_line(task, day) for task in chase if task not in first),
        }
        headline = _headline(day, shape, len(overdue), sure=not calendar.problems)
        described = [event for event in shape.meetings if event.description]
        previous = next((note for note in saved_briefs(view) if note.day < day), None)
        return Gathered(
            day,
            facts(headline, groups),
            material=(
                *(
                    one_on_one_part(note, person, NOTE_CHARS)
                    for person, note in last.items()
                    if note
                ),
                *(invitation_part(event, INVITATION_CHARS) for event in described[:INVITATIONS]),
                brief_part(view, previous, "the previous brief"),
            ),
            sections=(sections.tasks_section, sections.calendar_section, sections.saved_section),
            task_cards=TaskCards({CHASE: chase}),
            cautions=(*calendar.problems, *calendar.notes),
        )


def saved_briefs(view: View) -> Iterator[Note]:
    paths = view.root.walk(layout.BRIEFS)
    return newest_first(view, (path for path in paths if re.search(r"\d-brief(-\d+)?\.md$", path)))


def _last_note(view: View, person: Person, day: date) -> OneOnOne | None:
    """The last 1-on-1 before the day, else an undated note, which is better than none."""
    undated = (note for note in one_on_ones(view, person) if not note.is_dated)
    return last_one_on_one(view, person, day - timedelta(days=1)) or next(undated, None)


def _knows_free(shape: DayShape) -> bool:
    return bool(shape.meetings and shape.free)


def _headline(day: date, shape: DayShape, overdue: int, *, sure: bool) -> str:
    parts = ["no meetings" if sure else "meetings unknown"]
    if shape.meetings:
        number = f"{'' if sure else 'at least '}{count(len(shape.meetings), 'meeting')}"
        parts = [f"{number} from {shape.meetings[0].start:%H:%M} ({say_length(shape.taken)})"]
    if clashes := len(shape.clashes):
        parts.append("1 clash" if clashes == 1 else f"{clashes} clashes")
    if overdue:
        parts.append(f"{overdue} overdue")
    return f"{say_day(day, day)}: {', '.join(parts)}."


def _standing(last: OneOnOne | None, between: Sequence[Task], day: date) -> str:
    """How things stand with a person, as in " (last note 7 days ago, you owe 2)"."""
    kinds = Counter(str(task.promise) for task in between)
    said = ["no earlier notes"]
    if last:
        said = [f"last note {say_ago(last.day, day)}" if last.is_dated else "undated notes"]
    said += [f"{words} {kinds[kind]}" for kind, words in _PROMISES.items() if kinds[kind]]
    return f" ({', '.join(said)})"
