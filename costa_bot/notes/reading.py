"""One reading of the vault. People, promises, confidences and dates are all queries over it."""

import re
import unicodedata
import weakref
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from costa_bot import formats
from costa_bot.errors import CostaError
from costa_bot.formats import transcripts
from costa_bot.notes.attendance import NOBODY, Attendance, attendance_of
from costa_bot.notes.checkboxes import Task, parse_tasks
from costa_bot.notes.dating import date_of_name, day_of
from costa_bot.notes.identity import NO_IDENTITY, Identity, identity_of
from costa_bot.notes.links import Links, filing_links
from costa_bot.notes.running_files import DatedSection, dated_sections, unclear_heading
from costa_bot.root import front_matter, layout
from costa_bot.root.folder import Root
from costa_bot.root.stamps import ByStamp
from costa_bot.root.text import one_line
from costa_bot.root.view import OwnersView, View, everywhere

T = TypeVar("T")

NOTE_SUFFIXES = (".md", ".txt", ".markdown", ".vtt")
DOCUMENT_SUFFIXES = (".docx", ".pdf")
"""One may take seconds to convert, so it is opened only by `read_note`."""

_TITLE = re.compile(r"\A\s*+(#{1,6})[ \t]+([^\r\n]+)")
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|#\n]*/)?([^\[\]|#/\n]+)")
# Each is much quicker than the parser that it stands before.
_HINT_OF_A_BOX = re.compile(r"\[[^\[\]]{0,3}\]|TODO|DOING|LATER|NOW|WAITING")
_HINT_OF_A_DATED_SECTION = re.compile(
    r"(?m)^(?: {0,3}#[^\n\d]*+\d|[*_\[]*+\w[^\n]{0,36}(?<=\d{4}))"
)


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    day: date | None = None
    title: str = ""
    """From its front matter or its opening heading. Empty when it has only its file's name."""
    tasks: tuple[Task, ...] = ()
    """Each is as old as it says, else as the dated heading above it, else as the note."""
    links: tuple[str, ...] = ()
    problem: str = ""
    """Why it could not be read. Then only its name has been."""
    meetings: tuple[date, ...] = ()
    """The days of a running file's dated headings, in the file's order."""
    unclear_heading: str = ""
    """The first that seems to start a meeting, with a date that cannot be read."""
    is_transcript: bool = False
    is_private: bool = False
    """By its own mark. `private` patterns are the root's business."""
    attendance: Attendance = NOBODY
    identity: Identity = NO_IDENTITY

    @property
    def attendees(self) -> tuple[str, ...]:
        """Those listed and those who spoke, as written. The owner may be among them."""
        return self.attendance.names


@dataclass(frozen=True, eq=False)
class Reading:
    """Every note of a root, private ones too. It is the same object until one of them changes."""

    notes: Mapping[str, Note]
    """Documents are here by name alone."""
    links: Links = ()
    _worked_out: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A query's result, kept for as long as the notes and the settings are unchanged."""
        if key not in self._worked_out:
            self._worked_out[key] = compute()
        return cast(T, self._worked_out[key])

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


_notes = ByStamp[Note]()
_of_request: dict[int, Reading] = {}
_latest: dict[tuple[str, tuple[str, ...]], tuple[object, Reading]] = {}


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
    reading, is_owners = reading_of(view), isinstance(view, OwnersView)
    notes = reading.once(
        ("shown", is_owners),
        lambda: [
            note
            for note in reading.notes.values()
            if (is_owners or not note.is_private) and not is_document(note.path)
        ],
    )
    return list(notes) if view.reach is everywhere else [n for n in notes if view.reach(n.path)]


def reading_of(view: View) -> Reading:
    """Past the view's reach and the notes' marks, for queries that decide who may see what.

    A `Root` is opened for one request, so all its views share one walk.
    """
    root = view.root
    if id(root) not in _of_request:
        _of_request[id(root)] = _walk(root)
        weakref.finalize(root, _of_request.pop, id(root), None)
    return _of_request[id(root)].after(view.pending)


