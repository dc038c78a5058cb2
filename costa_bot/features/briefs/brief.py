"""The morning brief."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from costa_bot.assembly import sections
from costa_bot.assembly.parts import Part, file_part, joined
from costa_bot.calendars import Agenda, Event
from costa_bot.calendars.day_shape import DayShape, say_length, say_span, shape_of
from costa_bot.cards.events import say_event
from costa_bot.cards.unanswered import unanswered_part
from costa_bot.dates.spelling import say_ago, say_day
from costa_bot.dates.working_days import working_days_from
from costa_bot.engine.arguments import Day, flag
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.unanswered import Unanswered, unanswered
from costa_bot.features.briefs import background
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.background import is_a_meeting
from costa_bot.features.briefs.facts import facts, possible_duplicates, task_lines
from costa_bot.features.briefs.material import (
    brief_part,
    invitation_part,
    mentions_part,
    one_on_one_part,
    unanswered_cards,
)
from costa_bot.features.briefs.nearby_events import named_ahead
from costa_bot.features.briefs.news import deadlines, entries_between, quoted
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes.archive import Listed, newest_in
from costa_bot.notes.confidential import people_with_all_notes, without_one_on_ones
from costa_bot.notes.people import OneOnOne, People, Person, last_one_on_one, one_on_ones
from costa_bot.notes.tasks import Task, priorities
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root import layout
from costa_bot.root.markdown import literal
from costa_bot.root.text import count, one_line
from costa_bot.root.view import View

NOTE_CHARS = 1_500
INVITATIONS = 8
INVITATION_CHARS = 600
PAGE_CHARS = 500
NEWS_DAYS = 5
NEWS_CHARS = 7_000
DAYS_AHEAD = 3
"""Working days, in which a deadline is about to pass."""
DEADLINES_FROM = timedelta(days=30)
RHYTHM = timedelta(weeks=8)
MEETINGS_PREPARED = 6
MENTIONS = 3
UNANSWERED = 3
CHASE = "Promises due or old"

_A_DECISION = re.compile(r"(?i)\b(decide|decision|go\W+no\W?go|sign.?off|deadline)\b")
_A_BRIEF = re.compile(r"\d-brief(-\d+)?\.md$")
_PROMISES = {"owe": "you owe", "waiting": "they owe", "raise": "to raise"}


class Brief(Artefact):
    """The day ahead."""

    date_: Day | None = flag("DATE", "Another day than today.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, config, day = snapshot.view, snapshot.root.config, self.date_ or snapshot.today
        soon = working_days_from(day, DAYS_AHEAD, config)
        calendar, people = snapshot.agenda(day, (soon - day).days + 1), people_with_all_notes(view)
        events = calendar.on(day)
        shape = shape_of(events, day, config)
        free = [span for span in shape.free if day != snapshot.today or span[1] > snapshot.now]
        met = {event: person for event in shape.meetings if (person := people.met_in(event))}
        last = {person: _last_note(view, person, day) for person in met.values()}
        items = ledger(view, day).unlogged
        between = {person: items.with_person(person) for person in last}
        overdue = [task for task in items.live if task.is_overdue(day)]
        pressing = priorities.most_pressing(items.live, day)
        first = pressing[:3]
        chase = [task for task in items.live if priorities.needs_chasing(task, day)]
        chase.sort(key=lambda t: (t.due is None, t.promise != "owe", day - (t.created or day)))
        placed = {*first, *chase}
        rest = [task for task in dict.fromkeys([*overdue, *pressing]) if task not in placed]
        coming = sorted(
            (t for t in items.live if t.due and day < t.due <= soon), key=lambda t: t.due or day
        )

        # Other people's 1-on-1s are for their own preps, and would crowd out the news.
        shared = view.narrowed(without_one_on_ones(view))
        written = entries_between(shared, day - DEADLINES_FROM, day)
        since = working_days_from(day, -NEWS_DAYS, config)
        news = quoted(
            "Notes of the last five working days",
            [e for e in written if e.day >= since],
            NEWS_CHARS,
        )
        others = [
            e for e in shape.meetings if e not in met and is_a_meeting(view, calendar, people, e)
        ]
        pages = joined(file_part(view, p, PAGE_CHARS) for p in _pages_of_those_in(people, first))
        notes = joined(
            [
                news,
                pages,
                *(one_on_one_part(n, person, NOTE_CHARS) for person, n in last.items() if n),
                *_leads(snapshot, shared, others, (*news.sources, *pages.sources)),
            ]
        )
        waiting = unanswered(snapshot) if day == snapshot.today else Unanswered()

        def is_due(task: Task) -> bool:
            return task.due is not None and task.due <= day

        def line(event: Event) -> str:
            person = met.get(event)
            return say_event(event) + (
                _standing(last[person], between[person], day) if person else ""
            )

        groups = {
            "Meetings": map(line, events),
            "Clashes": (f"{say_event(a)} and {say_event(b)}" for a, b in shape.clashes),
            "Free": [", ".join(say_span(*span) for span in free)]
            if shape.meetings and free
            else [],
            "First": task_lines(view, first, day),
            "Also due or overdue": task_lines(view, filter(is_due, rest), day),
            "Also for today": task_lines(view, (task for task in rest if not is_due(task)), day),
            "About to pass": [
                *task_lines(view, coming, day),
                *_decisions_ahead(calendar, day),
                *deadlines(view, written, day, soon),
            ],
            **named_ahead(snapshot, people, notes, day, with_today=False),
            "Keeps being cancelled": _often_cancelled(snapshot, people, day),
            CHASE: task_lines(view, (task for task in chase if task not in first), day),
            **possible_duplicates(view, people, day, first, rest, coming, chase),
        }
        previous = next((note for note in saved_briefs(view) if note.day < day), None)
        # Lunch takes time and can clash, but it is no meeting.
        meetings = [event for event in shape.meetings if not event.is_a_break]
        counted = replace(shape_of(meetings, day, config), clashes=shape.clashes)
        return Gathered(
            day,
            facts(_headline(day, counted, len(overdue), sure=not calendar.problems), groups),
            material=(
                notes,
                *(
                    invitation_part(e, INVITATION_CHARS)
                    for e in shape.meetings[:INVITATIONS]
                    if e.description
                ),
                unanswered_part(waiting, day, UNANSWERED),
                brief_part(view, previous, "the previous brief"),
            ),
            sections=(sections.tasks_section, sections.calendar_section, sections.saved_section),
            task_cards=TaskCards({CHASE: chase}),
            cards=tuple(unanswered_cards(waiting, day, UNANSWERED)),
            cautions=(*calendar.problems, *calendar.notes, *items.problems, *waiting.problems),
        )


def _leads(
    snapshot: Snapshot, view: View, events: Sequence[Event], quoted: Iterable[str]
) -> list[Part]:
    """What each meeting's own prep would lead with: its last note, and its matter elsewhere."""
    parts, seen = [], set(quoted)
    # Those with an invitation first: a stand-up needs no preparing.
    for event in sorted(events, key=lambda event: not event.description)[:MEETINGS_PREPARED]:
        notes = [n for n in background.earlier_notes(view, event.title, 1) if n.path not in seen]
        parts += [file_part(view, note.path, NOTE_CHARS) for note in notes]
        seen.update(note.path for note in notes)
        if event.description:
            hits = background.mentions(snapshot, view, event.title, event, seen, MENTIONS)
            parts.append(mentions_part(hits))
            seen.update(hit.path for hit in hits)
    return parts


