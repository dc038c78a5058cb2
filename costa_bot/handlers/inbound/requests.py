"""A payload from Slack, already known to be the owner's, as a `Request`."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from costa_bot.assistant.router import named_verb
from costa_bot.engine.request import Request, Upload
from costa_bot.errors import CostaError
from costa_bot.features.saved.canvases import filing_verb
from costa_bot.handlers.api import shares, words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.downloads import name_of
from costa_bot.handlers.api.files import is_clip
from costa_bot.handlers.api.quoting import OutsideMessage, can_be_filed
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.handlers.outbound.controls import pressed_button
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
    """What the owner wrote or forwarded. An edit counts only when it brings a link's preview.

    `bot_id` is not checked, since what the owner posts through another app has one too.
    """
    if event.get("subtype") == "message_changed":
        message: Json = event["message"]
        is_preview = shares.shared(message) and not is_verb(message)
        return {**message, "type": "message"} if is_preview else None
    return event if event.get("subtype") in _TYPED else None


def is_verb(message: Json) -> bool:
    return named_verb(Request(_typed(message)))[0] is not None


@dataclass(frozen=True)
class Translated:
    request: Request
    heard: str = ""
    """The transcript of the owner's voice clips, to be shown back."""
    unread: tuple[str, ...] = ()
    """Sentences about the parts of the owner's own message that could not be read."""
    has_forward: bool = False
    """It holds a message whose link is not in the owner's words."""

    @property
    def is_empty(self) -> bool:
        request = self.request
        return bool(self.unread) and not (request.text or request.verb or request.quotes)


@dataclass(frozen=True)
class Translator:
    reader: SlackReader
    store: Store

    async def translate(self, key: str, payload: Json) -> Translated:
        thread = thread_of(payload)
        match payload["type"]:
            case "message":
                done = await self._message(payload)
            case "message_action":
                done = await self._about_message(payload, SHORTCUTS[payload["callback_id"]])
            case "reaction":
                done = await self._about_message(payload, "save")
            case "block_actions":
                done = Translated(Request.of(pressed_button(payload["actions"][0])))
            case _:
                done = Translated(await self._command(payload))
        request = replace(done.request, conversation=conversation_of(thread), key=key)
        return replace(done, request=await self._in_thread(request, thread) if thread else request)

    async def _command(self, command: Json) -> Request:
        typed = await self.reader.names.plain(command["text"])
        verb, *rest = _unstyled(f"!{typed.lstrip('!')}")[1:].split(None, 1) or ["help"]
        return Request("".join(rest), verb=verb.lstrip("-—–") or "help")

    async def _about_message(self, payload: Json, verb: str) -> Translated:
        message, channel = payload["message"], payload["channel"]
        link = shares.permalink(self.reader.workspace_url, channel["id"], message)
        quotes, uploads = await self._read([OutsideMessage(message, channel, link)], verb == "save")
        return Translated(Request(verb=verb, options={}, quotes=quotes, uploads=uploads))

    async def _message(self, message: Json) -> Translated:
        outside = list(map(OutsideMessage.of_share, shares.everything_shared(message)))
        clips, files = [], []
        for file in message.get("files") or ():
            if not is_clip(file):
                files.append(file)
            elif file.get("user", message["user"]) == message["user"]:
                clips.append(file)
            else:  # Shared without its message, and still somebody else's words.
                recorded = {"ts": f"{message['ts']}-{file['id']}", "user": file["user"]}
                outside.append(OutsideMessage(recorded | {"files": [file]}, {"id": ""}, ""))
        is_save = bool(outside) and not is_verb(message)
        quotes, uploads = await self._read(outside, is_save)
        heard, unread = await self._transcribe(clips)
        unread += words.unread_parts(message)

        markup = shares.without_links(_typed(message)) if is_save else _typed(message)
        text = "\n\n".join(filter(None, (await self.reader.names.plain(markup), heard)))
        if not is_verb(message) and named_verb(Request(text))[0]:
            text = text.lstrip("!/")  # A transcript can be wrong, so it is never a verb.
        sent_at = datetime.fromtimestamp(float(message["ts"]), UTC)
        request = Request(text, quotes=quotes, sent_at=sent_at)
        if is_save:
            unread += [f"Not read: {name_of(each)}." for each in files if not can_be_filed(each)]
            files = list(filter(can_be_filed, files))
        uploads += tuple([await self.reader.files.upload(each) for each in files])
        if is_save or uploads:
            # Files are filed before the message's words are acted on. A save files its own.
            verb = "save" if is_save else filing_verb(uploads)
            request = replace(request, verb=verb, options={}, uploads=uploads)
        has_forward = len(outside) > len({each["ts"] for each in shares.links(_typed(message))})
        return Translated(request, heard, tuple(unread), has_forward)

    async def _read(
        self, outside: list[OutsideMessage], for_saving: bool
    ) -> tuple[tuple[Quote, ...], tuple[Upload, ...]]:
        read = [await self.reader.quoter.whole(each, for_saving=for_saving) for each in outside]
        uploads = [
            await (await self.reader.files.outside_the_dm()).upload(file)
            for each in read
            for file in each.files
        ]
        return tuple(each.quote for each in read), tuple(uploads)

    async def _transcribe(self, clips: list[Json]) -> tuple[str, list[str]]:
        heard, unread = [], []
        for clip in clips:
            try:
                heard.append(await self.reader.files.transcript(clip))
            except CostaError as error:
                unread.append(f"{error} Type it, or use your keyboard's dictation.")
        return "\n\n".join(heard), unread

    async def _in_thread(self, request: Request, thread: str) -> Request:
        if (run := run_shown_in(self.store.marks, thread)) and self.store.runs.get(run):
            return replace(request, follows=run)
        is_chat = request.verb in (None, filing_verb(request.uploads))
        if not is_chat or self.store.conversations.exists(request.conversation):
            return request
        # No run is on record for the parent, so Slack's copy of it starts the conversation.
        if (parent := await self.reader.thread_parent(thread)) is None:
            return request
        text = await self.reader.names.plain(words.markup_of(parent))
        quote = Quote(text, await self.reader.names.author(parent), "the start of this thread")
        return replace(request, quotes=(quote, *request.quotes))


def _typed(message: Json) -> str:
    return _unstyled(words.typed_in(message))


def _unstyled(markup: str) -> str:
    return _CALL_AS_CODE.sub(r"!\1\2", markup)
