"""`Delivery`: posting one outcome, in steps that a second attempt does not repeat."""

from costa_bot.engine.outcome import Attachment, Outcome
from costa_bot.handlers.api.dm import Message
from costa_bot.handlers.api.failures import SLACK_FAILURES, unless_refused
from costa_bot.handlers.api.markdown import cut, escape
from costa_bot.handlers.outbound.blocks import (
    long_text_as_file,
    markdown_messages,
    modal,
    reply_messages,
)
from costa_bot.handlers.outbound.outbox import Outbox
from costa_bot.handlers.outbound.streaming import end_streams, holds_link
from costa_bot.state.marks import Marks

PLACEHOLDER = "placeholder"
_PLAIN_CHARS = 7_000


def run_shown_in(marks: Marks, ts: str) -> str | None:
    """The run that a reply in this message's thread follows from."""
    return marks.get(f"slack run {ts}")


def link_to_run(marks: Marks, ts: str, run: str) -> None:
    marks.set(f"slack run {ts}", run)


class Delivery:
    def __init__(self, outbox: Outbox, thread: str | None) -> None:
        self.outbox = outbox
        self.thread = thread
        self._dm = outbox.dm

    async def deliver(self, outcome: Outcome, popup: tuple[str, str] | None = None) -> None:
        """`popup` is a modal's trigger and title."""
        placeholder = await self.outbox.find(PLACEHOLDER, self.thread)
        streams = await end_streams(self.outbox, self.thread)
        posted: list[str] = []
        if not (popup and await self._pop_up(*popup, outcome)):
            outcome = long_text_as_file(outcome)
            for number, message in enumerate(reply_messages(outcome)):
                reused = streams[0] if streams and not holds_link(str(message)) else placeholder
                if reused and not number:
                    await self._replace(reused, "reply 0", message)
                posted.append(await self._post(f"reply {number}", message, self.thread))
                link_to_run(self.outbox.marks, posted[-1], outcome.run)
        for spare in (placeholder, *streams):
            if spare and spare not in posted:
                with unless_refused():
                    await self._dm.delete(spare)
        first = next(iter(posted), None)
        for number, message in enumerate(markdown_messages(outcome.aside)):
            await self._post(f"aside {number}", message, self.thread or first)
        for number, attachment in enumerate(outcome.attachments):
            await self._attach(f"file {number}", attachment, first or "")

    async def _replace(self, ts: str, step: str, message: Message) -> None:
        if not await self.outbox.find(step, self.thread):
            with unless_refused("an edit"):
                await self._dm.edit(ts, message)
                self.outbox.record(step, ts)

    async def _post(self, step: str, message: Message, thread: str | None) -> str:
        """If Slack refuses it, tries plain text, and then plain text outside the thread."""
        with unless_refused("a message"):
            return await self.outbox.post(step, message, thread)
        plain = _unformatted(message)
        if thread:
            with unless_refused("a plain message in a thread"):
                return await self.outbox.post(step, plain, thread)
        ts = await self.outbox.post(f"{step} plain", plain, None)
        self.outbox.record(step, ts)
        return ts

    async def _attach(self, step: str, file: Attachment, after: str) -> None:
        with unless_refused("a file"):
            return await self.outbox.upload(step, file, self.thread, after)
        for number, part in enumerate(cut(f"{file.name}\n\n{file.text}", _PLAIN_CHARS)):
            if part.strip():
                await self._post(f"{step} part {number}", Message(escape(part)), self.thread)
        return None

    async def _pop_up(self, trigger: str, title: str, outcome: Outcome) -> bool:
        try:
            await self._dm.open_modal(trigger, modal(title, outcome.text))
        except SLACK_FAILURES:
            return False  # A trigger lasts three seconds.
        return True


def _unformatted(message: Message) -> Message:
    lines = []
    for block in message.blocks:
        if block["type"] == "markdown":
            lines.append(escape(block["text"].replace("&lt;", "<")))
        elif block["type"] == "section":
            lines.append(block["text"]["text"])
        elif block["type"] == "context":
            lines += [element.get("text", "") for element in block["elements"]]
    return Message("\n".join(lines) or message.text)
