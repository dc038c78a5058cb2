"""The journal: one file a day."""

from collections.abc import Iterator
from datetime import date, datetime

from costa_bot.notes.archive import Listed, date_of_name, newest_in
from costa_bot.notes.checkboxes import CHECKBOX
from costa_bot.notes.prose import hiding_nothing
from costa_bot.root import layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View

# How editors name a daily note, and the folders that they sort it into.
_NAMES = ("%Y-%m-%d", "%Y.%m.%d", "%Y_%m_%d", "%Y%m%d", "%Y-%m-%d-%A", "%Y-%m-%d %A", "%d")
_FOLDERS = ("%Y", "%m", "%B", "%b", "%Y-%m", "%m-%B", "%m %B", "%m-%b")


def entries(view: View, until: date) -> Iterator[Listed]:
    """The journal's days up to `until`, newest first. Editors make daily notes ahead of time."""
    notes = newest_in(view, view.root.config.folders.journal)
    return (n for n in notes if n.day <= until and n.path.endswith(layout.TEXT_SUFFIXES))


def add_entry(overlay: Overlay, at: datetime, text: str) -> str:
    """Adds to the day's file, or starts one that is named like the latest. Returns the file."""
    folder, day = overlay.root.config.folders.journal, at.date()
    notes = [
        Listed(dated, path)
        for path in overlay.root.walk(folder)
        if (dated := date_of_name(path)) and path.endswith(layout.TEXT_SUFFIXES)
    ]
    patterns = (_pattern_of(note, folder) for note in sorted(notes, reverse=True))
    usual = f"{folder}/{day.strftime(next(filter(None, patterns), _NAMES[0]))}.md"
    existing = [note.path for note in notes if note.day == day]
    path = min(existing, key=lambda path: (path != usual, len(path), path), default=usual)
    opening = "" if overlay.read(path) else f"# {day}\n\n"
    lines = text.strip().splitlines()
    # Behind a time of day, a checkbox would be a task no more.
    is_a_box = bool(lines and CHECKBOX.match(lines[0]))
    entry = "\n".join(lines) if is_a_box else f"- {at:%H:%M} " + "\n  ".join(lines)
    overlay.append(path, opening + hiding_nothing(entry))
    return path


def _pattern_of(note: Listed, folder: str) -> str | None:
    """The `strftime` format of its path in the journal, if its day is all that names it."""
    *folders, name = note.path[len(folder) + 1 :].rpartition(".")[0].split("/")
    parts = [_format_of(note.day, each, _FOLDERS) for each in folders]
    parts.append(_format_of(note.day, name, _NAMES))
    return "/".join(parts) if all(parts) else None


def _format_of(day: date, text: str, formats: tuple[str, ...]) -> str:
    return next((each for each in formats if day.strftime(each) == text), "")
