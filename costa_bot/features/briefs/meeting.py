"""Prep for a meeting that is not a 1-on-1."""

from contextlib import suppress
from datetime import date, timedelta
from difflib import get_close_matches
from itertools import islice

from costa_bot.assembly.parts import Part, file_part, joined
from costa_bot.calendars import Agenda, Event
from costa_bot.cards.events import say_event
from costa_bot.cards.saved import saved_card
from costa_bot.cards.tasks import task_line
from costa_bot.dates.spelling import say_day, without_dates
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError, WhichError
from costa_bot.features.briefs import extracts
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.facts import facts, say_past
from costa_bot.features.briefs.material import (
    invitation_part,
    mentions_of,
    mentions_part,
    saved_parts,
)
from costa_bot.notes import meetings, saved
from costa_bot.notes.archive import Note, note_text
from costa_bot.notes.confidential import without_one_on_ones
from costa_bot.notes.people import load_people
from costa_bot.notes.tasks import Task, all_tasks, parse_tasks
from costa_bot.root.text import count, fold, folded_words, literal
from costa_bot.root.view import View

EARLIER_NOTES = 3
NOTE_CHARS = 4_000
MENTION_DAYS = 365
MATTER_CHARS = 200
DAYS_AHEAD = 14


class Meeting(Artefact):
    """Prepare for a meeting, by default the next."""

    text: str = free_text("[TITLE]")

    def gather(self, snapshot: Snapshot) -> Gathered:
        today, view = snapshot.today, snapshot.view.narrowed(without_one_on_ones(snapshot.view))
        calendar = snapshot.agenda(today, DAYS_AHEAD)
        event = _event(snapshot, calendar, self.text)
        title = event.title if event else self.text
        notes = _earlier_notes(view, title)
        if not (event or notes):
            # As typed, "the budget meeting" may be filed as a budget review.
            notes = _earlier_notes(view, " ".join(meetings.title_words(title)))
        kept = saved.kept_for_later(view, lambda name: meetings.names_meeting(title, name))
        quoted = joined(
            [
                invitation_part(event, NOTE_CHARS) if event else Part(""),
                *(file_part(view, note.path, NOTE_CHARS) for note in reversed(notes)),
                saved_parts("Saved for this meeting", kept),
            ]
        )
        since = today - timedelta(days=MENTION_DAYS)
        # A title such as "Vendor review" seldom names the matter. Its invitation does.
        matter = without_dates(event.description[:MATTER_CHARS]) if event else ""
        mentions = mentions_of(snapshot, view, f"{title} {matter}", quoted.sources, since)
        if not (event or notes or mentions):
            near = get_close_matches(title, sorted({each.title for each in calendar.events}), n=2)
            hint = f"Did you mean {' or '.join(near)}?" if near else "`agenda` shows today's."
            raise WhichError(
                " ".join([f"No meeting or note matches “{title}”.", hint, *calendar.problems]),
                title,
                near,
            )
        actions = _open_actions(view, title, notes)
        groups = {"Open actions": [task_line(task, today) for task in actions]}
        last = next((note for note in notes if note.day <= today), None)
        person = load_people(snapshot.view).met_in(event) if event else None
        return Gathered(
            today,
            facts(_headline(title, event, last, today), groups),
            title,
            subject_is_data=True,
            material=(quoted, mentions_part(mentions)),
            reach=view.reach,
            cards=tuple(map(saved_card, kept)),
            buttons=(Button("1-on-1 prep", "prep", person.name, once=False),) if person else (),
            cautions=(
                *_few_notes(len(notes)),
                *(() if event else calendar.problems),
                *calendar.notes,
            ),
            extracts=(
                extracts.invited(event) if event else Part(""),
                extracts.last_time(last.path, _text(view, last)) if last else Part(""),
                extracts.mentioned(mentions, lambda line: meetings.is_about(line, title), today),
            ),
        )


def _event(snapshot: Snapshot, calendar: Agenda, title: str) -> Event | None:
    """The next with that title, else one that is just over."""
    if not title:
        ahead = (
            e
            for e in calendar.events
            if e.start >= snapshot.now and _is_meeting(snapshot, calendar, e)
        )
        if event := next(ahead, None):
            return event
        nothing = f"There is no meeting in the next {DAYS_AHEAD} days."
        raise CostaError(f"{' '.join(calendar.problems) or nothing} Give a title to use the notes.")
    found = [event for event in calendar.events if meetings.names_meeting(event.title, title)]
    found = (
        [event for event in found if folded_words(event.title) == folded_words(title)]
        or [event for event in found if meetings.names_meeting(title, event.title)]
        or found
    )
    titles = list({meetings.title_words(event.title): event.title for event in found}.values())
    if len(titles) > 1:
        raise WhichError(
            f"Which meeting do you mean: {' or '.join(titles[:5])}?", title, titles[:5]
        )
    return min(found, key=lambda event: (event.end <= snapshot.now, event.start), default=None)


def _is_meeting(snapshot: Snapshot, calendar: Agenda, event: Event) -> bool:
    """Whether the event is worth a prep, which lunch and focus time are not."""
    return event.takes_time and bool(
        not calendar.is_own_time(event)
        or event.description
        or load_people(snapshot.view).met_in(event)
        or any(meetings.notes_of(snapshot.view, event.title))
    )


def _earlier_notes(view: View, title: str) -> list[Note]:
    return list(islice(meetings.notes_of(view, title), EARLIER_NOTES))


def _text(view: View, note: Note) -> str:
    with suppress(CostaError):  # `file_part` gives the reason.
        return note_text(view, note.path) or ""
    return ""


def _open_actions(view: View, title: str, notes: list[Note]) -> list[Task]:
    """Those in tasks.md that name it or came from it, and those left in its notes."""
    listed = [
        task
        for task in all_tasks(view)
        if meetings.is_about(task.text, title) or meetings.is_about(task.source, title)
    ]
    typed = (note for note in notes if note.path.endswith(".md"))
    in_notes = [task for note in typed for task in parse_tasks(_text(view, note), note.path)]
    # A checkbox is often carried over from note to note. Its newest copy says how it stands.
    newest: dict[tuple[str, str | None], Task] = {}
    for task in (*(task for task in listed if task.is_open), *in_notes):
        newest.setdefault((fold(task.text), task.person), task)
    return [task for task in newest.values() if task.is_open]


def _headline(title: str, event: Event | None, last: Note | None, today: date) -> str:
    what = (
        f"{say_day(event.start.date(), today)}, {say_event(event)}"
        if event
        else f"{literal(title)} (not in the calendar)"
    )
    return f"{what}." + (f" Last notes {say_past(last.day, today)}." if last else "")


def _few_notes(number: int) -> tuple[str, ...]:
    have = f"only {count(number, 'earlier note')}" if number else "no earlier notes"
    return (f"With {have} of this meeting, there is little to go on.",) if number < 2 else ()
