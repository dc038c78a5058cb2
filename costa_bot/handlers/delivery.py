"""`Delivery`: posting one outcome, in steps that a second attempt does not repeat."""

import logging

from slack_sdk.errors import SlackApiError

from costa_bot.assistant.outcome import Outcome
from costa_bot.handlers.blocks import markdown_messages, modal, reply_messages
from costa_bot.handlers.dm import Message, OwnerDM
from costa_bot.state.marks import Marks

log = logging.getLogger(__name__)


def run_shown_in(marks: Marks, ts: str) -> str | None:
    """The run that a message of the DM asked for or answers."""
    return marks.get(f"slack run {ts}")


def link_to_run(marks: Marks, ts: str, run: str) -> None:
    marks.set(f"slack run {ts}", run)


class Delivery:
    def __init__(self, dm: OwnerDM, marks: Marks, key: str, thread: str | None) -> None:
        self._dm = dm
        self._marks = marks
        self._key = key
        self._thread = thread

    @property
    def placeholder(self) -> str | None:
        return self._marks.get(self._mark("placeholder"))

    async def post_placeholder(self, message: Message) -> None:
        self._marks.set(self._mark("placeholder"), await self._dm.post(message, self._thread))

    async def deliver(self, outcome: Outcome, popup: tuple[str, str] | None = None) -> None:
        """`popup` is a modal's trigger and title."""
        thread = self._thread
        if not (popup and await self._pop_up(*popup, outcome)):
            for number, message in enumerate(reply_messages(outcome)):
                ts = await self._send(
                    f"reply {number}", message, self._thread, replacing=not number
                )
                link_to_run(self._marks, ts, outcome.run)
                thread = thread or ts
        for number, message in enumerate(markdown_messages(outcome.aside)):
            await self._send(f"aside {number}", message, thread)
        for number, attachment in enumerate(outcome.attachments):
            if self._marks.get(mark := self._mark(f"file {number}")) is None:
                await self._dm.upload(attachment.name, attachment.text, self._thread)
                self._marks.set(mark, "sent")

    def forget(self) -> None:
        self._marks.clear_all(self._mark(""))

    async def _send(
        self, step: str, message: Message, thread: str | None, *, replacing: bool = False
    ) -> str:
        if ts := self._marks.get(self._mark(step)):
            return ts
        ts = await self._replace_placeholder(message) if replacing else None
        ts = ts or await self._dm.post(message, thread)
        self._marks.set(self._mark(step), ts)
        return ts

    async def _replace_placeholder(self, message: Message) -> str | None:
        if (ts := self.placeholder) is None:
            return None
        try:
            await self._dm.edit(ts, message)
        except SlackApiError as error:
            log.warning("The answer is posted anew: the edit gave %s.", error.response.get("error"))
            return None
        return ts

    async def _pop_up(self, trigger: str, title: str, outcome: Outcome) -> bool:
        try:
            await self._dm.open_modal(trigger, modal(title, outcome.text))
        except SlackApiError:
            return False  # A trigger lasts three seconds.
        return True

    def _mark(self, step: str) -> str:
        return f"slack delivery {self._key} {step}"
