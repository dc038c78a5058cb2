"""Where words said in a 1-on-1 can be, and keeping a run away from them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from costa_bot.dates.spelling import without_dates
from costa_bot.errors import CostaError
from costa_bot.formats import is_readable, vtt
from costa_bot.notes.archive import date_of_name, newest_in
from costa_bot.notes.people import People, Person, load_people
from costa_bot.notes.people.roster import ONE_ON_ONE
from costa_bot.notes.running_files import dated_sections
from costa_bot.root import front_matter, layout
from costa_bot.root.stamps import ByStamp
from costa_bot.root.text import slug
from costa_bot.root.view import Reach, View

HEAD_CHARS = 32_000
"""Of a file, to tell what it is. A meeting that has only two voices so far is kept apart too."""
MEETING_NOTES_OPENED = 500
"""The newest, in search of 1-on-1s: five months of a full calendar."""

_KIND_KEYS = ("type", "tags", "tag", "category", "categories", "title")
_DRAFT = re.compile(r"\d-draft\b[^/]*$")


@dataclass(frozen=True)
class _Signs:
    """What a file's own text says of it."""

    says_so: bool = False
    speakers: tuple[str, ...] = ()


_signs = ByStamp[_Signs]()


class Confidences:
    """Which files hold a 1-on-1, and with whom. Not all of them are in the folder for those."""

    def __init__(self, view: View) -> None:
        self._view, self._folder = view, view.root.config.folders.one_on_ones

    @cached_property
    def people(self) -> People:
        return load_people(self._view)

    def is_one_on_one(self, path: str) -> bool:
        if layout.is_under(path, self._folder) or ONE_ON_ONE.search(without_dates(path)):
            # A rule on how to run 1-on-1s is nobody's.
            return not layout.steers_in_any_scope(path) or self.party_to(path) is not None
        signs = self._signs_in(path)
        # Zoom names every recording alike, so only its two voices tell.
        return signs.says_so or (len(signs.speakers) == 2 and bool(self._speaking(signs)))

    def party_to(self, path: str) -> Person | None:
        """Whom a 1-on-1 was with. A name in the title of a note in Omar's folder is its topic."""
        if layout.is_under(path, self._folder):
            return self.people.owner_of(path)
        found = (
            {person for person in self.people.all if person.page == path}
            or set(self._speaking(self._signs_in(path)))
            or set(self.people.named_in(without_dates(path.rpartition(".")[0])))
        )
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _met(self) -> People:
        return People(person for person in self.people.all if person.files)

    def _speaking(self, signs: _Signs) -> list[Person]:
        return list(filter(None, map(self._met.attendee, signs.speakers)))

    def _signs_in(self, path: str) -> _Signs:
        if not path.casefold().endswith((*layout.TEXT_SUFFIXES, ".vtt")) or layout.steers(path):
            return _Signs()
        file = self._view.root.locate(path)

        def read() -> _Signs:
            with file.open(encoding="utf-8-sig", errors="replace") as stream:
                return _read_signs(path, stream.read(HEAD_CHARS))

        try:
            return _signs.get(str(file), read, path) if file.is_file() else _Signs()
        except (OSError, CostaError):
            return _Signs()


def people_with_all_notes(view: View) -> People:
    """`load_people`, with transcripts and with the 1-on-1s that are among the meeting notes.

    Only for reading: a new note must not be filed beside one of those.
    """
    held, folders = Confidences(view), view.root.config.folders
    recent = (
        note.path
        for note in islice(newest_in(view, folders.meetings)[0], MEETING_NOTES_OPENED)
        if is_readable(note.path) and not layout.is_under(note.path, folders.one_on_ones)
    )
    transcripts = (
        path
        for path in view.root.walk(folders.one_on_ones)
        if path.casefold().endswith((".vtt", ".docx")) and date_of_name(path)
    )
    more = defaultdict(list)
    for path in filter(held.is_one_on_one, (*recent, *transcripts)):
        more[held.party_to(path)].append(path)
    people = (replace(person, files=(*more[person], *person.files)) for person in held.people.all)
    return People(people, folders.one_on_ones)


def is_made_from_one_on_ones(view: View, path: str) -> bool:
    """Briefs, preps and evidence quote 1-on-1 notes."""
    is_evidence = layout.is_under(path, view.root.config.folders.documents) and "-evidence-" in path
    return is_evidence or layout.is_under(path, layout.BRIEFS)


def is_made_for(person: Person, path: str) -> bool:
    """Whether it is their own prep or evidence, which could reach nobody else's 1-on-1s."""
    subject = re.search(r"\d-(?:prep|evidence)-([^/]+?)(?:-\d+)?\.md$", path)
    return subject is not None and subject[1] in (person.slug, slug(person.name))


def is_draft(view: View, path: str) -> bool:
    return layout.is_under(path, view.root.config.folders.documents) and bool(_DRAFT.search(path))


def without_one_on_ones(view: View, but_those_of: Person | None = None) -> Reach:
    """A reach that leaves out 1-on-1s and all that is made from them, but for one person's."""
    files = frozenset(but_those_of.files if but_those_of else ())
    # Their folder can be listed, and so can the one that holds everybody's.
    own = (
        files | {path.rpartition("/")[0] for path in files} | {view.root.config.folders.one_on_ones}
    )
    confidences = Confidences(view)

    def reach(path: str) -> bool:
        if path in own:
            return True
        # A draft for somebody is mostly written from their notes.
        if is_made_from_one_on_ones(view, path) or is_draft(view, path):
            return False
        if confidences.is_one_on_one(path):
            return but_those_of is not None and confidences.party_to(path) == but_those_of
        return True

    return reach


def _read_signs(path: str, head: str) -> _Signs:
    if path.casefold().endswith(".vtt"):
        cues = vtt.transcript(head, path).cues
        return _Signs(speakers=tuple({cue.speaker for cue in cues if cue.speaker}))
    if layout.is_under(path, layout.PEOPLE):
        # With dated headings, a person's page is a running file.
        return _Signs(says_so=bool(dated_sections(head)))
    fields = head[: front_matter.body_offset(head)]
    # Parsing YAML is slow, and a search asks about every file that matches.
    if "speakers" not in fields and not ONE_ON_ONE.search(without_dates(fields)):
        return _Signs()
    page = front_matter.parse(head)
    kinds = " ; ".join(item for key in _KIND_KEYS for item in page.items(key))
    return _Signs(bool(ONE_ON_ONE.search(without_dates(kinds))), page.items("speakers"))
