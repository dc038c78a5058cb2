"""Prep for a meeting that is not a 1-on-1."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from difflib import get_close_matches

from costa_bot.assembly.parts import Part, file_part, joined, words_in
from costa_bot.calendars import Agenda, Event
from costa_bot.cards.events import say_event
from costa_bot.cards.saved import saved_card
from costa_bot.cards.withheld import withheld_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.snapshot import Snapshot
from costa_bot.errors import CostaError, WhichError
from costa_bot.features.briefs import background, extracts
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.background import is_a_meeting
from costa_bot.features.briefs.facts import facts, say_past, task_lines
from costa_bot.features.briefs.material import (
    SAVED_CARDS,
    SAVED_CHARS,
    invitation_part,
    mentions_part,
    saved_parts,
)
from costa_bot.features.briefs.nearby_events import around
from costa_bot.features.briefs.news import related_news, tasks_beside
from costa_bot.notes import meetings
from costa_bot.notes.archive import Listed, note_text
from costa_bot.notes.people import load_people
from costa_bot.notes.reading import read_note
from costa_bot.notes.tasks import Task
from costa_bot.notes.tasks.ledger import Ledger, ledger
from costa_bot.root.markdown import literal
from costa_bot.root.text import fold, folded_words
from costa_bot.root.view import View

EARLIER_NOTES = 3
NOTE_CHARS = 4_000
MENTIONS = 6
DAYS_AHEAD = 14

_LITTLE_TO_GO_ON = "With no earlier notes or mentions of this meeting, there is little to go on."


class Meeting(Artefact):
    """Prepare for a meeting, by default the next."""

    text: str = free_text("[TITLE]")

    def gather(self, snapshot: Snapshot) -> Gathered:
        today = snapshot.today
        calendar = snapshot.agenda(today, DAYS_AHEAD)
        event = _event(snapshot, calendar, self.text)
        title, matter = event.title if event else self.text, background.matter_of(event)
        since = today - timedelta(days=background.MENTION_DAYS)
        is_about_it = background.about(title, matter)
        withheld = withheld_from(snapshot, None, since, is_about_it)
        view = snapshot.view.narrowed(withheld.reach)
        notes = background.earlier_notes(view, title, EARLIER_NOTES)
        if not (event or notes):
            # As typed, "the budget meeting" may be filed as a budget review.
            notes = background.earlier_notes(
                view, " ".join(meetings.title_words(title)), EARLIER_NOTES
            )
        kept = background.saved_for(view, title)
        quoted = joined(
            [
                invitation_part(event, NOTE_CHARS) if event else Part(""),
                *(file_part(view, note.path, NOTE_CHARS) for note in reversed(notes)),
                saved_parts("Saved for this meeting", kept, SAVED_CHARS),
            ]
        )
        mentions = background.mentions(snapshot, view, title, event, quoted.sources, MENTIONS)
        if not (event or notes or mentions):
            near = get_close_matches(title, sorted({each.title for each in calendar.events}), n=2)
            hint = f"Did you mean {' or '.join(near)}?" if near else "`agenda` shows today's."
            none = f"No meeting or note matches “{title}”."
            raise WhichError(" ".join([none, hint, *calendar.problems]), title, near)
        items = ledger(view, today).unlogged
        actions = _open_actions(view, items, title, is_about_it, notes)
        found = joined([quoted, mentions_part(mentions)])
        later = background.later_word(view, mentions, found.sources)
        found = joined([found, *(file_part(view, note.path, NOTE_CHARS // 2) for note in later)])
        # The title is left out, or any "review" would bear on the budget review.
        about = re.sub(re.escape(title), " ", words_in(found), flags=re.IGNORECASE)
        news = related_news(view, about, found.sources, today)
        beside = tasks_beside(items.live, dict.fromkeys((*found.sources, *news.sources), matter))
        also = _still_open((*actions, *_boxes(view, items, later), *beside))[len(actions) :]
        is_thin = not (notes or kept or mentions)
        people = load_people(snapshot.view)
        groups = {
            **around(snapshot, people, event),
            "Open actions": task_lines(view, actions, today),
            "Open in related notes": task_lines(view, also, today),
        }
        last = next((note for note in notes if note.is_dated and note.day <= today), None)
        person = people.met_in(event) if event else None
        return Gathered(
            today,
            facts(_headline(title, event, last, today), groups),
            title,
            subject_is_data=True,
            material=(found, news),
            reach=view.reach,
            withheld=withheld,
            cards=tuple(map(saved_card, kept[:SAVED_CARDS])),
            buttons=(Button("1-on-1 prep", "prep", person.name, once=False),) if person else (),
            cautions=(
                *([_LITTLE_TO_GO_ON] if is_thin else ()),
                *items.problems,
                *(() if event else calendar.problems),
                *calendar.notes,
            ),
            extracts=(
                extracts.invited(event) if event else Part(""),
                extracts.last_time(last.path, _text(view, last)) if last else Part(""),
                extracts.mentioned(mentions, is_about_it, today),
            ),
        )


def _event(snapshot: Snapshot, calendar: Agenda, title: str) -> Event | None:
    """The next meeting with that title, else one that is just over. With no title, the next."""
    if not title:
        people = load_people(snapshot.view)
        ahead = (
            e
            for e in calendar.events
            if e.start >= snapshot.now and is_a_meeting(snapshot.view, calendar, people, e)
        )
        if event := next(ahead, None):
            return event
        nothing = f"There is no meeting in the next {DAYS_AHEAD} days."
        problems = " ".join(calendar.problems)
        raise CostaError(f"{problems or nothing} Give a title to use the notes.")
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


def _text(view: View, note: Listed) -> str:
    with suppress(CostaError):  # `file_part` gives the reason.
        return note_text(view, note.path) or ""
    return ""


def _open_actions(
    view: View, items: Ledger, title: str, is_about_it: Callable[[str], bool], notes: list[Listed]
) -> list[Task]:
    """Those that name it or came from it, and those left in its last notes, whoever's they are."""
    named = (t for t in items.live if is_about_it(t.text) or meetings.is_about(t.source, title))
    return _still_open((*named, *_boxes(view, items, notes)))


def _boxes(view: View, items: Ledger, notes: list[Listed]) -> list[Task]:
    read = filter(None, (read_note(view, each.path) for each in notes))
    return [items.as_read(task) for note in read for task in note.tasks]


def _still_open(newest_first: Iterable[Task]) -> list[Task]:
    """A checkbox is often carried over from note to note. Its newest copy says how it stands."""
    newest: dict[tuple[str, str | None], Task] = {}
    for task in newest_first:
        newest.setdefault((fold(task.text), task.person), task)
    return [task for task in newest.values() if task.is_open]


def _headline(title: str, event: Event | None, last: Listed | None, today: date) -> str:
    what = (
        f"{say_day(event.start.date(), today)}, {say_event(event)}"
        if event
        else f"{literal(title)} (not in the calendar)"
    )
    return f"{what}." + (f" Last notes {say_past(last.day, today)}." if last else "")
