"""`SlackReader`: what COSTA reads from Slack. It writes nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from decimal import Decimal
from functools import partial

from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.handlers.api import words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.downloads import Downloads
from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of

log = logging.getLogger(__name__)

MAX_MENTIONS = 50
PAGE_SIZE = 200


class SlackReader:
    def __init__(self, client: AsyncWebClient, workspace_url: str, dm: str) -> None:
        self.workspace_url = workspace_url
        self.downloads = Downloads(client.base_url, client.token or "", client.proxy)
        self._client = client
        self._dm = dm
        self._names: dict[str, str] = {}

    async def name_of(self, member: str) -> str:
        """The id itself when Slack will not say, so that a save never fails for a name."""
        if member not in self._names:
            try:
                user = (await self._client.users_info(user=member))["user"]
            except SLACK_FAILURES:
                return member
            profile = user.get("profile", {})
            names = (profile.get("real_name"), user.get("real_name"), profile.get("display_name"))
            self._names[member] = next(filter(None, names), user.get("name", member))
        return self._names[member]

    async def plain(self, markup: str) -> str:
        await asyncio.gather(*map(self.name_of, sorted(words.mentioned(markup))[:MAX_MENTIONS]))
        return words.plain(markup, self._names)

    async def messages(self, thread: str | None, after: Decimal) -> AsyncIterator[Json]:
        """Of one thread or of the top level, in no set order. A thread's first may come too."""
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
            cursor = (page["response_metadata"] or {}).get("next_cursor") or ""

    async def thread_parent(self, ts: str) -> Json | None:
        try:
            found = await self._client.conversations_replies(channel=self._dm, ts=ts, limit=1)
        except SLACK_FAILURES as error:
            log.warning("A thread's first message could not be read: %s", cause_of(error))
            return None
        return next(iter(found["messages"]), None)