def note_at(root: Root, path: str, pending: Mapping[str, bytes | None]) -> Note | None:
    """As `read_note`, whoever may see it."""
    if path in pending:
        data = pending[path]
        return None if data is None else parse_note(path, data)
    try:
        return _notes.get(str(root.locate(path)), partial(_from_disk, root, path), path)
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


def parse_note(path: str, data: bytes) -> Note:
    is_private = front_matter.bytes_mark_private(data)
    try:
        text = formats.text_of(data, path)
        plain = re.sub(r"\r\n?", "\n", text) if "\r" in text else text
        page = front_matter.parse(plain) if "---" in plain else front_matter.Page({}, plain)
        transcript = transcripts.in_file(path, data, page.body)
    except CostaError as error:
        return Note(path, date_of_name(path), problem=str(error), is_private=is_private)
    may_run = not date_of_name(path) and _HINT_OF_A_DATED_SECTION.search(plain)
    sections = dated_sections(text, path) if may_run else []
    day = day_of(path, page, (section.day for section in sections))
    title = one_line(page.text("title") or _opening_heading(page.body))
    has_boxes = _HINT_OF_A_BOX.search(text) and not formats.is_converted(path)
    return Note(
        path,
        day,
        unicodedata.normalize("NFC", title),
        _dated(parse_tasks(text, path), sections, day) if has_boxes else (),
        tuple(dict.fromkeys(each.strip() for each in _WIKILINK.findall(text))),
        meetings=tuple(section.day for section in sections),
        unclear_heading=unclear_heading(text, path) if may_run else "",
        is_transcript=bool(transcript) or page.text("type") == "transcript",
        is_private=is_private,
        attendance=attendance_of(path, page, title, transcript),
        identity=identity_of(page),
    )


def _opening_heading(body: str) -> str:
    """The first of several `##` headings is only a section's."""
    found = _TITLE.match(body)
    is_section = found and found[1] != "#" and f"\n{found[1]} " in body[found.end() :]
    return found[2] if found and not is_section else ""


def _dated(tasks: list[Task], sections: list[DatedSection], day: date | None) -> tuple[Task, ...]:
    if not (sections and tasks):
        return tuple(replace(task, created=task.created or day) for task in tasks)
    days = {index + 1: each.day for each in sections for index in range(each.start, each.stop)}
    return tuple(replace(task, created=task.created or days.get(task.line)) for task in tasks)


def _from_disk(root: Root, path: str) -> Note:
    try:
        return parse_note(path, root.read_bytes(path) or b"")
    except CostaError as error:
        is_private = root.marks_private(path)
        return Note(path, date_of_name(path), problem=str(error), is_private=is_private)


def _is_listed(path: str) -> bool:
    """A saved brief is no note of the owner's, and must not outdate the reading that made it."""
    is_own = layout.is_under(path, layout.BRIEFS)
    return path.casefold().endswith((*NOTE_SUFFIXES, *DOCUMENT_SUFFIXES)) and not is_own


def _walk(root: Root) -> Reading:
    notes, top = [], f"{root.path}/"
    for paths, documents in root.digest_names("", _NotesIn(top)):
        notes += documents
        for path in paths:
            try:
                notes.append(_notes.get(top + path, partial(_from_disk, root, path), path))
            except OSError:
                continue  # It has just been deleted.
    key = (top, root.config.private)
    settings, last = _latest.get(key, (None, Reading({})))
    is_same = notes == list(last.notes.values())
    links = filing_links(root)
    if not is_same or (settings, last.links) != (root.config, links):
        _latest[key] = (root.config, Reading({note.path: note for note in notes}, links))
    return _latest[key][1]


@dataclass(frozen=True)
class _NotesIn:
    """A folder's notes to open, and its documents. Its result is kept, so it compares by value."""

    top: str

    def __call__(self, paths: list[str]) -> tuple[list[str], list[Note]]:
        # What a link leads to is read under its own name, and counts once.
        real = [
            path for path in paths if _is_listed(path) and not Path(self.top, path).is_symlink()
        ]
        documents = [Note(path, date_of_name(path)) for path in real if is_document(path)]
        return [path for path in real if not is_document(path)], documents
