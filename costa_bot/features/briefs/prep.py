"""Prep for a 1-on-1."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from itertools import islice, takewhile

from costa_bot.assembly.parts import Part, file_part, joined
from costa_bot.calendars import Event
from costa_bot.cards.saved import saved_card
from costa_bot.cards.unanswered import unanswered_part
from costa_bot.cards.withheld import withheld_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import free_text
from costa_bot.engine.outcome import Button
from costa_bot.engine.snapshot import Snapshot
from costa_bot.engine.unanswered import unanswered
from costa_bot.features.briefs import background, extracts
from costa_bot.features.briefs.artefact import Artefact, Gathered
from costa_bot.features.briefs.facts import facts, possible_duplicates, say_past, task_lines
from costa_bot.features.briefs.material import (
    SAVED_CARDS,
    SAVED_CHARS,
    in_date_order,
    mentions_part,
    one_on_one_part,
    saved_parts,
    search_notes,
    standing_part,
    unanswered_cards,
)
from costa_bot.features.briefs.nearby_events import around
from costa_bot.features.briefs.news import newest_notes, related_news, without_days
from costa_bot.features.briefs.project_pages import naming, project_pages
from costa_bot.features.briefs.task_cards import TaskCards
from costa_bot.notes import saved
from costa_bot.notes.checkboxes import Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import (
    OneOnOne,
    People,
    Person,
    last_one_on_one,
    one_on_ones,
    standing_notes,
)
from costa_bot.notes.people.mentions import Mentions
from costa_bot.notes.tasks.ledger import Ledger, ledger
from costa_bot.root.markdown import literal
from costa_bot.root.text import count
from costa_bot.root.view import View
from costa_bot.search.hits import Hit

RECENT_NOTES = 6
FEW_NOTES = 3
NOTE_CHARS = 3_000
MENTIONS = 6
MATTERS = 2
"""Passages on the things that their open tasks name, such as a vendor."""
UNANSWERED = 3
PROJECTS = 2
PROJECT_DAYS = 21
PROJECT_CHARS = 1_500
MENTION_DAYS = 120
DAYS_AHEAD = 14

_GROUPS = {"owe": "You owe", "waiting": "They owe", "raise": "To raise", None: "Also open"}


class Prep(Artefact):
    """Prepare for a 1-on-1."""

    text: str = free_text("PERSON")

    def gather(self, snapshot: Snapshot) -> Gathered:
        today, people = snapshot.today, people_with_all_notes(snapshot.view)
        person = people.find(self.text)
        since = today - timedelta(days=MENTION_DAYS)
        withheld = withheld_from(snapshot, person, since)
        view = snapshot.view.narrowed(withheld.reach)
        notes = list(islice(one_on_ones(view, person), RECENT_NOTES))
        items = ledger(view, today).unlogged
        between, waiting = open_between(items, people, person), unanswered(snapshot, person)
        kept = saved.kept_for_later(view, lambda name: people.matching(name) == [person])
        quoted = joined(
            [
                file_part(view, person.page, NOTE_CHARS) if person.page else Part(""),
                *(standing_part(note, NOTE_CHARS) for note in standing_notes(view, person)),
                *(one_on_one_part(note, person, NOTE_CHARS) for note in reversed(notes)),
                _project_news(view, Mentions(people, person).are_in, today),
                saved_parts("Saved for this 1-on-1", kept, SAVED_CHARS),
            ]
        )
        skipped = (*quoted.sources, *person.files)
        mentions = _mentions(snapshot, view, people, person, skipped, since)
        # What is open between them may turn on something that never names them, such as a cost.
        named = (name for t in between for name in background.names_in(without_days(t.text)))
        things = {name for name in named if not people.matching(name)}
        if things:
            skipped = (*skipped, *(hit.path for hit in mentions))
            more = search_notes(snapshot, view, " ".join(sorted(things)), skipped, since, MATTERS)
            mentions = in_date_order([*mentions, *more])
        about = " ".join([*(note.text for note in notes[:1]), *(task.text for task in between)])
        news = related_news(view, about, (*skipped, *(hit.path for hit in mentions)), today)
        event = next_one_on_one(snapshot, people, person)
        # A note dated today, before today's meeting, is its agenda.
        is_ahead = event is not None and event.start.date() == today
        last = last_one_on_one(view, person, today - timedelta(days=1) if is_ahead else today)
        by_kind = {
            label: [t for t in between if t.promise == kind] for kind, label in _GROUPS.items()
        }
        groups = {
            label: task_lines(view, tasks, today, with_person=False)
            for label, tasks in by_kind.items()
        } | possible_duplicates(view, people, today, *by_kind.values())
        return Gathered(
            today,
            facts(_headline(person, event, last, today), around(snapshot, people, event) | groups),
            person.name,
            material=(
                quoted,
                mentions_part(mentions),
                news,
                unanswered_part(waiting, today, UNANSWERED),
            ),
            reach=view.reach,
            withheld=withheld,
            task_cards=TaskCards(by_kind, with_person=False),
            cards=(
                *map(saved_card, kept[:SAVED_CARDS]),
                *unanswered_cards(waiting, today, UNANSWERED),
            ),
            buttons=(Button("Shareable agenda", "share-agenda", person.name, once=False),),
            cautions=(*_few_notes(person, len(notes)), *items.problems, *waiting.problems),
            extracts=(
                extracts.last_time(last.path, last.text) if last else Part(""),
                extracts.mentioned(mentions, Mentions(people, person).are_in, today),
            ),
        )


def open_between(items: Ledger, people: People, person: Person) -> list[Task]:
    """What is open with them, and then the owner's own tasks that name them: "tell Helen"."""
    theirs, names_them = items.with_person(person), Mentions(people, person).are_in
    places = {(task.path, task.line) for task in theirs}
    own = (task for task in items.live if not (task.person or (task.path, task.line) in places))
    return [*theirs, *(task for task in own if names_them(task.text))]


