"""Keeping back the tasks that come from a 1-on-1, in files that may otherwise be shown."""

from functools import lru_cache
from urllib.parse import unquote

from costa_bot.notes.checkboxes import Task, parse_tasks
from costa_bot.notes.people.loading import census_of
from costa_bot.notes.reading import Note, reading_of
from costa_bot.root.text import lines_of, slug
from costa_bot.root.view import View

# The task file is long, and is the same for one prep after another.
_tasks_in = lru_cache(maxsize=1)(parse_tasks)


def without_their_tasks(view: View) -> dict[str, str]:
    """For a view that lacks some 1-on-1s: the new text of each file with a task from or for one.

    Such a task and what is indented under it become empty lines, so the rest keep their numbers.
    """
    texts, reading = {}, reading_of(view)

    def may_hold_one(note: Note) -> bool:
        return any(task.source or task.promise == "raise" for task in note.tasks)

    suspects = reading.once("may withhold", lambda: [*filter(may_hold_one, reading.notes.values())])
    for note in suspects:
        if view.reach(note.path) and any(is_withheld(view, task) for task in note.tasks):
            # Parsed again, as the file may have changed since and the numbers must be right.
            text = view.consult(note.path) or ""
            if lines := {t.line for t in _tasks_in(text, note.path) if is_withheld(view, t)}:
                texts[note.path] = _blanked(text, lines)
    return texts


def is_withheld(view: View, task: Task) -> bool:
    """Whether it comes from a file that the view lacks, or is the agenda of such a 1-on-1."""
    source = task.source and unquote(task.source).strip("[]").partition("|")[0].partition("#")[0]
    if source and not view.shows(source):
        return True
    return task.promise == "raise" and not _reaches_one_on_ones_of(view, task.person or "")


def _reaches_one_on_ones_of(view: View, name: str) -> bool:
    """Tried on a made-up note in that person's folder, as they may have no 1-on-1 yet."""
    meant = census_of(view).people.matching(name) if name else []
    whose = slug(meant[0].name) if len(meant) == 1 else "_"
    return view.reach(f"{view.root.config.folders.one_on_ones}/{whose}/next.md")


def _blanked(text: str, numbers: set[int]) -> str:
    kept, under = [], None
    for number, line in enumerate(lines_of(text), 1):
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip(" >"))
        if under is not None and indent <= under and line.strip():
            under = None
        if under is None and number in numbers:
            under = indent
        kept.append(line if under is None else "\n")
    return "".join(kept)
