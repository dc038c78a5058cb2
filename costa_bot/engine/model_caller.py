"""`ModelCaller`: a run's model calls, each held to the daily limit, redacted and counted."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial

from costa_bot.engine.spending import SpendLimitError
from costa_bot.engine.transaction import Transaction
from costa_bot.loop.model import Call, OnText, Reply


@dataclass
class ModelCaller:
    """Makes the model calls of one job, such as a chat turn or a summary."""

    work: Transaction
    task: str
    """The job's name in usage reports."""
    last_sent: Call | None = None
    """Kept for the receipt even if it failed. Its messages include those of the earlier calls."""

    async def ask(self, call: Call, on_text: OnText = lambda text: None) -> Reply:
        work = self.work
        model = await work.services.model()
        await asyncio.to_thread(self._check_spending)
        count = partial(work.store.calls.add, work.run.id, work.today, self.task)
        self.last_sent = self._redacted(call)
        return await model.reply(self.last_sent, on_text, count)

    def _check_spending(self) -> None:
        work = self.work
        if work.has_reached_limit():
            explained = not work.store.marks.claim(f"limit {work.today}", work.run.id)
            raise SpendLimitError(work.root.config.limits.daily_usd, explained, work.spent_today())

    def _redacted(self, call: Call) -> Call:
        """The model's own messages stay as they are, or their thinking would not be accepted."""
        redact = self.work.services.redactor.redact
        messages = tuple(redact(each) if each["role"] == "user" else each for each in call.messages)
        return replace(call, system=redact(call.system), messages=messages)
