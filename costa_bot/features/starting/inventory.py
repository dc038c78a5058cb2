"""What a root holds, as COSTA sees it: the last thing that `init` says."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from costa_bot.calendars import Calendars, Event
from costa_bot.notes.people import load_people
from costa_bot.notes.reading import Note, all_notes, read_note
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.markdown import literal
from costa_bot.root.text import count
from costa_bot.root.view import View
from costa_bot.settings import Settings

NAMED_MEETINGS = 8


@dataclass(frozen=True)
class Inventory:
    notes: int
    people: int
    task_file: str
    tasks: int
    """The open ones in the task file."""
    tasks_in_notes: int
    meetings: tuple[Event, ...]
    calendar_problems: tuple[str, ...]

    def summary(self) -> str:
        people = "1 person" if self.people == 1 else f"{self.people:,} people"
        tasks = count(self.tasks, "open task")
        if self.tasks_in_notes:
            tasks += f" in {literal(self.task_file)} ({self.tasks_in_notes:,} in other notes)"
        found = [count(self.notes, "note"), people, tasks]
        if self.calendar_problems and not self.meetings:
            return f"Found {found[0]}, {found[1]} and {found[2]}. Today's meetings are not known."
        named = [
            f"{event.start:%H:%M} {literal(event.title)}"
            for event in self.meetings[:NAMED_MEETINGS]
        ]
        if len(self.meetings) > NAMED_MEETINGS:
            named.append("…")
        today = f"{count(len(self.meetings), 'meeting')} today"
        return f"Found {', '.join(found)} and {today}{': ' if named else ''}{', '.join(named)}."

    def as_data(self) -> dict[str, Any]:
        counts: dict[str, Any] = {"notes": self.notes, "people": self.people, "tasks": self.tasks}
        counts |= {"task_file": self.task_file}
        return counts | {"tasks_in_notes": self.tasks_in_notes, "meetings": len(self.meetings)}


def take_inventory(root: Root, settings: Settings, today: date) -> Inventory:
    view = View(root)
    calendars = Calendars.of(settings)
    # The feeds arrive while the notes are counted.
    with ThreadPoolExecutor(1) as pool:
        fetching = pool.submit(asyncio.run, calendars.refresh(timedelta(0)))
        notes = [n for n in all_notes(view) if n.path != root.tasks and not layout.steers(n.path)]
        in_notes = sum(map(_open_tasks, notes))
        people = len(load_people(view).all)
        tasks = _open_tasks(read_note(view, root.tasks))
        unfetched = fetching.result()
    agenda = calendars.agenda(view, today, 1)
    meetings = tuple(event for event in agenda.on(today) if not event.fills_days)
    problems = tuple(dict.fromkeys((*unfetched, *agenda.problems)))
    return Inventory(len(notes), people, root.tasks, tasks, in_notes, meetings, problems)


def _open_tasks(note: Note | None) -> int:
    return sum(task.is_open for task in note.tasks) if note else 0
