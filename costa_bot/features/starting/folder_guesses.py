"""Which of a vault's folders hold its journal, meetings, 1-on-1s, documents and templates."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.config import Folders
from costa_bot.root.config_values import inside_root
from costa_bot.root.folder import Root
from costa_bot.root.text import slug

MAX_DEPTH = 4
MAX_CLEAR_DEPTH = 2
"""Further down, Projects/Lantern/Meetings is likely one project's and not the owner's all."""

_ONE_ON_ONE = r"(1|one)-?(on|to|2)?-?(1|one)-?s?|o3s?|121s?"
# For each key of [folders]: the names that settle it, and the names that only hint at it.
_NAMES = {
    "templates": (r"templates?|templater", r"(?!)"),
    "journal": (
        r"(daily-?|work-?)?journals?|dail(y|ies)(-?(notes?|logs?))?|diary",
        r"(work-?)?logs?",
    ),
    "one_on_ones": (rf"({_ONE_ON_ONE})(-?(notes|meetings))?", r"people|(direct-?)?reports|directs"),
    "meetings": (r"meetings?(-?(notes|minutes))?|minutes", r".*(meeting|minutes).*|calls"),
    "documents": (r"documents", r"docs|drafts"),
}
_SORTING_PREFIX = r"(\d+-|z+-)*"
# A folder of old notes, such as `99 Archive`.
_PUT_AWAY = re.compile(rf"{_SORTING_PREFIX}(archived?s?|old|backups?)")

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
    candidates: tuple[str, ...]
    """The likeliest first."""
    is_clear: bool
    """There is one candidate, and good reason to believe it."""


def guess_folders(root: Root) -> list[Guess]:
    """A guess for each unset key of [folders] whose default is not what the vault uses."""
    sizes = _folder_sizes(root)
    folders = root.config.folders
    guesses, templates = [], [folders.templates]
    for key, (sure, likely) in _NAMES.items():
        if key in folders.model_fields_set:
            continue
        default = Folders.model_fields[key].default
        usable = [each for each in sizes if not layout.is_under(each, *templates)]
        stated = list(dict.fromkeys(_from_obsidian(root, key)))
        found = stated or ([default] if default in sizes else _named(sure, usable))
        is_clear = len(found) == 1 and bool(stated or found[0].count("/") < MAX_CLEAR_DEPTH)
        if not is_clear and not stated:
            found = sorted(found, key=lambda each: -sizes[each])
            found = _outermost([*found, *_named(likely, usable)])
        if key == "templates":
            templates += found
        if found and found != [default]:
            guesses.append(Guess(key, tuple(found), is_clear))
    return guesses


def _folder_sizes(root: Root) -> dict[str, int]:
    """How many files each folder has below it. At the top, empty ones are included."""
    sizes: Counter[str] = Counter()
    for folder, files in Counter(path.rpartition("/")[0] for path in root.walk()).items():
        parts = folder.split("/")[:MAX_DEPTH]
        sizes.update({"/".join(parts[: end + 1]): files for end in range(len(parts))})
    sizes.update({each.name: 0 for each in root.path.iterdir() if each.is_dir()})
    return {
        folder: sizes[folder]
        for folder in sorted(sizes)
        if folder.isprintable()
        and _is_usable(root, folder)
        and not layout.is_under(f"{folder}/", layout.CONTEXT)
        and not any(_PUT_AWAY.fullmatch(slug(part)) for part in folder.split("/"))
    }


def _named(pattern: str, folders: Iterable[str]) -> list[str]:
    name = re.compile(f"{_SORTING_PREFIX}({pattern})")
    return _outermost([each for each in folders if name.fullmatch(slug(each.rpartition("/")[2]))])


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