def _mentions(
    snapshot: Snapshot,
    view: View,
    people: People,
    person: Person,
    quoted: Iterable[str],
    since: date,
) -> list[Hit]:
    """Passages with a word of their name, less those in which it is plainly somebody else's."""
    words = {word for name in person.names for word in name}
    namesakes = [
        Mentions(people, other)
        for other in people.all
        if other != person and any(words.intersection(name) for name in other.names)
    ]
    names_them = Mentions(people, person).are_in

    def may_be_theirs(text: str) -> bool:
        return not any(other.are_in(text) for other in namesakes) or names_them(text)

    names = " ".join((person.name, *person.aliases))
    hits = search_notes(snapshot, view, names, quoted, since, MENTIONS * (2 if namesakes else 1))
    return in_date_order([h for h in hits if may_be_theirs(f"{h.path}\n{h.text}")][:MENTIONS])


def _project_news(view: View, names_them: Callable[[str], bool], today: date) -> Part:
    """The latest meeting of each project whose page says that it is theirs."""
    parts, first = [], today - timedelta(days=PROJECT_DAYS)
    recent = list(takewhile(lambda pair: pair[0] >= first, newest_notes(view)))
    for page in project_pages(view):
        if not page.is_over and names_them(" ".join(page.fields)):
            is_named = naming(page.names)
            held = (
                n
                for _, n in recent
                if is_named(n.path) and n.path != page.path and view.shows(n.path)
            )
            parts += [file_part(view, note.path, PROJECT_CHARS) for note in islice(held, 1)]
    return joined(parts[:PROJECTS])


def next_one_on_one(snapshot: Snapshot, people: People, person: Person) -> Event | None:
    events = snapshot.agenda(snapshot.today, DAYS_AHEAD).events
    return next((e for e in events if e.end > snapshot.now and people.met_in(e) == person), None)


def _headline(person: Person, event: Event | None, last: OneOnOne | None, today: date) -> str:
    when = f", {say_day(event.start.date(), today)} {event.start:%H:%M}" if event else ""
    met = (
        f"Last met {say_past(last.day, today)}." if last else "No earlier, dated 1-on-1 is on file."
    )
    return f"1-on-1 with {literal(person.name)}{when}. {met}"


def _few_notes(person: Person, number: int) -> tuple[str, ...]:
    if number >= FEW_NOTES:
        return ()
    have = f"only {count(number, 'note')}" if number else "no notes"
    return (f"With {have} of 1-on-1s with {person.name}, there is little to go on.",)
