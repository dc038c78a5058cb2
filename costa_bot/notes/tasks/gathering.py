"""Which boxes in the notes are commitments, whose they are, and whether they still count."""

import sys
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import lru_cache

from costa_bot.notes.checkboxes import Promise, Task
from costa_bot.notes.confidential import people_with_all_notes
from costa_bot.notes.copies import original_of
from costa_bot.notes.people import Person
from costa_bot.notes.reading import Note, all_notes
from costa_bot.notes.tasks.deadlines import with_deadline, with_listed_deadline
from costa_bot.notes.tasks.items import Item, Standing
from costa_bot.notes.tasks.owners import Owners, Place
from costa_bot.notes.tasks.repeats import as_it_rings_next
from costa_bot.notes.tasks.sources import Problem, boxes_of, holds_commitments
from costa_bot.root import layout
from costa_bot.root.text import folded_words
from costa_bot.root.view import View

LIVE_DAYS = 60


@dataclass(frozen=True)
class Boxes:
    """Every box that is a commitment, with all its copies, in the order of their files."""

    items: list[Item]
    by_file: Mapping[str, Sequence[Item]]
    current: list[Item]
    """The open ones and their closed copies. The rest are most of an archive, and seldom wanted."""
    conflict_copies: frozenset[str]
    problems: list[Problem]

    def at(self, path: str, line: int) -> Item | None:
        items = self.by_file.get(path, ())
        index = bisect_left(items, line, key=lambda item: item.task.line)
        return next((item for item in items[index : index + 1] if item.task.line == line), None)


def gather(view: View, today: date) -> Boxes:
    return _Gathering(view, today).boxes()


def is_kept(task: Task, today: date) -> bool:
    return task.kept_on is not None and (today - task.kept_on).days <= LIVE_DAYS


@dataclass(frozen=True, slots=True)
class _Read:
    """What one note gives."""

    note: Note
    whose: Hashable
    items: tuple[Item, ...] = ()
    problem: str = ""
    could_be_a_copy: bool = False
    """By its name, which is slow to tell."""


@lru_cache(maxsize=2)
def _kept_for(circumstances: Hashable) -> dict[str, _Read]:
    """By path, so that one edit does not have all the notes read again."""
    return {}


class _Anything:
    def __contains__(self, path: object) -> bool:
        return True


