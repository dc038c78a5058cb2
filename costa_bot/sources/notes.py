"""The archive by name: when each note is from, and which are the newest."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from costa_bot.errors import CostaError
from costa_bot.root import front_matter, layout
from costa_bot.root.folder import Root
from costa_bot.root.stamps import ByStamp
from costa_bot.root.view import View
from costa_bot.sources.dates import date_in

_HEADING = re.compile(r"^#{1,6}[ \t].*", re.MULTILINE)
_dates_inside = ByStamp[date]()


@dataclass(frozen=True, order=True)
class Note:
    day: date
    path: str


@dataclass(frozen=True)
class Category:
    title: str
    folder: str
    paths: list[str]


def categories(root: Root) -> list[Category]:
    folders = root.config.folders
    named = {
        "1-on-1s": folders.one_on_ones,
        "Meeting notes": folders.meetings,
        "Briefs": layout.BRIEFS,
        "Documents": folders.documents,
    }
    context = [
        each for each in root.walk(layout.CONTEXT) if not layout.is_under(each, layout.AGENTS)
    ]
    return [
        *(Category(title, folder, root.walk(folder)) for title, folder in named.items()),
        Category("Context", layout.CONTEXT, context),
    ]


def newest_first(view: View, paths: Iterable[str]) -> Iterator[Note]:
    """Lazy, because telling whether a note is private means opening it."""
    dated = sorted(((note_date(view.root, path), path) for path in paths), reverse=True)
    return (Note(day, path) for day, path in dated if view.shows(path))


def note_date(root: Root, path: str) -> date:
    """From the name, else the text. A clone resets modification times, so they come last."""
    if day := date_of_name(path):
        return day
    try:
        return _dates_inside.get(f"{root.path}/{path}", lambda: _date_inside(root, path))
    except OSError:
        return date.min


@lru_cache(maxsize=65_536)
def date_of_name(path: str) -> date | None:
    return date_in(path.rpartition("/")[2]) or date_in(path)


def _date_inside(root: Root, path: str) -> date:
    if path.casefold().endswith(layout.TEXT_SUFFIXES):
        with suppress(CostaError):
            page = front_matter.parse(root.read(path) or "")
            # A running file is as new as its newest dated heading.
            headings = filter(None, map(date_in, _HEADING.findall(page.body)))
            day = date_in(page.text("date")) or max(headings, default=None)
            if day := day or date_in(page.text("created")):
                return day
    return datetime.fromtimestamp(root.locate(path).stat().st_mtime, root.config.zone).date()
