"""`Calendars`: the root's .ics files and the feeds' copies, as one agenda."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from costa_bot.calendars.cache import Cache, Source
from costa_bot.calendars.events import Agenda, Expansion, Owner, Window
from costa_bot.calendars.feeds import Feed
from costa_bot.calendars.merging import merged
from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.text import count
from costa_bot.root.view import View

PROBLEMS_SHOWN = 5

_SUFFIXES = (".ics", ".ical")
_OTHER_EXPORTS = (".zip", ".csv", ".pst", ".olm", ".ics.txt")
_NOT_CONNECTED = (
    f"No calendar is connected. Put an .ics file in {layout.CALENDARS}/, "
    "or set COSTA_CALENDAR_URLS."
)


class Calendars:
    def __init__(self, folder: Path, feeds: Sequence[str]) -> None:
        self._cache = Cache(folder)
        self._feeds = [
            Feed(f"Calendar feed {number}", address, folder)
            for number, address in enumerate(dict.fromkeys(feeds), 1)
        ]
        self._last_asked: tuple[Owner, Window] | None = None

    def agenda(self, view: View, first: date, days: int) -> Agenda:
        """The events of those days. Blocks while a new calendar is parsed, and uses no network."""
        config = view.root.config
        owner = Owner(config.zone, tuple(email.strip().lower() for email in config.emails))
        window = Window(first, first).widened(0, days - 1)
        self._last_asked = owner, window
        expansions, problems = [], []
        for source in self._sources(view):
            if isinstance(source, str):
                problems.append(source)
                continue
            try:
                expansions.append(self._cache.expansion(source, owner, window))
                problems += _first_problems(expansions[-1], source.name)
            except CostaError as error:
                problems.append(str(error))
            except OSError as error:
                problems.append(f"{source.name} cannot be read: {error.strerror}.")
        if not expansions and not problems:
            problems.append(_NOT_CONNECTED)
        notes = filter(None, (feed.note() for feed in self._feeds))
        events, cancelled = merged(expansions)
        return Agenda(events, tuple(problems), tuple(notes), cancelled)

    async def refresh(self, older_than: timedelta) -> list[str]:
        """Fetches each feed that was last tried at least that long ago. Returns what failed."""
        due = (feed for feed in self._feeds if feed.is_due(older_than))
        return list(filter(None, await asyncio.gather(*map(self._refresh, due))))

    async def _refresh(self, feed: Feed) -> str:
        try:
            await asyncio.to_thread(self._accept, feed, await feed.download())
            return ""
        except CostaError as error:
            problem = str(error)
        except OSError as error:
            problem = f"{feed.name} could not be saved: {error.strerror}."
        with suppress(OSError):
            await asyncio.to_thread(feed.record_failure, problem)
        return problem

    def _accept(self, feed: Feed, data: bytes) -> None:
        if not feed.holds(data):
            check(data, feed.name)
            if self._last_asked:
                self._cache.prepare(feed.name, data, *self._last_asked)
        feed.keep(data)

    def _sources(self, view: View) -> Iterator[Source | str]:
        """Each calendar, or why there is none to read."""
        for path in filter(view.shows, sorted(view.root.walk(layout.CALENDARS))):
            if path.casefold().endswith(_SUFFIXES):
                yield Source(path, view.root.locate(path), partial(_read, view, path))
            elif path.casefold().endswith(_OTHER_EXPORTS):
                yield f"{path} is not read. Unpack or export it as an .ics file, and remove it."
        for feed in self._feeds:
            if feed.copy.is_file():
                yield Source(feed.name, feed.copy, feed.copy.read_bytes)
            else:
                yield feed.failure() or f"{feed.name} has not been fetched yet."


def check(data: bytes, name: str) -> None:
    """Raises CostaError for bytes that are not a calendar. Blocks while it parses them."""
    from costa_bot.calendars.parsing import parse  # icalendar is slow to import.

    parse(data, name)


def _read(view: View, path: str) -> bytes:
    return view.root.read_bytes(path) or b""


def _first_problems(expansion: Expansion, name: str) -> list[str]:
    problems = list(dict.fromkeys(text for _, text in expansion.problems))
    if (more := len(problems) - PROBLEMS_SHOWN) > 0:
        problems[PROBLEMS_SHOWN:] = [f"{name}: {count(more, 'more event')} left out."]
    return problems
