"""`SlackReader`: what COSTA reads from Slack. It writes nothing."""

import logging
from collections.abc import AsyncIterator
from decimal import Decimal
from functools import partial

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.handlers.api.clients import next_cursor
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.downloads import Downloads
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of
from costa_bot.handlers.api.files import Files
from costa_bot.handlers.api.names import NameCache, Names
from costa_bot.handlers.api.quoting import Quoter
from costa_bot.handlers.api.user_token import UserToken
from costa_bot.settings import Settings

log = logging.getLogger(__name__)

PAGE_SIZE = 200


class SlackReader:
    def __init__(
        self,
        settings: Settings,
        session: aiohttp.ClientSession,
        bot: AsyncWebClient,
        workspace_url: str = "",
        dm: str = "",
        cache: NameCache | None = None,
    ) -> None:
        self.workspace_url = workspace_url
        self.user = UserToken(settings, session)
        self.names = Names(bot, self.user, cache or NameCache())
        self.files = Files(self.names, Downloads(settings, bot.token or ""))
        self.quoter = Quoter(self.files)
        self._client = bot
        self._dm = dm

    async def messages(self, thread: str | None, after: Decimal) -> AsyncIterator[Json]:
        """Of the DM's top level or one thread, in no set order. A thread's first may come too."""
        client, cursor = self._client, None
        read = (
            partial(client.conversations_replies, ts=thread)
            if thread
            else partial(client.conversations_history)
        )
        while cursor != "":
            page = await read(
                channel=self._dm,
                oldest=f"{max(after, Decimal(0)):.6f}",
                cursor=cursor,
                limit=PAGE_SIZE,
                include_all_metadata=True,
            )
            for message in page["messages"]:
                yield message
            cursor = next_cursor(page)

    async def thread_parent(self, ts: str) -> Json | None:
        try:
            found = await self._client.conversations_replies(channel=self._dm, ts=ts, limit=1)
        except SLACK_FAILURES as error:
            log.warning("A thread's first message could not be read: %s", cause_of(error))
            return None
        return next(iter(found["messages"]), None)
