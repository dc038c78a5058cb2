"""The archive by name: when each note is from, and which are the newest."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from costa_bot.dates.spelling import date_in
from costa_bot.errors import CostaError
from costa_bot.formats import text_of
from costa_bot.notes.prose import heading_titles
from costa_bot.root import front_matter, layout
from costa_bot.root.folder import Root
from costa_bot.root.stamps import ByStamp
from costa_bot.root.view import View, everywhere

_dates_inside = ByStamp[date]()


@dataclass(frozen=True, order=True)
class Note:
    day: date
    path: str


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


def newest_in(view: View, folder: str) -> tuple[Iterator[Note], int]:
    """As `newest_first`, with the total. Dated names are sorted only when their folder changes."""
    runs, undated = [], []
    for named, others in view.root.digest_names(folder, _by_name):
        runs.append(named)
        undated += others
    runs.append(sorted(((note_date(view.root, path), path) for path in undated), reverse=True))
    if view.reach is not everywhere:
        runs = [[pair for pair in run if view.reach(pair[1])] for run in runs]
    merged = heapq.merge(*runs, reverse=True)
    return (Note(day, path) for day, path in merged if view.shows(path)), sum(map(len, runs))


def newest_first(view: View, paths: Iterable[str]) -> Iterator[Note]:
    """The notes that the view shows. Lazy, as telling whether one is private means opening it."""
    dated = sorted(((note_date(view.root, path), path) for path in paths), reverse=True)
    return (Note(day, path) for day, path in dated if view.shows(path))


def note_text(view: View, path: str) -> str | None:
    """As `View.read`, for Word, PDF and transcript files too."""
    data = view.read_bytes(path)
    return None if data is None else text_of(data, path)


def note_date(root: Root, path: str) -> date:
    """A note's day: from its name, else its text, else its last change, which a clone resets."""
    if day := date_of_name(path):
        return day
    try:
        return _dates_inside.get(f"{root.path}/{path}", lambda: _date_inside(root, path))
    except OSError:
        return date.min


@lru_cache(maxsize=65_536)
def date_of_name(path: str) -> date | None:
    return date_in(path.rpartition("/")[2]) or date_in(path)


def _by_name(paths: list[str]) -> tuple[list[tuple[date, str]], list[str]]:
    """The notes whose names date them, newest first, and the other notes."""
    notes = (path for path in paths if not layout.is_under(path, layout.AGENTS))
    # Past the cache, since the result is kept anyway and the whole archive comes through here.
    dated = [(date_of_name.__wrapped__(path), path) for path in notes]
    named = sorted(((day, path) for day, path in dated if day), reverse=True)
    return named, [path for day, path in dated if not day]


def _date_inside(root: Root, path: str) -> date:
    if path.casefold().endswith(layout.TEXT_SUFFIXES):
        with suppress(CostaError):
            page = front_matter.parse(root.read(path) or "")
            # A running file is as new as its newest dated heading.
            headings = filter(None, map(date_in, heading_titles(page.body)))
            day = date_in(page.text("date")) or max(headings, default=None)
            if day := day or date_in(page.text("created")):
                return day
    return datetime.fromtimestamp(root.locate(path).stat().st_mtime, root.config.zone).date()
