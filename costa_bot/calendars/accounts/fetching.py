"""Fetching an account's events: renewing its token, paging, and recording when it has lapsed."""

import asyncio
import time
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta

import aiohttp

from costa_bot import network
from costa_bot.calendars.accounts import oauth
from costa_bot.calendars.accounts.calls import Response, call
from costa_bot.calendars.accounts.google import Google
from costa_bot.calendars.accounts.listing import Listing, Occurrence
from costa_bot.calendars.accounts.microsoft import Microsoft
from costa_bot.calendars.accounts.service import UNREADABLE, Json, Service
from costa_bot.calendars.accounts.sign_in import SignIn, SignInFile
from costa_bot.errors import CostaError

SERVICES: dict[str, type[Service]] = {"google": Google, "microsoft": Microsoft}

DAYS_BEFORE = 90
DAYS_AFTER = 180
MAX_EVENTS = 20_000
MAX_PAGES = 200
TIMEOUT_SECONDS = 60.0
RENEW_EARLY_SECONDS = 120


def today() -> date:
    return datetime.now(UTC).date()


async def fetch(file: SignInFile) -> bytes:
    """A `Listing` of the days around today, whole or not at all."""
    service = SERVICES[file.service](file.settings)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS), network.session(file.settings) as session:
            listing = await _Fetch(session, service, file).listing()
    except TimeoutError:
        slow = f"{service.title} did not answer in {TIMEOUT_SECONDS:g} seconds."
        raise CostaError(f"{slow} It will be tried again.") from None
    return listing.model_dump_json(exclude_defaults=True).encode()


class _Fetch:
    def __init__(self, session: aiohttp.ClientSession, service: Service, file: SignInFile) -> None:
        self._session, self._service, self._file = session, service, file
        self._signed_in_at = self._stored_sign_in().signed_in_at

    async def listing(self) -> Listing:
        first, last = today() - timedelta(DAYS_BEFORE), today() + timedelta(DAYS_AFTER)
        try:
            read = await self._occurrences(first, last)
        except oauth.RefusedError as error:
            await self._record_lapse(str(error))
            raise
        await self._record_lapse("")
        # Paging can repeat an event that changes meanwhile.
        unique = list({each.occurrence: each for each in read if each}.values())
        return Listing(first=first, last=last, occurrences=unique, unread=read.count(None))

    async def _occurrences(self, first: date, last: date) -> list[Occurrence | None]:
        # A day to spare at each end covers those days in any zone.
        days = (first - timedelta(1), last + timedelta(2))
        since, until = (datetime.combine(day, datetime.min.time(), UTC) for day in days)
        read: list[Occurrence | None] = []
        title, pages = self._service.title, 0
        try:
            async for page in self._service.pages(self._get, since, until):
                read += page
                if (pages := pages + 1) > MAX_PAGES or len(read) > MAX_EVENTS:
                    raise CostaError(
                        f"{title} has over {MAX_EVENTS:,} events or {MAX_PAGES} pages in these "
                        "months. Export a smaller calendar as an .ics file."
                    )
        except UNREADABLE:
            raise CostaError(f"{title} sent no list of events. It will be tried again.") from None
        return read

    async def _get(self, address: str, query: Mapping[str, str]) -> Json:
        service, held = self._service, await self._fresh_sign_in()
        answer = await self._request(address, query, held)
        if answer.status == 401:
            held = await self._fresh_sign_in(refused=held.access_token)
            answer = await self._request(address, query, held)
        if answer.status == 200 and answer.body:
            return answer.body
        if answer.status == 401 or (answer.status in (403, 404) and answer.error):
            error = answer.error or "status 401"
            raise oauth.refusal(f"{service.title} refuses to be read", service, error, held)
        raise answer.unexpected(service)

    async def _request(self, address: str, query: Mapping[str, str], held: SignIn) -> Response:
        headers = {**self._service.headers, "Authorization": f"Bearer {held.access_token}"}
        return await call(self._session, self._service, "GET", address, headers, params=query)

    async def _fresh_sign_in(self, refused: str = "") -> SignIn:
        """The sign-in, renewed if its access token is about to expire or is the `refused` one."""
        async with self._file.locked():
            held = self._stored_sign_in()
            if held.access_token == refused or held.expires_at < time.time() + RENEW_EARLY_SECONDS:
                held = await oauth.renewed(self._session, self._service, held)
                self._file.write(held)
            return held

    async def _record_lapse(self, lapse: str) -> None:
        async with self._file.locked():
            held = self._stored_sign_in()
            # The owner may have signed in afresh meanwhile.
            if held.lapse != lapse and held.signed_in_at == self._signed_in_at:
                since = (held.lapsed_at or time.time()) if lapse else 0
                self._file.write(held.model_copy(update={"lapse": lapse, "lapsed_at": since}))

    def _stored_sign_in(self) -> SignIn:
        if (held := self._file.read()) and held.refresh_token:
            return held
        raise CostaError(f"{self._service.title} was disconnected.")
