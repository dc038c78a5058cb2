"""People's pages: in the folder for them, and wherever a page says that it is a person's."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from costa_bot.dates.spelling import date_in
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.identity import NO_IDENTITY
from costa_bot.notes.people.naming import is_nobodys, name_in, spelled, stem_of
from costa_bot.notes.people.roster import MAX_NAME_CHARS, People, Person, bare_name, words_of
from costa_bot.notes.reading import Note
from costa_bot.root import layout
from costa_bot.root.config import Folders
from costa_bot.root.text import one_line, slug

MAX_NAME_WORDS = 4

_PEOPLE_FOLDER = re.compile(r"(?i)/(?:people|persons|profiles)/[^/]+$")


def could_be_page(note: Note, filed: str, homes: tuple[str, ...]) -> bool:
    """A quick test that rules most notes out before `page_of`."""
    folded = filed.casefold()
    # Every folder that `_PEOPLE_FOLDER` matches starts with a p.
    return note.identity is not NO_IDENTITY or folded.startswith(homes) or "/p" in folded


def page_of(note: Note, filed: str, folders: Folders) -> Person | None:
    """The person whose page this is. `filed` is its path as the owner knows it."""
    parent, stem, said = filed.rpartition("/")[0], stem_of(filed), note.identity
    is_at_home = layout.is_under(filed, folders.people, layout.PEOPLE) or (
        layout.is_under(filed, folders.one_on_ones) and _PEOPLE_FOLDER.search(filed)
    )
    if stem.casefold() in ("index", "readme", "profile") and parent != folders.people:
        stem = parent.rpartition("/")[2] if is_at_home else ""
    name = name_in(stem, frozenset())
    if (
        not filed.casefold().endswith(layout.TEXT_SUFFIXES)
        or not name
        or words_of(name) != words_of(stem)
        or (stem.startswith("_") and not said.says_person)
        or is_nobodys(f"{parent}/{stem}.md")
        or date_of_name(filed)
        or layout.steers(filed)
        or layout.is_under(filed, layout.SAVED, layout.BRIEFS)
        or not (is_at_home or _says_it_is_a_page(note, name))
    ):
        return None
    called = said.name or _name_in_title(note.title, name) or spelled(name)
    return Person(
        one_line(unicodedata.normalize("NFC", called), MAX_NAME_CHARS),
        slug(name),
        aliases=tuple(unicodedata.normalize("NFC", bare_name(each)) for each in said.aliases),
        emails=said.emails,
        slack=bare_name(said.slack),
        page=note.path,
        left=bool(said.left),
        left_on=date_in(said.left),
        relation=said.relation,
    )


def merged(pages: Iterable[tuple[Person, Note]]) -> list[Person]:
    """One person for pages with one name in two folders, and for those joined by `same_as`."""
    found: dict[str, Person] = {}
    same_as: dict[str, str] = {}
    for person, note in pages:
        key, twin = person.slug, found.get(person.slug)
        if twin and twin.emails and person.emails and {*twin.emails}.isdisjoint(person.emails):
            key = note.path  # A namesake.
        found[key] = _joined(found[key], person) if key in found else person
        same_as[key] = same_as.get(key) or note.identity.same_as
    for key, name in same_as.items():
        others = {each: other for other, each in found.items() if other != key} if name else {}
        if len(meant := People(others).matching(name)) == 1:
            found[others[meant[0]]] = _joined(meant[0], found.pop(key))
    return list(found.values())


def _joined(person: Person, other: Person) -> Person:
    names = (each for each in (other.name, *other.aliases) if words_of(each) not in person.names)
    return replace(
        person,
        aliases=(*person.aliases, *names),
        emails=tuple(dict.fromkeys((*person.emails, *other.emails))),
        slack=person.slack or other.slack,
        left=person.left or other.left,
        left_on=person.left_on or other.left_on,
        relation=person.relation or other.relation,
    )


def _says_it_is_a_page(note: Note, name: str) -> bool:
    said, words = note.identity, spelled(name).split()
    is_a_name = len(words) <= MAX_NAME_WORDS and not (words[0].islower() or words[-1].islower())
    has_details = said.emails or said.slack[:1] == "U" or said.relation or said.same_as
    return is_a_name and bool(said.says_person or has_details) and not note.attendees


def _name_in_title(title: str, name: str) -> str:
    """A page's first heading may be a name, or just "Notes" or "About Priya"."""
    title = re.split(r"[,(:|—–]| - ", title)[0]
    words, known = words_of(title), words_of(name)
    is_name = words[:1] == known[:1] and (len(words) <= len(known) or title.istitle())
    return title if is_name else ""
