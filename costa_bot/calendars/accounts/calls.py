"""One request to a calendar's service, waiting out a short throttle."""

import asyncio
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from costa_bot import network
from costa_bot.calendars.accounts.service import UNREADABLE, Json, Service
from costa_bot.calendars.remote import body_of
from costa_bot.errors import CostaError

RETRY_PAUSES = (1.0, 3.0)
LONGEST_PAUSE = 10.0
TIMEOUT = aiohttp.ClientTimeout(total=20)

_THROTTLED = re.compile(r"(?i)LimitExceeded|quotaExceeded")


@dataclass(frozen=True)
class Response:
    status: int
    body: Json
    """Empty if it was not a JSON object."""
    retry_after: float

    @property
    def error(self) -> str:
        """Its codes and words, in OAuth's shape, Google's or Graph's."""
        error = self.body.get("error", "")
        with suppress(*UNREADABLE):
            reasons = [each["reason"] for each in error.get("errors", ())] or [error["code"]]
            return " ".join(map(str, (*reasons, error.get("message", ""))))
        return f"{error} {self.body.get('error_description', '')}".strip()

    @property
    def is_throttled(self) -> bool:
        return self.status == 429 or (self.status == 403 and bool(_THROTTLED.search(self.error)))

    def unexpected(self, service: Service) -> CostaError:
        what = "is limiting requests" if self.is_throttled else "gave an answer that cannot be used"
        return CostaError(f"{service.title} {what} (status {self.status}). It will be tried again.")


async def call(
    session: aiohttp.ClientSession,
    service: Service,
    method: str,
    address: str,
    headers: Mapping[str, str],
    **options: Any,
) -> Response:
    """Sends a request, and tries again if it is throttled or the server fails."""
    parts = urlsplit(address)
    if parts.scheme != "https" and not network.is_this_machine(parts.hostname or ""):
        names = f"COSTA_{service.name.upper()}_ settings"
        raise CostaError(f"Tokens go only to an https:// address. Correct the {names}.")
    pauses = iter(RETRY_PAUSES)
    while True:
        answer = await _call_once(session, service, method, address, headers=headers, **options)
        if not (answer.is_throttled or answer.status >= 500):
            return answer
        if (pause := next(pauses, None)) is None or answer.retry_after > LONGEST_PAUSE:
            raise answer.unexpected(service)
        await asyncio.sleep(max(pause, answer.retry_after))


async def _call_once(
    session: aiohttp.ClientSession, service: Service, method: str, address: str, **options: Any
) -> Response:
    try:
        request = session.request(
            method, address, allow_redirects=False, timeout=TIMEOUT, **options
        )
        async with request as response:
            data = await body_of(response)
    except (aiohttp.ClientError, OSError) as error:
        remedy = network.explain(error) or "Check the network."
        raise CostaError(f"{service.title} could not be reached. {remedy}") from None
    body = None
    with suppress(ValueError, RecursionError):
        body = json.loads(data or b"")
    after = response.headers.get("Retry-After", "")
    wait = float(after) if after.isdecimal() else 0.0
    return Response(response.status, body if isinstance(body, dict) else {}, wait)
