"""Edits that change who a person is or whose 1-on-1 a note is, and so who may read what."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from costa_bot.calendars import Event
from costa_bot.notes.confidential import Confidences, is_draft
from costa_bot.notes.people.loading import census_of, signs_of
from costa_bot.notes.people.parties import Party
from costa_bot.notes.reading import parse_note, reading_of
from costa_bot.root.view import View

MOST_TRIED = 5
"""With more suspects than this, all of them wait, as trying each means reading the roster again."""
SHORTEST_LINE = 20

Pending = Mapping[str, bytes | None]
Events = Sequence[Event]


def identity_changes(
    view: View, pending: Pending, read: Iterable[str], events: Events = ()
) -> set[str]:
    """The paths of such edits. `view` is the owner's, and `read` are files that may be copied.

    It compares the vault before and after, so it holds however the change is made.
    """
    notes, before = reading_of(view).notes, Confidences(view, events)
    if any(data is None and path in before.parties for path, data in pending.items()):
        return set(pending)  # Its words may have moved to any of the others.
    suspects = {
        path: data
        for path, data in pending.items()
        if signs_of(notes.get(path)) != signs_of(None if data is None else parse_note(path, data))
    }
    found = set[str]()
    if suspects and _differs(view, events, suspects):
        tried = suspects if 1 < len(suspects) <= MOST_TRIED else {}
        found = {path for path in tried if _differs(view, events, {path: tried[path]})}
        rest = {path: data for path, data in suspects.items() if path not in found}
        found |= set(rest) if rest and (not found or _differs(view, events, rest)) else set()
    return found | _copies(view, events, pending, [path for path in read if path in before.parties])


def _differs(view: View, events: Events, pending: Pending) -> bool:
    """Whether the edits change the roster, or whose 1-on-1 any note is."""
    edited = replace(view, pending=pending)
    old, new = census_of(view), census_of(edited)
    if (old.pages, old.owner) != (new.pages, new.owner) or {*old.known.all} - {*new.known.all}:
        return True
    added = (new.reading.notes.get(path) for path in pending if path not in old.reading.notes)
    if any(note and note.attendance.answer for note in added):
        return True
    before, after = Confidences(view, events).parties, Confidences(edited, events).parties
    paths = (before.keys() | after.keys()) & old.reading.notes.keys()
    return not all(_is_as_safe(before.get(path), after.get(path)) for path in paths)


def _is_as_safe(before: Party | None, after: Party | None) -> bool:
    """Whether the change needs no review. A note may become a doubtful 1-on-1, which hides it."""
    if before is None or after is None:
        return before is None and (after is None or bool(after.doubt))
    if before.doubt and after.doubt:
        return after.person in (None, before.person)
    return before == after


def _copies(view: View, events: Events, pending: Pending, sources: list[str]) -> set[str]:
    """The files that gain most of a 1-on-1, and are not with the same person."""
    found, before = set(), Confidences(view, events)
    theirs = {path: _lines(view.root.read_bytes(path)) for path in sources}
    for path, data in pending.items() if theirs else ():
        if is_draft(view, path) or path == view.root.tasks:
            continue  # A draft has a warning of its own, and a promise is tracked on purpose.
        gained = _lines(data) - _lines(view.root.read_bytes(path))
        for source, lines in theirs.items():
            if 2 * len(lines & gained) > len(lines):
                party = Confidences(replace(view, pending=pending), events).parties.get(path)
                found |= {path} if party != before.parties[source] else set()
    return found


def _lines(data: bytes | None) -> set[bytes]:
    lines = (line.strip() for line in (data or b"").splitlines())
    return {line for line in lines if len(line) >= SHORTEST_LINE and not line.startswith(b"#")}