class _Gathering:
    def __init__(self, view: View, today: date) -> None:
        self._view, self._today, self._task_file = view, today, view.root.tasks
        self._recently = today - timedelta(days=LIVE_DAYS)
        self._people = people_with_all_notes(view)
        self._owners = Owners(self._people, view.root.config.name)
        self._pages = {person.page: person for person in self._people.all}
        self._last_met: dict[Person, date] = {}
        self._notes = {note.path: note for note in all_notes(view)}
        config = view.root.config
        settings = (view.root.path, config.name, config.zone, config.folders, self._task_file)
        self._kept = _kept_for((*settings, today, *self._people.all))
        self._whose: dict[str | None, Hashable] = {}
        """All that a note's items depend on besides the note, for those that are somebody's."""
        for person in self._people.all:
            met = (person.name, person.page, self._last_met_with(person))
            self._whose |= {person.page: ("page", met)} | dict.fromkeys(person.files, met)

    def boxes(self) -> Boxes:
        listed = self._notes.get(self._task_file) or Note(self._task_file)
        others = (path for path, note in self._notes.items() if note.tasks or note.problem)
        notes = (self._notes[path] for path in sorted(others) if path != self._task_file)
        read = [self._kept_or_read(note) for note in (listed, *notes)]
        items = [item for each in read for item in each.items]
        opened = {item.gist for item in items if item.task.is_open}
        suspects = (each.note.path for each in read if each.could_be_a_copy)
        return Boxes(
            items,
            {each.note.path: each.items for each in read if each.items},
            [item for item in items if item.gist in opened],
            frozenset(path for path in suspects if original_of(path, self._notes)),
            [Problem(each.note.path, each.problem) for each in read if each.problem],
        )

    def _kept_or_read(self, note: Note) -> _Read:
        kept, whose = self._kept.get(note.path), self._whose.get(note.path)
        if not (kept and kept.note is note and kept.whose == whose):
            kept = self._kept[note.path] = self._read_note(note, whose)
        return kept

    def _read_note(self, note: Note, whose: Hashable) -> _Read:
        if note.path != self._task_file and not holds_commitments(self._view, note):
            return _Read(note, whose)
        place, party = self._place_of(note)
        boxes, problem = boxes_of(self._view, note, is_one_on_one=place == "1-on-1")
        # It is theirs only by its folder, so nothing says when it must be read again.
        whose = object() if party and not whose else whose
        items = tuple(self._items_in(boxes, note, place, party))
        return _Read(note, whose, items, problem, bool(original_of(note.path, _Anything())))

    def _items_in(
        self, boxes: list[Task], note: Note, place: Place, party: Person | None
    ) -> Iterator[Item]:
        for task, people in filter(None, (self._read(box, note, place, party) for box in boxes)):
            if standing := self._standing(task, people, place, party):
                words = " ".join(folded_words(task.text)) or task.text
                gist = sys.intern(repr((words, task.person, task.promise == "waiting")))
                yield Item(task, standing, people, gist)

    def _place_of(self, note: Note) -> tuple[Place, Person | None]:
        if note.path == self._task_file:
            return "task file", None
        if party := self._people.owner_of(note.path):
            return "1-on-1", party
        if party := self._pages.get(note.path):
            return "page", party
        is_daily = layout.is_under(note.path, self._view.root.config.folders.journal)
        return "daily note" if is_daily else "elsewhere", None

    def _read(
        self, task: Task, note: Note, place: Place, party: Person | None
    ) -> tuple[Task, tuple[Person, ...]] | None:
        """With its deadline, person and promise. None if it is no commitment of the owner's."""
        if place == "task file":
            task = with_listed_deadline(task, self._today)
        else:
            task = with_deadline(task, task.created)
        if task.is_open:
            task = as_it_rings_next(task, self._today)
        linked = tuple(dict.fromkeys(filter(None, map(self._owners.person, task.links))))
        promise: Promise | None = task.promise
        text, name, person = task.text, task.person, party
        partners: tuple[Person, ...] = ()
        if promise:
            person = self._owners.person(name, party) if name else party
        elif owner := self._owners.of(task, place, party, note.attendees):
            partners = owner.partners
            if owner.who == "stranger":
                if place not in ("task file", "daily note"):
                    return None
            elif owner.who == "me":
                text, promise = owner.rest, "owe" if party else None
            else:
                text, promise, name, person = owner.rest, "waiting", owner.name, owner.who
        elif place == "elsewhere" and not (task.day or task.bad_due):
            return None
        people = (person,) if person else () if promise else linked
        name = people[0].name if people else name
        if partners:
            people = tuple(dict.fromkeys((*people, *partners)))
        day = None if place == "task file" else task.created
        if (text, promise, name, day) != (task.text, task.promise, task.person, task.note_day):
            task = replace(task, text=text, promise=promise, person=name, note_day=day)
        return task, people

    def _standing(
        self, task: Task, people: tuple[Person, ...], place: Place, party: Person | None
    ) -> Standing | None:
        if not task.is_open:
            return "closed"
        kept = is_kept(task, self._today)
        have_left = people and not any(each.is_here(self._today) for each in people)
        if (task.promise or party) and have_left:
            # What the owner promised, or put in their own list, is for them to drop.
            if task.promise != "owe" and place != "task file":
                return None
            return "live" if kept or (task.promise, place) == ("owe", "task file") else "old"
        if place == "task file" or kept:
            return "live"
        if place != "1-on-1" and layout.is_archived(task.path):
            return "old"
        days = (task.note_day, task.due, task.scheduled, task.starts, task.at and task.at.date())
        if any(day and day >= self._recently for day in days):
            return "live"
        if party and (place == "1-on-1" or task.note_day):
            is_latest = not task.note_day or task.note_day >= self._last_met_with(party)
            return "live" if is_latest else "old"
        if place == "page" and not task.day:
            return "live" if task.promise else "on a page"
        return "old" if any(days) or not self._was_edited_recently(task.path) else "live"

    def _last_met_with(self, person: Person) -> date:
        if person not in self._last_met:
            notes = filter(None, map(self._notes.get, (*person.files, person.page or "")))
            days = (
                day
                for note in notes
                if not note.is_transcript
                for day in note.meetings or [note.day] * (note.path != person.page)
            )
            met = (day for day in days if day and day <= self._today)
            self._last_met[person] = max(met, default=date.min)
        return self._last_met[person]

    def _was_edited_recently(self, path: str) -> bool:
        """It dates nothing, as a clone resets it. It only keeps a box just typed from being old."""
        with suppress(OSError):
            changed = self._view.root.locate(path).stat().st_mtime
            return (
                datetime.fromtimestamp(changed, self._view.root.config.zone).date()
                >= self._recently
            )
        return path in self._view.pending
