"""The ledger: every commitment that a view can see, wherever it is written."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from costa_bot.notes.checkboxes import Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.discretion import is_withheld
from costa_bot.notes.people import People, Person
from costa_bot.notes.reading import reading_of
from costa_bot.notes.tasks import priorities
from costa_bot.notes.tasks.gathering import Gathering, Item, Standing, rank
from costa_bot.root.view import OwnersView, ReadLog, View, everywhere


class _Contents:
    """What stays the same for as long as no note changes."""

    def __init__(self, view: View, today: date) -> None:
        gathered, self.today = Gathering(view, today), today
        self.people, self.problems, self.items = gathered.people, gathered.problems, gathered.items
        if view.reach is not everywhere:
            self.items = [item for item in self.items if not is_withheld(view, item.task)]
        self.standing: defaultdict[Standing, list[Task]] = defaultdict(list)
        self.by_person: defaultdict[Person, list[Item]] = defaultdict(list)
        """Less the closed ones, which are most of an archive."""
        for item in self.items:
            self.standing[item.standing].append(item.task)
            for person in item.people if item.task.is_open else ():
                self.by_person[person].append(item)
        self.private: dict[str, str] = {}
        """For each file whose items the model may not see, the private file that makes it so."""
        if (public := view.public) is not view:
            pages = {p.page for p in self.people.all if p.page and not public.shows(p.page)}
            paths = {*(item.task.path for item in self.items), *(p.path for p in self.problems)}
            named = ((item.task.path, person.page) for item in self.items for person in item.people)
            self.private = {path: page for path, page in named if page and page in pages}
            has_patterns = bool(public.root.config.private)
            for path in paths:
                # Asking the view about each file would take as long as all the rest.
                note = gathered.notes.get(path)
                is_plain = note and not (
                    note.is_private or (has_patterns and public.root.hides_name(path))
                )
                if not (is_plain or public.shows(path)):
                    self.private[path] = path

    @cached_property
    def by_urgency(self) -> list[Task]:
        return priorities.by_urgency(self.standing["live"], self.today)

    @cached_property
    def by_place(self) -> dict[tuple[str, int], Item]:
        return {(item.task.path, item.task.line): item for item in self.items}


@dataclass(frozen=True)
class Ledger:
    """Each list logs the files of its items as read. Tasks are in the order of their files."""

    _view: View
    _contents: _Contents

    @property
    def live(self) -> list[Task]:
        """Open and current. Some may not have started yet."""
        return self.used(self._contents.standing["live"])

    @property
    def old(self) -> list[Task]:
        """Open, but in a note that time has passed by, or with somebody who has left."""
        return self.used(self._contents.standing["old"])

    @property
    def on_pages(self) -> list[Task]:
        """Boxes with no owner or date on people's pages. Only `with_person` counts them."""
        return self.used(self._contents.standing["on a page"])

    @property
    def by_urgency(self) -> list[Task]:
        """`live`, with the most pressing first."""
        return self.used(self._contents.by_urgency)

    @property
    def closed(self) -> list[Task]:
        return self.used(self._contents.standing["closed"])

    @property
    def problems(self) -> tuple[str, ...]:
        """What could not be read, and so may hold more."""
        self._log(problem.path for problem in self._contents.problems)
        return tuple(problem.text for problem in self._contents.problems)

    @property
    def people(self) -> People:
        return self._contents.people

    @property
    def unlogged(self) -> "Ledger":
        """For looking through many items. Pass those that are then shown to `used`."""
        return replace(self, _view=replace(self._view, log=ReadLog()))

    def person(self, name: str) -> Person:
        """As `People.find`, whose answer may hold a name that only a private note gives."""
        return people_with_all_notes(self._view).find(name)

    def with_person(self, person: Person, *, old: bool = False) -> list[Task]:
        """What is live between the owner and them, or else what is old. The newest note first."""
        wanted = ("old",) if old else ("live", "on a page")
        items = self._contents.by_person.get(person, ())
        found = (item.task for item in items if item.standing in wanted)
        tasks = [t if t.person == person.name else replace(t, person=person.name) for t in found]
        task_file = self._view.root.tasks
        return self.used(sorted(tasks, key=lambda task: rank(task, task_file), reverse=True))

    def as_read(self, task: Task) -> Task:
        """A line of a file, with the person, promise and due date that the ledger gives it."""
        item = self._contents.by_place.get((task.path, task.line))
        is_same = item and item.task.fingerprint == task.fingerprint
        return self.used([item.task])[0] if item and is_same else task

    def copies_left_open(self, task: Task, today: date) -> list[Task]:
        """The copies that would take its place if only this line were closed today."""
        item, task_file = self._contents.by_place.get((task.path, task.line)), self._view.root.tasks
        closed = rank(replace(task, is_open=False, closed_on=today), task_file)
        return self.used(
            copy
            for copy in (item.copies if item else ())
            if copy.path != task_file
            and (copy.path, copy.line) not in self._contents.by_place
            and copy.day in (None, task.day)
            and rank(copy, task_file) >= closed
        )

    def used(self, tasks: Iterable[Task]) -> list[Task]:
        """Logs their files as read."""
        tasks = list(tasks)
        self._log(task.path for task in tasks)
        return tasks

    def counted(self, tasks: Iterable[Task]) -> None:
        """For those that are in a result but not in its words. Only private ones are logged."""
        self._log(self._contents.private.keys() & {task.path for task in tasks})

    def _log(self, paths: Iterable[str]) -> None:
        # They were judged when the ledger was made, and none has changed since.
        distinct, private = dict.fromkeys(paths), self._contents.private
        self._view.log.add(*distinct)
        for path in private.keys() & distinct:
            self._view.shows(private[path])


def ledger(view: View, today: date) -> Ledger:
    """It is worked out again only when a note, a setting or the day has changed."""
    whose = (
        "ledger",
        isinstance(view, OwnersView),
        view.public.root.config.private,
        view.reach is everywhere,
    )
    # Only the last is kept, as each prep has a reach of its own.
    kept: dict[object, _Contents] = reading_of(view).once(whose, dict)
    contents = kept.get((view.reach, today))
    if contents is None:
        contents = _Contents(replace(view, log=ReadLog()), today)
        kept.clear()
        kept[view.reach, today] = contents
    return Ledger(view, contents)