def _pages_of_those_in(people: People, tasks: Sequence[Task]) -> list[str]:
    """A page may say how and by when somebody wants the thing."""
    named = (
        person for task in tasks for person in people.named_in(f"{task.person or ''} {task.text}")
    )
    return list(dict.fromkeys(person.page for person in named if person.page))[: len(tasks)]


def _decisions_ahead(calendar: Agenda, day: date) -> Iterator[str]:
    for event in calendar.events:
        if event.start.date() > day and _A_DECISION.search(
            f"{event.title} {event.description[:200]}"
        ):
            asked = literal(one_line(event.description, 100))
            yield f"{say_day(event.start.date(), day)}, {say_event(event)}{asked and ': '}{asked}"


def _often_cancelled(snapshot: Snapshot, people: People, day: date) -> Iterator[str]:
    """Each person whose last two or more 1-on-1s in the calendar were all called off."""
    past = snapshot.agenda(day - RHYTHM, RHYTHM.days + 1)
    missed: defaultdict[Person, list[date]] = defaultdict(list)
    for event in past.cancelled:
        if person := people.met_in(event):
            missed[person].append(event.start.date())
    held = {people.met_in(event): event.start.date() for event in past.events} if missed else {}
    for person, days in missed.items():
        in_a_row = sorted({each for each in days if held.get(person, date.min) < each <= day})
        if len(in_a_row) > 1 and person.is_here(day):
            since = say_day(in_a_row[0], day)
            yield f"{literal(person.name)}: the last {len(in_a_row)} 1-on-1s, since {since}"


def saved_briefs(view: View) -> Iterator[Listed]:
    return newest_in(view, layout.BRIEFS, _A_BRIEF.search)


def _last_note(view: View, person: Person, day: date) -> OneOnOne | None:
    """The last 1-on-1 before the day, else an undated note, which is better than none."""
    undated = (note for note in one_on_ones(view, person) if not note.is_dated)
    return last_one_on_one(view, person, day - timedelta(days=1)) or next(undated, None)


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
