"""Where words said in a 1-on-1 can be, and keeping a run away from them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from costa_bot.calendars import Event
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.links import filed_as
from costa_bot.notes.people import People, Person, load_people
from costa_bot.notes.people.loading import Census, census_of, shown_of
from costa_bot.notes.people.naming import is_nobodys
from costa_bot.notes.people.parties import GROUP, Party
from costa_bot.notes.reading import Note, is_document, note_at
from costa_bot.root import layout
from costa_bot.root.text import slug
from costa_bot.root.view import Reach, View, everywhere

_DRAFT = re.compile(r"\d-draft\b[^/]*$")


class Confidences:
    """Which files hold a 1-on-1, and with whom. Not all of them are in the folder for those.

    With `events`, the calendar settles what a note leaves open.
    """

    def __init__(self, view: View, events: Sequence[Event] = ()) -> None:
        self._view, self._events = view, events
        self._folders = view.root.config.folders

    @cached_property
    def people(self) -> People:
        return load_people(self._view)

    def is_one_on_one(self, path: str) -> bool:
        """True in doubt too."""
        return self.party(path) is not None

    def party_to(self, path: str) -> Person | None:
        """Whom a 1-on-1 was with, if that is sure."""
        party = self.party(path)
        return (
            self._with_files.get(party.person)
            if party and party.person and not party.doubt
            else None
        )

    def party(self, path: str) -> Party | None:
        """None for a file that any run may read. It need not exist yet."""
        census = self._census
        if path in census.reading.notes and not is_document(path):
            return self.parties.get(path)
        real = self._view.root.resolve(path) or path
        if real != path:
            return self.party(real)
        is_read = is_document(path) or path.casefold().endswith(layout.TEXT_SUFFIXES)
        note = note_at(self._view.root, path, self._view.pending) if is_read else None
        found = _party(census, note or Note(path, date_of_name(path)))
        return None if found is GROUP else found

    def doubts(self, since: date = date.min, among: Reach = everywhere) -> list[tuple[str, Party]]:
        """The notes to ask the owner about: the undated, then the newest."""
        census = self._census
        notes = census.reading.notes
        found = [
            (day, path, party)
            for path, party in self.parties.items()
            if party.doubt and (day := notes[path].day or date.max) >= since and among(path)
        ]
        found.sort(key=lambda each: each[:2], reverse=True)
        return [(path, party) for _, path, party in found if self._view.shows(path)]

    @cached_property
    def parties(self) -> dict[str, Party]:
        """Of every note that is a 1-on-1 or may be, private ones too."""
        census = self._census
        found = census.reading.once("parties", lambda: _without_groups(_verdicts(census)))
        return _without_groups(found | self._by_calendar()) if self._events else found

    @cached_property
    def _census(self) -> Census:
        return census_of(self._view)

    @cached_property
    def _with_files(self) -> dict[Person, Person]:
        return {person: person for person in self._census.people.all}

    def _by_calendar(self) -> dict[str, Party]:
        census, found = self._census, {}
        unsettled = census.reading.once("unsettled", lambda: _unsettled(census))
        judge, events = census.parties, defaultdict(list)
        for event in self._events:
            events[event.start.date()].append(event)
        for day in unsettled.keys() & events.keys():
            for note in unsettled[day]:
                filed = filed_as(census.reading.links, note.path)
                is_meeting = note.is_transcript or layout.is_under(filed, self._folders.meetings)
                if party := judge.by_calendar(note, events[day], is_meeting):
                    found[note.path] = party
        return found


def people_with_all_notes(view: View) -> People:
    """`load_people`, with transcripts and with the 1-on-1s that are filed elsewhere."""
    census = census_of(view)

    def gather() -> People:
        files, notes = defaultdict(list), census.reading.notes
        for path, party in sorted(Confidences(view).parties.items()):
            is_an_answer = path.removesuffix(".md") != path and path.removesuffix(".md") in notes
            is_meeting = path not in census.pages and not is_an_answer and not layout.steers(path)
            is_read = path.casefold().endswith(layout.TEXT_SUFFIXES) or notes[path].day
            if party.person and not party.doubt and is_meeting and is_read:
                files[party.person].append(path)
        return census.as_people(
            replace(each, files=(*files[each], *(p for p in each.files if p in census.pages)))
            for each in census.people.all
        )

    return shown_of(view, census.reading.once("all notes", gather))


def is_made_from_one_on_ones(view: View, path: str) -> bool:
    """Briefs, preps and evidence quote 1-on-1 notes."""
    return _is_artefact(view.root.config.folders.documents, path)


def is_made_for(person: Person, path: str) -> bool:
    """Whether it is their own prep or evidence, which could reach nobody else's 1-on-1s."""
    subject = re.search(r"\d-(?:prep|evidence)-([^/]+?)(?:-\d+)?\.md$", path)
    return subject is not None and subject[1] in (person.slug, slug(person.name))


