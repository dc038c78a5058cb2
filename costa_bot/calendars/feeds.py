"""ICS feeds. An address is a secret, so a feed goes by its number."""

import hashlib
import re
from pathlib import Path

from costa_bot import network
from costa_bot.calendars import ics
from costa_bot.calendars.cache import Source
from costa_bot.calendars.remote import Remote, body_of
from costa_bot.errors import CostaError
from costa_bot.root.folder import MAX_FILE_BYTES
from costa_bot.settings import Settings

TIMEOUT_SECONDS = 20.0

# Microsoft 365 sends a client that does not look like a browser to an error page.
_HEADERS = {"User-Agent": "Mozilla/5.0 (Linux) Chrome/139"}
_CHECK_ADDRESS = "Check its address in COSTA_CALENDAR_URLS."
# Google stamps every event with the time of the download, which would look like a change.
_STAMP = re.compile(rb"^DTSTAMP:\w+\r?\n(?![ \t])", re.MULTILINE)


class Feed(Remote):
    def __init__(self, settings: Settings, name: str, address: str, folder: Path) -> None:
        copy = folder / f"{hashlib.sha256(address.encode()).hexdigest()[:24]}.ics"
        super().__init__(Source(name, copy, copy.read_bytes, ics.expand))
        self._settings, self._address = settings, address

    def check(self, data: bytes) -> None:
        ics.check(data, self.name)

    async def download(self) -> bytes:
        # The message is raised out here so that the library's error, which holds the address,
        # is not attached to it.
        answer = await _get(self._settings, re.sub(r"(?i)^webcals?://", "https://", self._address))
        if isinstance(answer, str):
            raise CostaError(f"{self.name} {answer}")
        return _STAMP.sub(b"", answer)


async def _get(settings: Settings, address: str) -> bytes | str:
    """The body, or what went wrong."""
    import aiohttp  # Slow to import, and most requests fetch nothing.

    timeout = aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)
    try:
        async with (
            network.session(settings, timeout=timeout, headers=_HEADERS) as session,
            session.get(address) as response,
        ):
            if response.status != 200:
                passing = response.status == 429 or response.status >= 500
                remedy = "It will be tried again." if passing else _CHECK_ADDRESS
                return f"answered with status {response.status}. {remedy}"
            if (body := await body_of(response)) is None:
                return f"is over {MAX_FILE_BYTES >> 20} MB. Publish a smaller calendar."
            return body
    except TimeoutError:
        return f"did not answer in {TIMEOUT_SECONDS:g} seconds. It will be tried again."
    except (aiohttp.ClientError, OSError, ValueError) as error:
        if said := network.explain(error):
            return f"could not be fetched. {said}"
        if isinstance(error, aiohttp.ClientSSLError):
            return f"has no secure connection that can be trusted. {_CHECK_ADDRESS}"
        if isinstance(error, aiohttp.NonHttpUrlClientError | ValueError):
            return f"is not an https:// or webcal:// address. {_CHECK_ADDRESS}"
        return "could not be fetched. Check the network, and its address in COSTA_CALENDAR_URLS."
