"""The end-of-day brief."""

from collections.abc import Iterator
from datetime import date

from costa_bot.assembly import sections
from costa_bot.calendars import Agenda, Event
from costa_bot.cards.events import say_event
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import Day, flag
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.brief import saved_briefs
from costa_bot.features.briefs.closed_tasks import closed_between
from costa_bot.features.briefs.facts import facts, possible_duplicates, task_lines
from costa_bot.features.briefs.material import brief_part
from costa_bot.features.briefs.news import entries_between, quoted
from costa_bot.features.briefs.slipping import has_slipped, slipped_lines
from costa_bot.notes import meetings
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import one_on_ones
from costa_bot.notes.tasks import priorities
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root.text import count

DAYS_AHEAD = 4
"""Far enough to find Monday's first meeting on a Friday, past a holiday too."""
NOTES_CHARS = 16_000


class Eod(Artefact):
    """What closed and what slipped today."""

    date_: Day | None = flag("DATE", "Another day than today.")

    def gather(self, snapshot: Snapshot) -> Gathered:
        view, day = snapshot.view, self.date_ or snapshot.today
        calendar, items = snapshot.agenda(day, 1 + DAYS_AHEAD), ledger(view, day).unlogged
        closed = closed_between(snapshot, items.closed, day, day)
        pressing = priorities.most_pressing(items.live, day)
        slipped = [t for t in pressing if has_slipped(t, day, snapshot.now, snapshot.root.config)]
        late = set(slipped)
        still_open = [task for task in pressing if task not in late]
        held = dict(_meetings(snapshot, calendar, day))
        unnoted = [event for event, is_noted in held.items() if not is_noted]

        groups = {
            **closed.groups(view),
            "Slipped": slipped_lines(view, slipped, day),
            "Still open for today": task_lines(view, still_open, day),
            **possible_duplicates(view, items.people, day, slipped, still_open),
            "Meetings with notes": (say_event(event) for event in held if held[event]),
            "Meetings with no notes": map(say_event, unnoted),
            "Next meeting": _first_after(calendar, day),
        }
        headline = f"{say_day(day, day)}: {closed.number_done} closed, {len(slipped)} slipped"
        headline += f", {count(len(unnoted), 'meeting')} with no notes." if unnoted else "."
        morning = next((note for note in saved_briefs(view) if note.day == day), None)
        return Gathered(
            day,
            facts(headline, groups),
            material=(
                brief_part(view, morning, "the morning's brief"),
                quoted("The day's notes", entries_between(view, day, day), NOTES_CHARS),
            ),
            sections=(sections.tasks_section,),
            cautions=(*calendar.problems, *calendar.notes, *items.problems),
        )


def _meetings(snapshot: Snapshot, calendar: Agenda, day: date) -> Iterator[tuple[Event, bool]]:
    """The meetings that are over, each with whether it has a note of that day."""
    view = snapshot.view.unlogged()
    people = people_with_all_notes(view)
    for event in calendar.on(day):
        person = people.met_in(event)
        is_meeting = person or not calendar.is_own_time(event)
        if event.takes_time and event.end <= snapshot.now and is_meeting:
            notes = one_on_ones(view, person) if person else meetings.notes_of(view, event.title)
            dated = (note.day for note in notes if note.is_dated and note.day <= day)
            yield event, next(dated, None) == day


def _first_after(calendar: Agenda, day: date) -> list[str]:
    later = (e for e in calendar.events if e.start.date() > day and e.takes_time)
    first = next(later, None)
    return [f"{say_day(first.start.date(), day)}, {say_event(first)}"] if first else []
