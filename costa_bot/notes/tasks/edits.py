"""Adding, closing and snoozing. Each changes one line, and keeps every other byte."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from costa_bot.errors import CostaError, UsageError
from costa_bot.notes.checkboxes import (
    BLOCK_ID,
    CHECKBOX,
    FIELD,
    PROMISES,
    Promise,
    Task,
    field_name,
    parse_tasks,
    plain_title,
    sections_of,
)
from costa_bot.notes.people import Person
from costa_bot.notes.prose import Heading, end_of_words, hiding_nothing, inserted, prose_lines
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of

MAX_TASK_CHARS = 1_000
TYPED = "typed"
"""The source of a promise that the owner put in their own words."""

_SKELETON = "# Tasks\n\n## Today\n\n## This week\n\n## Backlog\n"
# A backslash at these places keeps words from passing for a tag or a field.
_BEFORE_TAG = re.compile(rf"(?i)(?=#(?:{'|'.join(PROMISES)}))")
_FIELD_OPENING = re.compile(r"([\[(]\w++:)(?=:)")


def add_task(
    overlay: Overlay,
    text: str,
    *,
    today: date,
    due: date | None = None,
    person: Person | str | None = None,
    promise: Promise | None = None,
    source: str = "",
    path: str | None = None,
) -> Task:
    """Puts a line in tasks.md, under the heading that fits its due date."""
    path = path or overlay.root.tasks
    line = _line(text, today, due, person, promise, source or (TYPED if promise else ""))
    before = overlay.read(path) or _SKELETON
    index, spaced = _place(before, _section_for(due, today))
    after = inserted(before, index, f"\n{line}" if spaced else line)
    added = _task_at(after, path, index + spaced + 1)
    if added is None:
        raise CostaError(
            f"A task added to {path} would be inside a code block or comment. Close that."
        )
    overlay.write(path, after)
    return added


def close_task(overlay: Overlay, task: Task, today: date) -> Task:
    def ticked(line: str, prose: str, box: re.Match[str]) -> str:
        line = _with_date(line, prose, "completion", "✅", today)
        return f"{line[: box.start('mark')]}x{line[box.end('mark') :]}"

    return _edit(overlay, task, ticked)


def snooze_task(overlay: Overlay, task: Task, until: date) -> Task:
    return _edit(overlay, task, lambda line, prose, _: _with_date(line, prose, "due", "📅", until))


def _line(
    text: str,
    today: date,
    due: date | None,
    person: Person | str | None,
    promise: Promise | None,
    source: str,
) -> str:
    if len(text) > MAX_TASK_CHARS:
        raise UsageError(f"A task is one line of up to {MAX_TASK_CHARS:,} characters. Shorten it.")
    words = " ".join(text.split())
    if box := CHECKBOX.match(words):
        words = box["text"]
    if not words:
        raise UsageError("A task needs some words.")
    if promise or source:
        words = _FIELD_OPENING.sub(r"\1\\", _BEFORE_TAG.sub(r"\\", words))
    name = person.name if isinstance(person, Person) else person or ""
    name = " ".join(re.sub(r"[\[\]|#^/<%`]", " ", name).split())
    source = re.sub(r"[\[\]()<`]|%(?=%)", lambda c: f"%{ord(c[0]):X}", " ".join(source.split()))
    parts = (
        words,
        name and f"[[{name}]]",
        promise and f"#{promise}",
        source and f"(source:: {source})",
        f"➕ {today}",
        due and f"📅 {due}",
    )
    return hiding_nothing(f"- [ ] {' '.join(part for part in parts if part)}")


def _section_for(due: date | None, today: date) -> str:
    sunday = today + timedelta(days=6 - today.weekday())
    return "backlog" if not due or due > sunday else "today" if due <= today else "this week"


def _place(text: str, section: str) -> tuple[int, bool]:
    """The index for a new line, and whether a blank line must come before it."""
    lines = prose_lines(text)
    found = sections_of(lines)
    live = list(_unfinished(found))
    fitting = (
        start
        for wanted in (section, "inbox", "to do", "todo", "this week", "backlog")
        for title, start in live
        if title.startswith(wanted)
    )
    start = next(fitting, live[-1][1] if live else 0)
    stop = next((heading.index for heading in found if heading.index >= start), None)
    index = end_of_words(text, start, stop)
    boxes = [i for i in range(start, index) if CHECKBOX.match(lines[i])]
    if not boxes:
        has_gap = index + 1 < len(lines) and not lines_of(text)[index].strip()
        return (index + 1, False) if has_gap else (index, index > 0)
    # After the list, with its indented notes, and before any footer or query under it.
    after = boxes[-1] + 1
    while after < index and lines[after].strip() and lines[after][0] in " \t>":
        after += 1
    return after, False


def _unfinished(sections: list[Heading]) -> Iterator[tuple[str, int]]:
    """The title and first line of each, less those for finished tasks and any under them."""
    finished: Heading | None = None
    for heading in sections:
        if finished and heading.level > finished.level:
            continue
        title = plain_title(heading.title)
        finished = heading if title.startswith(("done", "complete", "archive")) else None
        if not finished:
            yield title, heading.index + 1


def _edit(overlay: Overlay, task: Task, change: Callable[[str, str, re.Match[str]], str]) -> Task:
    text = overlay.read(task.path) or ""
    current = _task_at(text, task.path, task.line)
    if current and current.text == task.text:
        lines, prose = lines_of(text), prose_lines(text)[task.line - 1]
        if box := CHECKBOX.match(prose):
            lines[task.line - 1] = change(lines[task.line - 1], prose, box)
            if edited := _task_at("".join(lines), task.path, task.line):
                overlay.write(task.path, "".join(lines))
                return edited
    raise CostaError(f"{task.path} has just changed. Try again.")


def _task_at(text: str, path: str, line: int) -> Task | None:
    return next((task for task in parse_tasks(text, path) if task.line == line), None)


def _with_date(line: str, prose: str, key: str, emoji: str, day: date) -> str:
    """Sets a date in the line's own style. `prose` is the line with its comments blanked."""
    fields = list(FIELD.finditer(prose))
    if old := next((field for field in reversed(fields) if field_name(field) == key), None):
        start, end = old.span("day" if old["day"] else "value")
        return f"{line[:start]}{day}{line[end:]}"
    is_dataview = not any(field["sign"] for field in fields) and any(
        field_name(field) in ("due", "created", "scheduled", "start") for field in fields
    )
    # Obsidian wants a block's id last.
    end = len(BLOCK_ID.sub("", prose).rstrip())
    new = f"[{key}:: {day}]" if is_dataview else f"{emoji} {day}"
    return f"{line[:end]} {new}{line[end:]}"
