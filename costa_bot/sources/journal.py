"""The journal: one file a day."""

from collections.abc import Iterator
from datetime import date

from costa_bot.root import layout
from costa_bot.root.view import View
from costa_bot.sources.notes import Note, newest_first


def entries(view: View, until: date) -> Iterator[Note]:
    """Newest first. Editors make daily notes ahead of time, so later ones are passed over."""
    paths = view.root.walk(view.root.config.folders.journal)
    notes = newest_first(view, (path for path in paths if path.endswith(layout.TEXT_SUFFIXES)))
    return (note for note in notes if note.day <= until)
