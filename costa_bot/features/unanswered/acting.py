"""The buttons beside an unanswered message. Each holds its link, and none of its words."""

import asyncio
import re

from costa_bot.cards.unanswered import excerpt
from costa_bot.engine.action import Action, Result
from costa_bot.engine.arguments import flag, free_text
from costa_bot.engine.request import Request
from costa_bot.engine.transaction import Transaction
from costa_bot.engine.unanswered import dismiss, window_start
from costa_bot.features.unanswered.listing import slack_of
from costa_bot.notes.saved import Quote
from costa_bot.notes.task_fields import fields_in
from costa_bot.notes.tasks.adding import add_task
from costa_bot.root.markdown import literal
from costa_bot.root.text import one_line

TASK_CHARS = 100

# Characters that a task line would parse as a link, a tag or a field.
_NOT_PROSE = re.compile(
    r"[^\w\s.,;:!?'’\"()/@&+$€£=\u0300-\u1fff\u3001\u3002\uff01-\uff1f-]|:(?=:)"
)


class UnansweredReply(Action):
    """Draft a reply to it."""

    effect = "produce"
    calls_model = True
    text: str = free_text("LINK")

    async def perform(self, work: Transaction) -> Result:
        quote = await _fetch_message(work, self.text)
        work.start_after(Request(verb="reply", options={}, quotes=(quote,), builtin=True))
        return Result("", is_preface=True)


class UnansweredTask(Action):
    """Make a task of answering it."""

    effect = "write"
    text: str = free_text("LINK")
    ref: str = flag("REF", "The messages, as the button gives them.", "")

    async def perform(self, work: Transaction) -> Result:
        return await asyncio.to_thread(self._add, work, await _fetch_message(work, self.text))

    def _add(self, work: Transaction, quote: Quote) -> Result:
        author = one_line(_NOT_PROSE.sub("", quote.author), 60)
        words = one_line(_NOT_PROSE.sub("", excerpt(quote.text, TASK_CHARS)))
        text = f"Reply to {author or 'a message'}: “{words}”"
        # Plain words such as "due 5 Jan 2027" would parse as a field too, so they are reworded.
        for field in reversed(fields_in(text)):
            start, stop = field.span
            text = f"{text[:start]}{field.name} on {field.value}{text[stop:]}"
        add_task(work.overlay, text, today=work.today, due=work.today, source=quote.permalink)
        if self.ref:
            dismiss(work, self.ref, work.run.id)
        return Result(f"Added for today: {literal(text)}", subject=f"Add: {one_line(text, 60)}")


class UnansweredDismiss(Action):
    """Take it off the list."""

    jumps_queue = True
    harmless_twice = True
    logs_all_it_shows = True
    text: str = free_text("REF")

    def run(self, work: Transaction) -> Result:
        dismiss(work, self.text, work.run.id)
        return Result("Dismissed. It comes back only if they write again.")


async def _fetch_message(work: Transaction, link: str) -> Quote:
    return await work.run.unless_stopped(slack_of(work).message(link, window_start(work)))
