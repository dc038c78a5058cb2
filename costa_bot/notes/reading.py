"""One reading of the vault. People, promises, confidences and dates are all queries over it."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from operator import attrgetter
from pathlib import Path
from typing import cast

from costa_bot.errors import CostaError
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.links import Links, filing_links
from costa_bot.notes.note import Note as Note
from costa_bot.notes.note import parse_note as parse_note
from costa_bot.notes.stored import Stored
from costa_bot.root import layout
from costa_bot.root.config import Config
from costa_bot.root.folder import Root, Stamped
from costa_bot.root.memo import Memo
from costa_bot.root.stamps import UNSURE, stamp_of
from costa_bot.root.view import OwnersView, View, everywhere

NOTE_SUFFIXES = (".md", ".txt", ".markdown", ".vtt")
DOCUMENT_SUFFIXES = (".docx", ".pdf")
"""One may take seconds to convert, so it is opened only by `read_note`."""
WORTH_STORING = 300
"""Fewer notes than this are read in a moment."""


@dataclass(frozen=True, eq=False)
class Reading(Memo):
    """Every note of a root, private ones too. It is the same object until one of them changes."""

    notes: Mapping[str, Note]
    """Documents are here by name alone."""
    links: Links = ()

    @cached_property
    def newest_first(self) -> list[Note]:
        """The notes that have a day, by their last."""
        dated = (note for note in self.notes.values() if note.day)
        return sorted(dated, key=attrgetter("last_day", "path"), reverse=True)

    @cached_property
    def has_private(self) -> bool:
        return any(note.is_private for note in self.notes.values())

    def after(self, pending: Mapping[str, bytes | None]) -> "Reading":
        """As it will be with these writes."""
        if not pending:
            return self
        key = frozenset(pending.items())
        last = self._worked_out.get("after")
        if not last or last[0] != key:
            notes = dict(self.notes)
            for path, data in pending.items():
                notes.pop(path, None)
                if data is not None and _is_listed(path):
                    notes[path] = parse_note(path, data)
            last = self._worked_out["after"] = (key, Reading(notes, self.links))
        return cast(Reading, last[1])


@dataclass
class _Memory:
    """What this process has read of one root."""

    notes: dict[str, tuple[int, Note]] = field(default_factory=dict)
    """By path, with the stamp of the file."""
    latest: dict[tuple[str, ...], tuple[Config, list[Stamped], Reading]] = field(
        default_factory=dict
    )
    """By `private` patterns, with the settings and the walk that it was made from."""
    stored: Stored[Note] | None = None
    stored_without: tuple[str, ...] = ()
    """The `private` patterns when it was last brought up to date."""
    unstored: set[str] = field(default_factory=set)
    """The paths that have been read since `stored` was last brought up to date."""
    reading: threading.Lock = field(default_factory=threading.Lock)
    """A request that comes during a long first reading waits for it, and does not repeat it."""


_memories = defaultdict[Path, _Memory](_Memory)


def store_readings(root: Root, folder: Path) -> None:
    """From now on, what is read of a large root is also kept in this folder. Nothing private is."""
    memory, file = _memories[root.path], folder / "notes.db"
    if not memory.stored or memory.stored.file != file:
        memory.stored = Stored(file, Note)


def read_note(view: View, path: str) -> Note | None:
    """None for a file that is missing or not to be shown. It is not logged: see `View.uses`."""
    if not view.shows(path):
        return None
    real = (view.root.resolve(path) or path) if view.pending else path
    return note_at(view.root, real, view.pending)


def all_notes(view: View) -> list[Note]:
    """The text notes and captions that the view shows, but for COSTA's briefs, in no order.

    None is logged, not even a private one in the owner's view: call `View.uses` on what is used.
    """
    reading, with_private = reading_of(view), sees_marked_notes(view)
    notes = reading.once(
        ("shown", with_private),
        lambda: [
            note
            for note in reading.notes.values()
            if (with_private or not note.is_private) and not is_document(note.path)
        ],
    )
    return list(notes) if view.reach is everywhere else [n for n in notes if view.reach(n.path)]


def reading_of(view: View) -> Reading:
    """Past the view's reach and the notes' marks, for queries that decide who may see what.

    A `Root` is opened for one request, so all its views share one walk.
    """

    def read() -> Reading:
        with _memories[view.root.path].reading:
            return _read_all(view.root, view.public.root)

    return view.root.once("reading", read).after(view.pending)


def sees_marked_notes(view: View) -> bool:
    """Whether it shows a note that is marked private. If none is, all views share their results."""
    return isinstance(view, OwnersView) and reading_of(view).has_private


def note_at(root: Root, path: str, pending: Mapping[str, bytes | None]) -> Note | None:
    """As `read_note`, whoever may see it."""
    if path in pending:
        data = pending[path]
        return None if data is None else parse_note(path, data)
    try:
        now = time.time_ns()
        return _note(root, path, stamp_of(os.stat(root.where(path)), now))  # noqa: PTH116
    except (OSError, ValueError):
        return None


def day_on_disk(root: Root, path: str) -> date | None:
    """`Note.day`, without opening a file that its name dates, or a document."""
    if (day := date_of_name(path)) or not path.casefold().endswith(NOTE_SUFFIXES):
        return day
    note = note_at(root, path, {})
    return note.day if note else None


def is_document(path: str) -> bool:
    return path.casefold().endswith(DOCUMENT_SUFFIXES)


def _note(root: Root, path: str, stamp: int) -> Note | None:
    memory = _memories[root.path]
    known, kept = memory.notes.get(path, (UNSURE, None))
    if stamp == known != UNSURE:
        return kept
    note = _from_disk(root, path)
    if note:
        # What is worked out from a note is kept for as long as it is the same object.
        note = kept if kept and kept == note else note
        memory.notes[path] = (stamp, note)
        memory.unstored.add(path)
    return note


def _from_disk(root: Root, path: str) -> Note | None:
    try:
        data = root.read_bytes(path)
    except CostaError as error:
        is_private = root.marks_private(path)
        return Note(path, date_of_name(path), problem=str(error), is_private=is_private)
    return None if data is None else parse_note(path, data)


def _is_listed(path: str) -> bool:
    """A saved brief is no note of the owner's, and must not outdate the reading that made it."""
    is_own = layout.is_under(path, layout.BRIEFS)
    return path.casefold().endswith((*NOTE_SUFFIXES, *DOCUMENT_SUFFIXES)) and not is_own


