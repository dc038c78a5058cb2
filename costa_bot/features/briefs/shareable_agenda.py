"""An agenda to send before a 1-on-1, from a run that can reach nothing confidential."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from pathlib import PurePosixPath

from costa_bot.cards.events import say_event
from costa_bot.cards.withheld import withheld_from
from costa_bot.dates.spelling import say_day
from costa_bot.engine.arguments import free_text
from costa_bot.engine.plans import packaged_command
from costa_bot.engine.snapshot import Snapshot
from costa_bot.features.briefs.artefact import Gathered
from costa_bot.features.briefs.drafted import Drafted
from costa_bot.features.briefs.facts import facts, task_names
from costa_bot.features.briefs.news import statements
from costa_bot.features.briefs.prep import next_one_on_one, open_between
from costa_bot.notes.checkboxes import CHECKBOX, Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, Person, one_on_ones
from costa_bot.notes.people.mentions import Mentions
from costa_bot.notes.prose import prose_lines
from costa_bot.notes.tasks.ledger import Ledger, ledger
from costa_bot.root import layout
from costa_bot.root.text import literal, slug
from costa_bot.root.view import View

_GROUPS = {
    "owe": "From me",
    "waiting": "From you",
    "raise": "To discuss",
    None: "Also",
}
_SAID_TO = re.compile(r"(?i)(?:tell|ask|send|show|thank|remind) (\S+)")
_NEXT_TIME = re.compile(
    r"(?i)\W*(?:for |agenda |topics? (?:for )?)*next (?:time|1\W?(?:on\W?)?1|week|meeting)\b\W*"
)


class ShareAgenda(Drafted):
    """Draft an agenda to send before a 1-on-1."""

    hint = "To send before a 1-on-1."
    text: str = free_text("PERSON")

    def gather(self, snapshot: Snapshot) -> Gathered:
        today, people = snapshot.today, people_with_all_notes(snapshot.view)
        person = people.find(self.text)
        view = snapshot.view.narrowed(withheld_from(snapshot, person).reach)
        between = _theirs_to_see(ledger(view, today).unlogged, people, person)
        event = next_one_on_one(snapshot, people, person)
        when = (
            f"{say_day(event.start.date(), today)}, {say_event(event)}"
            if event
            else "Our next 1-on-1"
        )
        groups = {
            label: task_names(view, (t for t in between if t.promise == kind))
            for kind, label in _GROUPS.items()
        }
        groups["From last time"] = list(map(literal, _topics_from_last_time(view, person, today)))
        command = packaged_command(snapshot, self.name)

        def reach(path: str) -> bool:
            """Only the owner's voice. Even a journal or a record may tell too much."""
            is_voice = slug(PurePosixPath(path).stem) in ("writing-style", "writing-samples")
            return path == command.id or (is_voice and layout.steers(path))

        return Gathered(today, facts(when, groups), person.name, reach=reach)


def _theirs_to_see(items: Ledger, people: People, person: Person) -> list[Task]:
    """Their promises, the boxes of their 1-on-1s and page, and tasks such as "tell Tom the date".

    A task that only names them or links to them, such as "talk to HR about [[Tom]]", is left out.
    """
    names_them = Mentions(people, person).are_in
    return [
        task
        for task in open_between(items, people, person)
        if (task.promise and task.person)
        or task.path == person.page
        or people.owner_of(task.path) == person
        or ((said := _SAID_TO.match(task.text)) and names_them(said[1]))
    ]


def _topics_from_last_time(view: View, person: Person, today: date) -> list[str]:
    """What the last 1-on-1 left for next time. A line jotted down since does not hide it."""
    notes = (each for each in one_on_ones(view, person) if each.is_dated and each.day <= today)
    topics: list[str] = []
    for note in islice(notes, 2):
        topics += _for_next_time(note.text)
        if len(list(statements(note.text))) > 1:
            break
    return topics


def _for_next_time(text: str) -> Iterator[str]:
    """The rest of each line that starts "next time", and the list under one that says no more."""
    depth: int | None = None
    for line in filter(str.strip, prose_lines(text)):
        item = re.match(r"(\s*)(?:[-*+]|\d+[.)])\s+(.*)", line)
        if found := _NEXT_TIME.match(line):
            rest = line[found.end() :].strip()
            depth = None if rest else len(item[1]) if item else -1
            yield from [rest] if rest else []
        elif item and depth is not None and len(item[1]) > depth:
            yield from [] if CHECKBOX.match(line) else [item[2].strip()]
        else:
            depth = None
