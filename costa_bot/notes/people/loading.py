"""Who there is, from people's pages, the names of 1-on-1 files, and promises."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from costa_bot.dates.spelling import MONTH, YEAR_LAST, without_dates
from costa_bot.errors import CostaError
from costa_bot.notes.archive import date_of_name
from costa_bot.notes.checkboxes import parse_tasks
from costa_bot.notes.people.roster import (
    MAX_NAME_CHARS,
    ONE_ON_ONE,
    People,
    Person,
    Words,
    bare_name,
    words_of,
)
from costa_bot.notes.prose import headings
from costa_bot.root import front_matter, layout
from costa_bot.root.text import one_line, slug
from costa_bot.root.view import View

_NOBODY = frozenset({"readme", "index", "agents", "template", "templates", "attachments"})
# Folders that hold several people's notes. The first kind may also be a surname.
_GROUPING = re.compile(
    r"archived?|former|old|past|alumni|current|others?|peers|skips|mentees|stakeholders|team .*"
    r"|(.* )?(reports|directs|managers|levels?|teams?)"
)
# As in `Priya 2026.md`, `Priya 05.01.2027.md` and the folders `12-December` and `2026 Q4`.
_PERIOD = re.compile(rf"(?i)(?<![^\W_])(?:{YEAR_LAST}|20\d\d|q[1-4]|^\d\d\W+{MONTH}$)(?![^\W_])")
# A name, and then a topic in lower case.
_WITH_TOPIC = re.compile(r"(.+?)(?: -)?(?: [a-z]+)+")


def load_people(view: View) -> People:
    """Everybody whom the view shows. It opens their page, and notes until one is not private."""
    paths = sorted(filter(_is_note, view.root.walk(layout.PEOPLE)))
    people = [person for path in paths if (person := _from_page(view, path))]
    # The owner may have a page too, and is in the title of every 1-on-1.
    own = {email.lower() for email in view.root.config.emails}
    people = [person for person in people if own.isdisjoint(person.emails)]
    people = _with_files(people, _files_by_name(view))
    return People([*people, *_only_promised(view, People(people))], _folder(view))


def _folder(view: View) -> str:
    return view.root.config.folders.one_on_ones


def _is_note(path: str) -> bool:
    name = path.rpartition("/")[2].casefold()
    return name.endswith(layout.TEXT_SUFFIXES) and name.rpartition(".")[0].strip("_") not in _NOBODY


def _from_page(view: View, path: str) -> Person | None:
    if not view.shows(path):
        return None
    try:
        text = view.root.read(path) or ""
    except CostaError:
        text = ""  # The file's name still says who it is.
    return _person_of(path, text)


@lru_cache(maxsize=1_024)
def _person_of(path: str, text: str) -> Person:
    page, stem = front_matter.parse(text), path.rpartition("/")[2].rpartition(".")[0]
    # A page's first heading may be a name, or just "Notes" or "About Priya".
    titles = (re.split(r"[,(:|—–]| - ", each.title)[0] for each in headings(text)[:1])
    title = next((each for each in titles if words_of(each)[:1] == words_of(stem)[:1]), "")
    if len(words_of(title)) > len(words_of(stem)) and not title.istitle():
        title = ""
    return Person(
        one_line(page.text("name") or title or _spelled(stem), MAX_NAME_CHARS),
        slug(stem),
        aliases=tuple(map(bare_name, (*page.items("aliases"), *page.items("alias")))),
        emails=tuple(each.lower() for each in (*page.items("email"), *page.items("emails"))),
        slack=bare_name(page.text("slack")),
        page=path,
    )


def _files_by_name(view: View) -> dict[str, list[str]]:
    folder = _folder(view)
    files, spelling = defaultdict(list), dict[Words, str]()
    for path in sorted(filter(_is_note, view.root.walk(folder))):
        for part in path[len(folder) + 1 :].rpartition(".")[0].split("/"):
            name, words = _name_in(part)
            if words:
                files[spelling.setdefault(words, name)].append(path)
                break
    # `2027-01-06 Priya career chat` is Priya's, if she has other notes.
    for name in sorted(files, key=len, reverse=True):
        if (topical := _WITH_TOPIC.fullmatch(name)) and all(map(date_of_name, files[name])):
            known = spelling.get(words_of(topical[1]), "")
            if known in files and known != name and not topical[1].islower():
                files[known] += files.pop(name)
    return {
        name: paths
        for name, paths in files.items()
        if name.casefold() not in _NOBODY and any(map(view.shows, paths))
    }


@lru_cache(maxsize=65_536)
def _name_in(part: str) -> tuple[str, Words]:
    """Of a folder, a running file, or a file such as `2027-01-05 1-1 with Priya`."""
    rest = ONE_ON_ONE.sub(" ", _PERIOD.sub(" ", without_dates(part)))
    name = " ".join(re.sub(r"(?i)^[\W_]*with\b", "", rest).split()).strip(" -_.,")
    words = words_of(name)
    is_name = any(map(str.isalpha, name)) and not _GROUPING.fullmatch(" ".join(words))
    return name, words if is_name else ()


def _with_files(paged: list[Person], files: dict[str, list[str]]) -> list[Person]:
    """Gives each group of files to the person with a page that it names, or to a new one."""
    pages, unpaged = People(paged), []
    found: dict[Person, list[str]] = {person: [] for person in paged}
    # Whole names first: `sam` goes to Sam Lee's page only if `sam-lee` has not.
    for name in sorted(files, key=lambda name: -len(words_of(name))):
        words, matches = words_of(name), pages.matching(name)
        matches = [p for p in matches if words_of(p.slug) == words] or matches
        if len(matches) == 1 and (words in matches[0].names or not found[matches[0]]):
            found[matches[0]] += files[name]
        else:
            unpaged.append(Person(_spelled(name), slug(name), files=tuple(files[name])))
    return [*(replace(person, files=tuple(paths)) for person, paths in found.items()), *unpaged]


def _only_promised(view: View, known: People) -> list[Person]:
    names: tuple[str, ...] = ()
    with suppress(CostaError):
        names = _promised_names(view.consult(view.root.tasks) or "")
    new = {slug(name): name for name in names if slug(name) and not known.matching(name)}
    return [Person(name, key) for key, name in new.items()]


@lru_cache(maxsize=2)
def _promised_names(text: str) -> tuple[str, ...]:
    tasks = parse_tasks(text, layout.TASKS)
    return tuple(dict.fromkeys(task.person for task in tasks if task.is_open and task.person))


def _spelled(stem: str) -> str:
    name = stem if " " in stem else re.sub(r"[-_.]+", " ", stem).strip()
    return name.title() if name.islower() else name
