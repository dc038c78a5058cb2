"""Which of a vault's folders hold its people, 1-on-1s, meetings and so on, and which its tasks."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from costa_bot.errors import CostaError
from costa_bot.features.starting.survey import MAJORITY, Contents, is_period, survey
from costa_bot.notes.reading import Note, all_notes
from costa_bot.root import layout
from costa_bot.root.config import Folders
from costa_bot.root.config_values import inside_root
from costa_bot.root.folder import Root
from costa_bot.root.text import slug
from costa_bot.root.view import View

MAX_CLEAR_DEPTH = 2
"""Further down, Projects/Lantern/Meetings likely has only one project's meetings."""
BOXES_OF_A_LIST = 5

_ONE_ON_ONE = r"(?!11$)(1|one)-?(on|to|2)?-?(1|one)-?s?|o3s?|121s?"
_NOTHING = r"(?!)"
# For each key of [folders]: the names that settle it, and the names that only hint at it.
# A folder goes to the first key that it clearly fits.
_NAMES = {
    "templates": (r"templates?|templater", _NOTHING),
    "one_on_ones": (rf"({_ONE_ON_ONE})(-?(notes|meetings))?", r"(direct-?)?reports|directs"),
    "people": (r"people|persons?|contacts|colleagues|co-?workers", r"(my-)?team|crm|who"),
    "meetings": (r"(meeting|mtg)s?(-?(notes|minutes))?|minutes", r".*(meeting|minutes).*|calls"),
    "projects": (r"(active-)?projects?", r"initiatives|workstreams|efforts|programs"),
    "journal": (
        r"(daily-?|work-?)?journals?|dail(y|ies)(-?(notes?|logs?))?|diary",
        r"(work-?)?logs?",
    ),
    "documents": (r"documents", r"docs|drafts"),
}
_OF_PEOPLE = "|".join((*_NAMES["people"], _NAMES["one_on_ones"][1]))
_TASK_LIST = r"(my-|master-)?(to-?dos?|tasks|task|action-items|next-actions)(-list)?"
_SORTING_PREFIX = r"(\d+-|z+-)*"
# A folder of old notes, such as `99 Archive`.
_ARCHIVE = re.compile(rf"{_SORTING_PREFIX}(archived?s?|old|backups?)")
_COSTAS_OWN = (layout.AGENTS, layout.CATALOG, layout.BRIEFS, layout.SAVED, layout.CALENDARS)

_PLUGINS = ".obsidian/plugins"
_OBSIDIAN = {
    "templates": (
        (".obsidian/templates.json", "folder"),
        (f"{_PLUGINS}/templater-obsidian/data.json", "templates_folder"),
    ),
    "journal": (
        (".obsidian/daily-notes.json", "folder"),
        (f"{_PLUGINS}/periodic-notes/data.json", "daily.folder"),
    ),
}


@dataclass(frozen=True)
class Guess:
    key: str
    """A key of [folders], or `tasks`."""
    candidates: tuple[str, ...]
    """The likeliest first."""
    is_clear: bool
    """There is one candidate, and good reason to believe it."""

    @property
    def setting(self) -> str:
        return self.key if self.key == "tasks" else f"folders.{self.key}"


def guess_layout(view: View) -> list[Guess]:
    """A guess for each unset key whose default is not what the vault uses."""
    root, folders = view.root, view.root.config.folders
    free = _usable_folders(view)
    guesses, taken = [], {key: getattr(folders, key) for key in folders.model_fields_set}
    for key in _NAMES:
        if key in taken:
            continue
        # Another kind of folder may be kept in People, Meetings or Projects, but not in these.
        free = _outside(free, [taken[k] for k in ("templates", "one_on_ones") if k in taken])
        free = {name: each for name, each in free.items() if name not in taken.values()}
        guess = _guess(root, key, free)
        if guess.is_clear:
            taken[key] = guess.candidates[0]
        if key == "templates":
            free = _outside(free, guess.candidates)
        if guess.candidates not in ((), (Folders.model_fields[key].default,)):
            guesses.append(guess)
    settled = set(taken.values())
    guesses = [each if each.is_clear else _without_candidates(each, settled) for each in guesses]
    return [each for each in (*guesses, _guess_task_file(view, taken)) if each.candidates]


