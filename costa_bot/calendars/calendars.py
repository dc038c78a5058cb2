"""`Calendars`: the root's .ics files and the copies of feeds and accounts, as one agenda."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Self

from costa_bot.calendars import ics
from costa_bot.calendars.accounts.account import Account, Lapse
from costa_bot.calendars.cache import Cache, Source
from costa_bot.calendars.events import Agenda, Event, Expansion, Owner, Window
from costa_bot.calendars.feeds import Feed
from costa_bot.calendars.merging import merged
from costa_bot.calendars.remote import Remote
from costa_bot.errors import CostaError
from costa_bot.root import layout
from costa_bot.root.text import count, folded_words
from costa_bot.root.view import View
from costa_bot.settings import CALENDAR_SERVICES, Settings

PROBLEMS_SHOWN = 5

_SUFFIXES = (".ics", ".ical")
_OTHER_EXPORTS = (".zip", ".csv", ".pst", ".olm", ".ics.txt")
_NOT_CONNECTED = (
    f"No calendar is connected. Put an .ics file in {layout.CALENDARS}/, "
    "set COSTA_CALENDAR_URLS, or run `costa connect google` or `costa connect microsoft`."
)


class Calendars:
    def __init__(
        self, folder: Path, feeds: Sequence[str], settings: Settings | None = None
    ) -> None:
        settings = settings or Settings.load()
        # A sign-in belongs to its own COSTA_HOME, and is never used for another's state.
        services = CALENDAR_SERVICES if folder.is_relative_to(settings.costa_home) else ()
        self._accounts = {service: Account(settings, service, folder) for service in services}
        self._cache = Cache(folder)
        self.feeds = [
            Feed(settings, f"Calendar feed {number}", address, folder)
            for number, address in enumerate(dict.fromkeys(feeds), 1)
        ]
        self._last_asked: tuple[Owner, Window] | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.state_folder() / "calendars", settings.feeds, settings)

    def agenda(self, view: View, first: date, days: int) -> Agenda:
        """The events of those days. Blocks while a new calendar is parsed, and uses no network."""
        config = view.root.config
        owner = Owner(config.zone, tuple(email.strip().lower() for email in config.emails))
        window = Window(first, first).widened(0, days - 1)
        self._last_asked = owner, window
        remotes = self._remotes()
        expansions, problems = [], []
        for source in _sources(view, remotes):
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
        notes = filter(None, (remote.age_warning() for remote in remotes))
        events, cancelled = (_without_owner(each, config.name) for each in merged(expansions))
        return Agenda(events, tuple(problems), tuple(notes), cancelled)

    async def refresh(self, older_than: timedelta) -> list[str]:
        """Fetches each calendar that was last tried at least that long ago. Returns what failed."""
        due = (remote for remote in self._remotes() if remote.is_due(older_than))
        return list(filter(None, await asyncio.gather(*map(self.fetch, due))))

    async def fetch(self, remote: Remote) -> str:
        """Replaces a calendar's copy with a new download. Returns why that failed, or ""."""
        try:
            await asyncio.to_thread(self._replace_copy, remote, await remote.download())
            return ""
        except CostaError as error:
            problem = str(error)
        except OSError as error:
            problem = f"{remote.name} could not be saved: {error.strerror}."
        with suppress(OSError):
            await asyncio.to_thread(remote.record_failure, problem)
        return problem

    def accounts(self) -> dict[str, Account]:
        """Those that are connected now, by service. `costa connect` needs no restart."""
        return {name: each for name, each in self._accounts.items() if each.is_connected}

    def lapses(self) -> list[Lapse]:
        return list(filter(None, (account.lapse() for account in self._accounts.values())))

    def forget(self, service: str) -> None:
        """Deletes what was fetched from an account."""
        if account := self._accounts.get(service):
            account.forget()
            self._cache.forget(account.name)

    def _remotes(self) -> list[Remote]:
        return [*self.accounts().values(), *self.feeds]

    def _replace_copy(self, remote: Remote, data: bytes) -> None:
        if not remote.copy_equals(data):
            remote.check(data)
            if self._last_asked:
                self._cache.prepare(remote.source, data, *self._last_asked)
        remote.keep(data)


def _sources(view: View, remotes: Sequence[Remote]) -> Iterator[Source | str]:
    """Each calendar, or why it cannot be read. If two have the same meeting, the earlier wins."""
    yield from _copies(each for each in remotes if isinstance(each, Account))
    for path in filter(view.shows, sorted(view.root.walk(layout.CALENDARS))):
        if path.casefold().endswith(_SUFFIXES):
            yield Source(path, view.root.locate(path), partial(_read, view, path), ics.expand)
        elif path.casefold().endswith(_OTHER_EXPORTS):
            yield f"{path} is not read. Unpack or export it as an .ics file, and remove it."
    yield from _copies(each for each in remotes if isinstance(each, Feed))


def _copies(remotes: Iterable[Remote]) -> Iterator[Source | str]:
    for remote in remotes:
        if has_copy := remote.copy.is_file():
            yield remote.source
        if lapse := remote.lapse_message():
            yield lapse
        elif not has_copy:
            yield remote.failure() or f"{remote.name} has not been fetched yet."


def _read(view: View, path: str) -> bytes:
    return view.root.read_bytes(path) or b""


def _first_problems(expansion: Expansion, name: str) -> list[str]:
    problems = list(dict.fromkeys(text for _, text in expansion.problems))
    if (more := len(problems) - PROBLEMS_SHOWN) > 0:
        problems[PROBLEMS_SHOWN:] = [f"{name}: {count(more, 'more event')} left out."]
    return problems


def _without_owner(events: tuple[Event, ...], name: str) -> tuple[Event, ...]:
    """Takes the owner out of the attendees by name, for an owner who has set no `emails`."""
    own = sorted(folded_words(name))
    if len(own) < 2:  # A first name alone may be a colleague's too.
        return events
    guests = {each for event in events for each in event.attendees}
    owner = {each for each in guests if sorted(folded_words(each.name)) == own}
    return tuple(
        replace(event, attendees=tuple(each for each in event.attendees if each not in owner))
        if owner.intersection(event.attendees)
        else event
        for event in events
    )