def is_draft(view: View, path: str) -> bool:
    return layout.is_under(path, view.root.config.folders.documents) and bool(_DRAFT.search(path))


def without_one_on_ones(
    view: View, but_those_of: Person | None = None, events: Sequence[Event] = ()
) -> Reach:
    """A reach that leaves out 1-on-1s and all that is made from them, but for one person's."""
    confidences, census = Confidences(view, events), census_of(view)
    links, parties = census.reading.links, confidences.parties

    def is_derived(path: str) -> bool:
        # A draft for somebody is mostly written from their notes.
        filed = filed_as(links, path)
        return is_made_from_one_on_ones(view, filed) or is_draft(view, filed)

    notes = census.reading.notes
    unopened = census.reading.once("documents", lambda: frozenset(filter(is_document, notes)))
    derived = census.reading.once("derived", lambda: frozenset(filter(is_derived, notes)))
    # Their folders can be listed, and so can the one that holds everybody's.
    folder = view.root.config.folders.one_on_ones
    files = but_those_of.files if but_those_of else ()
    listable = {folder, view.root.resolve(folder), *(path.rpartition("/")[0] for path in files)}
    theirs = but_those_of.name if but_those_of else None

    def reach(path: str) -> bool:
        if path in notes and path not in unopened:
            if path in derived:
                return False
            party = parties.get(path)
        elif path in listable or is_derived(path):
            return path in listable
        else:
            party = confidences.party(path)
        if party is None:
            return True
        return bool(party.person and party.person.name == theirs and party.person == but_those_of)

    return reach


def _is_artefact(documents: str, path: str) -> bool:
    is_evidence = "-evidence-" in path and layout.is_under(path, documents)
    return is_evidence or layout.is_under(path, layout.BRIEFS)


def _verdicts(census: Census) -> dict[str, Party]:
    def judge() -> dict[str, Party]:
        found = ((path, _party(census, note)) for path, note in census.reading.notes.items())
        return {path: party for path, party in found if party}

    return census.reading.once("verdicts", judge)


def _without_groups(parties: dict[str, Party]) -> dict[str, Party]:
    return {path: party for path, party in parties.items() if party is not GROUP}


def _unsettled(census: Census) -> dict[date, list[Note]]:
    """By day, the notes of which the calendar may know more."""
    verdicts, folders, found = _verdicts(census), census.config.folders, defaultdict(list)
    for path, note in census.reading.notes.items():
        party = verdicts.get(path)
        if party:
            is_open = not party.is_final
        else:
            could_be_one = note.attendance.start or layout.is_under(path, folders.meetings)
            is_open = bool(could_be_one) and not _holds_no_meeting(census, path, folders.journal)
        if note.day and is_open:
            found[note.day].append(note)
    return dict(found)


def _holds_no_meeting(census: Census, filed: str, *more: str) -> bool:
    return (
        _is_artefact(census.config.folders.documents, filed)
        or layout.is_under(filed, layout.SAVED, layout.CALENDARS, *more)
        or filed.casefold() == (census.config.tasks or layout.TASKS).casefold()
    )


def _party(census: Census, note: Note) -> Party | None:
    """The owner's word comes first, then where they filed it, then who was there."""
    path, judge = note.path, census.parties
    filed = filed_as(census.reading.links, path)
    # A file that can have no front matter has its answer in a note beside it.
    beside = census.reading.notes.get(f"{path}.md")
    if answer := (beside or note).attendance.answer:
        return judge.answered(answer)
    if path in census.copies:
        # `Sam 2.md` may also be another Sam's.
        return Party() if _party(census, census.reading.notes[census.copies[path]]) else None
    if layout.is_under(filed, census.config.folders.one_on_ones):
        if person := census.whose.get(path) or census.people.owner_of(filed):
            return Party(person)
        if layout.steers(path):
            return None
        found = judge.of(note)
        if found and found.person and not found.doubt:
            return found
        is_note = path in census.reading.notes and not is_nobodys(filed)
        doubt = "it is filed with them, under nobody's name" if is_note else ""
        return Party(None, doubt, found.guesses if found else ())
    if path in census.pages:
        # With dated headings, a person's page is a running file.
        return Party(census.pages[path]) if note.meetings else None
    if _holds_no_meeting(census, filed):
        return None
    found = judge.of(note)
    # A rule on how to run 1-on-1s is nobody's.
    return None if found and found.doubt and layout.steers_in_any_scope(path) else found
