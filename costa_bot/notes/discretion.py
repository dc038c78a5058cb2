"""Keeping back the tasks that come from a 1-on-1, in files that may otherwise be shown."""

from urllib.parse import unquote

from costa_bot.notes.checkboxes import Task, parse_tasks
from costa_bot.notes.reading import reading_of
from costa_bot.root.text import lines_of
from costa_bot.root.view import View


def without_their_tasks(view: View) -> dict[str, str]:
    """For a view without 1-on-1s: the new text of each file that has a task from or for one.

    Such a task and what is indented under it become empty lines, so the rest keep their numbers.
    """
    texts = {}
    for note in reading_of(view).notes.values():
        if any(_is_withheld(view, task) for task in note.tasks):
            # Parsed again, as the file may have changed since and the numbers must be right.
            text = view.consult(note.path) or ""
            if lines := {t.line for t in parse_tasks(text, note.path) if _is_withheld(view, t)}:
                texts[note.path] = _blanked(text, lines)
    return texts


def _is_withheld(view: View, task: Task) -> bool:
    """What is to be raised is the agenda of the next 1-on-1."""
    source = unquote(task.source).strip("[]").partition("|")[0].partition("#")[0]
    return task.promise == "raise" or bool(source and not view.shows(source))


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
