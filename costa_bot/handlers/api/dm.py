"""`OwnerDM`: the only code that writes to Slack. No method takes a channel."""

import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from costa_bot.handlers.api.failures import SLACK_FAILURES, cause_of

Json = dict[str, Any]

# Slack allows about 50 edits a minute. The rest are kept for final answers.
PROGRESS_EDITS_A_MINUTE = 35
# Slack fetches a link to preview it, which would leak whatever the URL holds.
NO_PREVIEWS: Json = {"unfurl_links": False, "unfurl_media": False}

_NO_AGENT_VIEW = ("feature_disabled", "not_authorized", "not_agent_app", "missing_scope")


@dataclass(frozen=True)
class Message:
    text: str
    """Already escaped. With blocks it is the notification; without, it is shown unformatted."""
    blocks: tuple[Json, ...] = ()


def tag_of(message: Json) -> str | None:
    tag: str | None = message.get("metadata", {}).get("event_payload", {}).get("tag")
    return tag


class OwnerDM:
    def __init__(self, client: AsyncWebClient, owner: str, channel: str) -> None:
        self._client = client
        self._owner = owner
        self._channel = channel
        self._progress_edits: deque[float] = deque(maxlen=PROGRESS_EDITS_A_MINUTE)
        self._unavailable: set[str] = set()

    @classmethod
    async def open(cls, client: AsyncWebClient, owner: str) -> Self:
        opened = await client.conversations_open(users=owner)
        return cls(client, owner, opened["channel"]["id"])

    @property
    def id(self) -> str:
        return self._channel

    @property
    def owner(self) -> str:
        return self._owner

    async def post(self, message: Message, thread: str | None, tag: str = "") -> str:
        """A tag is unseen, and finds the message again if Slack's response is lost."""
        metadata = {"event_type": "costa_post", "event_payload": {"tag": tag}} if tag else None
        try:
            posted = await self._client.chat_postMessage(
                channel=self._channel,
                thread_ts=thread,
                text=message.text,
                blocks=message.blocks or None,
                mrkdwn=bool(message.blocks),
                metadata=metadata,
                **NO_PREVIEWS,
            )
        except SlackApiError as error:
            if not (tag and "metadata" in cause_of(error)):
                raise
            return await self.post(message, thread)
        return str(posted["ts"])

    async def edit(self, ts: str, message: Message) -> None:
        await self._client.chat_update(
            channel=self._channel, ts=ts, text=message.text, blocks=message.blocks
        )

    async def delete(self, ts: str) -> None:
        await self._client.chat_delete(channel=self._channel, ts=ts)

    async def edit_if_under_limit(self, ts: str, message: Message) -> bool:
        """For progress, which all conversations together must keep within Slack's rate limit."""
        edits, now = self._progress_edits, time.monotonic()
        if len(edits) == edits.maxlen and now - edits[0] < 60:
            return False
        edits.append(now)
        await self.edit(ts, message)
        return True

    async def start_stream(self, thread: str, chunks: list[Json]) -> str:
        started = await self._client.chat_startStream(
            channel=self._channel, thread_ts=thread, chunks=chunks
        )
        return str(started["ts"])

    async def append_to_stream(self, ts: str, chunks: list[Json]) -> None:
        await self._client.chat_appendStream(channel=self._channel, ts=ts, chunks=chunks)

    async def stop_stream(self, ts: str) -> None:
        await self._client.chat_stopStream(channel=self._channel, ts=ts)

    async def set_status(self, thread: str, status: str) -> None:
        call = partial(self._client.agents_sessions_setStatus, thread_ts=thread, status=status)
        await self._call_agent_view("status", call)

    async def suggest(self, prompts: Mapping[str, str]) -> None:
        listed = [{"title": title, "message": text} for title, text in prompts.items()]
        call = partial(self._client.assistant_threads_setSuggestedPrompts, prompts=listed)
        await self._call_agent_view("prompts", call)

    async def _call_agent_view(self, feature: str, call: Callable[..., Awaitable[object]]) -> None:
        """Never fails, and stops asking once Slack has said that the app lacks the view."""
        try:
            if feature not in self._unavailable:
                await call(channel_id=self._channel)
        except SLACK_FAILURES as error:
            if cause_of(error) in _NO_AGENT_VIEW:
                self._unavailable.add(feature)

    async def upload(self, name: str, text: str, thread: str | None) -> None:
        await self._client.files_upload_v2(
            channel=self._channel, thread_ts=thread, filename=name, title=name, content=text
        )

    async def open_modal(self, trigger: str, view: Json) -> None:
        """A trigger comes from the owner's own click, so only the owner sees the modal."""
        await self._client.views_open(trigger_id=trigger, view=view)

    async def publish_home(self, view: Json) -> None:
        await self._client.views_publish(user_id=self._owner, view=view)
