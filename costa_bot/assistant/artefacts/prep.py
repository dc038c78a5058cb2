"""Prep for a 1-on-1."""

from datetime import date, timedelta
from itertools import islice

from costa_bot.assembly.parts import Part, file_part, joined
from costa_bot.assistant.artefacts import extracts
from costa_bot.assistant.artefacts.artefact import Artefact, Gathered
from costa_bot.assistant.artefacts.facts import facts, say_past
from costa_bot.assistant.artefacts.ledger import Ledger
from costa_bot.assistant.artefacts.material import (
    mentions_of,
    mentions_part,
    one_on_one_part,
    saved_parts,
    standing_part,
)
from costa_bot.assistant.cards.saved import saved_card
from costa_bot.assistant.cards.tasks import task_line
from costa_bot.assistant.outcome import Action
from costa_bot.assistant.run import Run
from costa_bot.assistant.studies.mentions import Mentions
from costa_bot.assistant.verbs.verb import Args
from costa_bot.root.text import count, literal
from costa_bot.root.view import View
from costa_bot.sources import saved
from costa_bot.sources.calendar import Event
from costa_bot.sources.confidential import people_with_all_notes, without_one_on_ones
from costa_bot.sources.dates import say_day
from costa_bot.sources.people import (
    OneOnOne,
    People,
    Person,
    last_one_on_one,
    one_on_ones,
    standing_notes,
)
from costa_bot.sources.tasks import open_with

RECENT_NOTES = 6
FEW_NOTES = 3
NOTE_CHARS = 3_000
MENTION_DAYS = 120
DAYS_AHEAD = 14

_GROUPS = {"owe": "You owe", "waiting": "They owe", "raise": "To raise", None: "Also open"}


def gather(run: Run, args: Args) -> Gathered:
    today, people = run.today, people_with_all_notes(run.view)
    person = people.find(args.text)
    view = View(run.root, without_one_on_ones(run.view, person))
    notes = list(islice(one_on_ones(view, person), RECENT_NOTES))
    between = open_with(view, people, person)
    kept = [
        each for each in saved.kept_for_later(view) if people.matching(each.kept_for) == [person]
    ]
    quoted = joined(
        [
            file_part(view, person.page, NOTE_CHARS) if person.page else Part(""),
            *(standing_part(note, NOTE_CHARS) for note in standing_notes(view, person)),
            *(one_on_one_part(note, person, NOTE_CHARS) for note in reversed(notes)),
            saved_parts("Saved for this 1-on-1", kept),
        ]
    )
    names = " ".join((person.name, *person.aliases))
    since = today - timedelta(days=MENTION_DAYS)
    mentions = mentions_of(run, view, names, (*quoted.sources, *person.files), since)
    event = next_one_on_one(run, people, person)
    # A note dated today, before today's meeting, is its agenda.
    is_ahead = event is not None and event.start.date() == today
    last = last_one_on_one(view, person, today - timedelta(days=1) if is_ahead else today)
    by_kind = {label: [t for t in between if t.promise == kind] for kind, label in _GROUPS.items()}
    groups = {
        label: [task_line(task, today, with_person=False) for task in tasks]
        for label, tasks in by_kind.items()
    }
    return Gathered(
        today,
        Part(
            facts(_headline(person, event, last, today), groups),
            tuple(task.path for task in between),
        ),
        person.name,
        material=(quoted, mentions_part(mentions)),
        reach=view.reach,
        ledger=Ledger(by_kind, with_person=False),
        cards=tuple(map(saved_card, kept)),
        actions=(Action("Shareable agenda", "share-agenda", person.name, once=False),),
        cautions=_few_notes(person, len(notes)),
        extracts=(
            extracts.last_time(last.path, last.text) if last else Part(""),
            extracts.mentioned(mentions, Mentions(people, person).are_in, today),
        ),
    )


def next_one_on_one(run: Run, people: People, person: Person) -> Event | None:
    events = run.agenda(run.today, DAYS_AHEAD).events
    return next((e for e in events if e.end > run.now and people.met_in(e) == person), None)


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


PREP = Artefact("prep", gather)
