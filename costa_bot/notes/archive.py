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


def newest_in(view: View, folder: str) -> tuple[Iterator[Listed], int]:
    """As `newest_first`, with the total. Dated names are sorted only when their folder changes."""
    runs, undated = [], []
    for named, others in view.root.digest_names(folder, _by_name):
        runs.append(named)
        undated += others
    runs.append(sorted((_place(view.root, path) for path in undated), reverse=True))
    if view.reach is not everywhere:
        runs = [[place for place in run if view.reach(place[1])] for run in runs]
    merged = heapq.merge(*runs, reverse=True)
    return (Listed(*place) for place in merged if view.shows(place[1])), sum(map(len, runs))


def newest_first(
    view: View, paths: Iterable[str], wanted: Callable[[str], bool] = bool
) -> Iterator[Listed]:
    """The notes that the view shows. Lazy, as telling whether one is private means opening it."""
    dated = sorted((_place(view.root, path) for path in paths), reverse=True)
    return (Listed(*place) for place in dated if wanted(place[1]) and view.shows(place[1]))


def note_text(view: View, path: str) -> str | None:
    """As `View.read`, for Word, PDF and transcript files too."""
    data = view.read_bytes(path)
    return None if data is None else text_of(data, path)


def note_date(root: Root, path: str) -> date:
    """For ordering only: the note's day, else that of its last change."""
    return _place(root, path)[0]


def _place(root: Root, path: str) -> tuple[date, str, bool]:
    if day := day_on_disk(root, path):
        return day, path, True
    try:
        changed = root.locate(path).stat().st_mtime
    except OSError:
        return date.min, path, False
    return datetime.fromtimestamp(changed, root.config.zone).date(), path, False


def _by_name(paths: list[str]) -> tuple[list[tuple[date, str, bool]], list[str]]:
    """The notes whose names date them, newest first, and the other notes."""
    notes = (path for path in paths if not layout.is_under(path, layout.AGENTS))
    dated = [(date_of_name(path), path) for path in notes]
    named = sorted(((day, path, True) for day, path in dated if day), reverse=True)
    return named, [path for day, path in dated if not day]
