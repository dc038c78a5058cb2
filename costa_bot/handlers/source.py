"""`OwnersSlack`: the `SlackSource` that `serve` and the shell plug in."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from costa_bot.assistant.costa import Costa
from costa_bot.engine.slack_source import Found, Received
from costa_bot.errors import CostaError
from costa_bot.notes.saved import Quote
from costa_bot.settings import Settings

if TYPE_CHECKING:
    from costa_bot.handlers.api.names import NameCache
    from costa_bot.handlers.api.reader import SlackReader

SECONDS = 25
"""A brief waits no longer than this for Slack."""
REUSE_SECONDS = 120


class OwnersSlack:
    """Slack's SDK is slow to import, and most verbs never ask, so it is imported when one does."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._redact = settings.redactor().redact
        self._cache: NameCache | None = None
        self._last: tuple[float, Found] | None = None

    def plug_into(self, costa: Costa) -> None:
        if self._settings.slack_user_token:
            costa.read_slack_through(self)

    def forget(self) -> None:
        """Drops the cached answer, so that the next one comes from Slack."""
        self._last = None

    async def unanswered(
        self, since: datetime, wanted: Callable[[Received], bool], *, may_reuse: bool = False
    ) -> Found:
        from costa_bot.handlers.api.unanswered import UnansweredFinder

        last = self._last
        if may_reuse and last and time.monotonic() - last[0] < REUSE_SECONDS:
            return last[1]
        async with self._reading() as reader:
            found = await UnansweredFinder(reader.names, reader.quoter).unanswered(since, wanted)
        hidden = (replace(each, quote=each.quote.redacted(self._redact)) for each in found.messages)
        found = replace(found, messages=tuple(hidden))
        self._last = (time.monotonic(), found) if may_reuse else None
        return found

    async def message(self, link: str, since: datetime) -> Quote:
        from costa_bot.handlers.api import shares
        from costa_bot.handlers.api.quoting import OutsideMessage
        from costa_bot.handlers.api.unanswered import UnansweredFinder

        if not (linked := shares.links(link)):
            raise CostaError("That is not a link to a Slack message.")
        outside = OutsideMessage.of_share(linked[0])
        async with self._reading() as reader:
            quote = (await reader.quoter.whole(outside, for_saving=False)).quote
            if not quote.text:  # A token that can only search finds it as it did for the list.
                for each in await UnansweredFinder(reader.names, reader.quoter).received(since):
                    if (each.channel["id"], each.message["ts"]) == (quote.channel_id, quote.ts):
                        quote = (await reader.quoter.whole(each, for_saving=False)).quote
        if not quote.text:
            lost = "I could not read that message. Open it, and use my shortcuts."
            raise CostaError(" ".join((lost, *quote.unread)))
        return quote.redacted(self._redact)

    @asynccontextmanager
    async def _reading(self) -> AsyncIterator["SlackReader"]:
        from costa_bot.handlers.api.clients import open_session, web_client
        from costa_bot.handlers.api.names import NameCache
        from costa_bot.handlers.api.reader import SlackReader

        settings, self._cache = self._settings, self._cache or NameCache()
        try:
            async with asyncio.timeout(SECONDS), open_session(settings, SECONDS) as session:
                bot = web_client(settings, session, settings.slack_bot_token.get_secret_value())
                yield SlackReader(settings, session, bot, cache=self._cache)
        except TimeoutError:
            raise CostaError(f"Slack took over {SECONDS} seconds to answer.") from None