def _read_all(root: Root, guarded: Root) -> Reading:
    memory, links = _memories[root.path], filing_links(root)
    walk = list(root.stamped(but=layout.BRIEFS))
    settings, last_walk, last = memory.latest.get(root.config.private, (None, [], Reading({})))
    is_as_set = (settings, last.links) == (root.config, links)
    is_as_walked = walk == last_walk and not any(UNSURE in each.stamps for each in walk)
    if is_as_set and is_as_walked and memory.stored_without == guarded.config.private:
        return last
    memory.stored_without = guarded.config.private
    stored = memory.stored
    if (
        stored
        and sum(len(each.files) for each in walk) < WORTH_STORING
        and not stored.file.exists()
    ):
        stored = None
    if stored and not memory.latest:
        stored.load(partial(_recall, memory))
    notes = _notes_in(root, walk, last)
    if stored:
        _store(memory, stored, notes, guarded)
    is_same = is_as_set and list(notes.values()) == list(last.notes.values())
    reading = last if is_same else Reading(notes, links)
    memory.latest[root.config.private] = (root.config, walk, reading)
    return reading


def _notes_in(root: Root, walk: list[Stamped], last: Reading) -> dict[str, Note]:
    """What a link leads to is read under its own name, and counts once."""
    notes, known = {}, _memories[root.path].notes
    for each in walk:
        for path, stamp in zip(each.files, each.stamps, strict=True):
            kept = known.get(path)
            if kept and kept[0] == stamp != UNSURE and last.notes.get(path) is kept[1]:
                notes[path] = kept[1]
            elif not _is_listed(path):
                continue
            elif is_document(path):
                notes[path] = Note(path, date_of_name(path))
            elif note := _note(root, path, stamp):
                notes[path] = note
    return notes


def _recall(memory: _Memory, stamp: int, note: Note) -> None:
    memory.notes.setdefault(note.path, (stamp, note))


def _store(memory: _Memory, stored: Stored[Note], notes: Mapping[str, Note], guarded: Root) -> None:
    has_patterns = bool(guarded.config.private)

    def belongs(path: str, stamp: int) -> bool:
        known, note = memory.notes.get(path, (UNSURE, None))
        is_current = stamp == known != UNSURE and note and notes.get(path) is note
        # A file that could not be opened may be readable in the next process.
        if not (note and is_current) or note.problem or note.is_private:
            return False
        return not (has_patterns and guarded.hides_name(path))

    paths, memory.unstored = memory.unstored, set()
    new = ((path, *memory.notes[path]) for path in list(paths))
    stored.change((each for each in new if belongs(*each[:2])), belongs)
