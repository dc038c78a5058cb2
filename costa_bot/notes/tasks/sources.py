"""Which notes the ledger draws on, and what it cannot read in them."""

import re
from dataclasses import dataclass, replace

from costa_bot.dates.spelling import UNCLEAR_DATE
from costa_bot.errors import CostaError
from costa_bot.notes.checkboxes import CHECKBOX, Task, parse_tasks
from costa_bot.notes.dating import date_of_heading
from costa_bot.notes.prose import headings, prose_lines
from costa_bot.notes.reading import Note
from costa_bot.root import layout
from costa_bot.root.text import lines_of, one_line
from costa_bot.root.view import View

# Other people's words, and COSTA's own. Uploads, canvases and drafts are among the documents.
_NOT_THE_OWNERS = (layout.SAVED, layout.BRIEFS, layout.CALENDARS, f"{layout.CONTEXT}/linkedin")
_TEMPLATE = re.compile(r"(?i)(?<![^\W_])template(?:s?/|\.\w+$)")


@dataclass(frozen=True)
class Problem:
    path: str
    text: str


def holds_commitments(view: View, note: Note) -> bool:
    return not (
        note.is_transcript
        or not note.path.casefold().endswith((*layout.TEXT_SUFFIXES, ".markdown"))
        or layout.is_under(note.path, *_NOT_THE_OWNERS, view.root.config.folders.documents)
        or layout.steers(note.path)
        or _TEMPLATE.search(note.path)
    )


def boxes_of(view: View, note: Note, *, is_one_on_one: bool) -> tuple[list[Task], str]:
    """Its tasks, and what could not be read. Under a date that cannot be read, they have none."""
    try:
        if note.path == view.root.tasks:
            text = view.read(note.path) or ""
            # A dated list is parsed again, because its date says nothing of a task's age.
            is_as_noted = note.tasks and not (note.day or note.meetings)
            listed = list(note.tasks) if is_as_noted else parse_tasks(text, note.path)
            return listed, _open_fence(text, note.path)
        if not is_one_on_one or note.problem:
            return list(note.tasks), note.problem
        unread = _under_unread_dates(view, note) if note.unclear_heading else {}
    except CostaError as error:
        return [], str(error)
    tasks = [replace(t, created=None) if t.line in unread else t for t in note.tasks]
    undated = (task for task in tasks if task.is_open and not task.created)
    titles = (unread.get(task.line) or _unclear_date(task) for task in undated)
    if title := next(filter(None, titles), ""):
        said = f"I cannot read the date “{one_line(title, 60)}” in {note.path}"
        return tasks, f"{said}, so its tasks count as new. Write it as YYYY-MM-DD."
    return tasks, ""


def _open_fence(text: str, path: str) -> str:
    """What to say if a code block that is never closed has boxes in it."""
    if "```" not in text and "~~~" not in text:
        return ""
    prose = prose_lines(f"{text}\nbelow")
    start = max((index + 1 for index, line in enumerate(prose) if line.strip()), default=0)
    if not any(map(CHECKBOX.match, lines_of(text)[start:])):
        return ""
    return f"A code block in {path} is never closed, so the boxes below it are not read. Close it."


def _unclear_date(task: Task) -> str:
    names = (task.section, task.path.rpartition("/")[2])
    return next((name for name in names if UNCLEAR_DATE.search(name)), "")


def _under_unread_dates(view: View, note: Note) -> dict[int, str]:
    """By line, the heading of each task whose meeting has a date that cannot be read."""
    found = headings(view.read(note.path) or "")
    level = next((each.level for each in found if each.title == note.unclear_heading), 0)
    ahead, title, unread = [each for each in reversed(found) if each.level <= level], "", {}
    for task in note.tasks:
        while ahead and ahead[-1].index < task.line:
            title = ahead.pop().title
        if re.search(r"\d", title) and not date_of_heading(title, note.path):
            unread[task.line] = title
    return unread