def folders_of_people(view: View) -> list[str]:
    """Those with notes that look like people's pages or 1-on-1s, whatever the settings say."""
    folders = {name: each for name, each in _usable_folders(view).items() if each.unmarked}
    named = _named(f"{_NAMES['people'][0]}|{_NAMES['one_on_ones'][0]}", folders)
    return _outermost([*named, *_holding("people", folders), *_holding("one_on_ones", folders)])


def is_named(pattern: str, path: str) -> bool:
    """Whether its last part fits, past any emoji or number that sorts it."""
    return bool(re.fullmatch(f"{_SORTING_PREFIX}({pattern})", slug(path.rpartition("/")[2])))


def _guess(root: Root, key: str, folders: Mapping[str, Contents]) -> Guess:
    if stated := tuple(dict.fromkeys(_from_obsidian(root, key))):
        return Guess(key, stated, len(stated) == 1)
    sure, likely = (_named(pattern, folders) for pattern in _NAMES[key])
    by_contents = _holding(key, folders)
    if key == "one_on_ones":
        by_contents += _running_notes_on_people(folders)
        likely += [each for each in _holding("running", folders) if not _name_gives_its_kind(each)]
    near_the_top = [each for each in sure if each.count("/") < MAX_CLEAR_DEPTH]
    found = sorted(
        near_the_top or sure or _outermost(by_contents), key=lambda each: -folders[each].notes
    )
    if found[:1] == [getattr(root.config.folders, key)]:
        return Guess(key, (found[0],), True)
    # Beside a fuller folder, the default may hold only what COSTA has filed there since.
    in_use = [each for each in [getattr(root.config.folders, key)] if each in folders]
    if len(found) == 1 and found[0].count("/") < MAX_CLEAR_DEPTH and not in_use:
        return Guess(key, (found[0],), True)
    least = max((folders[each].notes for each in in_use), default=-1)
    others = _outermost([*found, *by_contents, *likely])
    return Guess(key, tuple(each for each in others if folders[each].notes > least), False)


def _running_notes_on_people(folders: Mapping[str, Contents]) -> list[str]:
    """Dated notes by subject are 1-on-1s if the folder's name or the vault's pages say who."""
    of_people = [*_named(_NAMES["people"][0], folders), *_holding("people", folders)]
    pages = {page for each in of_people for page in folders[each].pages}
    return [
        each
        for each in _holding("running", folders)
        if is_named(_OF_PEOPLE, each)
        or 2 * len(folders[each].subjects & pages) > len(folders[each].subjects)
    ]


def _guess_task_file(view: View, folders: Mapping[str, str]) -> Guess:
    def open_boxes(note: Note) -> int:
        return sum(task.is_open for task in note.tasks)

    root = view.root
    notes = {
        note.path: note
        for note in ([] if root.config.tasks else all_notes(view))
        # The first two tests are quick, and rule out nearly all of an archive.
        if note.path.count("/") < MAX_CLEAR_DEPTH
        and not layout.is_under(note.path, *folders.values())
        and ("/" not in note.path or note.path == root.tasks or _could_be_a_list(note))
        and note.path.casefold().endswith(layout.TEXT_SUFFIXES)
        and _may_be_offered(root, note.path)
        and not layout.steers(note.path)
    }
    least = open_boxes(notes.pop(root.tasks, Note("")))
    fullest = sorted(notes, key=lambda path: (-open_boxes(notes[path]), path))
    named = [
        path
        for path in fullest
        if _is_named_as_a_list(path) and (notes[path].tasks or "/" not in path)
    ]
    if least:
        return Guess("tasks", tuple(each for each in named if open_boxes(notes[each])), False)
    if len(sure := [path for path in named if "/" not in path] or named) == 1:
        return Guess("tasks", (sure[0],), True)
    lists = [
        path
        for path in fullest
        if "/" not in path and not notes[path].day and open_boxes(notes[path]) >= BOXES_OF_A_LIST
    ]
    return Guess("tasks", tuple(dict.fromkeys([*named, *lists])), False)


