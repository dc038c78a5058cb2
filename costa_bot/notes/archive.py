"""The archive by name: when each note is from, and which are the newest."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime

from costa_bot.formats import text_of
from costa_bot.notes.dating import date_of_name as date_of_name
from costa_bot.notes.reading import day_on_disk
from costa_bot.root import layout
from costa_bot.root.folder import Root
from costa_bot.root.view import View, everywhere

_Place = tuple[date, str, bool]
"""The fields of a `Listed`. Tuples sort several times quicker."""


@dataclass(frozen=True, order=True)
class Listed:
    """A file's place in a list by date."""

    day: date
    path: str
    is_dated: bool = True
    """Otherwise `day` is only when the file last changed: it orders the list, and is never said."""


def categories(root: Root) -> dict[str, str]:
    """Each kind of note, and its folder."""
    folders = root.config.folders
    return {
        "1-on-1s": folders.one_on_ones,
        "Meeting notes": folders.meetings,
        "Briefs": layout.BRIEFS,
        "Documents": folders.documents,
        "Context": layout.CONTEXT,
    }


def newest_in(view: View, folder: str, wanted: Callable[[str], object] = bool) -> Iterator[Listed]:
    """As `newest_first`, for a folder. Dated names are sorted only when the folder changes."""
    root = view.root
    runs, undated = list[Iterable[_Place]](), list[str]()
    for named, others in root.digest_names(folder, _by_name):
        runs.append(_place(root, path) for path in named if view.reach(path))
        undated += filter(view.reach, others)
    runs.append(sorted((_place(root, path) for path in undated), reverse=True))
    return _shown(view, heapq.merge(*runs, reverse=True), wanted)


def number_in(view: View, folder: str) -> int:
    """How many notes the folder has within the view's reach, counting those marked private."""
    lists = (paths for pair in view.root.digest_names(folder, _by_name) for paths in pair)
    if view.reach is everywhere:
        return sum(map(len, lists))
    return sum(view.reach(path) for paths in lists for path in paths)


def newest_first(
    view: View, paths: Iterable[str], wanted: Callable[[str], bool] = bool
) -> Iterator[Listed]:
    """The notes that the view shows. Lazy, as telling whether one is private means opening it."""
    return _shown(view, sorted((_place(view.root, path) for path in paths), reverse=True), wanted)


def note_text(view: View, path: str) -> str | None:
    """As `View.read`, for Word, PDF and transcript files too."""
    data = view.read_bytes(path)
    return None if data is None else text_of(data, path)


def note_date(root: Root, path: str) -> date:
    """For ordering only: the note's day, else that of its last change."""
    return _place(root, path)[0]


def _shown(
    view: View, places: Iterable[_Place], wanted: Callable[[str], object]
) -> Iterator[Listed]:
    return (Listed(*place) for place in places if wanted(place[1]) and view.shows(place[1]))


def _place(root: Root, path: str) -> _Place:
    if day := day_on_disk(root, path):
        return day, path, True
    try:
        changed = root.locate(path).stat().st_mtime
    except OSError:
        return date.min, path, False
    return datetime.fromtimestamp(changed, root.config.zone).date(), path, False


def _by_name(paths: list[str]) -> tuple[list[str], list[str]]:
    """The notes whose names date them, newest first, and the other notes."""
    notes = (path for path in paths if not layout.is_under(path, layout.AGENTS))
    days = {path: date_of_name(path) for path in notes}
    named = sorted(((day, path) for path, day in days.items() if day), reverse=True)
    return [path for _, path in named], [path for path, day in days.items() if not day]
