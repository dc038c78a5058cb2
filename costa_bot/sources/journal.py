"""The journal: one file a day."""

from collections.abc import Iterator
from datetime import date, datetime

from costa_bot.root import layout
from costa_bot.root.overlay import Overlay
from costa_bot.root.view import View
from costa_bot.sources.notes import Note, date_of_name, newest_in


def entries(view: View, until: date) -> Iterator[Note]:
    """Newest first. Editors make daily notes ahead of time, so later ones are passed over."""
    notes, _ = newest_in(view, view.root.config.folders.journal)
    return (n for n in notes if n.day <= until and n.path.endswith(layout.TEXT_SUFFIXES))


def add_entry(overlay: Overlay, at: datetime, text: str) -> str:
    """Adds to the day's file, however the owner's editor has named it. Returns the file."""
    folder, day = overlay.root.config.folders.journal, at.date()
    usual = f"{folder}/{day}.md"
    existing = [
        path
        for path in overlay.root.walk(folder)
        if date_of_name(path) == day and path.endswith(layout.TEXT_SUFFIXES)
    ]
    path = min(existing, key=lambda path: (path != usual, len(path), path), default=usual)
    opening = "" if overlay.read(path) else f"# {day}\n\n"
    entry = "\n  ".join(text.strip().splitlines())
    overlay.append(path, f"{opening}- {at:%H:%M} {entry}")
    return path
