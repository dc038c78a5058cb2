"""The owner's project pages, and the names by which each goes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePosixPath

from costa_bot.dates.spelling import date_in
from costa_bot.errors import CostaError, WhichError
from costa_bot.notes.copies import as_named
from costa_bot.notes.dating import date_of_name
from costa_bot.notes.people.roster import bare_name
from costa_bot.notes.prose import heading_titles
from costa_bot.root import front_matter, layout
from costa_bot.root.text import fold, folded_words, one_line
from costa_bot.root.view import View

_FIELDS = ("status", "owner", "lead", "due", "target", "deadline")
_PROPERTY = re.compile(rf"(?im)^({'|'.join(_FIELDS)}|updated)::? +(.+)")
_OVER = ("done", "complete", "completed", "shipped", "archived", "cancelled")


@dataclass(frozen=True)
class ProjectPage:
    path: str
    name: str
    names: tuple[str, ...]
    day: date | None
    """When it says that it was last brought up to date."""
    fields: tuple[str, ...]
    is_over: bool


def project_pages(view: View) -> list[ProjectPage]:
    """The files of the projects folder, or each subfolder's main one. Finished ones come last."""
    folder = view.root.config.folders.projects
    paths = (path for path in sorted(view.root.walk(folder)) if _is_main(path[len(folder) + 1 :]))
    pages = [_page(path, text) for path in paths if (text := _text(view, path)) is not None]
    return sorted(pages, key=lambda page: page.is_over)


def find_page(view: View, typed: str) -> ProjectPage | None:
    pages, wanted = project_pages(view), _telling(typed)
    whole = [page for page in pages if any(_telling(name) == wanted for name in page.names)]
    found = whole or [
        p for p in pages if wanted and any({*wanted} <= {*_telling(n)} for n in p.names)
    ]
    if len(found) > 1:
        names = [page.name for page in found[:8]]
        if len(set(names)) > 1:
            raise WhichError(f"Which project: {' or '.join(names)}?", typed, names)
    return found[0] if found else None


def naming(names: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether a text has one of the names, as whole words."""
    phrases = {f" {' '.join(words)} " for name in names if (words := _telling(name))}

    def is_named(text: str) -> bool:
        folded = fold(text)
        # Most texts lack even the letters, which is much quicker to tell.
        near = (phrase for phrase in phrases if phrase.split()[0] in folded)
        return any(phrase in f" {' '.join(folded_words(text))} " for phrase in near)

    return is_named


def _telling(name: str) -> list[str]:
    words = folded_words(name)
    while len(words) > 1 and words[0] in ("the", "project"):
        del words[0]
    return words[:-1] if words[1:] and words[-1] == "project" else words


def _is_main(relative: str) -> bool:
    *folders, file = relative.casefold().split("/")
    stem, _, suffix = file.rpartition(".")
    is_main = not folders or stem in (folders[-1], "index", "readme", "overview", "_index")
    return suffix in ("md", "txt") and is_main and not date_of_name(file)


def _text(view: View, path: str) -> str | None:
    try:
        return view.consult(path)
    except CostaError:
        return ""  # Its name still counts, and quoting it gives the reason.


def _page(path: str, text: str) -> ProjectPage:
    page, file = front_matter.parse(text), PurePosixPath(as_named(path))
    # Notion writes a page's properties as its first lines.
    listed = dict(_PROPERTY.findall(page.body[:1_000]))
    page = replace(
        page, fields={**{key.lower(): value for key, value in listed.items()}, **page.fields}
    )
    stem = (
        file.parent.name
        if file.stem.casefold().strip("_") in ("index", "readme", "overview")
        else file.stem
    )
    title = page.text("title") or next(iter(heading_titles(page.body)), "")
    aliases = map(bare_name, (*page.items("aliases"), *page.items("alias")))
    stated = (date_in(page.text(key)) for key in ("updated", "modified", "last_updated", "date"))
    return ProjectPage(
        path,
        one_line(stem if " " in stem or not stem.islower() else title or stem, 80),
        tuple(filter(None, (stem, title, *aliases))),
        next(filter(None, stated), None),
        tuple(f"{key}: {bare_name(value)}" for key in _FIELDS if (value := page.text(key))),
        page.text("status").casefold() in _OVER or layout.is_archived(path),
    )