def _could_be_a_list(note: Note) -> bool:
    return bool(note.tasks) and _is_named_as_a_list(note.path)


def _is_named_as_a_list(path: str) -> bool:
    return is_named(_TASK_LIST, path.rpartition(".")[0])


def _usable_folders(view: View) -> dict[str, Contents]:
    """The folders that may be offered. Of those with no notes, only the ones at the top."""
    root, nothing = view.root, Contents(0, 0, frozenset(), frozenset(), frozenset())
    found = {each.name: nothing for each in root.path.iterdir() if each.is_dir()}
    found |= survey(view)
    return {
        folder: found[folder]
        for folder in sorted(found)
        if not _is_a_period(folder.rpartition("/")[2])
        and folder.casefold() != layout.CONTEXT
        and _may_be_offered(root, folder)
        and _is_usable(root, folder)
    }


def _is_a_period(name: str) -> bool:
    """As `is_period`, but not for `1-1` or `121`, which are all digits too."""
    return is_period(name) and not is_named(_ONE_ON_ONE, name)


def _may_be_offered(root: Root, path: str) -> bool:
    return (
        path.isprintable()
        and not layout.is_under(f"{path}/", *_COSTAS_OWN, *root.config.not_offered)
        and not any(_ARCHIVE.fullmatch(slug(part)) for part in path.split("/"))
    )


def _without_candidates(guess: Guess, folders: set[str]) -> Guess:
    return Guess(guess.key, tuple(each for each in guess.candidates if each not in folders), False)


def _outside(folders: Mapping[str, Contents], others: Iterable[str]) -> dict[str, Contents]:
    return {
        name: each for name, each in folders.items() if not layout.is_under(f"{name}/", *others)
    }


def _name_gives_its_kind(folder: str) -> bool:
    """Whether its name settles it as some kind of folder."""
    return any(is_named(sure, folder) for sure, _ in _NAMES.values())


def _named(pattern: str, folders: Iterable[str]) -> list[str]:
    return _outermost([each for each in folders if is_named(pattern, each)])


def _holding(kind: str, folders: Mapping[str, Contents]) -> list[str]:
    found = [folder for folder, contents in folders.items() if kind in contents.kinds]
    if kind == "one_on_ones":
        # They count at any depth, so Work seems to hold them when only Work/Talks does.
        wrappers = {
            parent
            for each in found
            if (parent := each.rpartition("/")[0]) in folders
            and folders[each].notes > MAJORITY * folders[parent].notes
        }
        found = [each for each in found if each not in wrappers]
    return _outermost(sorted(found, key=lambda folder: -folders[folder].notes))


def _outermost(folders: list[str]) -> list[str]:
    known = set(folders)

    def is_inside_another(folder: str) -> bool:
        return any(folder[: slash.start()] in known for slash in re.finditer("/", folder))

    return [folder for folder in dict.fromkeys(folders) if not is_inside_another(folder)]


def _from_obsidian(root: Root, key: str) -> Iterator[str]:
    """A setting that is damaged, or names a folder that has since gone, is passed over."""
    for file, setting in _OBSIDIAN.get(key, ()):
        with suppress(CostaError, ValueError, LookupError, TypeError, AttributeError, OSError):
            value = json.loads(root.read(file) or "{}")
            for name in setting.split("."):
                value = value[name] if value.get("enabled", True) else {}
            folder = inside_root(value.strip("/"))
            if root.locate(folder).is_dir() and _is_usable(root, folder):
                yield folder


def _is_usable(root: Root, folder: str) -> bool:
    return root.resolve(folder) == folder and not root.hides_name(folder)
