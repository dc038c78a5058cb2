"""`update`: the owner's status update, in the form of their last ones."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import islice, takewhile

from costa_bot.assembly.parts import Part, file_part, joined
from costa_bot.cards.withheld import withheld_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import free_text
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Gathered
from costa_bot.features.briefs.closed_tasks import closed_between
from costa_bot.features.briefs.drafted import Drafted
from costa_bot.features.briefs.facts import facts, task_lines
from costa_bot.features.briefs.nearby_events import named_ahead
from costa_bot.features.briefs.news import (
    DatedText,
    decisions,
    entries_between,
    entries_of,
    newest_notes,
    quoted,
    statements,
)
from costa_bot.features.briefs.prep import open_between
from costa_bot.features.briefs.project_pages import project_pages
from costa_bot.notes.confidential import people_with_all_notes, without_one_on_ones
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.people import People, Person
from costa_bot.notes.tasks.ledger import ledger
from costa_bot.root import front_matter
from costa_bot.root.markdown import literal
from costa_bot.root.text import slug
from costa_bot.root.view import View

EARLIER_UPDATES = 2
UPDATE_CHARS = 2_500
NOTES_CHARS = 16_000
PAGE_CHARS = 1_200
PAGES = 10
LONGEST_GAP = timedelta(days=31)

_AN_UPDATE = re.compile(r"(?i)(?<![a-z])(updates?|status)(?![a-z])")


class Update(Drafted):
    """Draft your status update, for your manager or whoever you name."""

    hint = "The owner's status update."
    text: str = free_text("[PERSON]")

    def gather(self, snapshot: Snapshot) -> Gathered:
        today, people = snapshot.today, people_with_all_notes(snapshot.view)
        shared = snapshot.view.narrowed(without_one_on_ones(snapshot.view))
        person = self._reader(people, _earlier_updates(shared, today), today)
        reader = person.name if person else self.text or "the team"
        withheld = withheld_from(snapshot, person, today - timedelta(days=7), lambda text: True)
        view = snapshot.view.narrowed(withheld.reach)

        own = _addressed_to(people, person, _earlier_updates(view, today))
        earlier = sorted([*own, *_drafted_before(snapshot, reader)])[-EARLIER_UPDATES:]
        since = max(earlier[-1].day, today - LONGEST_GAP) if earlier else today - timedelta(days=6)
        skipped = {entry.path for entry in own}
        written = [e for e in entries_between(view, since, today) if e.path not in skipped]
        items = ledger(view, today).unlogged
        pages = project_pages(view)[:PAGES]
        material = (
            file_part(view, person.page, PAGE_CHARS) if person and person.page else Part(""),
            quoted("The last updates", earlier, EARLIER_UPDATES * UPDATE_CHARS),
            joined(file_part(view, page.path, PAGE_CHARS) for page in pages),
            quoted("Notes since then", written, NOTES_CHARS),
        )
        groups = {
            "Decided": decisions(view, written, today),
            **closed_between(snapshot, items.closed, since, today).groups(view),
            "Overdue": task_lines(view, (t for t in items.live if t.is_overdue(today)), today),
            f"Open with {literal(reader)}": task_lines(
                view, open_between(items, people, person) if person else (), today
            ),
            **named_ahead(snapshot, people, joined(material), today, with_today=True),
        }
        last = (
            f"The last is of {say_day(earlier[-1].day, today)}."
            if earlier
            else "No earlier one is on file."
        )
        return Gathered(
            today,
            facts(f"Update for {literal(reader)}, since {say_day(since, today)}. {last}", groups),
            reader,
            material=material,
            reach=view.reach,
            withheld=withheld,
            cautions=items.problems,
        )

    def _reader(self, people: People, earlier: Sequence[DatedText], today: date) -> Person | None:
        """Whoever is named, else the owner's manager, else whom the last update greeted."""
        if self.text:
            is_group = re.search(r"(?i)\b(team|staff|everyone|all|org|leads|directs)\b", self.text)
            return None if is_group and not people.matching(self.text) else people.find(self.text)
        managers = [p for p in people.all if p.relation == "manager" and p.is_here(today)]
        if len(managers) == 1:
            return managers[0]
        greeted = _greeted(people, earlier[-1]) if earlier else None
        return greeted if greeted and greeted.is_here(today) else None


def _earlier_updates(view: View, today: date) -> list[DatedText]:
    """The owner's own of the last year, oldest first. Their file or folder is named so."""
    view = view.unlogged()
    recent = takewhile(lambda pair: (today - pair[0]).days < 366, newest_notes(view))
    named = islice((note for _, note in recent if _AN_UPDATE.search(note.path)), 10)
    return sorted(entry for note in named for entry in entries_of(view, note) if entry.day <= today)


def _drafted_before(snapshot: Snapshot, reader: str) -> list[DatedText]:
    """Earlier days' drafts of this very update, which were written for the same reader."""
    view, ending = snapshot.view.unlogged(), f"-{slug(f'draft {reader} update')}"
    drafts = (
        (day, path)
        for path in view.root.walk(view.root.config.folders.documents)
        if ending in path and (day := date_of_name(path)) and day < snapshot.today
    )
    texts = ((day, path, view.read(path)) for day, path in sorted(drafts)[-1:])
    return [
        DatedText(day, path, front_matter.parse(text).body) for day, path, text in texts if text
    ]


def _addressed_to(
    people: People, person: Person | None, updates: list[DatedText]
) -> list[DatedText]:
    return [each for each in updates if _greeted(people, each) == person] or updates


def _greeted(people: People, update: DatedText) -> Person | None:
    named = people.named_in(next(statements(update.text), "")[:40])
    return named[0] if len(named) == 1 else None
