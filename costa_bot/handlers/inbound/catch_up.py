"""`CatchUp`: what the owner wrote while no socket was open, or while one delivered nothing."""

import asyncio
import logging
from decimal import Decimal

from slack_sdk.errors import SlackApiError

from costa_bot.assistant.costa import Costa
from costa_bot.handlers.api.cursor import Cursor
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of, is_refusal
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound.inbox import Inbox, message_key
from costa_bot.handlers.inbound.requests import typed_message

log = logging.getLogger(__name__)

RECENT_SECONDS = 14 * 24 * 3600
"""A thread that was started or written in this long before the cursor is read too."""
RETRY_SECONDS = 30.0
POLL_SECONDS = 60.0
"""A socket can look healthy and deliver nothing. Only the DM's history shows it."""


class CatchUp:
    def __init__(self, costa: Costa, inbox: Inbox, reader: SlackReader) -> None:
        self._owner = costa.settings.costa_owner
        self._clock = costa.clock
        self._cursor = Cursor(costa.store.marks)
        self._inbox = inbox
        self._reader = reader

    async def while_connected(self) -> None:
        """Reads what was missed, and then polls. It returns if the socket has dropped a message."""
        try:
            while await self._attempt() is None:
                await asyncio.sleep(RETRY_SECONDS)
            while True:
                await asyncio.sleep(POLL_SECONDS)
                if await self._attempt():
                    log.warning("The socket did not deliver a message, so it is opened again.")
                    return
        finally:
            self._inbox.hold()

    async def _attempt(self) -> int | None:
        """How many messages had been missed, or None if it is worth trying again soon."""
        missed = None
        try:
            missed = await self._catch_up()
        except SLACK_FAILURES as error:
            log.warning("Missed messages could not be read: %s", cause_of(error))
            missed = 0 if is_refusal(error) else None
        except Exception:
            log.exception("Catching up met a bug")
            missed = 0
        self._inbox.release()
        return missed

    async def _catch_up(self) -> int:
        since = self._cursor.since
        if since is None:
            # A first start. The minute allows for a clock that is a little ahead of Slack's.
            now = Decimal(int(self._clock().timestamp()) - 60)
            self._cursor.start_at(_newest(await self._top_level(now), now))
            return 0
        top = await self._top_level(since)
        threads = {each["ts"] for each in top if Decimal(each.get("latest_reply", 0)) > since}
        threads |= self._cursor.threads_active_after(since - RECENT_SECONDS) - {
            each["ts"] for each in top
        }
        replies = [each for ts in sorted(threads) for each in await self._replies(ts, since)]
        missed = 0
        for found in sorted([*top, *replies], key=lambda each: Decimal(each["ts"])):
            is_new = found.get("user") == self._owner and Decimal(found["ts"]) > since
            if is_new and (message := typed_message(found)):
                missed += self._inbox.submit(message_key(message), {**message, "missed": True})
        self._cursor.move_to(_newest([*top, *replies], since))
        if missed:
            log.info("Messages missed while away: %d.", missed)
        return missed

    async def _top_level(self, since: Decimal) -> list[Json]:
        return [each async for each in self._reader.messages(None, since - RECENT_SECONDS)]

    async def _replies(self, thread: str, since: Decimal) -> list[Json]:
        try:
            return [each async for each in self._reader.messages(thread, since)]
        except SlackApiError as error:
            if cause_of(error) != "thread_not_found":
                raise
            return []


def _newest(messages: list[Json], at_least: Decimal) -> Decimal:
    return max([at_least, *(Decimal(each.get("latest_reply") or each["ts"]) for each in messages)])
