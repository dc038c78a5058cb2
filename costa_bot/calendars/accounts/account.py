"""`Account`: a calendar that the owner has signed in to. Reading its copy imports no OAuth."""

import asyncio
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from costa_bot.calendars.accounts.sign_in import TITLES, SignInFile
from costa_bot.calendars.cache import Source
from costa_bot.calendars.events import Expansion, Owner, Window
from costa_bot.calendars.remote import Remote
from costa_bot.errors import CostaError
from costa_bot.settings import Settings


@dataclass(frozen=True)
class Lapse:
    """A sign-in that has stopped working, until the owner signs in again."""

    key: str
    """The same for as long as this lapse lasts."""
    message: str


class Account(Remote):
    def __init__(self, settings: Settings, service: str, folder: Path) -> None:
        copy = folder / f"{service}.json"
        super().__init__(Source(TITLES[service], copy, copy.read_bytes, _expand))
        self.file = SignInFile(settings, service)

    @property
    def is_connected(self) -> bool:
        try:
            return bool((held := self.file.read()) and held.refresh_token)
        except CostaError:
            return True  # So that the damage is reported.

    def lapse(self) -> Lapse | None:
        try:
            held = self.file.read()
        except CostaError as error:
            return Lapse(f"{self.file.service} damaged", str(error))
        if not (held and held.lapse):
            return None
        return Lapse(f"{self.file.service} {held.lapsed_at}", held.lapse)

    def lapse_message(self) -> str:
        return lapse.message if (lapse := self.lapse()) else ""

    async def download(self) -> bytes:
        # In a thread, as the import would hold the event loop.
        await asyncio.to_thread(import_module, "costa_bot.calendars.accounts.fetching")
        from costa_bot.calendars.accounts.fetching import fetch

        return await fetch(self.file)

    def check(self, data: bytes) -> None:
        if not self.is_connected:
            raise CostaError(f"{self.name} was disconnected.")


def _expand(data: bytes, name: str, owner: Owner, window: Window) -> Expansion:
    from costa_bot.calendars.accounts.listing import expand

    return expand(data, name, owner, window)
