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
"""How many nearby messages a draft is given, for a direct message that is in no thread."""

_NEEDS_HISTORY = "For whole threads, let me read history, which `costa setup` offers."


@dataclass(frozen=True)
class OutsideMessage:
    """A message outside the DM. `message` may hold no more than its ts."""

    message: Json
    channel: Json
    permalink: str

    @classmethod
    def of_share(cls, attachment: Json) -> "OutsideMessage":
        channel = {"id": attachment.get("channel_id") or "", "name": attachment.get("channel_name")}
        who = {"user": attachment.get("author_id"), "username": attachment.get("author_name")}
        message = attachment | who | {"ts": str(attachment["ts"])}
        return cls(message, channel, attachment.get("from_url") or "")

    @classmethod
    def of_match(cls, match: Json) -> "OutsideMessage":
        # For a person, `username` is here their handle, which serves if no name can be had.
        who = {"username": None, "handle": match.get("username")} if match.get("user") else {}
        return cls(match | who, match["channel"], match.get("permalink") or "")

    @property
    def thread(self) -> str:
        """Empty if it is in none, or if Slack did not say."""
        return self.message.get("thread_ts") or shares.thread_in(self.permalink)


@dataclass(frozen=True)
class QuoteWithFiles:
    quote: Quote
    files: tuple[Json, ...] = ()
    """Those that can be filed."""


class Quoter:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._names = files.names

    async def quote(self, outside: OutsideMessage) -> Quote:
        """The message's own text, without its thread or files."""
        message = outside.message
        return Quote(
            await self._names.plain(words.markup_of(message) or message.get("fallback") or ""),
            await self._names.author(message),
            await self._names.channel(outside.channel),
            outside.channel["id"],
            message["ts"],
            outside.permalink,
        )

    async def whole(self, outside: OutsideMessage, *, for_saving: bool) -> QuoteWithFiles:
        """With its thread and what its clips say. Whatever could not be read is named."""
        around, unread = Pages([], True), []
        try:
            around = await self._conversation(outside, with_neighbours=not for_saving)
        except CostaError as error:
            has_words = for_saving or words.markup_of(outside.message)
            only = (
                f"Only this message was {'kept' if for_saving else 'read'}. " if has_words else ""
            )
            unread.append(
                only + (_NEEDS_HISTORY if isinstance(error, NotGrantedError) else str(error))
            )
        ts = outside.message["ts"]
        # A preview can be cut short, and a bare link has no words at all.
        message = next((each for each in around.messages if each["ts"] == ts), outside.message)
        quote = await self.quote(replace(outside, message=message))
        said, files = [quote.text], []
        for file in words.files_of(message):
            if is_clip(file):
                try:
                    heard = await (await self._files.outside_the_dm()).transcript(file)
                    said.append(f"(voice clip) {heard}")
                except CostaError as error:
                    unread.append(str(error))
            elif for_saving and can_be_filed(file):
                files.append(file)
            else:
                unread.append(f"Not read: {name_of(file)}.")
        thread, cuts = await self._thread(around, ts)
        unread += [*words.unread_parts(message), *cuts]
        text = "\n".join(filter(None, said))
        return QuoteWithFiles(
            replace(quote, text=text, thread=thread, unread=tuple(unread)), tuple(files)
        )

    async def _conversation(self, outside: OutsideMessage, with_neighbours: bool) -> Pages:
        user, channel, ts = self._names.user, outside.channel["id"], outside.message["ts"]
        if not (channel and shares.is_ts(ts)):
            raise CostaError("Slack did not say where it is from.")
        found = await user.thread(channel, outside.thread or ts, THREAD_PAGES)
        if not found.is_whole and all(each["ts"] != ts for each in found.messages):
            found.messages.append(await user.message(channel, ts))
        is_alone = with_neighbours and not found.messages[1:]
        if is_alone and await self._names.channel(outside.channel) in (DIRECT, GROUP):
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
        in_order = (lines[each] for each in sorted(lines))
        return "\n".join([*in_order, *(f"({cut})" for cut in cuts)]), cuts


def can_be_filed(file: Json) -> bool:
    return is_canvas(file) or formats.is_readable(name_of(file))


def _nearest_first(messages: Sequence[Json], ts: str) -> list[Json]:
    at = sum(each["ts"] < ts for each in messages)
    return [each for _, each in sorted(enumerate(messages), key=lambda pair: abs(pair[0] - at))]
