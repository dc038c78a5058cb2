"""A payload from Slack, already known to be the owner's, as a `Request`."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from costa_bot.assistant.router import named_verb
from costa_bot.engine.request import Request
from costa_bot.handlers.api import shares, words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.outbound.blocks import pressed_button
from costa_bot.handlers.outbound.delivery import run_shown_in
from costa_bot.notes.saved import Quote
from costa_bot.state.store import Store

SHORTCUTS = {"costa_save": "save", "costa_draft": "reply"}

_TYPED = (None, "file_share", "thread_broadcast", "me_message")
# Help shows verbs as code, and Slack keeps that style when one is copied and pasted.
_CALL_AS_CODE = re.compile(r"\A\s*(?:`!(\w[^`\n]*)`\s*\Z|!`(\w[^`\n]*)`)")


def thread_of(payload: Json) -> str | None:
    """The thread of the DM that a payload belongs in, or None for the top level."""
    message = {"message": payload, "block_actions": payload.get("message")}.get(payload["type"])
    thread: str | None = (message or {}).get("thread_ts")
    return None if message and thread == message["ts"] else thread


def conversation_of(thread: str | None) -> str:
    return f"slack {thread}" if thread else "slack"


def typed_message(event: Json) -> Json | None:
    """What the owner wrote or forwarded. An edit counts only when it brings a link's preview."""
    if event.get("subtype") == "message_changed":
        message: Json = event["message"]
        is_preview = shares.shared(message) and not is_verb(message)
        return {**message, "type": "message"} if is_preview and "bot_id" not in message else None
    return event if event.get("subtype") in _TYPED and "bot_id" not in event else None


def is_verb(message: Json) -> bool:
    return named_verb(Request(_typed(message)))[0] is not None


@dataclass(frozen=True)
class Translator:
    reader: SlackReader
    store: Store

    async def request(self, key: str, payload: Json) -> Request:
        thread = thread_of(payload)
        match payload["type"]:
            case "message":
                request = await self._message(payload)
            case "message_action":
                request = await self._shortcut(payload)
            case "block_actions":
                request = Request.of(pressed_button(payload["actions"][0]["value"]))
            case _:
                request = await self._command(payload)
        request = replace(request, conversation=conversation_of(thread), key=key)
        request = await self._in_thread(request, thread) if thread else request
        return self._with_files(request, payload)

    async def _command(self, command: Json) -> Request:
        typed = await self.reader.plain(command["text"])
        verb, *rest = _unstyled(f"!{typed.lstrip('!')}")[1:].split(None, 1) or ["help"]
        return Request("".join(rest), verb=verb.lstrip("-—–") or "help")

    async def _message(self, message: Json) -> Request:
        markup = _typed(message)
        quotes = tuple([await self._shared(each) for each in shares.everything_shared(message)])
        sent_at = datetime.fromtimestamp(float(message["ts"]), UTC)
        if quotes and not is_verb(message):
            comment = await self.reader.plain(shares.without_links(markup))
            return Request(comment, verb="save", options={}, quotes=quotes, sent_at=sent_at)
        return Request(await self.reader.plain(markup), quotes=quotes, sent_at=sent_at)

    def _with_files(self, request: Request, message: Json) -> Request:
        """The files go first, whatever else the message asks for."""
        if not (uploads := tuple(map(self.reader.downloads.upload, message.get("files") or ()))):
            return request
        text = f"!{request.verb} {request.text}" if request.verb else request.text
        return replace(request, text=text, verb="upload", options={}, uploads=uploads)

    async def _shared(self, attachment: Json) -> Quote:
        member = attachment.get("author_id")
        author = attachment.get("author_name") or (member and await self.reader.name_of(member))
        channel = attachment.get("channel_id") or ""
        return Quote(
            await self.reader.plain(
                words.markup_of(attachment) or attachment.get("fallback") or ""
            ),
            author or "",
            channel_name(attachment.get("channel_name"), channel),
            channel,
            str(attachment["ts"]),
            attachment.get("from_url") or "",
        )

    async def _shortcut(self, shortcut: Json) -> Request:
        message, channel = shortcut["message"], shortcut["channel"]
        quote = Quote(
            await self.reader.plain(words.markup_of(message)),
            await self._author(message),
            channel_name(channel.get("name"), channel["id"]),
            channel["id"],
            message["ts"],
            shares.permalink(self.reader.workspace_url, channel["id"], message),
        )
        return Request(verb=SHORTCUTS[shortcut["callback_id"]], options={}, quotes=(quote,))

    async def _author(self, message: Json) -> str:
        bot = message.get("username") or (message.get("bot_profile") or {}).get("name")
        member = message.get("user")
        return bot or (await self.reader.name_of(member) if member else "")

    async def _in_thread(self, request: Request, thread: str) -> Request:
        if (run := run_shown_in(self.store.marks, thread)) and self.store.runs.get(run):
            return replace(request, follows=run)
        if request.verb or self.store.conversations.exists(request.conversation):
            return request
        # No run is on record for the parent, so Slack's copy of it starts the conversation.
        if (parent := await self.reader.thread_parent(thread)) is None:
            return request
        text = await self.reader.plain(words.markup_of(parent))
        quote = Quote(text, await self._author(parent), "the start of this thread")
        return replace(request, quotes=(quote, *request.quotes))


def _typed(message: Json) -> str:
    return _unstyled(message.get("text") or "")


def _unstyled(markup: str) -> str:
    return _CALL_AS_CODE.sub(r"!\1\2", markup)


def channel_name(name: str | None, channel: str) -> str:
    if name and name.startswith("mpdm-"):
        return "a group message"
    if name == "directmessage":
        return "a direct message"
    return f"#{name}" if name and name != "privategroup" else channel
