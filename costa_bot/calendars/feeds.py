"""ICS feeds and their last good copies. An address is a secret, so a feed goes by its number."""

import hashlib
import re
import time
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from costa_bot.calendars.private_files import write_private
from costa_bot.errors import CostaError
from costa_bot.root.folder import MAX_FILE_BYTES
from costa_bot.root.text import count

TIMEOUT_SECONDS = 20.0
OLD = timedelta(hours=2)

_CHECK_ADDRESS = "Check its address in COSTA_CALENDAR_URLS."
# Google stamps every event with the time of the download, which would look like a change.
_STAMP = re.compile(rb"^DTSTAMP:\w+\r?\n(?![ \t])", re.MULTILINE)


@dataclass(frozen=True)
class Feed:
    name: str
    address: str = field(repr=False)
    folder: Path

    @property
    def copy(self) -> Path:
        return self.folder / f"{hashlib.sha256(self.address.encode()).hexdigest()[:24]}.ics"

    def is_due(self, older_than: timedelta) -> bool:
        """A failure counts as a try, so that a feed that is down does not slow every verb."""
        ages = (_age(self.copy), _age(self._failure))
        return all(age is None or age >= older_than for age in ages)

    def holds(self, data: bytes) -> bool:
        return self.copy.is_file() and self.copy.read_bytes() == data

    def keep(self, data: bytes) -> None:
        write_private(self.copy, data)
        self._failure.unlink(missing_ok=True)

    def record_failure(self, problem: str) -> None:
        write_private(self._failure, problem.encode())

    def failure(self) -> str:
        """Why the last refresh failed, if it did."""
        try:
            return self._failure.read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""

    def note(self) -> str:
        age, failure = _age(self.copy), self.failure()
        if age is None or (age < OLD and not failure):
            return ""
        return f"{self.name} is shown from a copy that is {_say(age)} old. {failure}".rstrip()

    async def download(self) -> bytes:
        # The message is raised out here so that the library's error, which holds the address,
        # is not attached to it.
        answer = await _get(re.sub(r"(?i)^webcals?://", "https://", self.address))
        if isinstance(answer, str):
            raise CostaError(f"{self.name} {answer}")
        return _STAMP.sub(b"", answer)

    @property
    def _failure(self) -> Path:
        return self.copy.with_suffix(".failed")


async def _get(address: str) -> bytes | str:
    """The body, or what went wrong."""
    import aiohttp  # Slow to import, and most requests fetch nothing.

    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with (
            aiohttp.ClientSession(timeout=timeout, trust_env=True) as session,
            session.get(address) as response,
        ):
            if response.status != 200:
                passing = response.status == 429 or response.status >= 500
                remedy = "It will be tried again." if passing else _CHECK_ADDRESS
                return f"answered with status {response.status}. {remedy}"
            body = bytearray()
            async for chunk in response.content.iter_chunked(1 << 16):
                body += chunk
                if len(body) > MAX_FILE_BYTES:
                    return f"is over {MAX_FILE_BYTES >> 20} MB. Publish a smaller calendar."
            return bytes(body)
    except TimeoutError:
        return f"did not answer in {TIMEOUT_SECONDS:g} seconds. It will be tried again."
    except aiohttp.ClientSSLError:
        return f"has no secure connection that can be trusted. {_CHECK_ADDRESS}"
    except (aiohttp.NonHttpUrlClientError, ValueError):
        return f"is not an https:// or webcal:// address. {_CHECK_ADDRESS}"
    except (aiohttp.ClientError, OSError):
        return "could not be fetched. Check the network, and its address in COSTA_CALENDAR_URLS."


def _age(file: Path) -> timedelta | None:
    try:
        return timedelta(seconds=abs(time.time() - file.stat().st_mtime))
    except OSError:
        return None


def _say(age: timedelta) -> str:
    """Coarse, because the words are part of a prompt that should stay cached."""
    hours = age // timedelta(hours=1)
    if hours >= 48:
        return count(age.days, "day")
    return count(hours, "hour") if hours else "under an hour"
