"""What is open: in tasks.md, and with one person."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from costa_bot.errors import CostaError
from costa_bot.notes.archive import date_of_name
from costa_bot.notes.checkboxes import Task, parse_tasks
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.people import People, Person
from costa_bot.notes.running_files import dated_sections
from costa_bot.notes.tasks.finding import matching
from costa_bot.root.stamps import ByStamp
from costa_bot.root.text import fold
from costa_bot.root.view import View

_parsed = ByStamp[list[Task]]()


def all_tasks(view: View) -> list[Task]:
    """Those of tasks.md, closed ones included."""
    return parse_tasks(view.read(view.root.tasks) or "", view.root.tasks)


def open_with(
    view: View, people: People, person: Person, listed: list[Task] | None = None
) -> list[Task]:
    """Their lines in tasks.md, then the checkboxes in their notes, newest first.

    A caller that asks about many people passes each one's share of `by_person` as `listed`.
    """
    if listed is None:
        listed = by_person(people, all_tasks(view))[person]
    theirs = [replace(task, person=person.name) for task in listed]
    # A checkbox is often carried over from note to note. Its newest copy says how it stands.
    seen = {(fold(task.text), task.person) for task in theirs}
    for task in sorted(_in_notes(view, person), key=lambda t: t.created or date.min, reverse=True):
        named = people.matching(task.person) if task.person else [person]
        name = person.name if person in named else task.person
        key = (fold(task.text), name)
        # Asking whether a note is private opens it, so that waits until it has something to show.
        if task.is_open and key not in seen:
            if not view.uses(task.path):
                continue
            theirs.append(replace(task, person=name))
        seen.add(key)
    return theirs


def candidates(view: View, listed: list[Task], text: str) -> list[Task]:
    """The open tasks that some words could mean. People's notes are read only if none is listed."""
    if found := matching([task for task in listed if task.is_open], text):
        return found
    people = people_with_all_notes(view)
    noted = [task for person in people.all for task in open_with(view, people, person, [])]
    return matching(noted, text)


def by_person(people: People, tasks: list[Task]) -> defaultdict[Person, list[Task]]:
    """The open tasks, by each person whom they concern."""
    found = defaultdict(list)
    for task in (task for task in tasks if task.is_open):
        for person in set(people_of(people, task)):
            found[person].append(task)
    return found


def people_of(people: People, task: Task) -> list[Person]:
    """A promise's person, or whoever a plain task links to. A name that fits two is nobody's."""
    matches = map(people.matching, [task.person] if task.person else task.links)
    return [found[0] for found in matches if len(found) == 1]


def _in_notes(view: View, person: Person) -> Iterator[Task]:
    for path in (*person.files, *filter(None, [person.page])):
        try:
            yield from _checkboxes(view, path)
        except (CostaError, OSError):
            continue  # `doctor` names a note that cannot be read.


def _checkboxes(view: View, path: str) -> list[Task]:
    """A note's tasks. Each is as old as its note, or as the dated heading above it."""

    def read() -> list[Task]:
        text = (view.read(path) if path in view.pending else view.root.read(path)) or ""
        tasks = parse_tasks(text, path) if "]" in text else []
        days = {}
        if tasks and not date_of_name(path):
            days = {i + 1: s.day for s in dated_sections(text) for i in range(s.start, s.stop)}
        return [
            replace(task, created=task.created or date_of_name(path) or days.get(task.line))
            for task in tasks
        ]

    return read() if path in view.pending else _parsed.get(f"{view.root.path}/{path}", read, path)
