"""The ledger: every commitment that a view can see, wherever it is written."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from costa_bot.notes.checkboxes import Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.discretion import is_withheld
from costa_bot.notes.people import People, Person
from costa_bot.notes.reading import reading_of, sees_marked_notes
from costa_bot.notes.tasks import priorities
from costa_bot.notes.tasks.gathering import Boxes, gather
from costa_bot.notes.tasks.items import Item, Standing, each_once, rank
from costa_bot.notes.tasks.sources import Problem
from costa_bot.root.view import OwnersView, ReadLog, View, everywhere


@dataclass(frozen=True, eq=False)
class _Contents:
    """What stays the same for as long as no note changes."""

    boxes: Boxes
    people: People
    task_file: str
    today: date
    private: Mapping[str, str]
    """For each file whose items the model may not see, the private file that makes it so."""
    narrowed_to: View | None = None

    @cached_property
    def open(self) -> list[Item]:
        return [item for item in self._counted(self.boxes.current) if item.task.is_open]

    @cached_property
    def closed(self) -> list[Task]:
        return [item.task for item in self._counted(self.boxes.items) if not item.task.is_open]

    @cached_property
    def standing(self) -> Mapping[Standing, list[Task]]:
        found = defaultdict(list)
        for item in self.open:
            found[item.standing].append(item.task)
        return found

    @cached_property
    def by_person(self) -> Mapping[Person, list[Item]]:
        found = defaultdict(list)
        for item in self.open:
            for person in item.people:
                found[person].append(item)
        return found

    @cached_property
    def by_urgency(self) -> list[Task]:
        return priorities.by_urgency(self.standing["live"], self.today)

    @cached_property
    def by_place(self) -> dict[tuple[str, int], Item]:
        return {(item.task.path, item.task.line): item for item in self.open}

    @cached_property
    def problems(self) -> list[Problem]:
        view = self.narrowed_to
        return [each for each in self.boxes.problems if not view or view.reach(each.path)]

    def _counted(self, items: list[Item]) -> list[Item]:
        # A copy that is out of reach must not close or replace one that is within it.
        view = self.narrowed_to
        items = [item for item in items if view.reach(item.task.path)] if view else items
        items = each_once(items, self.task_file, self.boxes.conflict_copies)
        return [item for item in items if not is_withheld(view, item.task)] if view else items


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
        return self.used(self._contents.closed)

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
        item = self._contents.boxes.at(task.path, task.line)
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
    unlogged = replace(view, log=ReadLog())
    whole = _whole(replace(unlogged, reach=everywhere), today)
    if view.reach is everywhere:
        return Ledger(view, whole)

    def narrow() -> _Contents:
        return replace(whole, people=people_with_all_notes(unlogged), narrowed_to=unlogged)

    return Ledger(view, view.root.once((whole, view.reach), narrow))


def _whole(view: View, today: date) -> _Contents:
    view = view if _sees_more_than_the_model(view) else view.public
    whose = ("ledger", isinstance(view, OwnersView), view.public.root.config.private)
    by_day: dict[date, _Contents] = reading_of(view).once(whose, dict)
    if (contents := by_day.get(today)) is None:
        boxes, people = gather(view, today), people_with_all_notes(view)
        private = _private_files(view, boxes, people) if isinstance(view, OwnersView) else {}
        by_day.clear()
        contents = by_day[today] = _Contents(boxes, people, view.root.tasks, today, private)
    return contents


def _sees_more_than_the_model(view: View) -> bool:
    return isinstance(view, OwnersView) and bool(
        sees_marked_notes(view)
        or view.guarded.config.private
        or not view.public.shows(view.root.tasks)
    )


def _private_files(view: OwnersView, boxes: Boxes, people: People) -> dict[str, str]:
    public, notes = view.public, reading_of(view).notes
    pages = {each.page for each in people.all if each.page and not public.shows(each.page)}
    named = ((item.task.path, person.page) for item in boxes.items for person in item.people)
    private = {path: page for path, page in named if page and page in pages}
    has_patterns = bool(public.root.config.private)
    for path in {*(item.task.path for item in boxes.items), *(p.path for p in boxes.problems)}:
        # Asking the view about each file would take as long as all the rest.
        note = notes.get(path)
        is_plain = note and not (note.is_private or (has_patterns and public.root.hides_name(path)))
        if not (is_plain or public.shows(path)):
            private[path] = path
    return private
