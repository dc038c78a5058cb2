"""`Outbox`: one payload's posts, each made once, even when Slack's response is lost."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from decimal import Decimal

from slack_sdk.errors import SlackApiError

from costa_bot.engine.outcome import Attachment
from costa_bot.handlers.api.cursor import Cursor
from costa_bot.handlers.api.dm import Json, Message, OwnerDM, tag_of
from costa_bot.handlers.api.failures import cause_of, is_refusal
from costa_bot.handlers.api.reader import SlackReader
from costa_bot.state.marks import Marks

Matcher = Callable[[Json], bool]


@dataclass(frozen=True)
class Outbox:
    """A step is marked before it is sent. If no result was recorded, a retry looks for it first."""

    dm: OwnerDM
    reader: SlackReader
    marks: Marks
    key: str

    def ts(self, step: str) -> str | None:
        return self.marks.get(self._mark(step))

    def all(self, prefix: str) -> list[str]:
        return sorted(self.marks.under(self._mark(prefix)).values())

    def record(self, step: str, ts: str) -> None:
        self.marks.set(self._mark(step), ts)

    def drop(self, step: str) -> None:
        self.marks.clear(self._mark(step))
        self.marks.clear(self._mark(f"tried {step}"))

    def forget(self) -> None:
        self.marks.clear_all(self._mark(""))

    async def post(self, step: str, message: Message, thread: str | None) -> str:
        return await self.find(step, thread) or await self.attempt(
            step, lambda: self.dm.post(message, thread, self._tag(step))
        )

    async def upload(self, step: str, file: Attachment, thread: str | None, after: str) -> None:
        """An upload takes no tag, so it is known by its name and by the message that it follows."""

        def matches(message: Json) -> bool:
            names = [each.get("name") for each in message.get("files", ())]
            return file.name in names and message.get("user") != self.dm.owner

        async def send() -> str:
            await self.dm.upload(file.name, file.text, thread)
            return "sent"

        if not await self.find(step, thread, matches):
            await self.attempt(step, send, after)

    async def attempt(self, step: str, send: Callable[[], Awaitable[str]], after: str = "") -> str:
        tried = self._mark(f"tried {step}")
        self.marks.set(tried, after or str(Cursor(self.marks).since or 0))
        try:
            self.record(step, ts := await send())
        except SlackApiError as error:
            if is_refusal(error) or cause_of(error) == "ratelimited":
                self.marks.clear(tried)
            raise
        return ts

    async def find(
        self, step: str, thread: str | None, matches: Matcher | None = None
    ) -> str | None:
        after = self.marks.get(self._mark(f"tried {step}"))
        if self.ts(step) or after is None:
            return self.ts(step)
        try:
            async for message in self.reader.messages(thread, Decimal(after)):
                if matches(message) if matches else tag_of(message) == self._tag(step):
                    self.record(step, message["ts"])
                    break
        except SlackApiError as error:
            # When Slack will not let COSTA look, an answer twice is better than none.
            if not is_refusal(error):
                raise
        return self.ts(step)

    def _tag(self, step: str) -> str:
        return hashlib.sha256(self._mark(step).encode()).hexdigest()[:32]

    def _mark(self, step: str) -> str:
        return f"slack delivery {self.key} {step}"
