"""Who there is, from people's pages, the names of 1-on-1 files, and promises."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from costa_bot.notes.attendance import yes_or_no
from costa_bot.notes.copies import as_named, original_of
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.links import filed_as
from costa_bot.notes.people.naming import is_nobodys, name_in, spelled
from costa_bot.notes.people.pages import could_be_page, merged, page_of
from costa_bot.notes.people.parties import Parties, parties_among
from costa_bot.notes.people.roster import People, Person, Words, bare_name, key_of, words_of
from costa_bot.notes.reading import Note, Reading, reading_of, sees_marked_notes
from costa_bot.root import layout
from costa_bot.root.config import Config
from costa_bot.root.text import slug
from costa_bot.root.view import OwnersView, View, everywhere

# A name, and then a topic in lower case.
_WITH_TOPIC = re.compile(r"(.+?)(?: -)?(?: [a-z]+)+")


class Census:
    """Everybody in one reading, and whose each page and each file among the 1-on-1s is."""

    def __init__(self, reading: Reading, config: Config, with_private: bool) -> None:
        self.reading = replace(reading)
        """A copy, so that a census which outlasts the reading does not keep its results alive."""
        self.config = config
        self._with_private = with_private
        self.copies: dict[str, str] = {}
        """Sync tools' copies of pages and 1-on-1s, and the original of each."""
        pages, filed = self._sorted_out()
        self.owner = _names_of_owner(config, pages)
        known = People(merged(pair for pair in pages if not self._is_owner(pair[0])))
        self.whose = _assigned(known, self._by_name(filed, known))
        """By path. The people here have no `files`."""
        self.pages = {note.path: known.by_page(page) for page, note in pages}
        self.whose |= {path: person for path, person in self.pages.items() if person}
        named = People(dict.fromkeys((*known.all, *self.whose.values())))
        self.known = People([*named.all, *self._only_answered(named)], owner=self.owner)
        """Those who can be party to a 1-on-1. A promise to a name gives no claim to notes."""

    @cached_property
    def people(self) -> People:
        files = defaultdict(list)
        for path, person in sorted(self.whose.items()):
            is_running = path not in self.pages or len(self.reading.notes[path].meetings) > 1
            is_kept_there = self._is_among_one_on_ones(path) and self.reading.notes[path].meetings
            if path.casefold().endswith(layout.TEXT_SUFFIXES) and (is_running or is_kept_there):
                files[person].append(path)
        people = [replace(person, files=tuple(files[person])) for person in self.known.all]
        return self.as_people([*people, *self._only_promised()])

    @cached_property
    def parties(self) -> Parties:
        return parties_among(tuple(self.known.all), self.owner)

    def after(self, reading: Reading, config: Config) -> "Census | None":
        """For a later reading, unless somebody may have changed. Most edits change nobody."""
        if (self.config, self.reading.links) != (config, reading.links):
            return None
        old, new = self.reading.notes, reading.notes
        changed = [note for path, note in old.items() if path not in new]
        for path, note in new.items():
            was = old.get(path)
            if note is was:
                continue
            if was and _promised(was) != _promised(note) and self._is_the_task_file(path):
                return None
            if signs_of(was) != signs_of(note):
                changed += filter(None, (was, note))
        if not changed:
            return self
        if any(map(self._may_count, changed)):
            return None
        later = copy(self)
        later.reading = replace(reading)
        return later

    def _may_count(self, note: Note) -> bool:
        """Whether the note has a part in who is who, or could be the original of one that has."""
        filed, folder = filed_as(self.reading.links, note.path), note.path.rpartition("/")[0]
        return bool(
            note.attendance.answer
            or self._is_the_task_file(note.path)
            or self._is_among_one_on_ones(note.path)
            or page_of(note, filed, self.config.folders)
            or any(path.rpartition("/")[0] == folder for path in (*self.pages, *self.copies))
        )

    def _is_the_task_file(self, path: str) -> bool:
        return path.casefold() == (self.config.tasks or layout.TASKS).casefold()

    def as_people(self, people: Iterable[Person]) -> People:
        return People(people, self.config.folders.one_on_ones, self.owner)

    def may_name(self, path: str) -> bool:
        return self._with_private or not self.reading.notes[path].is_private

    def _is_among_one_on_ones(self, path: str) -> bool:
        return layout.is_under(filed_as(self.reading.links, path), self.config.folders.one_on_ones)

    def _is_owner(self, person: Person) -> bool:
        return not self.owner.isdisjoint(map(key_of, (person.name, *person.emails)))

    def _sorted_out(self) -> tuple[list[tuple[Person, Note]], dict[str, str]]:
        """The pages, those at home first, and the other files among the 1-on-1s, as filed there."""
        folders, notes = self.config.folders, self.reading.notes
        homes = (f"{folders.people.casefold()}/", f"{layout.PEOPLE}/")
        inside, pages, filed = f"{folders.one_on_ones.casefold()}/", [], {}
        for path, note in notes.items():
            name = filed_as(self.reading.links, path)
            page = page_of(note, name, folders) if could_be_page(note, name, homes) else None
            is_inside = name.casefold().startswith(inside)
            if (page or is_inside) and (original := original_of(path, notes)):
                self.copies[path] = original
            elif page and self.may_name(path):
                pages.append((page, note))
            elif is_inside and not is_nobodys(name):
                filed[path] = as_named(name)[len(inside) :].rpartition(".")[0]
        pages.sort(key=lambda pair: (not pair[1].path.casefold().startswith(homes), pair[1].path))
        return pages, filed

    def _by_name(self, filed: Mapping[str, str], paged: People) -> dict[str, list[str]]:
        along = {
            path: [name for part in inside.split("/") if (name := name_in(part, self.owner))]
            or [bare_name(self.reading.notes[path].identity.about)]
            for path, inside in sorted(filed.items())
        }
        topics = _topic_folders(along, paged)
        files, spelling = defaultdict(list), dict[Words, str]()
        for path, names in along.items():
            if words := words_of(name := names[1] if names[0] in topics else names[0]):
                files[spelling.setdefault(words, name)].append(path)
        # `2027-01-06 Priya career chat` is Priya's, if she has other notes or a page.
        for name in sorted(files, key=len, reverse=True):
            if (topical := _WITH_TOPIC.fullmatch(name)) and all(map(date_of_name, files[name])):
                known = spelling.get(words_of(topical[1]), topical[1])
                if (known in files or paged.matching(known)) and not topical[1].islower():
                    files[known] += files.pop(name)
        return {name: paths for name, paths in files.items() if any(map(self.may_name, paths))}

    def _only_answered(self, known: People) -> list[Person]:
        """Those whom the owner named when asked whose 1-on-1 a note is."""
        notes = (note for note in self.reading.notes.values() if note.attendance.answer)
        answers = (note.attendance.answer for note in notes if self.may_name(note.path))
        return _new(known, (bare_name(each) for each in answers if yes_or_no(each) is None))

    def _only_promised(self) -> list[Person]:
        wanted = (self.config.tasks or layout.TASKS).casefold()
        notes = self.reading.notes
        lists = [wanted] if wanted in notes else [p for p in notes if p.casefold() == wanted]
        names = (name for path in filter(self.may_name, lists) for name in _promised(notes[path]))
        return _new(self.known, names)


