"""Adding a line to the task file, under the heading that fits, and keeping every other byte."""

import re
from collections.abc import Collection
from datetime import date, datetime
from itertools import chain

from costa_bot.errors import CostaError, UsageError
from costa_bot.notes.checkboxes import (
    CHECKBOX,
    PROMISES,
    Promise,
    Task,
    plain_title,
    sections_of,
    task_at,
    with_finished,
)
from costa_bot.notes.people import Person
from costa_bot.notes.prose import end_of_words, hiding_nothing, inserted, prose_lines
from costa_bot.notes.task_fields import FieldStyle
from costa_bot.notes.tasks.priorities import near_until
from costa_bot.root.overlay import Overlay
from costa_bot.root.text import lines_of

MAX_TASK_CHARS = 1_000
TYPED = "typed"
"""The source of a promise that the owner put in their own words."""

_SKELETON = "# Tasks\n\n## Today\n\n## This week\n\n## Backlog\n"
_PUT_ASIDE = ("someday", "maybe", "icebox", "ideas", "waiting")
_HEADINGS = {
    "today": ("today", "now"),
    "this week": ("this week", "soon", "next"),
    "backlog": ("backlog", "later"),
}
_WAITING = re.compile(r"(?:blocked )?(?:a?waiting|delegated)(?: on| for)?(?: others| blocked)?")
# Obsidian's Kanban plug-in keeps a board's archive and its settings below these lines.
_END_OF_BOARD = re.compile(r"\*\*\*\s*$|%% kanban:settings")
# A backslash at these places keeps words from passing for a tag or a field.
_BEFORE_TAG = re.compile(rf"(?i)(?=#(?:{'|'.join(PROMISES)}))")
_FIELD_OPENING = re.compile(r"([\[(]\w++:)(?=:)")
_RULE = re.compile(r"[A-Za-z][A-Za-z0-9, ]*")


def add_task(
    overlay: Overlay,
    text: str,
    *,
    today: date,
    due: date | None = None,
    person: Person | str | None = None,
    promise: Promise | None = None,
    source: str = "",
    at: datetime | None = None,
    every: str = "",
) -> Task:
    """Adds a line to the task file, in that file's style and under the heading that fits it."""
    path = overlay.root.tasks
    if every and not _RULE.fullmatch(every):
        raise UsageError("A repeat is plain words, such as “every week on Friday”.")
    # The Tasks plug-in reads from the end, and stops at the alarm, which is not its.
    fields = {"at": at and f"{at:%F %H:%M}", "repeat": every, "created": today, "due": due}
    before = overlay.read(path) or _SKELETON
    style = FieldStyle.of(overlay.read_bytes(path), "".join(prose_lines(before)))
    dates = (style.written(name, value) for name, value in fields.items() if value)
    words = _words(text, person, promise, source or (TYPED if promise else ""))
    line = hiding_nothing(" ".join(("- [ ]", words, *dates)))
    day = due or (at.date() if at else None)
    section = _section_for(day, today, overlay.root.config.working_days)
    index, spaced = _place(before, section, is_awaited=promise == "waiting")
    after = inserted(before, index, f"\n{line}" if spaced else line)
    added = task_at(after, path, index + spaced + 1)
    if added is None:
        raise CostaError(
            f"A task added to {path} would be inside a code block or comment. Close that."
        )
    overlay.write(path, after)
    return added


def check_length(text: str) -> None:
    if len(text) > MAX_TASK_CHARS:
        raise UsageError(f"A task is one line of up to {MAX_TASK_CHARS:,} characters. Shorten it.")


def _words(text: str, person: Person | str | None, promise: Promise | None, source: str) -> str:
    check_length(text)
    words = " ".join(text.split())
    if (box := CHECKBOX.match(words)) and box["box"]:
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
    )
    return " ".join(filter(None, parts))


def _section_for(due: date | None, today: date, working_days: Collection[str]) -> str:
    if not due or due > near_until(today, working_days):
        return "backlog"
    return "today" if due <= today else "this week"


def _place(text: str, section: str, *, is_awaited: bool) -> tuple[int, bool]:
    """The index for a new line, and whether a blank line must come before it."""
    lines = prose_lines(text)
    found = sections_of(lines)
    live = [(plain_title(h.title), h.index + 1) for h, done in with_finished(found) if not done]
    # A file called "# TODO" is not its own section "To do".
    is_titled = len(live) > 1 and found[0].level < min(each.level for each in found[1:])
    if is_titled and not any(map(CHECKBOX.match, lines[: found[1].index])):
        live = live[1:]
    fitting = (
        start
        for wanted in (*_HEADINGS[section], "inbox", "to do", "todo", "this week", "backlog")
        for title, start in live
        if title.startswith(wanted)
    )
    # "Waiting on Priya" is not for what somebody else owes.
    waiting = (start for title, start in live if is_awaited and _WAITING.fullmatch(title))
    # With no heading that fits, a new task must not land under Someday.
    active = [start for title, start in live if not title.startswith(_PUT_ASIDE)]
    otherwise = active[-1] if active else live[-1][1] if live else 0
    start = next(chain(waiting, fitting), otherwise)
    stop = next((heading.index for heading in found if heading.index >= start), len(lines))
    return _end_of_list(text, lines, start, stop)


def _end_of_list(text: str, lines: list[str], start: int, stop: int) -> tuple[int, bool]:
    """As `_place`, within the section from `start` to `stop`. `lines` are the text's prose."""
    as_written = lines_of(text)
    if "kanban-plugin" in text:
        stop = next((i for i in range(start, stop) if _END_OF_BOARD.match(as_written[i])), stop)
    index = end_of_words(text, start, stop)
    boxes = [i for i in range(start, index) if CHECKBOX.match(lines[i])]
    if not boxes:
        has_gap = index + 1 < len(lines) and not as_written[index].strip()
        return (index + 1, False) if has_gap else (index, index > 0)
    # After the list, with its indented notes, and before any footer or query under it.
    after = boxes[-1] + 1
    while after < index and lines[after].strip() and lines[after][0] in " \t>":
        after += 1
    return after, False
