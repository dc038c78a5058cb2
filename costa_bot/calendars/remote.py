"""`Remote`: a calendar on a server, which requests read from its last good copy."""

import time
from abc import ABC, abstractmethod
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from costa_bot.calendars.cache import Source
from costa_bot.calendars.private_files import write_private
from costa_bot.root.folder import MAX_FILE_BYTES
from costa_bot.root.text import count

if TYPE_CHECKING:
    import aiohttp

OLD_COPY = timedelta(hours=2)


class Remote(ABC):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.name, self.copy = source.name, source.file
        self._failure = self.copy.with_suffix(".failed")

    @abstractmethod
    async def download(self) -> bytes:
        """Raises CostaError, with the remedy."""

    @abstractmethod
    def check(self, data: bytes) -> None:
        """Raises CostaError for a download that must not replace the copy. It may block."""

    def lapse_message(self) -> str:
        """Why the copy will stay out of date until the owner acts, if it will."""
        return ""

    def is_due(self, older_than: timedelta) -> bool:
        """Whether to fetch. A failure counts as a try, so a dead server cannot slow every verb."""
        ages = (_age(self.copy), _age(self._failure))
        return all(age is None or age >= older_than for age in ages)

    def copy_equals(self, data: bytes) -> bool:
        return self.copy.is_file() and self.copy.read_bytes() == data

    def keep(self, data: bytes) -> None:
        write_private(self.copy, data)
        self._failure.unlink(missing_ok=True)

    def forget(self) -> None:
        for file in (self.copy, self._failure):
            file.unlink(missing_ok=True)

    def record_failure(self, problem: str) -> None:
        write_private(self._failure, problem.encode())

    def failure(self) -> str:
        """Why the last refresh failed, if it did."""
        try:
            return self._failure.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""

    def age_warning(self) -> str:
        """What to tell the owner if the copy is old or the last refresh failed."""
        age, failure = _age(self.copy), self.failure()
        if age is None or (age < OLD_COPY and not failure):
            return ""
        why = "" if failure == self.lapse_message() else failure
        return f"{self.name} is shown from a copy that is {_say_age(age)} old. {why}".rstrip()


async def body_of(response: "aiohttp.ClientResponse") -> bytes | None:
    """None if it is larger than any file may be."""
    body = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        body += chunk
        if len(body) > MAX_FILE_BYTES:
            return None
    return bytes(body)


def _age(file: Path) -> timedelta | None:
    try:
        return timedelta(seconds=abs(time.time() - file.stat().st_mtime))
    except OSError:
        return None


def _say_age(age: timedelta) -> str:
    """An age in whole hours or days, so that a prompt which holds it stays cached."""
    hours = age // timedelta(hours=1)
    if hours >= 48:
        return count(age.days, "day")
    return count(hours, "hour") if hours else "under an hour"