_latest: dict[tuple[Path, tuple[str, ...], bool], Census] = {}


def census_of(view: View) -> Census:
    reading, with_private = reading_of(view), sees_marked_notes(view)
    config = view.root.config
    key = (view.root.path, config.private, with_private)

    def take() -> Census:
        last = _latest.get(key)
        census = (last and last.after(reading, config)) or Census(reading, config, with_private)
        if not view.pending:
            _latest[key] = census
        return census

    return reading.once(("census", with_private), take)


def signs_of(note: Note | None) -> object:
    """All of a note that has a part in who is who, but for the names in its promises."""
    return note and replace(
        note, tasks=(), links=(), is_for_later=False, meetings=note.meetings[:2]
    )


def load_people(view: View) -> People:
    """Everybody whom the view shows, those who left too."""
    return shown_of(view, census_of(view).people)


def shown_of(view: View, people: People) -> People:
    """Those whom the view reaches. In the owner's, it logs that somebody is known privately."""
    census = census_of(view)
    if isinstance(view, OwnersView):
        guarded, notes = view.guarded, census.reading.notes

        def is_private(path: str) -> bool:
            return notes[path].is_private or guarded.hides_name(path)

        def privately_known() -> bool:
            lists = (path for path in (view.root.tasks,) if path in notes)
            return any(map(is_private, (*census.pages, *lists))) or any(
                person.files and all(map(is_private, person.files)) for person in people.all
            )

        key = ("privately known", people, guarded.config.private)
        view.log.has_private = census.reading.once(key, privately_known) or view.log.has_private
    if view.reach is everywhere:
        return people
    return census.as_people(
        person
        for person in people.all
        if (person.page and view.reach(person.page))
        or any(map(view.reach, person.files))
        or not (person.page or person.files)
    )


def _names_of_owner(config: Config, pages: list[tuple[Person, Note]]) -> frozenset[Words]:
    """Their name and addresses, and what their own page adds."""
    own = {key_of(each) for each in (config.name, *config.emails)}
    if not config.name:
        spelled_out = (words_of(email.partition("@")[0]) for email in config.emails)
        own |= {words for words in spelled_out if len(words) > 1}
    for page, _ in pages:
        if not own.isdisjoint(map(key_of, (page.name, *page.emails))):
            own |= {*page.names, *map(key_of, page.emails)}
    return frozenset(own - {()})


def _topic_folders(along: Mapping[str, list[str]], paged: People) -> set[str]:
    """Folders such as `Growth/`, in which every file is named for somebody known otherwise."""
    tops = {words_of(top) for top in {names[0] for names in along.values()}}
    theirs = {
        names[0]
        for path, names in along.items()
        if len(names) == 1
        or date_of_name(path)
        or words_of(names[0]) == words_of(names[1])
        or not (words_of(names[1]) in tops or paged.matching(names[1]))
    }
    return {
        top for top in {names[0] for names in along.values()} - theirs if not paged.matching(top)
    }


def _assigned(paged: People, files: Mapping[str, list[str]]) -> dict[str, Person]:
    """Gives each group of files to the person with a page that it names, or to a new one."""
    whose, taken = dict[str, Person](), set[Person]()
    # Whole names first: `sam` goes to Sam Lee's page only if `sam-lee` has not.
    for name in sorted(files, key=lambda name: -len(words_of(name))):
        words, matches = words_of(name), paged.matching(name)
        matches = [p for p in matches if words_of(p.slug) == words] or matches
        is_theirs = len(matches) == 1 and (words in matches[0].names or matches[0] not in taken)
        person = matches[0] if is_theirs else Person(spelled(name), slug(name))
        taken.add(person)
        whose |= dict.fromkeys(files[name], person)
    return whose


def _promised(note: Note) -> list[str]:
    return sorted({task.person for task in note.tasks if task.is_open and task.person})


def _new(known: People, names: Iterable[str]) -> list[Person]:
    unknown = (n for n in dict.fromkeys(names) if not (known.matching(n) or known.is_owner(n)))
    return [Person(name, key) for key, name in {slug(n): n for n in unknown}.items() if key]
