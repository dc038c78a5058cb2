"""`Quoter`: somebody else's message as a `Quote`, however it was handed over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from costa_bot import formats
from costa_bot.errors import CostaError
from costa_bot.handlers.api import shares, words
from costa_bot.handlers.api.dm import Json
from costa_bot.handlers.api.downloads import name_of
from costa_bot.handlers.api.files import Files, is_canvas, is_clip
from costa_bot.handlers.api.names import DIRECT, GROUP
from costa_bot.handlers.api.user_token import NotGrantedError, Pages
from costa_bot.notes.saved import Quote
from costa_bot.root.text import count

THREAD_PAGES = 5
THREAD_MESSAGES = 100
THREAD_CHARS = 20_000
MESSAGE_CHARS = 4_000
NEIGHBOURS = 12
"""Of a direct message that is in no thread, for a draft."""

FOR_MORE = "For whole threads, let me read history, which `costa setup` offers."


@dataclass(frozen=True)
class Handed:
    """A message outside the DM. `message` may hold no more than its ts."""

    message: Json
    channel: Json
    permalink: str

    @classmethod
    def of_share(cls, attachment: Json) -> "Handed":
        channel = {"id": attachment.get("channel_id") or "", "name": attachment.get("channel_name")}
        who = {"user": attachment.get("author_id"), "username": attachment.get("author_name")}
        message = attachment | who | {"ts": str(attachment["ts"])}
        return cls(message, channel, attachment.get("from_url") or "")

    @classmethod
    def of_match(cls, match: Json) -> "Handed":
        # For a person, `username` is here their handle, which serves if no name can be had.
        who = {"username": None, "handle": match.get("username")} if match.get("user") else {}
        return cls(match | who, match["channel"], match.get("permalink") or "")

    @property
    def thread(self) -> str:
        """Empty if it is in none, or if Slack did not say."""
        return self.message.get("thread_ts") or shares.thread_in(self.permalink)


@dataclass(frozen=True)
class Quoted:
    quote: Quote
    files: tuple[Json, ...] = ()
    """Those that can be filed."""


class Quoter:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._names = files.names

    async def quote(self, handed: Handed) -> Quote:
        """Its own words, and no more."""
        message = handed.message
        return Quote(
            await self._names.plain(words.markup_of(message) or message.get("fallback") or ""),
            await self._names.author(message),
            await self._names.channel(handed.channel),
            handed.channel["id"],
            message["ts"],
            handed.permalink,
        )

    async def whole(self, handed: Handed, *, to_keep: bool) -> Quoted:
        """With its thread and what its clips say. Whatever could not be read is named."""
        around, unread = Pages([], True), []
        try:
            around = await self._conversation(handed, with_neighbours=not to_keep)
        except CostaError as error:
            has_words = to_keep or words.markup_of(handed.message)
            only = f"Only this message was {'kept' if to_keep else 'read'}. " if has_words else ""
            unread.append(only + (FOR_MORE if isinstance(error, NotGrantedError) else str(error)))
        ts = handed.message["ts"]
        # A preview can be cut short, and a bare link has no words at all.
        message = next((each for each in around.messages if each["ts"] == ts), handed.message)
        quote = await self.quote(replace(handed, message=message))
        said, files = [quote.text], []
        for file in words.files_of(message):
            if is_clip(file):
                try:
                    heard = await (await self._files.elsewhere()).transcript(file)
                    said.append(f"(voice clip) {heard}")
                except CostaError as error:
                    unread.append(str(error))
            elif to_keep and can_be_filed(file):
                files.append(file)
            else:
                unread.append(f"Not read: {name_of(file)}.")
        thread, cuts = await self._thread(around, ts)
        unread += [*words.unread_parts(message), *cuts]
        text = "\n".join(filter(None, said))
        return Quoted(replace(quote, text=text, thread=thread, unread=tuple(unread)), tuple(files))

    async def _conversation(self, handed: Handed, with_neighbours: bool) -> Pages:
        user, channel, ts = self._names.user, handed.channel["id"], handed.message["ts"]
        if not (channel and shares.is_ts(ts)):
            raise CostaError("Slack did not say where it is from.")
        found = await user.thread(channel, handed.thread or ts, THREAD_PAGES)
        if not found.is_whole and all(each["ts"] != ts for each in found.messages):
            found.messages.append(await user.message(channel, ts))
        is_alone = with_neighbours and not found.messages[1:]
        if is_alone and await self._names.channel(handed.channel) in (DIRECT, GROUP):
            day = await user.history(channel, str(Decimal(ts) - 24 * 3600), 1)
            near = _nearest_first(day.messages, ts)[:NEIGHBOURS]
            by_ts = {each["ts"]: each for each in (*near, *found.messages)}
            return Pages([by_ts[each] for each in sorted(by_ts)], True)
        return found

    async def _thread(self, around: Pages, ts: str) -> tuple[str, list[str]]:
        """The first message and those nearest to `ts`, each under its author, and what was cut."""
        if not around.messages[1:]:
            return "", []
        first, *others = around.messages
        lines: dict[str, str] = {}
        room, shortened = THREAD_CHARS, 0
        for message in [first, *_nearest_first(others, ts)][:THREAD_MESSAGES]:
            text = await self._names.plain(words.markup_of(message))
            if (room := room - len(text[:MESSAGE_CHARS])) < 0:
                break
            shortened += len(text) > MESSAGE_CHARS
            text = text[:MESSAGE_CHARS] + "…" * (len(text) > MESSAGE_CHARS)
            author = await self._names.author(message) or "Someone"
            mark = " (this message)" if message["ts"] == ts else ""
            # Indented, so that a line of one message cannot pass for another author's.
            lines[message["ts"]] = f"{author}{mark}: " + "\n    ".join(text.splitlines())
        cuts = []
        if left := len(around.messages) - len(lines):
            least = "" if around.is_whole else "over "
            cuts.append(f"The thread is long, so I left out {least}{count(left, 'message')}.")
        if shortened:
            cuts.append(f"I shortened {count(shortened, 'long message')} of the thread.")
        return "\n".join(
            [*(lines[each] for each in sorted(lines)), *(f"({c})" for c in cuts)]
        ), cuts


def can_be_filed(file: Json) -> bool:
    return is_canvas(file) or formats.is_readable(name_of(file))


def _nearest_first(messages: Sequence[Json], ts: str) -> list[Json]:
    at = sum(each["ts"] < ts for each in messages)
    return [each for _, each in sorted(enumerate(messages), key=lambda pair: abs(pair[0] - at))]
