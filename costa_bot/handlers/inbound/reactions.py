"""`Reactions`: saving a message when the owner puts their `save_emoji` on it."""

import logging
from collections.abc import AsyncIterator
from datetime import datetime, timedelta

from costa_bot.assistant.costa import Costa
from costa_bot.errors import CostaError
from costa_bot.features.saved.checks import EMOJI_FAULT
from costa_bot.handlers.api.clients import next_cursor
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.inbound.inbox import Inbox

log = logging.getLogger(__name__)

EVERY = timedelta(minutes=10)
MAX_PAGES = 5
FIRST_CHECK_WINDOW = timedelta(days=1)
"""Slack does not say when a reaction was made. At first, only messages this new are saved."""


class Reactions:
    def __init__(self, costa: Costa, inbox: Inbox, reader: SlackReader) -> None:
        self._costa, self._inbox, self._user = costa, inbox, reader.user
        self._marks = costa.store.marks
        self._last_check: tuple[str, int, datetime] | None = None

    async def on_added(self, event: Json) -> None:
        """Only the owner's reactions get this far."""
        item = event.get("item") or {}
        if item.get("type") == "message" and _without_skin_tone(event["reaction"]) == self._emoji():
            self._save(item["channel"], {"ts": item["ts"]}, event["event_ts"])

    async def catch_up_if_due(self) -> None:
        """Finds reactions whose event never came: after each reconnection, and periodically."""
        emoji, now, connection = self._emoji(), self._costa.clock(), self._inbox.connections
        last = self._last_check
        if not emoji or (last and last[:2] == (emoji, connection) and now - last[2] < EVERY):
            return
        self._last_check = emoji, connection, now
        is_first = self._marks.get("slack emoji") != emoji
        try:
            found = [each async for each in self._reacted_to(emoji)]
        except CostaError as error:
            log.warning("Reactions with :%s: could not be read. %s", emoji, error)
            self._marks.set(EMOJI_FAULT, str(error))
            return
        self._marks.clear(EMOJI_FAULT)
        for channel, message in reversed(found):
            if is_first and float(message["ts"]) < (now - FIRST_CHECK_WINDOW).timestamp():
                self._marks.set(_mark(channel, message), "yes")
            elif not self._marks.get(_mark(channel, message)):
                self._save(channel, message, "missed")
        self._marks.set("slack emoji", emoji)

    async def _reacted_to(self, emoji: str) -> AsyncIterator[tuple[str, Json]]:
        cursor = None
        for _ in range(MAX_PAGES):
            async with self._user.calling("reactions.list", "reactions:read") as client:
                page = await client.reactions_list(cursor=cursor, limit=100, full=True)
            for item in page["items"] or ():
                reactions = (item.get("message") or {}).get("reactions") or ()
                mine = (each for each in reactions if self._user.member in each.get("users", ()))
                if any(_without_skin_tone(each["name"]) == emoji for each in mine):
                    yield item["channel"], item["message"]
            if not (cursor := next_cursor(page)):
                return

    def _save(self, channel: str, message: Json, when: str) -> None:
        if channel != self._inbox.dm.id:
            payload = {"type": "reaction", "channel": {"id": channel}, "message": message}
            self._inbox.submit(f"reaction {channel} {message['ts']} {when}", payload)
            self._marks.set(_mark(channel, message), "yes")

    def _emoji(self) -> str:
        try:
            return self._costa.snapshot().root.config.save_emoji
        except CostaError:
            return ""  # The reaction is caught up with once costa.toml is corrected.


def _without_skin_tone(reaction: str) -> str:
    return reaction.partition("::skin-tone")[0]


def _mark(channel: str, message: Json) -> str:
    """Set once a reaction is seen, so that a file which the owner deletes does not come back."""
    return f"slack reacted {channel} {message['ts']}"
